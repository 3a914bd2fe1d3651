//! The `info` command.

mod distance;
mod link_frame;
mod report;
mod section;
mod toolpath;

use std::path::Path;
use std::process::ExitCode;

use distance::Distance;
use link_frame::LinkFrame;
use report::Report;
use section::SectionReport;
use toolpath::Toolpath;

use super::arguments::Info;
use super::catalog::{Catalog, Entry};
use super::failure::{Failure, say};
use super::{joints, loading, lookup, output, progress};
use crate::amiga::VideoStandard;
use crate::formats::{LoadOptions, Progress};
use crate::measure::Reference;
use crate::model::{AnimationTime, Health, LoadError, Model, PartName};

/// The exit status when `--check` cannot call a model a solid, or one is not within `--tolerance`.
const CHECK_FAILED: u8 = 3;

/// Reports on each model, and carries on past any that fails to load.
pub(super) fn run(info: Info) -> Result<ExitCode, Failure> {
    info.input.against.check(&info.models)?;
    info.input.joints.check_is_not_live()?;
    let catalog = Catalog::new(info.models.clone());
    let entries = if catalog.is_unnamed() { vec![None] } else { catalog.entries().iter().map(Some).collect() };
    if entries.is_empty() {
        return Err(catalog.empty_error().into());
    }
    if let Some(warning) = catalog.warning() {
        say(format_args!("warning: {warning}"));
    }
    let reference = load_reference(&info)?;
    let mut has_failed = false;
    let mut have_passed = true;
    for (index, entry) in entries.into_iter().enumerate() {
        match report(entry, &info, reference.as_ref(), index > 0) {
            Ok(has_passed) => have_passed &= has_passed,
            Err(Failure::Load(error)) => {
                say(error);
                has_failed = true;
            }
            Err(failure) => return Err(failure),
        }
    }
    if catalog.is_unnamed()
        && let Some(hint) = loading::unread_input_hint()
    {
        say(hint);
    }
    Ok(match (has_failed, have_passed) {
        (true, _) => ExitCode::FAILURE,
        (false, true) => ExitCode::SUCCESS,
        (false, false) => CHECK_FAILED.into(),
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

/// Loads with a progress bar. With no entry it is the bird, whatever files are in the folder.
fn load(entry: Option<&Entry>, options: &LoadOptions, joint_table: Option<&Path>) -> Result<Model, LoadError> {
    let Some(entry) = entry else { return Model::built_in("bird") };
    let progress = Progress::default();
    let label = format!("loading {}", entry.name);
    let model = progress::with_bar(&label, || progress.completion(), || loading::load(entry, options, &progress))?;
    let model = if let Some(table) = joint_table { joints::attach(model, table)? } else { model };
    if let Some(warning) = model.warning() {
        say(format_args!("warning: {}: {warning}", entry.path.display()));
    }
    Ok(model)
}

/// Its warnings are given with those of each comparison.
fn load_reference(info: &Info) -> Result<Option<Reference>, LoadError> {
    let Some(options) = info.input.against.options() else { return Ok(None) };
    let progress = Progress::default();
    let load = || loading::load(&options.entry, &info.input.options(), &progress);
    let model = progress::with_bar(&format!("loading {}", options.entry.name), || progress.completion(), load)?;
    // The same parts are compared, if the reference has them.
    let has_parts = info.only.iter().all(|name| lookup::check_part(&model, name).is_ok());
    let model = if has_parts { select_parts(model, &info.only)? } else { model };
    Ok(Some(Reference::new(model.into(), options.alignment)))
}

/// Returns false if the model was checked and is not a solid, or is not within the tolerance.
fn report(
    entry: Option<&Entry>,
    info: &Info,
    reference: Option<&Reference>,
    follows_another: bool,
) -> Result<bool, Failure> {
    let only_counts_points = reference.is_none();
    let options = LoadOptions { summarises_fields: true, only_counts_points, ..info.input.options() };
    let model = load(entry, &options, info.input.joints.file())?;
    let model = select_parts(model, &info.only)?;
    if info.section.is_some() {
        model.check_has_no_strokes("info --section")?;
    }
    let clip = lookup::find_clip(&model, info.animation.as_deref())?.unwrap_or(model.default_clip());
    let time = match info.time {
        Some(time) => {
            AnimationTime { frame: VideoStandard::Pal.field_at(time).into(), clip, seconds: time.as_secs_f64() }
        }
        None => AnimationTime::default(),
    };
    let health = info.check.then(|| model.health());
    let joints = lookup::find_joints(&model, &info.joint)?;
    let extent = model.extent_at(time, &joints);
    for warning in lookup::joint_warnings(&model, &info.joint, time.clip) {
        say(format_args!("warning: {warning}"));
    }
    let layers = info.layer.map(|layer| layer.find_in(&model)).transpose()?;
    let mut report = Report::new(&model, extent, health).with_toolpath(Toolpath::of(&model, layers));
    report.set_link_frames(LinkFrame::of_rows(&model, time, &joints));
    report.section = info.section.map(|section| SectionReport::new(&model, section, time, &joints, extent));
    let measure = |reference| Distance::measure(&model, time, &joints, reference, info.tolerance);
    report.distance = reference.map(measure).transpose()?;
    output::write_to(None, |out| {
        if info.json {
            return writeln!(out, "{}", serde_json::to_string(&report)?);
        }
        if follows_another {
            writeln!(out)?;
        }
        report.describe(health, out)?;
        if let Some(section) = &report.section {
            section.describe(out)?;
        }
        report.distance.as_ref().map_or(Ok(()), |distance| distance.describe(out))
    })?;
    Ok(health.is_none_or(Health::is_solid) && report.distance.as_ref().is_none_or(Distance::is_within_tolerance))
}
