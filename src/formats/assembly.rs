//! Nodes that place one another any number of times, as 3MF's components and COLLADA's instances do.
//!
//! A few lines can ask for billions of parts, so all is counted before any part is made.

mod faults;

pub(super) use faults::Faults;
use glam::DAffine3;

use super::cost::Cost;
use crate::model::{Joint, LoadError, MeshBuilder, MeshId, ModelBuilder, Part, PartKind};
use crate::text::quoted;

/// A mesh that any number of nodes can show.
#[derive(Clone, Copy)]
pub(super) struct SharedMesh {
    id: MeshId,
    cost: Cost,
    /// Where the mesh is within a node that shows it.
    pub offset: DAffine3,
}

/// One placing of a node.
pub(super) struct Link {
    pub node: usize,
    pub transform: DAffine3,
    /// If not empty, it takes the place of the node's.
    pub name: String,
}

#[derive(Default)]
pub(super) struct Node {
    pub name: String,
    /// Stands in for an empty name.
    pub label: String,
    pub transform: DAffine3,
    pub meshes: Vec<SharedMesh>,
    pub links: Vec<Link>,
    /// It has one link and nothing else, and makes one part with what it links to.
    pub is_wrapper: bool,
}

#[derive(Default)]
pub(super) struct Assembly {
    pub nodes: Vec<Node>,
    pub faults: Faults,
    /// Of each mesh once.
    stored: Cost,
}

impl Assembly {
    pub fn share(&mut self, mesh: MeshBuilder, model: &mut ModelBuilder) -> Result<SharedMesh, LoadError> {
        let cost = Cost::of_mesh(&mesh);
        self.stored.add(cost, 1)?;
        Ok(SharedMesh { id: model.add_mesh(mesh)?, cost, offset: DAffine3::IDENTITY })
    }

    /// Adds a part for each placing of each node below `roots`, and warns of the faults.
    pub fn place(mut self, roots: Vec<Link>, model: &mut ModelBuilder) -> Result<(), LoadError> {
        let top = self.nodes.len();
        self.nodes.push(Node { links: roots, ..Node::default() });
        if self.total_cost(top)?.vertices == 0 {
            let warning = model.metadata.warning.as_ref().map(LoadError::invalid);
            if let Some(cause) = self.faults.first().cloned().or(warning) {
                return Err(cause.about("there is nothing left to draw"));
            }
        }
        self.faults.warn(model);
        let mut waiting = Vec::from_iter(self.nodes[top].links.iter().rev().map(|link| (link, None)));
        while let Some((mut link, parent)) = waiting.pop() {
            let (mut name, mut transform) = (None, DAffine3::IDENTITY);
            let node = loop {
                let node = &self.nodes[link.node];
                name = name.or([&link.name, &node.name].into_iter().find(|name| !name.is_empty()));
                transform = transform * link.transform * node.transform;
                match &node.links[..] {
                    [only] if node.is_wrapper => link = only,
                    _ => break node,
                }
            };
            let part = Part::new(name.unwrap_or(&node.label), parent, PartKind::Jointed);
            let index = model.parts.len();
            let part = model.push_part(Part { joint: Joint::Fixed(transform), ..part });
            for mesh in &node.meshes {
                model.attach_at(part, mesh.id, mesh.offset);
            }
            waiting.extend(node.links.iter().rev().map(|link| (link, Some(index))));
        }
        Ok(())
    }

    /// Fails past a limit. Visits each node once, and without recursion, as a chain can be of any length.
    fn total_cost(&self, top: usize) -> Result<Cost, LoadError> {
        let (mut costs, mut is_begun) = (vec![None::<Cost>; self.nodes.len()], vec![false; self.nodes.len()]);
        let mut path = vec![(top, 0, Cost::default())];
        while let Some((index, links_done, cost)) = path.last_mut() {
            let node = &self.nodes[*index];
            let Some(link) = node.links.get(*links_done) else {
                node.meshes.iter().try_for_each(|mesh| cost.add(mesh.cost, 1))?;
                costs[*index] = Some(*cost);
                path.pop();
                continue;
            };
            let Node { name, label, .. } = &self.nodes[link.node];
            if let Some(known) = costs[link.node] {
                let name_bytes = link.name.len().max(name.len()).max(label.len()) as u64;
                cost.add(Cost { parts: known.parts + 1, name_bytes: known.name_bytes + name_bytes, ..known }, 1)?;
                *links_done += 1;
            } else if std::mem::replace(&mut is_begun[link.node], true) {
                return Err(LoadError::invalid(format!("{} contains itself: that is a cycle", quoted(label))));
            } else {
                path.push((link.node, 0, Cost::default()));
            }
        }
        Ok(costs[top].unwrap_or_default())
    }
}
