//! Finds in a model the animation, the parts and the joints that flags name.

use super::values::JointSetting;
use crate::model::{Clip, JointKind, LoadError, LoadErrorKind, Model, PartName};
use crate::text::{Rounded, printable, quoted};

/// So many parts or joints are offered in place of one that is not there.
const LISTED: usize = 20;
/// The share of a joint's range by which a value may pass a limit. Files round pi/2 to 1.57, and 90deg must not warn.
const LIMIT_TOLERANCE: f64 = 1e-3;

/// By its name, its index, or its name in another letter case. `all` is all, unless one has that name.
pub(super) fn find_clip(model: &Model, asked: Option<&str>) -> Result<Option<Clip>, LoadError> {
    let names = || model.animations().iter().map(|animation| animation.name());
    let Some(asked) = asked else { return Ok(None) };
    let found = names()
        .position(|name| name == asked)
        .or_else(|| asked.parse().ok().filter(|&index| index < names().len()))
        .or_else(|| names().position(|name| name.to_lowercase() == asked.to_lowercase()));
    let all = (asked.eq_ignore_ascii_case("all") && names().len() > 0).then_some(Clip::All);
    found.map(Clip::One).or(all).map(Some).ok_or_else(|| {
        let known = listed(names().enumerate().map(|(index, name)| format!("{index} {}", quoted(name))), usize::MAX);
        not_found(model, format!("there is no animation {}: the model has {known}", quoted(asked)))
    })
}

/// Fails unless a part of this name has something to draw.
pub(super) fn check_part(model: &Model, name: &str) -> Result<(), LoadError> {
    let parts = model.parts_named(&PartName { name: name.into(), nth: None });
    let cause = if parts.is_empty() {
        let known = listed(model.tree.rows().iter().map(|row| quoted(&model.tree.parts()[row.part].name)), LISTED);
        format!("there is no part {}: the model has {known}", quoted(name))
    } else if model.instances_of(&parts).is_empty() {
        format!("the part {} has nothing to draw", quoted(name))
    } else {
        return Ok(());
    };
    Err(not_found(model, cause))
}

/// The index and the value of each joint that is asked for. Letter case counts only if some joint has the very name.
pub(super) fn find_joints(model: &Model, settings: &[JointSetting]) -> Result<Vec<(usize, f64)>, LoadError> {
    let joints = model.joints();
    let find = |JointSetting { name, value, was_in_degrees }: &JointSetting| {
        let exact = joints.iter().position(|joint| joint.name() == name);
        let found =
            exact.or_else(|| joints.iter().position(|joint| joint.name().to_lowercase() == name.to_lowercase()));
        let name = quoted(name);
        let cause = match found {
            None => {
                let known = listed(joints.iter().map(|joint| quoted(joint.name())), LISTED);
                format!("there is no movable joint {name}: the model has {known}")
            }
            Some(index) if joints[index].is_mimic() => {
                format!("the joint {name} follows {}: set that one", quoted(joints[model.leader_of(index)].name()))
            }
            Some(index) if *was_in_degrees && joints[index].kind() == JointKind::Prismatic => {
                format!("the joint {name} slides: give it metres, not degrees")
            }
            Some(index) => return Ok((index, *value)),
        };
        Err(not_found(model, cause))
    };
    settings.iter().map(find).collect()
}

/// A warning for each of `settings` that puts its joint outside its limits.
pub(super) fn joint_warnings(model: &Model, settings: &[JointSetting]) -> Vec<String> {
    let values = find_joints(model, settings).unwrap_or_default();
    let warning = |(setting, (index, value)): (&JointSetting, (usize, f64))| {
        let joint = &model.joints()[index];
        let [low, high] = joint.limits?;
        let margin = LIMIT_TOLERANCE * (high - low);
        if (low - margin..=high + margin).contains(&value) {
            return None;
        }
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

fn listed(mut names: impl Iterator<Item = String>, most: usize) -> String {
    let first = Vec::from_iter(names.by_ref().take(most));
    if first.is_empty() { "none".into() } else { first.join(", ") + names.next().map_or("", |_| "...") }
}

fn not_found(model: &Model, cause: String) -> LoadError {
    LoadError::new(LoadErrorKind::NotFound, cause).in_file(model.name().as_ref())
}
