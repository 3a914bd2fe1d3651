//! A bounding volume hierarchy over numbered items, built by sorting them along a Morton curve.
//!
//! It is not from a crate because rays, cones, planes and nearest points all use its one search, with their own bounds.

use glam::DVec3;

use crate::cores::Cores;
use crate::math::Extent;

/// Testing this many items costs about as much as descending further.
const MAX_LEAF_ITEMS: usize = 8;
/// The bits of each coordinate in a Morton code.
const AXIS_BITS: u32 = 21;
/// Each level of the tree either uses up a bit of the code, or halves a number of items that fits in 32 bits.
const MAX_DEPTH: usize = (3 * AXIS_BITS + u32::BITS) as usize;

pub(super) struct Bvh {
    /// The nodes in depth-first order, so that a node's first child follows it.
    nodes: Vec<Node>,
    /// The numbers of the items, with those of each leaf together.
    items: Vec<u32>,
}

struct Node {
    bounds: Extent,
    /// The index of a leaf's first item, or of any other node's second child.
    index: u32,
    /// It is zero unless the node is a leaf.
    item_count: u32,
}

impl Bvh {
    pub fn new(count: usize, extent_of: impl Fn(usize) -> Extent + Sync) -> Self {
        let whole = (0..count).map(&extent_of).fold(Extent::EMPTY, Extent::union);
        let scale = f64::from((1 << AXIS_BITS) - 1) / whole.size().max_element().max(f64::MIN_POSITIVE);
        let mut sorted: Vec<(u64, u32)> = (0..count as u32).map(|item| (0, item)).collect();
        Cores::all().for_each_mut(&mut sorted, |(code, item)| {
            *code = morton_code((extent_of(*item as usize).middle() - whole.low) * scale);
        });
        Cores::all().sort(&mut sorted, |&entry| entry);
        let mut bvh = Self { nodes: Vec::new(), items: sorted.iter().map(|&(_, item)| item).collect() };
        if count > 0 {
            bvh.add_node(&sorted, 0, &extent_of);
        }
        bvh
    }

    fn add_node(&mut self, sorted: &[(u64, u32)], first: usize, extent_of: &impl Fn(usize) -> Extent) -> Extent {
        let node = self.nodes.len();
        if sorted.len() <= MAX_LEAF_ITEMS {
            let bounds = sorted.iter().map(|&(_, item)| extent_of(item as usize)).fold(Extent::EMPTY, Extent::union);
            self.nodes.push(Node { bounds, index: first as u32, item_count: sorted.len() as u32 });
            return bounds;
        }
        // The split is at the highest bit in which the codes differ, or in the middle if they are all equal.
        let middle = match (sorted[0].0 ^ sorted[sorted.len() - 1].0).checked_ilog2() {
            Some(bit) => sorted.partition_point(|&(code, _)| code >> bit & 1 == 0),
            None => sorted.len() / 2,
        };
        self.nodes.push(Node { bounds: Extent::EMPTY, index: 0, item_count: 0 });
        let first_bounds = self.add_node(&sorted[..middle], first, extent_of);
        self.nodes[node].index = self.nodes.len() as u32;
        let bounds = first_bounds.union(self.add_node(&sorted[middle..], first + middle, extent_of));
        self.nodes[node].bounds = bounds;
        bounds
    }

    /// Finds the item of least `cost`, if that is under `limit`, by branch and bound. `lower_bound` must not exceed the
    /// cost of any item in a box. Either function returns infinity to rule something out.
    pub fn minimize(
        &self,
        limit: f64,
        lower_bound: impl Fn(&Extent) -> f64,
        mut cost: impl FnMut(usize) -> f64,
    ) -> Option<Best> {
        let mut best = Best { item: usize::MAX, cost: limit };
        if self.nodes.first().is_some_and(|root| lower_bound(&root.bounds) < limit) {
            self.descend(0, &|_, bounds, _| lower_bound(bounds), &mut cost, &mut best);
        }
        (best.cost < limit).then_some(best)
    }

    /// Does what [`minimize`](Self::minimize) does for costs that are not negative, but searches outward from a leaf,
    /// which is much quicker if the answer is near it. `lower_bound` gets a node's index, its box and the cost to beat.
    pub fn minimize_from(
        &self,
        leaf: u32,
        limit: f64,
        lower_bound: impl Fn(usize, &Extent, f64) -> f64,
        mut cost: impl FnMut(usize) -> f64,
    ) -> Option<Best> {
        let mut best = Best { item: usize::MAX, cost: limit };
        // These are the siblings of the leaf and of its ancestors.
        let mut siblings = [0; MAX_DEPTH];
        let (mut node, mut depth) = (0, 0);
        while node != leaf {
            let [first, second] = [node + 1, self.nodes[node as usize].index];
            (node, siblings[depth]) = if leaf < second { (first, second) } else { (second, first) };
            depth += 1;
        }
        for &node in std::iter::once(&leaf).chain(siblings[..depth].iter().rev()) {
            if best.cost == 0.0 {
                break;
            }
            if lower_bound(node as usize, &self.nodes[node as usize].bounds, best.cost) < best.cost {
                self.descend(node as usize, &lower_bound, &mut cost, &mut best);
            }
        }
        (best.cost < limit).then_some(best)
    }

    /// Returns the index of the leaf that holds each item.
    pub fn leaves_of_items(&self) -> Vec<u32> {
        let mut leaves = vec![0; self.items.len()];
        for (leaf, node) in (0..).zip(&self.nodes).filter(|(_, node)| node.item_count > 0) {
            for &item in &self.items[node.index as usize..][..node.item_count as usize] {
                leaves[item as usize] = leaf;
            }
        }
        leaves
    }

    /// Computes a value for each node: for a leaf from its box and its items, and otherwise from its box and the values
    /// of its children.
    pub fn fold_upward<T: Copy + Default>(
        &self,
        of_leaf: impl Fn(Extent, &[u32]) -> T,
        of_parent: impl Fn(Extent, [T; 2]) -> T,
    ) -> Vec<T> {
        let mut values = vec![T::default(); self.nodes.len()];
        for (node, &Node { bounds, index, item_count }) in self.nodes.iter().enumerate().rev() {
            values[node] = match item_count {
                0 => of_parent(bounds, [values[node + 1], values[index as usize]]),
                _ => of_leaf(bounds, &self.items[index as usize..][..item_count as usize]),
            };
        }
        values
    }

    /// Returns the items of the leaves whose boxes pass a test, in order. A box must pass if one inside it does.
    pub fn items_where(&self, passes: impl Fn(&Extent) -> bool) -> Vec<usize> {
        let mut items = Vec::new();
        let lower_bound = |bounds: &Extent| if passes(bounds) { 0.0 } else { f64::INFINITY };
        self.minimize(f64::INFINITY, lower_bound, |item| {
            items.push(item);
            f64::INFINITY
        });
        items.sort_unstable();
        items
    }

    fn descend(
        &self,
        node: usize,
        lower_bound: &impl Fn(usize, &Extent, f64) -> f64,
        cost: &mut impl FnMut(usize) -> f64,
        best: &mut Best,
    ) {
        let Node { index, item_count, .. } = self.nodes[node];
        if item_count > 0 {
            for &item in &self.items[index as usize..][..item_count as usize] {
                let cost = cost(item as usize);
                if cost < best.cost {
                    *best = Best { item: item as usize, cost };
                }
            }
            return;
        }
        let first = (node + 1, lower_bound(node + 1, &self.nodes[node + 1].bounds, best.cost));
        let second = (index as usize, lower_bound(index as usize, &self.nodes[index as usize].bounds, best.cost));
        for (child, bound) in if first.1 <= second.1 { [first, second] } else { [second, first] } {
            if bound < best.cost {
                self.descend(child, lower_bound, cost, best);
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Best {
    pub item: usize,
    pub cost: f64,
}

fn morton_code(cell: DVec3) -> u64 {
    let [x, y, z] = cell.to_array().map(|coordinate| crate::mesh::spread_bits(coordinate as u64));
    x | y << 1 | z << 2
}
