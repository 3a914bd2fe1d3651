//! Where a node is on its parent.

use glam::{DAffine3, DMat3, DMat4, DVec3};

use crate::formats::xml::{Element, numbers};
use crate::model::LoadError;

/// The product of a node's transform elements, in their order.
pub(super) fn of_node(node: &Element) -> Result<DAffine3, LoadError> {
    let times = |before, step: &Element| Ok(before * of_element(step).map_err(|error| step.blame(error))?);
    node.children().iter().try_fold(DAffine3::IDENTITY, times)
}

/// The bind shape matrix of a `<skin>`, which moves its mesh to where the skeleton was bound to it.
pub(super) fn bind_shape(skin: &Element) -> Result<DAffine3, LoadError> {
    match skin.child("bind_shape_matrix").filter(|element| !element.text().is_empty()) {
        Some(element) => matrix(element.text()).map_err(|error| element.blame(error)),
        None => Ok(DAffine3::IDENTITY),
    }
}

/// COLLADA writes a matrix row by row.
fn matrix(text: &str) -> Result<DAffine3, LoadError> {
    Ok(DAffine3::from_mat4(DMat4::from_cols_array(&numbers(text)?).transpose()))
}

/// The identity, for an element that is no transform.
fn of_element(element: &Element) -> Result<DAffine3, LoadError> {
    let (text, vector) = (element.text(), DVec3::from_slice);
    let transform = match element.name() {
        "matrix" => matrix(text)?,
        "translate" => DAffine3::from_translation(numbers::<3>(text)?.into()),
        "scale" => DAffine3::from_scale(numbers::<3>(text)?.into()),
        "rotate" => {
            let [x, y, z, degrees] = numbers(text)?;
            // Exporters write a turn of nothing with an axis of zeros.
            let axis = DVec3::new(x, y, z).try_normalize();
            axis.map_or(DAffine3::IDENTITY, |axis| DAffine3::from_axis_angle(axis, degrees.to_radians()))
        }
        "lookat" => {
            let values = numbers::<9>(text)?;
            let (eye, interest, up) = (vector(&values), vector(&values[3..]), vector(&values[6..]));
            let back = (eye - interest).normalize_or(DVec3::Z);
            let right = up.cross(back).normalize_or(back.any_orthonormal_vector());
            DAffine3::from_cols(right, back.cross(right), back, eye)
        }
        "skew" => {
            let values = numbers::<7>(text)?;
            skew(values[0].to_radians(), vector(&values[1..]), vector(&values[4..]).normalize_or_zero())
        }
        _ => DAffine3::IDENTITY,
    };
    Ok(transform)
}

/// As in RenderMan: points slide `along` an axis, so far that `turned` turns by `angle`.
fn skew(angle: f64, turned: DVec3, along: DVec3) -> DAffine3 {
    let Some(across) = (turned - along * turned.dot(along)).try_normalize() else { return DAffine3::IDENTITY };
    let slope = turned.dot(along) / turned.dot(across);
    let slide = along * ((slope.atan() + angle).tan() - slope);
    DAffine3::from_mat3(DMat3::IDENTITY + DMat3::from_cols(slide * across.x, slide * across.y, slide * across.z))
}
