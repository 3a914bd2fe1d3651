//! glTF 2.0, as .gltf or .glb: shape and motion. Materials, textures, lights and cameras are passed over.

mod accessors;
mod animations;
mod bonds;
mod buffers;
mod container;
mod nodes;
mod primitives;
mod schema;

use std::ops::Range;
use std::path::Path;

use accessors::Shape;
use bonds::Binder;
use buffers::Buffers;
use glam::{DAffine3, DQuat, DVec3, Vec3};
use nodes::Nodes;
use primitives::{Batch, Census};
use schema::{Document, Node, Whole};

use super::LoadError;
use super::soup::{MOST_KEY_NUMBERS, Soup, coordinate, within};
use super::source::Source;
use crate::model::{Motion, Rig};
use crate::{Format, Model};

const MOST_MEGABYTES: u64 = 2048;

/// `folder` is where side files may be.
pub(super) fn read(source: Source, folder: Option<&Path>) -> Result<Model, LoadError> {
    let bytes = source.whole(MOST_MEGABYTES)?;
    let (mut document, binary_chunk) = container::open(&bytes)?;
    if document.nodes.is_empty() {
        // A library of meshes, with no scene.
        document.nodes =
            (0..document.meshes.len()).map(|mesh| Node { mesh: Some(Whole(mesh)), ..Node::default() }).collect();
        document.scenes.clear();
    }
    let buffers = Buffers::new(&document, binary_chunk, folder);
    let mut nodes = Nodes::read(&document)?;
    let (meshes, census) = survey(&buffers, &nodes)?;
    let (morphs, morph_weights) = morph_weights(&document, &nodes)?;
    let animations = animations::read(&buffers, &mut nodes, &morphs)?;

    let can_move = !(animations.is_empty() && morph_weights.is_empty() && document.skins.is_empty());
    let mut binder = can_move.then(|| Binder::new(&buffers, &nodes, &animations));
    let soup = assemble(&buffers, &nodes, &meshes, &morphs, binder.as_mut())?;
    let (bound, side_files) = (binder.map(Binder::finish), buffers.side_files.take());
    drop(buffers);
    drop(bytes);

    let (mut model, to_mesh) = soup.into_model_and_scale(Format::Gltf)?;
    (model.facts.parts, model.facts.triangles) = (nodes.parts.len(), census.triangles as usize);
    model.facts.side_files = side_files;
    if let Some((bones, bonds)) = bound {
        let bonds = bonds.into_iter().map(|bond| bonds::in_mesh_units(bond, to_mesh)).collect();
        let rig = Rig { tree: nodes.tree, bones, bonds, morph_weights, animations, to_mesh, travel: None };
        (model.motion, model.facts.bounds) = (Motion::Composed(rig.into()), None);
    }
    Ok(model)
}

/// The batches of each mesh that is shown, and what all their instances come to.
fn survey<'a>(buffers: &Buffers<'a>, nodes: &Nodes) -> Result<(Vec<Vec<Batch<'a>>>, Census), LoadError> {
    let document = buffers.document;
    let mut uses = vec![0u64; document.meshes.len()];
    for node in nodes.shown.iter().map(|&node| &document.nodes[node]) {
        if let Some(mesh) = node.mesh {
            uses[mesh.0] = mesh.of(&uses, "mesh")? + instance_count(node, buffers)? as u64;
        }
    }
    let (mut meshes, mut census) = (Vec::new(), Census::default());
    for (mesh, uses) in document.meshes.iter().zip(uses) {
        let (batches, cost) = if uses > 0 { primitives::survey(mesh, buffers)? } else { Default::default() };
        census.add(cost, uses)?;
        meshes.push(batches);
    }
    Ok((meshes, census))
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

/// Every instance of every mesh: in the binder's reference pose, or else at rest.
fn assemble(
    buffers: &Buffers,
    nodes: &Nodes,
    meshes: &[Vec<Batch>],
    morphs: &[Range<usize>],
    mut binder: Option<&mut Binder>,
) -> Result<Soup, LoadError> {
    let (mut soup, mut at_rest) = (Soup::default(), Vec::new());
    nodes.tree.compose(&nodes.tree.rest().collect::<Vec<_>>(), &mut at_rest);
    for &index in &nodes.shown {
        let (node, part) = (&buffers.document.nodes[index], nodes.parts[index]);
        for batch in node.mesh.map_or(&[][..], |mesh| &meshes[mesh.0]) {
            let primitive = batch.primitives[0];
            let anchor = match (&mut binder, node.skin.filter(|_| primitive.attributes.contains_key("JOINTS_0"))) {
                (Some(binder), Some(skin)) => Some(binder.anchor_to_skin(skin)?),
                (Some(binder), None) => Some(binder.anchor_to_part(part)),
                (None, _) => None,
            };
            let positions = buffers.floats(batch.positions, Shape::Vec3)?;
            let count = positions.len() / 3;
            for instance in instances(node, buffers)? {
                let placed = anchor.as_ref().map_or(at_rest[part], |anchor| anchor.to_reference) * instance;
                let first = soup.positions.len() as u32;
                soup.positions.reserve(count);
                for &position in positions.as_chunks().0 {
                    let at = placed.transform_point3(Vec3::from(position).as_dvec3());
                    soup.positions.push(DVec3::new(coordinate(at.x)?, coordinate(at.y)?, coordinate(at.z)?));
                }
                if let Some((binder, anchor)) = binder.as_mut().zip(anchor.as_ref()) {
                    soup.bonds.extend(binder.bind(primitive, count, anchor, placed.matrix3, morphs[index].start)?);
                }
                for primitive in &batch.primitives {
                    primitives::add(primitive, buffers, first, count as u32, &mut soup.elements)?;
                }
            }
        }
    }
    Ok(soup)
}

fn instance_count(node: &Node, buffers: &Buffers) -> Result<usize, LoadError> {
    let any = node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.values().next());
    any.map_or(Ok(1), |&accessor| buffers.count(accessor))
}

/// Where each copy of a node's mesh is within the node.
fn instances(node: &Node, buffers: &Buffers) -> Result<impl Iterator<Item = DAffine3>, LoadError> {
    let read = |name: &str, shape| {
        let accessor = node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.get(name));
        accessor.map_or(Ok(Vec::new()), |&accessor| buffers.floats(accessor, shape))
    };
    let (translations, rotations, scales) =
        (read("TRANSLATION", Shape::Vec3)?, read("ROTATION", Shape::Vec4)?, read("SCALE", Shape::Vec3)?);
    Ok((0..instance_count(node, buffers)?).map(move |copy| {
        let vector = |all: &[f32]| all.as_chunks().0.get(copy).map(|&given| Vec3::from(given).as_dvec3());
        let rotation = rotations.as_chunks().0.get(copy).map(|given| nodes::rotation(given.map(f64::from)));
        DAffine3::from_scale_rotation_translation(
            vector(&scales).unwrap_or(DVec3::ONE),
            rotation.unwrap_or(DQuat::IDENTITY),
            vector(&translations).unwrap_or(DVec3::ZERO),
        )
    }))
}
