//! Putting scattered triangles into the order of their vertices, which is that of space.
//!
//! A scan often lists them as it found them. Each then misses the cache, and no run of them is ever out of view.

use super::polygons::Sides;
use super::{Elements, HALF_SIZE};
use crate::cores::Cores;
use crate::math::Point;

/// Fewer stay in the cache, in any order.
const FEW: usize = 10_000;
/// A list is scattered if one step in so many, from a triangle to the next, is as long as a sixteenth of the model.
const RARE: usize = 8;
const FAR: u32 = (HALF_SIZE / 8.0) as u32;
const SAMPLES: usize = 1000;
/// No vertex has so many bits, so a triangle can carry its sides above them.
const VERTEX_BITS: u32 = 28;

/// Each group keeps its own. Polygons must have been cut.
pub(super) fn gather_scattered(vertices: &[Point], elements: &mut Elements, cores: Cores) {
    for group in 0..=elements.groups.len() {
        let [range, ..] = elements.ranges(group);
        let (triangles, sides) = (&mut elements.triangles[range.clone()], &mut elements.sides[range]);
        if triangles.len() < FEW {
            continue;
        }
        // An odd step, as the two halves of a quad are always together.
        let pairs = triangles.windows(2).step_by((triangles.len() / SAMPLES) | 1);
        let is_far = |pair: &&[[u32; 3]]| {
            let (from, to) = (vertices[pair[0][0] as usize], vertices[pair[1][0] as usize]);
            from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)).max(from.z.abs_diff(to.z)) > FAR
        };
        if pairs.filter(is_far).count() > SAMPLES / RARE {
            triangles
                .iter_mut()
                .zip(&*sides)
                .for_each(|([.., last], sides)| *last |= u32::from(sides.0) << VERTEX_BITS);
            cores.sort(triangles, |&[a, b, c]| u128::from(a) << 64 | u128::from(b) << 32 | u128::from(c));
            for ([.., last], sides) in triangles.iter_mut().zip(sides) {
                (*last, *sides) = (*last % (1 << VERTEX_BITS), Sides((*last >> VERTEX_BITS) as u8));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scattered_triangles_keep_their_sides_and_their_group() {
        let vertices = Vec::from_iter((0..30_000).map(|n| Point::new(n * 2000, n % 2, 0)));
        let mut elements = Elements::default();
        for part in 0..2 {
            elements.begin_group(part);
            for first in (0..14_000).map(|n| n * 7919 % 14_000 + 15_000 * (1 - part as u32)) {
                elements.polygon(&[first, first + 1, first + 2, first + 3][..3 + first as usize % 2]);
            }
        }
        let lists = |elements: &Elements| {
            [1, 2].map(|group| {
                let Elements { triangles, sides, .. } = elements.subset([group].into_iter(), |_, _| true);
                Vec::from_iter(triangles.into_iter().zip(sides.iter().map(|sides| sides.0)))
            })
        };
        let mut expected = lists(&elements);
        expected.iter_mut().for_each(|list| list.sort());
        gather_scattered(&vertices, &mut elements, Cores::all());
        assert!(lists(&elements) == expected);
    }
}
