//! glTF 2.0, as .gltf or .glb: shape and motion. Materials, textures, lights and cameras are passed over.

mod accessors;
mod animations;
mod buffers;
mod container;
mod draco;
mod nodes;
mod primitives;
mod schema;
mod skins;

use std::ops::Range;

use accessors::Shape;
use buffers::Buffers;
use glam::{DAffine3, DQuat, DVec3, Vec3};
use nodes::Nodes;
use primitives::{Batch, Census};
use schema::{Document, Node, Whole};
use skins::Binder;

use super::source::Source;
use crate::model::LoadError;
use crate::model::limits::{MOST_INSTANCES, MOST_KEY_NUMBERS, within};
use crate::model::{MeshBuilder, ModelBuilder, PartId, VertexMotion};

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
    let nodes = Nodes::read(&document, model)?;
    let meshes = survey(&buffers, &nodes)?;
    let morphs;
    (morphs, model.morph_weights) = morph_weights(&document, &nodes)?;
    model.animations = animations::read(&buffers, &mut model.parts, &morphs)?;
    if animations::changes_visibility(&document) {
        model.warn("its animations show and hide nodes, which is not played");
    }

    if meshes.iter().all(Vec::is_empty)
        && !(model.animations.is_empty() && document.skins.is_empty())
        && !nodes.shown.is_empty()
    {
        return model.add_figure_on_bones(&nodes.shown);
    }
    let deforms = |&index: &usize| !morphs[index].is_empty() || document.nodes[index].skin.is_some();
    let (deforming, rigid): (Vec<_>, Vec<_>) = nodes.shown.iter().copied().partition(deforms);
    let deforming = assemble_deforming(&buffers, &deforming, &meshes, &morphs, model)?;
    let mut shared = Vec::from_iter(meshes.iter().map(|_| None));
    let mut showings = Vec::new();
    for index in rigid {
        let node = &document.nodes[index];
        let Some(Whole(mesh)) = node.mesh else { continue };
        if shared[mesh].is_none() {
            let builder = shared[mesh].insert(MeshBuilder::new());
            meshes[mesh]
                .iter()
                .try_for_each(|batch| add_batch(batch, &buffers, DAffine3::IDENTITY, builder).map(drop))?;
        }
        showings.extend(instances(node, &buffers)?.map(|offset| (PartId(index), mesh, offset)));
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
fn survey<'a>(buffers: &Buffers<'a>, nodes: &Nodes) -> Result<Vec<Vec<Batch<'a>>>, LoadError> {
    let document = buffers.document;
    let mut uses = vec![0u64; document.meshes.len()];
    for node in nodes.shown.iter().map(|&node| &document.nodes[node]) {
        if let Some(mesh) = node.mesh {
            uses[mesh.0] = mesh.of(&uses, "mesh")? + instance_count(node, buffers)? as u64;
        }
    }
    let instances = uses.iter().sum();
    let (mut meshes, mut census) = (Vec::new(), Census::default());
    for (mesh, uses) in document.meshes.iter().zip(uses) {
        let (batches, cost) = if uses > 0 { primitives::survey(mesh, buffers)? } else { Default::default() };
        census.add(cost, uses)?;
        meshes.push(batches);
    }
    within(instances, MOST_INSTANCES, "instances")?;
    Ok(meshes)
}

/// Where each node's morph weights are among them all, and their values at rest.
fn morph_weights(document: &Document, nodes: &Nodes) -> Result<(Vec<Range<usize>>, Vec<f64>), LoadError> {
    let most_targets = |mesh: &schema::Mesh| mesh.primitives.iter().map(|primitive| primitive.targets.len()).max();
    let counts: Vec<_> = document.meshes.iter().map(|mesh| most_targets(mesh).unwrap_or(0)).collect();
    let (mut ranges, mut weights) = (vec![0..0; document.nodes.len()], Vec::new());
    for &index in &nodes.shown {
        let node = &document.nodes[index];
        let Some(Whole(mesh)) = node.mesh else { continue };
        let given = if node.weights.is_empty() { &document.meshes[mesh].weights } else { &node.weights };
        ranges[index] = weights.len()..weights.len() + counts[mesh];
        within(ranges[index].end as u64, MOST_KEY_NUMBERS / 100, "morph weights")?;
        weights.extend((0..counts[mesh]).map(|target| given.get(target).copied().unwrap_or(0.0)));
    }
    Ok((ranges, weights))
}

/// One mesh of all the nodes that have skins or morph targets, in the binder's reference pose, so that they are welded
/// where they meet. Each node is a group in it.
fn assemble_deforming(
    buffers: &Buffers,
    deforming: &[usize],
    meshes: &[Vec<Batch>],
    morphs: &[Range<usize>],
    model: &ModelBuilder,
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
                Some(skin) => binder.anchor_to_skin(skin)?,
                None => binder.anchor_to_part(index),
            };
            for instance in instances(node, buffers)? {
                let placed = anchor.to_reference * instance;
                let count = add_batch(batch, buffers, placed, &mut mesh)?;
                mesh.bindings.extend(binder.bind(primitive, count, &anchor, placed.matrix3, morphs[index].start)?);
            }
        }
    }
    mesh.motion = VertexMotion::Skin(binder.finish());
    Ok(Some(mesh))
}

/// Returns the number of its vertices.
fn add_batch(batch: &Batch, buffers: &Buffers, placed: DAffine3, mesh: &mut MeshBuilder) -> Result<usize, LoadError> {
    let (positions, first) = (buffers.positions(batch.positions)?, mesh.positions.len() as u32);
    let positions = positions.as_chunks().0;
    mesh.positions.extend(positions.iter().map(|&position| placed.transform_point3(Vec3::from(position).as_dvec3())));
    for primitive in &batch.primitives {
        primitives::add(primitive, buffers, first, positions.len() as u32, &mut mesh.elements)?;
    }
    Ok(positions.len())
}

fn instance_count(node: &Node, buffers: &Buffers) -> Result<usize, LoadError> {
    let accessors = node.extensions.instancing.iter().flat_map(|instancing| instancing.attributes.values());
    let counts = accessors.map(|&accessor| buffers.count(accessor)).collect::<Result<Vec<_>, _>>()?;
    match counts.windows(2).find(|pair| pair[0] != pair[1]) {
        Some([one, other]) => {
            Err(LoadError::invalid(format!("the attributes of a node's instances differ in count: {one} and {other}")))
        }
        _ => Ok(counts.first().copied().unwrap_or(1)),
    }
}

/// Where each copy of a node's mesh is within the node.
fn instances(node: &Node, buffers: &Buffers) -> Result<impl Iterator<Item = DAffine3>, LoadError> {
    let read = |name: &str, shape| {
        let accessor = node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.get(name));
        accessor.map_or(Ok(Vec::new()), |&accessor| buffers.floats(accessor, shape))
    };
    let (translations, rotations, scales) =
        (read("TRANSLATION", Shape::Vec3)?, read("ROTATION", Shape::Vec4)?, read("SCALE", Shape::Vec3)?);
    let count = instance_count(node, buffers)?;
    buffers.spend(count as u64 * Shape::Mat4 as u64)?;
    Ok((0..count).map(move |copy| {
        let vector = |all: &[f32]| all.as_chunks().0.get(copy).map(|&given| Vec3::from(given).as_dvec3());
        let rotation = rotations.as_chunks().0.get(copy).map(|given| nodes::rotation(given.map(f64::from)));
        DAffine3::from_scale_rotation_translation(
            vector(&scales).unwrap_or(DVec3::ONE),
            rotation.unwrap_or(DQuat::IDENTITY),
            vector(&translations).unwrap_or(DVec3::ZERO),
        )
    }))
}
