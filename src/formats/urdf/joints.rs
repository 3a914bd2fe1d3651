//! The joints, which make a tree of the links.

use std::collections::HashMap;

use glam::DVec3;

use super::{Element, Warnings, numbers, origin};
use crate::model::limits::coordinate;
use crate::model::{Joint, JointKind, LoadError, Mimic, ModelBuilder, RobotJoint};
use crate::text::{printable, quoted};

/// `links` has the index of each link's part.
pub(super) fn read(
    robot: &Element,
    links: &HashMap<&str, usize>,
    model: &mut ModelBuilder,
    warnings: &mut Warnings,
) -> Result<(), LoadError> {
    let (mut movable, mut mimics) = (HashMap::new(), Vec::new());
    for joint in robot.all("joint") {
        let name = joint.required("name")?;
        let [parent, child] = ["parent", "child"].map(|role| {
            let end = joint.child(role).ok_or_else(|| joint.invalid(format!("{} has no <{role}>", quoted(name))))?;
            let link = end.required("link")?;
            links.get(link).copied().ok_or_else(|| end.invalid(format!("there is no link {}", quoted(link))))
        });
        let (parent, part, origin) = (parent?, &mut model.parts[child?], origin(joint)?);
        if part.parent.replace(parent).is_some() {
            return Err(joint.invalid(format!("{} has two parents: links must form a tree", quoted(&part.name))));
        }
        part.joint = Joint::Fixed(origin);
        let Some(kind) = kind(joint)? else { continue };
        let axis = joint.child("axis").map_or(Ok(None), |axis| numbers(axis, "xyz"))?.map_or(DVec3::X, DVec3::from);
        let Some(axis) = axis.try_normalize() else {
            warnings.add(format!("the joint {} has an axis of no length, and stays fixed", quoted(name)));
            continue;
        };
        if movable.insert(name, model.joints.len()).is_some() {
            return Err(joint.invalid(format!("there are two joints named {}", quoted(name))));
        }
        part.joint = Joint::Driven(model.joints.len());
        mimics.extend(joint.child("mimic").map(|mimic| (model.joints.len(), mimic)));
        let limits = if kind == JointKind::Continuous { None } else { limits(joint)? };
        model.joints.push(RobotJoint { name: printable(name), kind, limits, origin, axis, mimic: None });
    }
    for &(index, mimic) in &mimics {
        let (joint, leader) = (&mut model.joints[index], mimic.required("joint")?);
        let ([multiplier], [offset]) =
            (numbers(mimic, "multiplier")?.unwrap_or([1.0]), numbers(mimic, "offset")?.unwrap_or([0.0]));
        joint.mimic = movable.get(leader).map(|&leader| Mimic { leader, multiplier, offset });
        if joint.mimic.is_none() {
            warnings.add(format!("{} mimics {}, which is no movable joint", quoted(&joint.name), quoted(leader)));
        }
    }
    mimics
        .iter()
        .try_for_each(|&(index, mimic)| follow_to_end(&mut model.joints, index).map_err(|error| mimic.blame(error)))
}

/// `None` for one that no single value moves, and that stays at its origin.
fn kind(joint: &Element) -> Result<Option<JointKind>, LoadError> {
    Ok(match joint.required("type")?.trim().to_ascii_lowercase().as_str() {
        "revolute" => Some(JointKind::Revolute),
        "continuous" => Some(JointKind::Continuous),
        "prismatic" => Some(JointKind::Prismatic),
        "fixed" | "floating" | "planar" | "spherical" => None,
        other => return Err(joint.invalid(format!("{} is no type of joint", quoted(other)))),
    })
}

/// Files leave a joint free by giving neither end, or a lower one above the upper.
fn limits(joint: &Element) -> Result<Option<[f64; 2]>, LoadError> {
    let Some(limit) = joint.child("limit") else { return Ok(None) };
    let is_infinite = |end| {
        limit.attribute(end).and_then(|text| text.trim().parse().ok()).is_some_and(|value: f64| value.abs() > 1e100)
    };
    if is_infinite("lower") || is_infinite("upper") {
        return Ok(None);
    }
    let ends = [numbers(limit, "lower")?, numbers(limit, "upper")?];
    let [low, high] = ends.map(|end| end.map_or(0.0, |[value]| value));
    Ok((ends != [None; 2] && low <= high).then_some([low, high]))
}

/// Makes a mimic of a mimic follow the first joint of the chain.
fn follow_to_end(joints: &mut [RobotJoint], index: usize) -> Result<(), LoadError> {
    for _ in 0..joints.len() {
        let Some(own) = joints[index].mimic else { return Ok(()) };
        let Some(next) = joints[own.leader].mimic else { return Ok(()) };
        if own.leader == index {
            break;
        }
        joints[index].mimic = Some(Mimic {
            leader: next.leader,
            multiplier: coordinate(own.multiplier * next.multiplier)?,
            offset: coordinate(own.multiplier * next.offset + own.offset)?,
        });
    }
    Err(LoadError::invalid(format!("the joints that {} mimics form a cycle", quoted(&joints[index].name))))
}
