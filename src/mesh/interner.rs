use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashTable};

/// Numbers distinct values in the order in which they first come.
pub(crate) struct Interner<T> {
    values: Vec<T>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl<T: Hash + Eq> Interner<T> {
    pub fn new() -> Self {
        Self { values: Vec::new(), table: HashTable::new(), hasher: Default::default() }
    }

    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    #[inline]
    pub fn number(&mut self, value: T) -> u32 {
        let Self { values, table, hasher } = self;
        let entry = table.entry(
            hasher.hash_one(&value),
            |&at| values[at as usize] == value,
            |&at| hasher.hash_one(&values[at as usize]),
        );
        *entry
            .or_insert_with(|| {
                values.push(value);
                values.len() as u32 - 1
            })
            .get()
    }
}
