//! glTF 2.0, as .gltf or .glb: shape and motion. Materials, textures, lights and cameras are passed over.

mod accessors;
mod animations;
mod buffers;
mod container;
mod deforming;
mod draco;
mod instances;
mod nodes;
mod primitives;
mod schema;
mod skins;
mod warnings;

use buffers::Buffers;
use glam::DAffine3;
use primitives::Batch;
use schema::{Document, Node, Whole};
pub(super) use warnings::Warnings;

use super::cost::Cost;
use super::source::Source;
use crate::model::limits::{MAX_INSTANCES, check_limit};
use crate::model::{LoadError, MeshBuilder, ModelBuilder, PartId};

const MAX_MEGABYTES: u64 = 2048;

pub(super) fn has_signature(source: &Source) -> bool {
    matches!(source.head(), [b'g', b'l', b'T', b'F', 1 | 2, 0, 0, 0, ..])
}

/// A JSON object with one of glTF's keys. Any of them may come first, and be long.
pub(super) fn fits_grammar(source: &Source) -> bool {
    let text = source.opening().trim_start();
    let has_key =
        |key: &&str| text.split(&format!("\"{key}\"")).skip(1).any(|after| after.trim_start().starts_with(':'));
    text.starts_with('{') && ["asset", "accessors", "buffers", "bufferviews", "meshes", "nodes"].iter().any(has_key)
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let side_files = source.side_files.clone();
    let bytes = source.whole(MAX_MEGABYTES)?;
    let (mut document, binary_chunk) = container::open(&bytes)?;
    if document.nodes.is_empty() {
        // A library of meshes, with no scene.
        document.nodes =
            (0..document.meshes.len()).map(|mesh| Node { mesh: Some(Whole(mesh)), ..Node::default() }).collect();
        document.scenes.clear();
    }
    let mut warnings = Warnings::default();
    draco::redirect_accessors(&mut document, &mut warnings);
    model.metadata.unit = Some("m");
    let shown = nodes::read(&document, model)?;
    drop_missing_meshes(&mut document, &shown, &mut warnings);
    let buffers = Buffers::new(&document, binary_chunk, bytes.len(), &side_files);
    let meshes = survey(&buffers, &shown, &mut warnings)?;
    // A model whose meshes are all broken must not pass for a bare skeleton.
    let has_no_meshes = meshes.iter().all(Vec::is_empty) && warnings.is_empty();
    let morphs;
    (morphs, model.morph_weights) = deforming::morph_weights(&document, &shown)?;
    model.animations = animations::read(&buffers, &mut model.parts, &morphs, &mut warnings)?;
    if animations::changes_visibility(&document) {
        model.warn("its animations show and hide nodes, which is not played");
    }

    if has_no_meshes && !(model.animations.is_empty() && document.skins.is_empty()) && !shown.is_empty() {
        warnings.report(model);
        return model.add_figure_on_bones(&shown);
    }
    let deforms = |&index: &usize| !morphs[index].is_empty() || document.nodes[index].skin.is_some();
    let (deforming, rigid): (Vec<_>, Vec<_>) = shown.iter().copied().partition(deforms);
    let deforming = deforming::assemble(&buffers, &deforming, &meshes, &morphs, model, &mut warnings)?;
    let mut shared = Vec::from_iter(meshes.iter().map(|_| None));
    let mut showings = Vec::new();
    for index in rigid {
        let node = &document.nodes[index];
        let Some(Whole(mesh)) = node.mesh else { continue };
        if shared[mesh].is_none() {
            let builder = shared[mesh].insert(MeshBuilder::new());
            for batch in &meshes[mesh] {
                if let Some(positions) = batch.read_positions(&buffers, &mut warnings)? {
                    batch.add_to(builder, &positions, DAffine3::IDENTITY, &buffers, &mut warnings)?;
                }
            }
        }
        showings.extend(instances::offsets(node, &buffers)?.map(|offset| (PartId(index), mesh, offset)));
    }
    let is_empty = deforming.is_none() && shared.iter().flatten().all(|mesh| mesh.positions.is_empty());
    if is_empty && !warnings.is_empty() {
        return Err(warnings.into_error());
    }
    warnings.report(model);
    // Welding takes memory too, so the file's bytes go first.
    drop(buffers);
    drop(bytes);

    let add = |mesh: Option<MeshBuilder>| model.add_mesh(mesh.unwrap_or_default());
    let shared = shared.into_iter().map(add).collect::<Result<Vec<_>, _>>()?;
    showings.into_iter().for_each(|(part, mesh, offset)| model.attach_at(part, shared[mesh], offset));
    deforming.map_or(Ok(()), |mesh| model.add_at_root(mesh))
}

/// Clears each shown node's reference to a mesh that the file does not have.
fn drop_missing_meshes(document: &mut Document, shown: &[usize], warnings: &mut Warnings) {
    for &index in shown {
        let node = &mut document.nodes[index];
        if let Some(Err(error)) = node.mesh.map(|mesh| mesh.of(&document.meshes, "mesh")) {
            warnings.add(format_args!("left out the mesh of node {index}: {error}"));
            node.mesh = None;
        }
    }
}

/// The batches of each mesh that is shown, if all their instances together are within the limits.
fn survey<'a>(
    buffers: &Buffers<'a>,
    shown: &[usize],
    warnings: &mut Warnings,
) -> Result<Vec<Vec<Batch<'a>>>, LoadError> {
    let document = buffers.document;
    let mut uses = vec![0u64; document.meshes.len()];
    for node in shown.iter().map(|&node| &document.nodes[node]) {
        if let Some(mesh) = node.mesh {
            uses[mesh.0] = mesh.of(&uses, "mesh")? + instances::count(node, buffers)? as u64;
        }
    }
    let instances = uses.iter().sum();
    let (mut meshes, mut total) = (Vec::new(), Cost::default());
    for (mesh, uses) in uses.into_iter().enumerate() {
        let (batches, cost) = if uses > 0 { primitives::survey(mesh, buffers, warnings)? } else { Default::default() };
        total.add(cost, uses)?;
        meshes.push(batches);
    }
    check_limit(instances, MAX_INSTANCES, "instances")?;
    Ok(meshes)
}
