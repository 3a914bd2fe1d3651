//! The nodes that have skins or morph targets.

use std::ops::Range;

use super::buffers::Buffers;
use super::instances;
use super::primitives::Batch;
use super::schema::{self, Document, Whole};
use super::skins::Binder;
use super::warnings::Warnings;
use crate::model::limits::{MAX_KEY_NUMBERS, check_limit};
use crate::model::{LoadError, MeshBuilder, ModelBuilder, VertexMotion};

/// Where each node's morph weights are among them all, and their values at rest.
pub(super) fn morph_weights(document: &Document, shown: &[usize]) -> Result<(Vec<Range<usize>>, Vec<f64>), LoadError> {
    let most_targets =
        |mesh: &schema::Mesh| mesh.primitives.iter().flatten().map(|primitive| primitive.targets.len()).max();
    let counts: Vec<_> = document.meshes.iter().map(|mesh| most_targets(mesh).unwrap_or(0)).collect();
    let (mut ranges, mut weights) = (vec![0..0; document.nodes.len()], Vec::new());
    for &index in shown {
        let node = &document.nodes[index];
        let Some(Whole(mesh)) = node.mesh else { continue };
        let given = if node.weights.is_empty() { &document.meshes[mesh].weights } else { &node.weights };
        ranges[index] = weights.len()..weights.len() + counts[mesh];
        check_limit(ranges[index].end as u64, MAX_KEY_NUMBERS / 100, "morph weights")?;
        weights.extend((0..counts[mesh]).map(|target| given.get(target).copied().unwrap_or(0.0)));
    }
    Ok((ranges, weights))
}

/// One mesh of all the nodes that have skins or morph targets, in the binder's reference pose, so that they are welded
/// where they meet. Each node is a group in it.
pub(super) fn assemble(
    buffers: &Buffers,
    deforming: &[usize],
    meshes: &[Vec<Batch>],
    morphs: &[Range<usize>],
    model: &ModelBuilder,
    warnings: &mut Warnings,
) -> Result<Option<MeshBuilder>, LoadError> {
    if deforming.is_empty() {
        return Ok(None);
    }
    let (mut mesh, mut binder) = (MeshBuilder::new(), Binder::new(buffers, model)?);
    for &index in deforming {
        let node = &buffers.document.nodes[index];
        mesh.elements.begin_group(index);
        for batch in node.mesh.map_or(&[][..], |mesh| &meshes[mesh.0]) {
            let primitive = batch.primitives[0];
            let anchor = match node.skin.filter(|_| primitive.attributes.contains_key("JOINTS_0")) {
                Some(skin) => binder.anchor_to_skin(skin),
                None => Ok(binder.anchor_to_part(index)),
            };
            let Some(anchor) = batch.or_warn(anchor, buffers, warnings)? else { continue };
            for instance in instances::offsets(node, buffers)? {
                let placed = anchor.to_reference * instance;
                let Some(positions) = batch.read_positions(buffers, warnings)? else { break };
                let bindings =
                    binder.bind(primitive, positions.len() / 3, &anchor, placed.matrix3, morphs[index].start);
                let Some(bindings) = batch.or_warn(bindings, buffers, warnings)? else { break };
                if !batch.add_to(&mut mesh, &positions, placed, buffers, warnings)? {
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
