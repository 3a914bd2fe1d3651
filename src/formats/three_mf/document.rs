//! Parses one `.model` file of a 3MF package into its objects and build items, in millimetres.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Read;
use std::rc::Rc;

use glam::DAffine3;

use super::colors::{ObjectColors, Palette};
use super::{cura, extensions};
use crate::formats::assembly::RecoveredErrors;
use crate::formats::colors::ColorDemand;
use crate::formats::xml::{Event, Namespace, Stream, Tag, number, numbers, whole_number};
use crate::model::limits::{MAX_INSTANCES, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES, check_limit};
use crate::model::{LoadError, LoadErrorKind, Location};
use crate::text::{printable, quoted};

/// The depth of an `<item>`, which is inside `<model>` and `<build>`.
const ITEM_DEPTH: u32 = 3;

/// A build item or a component, each of which places an object.
pub(super) struct Reference {
    /// The path of the file that defines the object, if it is not this file.
    pub path: Option<Rc<str>>,
    pub id: u32,
    /// A reference with an invalid transform stays in its list, because slicers identify references by position.
    pub transform: Result<DAffine3, LoadError>,
    /// The kind of item, such as "modifier", if Cura's settings say that it is not a solid.
    pub non_solid_kind: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    /// The kind of object, such as "modifier", if its type or Cura's settings say that it is not a solid to be built.
    pub non_solid_kind: Option<&'static str>,
    /// The first error in the object's mesh. If there is one, the mesh is incomplete and must not be used.
    pub mesh_error: Option<LoadError>,
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub beams: Vec<[u32; 2]>,
    pub colors: ObjectColors,
    pub components: Vec<Reference>,
    /// Whether the object has displacements or Boolean operations, which are not applied.
    pub is_base_shape_only: bool,
}

#[derive(Default)]
pub(super) struct Document {
    pub objects: HashMap<u32, Object>,
    pub items: Vec<Reference>,
    /// Why millimetres were assumed, if its unit could not be read.
    pub unit_error: Option<LoadError>,
}

/// Running totals over all the files of a package, which are checked against the limits.
#[derive(Default)]
pub(super) struct ElementCounts {
    objects: u64,
    references: u64,
    vertices: u64,
    triangles: u64,
    beams: u64,
}

/// Adds one to `total`, and fails if that exceeds `max`.
fn count(total: &mut u64, max: u64, noun: &str) -> Result<(), LoadError> {
    *total += 1;
    check_limit(*total, max, noun)
}

/// Returns the values of the named core attributes, in one pass over the tag.
fn attributes<'a, const N: usize>(tag: &'a Tag, names: [&str; N]) -> Result<[Option<Cow<'a, str>>; N], LoadError> {
    let mut values = [const { None }; N];
    for attribute in tag.attributes() {
        let attribute = attribute?;
        if attribute.namespace != Namespace::Core {
            continue;
        }
        if let Some(index) = names.iter().position(|&wanted| wanted == attribute.name) {
            values[index] = Some(attribute.value);
        }
    }
    Ok(values)
}

/// Parses the named core attributes, all of which must be present.
fn required<T: Copy + Default, const N: usize>(
    tag: &Tag,
    names: [&str; N],
    parse: impl Fn(&str) -> Result<T, LoadError>,
) -> Result<[T; N], LoadError> {
    let mut parsed = [T::default(); N];
    for (index, value) in attributes(tag, names)?.iter().enumerate() {
        let missing = || LoadError::invalid(format!("a <{}> has no {}", tag.name(), names[index]));
        parsed[index] = parse(value.as_ref().ok_or_else(missing)?)?;
    }
    Ok(parsed)
}

fn millimetres_in(unit: &str) -> Result<f64, LoadError> {
    Ok(match unit.trim().to_ascii_lowercase().as_str() {
        "micron" => 0.001,
        "millimeter" => 1.0,
        "centimeter" => 10.0,
        "inch" => 25.4,
        "foot" => 304.8,
        "meter" => 1000.0,
        _ => return Err(LoadError::invalid(format!("{} is not a unit of 3MF", quoted(unit)))),
    })
}

/// An `<object>` whose closing tag has not been reached.
struct OpenObject {
    id: u32,
    depth: u32,
    object: Object,
}

/// Builds a [`Document`] from XML events.
struct Parser<'a> {
    document: Document,
    palette: Palette,
    counts: &'a mut ElementCounts,
    errors: &'a mut RecoveredErrors,
    /// The path of the file in the package, for messages.
    path: &'a str,
    millimetres_per_unit: f64,
    depth: u32,
    /// The depth of the open element that is being skipped, together with its content.
    skipped_depth: Option<u32>,
    open_object: Option<OpenObject>,
    /// Whether the last of the document's items is still open.
    is_in_item: bool,
    /// The type of mesh that the open Cura setting turns on, if its text turns out to be true.
    mesh_type: Option<&'static str>,
}

impl Document {
    /// Parses a file. An object, item or component that cannot be read is left out, and its error is added to `errors`.
    pub fn read(
        bytes: &mut dyn Read,
        path: &str,
        color_demand: ColorDemand,
        counts: &mut ElementCounts,
        errors: &mut RecoveredErrors,
    ) -> Result<Self, LoadError> {
        let mut stream = Stream::new(bytes)?;
        let mut parser = Parser {
            document: Self::default(),
            palette: Palette::new(color_demand),
            counts,
            errors,
            path,
            millimetres_per_unit: 1.0,
            depth: 0,
            skipped_depth: None,
            open_object: None,
            is_in_item: false,
            mesh_type: None,
        };
        while let Some((event, location)) = stream.next()? {
            match event {
                Event::Open(tag) => parser.open(&tag, location).map_err(|error| error.at(location))?,
                Event::Close => parser.close(location)?,
                Event::Text(text) => parser.text(&text),
                Event::Other => {}
            }
        }
        Ok(parser.document)
    }
}

/// Adds the file and line to an error.
fn locate(error: LoadError, path: &str, location: Location) -> LoadError {
    error.context(format!("in {}", printable(&quoted(path)))).at(location)
}

impl Parser<'_> {
    fn open(&mut self, tag: &Tag, location: Location) -> Result<(), LoadError> {
        self.depth += 1;
        if self.depth == 1 {
            return self.open_root(tag, location);
        }
        self.palette.read_resource(tag, self.depth);
        if self.skipped_depth.is_some() {
            return Ok(());
        }
        let is_base_shape_only = self.open_object.as_ref().is_some_and(|open| open.object.is_base_shape_only);
        if !extensions::is_supported(tag, is_base_shape_only) {
            self.skipped_depth = Some(self.depth);
            return Ok(());
        }
        let name = tag.name();
        let error = match self.read_element(name, tag, location) {
            Ok(()) => return Ok(()),
            Err(error) if error.kind() == LoadErrorKind::TooLarge => return Err(error),
            Err(error) => locate(error, self.path, location),
        };
        match (name, &mut self.open_object) {
            // Vertices and triangles are referred to by position, so losing one invalidates the whole object.
            ("vertex" | "triangle" | "beam", Some(open)) => {
                open.object.mesh_error = Some(error);
                self.skipped_depth = Some(open.depth);
            }
            _ => {
                self.errors.recover::<()>(Err(error))?;
                self.skipped_depth = Some(self.depth);
            }
        }
        Ok(())
    }

    fn open_root(&mut self, tag: &Tag, location: Location) -> Result<(), LoadError> {
        if tag.name() != "model" {
            return Err(LoadError::invalid(format!("expected <model>, found {}", quoted(tag.name()))));
        }
        let [unit] = attributes(tag, ["unit"])?;
        match unit.map_or(Ok(1.0), |unit| millimetres_in(&unit)) {
            Ok(millimetres_per_unit) => self.millimetres_per_unit = millimetres_per_unit,
            Err(error) => self.document.unit_error = Some(locate(error, self.path, location)),
        }
        Ok(())
    }

    fn read_element(&mut self, name: &str, tag: &Tag, location: Location) -> Result<(), LoadError> {
        let counts = &mut *self.counts;
        let millimetres_per_unit = self.millimetres_per_unit;
        let add_location = |error| locate(error, self.path, location);
        match (name, self.open_object.as_mut().map(|open| &mut open.object)) {
            ("vertex", Some(object)) => {
                count(&mut counts.vertices, MAX_VERTICES, "vertices")?;
                object.vertices.push(required(tag, ["x", "y", "z"], number)?.map(|value| value * millimetres_per_unit));
            }
            ("triangle", Some(object)) => {
                count(&mut counts.triangles, MAX_TRIANGLES, "triangles")?;
                object.triangles.push(object.corners(tag, ["v1", "v2", "v3"])?);
                self.palette.read_triangle(tag, object.triangles.len() - 1, &mut object.colors);
            }
            ("beam", Some(object)) => {
                count(&mut counts.beams, MAX_TRIANGLES, "lines")?;
                object.beams.push(object.corners(tag, ["v1", "v2"])?);
            }
            ("displacementmesh", Some(object)) => object.is_base_shape_only = true,
            ("component" | "booleanshape", Some(object)) => {
                object.is_base_shape_only |= name == "booleanshape";
                object.components.push(reference(tag, millimetres_per_unit, counts, add_location)?);
            }
            ("item", None) if self.depth == ITEM_DEPTH => {
                self.document.items.push(reference(tag, millimetres_per_unit, counts, add_location)?);
                self.is_in_item = true;
            }
            ("object", None) => {
                count(&mut counts.objects, MAX_PARTS, "objects")?;
                let [id] = required(tag, ["id"], whole_number)?;
                let [name, kind] = attributes(tag, ["name", "type"])?;
                let name = name.unwrap_or_default().into();
                let non_solid_kind = kind.is_some_and(|kind| kind == "other").then_some("auxiliary object");
                let object =
                    Object { name, non_solid_kind, colors: self.palette.read_object(tag), ..Object::default() };
                self.open_object = Some(OpenObject { id, depth: self.depth, object });
            }
            // Early versions of Cura wrote `<setting key>` in place of `<metadata name>`.
            ("metadata" | "setting", _) => {
                let [name, key] = attributes(tag, ["name", "key"])?;
                self.mesh_type = name.or(key).and_then(|name| cura::mesh_type(tag, &name));
            }
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        if self.mesh_type.is_none() || !cura::is_true(text) {
            return;
        }
        match (&mut self.open_object, self.document.items.last_mut()) {
            (Some(open), _) => open.object.non_solid_kind = self.mesh_type,
            (None, Some(item)) if self.is_in_item => item.non_solid_kind = self.mesh_type,
            _ => {}
        }
    }

    fn close(&mut self, location: Location) -> Result<(), LoadError> {
        let closed = self.open_object.take_if(|open| open.depth == self.depth);
        if self.skipped_depth == Some(self.depth) {
            self.skipped_depth = None;
        }
        self.is_in_item &= self.depth > ITEM_DEPTH;
        self.mesh_type = None;
        self.depth -= 1;
        let Some(OpenObject { id, object, .. }) = closed else { return Ok(()) };
        if let Entry::Vacant(entry) = self.document.objects.entry(id) {
            entry.insert(object);
        } else {
            let error = LoadError::invalid(format!("a second object has the id {id}"));
            self.errors.recover::<()>(Err(locate(error, self.path, location)))?;
        }
        Ok(())
    }
}

impl Object {
    /// Parses the vertex indices of a triangle or a beam, and checks that those vertices exist.
    fn corners<const N: usize>(&self, tag: &Tag, names: [&str; N]) -> Result<[u32; N], LoadError> {
        let corners = required(tag, names, whole_number)?;
        let count = self.vertices.len();
        match corners.iter().find(|&&index| index as usize >= count) {
            Some(index) => Err(LoadError::no_such_vertex(index, count as u64)),
            None => Ok(corners),
        }
    }
}

/// Parses an item or a component. `add_location` is applied to an error in its transform.
fn reference(
    tag: &Tag,
    millimetres_per_unit: f64,
    counts: &mut ElementCounts,
    add_location: impl Fn(LoadError) -> LoadError,
) -> Result<Reference, LoadError> {
    count(&mut counts.references, MAX_INSTANCES, "items and components")?;
    let [id] = required(tag, ["objectid"], whole_number)?;
    let [matrix] = attributes(tag, ["transform"])?;
    let transform = transform(&matrix.unwrap_or_default(), millimetres_per_unit).map_err(add_location);
    let mut attributes = tag.attributes().flatten();
    let path = attributes.find(|attribute| attribute.name == "path" && extensions::is_production(attribute.namespace));
    let path = path.filter(|path| !path.value.is_empty()).map(|path| Rc::from(path.value));
    Ok(Reference { path, id, transform, non_solid_kind: None })
}

fn transform(matrix: &str, millimetres_per_unit: f64) -> Result<DAffine3, LoadError> {
    if matrix.trim().is_empty() {
        return Ok(DAffine3::IDENTITY);
    }
    // 3MF multiplies row vectors on the left of the matrix, so its rows are glam's columns.
    let mut transform = DAffine3::from_cols_array(&numbers(matrix)?);
    transform.translation *= millimetres_per_unit;
    Ok(transform)
}
