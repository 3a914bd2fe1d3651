/// Jointed parts, each after its parent, so that one pass without recursion places them all.
pub(crate) struct Tree<Joint> {
    parts: Vec<Part<Joint>>,
}

pub(crate) struct Part<Joint> {
    pub parent: Option<usize>,
    pub joint: Joint,
}

impl<Joint> Tree<Joint> {
    pub fn new() -> Self {
        Self { parts: Vec::new() }
    }

    /// Adds a part whose parent is already there, and returns its index.
    pub fn push(&mut self, part: Part<Joint>) -> usize {
        assert!(part.parent.is_none_or(|parent| parent < self.parts.len()), "a parent comes before its children");
        self.parts.push(part);
        self.parts.len() - 1
    }

    pub fn parts(&self) -> &[Part<Joint>] {
        &self.parts
    }

    pub fn joint_mut(&mut self, part: usize) -> &mut Joint {
        &mut self.parts[part].joint
    }

    /// Fills `placements` with one for each part: `place` of its parent's placement, its index and its joint.
    pub fn place<P: Copy>(&self, root: P, placements: &mut Vec<P>, place: impl Fn(P, usize, &Joint) -> P) {
        placements.clear();
        for (index, part) in self.parts.iter().enumerate() {
            placements.push(place(part.parent.map_or(root, |parent| placements[parent]), index, &part.joint));
        }
    }
}
