//! Matches the columns of a table to a robot's joints.

use crate::model::{LoadError, Model, RobotJoint};
use crate::text::quoted;

/// A message lists at most this many names, so that it fits in the status bar.
const MAX_LISTED: usize = 5;

#[derive(Default)]
pub(super) struct Columns {
    pub time: Option<usize>,
    pub driven: Vec<Driven>,
    /// It lists the columns that are not used, if there are any.
    pub warning: Option<String>,
}

/// The index of a column, and that of the joint that it sets.
#[derive(Clone, Copy)]
pub(super) struct Driven {
    pub column: usize,
    pub joint: usize,
}

impl Columns {
    /// Fails if no column sets a joint, or if two set the same one.
    pub fn of(names: &[String], joints: &[RobotJoint]) -> Result<Self, LoadError> {
        let mut columns = Self::default();
        let mut unused = Vec::new();
        for (column, name) in names.iter().enumerate() {
            let is_time = ["time", "t"].iter().any(|time| name.eq_ignore_ascii_case(time));
            match find_joint(joints, name).filter(|&joint| !joints[joint].is_mimic()) {
                Some(joint) if columns.driven.iter().any(|driven| driven.joint == joint) => {
                    return Err(LoadError::invalid(format!("two columns are named {}", quoted(name))));
                }
                Some(joint) => columns.driven.push(Driven { column, joint }),
                None if is_time && columns.time.is_none() => columns.time = Some(column),
                // pandas writes its row numbers under no name.
                None if name.is_empty() => {}
                None => unused.push(name.as_str()),
            }
        }
        if columns.driven.is_empty() {
            let settable = joints.iter().filter(|joint| !joint.is_mimic()).map(RobotJoint::name);
            return Err(LoadError::invalid(format!(
                "the header must name joints, but it has {}, and the robot has {}",
                listed(names.iter().map(String::as_str)),
                listed(settable)
            )));
        }
        if !unused.is_empty() {
            columns.warning = Some(format!("ignored columns that are not joints: {}", listed(unused.into_iter())));
        }
        Ok(columns)
    }
}

/// A joint with exactly this name is preferred to one that differs in letter case.
pub(super) fn find_joint(joints: &[RobotJoint], name: &str) -> Option<usize> {
    let exact = joints.iter().position(|joint| joint.name() == name);
    exact.or_else(|| joints.iter().position(|joint| lower_case(joint.name()).eq(lower_case(name))))
}

fn lower_case(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let first: Vec<_> = names.by_ref().take(MAX_LISTED).map(quoted).collect();
    match names.count() {
        _ if first.is_empty() => "none".into(),
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// Fails unless the model has a joint to drive.
pub(crate) fn check_is_robot(model: &Model) -> Result<(), LoadError> {
    if model.joints().is_empty() {
        let error = LoadError::invalid("--joints needs a robot, and this model has no movable joints");
        return Err(error.in_file(model.name().as_ref()));
    }
    Ok(())
}
