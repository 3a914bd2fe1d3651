//! A bounding volume hierarchy over numbered boxes.

use std::ops::Range;

use crate::math::Extent;

/// Testing this many items costs about as much as descending further.
const MAX_LEAF_ITEMS: usize = 8;

pub(super) struct BoxTree {
    root: Node,
    /// The numbers of the boxes, with those of each leaf together and in ascending order.
    items: Vec<u32>,
}

struct Node {
    bounds: Extent,
    lowest_item: u32,
    highest_item: u32,
    contents: Contents,
}

enum Contents {
    Leaf(Range<usize>),
    /// The child with the lowest item comes first.
    Children(Box<[Node; 2]>),
}

impl BoxTree {
    pub fn new(boxes: &[Extent]) -> Self {
        let mut items = Vec::from_iter(0..boxes.len() as u32);
        Self { root: Node::new(boxes, &mut items, 0), items }
    }

    /// The lowest item in `range` that `accepts` is true of. Nodes whose bounds fail `may_hold` are skipped.
    pub fn find_lowest(
        &self,
        mut range: Range<u32>,
        may_hold: impl Fn(Extent) -> bool,
        mut accepts: impl FnMut(u32) -> bool,
    ) -> Option<u32> {
        let mut found = None;
        let mut stack = vec![&self.root];
        while let Some(node) = stack.pop() {
            if node.highest_item < range.start || node.lowest_item >= range.end || !may_hold(node.bounds) {
                continue;
            }
            match &node.contents {
                Contents::Children(children) => stack.extend(children.iter().rev()),
                Contents::Leaf(leaf) => {
                    let mut items = self.items[leaf.clone()].iter().copied();
                    if let Some(item) = items.find(|&item| range.contains(&item) && accepts(item)) {
                        found = Some(item);
                        range.end = item;
                    }
                }
            }
        }
        found
    }

    /// Visits the items of every leaf whose bounds pass `may_hold`.
    pub fn for_each(&self, may_hold: impl Fn(Extent) -> bool, mut visit: impl FnMut(u32)) {
        self.find_lowest(0..u32::MAX, may_hold, |item| {
            visit(item);
            false
        });
    }
}

impl Node {
    /// `items` begin at index `first` of the tree's list.
    fn new(boxes: &[Extent], items: &mut [u32], first: usize) -> Self {
        let lows = Extent::of(items.iter().map(|&item| boxes[item as usize].low));
        let highs = Extent::of(items.iter().map(|&item| boxes[item as usize].high));
        let contents = if items.len() <= MAX_LEAF_ITEMS {
            items.sort_unstable();
            Contents::Leaf(first..first + items.len())
        } else {
            // Splitting by a corner, unlike splitting by the centre, also separates concentric boxes.
            let uses_low = lows.size().max_element() >= highs.size().max_element();
            let axis = if uses_low { lows } else { highs }.size().max_position();
            let coordinate = |item: u32| {
                let Extent { low, high } = boxes[item as usize];
                if uses_low { low[axis] } else { high[axis] }
            };
            let half = items.len() / 2;
            items.select_nth_unstable_by(half, |&a, &b| coordinate(a).total_cmp(&coordinate(b)).then(a.cmp(&b)));
            let (left, right) = items.split_at_mut(half);
            let mut children = [Self::new(boxes, left, first), Self::new(boxes, right, first + half)];
            children.sort_by_key(|child| child.lowest_item);
            Contents::Children(Box::new(children))
        };
        Self {
            bounds: lows.union(highs),
            lowest_item: items.iter().copied().min().unwrap_or(u32::MAX),
            highest_item: items.iter().copied().max().unwrap_or(0),
            contents,
        }
    }
}
