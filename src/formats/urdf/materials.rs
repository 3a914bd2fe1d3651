//! Finds the colour of a visual, which its material either gives or refers to by name.

use std::collections::HashMap;

use super::{Element, attributes};
use crate::formats::colors::{ColorDemand, ScaledColors};
use crate::mesh::Value;

/// The colours of a robot's named materials.
pub(super) struct Materials<'a>(HashMap<&'a str, Value>);

impl<'a> Materials<'a> {
    /// Reads the robot's own materials, and then those that visuals define, which other visuals may also refer to.
    pub fn of(robot: &'a Element) -> Self {
        let visuals = robot.all("link").flat_map(|link| link.all("visual"));
        let mut colors = HashMap::new();
        for material in robot.all("material").chain(visuals.flat_map(|visual| visual.all("material"))) {
            let name = material.attribute("name").filter(|name| !name.is_empty());
            if let Some((name, color)) = name.zip(own_color(material)) {
                colors.entry(name).or_insert(color);
            }
        }
        Self(colors)
    }

    pub fn color_of(&self, visual: &Element) -> Value {
        let named = |material: &Element| self.0.get(material.attribute("name")?).copied();
        let color = visual.child("material").and_then(|material| own_color(material).or_else(|| named(material)));
        color.unwrap_or(Value::MISSING)
    }
}

fn own_color(material: &Element) -> Option<Value> {
    let color = material.child("color")?;
    let with_alpha = attributes::numbers(color, "rgba").ok().flatten().map(|[red, green, blue, _]| [red, green, blue]);
    let channels = with_alpha.or_else(|| attributes::numbers(color, "rgba").ok().flatten())?;
    // URDF's channels run to 1, but some files are written with channels that run to 255.
    let mut scaled = ScaledColors::new(ColorDemand::Values);
    scaled.set(0, channels);
    scaled.into_values().pop()
}
