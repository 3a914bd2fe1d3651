//! Reads the geometry, colours and animations of glTF 2.0 files (.gltf and .glb).
//!
//! Textures, lights and cameras are ignored.

mod accessors;
mod animations;
mod buffers;
mod colors;
mod container;
mod deforming;
mod draco;
mod instances;
mod nodes;
mod primitives;
mod rigid;
mod schema;
mod skins;
mod warnings;

use buffers::{Buffers, MAX_MEGABYTES};
use colors::Colors;
use deforming::MorphWeights;
use primitives::Batch;
use rigid::RigidMeshes;
use schema::{Document, Node, Unsigned};
pub(super) use warnings::Warnings;

use super::cost::Cost;
use super::source::Source;
use crate::model::limits::{MAX_INSTANCES, check_limit};
use crate::model::{LoadError, ModelBuilder};

pub(super) fn has_signature(source: &Source) -> bool {
    matches!(source.head(), [b'g', b'l', b'T', b'F', 1 | 2, 0, 0, 0, ..])
}

/// Accepts a JSON object that has any of glTF's top-level keys. No particular key is required, because any of them may
/// come first and fill all of the text that is inspected.
pub(super) fn fits_grammar(source: &Source) -> bool {
    let text = source.head_text().trim_start();
    let has_key =
        |key: &&str| text.split(&format!("\"{key}\"")).skip(1).any(|after| after.trim_start().starts_with(':'));
    text.starts_with('{') && ["asset", "accessors", "buffers", "bufferviews", "meshes", "nodes"].iter().any(has_key)
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let side_files = source.side_files.clone();
    let bytes = source.read_all(MAX_MEGABYTES)?;
    let (mut document, binary_chunk) = container::open(&bytes)?;
    if document.nodes.is_empty() {
        // The file is a library of meshes with no scene, so each mesh gets a node.
        document.nodes =
            (0..document.meshes.len()).map(|mesh| Node { mesh: Some(Unsigned(mesh)), ..Node::default() }).collect();
        document.scenes.clear();
    }
    for image in document.images.iter().flatten() {
        let name = percent_encoding::percent_decode_str(&image.file_uri).decode_utf8_lossy();
        model.metadata.unread_files.extend(side_files.path_of(&name));
    }
    let mut warnings = Warnings::default();
    draco::redirect_accessors(&mut document, &mut warnings);
    model.metadata.unit = Some("m");
    let visible = nodes::read(&document, model)?;
    drop_missing_meshes(&mut document, &visible, &mut warnings);
    let buffers = Buffers::new(&document, binary_chunk, bytes.len(), &side_files);
    let meshes = batch_meshes(&buffers, &visible, &mut warnings)?;
    // A model whose meshes are all broken must not be mistaken for a bare skeleton.
    let has_no_meshes = meshes.iter().all(Vec::is_empty) && warnings.is_empty();
    let MorphWeights { defaults, ranges: morph_ranges } = deforming::morph_weights(&document, &visible)?;
    model.morph_weights = defaults;
    model.animations = animations::read(&buffers, &mut model.parts, &morph_ranges, &mut warnings)?;
    if animations::changes_visibility(&document) {
        model.warn("its animations show and hide nodes, which is not played");
    }

    let can_move = !model.animations.is_empty() || !document.skins.is_empty();
    if has_no_meshes && can_move && !visible.is_empty() {
        warnings.report(model);
        return model.add_figure_on_bones(&visible);
    }
    let deforms = |&index: &usize| !morph_ranges[index].is_empty() || document.nodes[index].skin.is_some();
    let (deforming_nodes, rigid_nodes): (Vec<_>, Vec<_>) = visible.iter().copied().partition(deforms);
    let primitives = meshes.iter().flatten().flat_map(|batch| batch.primitives.iter().copied());
    let mut colors = Colors::new(primitives, &document, model);
    let mut deforming_mesh =
        deforming::assemble(&buffers, &deforming_nodes, &meshes, &morph_ranges, model, &mut colors, &mut warnings)?;
    let mut rigid_meshes = RigidMeshes::read(&buffers, &rigid_nodes, &meshes, &mut colors, &mut warnings)?;
    let is_empty = deforming_mesh.is_none() && rigid_meshes.is_empty();
    if is_empty && !warnings.is_empty() {
        return Err(warnings.into_error());
    }
    warnings.report(model);
    colors.finish(rigid_meshes.meshes_mut().chain(&mut deforming_mesh), model);
    // Adding a mesh welds it, which takes memory too, so the file's bytes are freed first.
    drop(buffers);
    drop(bytes);

    rigid_meshes.add_to(model)?;
    if let Some(mesh) = deforming_mesh {
        model.add_at_root(mesh)?;
    }
    Ok(())
}

/// Clears each visible node's reference to a mesh that the file does not have.
fn drop_missing_meshes(document: &mut Document, visible: &[usize], warnings: &mut Warnings) {
    for &index in visible {
        let node = &mut document.nodes[index];
        if let Some(Err(error)) = node.mesh.map(|mesh| mesh.look_up(&document.meshes, "mesh")) {
            warnings.add(format_args!("left out the mesh of node {index}: {error}"));
            node.mesh = None;
        }
    }
}

/// Returns the batches of each mesh, after checking that all instances together are within the limits. A mesh that no
/// visible node uses has no batches.
fn batch_meshes<'a>(
    buffers: &Buffers<'a>,
    visible: &[usize],
    warnings: &mut Warnings,
) -> Result<Vec<Vec<Batch<'a>>>, LoadError> {
    let document = buffers.document;
    let mut instance_counts = vec![0u64; document.meshes.len()];
    for node in visible.iter().map(|&node| &document.nodes[node]) {
        if let Some(mesh) = node.mesh {
            instance_counts[mesh.0] = mesh.look_up(&instance_counts, "mesh")? + instances::count(node, buffers)? as u64;
        }
    }
    let total_instances = instance_counts.iter().sum();
    let mut meshes = Vec::new();
    let mut total_cost = Cost::default();
    for (mesh, instance_count) in instance_counts.into_iter().enumerate() {
        if instance_count == 0 {
            meshes.push(Vec::new());
            continue;
        }
        let (batches, cost) = primitives::group_into_batches(mesh, buffers, warnings)?;
        total_cost.add(cost, instance_count)?;
        meshes.push(batches);
    }
    check_limit(total_instances, MAX_INSTANCES, "instances")?;
    Ok(meshes)
}
