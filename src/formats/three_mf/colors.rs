//! Reads the base materials and colour groups of a 3MF document, and the references to them from objects and triangles.

use std::collections::HashMap;
use std::ops::Range;

use super::extensions;
use crate::formats::colors::{ColorDemand, ColorTally, Painter};
use crate::formats::xml::{Namespace, Tag, whole_number};
use crate::mesh::Value;
use crate::model::MeshBuilder;
use crate::model::limits::MAX_PARTS;

/// The depth of a group, which is inside `<model>` and `<resources>`.
const GROUP_DEPTH: u32 = 3;

/// The groups of colours that a document has defined so far. 3MF requires a group to come before its uses.
#[derive(Default)]
pub(super) struct Palette {
    demand: ColorDemand,
    groups: HashMap<u32, Vec<Value>>,
    /// The id of the group whose element is open.
    open_group: Option<u32>,
}

/// The colours of one object.
#[derive(Default)]
pub(super) struct ObjectColors {
    /// The id of the group that a triangle refers to if it names none.
    group: Option<u32>,
    /// The colour of whatever has none of its own.
    default: Option<Value>,
    /// The colours at the corners of each triangle, up to the last that has its own. It is empty unless values are
    /// demanded.
    of_triangles: Vec<[Value; 3]>,
    pub is_present: bool,
}

impl ObjectColors {
    /// Colours a mesh that was made of this range of the object's triangles, and of any beams.
    pub fn paint(&self, triangles: Range<usize>, mesh: &mut MeshBuilder) {
        let mut painter = Painter::default();
        for (in_mesh, in_object) in triangles.enumerate() {
            painter.paint_triangle(mesh, in_mesh, self.of_triangle(in_object));
        }
        for vertex in 0..mesh.positions.len() as u32 {
            painter.paint_vertex(mesh, vertex, self.default_color());
        }
    }

    /// Counts the colours of such a mesh. If triangles have their own colours, each corner counts as a vertex.
    pub fn add_to_tally(&self, triangles: Range<usize>, mesh: &MeshBuilder, tally: &mut ColorTally) {
        if self.of_triangles.is_empty() {
            return tally.add(self.default_color(), mesh.positions.len() as u64);
        }
        for triangle in triangles {
            tally.add_each(&self.of_triangle(triangle));
        }
    }

    fn default_color(&self) -> Value {
        self.default.unwrap_or(Value::MISSING)
    }

    fn of_triangle(&self, triangle: usize) -> [Value; 3] {
        self.of_triangles.get(triangle).copied().unwrap_or([self.default_color(); 3])
    }
}

impl Palette {
    pub fn new(demand: ColorDemand) -> Self {
        Self { demand, ..Self::default() }
    }

    /// Records the element that `tag` opens, if it is a group or one of a group's colours.
    #[inline]
    pub fn read_resource(&mut self, tag: &Tag, depth: u32) {
        if depth <= GROUP_DEPTH {
            let is_group = matches!(tag.name(), "basematerials" | "colorgroup") && extensions::is_material(tag);
            let has_room = (self.groups.len() as u64) < MAX_PARTS;
            let id = if is_group && has_room { indices(tag, ["id"])[0] } else { None };
            self.open_group = id.filter(|id| !self.groups.contains_key(id));
        } else if let Some(id) = self.open_group
            && matches!(tag.name(), "base" | "color")
            && extensions::is_material(tag)
        {
            let mut attributes = tag.attributes().map_while(Result::ok);
            let text =
                attributes.find(|it| it.namespace == Namespace::Core && matches!(it.name, "displaycolor" | "color"));
            // A colour that cannot be read keeps its place, because colours are referred to by position.
            let color = text.and_then(|text| parse_color(&text.value)).unwrap_or(Value::MISSING);
            self.groups.entry(id).or_default().push(color);
        }
    }

    /// Reads the default colour in the tag of an object.
    pub fn read_object(&self, tag: &Tag) -> ObjectColors {
        let [group, index] = indices(tag, ["pid", "pindex"]);
        let default = self.color(group, index.unwrap_or(0));
        ObjectColors { group, default, of_triangles: Vec::new(), is_present: default.is_some() }
    }

    /// Reads the colours in the tag of the object's triangle with this index.
    #[inline]
    pub fn read_triangle(&self, tag: &Tag, triangle: usize, object: &mut ObjectColors) {
        if self.groups.is_empty() || (object.is_present && self.demand == ColorDemand::Presence) {
            return;
        }
        let [group, Some(first), second, third] = indices(tag, ["pid", "p1", "p2", "p3"]) else { return };
        let corners =
            [Some(first), second, third].map(|index| self.color(group.or(object.group), index.unwrap_or(first)));
        object.is_present |= corners.iter().any(Option::is_some);
        if self.demand == ColorDemand::Values {
            let default = object.default_color();
            object.of_triangles.resize(triangle, [default; 3]);
            object.of_triangles.push(corners.map(|color| color.unwrap_or(default)));
        }
    }

    fn color(&self, group: Option<u32>, index: u32) -> Option<Value> {
        self.groups.get(&group?)?.get(index as usize).copied().filter(|&color| color != Value::MISSING)
    }
}

/// Parses the named core attributes as whole numbers. One that is malformed counts as absent.
fn indices<const N: usize>(tag: &Tag, names: [&str; N]) -> [Option<u32>; N] {
    let mut values = [None; N];
    for attribute in tag.attributes().map_while(Result::ok).filter(|it| it.namespace == Namespace::Core) {
        if let Some(index) = names.iter().position(|&name| name == attribute.name) {
            values[index] = whole_number(&attribute.value).ok();
        }
    }
    values
}

/// Parses `#RRGGBB` or `#RRGGBBAA`, which is in sRGB.
fn parse_color(text: &str) -> Option<Value> {
    let digits = text.trim().strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8))?;
    let [_, red, green, blue] = u32::from_str_radix(digits.get(..6)?, 16).ok()?.to_be_bytes();
    Some(Value::of_color([red, green, blue]))
}
