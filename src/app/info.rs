//! The `info` command.

mod report;

use std::path::Path;
use std::process::ExitCode;

use report::Report;

use super::arguments::Info;
use super::catalog::Catalog;
use super::{Failure, loading, lookup, output, say};
use crate::amiga::VideoStandard;
use crate::model::{Health, LoadError, Model, Moment, PartName};

/// The exit status when `--check` finds a model that is no solid.
const NOT_SOLID: u8 = 3;

/// It goes on past a model that fails.
pub(super) fn run(info: Info) -> Result<ExitCode, Failure> {
    let catalog = Catalog::new(info.models.clone());
    let paths = if catalog.is_unnamed() {
        vec![None]
    } else {
        catalog.paths().iter().map(|path| Some(path.as_path())).collect()
    };
    let (mut has_failed, mut are_solid) = (paths.is_empty(), true);
    if paths.is_empty() {
        say(catalog.emptiness());
    }
    for (index, path) in paths.into_iter().enumerate() {
        match report(path, &info, index > 0) {
            Ok(is_solid) => are_solid &= is_solid,
            Err(Failure::Load(error)) => {
                say(error);
                has_failed = true;
            }
            Err(failure) => return Err(failure),
        }
    }
    Ok(match (has_failed, are_solid) {
        (true, _) => ExitCode::FAILURE,
        (false, true) => ExitCode::SUCCESS,
        (false, false) => NOT_SOLID.into(),
    })
}

/// Reduces the model to the parts with these names and those below them. With no names, it is left whole.
fn select_parts(model: Model, names: &[String]) -> Result<Model, LoadError> {
    if names.is_empty() {
        return Ok(model);
    }
    let mut parts = Vec::new();
    for name in names {
        lookup::check_part(&model, name)?;
        parts.extend(model.parts_named(&PartName { name: name.clone(), nth: None }));
    }
    model.with_only(&parts)
}

/// Returns false if it was checked, and is no solid.
fn report(path: Option<&Path>, info: &Info, follows_another: bool) -> Result<bool, Failure> {
    let model = loading::load_or_bird(path, &info.input.options())?;
    let model = select_parts(model, &info.only)?;
    let clip = lookup::find_clip(&model, info.animation.as_deref())?.unwrap_or(model.usual_clip());
    let (time, clip) = info.time.map_or(Default::default(), |time| (time, clip));
    let moment = Moment { frame: VideoStandard::Pal.field_at(time).into(), clip, seconds: time.as_secs_f64() };
    let health = info.check.then(|| model.health());
    let extent = model.extent_at(moment, &lookup::find_joints(&model, &info.joint)?);
    for warning in lookup::joint_warnings(&model, &info.joint) {
        say(format_args!("warning: {warning}"));
    }
    let report = Report::new(&model, extent, health);
    output::write_to(None, |out| match info.json {
        true => writeln!(out, "{}", serde_json::to_string(&report)?),
        false => write!(out, "{}", if follows_another { "\n" } else { "" }).and_then(|()| report.describe(health, out)),
    })?;
    Ok(health.is_none_or(Health::is_solid))
}
