//! Builds one mesh from all the nodes that have skins or morph targets.

use std::ops::Range;

use super::buffers::Buffers;
use super::colors::Colors;
use super::instances;
use super::primitives::Batch;
use super::schema::{self, Document, Unsigned};
use super::skins::Binder;
use super::warnings::Warnings;
use crate::model::limits::{MAX_KEY_NUMBERS, check_limit};
use crate::model::{LoadError, MeshBuilder, ModelBuilder, VertexMotion};

/// This leaves room for 100 keys of every weight within the limit on animation data.
const MAX_MORPH_WEIGHTS: u64 = MAX_KEY_NUMBERS / 100;

/// The morph weights of all nodes, in one list.
pub(super) struct MorphWeights {
    /// The value of each weight when no animation drives it.
    pub defaults: Vec<f64>,
    /// The range of each node's weights in the list. It is empty for a node that has none.
    pub ranges: Vec<Range<usize>>,
}

/// Gives each visible node one weight for each morph target of its mesh.
pub(super) fn morph_weights(document: &Document, visible: &[usize]) -> Result<MorphWeights, LoadError> {
    let max_targets =
        |mesh: &schema::Mesh| mesh.primitives.iter().flatten().map(|primitive| primitive.targets.len()).max();
    let target_counts: Vec<_> = document.meshes.iter().map(|mesh| max_targets(mesh).unwrap_or(0)).collect();
    let mut ranges = vec![0..0; document.nodes.len()];
    let mut defaults = Vec::new();
    for &index in visible {
        let node = &document.nodes[index];
        let Some(Unsigned(mesh)) = node.mesh else { continue };
        let declared = if node.weights.is_empty() { &document.meshes[mesh].weights } else { &node.weights };
        ranges[index] = defaults.len()..defaults.len() + target_counts[mesh];
        check_limit(ranges[index].end as u64, MAX_MORPH_WEIGHTS, "morph weights")?;
        defaults.extend((0..target_counts[mesh]).map(|target| declared.get(target).copied().unwrap_or(0.0)));
    }
    Ok(MorphWeights { defaults, ranges })
}

/// Merges the deforming nodes into one mesh in the binder's reference pose, so that they are welded where they meet.
/// Each node becomes a group of that mesh. Returns `None` if there are no vertices.
pub(super) fn assemble(
    buffers: &Buffers,
    deforming: &[usize],
    meshes: &[Vec<Batch>],
    morph_ranges: &[Range<usize>],
    model: &ModelBuilder,
    colors: &mut Colors,
    warnings: &mut Warnings,
) -> Result<Option<MeshBuilder>, LoadError> {
    if deforming.is_empty() {
        return Ok(None);
    }
    let mut mesh = MeshBuilder::new();
    let mut binder = Binder::new(buffers, model)?;
    for &index in deforming {
        let node = &buffers.document.nodes[index];
        mesh.elements.begin_group(index);
        let Some(Unsigned(mesh_index)) = node.mesh else { continue };
        for batch in &meshes[mesh_index] {
            // The primitives of a batch have the same attributes, so the first one stands for all of them.
            let primitive = batch.primitives[0];
            let anchor = match node.skin.filter(|_| primitive.attributes.contains_key("JOINTS_0")) {
                Some(skin) => binder.anchor_to_skin(skin),
                None => Ok(binder.anchor_to_part(index)),
            };
            let Some(anchor) = batch.or_warn(anchor, buffers, warnings)? else { continue };
            for instance in instances::offsets(node, buffers)? {
                let transform = anchor.to_reference * instance;
                let Some(positions) = batch.read_positions(buffers, warnings)? else { break };
                let bindings =
                    binder.bind(primitive, positions.len() / 3, &anchor, transform.matrix3, morph_ranges[index].start);
                let Some(bindings) = batch.or_warn(bindings, buffers, warnings)? else { break };
                if !batch.add_to(&mut mesh, &positions, transform, buffers, colors, warnings)? {
                    break;
                }
                mesh.bindings.extend(bindings);
            }
        }
    }
    if mesh.positions.is_empty() {
        return Ok(None);
    }
    mesh.motion = VertexMotion::Skin(binder.finish());
    Ok(Some(mesh))
}
