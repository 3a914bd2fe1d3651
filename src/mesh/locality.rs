//! Sorts scattered triangles into the order of their vertices, so that neighbours in space are neighbours in memory.
//!
//! A scan often lists triangles in the order in which it found them. Each one then misses the cache, and no run of them
//! can ever be culled.

use super::elements::Elements;
use super::primitives::{HALF_SIZE, SideFlags, Triangle};
use crate::cores::Cores;
use crate::math::Point;

/// Fewer triangles than this stay in the cache, whatever their order.
const MIN_TRIANGLES: usize = 10_000;
/// About this many pairs of consecutive triangles are sampled, which takes far less time than a needless sort.
const SAMPLE_SIZE: usize = 1000;
/// The step from one triangle to the next is a jump if it is longer than a sixteenth of the model.
const JUMP_DISTANCE: u32 = (HALF_SIZE / 8.0) as u32;
/// A list is scattered if more than one step in eight is a jump. An ordered list also jumps now and then, between rows.
const MAX_JUMPS: usize = SAMPLE_SIZE / 8;
/// Every vertex index fits in this many bits, so a triangle can carry its side flags above them while it is sorted.
const VERTEX_BITS: u32 = 28;

/// Sorts the triangles of each group that is scattered. This breaks up fans, so polygons must be triangulated first.
pub(super) fn sort_if_scattered(vertices: &[Point], elements: &mut Elements, cores: Cores) {
    for group in 0..=elements.groups.len() {
        let [range, ..] = elements.ranges(group);
        let triangles = &mut elements.triangles[range.clone()];
        if triangles.len() >= MIN_TRIANGLES && is_scattered(vertices, triangles) {
            sort_with_flags(triangles, &mut elements.side_flags[range], cores);
        }
    }
}

fn is_scattered(vertices: &[Point], triangles: &[Triangle]) -> bool {
    // The stride is odd, because an even one might sample only the two halves of quads, which are always adjacent.
    let stride = (triangles.len() / SAMPLE_SIZE) | 1;
    let is_jump = |pair: &&[Triangle]| {
        let from = vertices[pair[0][0] as usize];
        let to = vertices[pair[1][0] as usize];
        from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)).max(from.z.abs_diff(to.z)) > JUMP_DISTANCE
    };
    triangles.windows(2).step_by(stride).filter(is_jump).count() > MAX_JUMPS
}

fn sort_with_flags(triangles: &mut [Triangle], side_flags: &mut [SideFlags], cores: Cores) {
    for ([.., last], flags) in triangles.iter_mut().zip(&*side_flags) {
        *last |= u32::from(flags.0) << VERTEX_BITS;
    }
    cores.sort(triangles, |&[a, b, c]| u128::from(a) << 64 | u128::from(b) << 32 | u128::from(c));
    for ([.., last], flags) in triangles.iter_mut().zip(side_flags) {
        *flags = SideFlags((*last >> VERTEX_BITS) as u8);
        *last %= 1 << VERTEX_BITS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scattered_triangles_keep_their_sides_and_their_group() {
        let vertices: Vec<_> = (0..30_000).map(|n| Point::new(n * 2000, n % 2, 0)).collect();
        let mut elements = Elements::default();
        for part in 0..2 {
            elements.begin_group(part);
            for first in (0..14_000).map(|n| n * 7919 % 14_000 + 15_000 * (1 - part as u32)) {
                elements.polygon(&[first, first + 1, first + 2, first + 3][..3 + first as usize % 2]);
            }
        }
        let lists = |elements: &Elements| {
            [1, 2].map(|group| {
                let Elements { triangles, side_flags, .. } = elements.subset([group].into_iter(), |_, _| true);
                triangles.into_iter().zip(side_flags.iter().map(|flags| flags.0)).collect::<Vec<_>>()
            })
        };
        let mut expected = lists(&elements);
        for list in &mut expected {
            list.sort();
        }
        sort_if_scattered(&vertices, &mut elements, Cores::all());
        assert!(lists(&elements) == expected);
    }
}
