//! Parses the numbers and poses in URDF attributes.

use glam::{DAffine3, DQuat, DVec3, DVec4, EulerRot};

use super::{Element, Warnings};
use crate::formats::xml;
use crate::model::LoadError;
use crate::model::limits::coordinate;
use crate::text::quoted;

/// Parses the `N` numbers of an attribute, or returns `None` if it is absent or blank. A comma or a full stop after a
/// number is accepted, because simulators accept it.
pub(super) fn numbers<const N: usize>(element: &Element, name: &str) -> Result<Option<[f64; N]>, LoadError> {
    let Some(text) = element.attribute(name).filter(|text| !text.trim().is_empty()) else { return Ok(None) };
    let add_context = |error: LoadError| element.add_context(error.context(name));
    if text.contains("$(") {
        return Err(add_context(LoadError::invalid(format!("{} needs xacro to expand it", quoted(text)))));
    }
    let words = text.split_whitespace().take(N + 1).map(|word| word.trim_end_matches([',', '.'])).collect::<Vec<_>>();
    let found = xml::numbers::<N>(&words.join(" ")).map_err(add_context)?;
    for value in found {
        coordinate(value).map_err(add_context)?;
    }
    Ok(Some(found))
}

/// Parses the numbers of an attribute that the element must have.
pub(super) fn required_numbers<const N: usize>(element: &Element, name: &str) -> Result<[f64; N], LoadError> {
    numbers(element, name)?.ok_or_else(|| element.invalid(format!("it has no {name}")))
}

/// Treats an optional attribute that cannot be read as absent, with a warning.
pub(super) fn or_ignore<T>(outcome: Result<Option<T>, LoadError>, warnings: &mut Warnings) -> Option<T> {
    outcome.unwrap_or_else(|error| {
        warnings.add(format_args!("ignored an attribute: {error}"));
        None
    })
}

/// Reads the transform in the `<origin>` of a joint or of a link's geometry: a rotation, and then a translation.
pub(super) fn origin(owner: &Element, warnings: &mut Warnings) -> DAffine3 {
    let Some(origin) = owner.child("origin") else { return DAffine3::IDENTITY };
    let from_angles = or_ignore(numbers(origin, "rpy"), warnings)
        .map(|[roll, pitch, yaw]| DQuat::from_euler(EulerRot::ZYX, yaw, pitch, roll));
    let from_quaternion = or_ignore(quaternion(origin), warnings);
    // URDF 1.1 forbids giving both, and readers of URDF 1.0 know only the angles.
    if from_angles.is_some() && from_quaternion.is_some() {
        warnings.add(origin.invalid("it has both rpy and quat_xyzw, so rpy is used"));
    }
    let rotation = from_angles.or(from_quaternion).unwrap_or(DQuat::IDENTITY);
    let translation = or_ignore(numbers::<3>(origin, "xyz"), warnings).map_or(DVec3::ZERO, DVec3::from);
    DAffine3::from_rotation_translation(rotation, translation)
}

/// Reads URDF 1.1's `quat_xyzw`, which need not be of unit length.
fn quaternion(origin: &Element) -> Result<Option<DQuat>, LoadError> {
    let Some(components) = numbers::<4>(origin, "quat_xyzw")? else { return Ok(None) };
    let unit =
        DVec4::from(components).try_normalize().ok_or_else(|| origin.invalid("quat_xyzw: its length is zero"))?;
    Ok(Some(DQuat::from_vec4(unit)))
}

/// Reads a mesh's scale. Some files give one number for all axes, and some add a fourth that means nothing.
pub(super) fn scale(mesh: &Element) -> Result<Option<DVec3>, LoadError> {
    if let Ok(Some([uniform])) = numbers(mesh, "scale") {
        return Ok(Some(DVec3::splat(uniform)));
    }
    if let Ok(Some([x, y, z, _])) = numbers(mesh, "scale") {
        return Ok(Some(DVec3::new(x, y, z)));
    }
    Ok(numbers::<3>(mesh, "scale")?.map(DVec3::from))
}
