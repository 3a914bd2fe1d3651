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

use buffers::Buffers;
use glam::DAffine3;
use primitives::Batch;
use schema::{Node, Whole};

use super::cost::Cost;
use super::source::Source;
use crate::model::limits::{MOST_INSTANCES, within};
use crate::model::{LoadError, MeshBuilder, ModelBuilder, PartId};

const MOST_MEGABYTES: u64 = 2048;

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
    let bytes = source.whole(MOST_MEGABYTES)?;
    let (mut document, binary_chunk) = container::open(&bytes)?;
    if document.nodes.is_empty() {
        // A library of meshes, with no scene.
        document.nodes =
            (0..document.meshes.len()).map(|mesh| Node { mesh: Some(Whole(mesh)), ..Node::default() }).collect();
        document.scenes.clear();
    }
    draco::redirect_accessors(&mut document)?;
    let buffers = Buffers::new(&document, binary_chunk, bytes.len(), &side_files);
    model.facts.unit = Some("m");
    let shown = nodes::read(&document, model)?;
    let meshes = survey(&buffers, &shown)?;
    let morphs;
    (morphs, model.morph_weights) = deforming::morph_weights(&document, &shown)?;
    model.animations = animations::read(&buffers, &mut model.parts, &morphs)?;
    if animations::changes_visibility(&document) {
        model.warn("its animations show and hide nodes, which is not played");
    }

    if meshes.iter().all(Vec::is_empty)
        && !(model.animations.is_empty() && document.skins.is_empty())
        && !shown.is_empty()
    {
        return model.add_figure_on_bones(&shown);
    }
    let deforms = |&index: &usize| !morphs[index].is_empty() || document.nodes[index].skin.is_some();
    let (deforming, rigid): (Vec<_>, Vec<_>) = shown.iter().copied().partition(deforms);
    let deforming = deforming::assemble(&buffers, &deforming, &meshes, &morphs, model)?;
    let mut shared = Vec::from_iter(meshes.iter().map(|_| None));
    let mut showings = Vec::new();
    for index in rigid {
        let node = &document.nodes[index];
        let Some(Whole(mesh)) = node.mesh else { continue };
        if shared[mesh].is_none() {
            let builder = shared[mesh].insert(MeshBuilder::new());
            meshes[mesh].iter().try_for_each(|batch| batch.add_to(builder, &buffers, DAffine3::IDENTITY).map(drop))?;
        }
        showings.extend(instances::offsets(node, &buffers)?.map(|offset| (PartId(index), mesh, offset)));
    }
    // Welding takes memory too, so the file's bytes go first.
    drop(buffers);
    drop(bytes);

    let add = |mesh: Option<MeshBuilder>| model.add_mesh(mesh.unwrap_or_default());
    let shared = shared.into_iter().map(add).collect::<Result<Vec<_>, _>>()?;
    showings.into_iter().for_each(|(part, mesh, offset)| model.attach_at(part, shared[mesh], offset));
    deforming.map_or(Ok(()), |mesh| model.add_at_root(mesh))
}

/// The batches of each mesh that is shown, if all their instances together are within the limits.
fn survey<'a>(buffers: &Buffers<'a>, shown: &[usize]) -> Result<Vec<Vec<Batch<'a>>>, LoadError> {
    let document = buffers.document;
    let mut uses = vec![0u64; document.meshes.len()];
    for node in shown.iter().map(|&node| &document.nodes[node]) {
        if let Some(mesh) = node.mesh {
            uses[mesh.0] = mesh.of(&uses, "mesh")? + instances::count(node, buffers)? as u64;
        }
    }
    let instances = uses.iter().sum();
    let (mut meshes, mut total) = (Vec::new(), Cost::default());
    for (mesh, uses) in document.meshes.iter().zip(uses) {
        let (batches, cost) = if uses > 0 { primitives::survey(mesh, buffers)? } else { Default::default() };
        total.add(cost, uses)?;
        meshes.push(batches);
    }
    within(instances, MOST_INSTANCES, "instances")?;
    Ok(meshes)
}
