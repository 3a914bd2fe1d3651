//! Reads URDF, which describes a robot's links, the joints between them, and their geometry.

mod attributes;
mod geometry_sets;
mod joints;
mod materials;
mod packages;
mod solids;
mod visuals;

use std::collections::HashMap;

use glam::DVec3;

use super::colors::{self, Content};
use super::converters;
use super::gltf::Warnings;
use super::source::Source;
use super::xml::{self, Element};
use crate::model::limits::check_limit;
use crate::model::{Animation, Clip, LoadError, LoadedGeometry, ModelBuilder, Part, PartKind};
use crate::text::{printable, quoted};
use materials::Materials;
use visuals::Visuals;

/// This is far more than a real robot has. It bounds the time spent on checking the tree of joints.
const MAX_LINKS: u64 = 10_000;
/// The attributes that this reader uses, apart from a mesh's `filename`.
const USED_ATTRIBUTES: [&str; 15] = [
    "name",
    "link",
    "type",
    "xyz",
    "rpy",
    "quat_xyzw",
    "size",
    "radius",
    "length",
    "scale",
    "lower",
    "upper",
    "joint",
    "multiplier",
    "offset",
];

pub(super) fn has_signature(source: &Source) -> bool {
    xml::root_name(source).is_some_and(|name| name == "robot")
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    if source.side_files.is_nested {
        return Err(LoadError::invalid("it is a robot, not a mesh"));
    }
    let mut visuals = Visuals::new(source.side_files.clone(), source.progress, source.nested_reader);
    let path = source.side_files.model.clone();
    let can_be_read_again = path.as_ref().is_some_and(|path| path.is_file());
    let wanted = source.options.geometry;
    let robot = Element::read(source)?;
    if robot.name() != "robot" {
        return Err(robot.invalid("a URDF file's root is <robot>"));
    }
    let file_name = path.map_or(model.metadata.name.clone(), |path| path.to_string_lossy().into());
    refuse_xacro(&robot, "${", &file_name)?;

    check_limit(robot.all("link").count() as u64, MAX_LINKS, "links")?;
    let mut warnings = Warnings::default();
    let mut links = Vec::new();
    let mut parts_by_name = HashMap::new();
    for link in robot.all("link") {
        let Some(name) = link.attribute("name") else {
            warnings.add(format_args!("left out a link: {}", link.invalid("it has no name")));
            continue;
        };
        let part = model.push_part(Part { is_link: true, ..Part::new(name, None, PartKind::Jointed) });
        if parts_by_name.insert(name, part.0).is_some() {
            return Err(link.invalid(format!("there are two links named {}", quoted(name))));
        }
        links.push((part, link));
    }
    let materials = Materials::of(&robot);
    joints::read(&robot, &parts_by_name, model, &mut warnings)?;
    let shown = geometry_sets::add(wanted, &links, &materials, &mut visuals, model, &mut warnings)?;
    let has = |element_name| links.iter().any(|(_, link)| link.child(element_name).is_some());
    model.metadata.geometry =
        Some(LoadedGeometry { shown, has_visual: has("visual"), has_collision: has("collision"), can_be_read_again });
    if visuals.is_empty() {
        // A substitution such as `$(find arm)` is only a warning while something can be drawn without it.
        refuse_xacro(&robot, "$(", &file_name)?;
        if warnings.is_empty() {
            return Err(LoadError::invalid("no link has visual or collision geometry: there is nothing to draw"));
        }
        return Err(warnings.into_error());
    }
    warnings.report(model);
    if !visuals.color_tally.is_empty() {
        colors::list_field(model, &visuals.color_tally, Content::FacesOrLines);
    }
    model.animations.extend(Animation::sweep(&model.joints));
    model.metadata.unit = Some("m");
    model.defaults.clip = Clip::Rest;
    // By the convention of REP 103, x points forward.
    model.defaults.front = Some(DVec3::X);
    Ok(())
}

/// Fails if the robot has a xacro element, or an expression that starts with `prefix`.
fn refuse_xacro(robot: &Element, prefix: &str, file_name: &str) -> Result<(), LoadError> {
    let Some(element) = find_xacro(robot, prefix) else { return Ok(()) };
    let name = shell_word(file_name);
    let advice = converters::advice("xacro").filter(|_| file_name.to_ascii_lowercase().ends_with(".xacro"));
    let advice = advice.map_or(String::new(), |advice| format!("{advice}, or "));
    let cause = format!("this is xacro, not yet URDF: {advice}expand it with `xacro {name} > expanded.urdf`");
    Err(element.add_context(LoadError::unsupported(cause)))
}

/// Quotes `path` as one argument for a POSIX shell.
fn shell_word(path: &str) -> String {
    let path = printable(&format!("{}{path}", if path.starts_with('-') { "./" } else { "" }));
    let is_plain = path.chars().all(|letter| letter.is_alphanumeric() || "/._-+".contains(letter));
    if is_plain { path } else { format!("'{}'", path.replace('\'', r"'\''")) }
}

/// Finds the first element that is a xacro macro, or that has an expression starting with `prefix`.
///
/// A declaration of the xacro namespace proves nothing, because expanded files keep it. Nor does a `$` in the elements
/// that are meant for a simulator.
fn find_xacro<'a>(element: &'a Element, prefix: &str) -> Option<&'a Element> {
    let is_expression = |value: &str| value.contains(prefix);
    let has_expression = |name: &str| element.attribute(name).is_some_and(is_expression);
    if element.prefix() == Some("xacro")
        || USED_ATTRIBUTES.into_iter().any(has_expression)
        || (element.name() == "mesh" && has_expression("filename"))
    {
        return Some(element);
    }
    let is_ignored = |child: &Element| matches!(child.name(), "gazebo" | "ros2_control" | "transmission" | "material");
    element.children().iter().filter(|child| !is_ignored(child)).find_map(|child| find_xacro(child, prefix))
}
