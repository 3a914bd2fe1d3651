//! Finding in a model the animation, the parts and the joints that flags name.

use super::joints;
use super::values::JointSetting;
use crate::model::{Clip, DISTANCE, JointKind, LoadError, LoadErrorKind, Model, PartName};
use crate::text::{Rounded, printable, quoted};
use crate::viewer::ColorBy;

/// An error lists at most this many of the parts or joints that the model does have.
const MAX_LISTED: usize = 20;
/// A trail is often of a foot, which comes last in a skeleton, after some fifty joints of the fingers.
const MAX_LISTED_FOR_TRAIL: usize = 100;

/// Finds a clip by its name, its index, or its name in another letter case. `all` means all, unless one has that name.
pub(super) fn find_clip(model: &Model, wanted: Option<&str>) -> Result<Option<Clip>, LoadError> {
    let Some(wanted) = wanted else { return Ok(None) };
    let names = || model.animations().iter().map(|animation| animation.name());
    let index = names()
        .position(|name| name == wanted)
        .or_else(|| wanted.parse().ok().filter(|&index| index < names().len()))
        .or_else(|| names().position(|name| name.to_lowercase() == wanted.to_lowercase()));
    match index {
        Some(index) => Ok(Some(Clip::One(index))),
        None if wanted.eq_ignore_ascii_case("all") && names().len() > 0 => Ok(Some(Clip::All)),
        None => {
            let known =
                listed(names().enumerate().map(|(index, name)| format!("{index} {}", quoted(name))), usize::MAX);
            Err(not_found(model, format!("there is no animation {}: the model has {known}", quoted(wanted))))
        }
    }
}

/// The parts with this name. It fails, with a list of at most `max_listed` of the model's parts, if there is none.
fn find_parts(model: &Model, name: &str, max_listed: usize) -> Result<Vec<usize>, LoadError> {
    let parts = model.parts_named(&PartName { name: name.into(), nth: None });
    if parts.is_empty() {
        let known = listed(model.tree.rows().iter().map(|row| quoted(&model.tree.parts()[row.part].name)), max_listed);
        return Err(not_found(model, format!("there is no part {}: the model has {known}", quoted(name))));
    }
    Ok(parts)
}

/// Fails unless a part has this name. It need not have anything to draw.
pub(super) fn check_trail(model: &Model, name: &str) -> Result<(), LoadError> {
    find_parts(model, name, MAX_LISTED_FOR_TRAIL).map(drop)
}

/// Fails unless a part of this name has something to draw.
pub(super) fn check_part(model: &Model, name: &str) -> Result<(), LoadError> {
    if model.instances_of(&find_parts(model, name, MAX_LISTED)?).is_empty() {
        return Err(not_found(model, format!("the part {} has nothing to draw", quoted(name))));
    }
    Ok(())
}

/// The index and the value of each joint that is set.
pub(super) fn find_joints(model: &Model, settings: &[JointSetting]) -> Result<Vec<(usize, f64)>, LoadError> {
    settings.iter().map(|setting| Ok((find_joint(model, setting)?, setting.value))).collect()
}

/// A joint with exactly that name is preferred to one that differs in letter case.
fn find_joint(model: &Model, setting: &JointSetting) -> Result<usize, LoadError> {
    let joints = model.joints();
    let found = joints
        .iter()
        .position(|joint| joint.name() == setting.name)
        .or_else(|| joints.iter().position(|joint| joint.name().to_lowercase() == setting.name.to_lowercase()));
    let name = quoted(&setting.name);
    let cause = match found {
        None => {
            let known = listed(joints.iter().map(|joint| quoted(joint.name())), MAX_LISTED);
            format!("there is no movable joint {name}: the model has {known}")
        }
        Some(index) if joints[index].is_mimic() => {
            format!("the joint {name} follows {}: set that one", quoted(joints[model.leader_of(index)].name()))
        }
        Some(index) if setting.was_in_degrees && joints[index].kind() == JointKind::Prismatic => {
            format!("the joint {name} slides: give it metres, not degrees")
        }
        Some(index) => return Ok(index),
    };
    Err(not_found(model, cause))
}

/// A warning for each of `settings` that puts its joint outside its limits, or that `clip` overrides.
pub(super) fn joint_warnings(model: &Model, settings: &[JointSetting], clip: Clip) -> Vec<String> {
    let values = find_joints(model, settings).unwrap_or_default();
    let warning = |(setting, (index, value)): (&JointSetting, (usize, f64))| {
        let joint = &model.joints()[index];
        if clip.sets_joint(model, index) {
            return Some(joints::about_override(joint));
        }
        let [low, high] = joint.limits.filter(|_| joint.is_outside_limits(value))?;
        let slides = joint.kind() == JointKind::Prismatic;
        let (unit, scale) = match (slides, setting.was_in_degrees) {
            (true, _) => ("m", 1.0),
            (false, true) => ("degrees", 1f64.to_degrees()),
            (false, false) => ("radians", 1.0),
        };
        let [shown, low, high] = [value, low, high].map(|number| Rounded(number * scale));
        let name = quoted(joint.name());
        let mut warning = format!("the joint {name} is at {shown} {unit}, outside its limits of {low} to {high}");
        if !slides && !setting.was_in_degrees {
            warning += &format!("; for degrees, write {}={value}deg", setting.name);
        }
        Some(printable(&warning))
    };
    settings.iter().zip(values).filter_map(warning).collect()
}

/// Joins at most `max` names with commas, and marks that there are more.
fn listed(mut names: impl Iterator<Item = String>, max: usize) -> String {
    let first: Vec<_> = names.by_ref().take(max).collect();
    if first.is_empty() { "none".into() } else { first.join(", ") + names.next().map_or("", |_| "...") }
}

fn not_found(model: &Model, cause: String) -> LoadError {
    LoadError::new(LoadErrorKind::NotFound, cause).in_file(model.name().as_ref())
}

/// Fails, with the list of what the model can be coloured by, if it has no field of this name.
pub(super) fn check_field(model: &Model, name: &str) -> Result<(), LoadError> {
    let fields = &model.metadata.fields;
    if fields.find(name).is_some() || ColorBy::built_in(name).is_some() {
        return Ok(());
    }
    if name.eq_ignore_ascii_case(DISTANCE) {
        return Err(not_found(model, "`--color-by distance` needs `--against MODEL`".into()));
    }
    let own = fields.list.iter().map(|field| field.name.as_str());
    let built_in = ColorBy::BUILT_IN.iter().map(|&(name, _)| name).filter(|name| fields.find(name).is_none());
    let known = listed(own.chain(built_in).map(quoted), usize::MAX);
    Err(not_found(model, format!("there is no field {}: it can be coloured by {known}", quoted(name))))
}
