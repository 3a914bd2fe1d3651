//! What slicers keep beside the model: names, and which volumes are not solids.
//!
//! PrusaSlicer's volumes are runs of an object's triangles. Those of Bambu Studio and OrcaSlicer are its components.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::package::Package;
use super::plates::Plates;
use crate::formats::xml::Element;
use crate::model::{LoadError, LoadErrorKind, ModelBuilder};

const FILES: [&str; 2] = ["Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"];

pub(super) struct Volume {
    pub name: String,
    /// What it is called, if it is not a solid.
    pub aid: Option<&'static str>,
    pub triangles: Option<RangeInclusive<usize>>,
    /// The object that its component places.
    pub id: Option<u32>,
}

#[derive(Default)]
pub(super) struct Settings {
    pub name: String,
    pub volumes: Vec<Volume>,
}

/// All that is read of a slicer's files.
#[derive(Default)]
pub(super) struct Project {
    /// By the id of an object in the root model or the build.
    pub settings: HashMap<u32, Settings>,
    pub plates: Plates,
}

/// The model is whole without the slicer's files, so a fault in them is a warning.
pub(super) fn read(package: &mut Package, model: &mut ModelBuilder) -> Result<Project, LoadError> {
    let mut project = Project::default();
    for path in FILES {
        match read_file(package, path, &mut project.plates) {
            Ok(found) => project.settings.extend(found),
            Err(error) if error.kind() == LoadErrorKind::TooLarge => return Err(error),
            Err(error) => model.warn(format!("left out the slicer's settings, so modifiers show as solids: {error}")),
        }
    }
    Ok(project)
}

fn read_file(package: &mut Package, path: &str, plates: &mut Plates) -> Result<HashMap<u32, Settings>, LoadError> {
    let mut settings = HashMap::new();
    let Some(config) = package.tree(path)? else { return Ok(settings) };
    plates.read(&config);
    let add = |object: &Element| {
        let volumes = object.all("volume").chain(object.all("part")).map(volume).collect::<Result<_, _>>()?;
        let name = metadata(object, "name").unwrap_or_default().into();
        settings.extend(object.whole("id")?.map(|id| (id, Settings { name, volumes })));
        Ok(())
    };
    config.all("object").try_for_each(add).map_err(|error: LoadError| error.about(format!("in `{path}`")))?;
    Ok(settings)
}

/// The value of an element's `<metadata>` with this key.
pub(super) fn metadata<'a>(of: &'a Element, key: &str) -> Option<&'a str> {
    of.all("metadata").find(|entry| entry.attribute("key") == Some(key))?.attribute("value")
}

fn volume(element: &Element) -> Result<Volume, LoadError> {
    let kind = element.attribute("subtype").or(metadata(element, "volume_type")).or(metadata(element, "part_type"));
    let aid = match kind {
        Some("modifier_part" | "ParameterModifier") => Some("modifier"),
        Some("negative_part" | "NegativeVolume") => Some("negative part"),
        Some("support_blocker" | "SupportBlocker") => Some("support blocker"),
        Some("support_enforcer" | "SupportEnforcer") => Some("support enforcer"),
        // Slic3r had only this flag.
        None if metadata(element, "modifier") == Some("1") => Some("modifier"),
        _ => None,
    };
    let run = element.whole("firstid")?.zip(element.whole("lastid")?);
    Ok(Volume {
        name: metadata(element, "name").unwrap_or_default().into(),
        aid,
        triangles: run.map(|(first, last)| first as usize..=last as usize),
        id: element.whole("id")?,
    })
}
