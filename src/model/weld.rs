//! From a file's positions to fixed-point points, each place once.

use std::hash::{BuildHasher, Hash};

use glam::{DAffine3, DVec3};
use hashbrown::{DefaultHashBuilder, HashTable};

use super::Elements;
use crate::math::{Point, extent};

/// Points reach this far from the middle along the model's longest side.
pub(crate) const HALF_SIZE: f64 = (1 << 26) as f64;
/// They are multiples of this, so that positions within single precision of each other mostly coincide.
const GRAIN: f64 = 16.0;

/// Numbers distinct values in the order in which they first come.
pub(crate) struct Interner<T> {
    values: Vec<T>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl<T: Hash + Eq> Interner<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            values: Vec::with_capacity(capacity),
            table: HashTable::with_capacity(capacity),
            hasher: Default::default(),
        }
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

pub(crate) struct Welded {
    pub points: Vec<Point>,
    pub bonds: Vec<u32>,
    /// From positions to points.
    pub to_mesh: DAffine3,
    /// Of the positions that are used.
    pub bounds: [DVec3; 2],
}

/// Recentres and rescales the positions that `elements` use, merges those that coincide, and renumbers `elements`.
/// Where positions have `bonds`, those must be the same too.
pub(crate) fn weld(positions: Vec<DVec3>, bonds: &[u32], elements: &mut Elements) -> Welded {
    const UNUSED: u32 = u32::MAX;
    // In the order of first use, which keeps a triangle's points near each other in memory.
    let (mut numbers, mut used) = (vec![UNUSED; positions.len()], Vec::with_capacity(positions.len()));
    elements.indices().for_each(|&mut index| {
        if std::mem::replace(&mut numbers[index as usize], 0) == UNUSED {
            used.push(index);
        }
    });
    let bounds @ [low, high] = extent(used.iter().map(|&index| positions[index as usize]));
    let (middle, scale) = (low.midpoint(high), 2.0 * HALF_SIZE / (high - low).max_element().max(1e-80));

    let mut points = Interner::with_capacity(used.len());
    for index in used {
        let grains = (positions[index as usize] - middle) * (scale / GRAIN);
        let point =
            Point::saturating(grains.to_array().map(|grains| (grains + 0.5f64.copysign(grains)) as i64 * GRAIN as i64));
        numbers[index as usize] = points.number((point, bonds.get(index as usize).copied().unwrap_or(0)));
    }
    elements.indices().for_each(|index| *index = numbers[*index as usize]);
    drop((positions, numbers));
    let welded = points.into_values();
    Welded {
        bonds: if bonds.is_empty() { Vec::new() } else { welded.iter().map(|point| point.1).collect() },
        points: welded.into_iter().map(|point| point.0).collect(),
        to_mesh: DAffine3::from_scale(DVec3::splat(scale)) * DAffine3::from_translation(-middle),
        bounds,
    }
}
