//! URDF: a robot's links, the joints between them, and their visual geometry.

mod joints;
mod packages;
mod solids;
mod visuals;

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3, EulerRot};

use super::source::Source;
use super::xml::{self, Element};
use crate::model::limits::{coordinate, within};
use crate::model::{Animation, Clip, LoadError, ModelBuilder, Part, PartId, PartKind};
use crate::text::{printable, quoted};
use visuals::Visuals;

const MOST_LINKS: u64 = 10_000;
/// So many faults that leave the rest of a robot to be drawn are spelled out.
const MOST_WARNINGS: usize = 3;

pub(super) fn has_signature(source: &Source) -> bool {
    xml::root_name(source).is_some_and(|name| name == "robot")
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    if source.side_files.is_nested {
        return Err(LoadError::invalid("it is a robot, not a mesh"));
    }
    let mut visuals = Visuals::new(source.side_files.clone(), source.progress);
    let path = source.side_files.model.clone();
    let robot = Element::read(source)?;
    if robot.name() != "robot" {
        return Err(robot.invalid("a URDF file's root is <robot>"));
    }
    if let Some(element) = find_xacro(&robot) {
        let name = shell_word(&path.map_or(model.facts.name.clone(), |path| path.to_string_lossy().into()));
        let cause = format!("this is xacro, not yet URDF: expand it with `xacro {name} > expanded.urdf`");
        return Err(element.blame(LoadError::unsupported(cause)));
    }

    within(robot.all("link").count() as u64, MOST_LINKS, "links")?;
    let mut links = HashMap::new();
    for link in robot.all("link") {
        let name = link.required("name")?;
        if links.insert(name, model.push_part(Part::new(name, None, PartKind::Jointed)).0).is_some() {
            return Err(link.invalid(format!("there are two links named {}", quoted(name))));
        }
    }
    let mut warnings = Warnings::default();
    joints::read(&robot, &links, model, &mut warnings)?;
    for (part, link) in robot.all("link").enumerate() {
        link.all("visual").try_for_each(|visual| visuals.add(visual, PartId(part), model, &mut warnings))?;
    }
    match (visuals.is_empty(), warnings.summary()) {
        (true, Some(causes)) => return Err(LoadError::invalid(format!("there is nothing left to draw: {causes}"))),
        (true, None) => return Err(LoadError::invalid("no link has visual geometry: there is nothing to draw")),
        (false, summary) => summary.into_iter().for_each(|summary| model.warn(summary)),
    }
    model.animations.extend(Animation::sweep(&model.joints));
    (model.facts.unit, model.facts.usual_clip) = (Some("m"), Clip::Rest);
    Ok(())
}

/// `path` as one argument in a POSIX shell.
fn shell_word(path: &str) -> String {
    let path = printable(&format!("{}{path}", if path.starts_with('-') { "./" } else { "" }));
    let is_plain = path.chars().all(|letter| letter.is_alphanumeric() || "/._-+".contains(letter));
    if is_plain { path } else { format!("'{}'", path.replace('\'', r"'\''")) }
}

/// The first element that only xacro gives a meaning. Its namespace proves nothing, as expanded files keep that, and
/// nor does a `$` in what is meant for a simulator.
fn find_xacro(element: &Element) -> Option<&Element> {
    let is_expression = |value: &str| value.contains("${") || value.contains("$(");
    let read = ["name", "link", "xyz", "rpy", "size", "radius", "length", "scale", "lower", "upper"];
    let mut values = read.into_iter().chain((element.name() == "mesh").then_some("filename"));
    if element.prefix() == Some("xacro") || values.any(|name| element.attribute(name).is_some_and(is_expression)) {
        return Some(element);
    }
    let is_unread = |child: &Element| matches!(child.name(), "gazebo" | "ros2_control" | "transmission" | "material");
    element.children().iter().filter(|child| !is_unread(child)).find_map(find_xacro)
}

/// The numbers of an attribute, if it is there and not blank. Simulators forgive a comma or a full stop after one.
fn numbers<const N: usize>(element: &Element, name: &str) -> Result<Option<[f64; N]>, LoadError> {
    let Some(text) = element.attribute(name).filter(|text| !text.trim().is_empty()) else { return Ok(None) };
    let words = Vec::from_iter(text.split_whitespace().take(N + 1).map(|word| word.trim_end_matches([',', '.'])));
    let found = xml::numbers::<N>(&words.join(" "));
    let checked =
        found.and_then(|found| found.into_iter().try_for_each(|value| coordinate(value).map(drop)).map(|()| found));
    checked.map(Some).map_err(|error| element.blame(error.about(name)))
}

/// The transform in the `<origin>` of a joint or a visual: roll, pitch and yaw about the fixed x, y and z, then a shift.
fn origin(owner: &Element) -> Result<DAffine3, LoadError> {
    let Some(origin) = owner.child("origin") else { return Ok(DAffine3::IDENTITY) };
    let [roll, pitch, yaw] = numbers(origin, "rpy")?.unwrap_or_default();
    let shift = DVec3::from(numbers::<3>(origin, "xyz")?.unwrap_or_default());
    Ok(DAffine3::from_rotation_translation(DQuat::from_euler(EulerRot::ZYX, yaw, pitch, roll), shift))
}

#[derive(Default)]
struct Warnings {
    first: Vec<String>,
    others: usize,
}

impl Warnings {
    fn add(&mut self, warning: String) {
        if self.first.len() < MOST_WARNINGS { self.first.push(warning) } else { self.others += 1 }
    }

    fn summary(mut self) -> Option<String> {
        self.first.extend((self.others > 0).then(|| format!("and {} more", self.others)));
        (!self.first.is_empty()).then(|| self.first.join("; "))
    }
}
