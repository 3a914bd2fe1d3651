//! Expands a graph of instanced nodes, such as 3MF's components or COLLADA's instances, into a tree of parts.
//!
//! A few lines of a file can ask for billions of parts, so the total is checked against the limits before any part is
//! created.

#[cfg_attr(not(any(feature = "3mf", feature = "collada")), allow(dead_code, reason = "STEP recovers no errors"))]
mod recovered;

use glam::DAffine3;
pub(super) use recovered::RecoveredErrors;

use super::cost::Cost;
use crate::model::{Joint, LoadError, MeshBuilder, MeshId, ModelBuilder, Part, PartKind};
use crate::text::quoted;

/// A mesh that any number of nodes can show.
#[derive(Clone, Copy)]
pub(super) struct SharedMesh {
    id: MeshId,
    cost: Cost,
    /// The transform from the mesh to a node that shows it.
    pub offset: DAffine3,
}

/// One instance of a node, within its parent.
pub(super) struct Link {
    /// The index in [`Assembly::nodes`].
    pub node: usize,
    pub transform: DAffine3,
    /// This overrides the node's name unless it is empty.
    pub name: String,
}

/// A group of meshes and instances of other nodes.
#[derive(Default)]
pub(super) struct Node {
    pub name: String,
    /// The name to use if `name` is empty, and in error messages.
    pub fallback_name: String,
    pub transform: DAffine3,
    pub meshes: Vec<SharedMesh>,
    pub links: Vec<Link>,
    /// Whether the node has one link and nothing else, and is merged with the linked node into a single part.
    pub is_wrapper: bool,
}

/// The nodes of a file, which form a directed graph through their links.
#[derive(Default)]
pub(super) struct Assembly {
    pub nodes: Vec<Node>,
    pub errors: RecoveredErrors,
    /// The cost of the meshes, each counted once however often it is instanced.
    stored_cost: Cost,
}

/// A node on the current path of the depth-first search that adds up costs.
struct Visit {
    node: usize,
    links_done: usize,
    /// The total cost of the links that are done.
    cost: Cost,
}

impl Visit {
    fn new(node: usize) -> Self {
        Self { node, links_done: 0, cost: Cost::default() }
    }
}

impl Assembly {
    /// Stores a mesh in the model, and returns a handle that nodes can share.
    pub fn add_shared_mesh(&mut self, mesh: MeshBuilder, model: &mut ModelBuilder) -> Result<SharedMesh, LoadError> {
        let cost = Cost::of_mesh(&mesh);
        self.stored_cost.add(cost, 1)?;
        Ok(SharedMesh { id: model.add_mesh(mesh)?, cost, offset: DAffine3::IDENTITY })
    }

    /// Adds a part for each instance of each node under `roots`, and warns about the recovered errors.
    pub fn instantiate(mut self, roots: Vec<Link>, model: &mut ModelBuilder) -> Result<(), LoadError> {
        let root = self.nodes.len();
        self.nodes.push(Node { links: roots, ..Node::default() });
        if self.total_cost(root)?.vertices == 0 {
            let warning = model.metadata.warning.as_ref().map(LoadError::invalid);
            if let Some(cause) = self.errors.first().cloned().or(warning) {
                return Err(cause.context("there is nothing left to draw"));
            }
        }
        self.errors.warn(model);
        let mut stack: Vec<_> = self.nodes[root].links.iter().rev().map(|link| (link, None)).collect();
        while let Some((mut link, parent)) = stack.pop() {
            // A chain of wrappers becomes one part, which takes the outermost name and the product of the transforms.
            let mut name = None;
            let mut transform = DAffine3::IDENTITY;
            let node = loop {
                let node = &self.nodes[link.node];
                name = name.or([&link.name, &node.name].into_iter().find(|name| !name.is_empty()));
                transform = transform * link.transform * node.transform;
                match &node.links[..] {
                    [only] if node.is_wrapper => link = only,
                    _ => break node,
                }
            };
            let part = Part::new(name.unwrap_or(&node.fallback_name), parent, PartKind::Jointed);
            let index = model.parts.len();
            let part = model.push_part(Part { joint: Joint::Fixed(transform), ..part });
            for mesh in &node.meshes {
                model.attach_at(part, mesh.id, mesh.offset);
            }
            stack.extend(node.links.iter().rev().map(|link| (link, Some(index))));
        }
        Ok(())
    }

    /// Returns the cost of everything under `root`, or an error if it exceeds a limit or contains a cycle.
    ///
    /// This is a depth-first search that remembers each node's cost, so it visits each node once. It keeps its own
    /// stack because a chain of nodes can be of any length.
    fn total_cost(&self, root: usize) -> Result<Cost, LoadError> {
        let mut costs = vec![None::<Cost>; self.nodes.len()];
        let mut is_visited = vec![false; self.nodes.len()];
        let mut path = vec![Visit::new(root)];
        while let Some(visit) = path.last_mut() {
            let node = &self.nodes[visit.node];
            let Some(link) = node.links.get(visit.links_done) else {
                for mesh in &node.meshes {
                    visit.cost.add(mesh.cost, 1)?;
                }
                costs[visit.node] = Some(visit.cost);
                path.pop();
                continue;
            };
            let Node { name, fallback_name, .. } = &self.nodes[link.node];
            if let Some(known) = costs[link.node] {
                let name_bytes = link.name.len().max(name.len()).max(fallback_name.len()) as u64;
                let instance_cost = Cost { parts: known.parts + 1, name_bytes: known.name_bytes + name_bytes, ..known };
                visit.cost.add(instance_cost, 1)?;
                visit.links_done += 1;
            } else if is_visited[link.node] {
                // A visited node that has no cost yet is still on the path.
                return Err(LoadError::invalid(format!("{} contains itself: that is a cycle", quoted(fallback_name))));
            } else {
                is_visited[link.node] = true;
                path.push(Visit::new(link.node));
            }
        }
        Ok(costs[root].unwrap_or_default())
    }
}
