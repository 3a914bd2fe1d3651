//! Reads the instances of a node's mesh from `EXT_mesh_gpu_instancing`. A node without the extension has one instance.

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::accessors::Shape;
use super::buffers::Buffers;
use super::nodes;
use super::schema::Node;
use crate::model::LoadError;

/// Returns the number of instances of a node's mesh.
pub(super) fn count(node: &Node, buffers: &Buffers) -> Result<usize, LoadError> {
    let accessors = node.extensions.instancing.iter().flat_map(|instancing| instancing.attributes.values());
    let counts = accessors.map(|&accessor| buffers.element_count(accessor)).collect::<Result<Vec<_>, _>>()?;
    match counts.windows(2).find(|pair| pair[0] != pair[1]) {
        Some([one, other]) => {
            Err(LoadError::invalid(format!("the attributes of a node's instances differ in count: {one} and {other}")))
        }
        _ => Ok(counts.first().copied().unwrap_or(1)),
    }
}

/// Returns the transform of each instance relative to its node.
pub(super) fn offsets(node: &Node, buffers: &Buffers) -> Result<impl Iterator<Item = DAffine3>, LoadError> {
    let read = |name: &str, shape| {
        let accessor = node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.get(name));
        accessor.map_or(Ok(Vec::new()), |&accessor| buffers.floats(accessor, shape))
    };
    let translations = read("TRANSLATION", Shape::Vec3)?;
    let rotations = read("ROTATION", Shape::Vec4)?;
    let scales = read("SCALE", Shape::Vec3)?;
    let count = count(node, buffers)?;
    buffers.reserve_numbers(count as u64 * Shape::Mat4 as u64)?;
    Ok((0..count).map(move |instance| {
        let vector =
            |values: &[f32]| values.as_chunks().0.get(instance).map(|&components| Vec3::from(components).as_dvec3());
        let rotation =
            rotations.as_chunks().0.get(instance).map(|components| nodes::rotation(components.map(f64::from)));
        DAffine3::from_scale_rotation_translation(
            vector(&scales).unwrap_or(DVec3::ONE),
            rotation.unwrap_or(DQuat::IDENTITY),
            vector(&translations).unwrap_or(DVec3::ZERO),
        )
    }))
}
