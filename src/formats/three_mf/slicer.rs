//! Reads the configuration files that slicers store beside the model, which name volumes and mark non-solid ones.
//!
//! A volume is one piece of an object. In PrusaSlicer it is a range of the object's triangles, and in Bambu Studio and
//! OrcaSlicer it is one of the object's components.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::metadata::metadata;
use super::package::Package;
use super::plates::Plates;
use crate::formats::xml::Element;
use crate::model::{LoadError, LoadErrorKind, ModelBuilder};

const CONFIG_PATHS: [&str; 2] = ["Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"];

pub(super) struct Volume {
    pub name: String,
    /// The kind of volume, such as "modifier", if it is not a solid.
    pub non_solid_kind: Option<&'static str>,
    pub triangles: Option<RangeInclusive<usize>>,
    /// The id of the object that the volume's component refers to.
    pub id: Option<u32>,
}

#[derive(Default)]
pub(super) struct ObjectSettings {
    pub name: String,
    pub volumes: Vec<Volume>,
}

/// The information from all of a slicer's configuration files.
#[derive(Default)]
pub(super) struct Project {
    /// The keys are the ids of objects in the root model or the build.
    pub settings: HashMap<u32, ObjectSettings>,
    pub plates: Plates,
}

/// Reads the slicer's files. The model is complete without them, so an error in them is only a warning.
pub(super) fn read(package: &mut Package, model: &mut ModelBuilder) -> Result<Project, LoadError> {
    let mut project = Project::default();
    for path in CONFIG_PATHS {
        match read_file(package, path, &mut project.plates) {
            Ok(found) => project.settings.extend(found),
            Err(error) if error.kind() == LoadErrorKind::TooLarge => return Err(error),
            Err(error) => model.warn(format!("left out the slicer's settings, so modifiers show as solids: {error}")),
        }
    }
    Ok(project)
}

fn read_file(
    package: &mut Package,
    path: &str,
    plates: &mut Plates,
) -> Result<HashMap<u32, ObjectSettings>, LoadError> {
    let mut settings = HashMap::new();
    let Some(config) = package.read_optional_xml(path)? else { return Ok(settings) };
    plates.read(&config);
    for object in config.all("object") {
        add_object(object, &mut settings).map_err(|error| error.context(format!("in `{path}`")))?;
    }
    Ok(settings)
}

fn add_object(object: &Element, settings: &mut HashMap<u32, ObjectSettings>) -> Result<(), LoadError> {
    let volumes = object.all("volume").chain(object.all("part")).map(volume).collect::<Result<_, _>>()?;
    let name = metadata(object, "name").unwrap_or_default().into();
    if let Some(id) = object.integer_attribute("id")? {
        settings.insert(id, ObjectSettings { name, volumes });
    }
    Ok(())
}

fn volume(element: &Element) -> Result<Volume, LoadError> {
    let kind = element.attribute("subtype").or(metadata(element, "volume_type")).or(metadata(element, "part_type"));
    let non_solid_kind = match kind {
        Some("modifier_part" | "ParameterModifier") => Some("modifier"),
        Some("negative_part" | "NegativeVolume") => Some("negative part"),
        Some("support_blocker" | "SupportBlocker") => Some("support blocker"),
        Some("support_enforcer" | "SupportEnforcer") => Some("support enforcer"),
        // Slic3r had only this flag.
        None if metadata(element, "modifier") == Some("1") => Some("modifier"),
        _ => None,
    };
    let range = element.integer_attribute("firstid")?.zip(element.integer_attribute("lastid")?);
    Ok(Volume {
        name: metadata(element, "name").unwrap_or_default().into(),
        non_solid_kind,
        triangles: range.map(|(first, last)| first as usize..=last as usize),
        id: element.integer_attribute("id")?,
    })
}
