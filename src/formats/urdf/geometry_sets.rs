//! Loads a robot's visual geometry, its collision geometry or both. Meshes that are not wanted are never opened.

use super::materials::Materials;
use super::visuals::{GeometryKind, Visuals};
use super::{Element, Warnings};
use crate::model::{LoadError, ModelBuilder, Part, PartId, PartKind, RobotGeometry};

/// Attaches the `wanted` geometry to the links, and returns which is shown. If one kind has nothing to draw, the other
/// takes its place, with a warning.
pub(super) fn add(
    wanted: RobotGeometry,
    links: &[(PartId, &Element)],
    materials: &Materials,
    visuals: &mut Visuals,
    model: &mut ModelBuilder,
    warnings: &mut Warnings,
) -> Result<RobotGeometry, LoadError> {
    const NO_VISUAL: &str = "there is no visual geometry to draw, so the collision geometry is shown";
    const NO_COLLISION: &str = "there is no collision geometry to draw, so the visual geometry is shown";

    // It returns whether anything was added.
    let mut add_kind = |kind, links: &[(PartId, &Element)], model: &mut ModelBuilder| {
        let before = visuals.instance_count();
        visuals.add_all(kind, links, materials, model, warnings).map(|()| visuals.instance_count() > before)
    };
    if wanted == RobotGeometry::Collision {
        if add_kind(GeometryKind::Collision, links, model)? {
            return Ok(RobotGeometry::Collision);
        }
        add_kind(GeometryKind::Visual, links, model)?;
        model.warn(NO_COLLISION);
        return Ok(RobotGeometry::Visual);
    }
    if !add_kind(GeometryKind::Visual, links, model)? {
        add_kind(GeometryKind::Collision, links, model)?;
        model.warn(NO_VISUAL);
        return Ok(RobotGeometry::Collision);
    }
    if wanted == RobotGeometry::Both {
        let overlay_parts = add_overlay_parts(links, model);
        if add_kind(GeometryKind::Collision, &overlay_parts, model)? {
            return Ok(RobotGeometry::Both);
        }
        model.warn(NO_COLLISION);
    }
    Ok(RobotGeometry::Visual)
}

/// Gives each link an unlisted child to hold its collision geometry, so that it is drawn apart from the visual.
fn add_overlay_parts<'a>(links: &[(PartId, &'a Element)], model: &mut ModelBuilder) -> Vec<(PartId, &'a Element)> {
    let add_part = |&(link, element): &(PartId, &'a Element)| {
        let part = Part::new(model.parts[link.0].name.clone(), Some(link.0), PartKind::Unlisted);
        (model.push_part(Part { is_collision_overlay: true, ..part }), element)
    };
    links.iter().map(add_part).collect()
}
