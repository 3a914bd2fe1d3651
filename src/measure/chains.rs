//! Joins segments that share their ends into closed loops and open chains.

use glam::DVec3;

/// A segment between two numbered points.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub ends: [u32; 2],
    pub primitive: u32,
}

/// A link as a chain passes along it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub from: u32,
    pub to: u32,
    pub primitive: u32,
    /// Whether it runs from the link's first end to its second.
    pub is_forward: bool,
}

impl Step {
    pub fn direction(self, points: &[DVec3]) -> DVec3 {
        (points[self.to as usize] - points[self.from as usize]).normalize_or_zero()
    }

    fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, is_forward: !self.is_forward, ..self }
    }
}

/// Only this many ways on from a junction are compared, so that thousands of links at one point take linear time.
const MAX_CHOICES: usize = 16;

/// The links that have not been put in a chain yet.
pub(super) struct Graph<'a> {
    links: &'a [Link],
    /// The links at each point. Those that are used are removed lazily.
    links_at: Vec<Vec<u32>>,
    is_used: Vec<bool>,
    /// For each point that the present path has left, the index of the step that leaves it.
    place_in_path: Vec<Option<u32>>,
}

impl<'a> Graph<'a> {
    pub fn new(point_count: usize, links: &'a [Link]) -> Self {
        let mut links_at = vec![Vec::new(); point_count];
        for (index, link) in links.iter().enumerate() {
            for end in link.ends {
                links_at[end as usize].push(index as u32);
            }
        }
        Self { links, links_at, is_used: vec![false; links.len()], place_in_path: vec![None; point_count] }
    }

    pub fn degrees(&self) -> Vec<usize> {
        self.links_at.iter().map(Vec::len).collect()
    }

    /// Puts every link in one chain, which passes no point twice. A chain is closed if it ends where it starts.
    /// `preference` rates one step as the sequel of another: the highest is taken, and `None` never is.
    pub fn into_chains(mut self, preference: impl Fn(Step, Step) -> Option<f64>) -> Vec<Vec<Step>> {
        let mut chains = Vec::new();
        for (index, &Link { ends: [from, to], primitive }) in self.links.iter().enumerate() {
            if std::mem::replace(&mut self.is_used[index], true) {
                continue;
            }
            let mut path = vec![Step { from, to, primitive, is_forward: true }];
            // The first link may be in the middle of an open chain, so the path grows from each end in turn.
            for _ in 0..2 {
                self.extend(&mut path, &mut chains, &preference);
                path = path.into_iter().rev().map(Step::reversed).collect();
            }
            if !path.is_empty() {
                chains.push(path);
            }
        }
        chains
    }

    /// Extends the path as far as it goes. Whenever it meets itself, the loop is moved to `chains`.
    fn extend(
        &mut self,
        path: &mut Vec<Step>,
        chains: &mut Vec<Vec<Step>>,
        preference: &impl Fn(Step, Step) -> Option<f64>,
    ) {
        for (place, step) in path.iter().enumerate() {
            self.place_in_path[step.from as usize] = Some(place as u32);
        }
        while let Some(next) = path.last().and_then(|&last| self.take_sequel(last, preference)) {
            self.place_in_path[next.from as usize] = Some(path.len() as u32);
            path.push(next);
            if let Some(place) = self.place_in_path[next.to as usize] {
                let closed = path.split_off(place as usize);
                self.forget(&closed);
                chains.push(closed);
            }
        }
        self.forget(path);
    }

    fn forget(&mut self, steps: &[Step]) {
        for step in steps {
            self.place_in_path[step.from as usize] = None;
        }
    }

    fn take_sequel(&mut self, last: Step, preference: &impl Fn(Step, Step) -> Option<f64>) -> Option<Step> {
        let here = &mut self.links_at[last.to as usize];
        let mut index = 0;
        while index < here.len().min(MAX_CHOICES) {
            if self.is_used[here[index] as usize] {
                here.swap_remove(index);
            } else {
                index += 1;
            }
        }
        let choices = here.iter().take(MAX_CHOICES).filter_map(|&link| {
            let Link { ends: [from, to], primitive } = self.links[link as usize];
            let forward = Step { from, to, primitive, is_forward: true };
            let step = if from == last.to { forward } else { forward.reversed() };
            preference(last, step).filter(|_| step.to != last.from).map(|rating| (rating, link, step))
        });
        let (_, link, step) = choices.max_by(|a, b| a.0.total_cmp(&b.0))?;
        self.is_used[link as usize] = true;
        Some(step)
    }
}

/// A line through points, and the primitive that each of its sides comes from.
#[derive(Clone)]
pub(crate) struct Polyline {
    /// The first point of a closed line is not repeated at the end.
    pub points: Vec<DVec3>,
    pub primitives: Vec<u32>,
}

impl Polyline {
    pub(super) fn new(chain: &[Step], points: &[DVec3]) -> Self {
        let loose_end = chain.last().map(|last| last.to).filter(|&end| end != chain[0].from);
        Self {
            points: chain.iter().map(|step| step.from).chain(loose_end).map(|point| points[point as usize]).collect(),
            primitives: chain.iter().map(|step| step.primitive).collect(),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.points.len() == self.primitives.len()
    }

    pub fn side(&self, index: usize) -> [DVec3; 2] {
        [self.points[index], *self.points.get(index + 1).unwrap_or(&self.points[0])]
    }

    pub fn sides(&self) -> impl Iterator<Item = [DVec3; 2]> {
        (0..self.primitives.len()).map(|index| self.side(index))
    }
}
