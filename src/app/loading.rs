//! From a name on the command line to a model.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::values::JointSetting;
use super::{memory, progress, say};
use crate::formats::{LoadOptions, Progress};
use crate::model::{Clip, JointKind, PartName};
use crate::text::quoted;
use crate::{LoadError, LoadErrorKind, Model};

/// So many names are offered in place of one that is not there.
const LISTED: usize = 20;

/// The file at `path` or, where there is none, the built-in scene of that name.
pub(super) fn load(path: &Path, options: &LoadOptions, progress: &Progress) -> Result<Model, LoadError> {
    memory::blame(short_name(path));
    if path.as_os_str() == "-" {
        if io::stdin().is_terminal() {
            return Err(LoadError::new(LoadErrorKind::Io, "standard input is the terminal: pipe a model into it"));
        }
        return Model::from_reader(io::stdin().lock(), "standard input", options, progress);
    }
    let could_be_a_name = |name: &&str| !name.contains(['.', '/']);
    match (Model::load_with_progress(path, options, progress), path.to_str().filter(could_be_a_name)) {
        (Err(error), Some(name)) if error.kind() == LoadErrorKind::NotFound => Model::built_in(name),
        (Err(error), Some(name)) if path.is_dir() => Model::built_in(name).map_err(|_| error),
        (loaded, _) => loaded,
    }
}

/// Loads with a progress bar. With no model named it is the bird, whatever files are about.
pub(super) fn load_or_bird(path: Option<&Path>, options: &LoadOptions) -> Result<Model, LoadError> {
    let Some(path) = path else { return Model::built_in("bird") };
    let progress = Progress::default();
    let model = progress::with_bar(&label(path), || progress.percent(), || load(path, options, &progress))?;
    model.warning().inspect(|warning| say(format_args!("warning: {}: {warning}", path.display())));
    Ok(model)
}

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
        let known = names().enumerate().map(|(index, name)| format!("{index} {}", quoted(name))).collect::<Vec<_>>();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        let cause = format!("there is no animation {}: the model has {known}", quoted(asked));
        LoadError::new(LoadErrorKind::NotFound, cause).in_file(model.name().as_ref())
    })
}

/// Fails unless a part of this name has something to draw.
pub(super) fn check_part(model: &Model, name: &str) -> Result<(), LoadError> {
    let (parts, rows) = (model.parts_named(&PartName { name: name.into(), nth: None }), model.tree.rows());
    let cause = if parts.is_empty() {
        let known =
            Vec::from_iter(rows.iter().take(LISTED).map(|row| quoted(&model.tree.parts()[row.part].name))).join(", ");
        format!(
            "there is no part {}: the model has {known}{}",
            quoted(name),
            if rows.len() > LISTED { "..." } else { "" }
        )
    } else if model.instances_of(&parts).is_empty() {
        format!("the part {} has nothing to draw", quoted(name))
    } else {
        return Ok(());
    };
    Err(LoadError::new(LoadErrorKind::NotFound, cause).in_file(model.name().as_ref()))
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
                let known = Vec::from_iter(joints.iter().take(LISTED).map(|joint| quoted(joint.name())));
                let known = if known.is_empty() { "none".into() } else { known.join(", ") };
                let more = if joints.len() > LISTED { "..." } else { "" };
                format!("there is no movable joint {name}: the model has {known}{more}")
            }
            Some(index) if joints[index].is_mimic() => {
                format!("the joint {name} follows {}: set that one", quoted(joints[model.leader_of(index)].name()))
            }
            Some(index) if *was_in_degrees && joints[index].kind() == JointKind::Prismatic => {
                format!("the joint {name} slides: give it metres, not degrees")
            }
            Some(index) => return Ok((index, *value)),
        };
        Err(LoadError::new(LoadErrorKind::NotFound, cause).in_file(model.name().as_ref()))
    };
    settings.iter().map(find).collect()
}

pub(super) fn label(path: &Path) -> String {
    format!("loading {}", short_name(path))
}

pub(super) fn short_name(path: &Path) -> String {
    crate::text::printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}
