//! Edges that most pictures never draw, in about two bytes each.

use std::ops::Range;
use std::sync::OnceLock;

use super::{Edge, RUN};

/// A word's top bits are the step from the last edge's first vertex to its own, and the rest the step to its second.
const SPAN_BITS: u32 = 14;
/// In place of those steps: the next four words are the edge's own vertices.
const WHOLE: u16 = u16::MAX;

#[derive(Default)]
pub(crate) struct PackedEdges {
    words: Vec<u16>,
    count: usize,
    last_start: u32,
    /// Where each run of edges begins. Found when some are first left out.
    runs: OnceLock<Vec<Location>>,
}

#[derive(Clone, Copy, Default)]
struct Location {
    word: usize,
    last_start: u32,
}

impl PackedEdges {
    #[inline]
    pub(super) fn push(&mut self, [from, to]: Edge) {
        let (step, span) = (from.wrapping_sub(self.last_start), to.wrapping_sub(from));
        // The first is whole, so that lists can be joined.
        if step < 3 && span < 1 << SPAN_BITS && self.count > 0 {
            self.words.push((step << SPAN_BITS | span) as u16);
        } else {
            self.words.extend([WHOLE, (from >> 16) as u16, from as u16, (to >> 16) as u16, to as u16]);
        }
        (self.count, self.last_start) = (self.count + 1, from);
    }

    pub(super) fn append(&mut self, other: Self) {
        if other.count > 0 {
            self.words.extend(other.words);
            (self.count, self.last_start) = (self.count + other.count, other.last_start);
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Edge> {
        self.range(0..self.count)
    }

    /// It must begin with a run.
    pub fn range(&self, edges: Range<usize>) -> impl Iterator<Item = Edge> {
        let mut place = if edges.start == 0 { Location::default() } else { self.runs()[edges.start / RUN] };
        edges.map(move |_| self.next(&mut place))
    }

    /// Does now what the first [`range`](Self::range) would have to.
    pub(super) fn find_runs(&self) {
        self.runs();
    }

    fn runs(&self) -> &[Location] {
        self.runs.get_or_init(|| {
            let (mut runs, mut place) = (Vec::new(), Location::default());
            for index in 0..self.count {
                runs.extend((index % RUN == 0).then_some(place));
                self.next(&mut place);
            }
            runs
        })
    }

    #[inline(always)]
    fn next(&self, place: &mut Location) -> Edge {
        let word = self.words[place.word];
        let (edge, length) = if word == WHOLE {
            let whole =
                |at: usize| u32::from(self.words[place.word + at]) << 16 | u32::from(self.words[place.word + at + 1]);
            ([whole(1), whole(3)], 5)
        } else {
            let from = place.last_start.wrapping_add(u32::from(word) >> SPAN_BITS);
            ([from, from.wrapping_add(u32::from(word) % (1 << SPAN_BITS))], 1)
        };
        *place = Location { word: place.word + length, last_start: edge[0] };
        edge
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(edges: &[Edge]) -> PackedEdges {
        let mut packed = PackedEdges::default();
        edges.iter().for_each(|&edge| packed.push(edge));
        packed
    }

    #[test]
    fn any_edges_come_back_wherever_two_lists_were_joined() {
        let edges =
            [[0, 1], [2, 16_385], [2, 16_386], [70_000, 2], [5, u32::MAX], [u32::MAX, 0], [127, 255], [130, 131]];
        for cut in 0..=edges.len() {
            let mut joined = packed(&edges[..cut]);
            joined.append(packed(&edges[cut..]));
            joined.push([131, 131]);
            assert_eq!(Vec::from_iter(joined.iter()), [&edges[..], &[[131, 131]]].concat());
        }
    }

    #[test]
    fn any_run_can_be_read_alone() {
        let edges = Vec::from_iter((0..1000u32).map(|n| [n / 3, n / 3 + n * n % 20_000]));
        let packed = packed(&edges);
        for range in (0..1000).step_by(RUN).map(|start| start..1000.min(start + 2 * RUN)) {
            assert_eq!(Vec::from_iter(packed.range(range.clone())), edges[range]);
        }
    }
}
