//! Edges that most pictures never draw, in about three bytes each until one does.

use std::sync::OnceLock;

use super::Edge;

/// Each vertex is kept as its difference from the first of the edge before, or of its own, seven bits to a byte.
#[derive(Default)]
pub(crate) struct PackedEdges {
    bytes: Vec<u8>,
    count: usize,
    last_start: u32,
    unpacked: OnceLock<Vec<Edge>>,
}

impl PackedEdges {
    #[inline]
    pub(super) fn push(&mut self, [from, to]: Edge) {
        for mut step in [from.wrapping_sub(self.last_start), to.wrapping_sub(from)] {
            while step >= 0x80 {
                self.bytes.push(step as u8 | 0x80);
                step >>= 7;
            }
            self.bytes.push(step as u8);
        }
        (self.count, self.last_start) = (self.count + 1, from);
    }

    pub(super) fn append(&mut self, other: Self) {
        let Some(first) = other.iter().next() else { return };
        self.push(first);
        let ends = other.bytes.iter().enumerate().filter(|byte| *byte.1 < 0x80);
        self.bytes.extend(ends.skip(1).take(1).flat_map(|(end, _)| &other.bytes[end + 1..]));
        (self.count, self.last_start) = (self.count + other.count - 1, other.last_start);
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Edge> {
        let (mut bytes, mut from) = (self.bytes.iter(), 0u32);
        let mut next_step = move || {
            let (mut step, mut shift) = (0, 0);
            for &byte in bytes.by_ref() {
                (step, shift) = (step | u32::from(byte & 0x7f) << shift, shift + 7);
                if byte < 0x80 {
                    break;
                }
            }
            step
        };
        (0..self.count).map(move |_| {
            from = from.wrapping_add(next_step());
            [from, from.wrapping_add(next_step())]
        })
    }

    pub fn all(&self) -> &[Edge] {
        self.unpacked.get_or_init(|| self.iter().collect())
    }
}

impl FromIterator<Edge> for PackedEdges {
    fn from_iter<I: IntoIterator<Item = Edge>>(edges: I) -> Self {
        let mut packed = Self::default();
        edges.into_iter().for_each(|edge| packed.push(edge));
        packed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_edges_come_back_wherever_two_lists_were_joined() {
        let edges = [[0, 1], [0, 300], [70_000, 2], [5, u32::MAX], [u32::MAX, 0], [127, 255]];
        for cut in 0..=edges.len() {
            let mut packed = PackedEdges::from_iter(edges[..cut].iter().copied());
            packed.append(edges[cut..].iter().copied().collect());
            packed.push([9, 9]);
            assert_eq!(packed.all(), [&edges[..], &[[9, 9]]].concat());
        }
    }
}
