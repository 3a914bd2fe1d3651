//! Converts COLLADA's transform elements to affine transforms.

use glam::{DAffine3, DMat3, DMat4, DVec3};

use crate::formats::xml::{Element, numbers};
use crate::model::LoadError;

/// Returns the product of a node's transform elements in document order, which places the node within its parent.
pub(super) fn of_node(node: &Element) -> Result<DAffine3, LoadError> {
    let mut transform = DAffine3::IDENTITY;
    for child in node.children() {
        transform *= of_element(child).map_err(|error| child.add_context(error))?;
    }
    Ok(transform)
}

/// The bind shape matrix of a `<skin>`, which moves its mesh to where the skeleton was bound to it.
pub(super) fn bind_shape(skin: &Element) -> Result<DAffine3, LoadError> {
    match skin.child("bind_shape_matrix").filter(|element| !element.text().is_empty()) {
        Some(element) => matrix(element.text()).map_err(|error| element.add_context(error)),
        None => Ok(DAffine3::IDENTITY),
    }
}

/// COLLADA writes a matrix row by row.
fn matrix(text: &str) -> Result<DAffine3, LoadError> {
    Ok(DAffine3::from_mat4(DMat4::from_cols_array(&numbers(text)?).transpose()))
}

/// Returns the transform that an element describes, or the identity if it is not a transform element.
fn of_element(element: &Element) -> Result<DAffine3, LoadError> {
    let text = element.text();
    let transform = match element.name() {
        "matrix" => matrix(text)?,
        "translate" => DAffine3::from_translation(numbers::<3>(text)?.into()),
        "scale" => DAffine3::from_scale(numbers::<3>(text)?.into()),
        "rotate" => {
            let [x, y, z, degrees] = numbers(text)?;
            // Exporters write a zero rotation with an axis of zeros.
            let axis = DVec3::new(x, y, z).try_normalize();
            axis.map_or(DAffine3::IDENTITY, |axis| DAffine3::from_axis_angle(axis, degrees.to_radians()))
        }
        "lookat" => {
            let values = numbers::<9>(text)?;
            let eye = DVec3::from_slice(&values);
            let target = DVec3::from_slice(&values[3..]);
            let up = DVec3::from_slice(&values[6..]);
            let back = (eye - target).normalize_or(DVec3::Z);
            let right = up.cross(back).normalize_or(back.any_orthonormal_vector());
            DAffine3::from_cols(right, back.cross(right), back, eye)
        }
        "skew" => {
            let values = numbers::<7>(text)?;
            let rotation_axis = DVec3::from_slice(&values[1..]);
            let translation_axis = DVec3::from_slice(&values[4..]).normalize_or_zero();
            skew(values[0].to_radians(), rotation_axis, translation_axis)
        }
        _ => DAffine3::IDENTITY,
    };
    Ok(transform)
}

/// Returns a shear as RenderMan defines it. Points move parallel to `translation_axis`, by the amount that rotates
/// `rotation_axis` through `angle` radians.
fn skew(angle: f64, rotation_axis: DVec3, translation_axis: DVec3) -> DAffine3 {
    let Some(across) = (rotation_axis - translation_axis * rotation_axis.dot(translation_axis)).try_normalize() else {
        return DAffine3::IDENTITY;
    };
    let slope = rotation_axis.dot(translation_axis) / rotation_axis.dot(across);
    let shear = translation_axis * ((slope.atan() + angle).tan() - slope);
    DAffine3::from_mat3(DMat3::IDENTITY + DMat3::from_cols(shear * across.x, shear * across.y, shear * across.z))
}
