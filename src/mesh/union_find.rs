/// Disjoint sets of numbers, with path halving. A set's root is its lowest number.
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    #[inline]
    pub fn root(&mut self, mut member: u32) -> u32 {
        let parents = &mut self.0;
        while parents[member as usize] != member {
            parents[member as usize] = parents[parents[member as usize] as usize];
            member = parents[member as usize];
        }
        member
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
