//! Removes duplicates from a stream of values by giving each distinct value an index.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashTable};

/// Numbers distinct values in the order in which they are first seen.
pub(crate) struct Interner<T> {
    values: Vec<T>,
    /// The table holds indices into `values`, so that each value is stored only once.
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

    /// Returns the index of `value`, and adds the value if it is new.
    #[inline]
    pub fn intern(&mut self, value: T) -> u32 {
        let Self { values, table, hasher } = self;
        let entry = table.entry(
            hasher.hash_one(&value),
            |&index| values[index as usize] == value,
            |&index| hasher.hash_one(&values[index as usize]),
        );
        *entry
            .or_insert_with(|| {
                values.push(value);
                values.len() as u32 - 1
            })
            .get()
    }
}
