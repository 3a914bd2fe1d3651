//! Reads a robot's joints, which connect its links into a tree.

use std::collections::{HashMap, HashSet};

use glam::DVec3;

use super::attributes::{numbers, or_ignore, origin};
use super::{Element, Warnings};
use crate::model::limits::coordinate;
use crate::model::{Joint, JointKind, LoadError, Mimic, ModelBuilder, RobotJoint};
use crate::text::{printable, quoted};

/// A larger joint limit means that there is none. Files write infinity, or a number near the largest `f64`, for that.
const MAX_FINITE_LIMIT: f64 = 1e100;

/// Adds the joints to `model`. `links` maps each link's name to the index of its part.
///
/// A problem in a single joint is a warning. Joints that contradict one another are an error, because there is no way
/// to know which is right.
pub(super) fn read(
    robot: &Element,
    links: &HashMap<&str, usize>,
    model: &mut ModelBuilder,
    warnings: &mut Warnings,
) -> Result<(), LoadError> {
    let mut movable = HashMap::new();
    let mut mimics = Vec::new();
    let joints_with_parents = robot.all("joint").filter(|joint| linked_part(joint, "parent", links).is_ok());
    let has_parent: HashSet<_> =
        joints_with_parents.filter_map(|joint| linked_part(joint, "child", links).ok()).collect();
    let mut has_joint = vec![false; model.parts.len()];
    for joint in robot.all("joint") {
        let child = match linked_part(joint, "child", links) {
            Ok(child) => child,
            Err(error) => {
                warnings.add(format_args!("left out a joint: {error}"));
                continue;
            }
        };
        let part = &mut model.parts[child];
        let parent = linked_part(joint, "parent", links);
        if let Err(error) = &parent {
            if has_joint[child] || has_parent.contains(&child) {
                warnings.add(format_args!("left out a joint: {error}"));
                continue;
            }
            warnings.add(format_args!("attached {} to the world: {error}", quoted(&part.name)));
        }
        if std::mem::replace(&mut has_joint[child], true) {
            return Err(joint.invalid(format!("{} has two parents: links must form a tree", quoted(&part.name))));
        }
        let origin = origin(joint, warnings);
        part.parent = parent.ok();
        part.joint = Joint::Fixed(origin);
        let Motion { name, kind, axis } = match motion(joint) {
            Ok(Some(motion)) => motion,
            Ok(None) => continue,
            Err(error) => {
                warnings.add(format_args!("the joint of {} stays fixed: {error}", quoted(&part.name)));
                continue;
            }
        };
        if movable.insert(name, model.joints.len()).is_some() {
            return Err(joint.invalid(format!("there are two joints named {}", quoted(name))));
        }
        part.joint = Joint::Driven(model.joints.len());
        if let Some(mimic) = joint.child("mimic") {
            mimics.push((model.joints.len(), mimic));
        }
        let limits = if kind == JointKind::Continuous { None } else { or_ignore(limits(joint), warnings) };
        model.joints.push(RobotJoint { name: printable(name), kind, limits, origin, axis, mimic: None });
    }
    resolve_mimics(&mimics, &movable, model, warnings)
}

/// Makes each mimic joint follow its leader. `mimics` pairs the index of each such joint with its `<mimic>` element.
fn resolve_mimics(
    mimics: &[(usize, &Element)],
    movable: &HashMap<&str, usize>,
    model: &mut ModelBuilder,
    warnings: &mut Warnings,
) -> Result<(), LoadError> {
    for &(index, mimic) in mimics {
        match read_mimic(mimic, movable, warnings) {
            Ok(mimic) => model.joints[index].mimic = Some(mimic),
            Err(error) => warnings.add(format_args!("{} follows no joint: {error}", quoted(&model.joints[index].name))),
        }
    }
    for &(index, mimic) in mimics {
        collapse_mimic_chain(&mut model.joints, index).map_err(|error| mimic.add_context(error))?;
    }
    Ok(())
}

/// Returns the part of the link that a joint's `<parent>` or `<child>` names.
fn linked_part(joint: &Element, role: &str, links: &HashMap<&str, usize>) -> Result<usize, LoadError> {
    let end = joint.child(role).ok_or_else(|| joint.invalid(format!("it has no <{role}>")))?;
    let link = end.required("link")?;
    links.get(link).copied().ok_or_else(|| end.invalid(format!("there is no link {}", quoted(link))))
}

/// What a joint needs in order to move.
struct Motion<'a> {
    name: &'a str,
    kind: JointKind,
    /// The axis of rotation or translation, as a unit vector.
    axis: DVec3,
}

/// Reads how a joint moves, or returns `None` if its type does not move.
fn motion(joint: &Element) -> Result<Option<Motion<'_>>, LoadError> {
    let Some(kind) = kind(joint)? else { return Ok(None) };
    let name = joint.required("name")?;
    let axis = joint.child("axis").map_or(Ok(None), |axis| numbers(axis, "xyz"))?.map_or(DVec3::X, DVec3::from);
    let axis =
        axis.try_normalize().ok_or_else(|| joint.invalid(format!("{} has an axis of no length", quoted(name))))?;
    Ok(Some(Motion { name, kind, axis }))
}

/// Reads a `<mimic>` element. `movable` maps each movable joint's name to its index.
fn read_mimic(mimic: &Element, movable: &HashMap<&str, usize>, warnings: &mut Warnings) -> Result<Mimic, LoadError> {
    let name = mimic.required("joint")?;
    let leader = *movable.get(name).ok_or_else(|| mimic.invalid(format!("{} is no movable joint", quoted(name))))?;
    let [multiplier] = or_ignore(numbers(mimic, "multiplier"), warnings).unwrap_or([1.0]);
    let [offset] = or_ignore(numbers(mimic, "offset"), warnings).unwrap_or([0.0]);
    Ok(Mimic { leader, multiplier, offset })
}

/// Reads a joint's type. Returns `None` for a type that a single value cannot drive, which then stays at its origin.
fn kind(joint: &Element) -> Result<Option<JointKind>, LoadError> {
    Ok(match joint.required("type")?.trim().to_ascii_lowercase().as_str() {
        "revolute" => Some(JointKind::Revolute),
        "continuous" => Some(JointKind::Continuous),
        "prismatic" => Some(JointKind::Prismatic),
        "fixed" | "floating" | "planar" | "spherical" => None,
        other => return Err(joint.invalid(format!("{} is no type of joint", quoted(other)))),
    })
}

/// Reads a joint's lower and upper limits. Files mark a joint as unlimited by giving neither limit, an infinite one, or
/// a lower limit above the upper.
fn limits(joint: &Element) -> Result<Option<[f64; 2]>, LoadError> {
    let Some(limit) = joint.child("limit") else { return Ok(None) };
    let is_infinite = |end| {
        limit
            .attribute(end)
            .and_then(|text| text.trim().parse().ok())
            .is_some_and(|value: f64| value.abs() > MAX_FINITE_LIMIT)
    };
    if is_infinite("lower") || is_infinite("upper") {
        return Ok(None);
    }
    let ends = [numbers(limit, "lower")?, numbers(limit, "upper")?];
    let [low, high] = ends.map(|end| end.map_or(0.0, |[value]| value));
    Ok((ends != [None; 2] && low <= high).then_some([low, high]))
}

/// Makes a mimic of a mimic follow the first joint of the chain.
fn collapse_mimic_chain(joints: &mut [RobotJoint], index: usize) -> Result<(), LoadError> {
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
