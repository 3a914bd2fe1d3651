//! One `.model` file of a package: its objects and its build, in millimetres.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::Read;
use std::rc::Rc;

use glam::DAffine3;

use super::{cura, extensions};
use crate::formats::assembly::Faults;
use crate::formats::xml::{Event, Namespace, Stream, Tag, number, numbers, whole_number};
use crate::model::limits::{MAX_INSTANCES, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES, check_limit};
use crate::model::{LoadError, LoadErrorKind, Location};
use crate::text::{printable, quoted};

/// An item of the build, or a component.
pub(super) struct Reference {
    /// Of the file that has the object, if that is another.
    pub path: Option<Rc<str>>,
    pub id: u32,
    /// One that cannot be read keeps its reference in the list, because slicers refer to those by their order.
    pub transform: Result<DAffine3, LoadError>,
    /// What an item is called, if Cura's settings say that it is not a solid.
    pub aid: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    /// What it is called, if its type or Cura's settings say that it is not a solid to be built.
    pub aid: Option<&'static str>,
    /// The first fault in its mesh, which is then not to be used.
    pub fault: Option<LoadError>,
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub beams: Vec<[u32; 2]>,
    pub components: Vec<Reference>,
    /// It has displacements or Boolean operations, which are not carried out.
    pub is_only_a_base: bool,
}

#[derive(Default)]
pub(super) struct Document {
    pub objects: HashMap<u32, Object>,
    pub items: Vec<Reference>,
    /// Why millimetres were assumed, if its unit could not be read.
    pub unit_fault: Option<LoadError>,
}

/// What all the files of a package have held so far.
#[derive(Default)]
pub(super) struct Tally {
    objects: u64,
    references: u64,
    vertices: u64,
    triangles: u64,
    beams: u64,
}

fn count(tally: &mut u64, most: u64, things: &str) -> Result<(), LoadError> {
    *tally += 1;
    check_limit(*tally, most, things)
}

/// The values of these core attributes, in one pass.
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

struct Parser<'a> {
    document: Document,
    tally: &'a mut Tally,
    faults: &'a mut Faults,
    /// The path of the file in the package, for messages.
    path: &'a str,
    millimetres: f64,
    depth: u32,
    /// The depth of the open element that is skipped with all that is in it.
    skipped: Option<u32>,
    /// The one that is open: its id and depth too.
    object: Option<(u32, u32, Object)>,
    /// Whether the last of the document's items is still open.
    is_in_item: bool,
    /// The type of mesh that the open setting of Cura's turns on, if its text is true.
    mesh_type: Option<&'static str>,
}

impl Document {
    /// An object, item or component that cannot be read is left out, and added to `faults`.
    pub fn read(bytes: &mut dyn Read, path: &str, tally: &mut Tally, faults: &mut Faults) -> Result<Self, LoadError> {
        let mut stream = Stream::new(bytes)?;
        let mut parser = Parser {
            document: Self::default(),
            tally,
            faults,
            path,
            millimetres: 1.0,
            depth: 0,
            skipped: None,
            object: None,
            is_in_item: false,
            mesh_type: None,
        };
        while let Some((event, place)) = stream.next()? {
            match event {
                Event::Open(tag) => parser.open(&tag, place).map_err(|error| error.at(place))?,
                Event::Close => parser.close(place)?,
                Event::Text(text) => parser.text(&text),
                Event::Other => {}
            }
        }
        Ok(parser.document)
    }
}

/// Gives a fault its file and line.
fn locate(error: LoadError, path: &str, place: Location) -> LoadError {
    error.about(format!("in {}", printable(&quoted(path)))).at(place)
}

impl Parser<'_> {
    fn open(&mut self, tag: &Tag, place: Location) -> Result<(), LoadError> {
        self.depth += 1;
        if self.depth == 1 {
            return self.open_root(tag, place);
        }
        if self.skipped.is_some() {
            return Ok(());
        }
        let is_only_a_base = self.object.as_ref().is_some_and(|(.., object)| object.is_only_a_base);
        if !extensions::is_read(tag, is_only_a_base) {
            self.skipped = Some(self.depth);
            return Ok(());
        }
        let name = tag.name();
        let error = match self.read_element(name, tag, place) {
            Ok(()) => return Ok(()),
            Err(error) if error.kind() == LoadErrorKind::TooLarge => return Err(error),
            Err(error) => locate(error, self.path, place),
        };
        match (name, &mut self.object) {
            // Vertices and triangles are referred to by their order, so the mesh cannot do without one of them.
            ("vertex" | "triangle" | "beam", Some((_, depth, object))) => {
                object.fault = Some(error);
                self.skipped = Some(*depth);
            }
            _ => {
                self.faults.tolerate::<()>(Err(error))?;
                self.skipped = Some(self.depth);
            }
        }
        Ok(())
    }

    fn open_root(&mut self, tag: &Tag, place: Location) -> Result<(), LoadError> {
        if tag.name() != "model" {
            return Err(LoadError::invalid(format!("expected <model>, found {}", quoted(tag.name()))));
        }
        let [unit] = attributes(tag, ["unit"])?;
        match unit.map_or(Ok(1.0), |unit| millimetres_in(&unit)) {
            Ok(millimetres) => self.millimetres = millimetres,
            Err(error) => self.document.unit_fault = Some(locate(error, self.path, place)),
        }
        Ok(())
    }

    fn read_element(&mut self, name: &str, tag: &Tag, place: Location) -> Result<(), LoadError> {
        let tally = &mut *self.tally;
        let millimetres = self.millimetres;
        let located = |error| locate(error, self.path, place);
        match (name, &mut self.object) {
            ("vertex", Some((.., object))) => {
                count(&mut tally.vertices, MAX_VERTICES, "vertices")?;
                object.vertices.push(required(tag, ["x", "y", "z"], number)?.map(|value| value * millimetres));
            }
            ("triangle", Some((.., object))) => {
                count(&mut tally.triangles, MAX_TRIANGLES, "triangles")?;
                object.triangles.push(object.corners(tag, ["v1", "v2", "v3"])?);
            }
            ("beam", Some((.., object))) => {
                count(&mut tally.beams, MAX_TRIANGLES, "lines")?;
                object.beams.push(object.corners(tag, ["v1", "v2"])?);
            }
            ("displacementmesh", Some((.., object))) => object.is_only_a_base = true,
            ("component" | "booleanshape", Some((.., object))) => {
                object.is_only_a_base |= name == "booleanshape";
                object.components.push(reference(tag, millimetres, tally, located)?);
            }
            ("item", None) if self.depth == 3 => {
                self.document.items.push(reference(tag, millimetres, tally, located)?);
                self.is_in_item = true;
            }
            ("object", None) => {
                count(&mut tally.objects, MAX_PARTS, "objects")?;
                let [id] = required(tag, ["id"], whole_number)?;
                let [name, kind] = attributes(tag, ["name", "type"])?;
                let name = name.unwrap_or_default().into();
                let aid = kind.is_some_and(|kind| kind == "other").then_some("auxiliary object");
                self.object = Some((id, self.depth, Object { name, aid, ..Object::default() }));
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
        match (&mut self.object, self.document.items.last_mut()) {
            (Some((.., object)), _) => object.aid = self.mesh_type,
            (None, Some(item)) if self.is_in_item => item.aid = self.mesh_type,
            _ => {}
        }
    }

    fn close(&mut self, place: Location) -> Result<(), LoadError> {
        let closed = self.object.take_if(|(_, depth, _)| *depth == self.depth);
        if self.skipped == Some(self.depth) {
            self.skipped = None;
        }
        self.is_in_item &= self.depth > 3;
        self.mesh_type = None;
        self.depth -= 1;
        let Some((id, _, object)) = closed else { return Ok(()) };
        if let Entry::Vacant(entry) = self.document.objects.entry(id) {
            entry.insert(object);
        } else {
            let error = LoadError::invalid(format!("a second object has the id {id}"));
            self.faults.tolerate::<()>(Err(locate(error, self.path, place)))?;
        }
        Ok(())
    }
}

impl Object {
    fn corners<const N: usize>(&self, tag: &Tag, names: [&str; N]) -> Result<[u32; N], LoadError> {
        let (corners, count) = (required(tag, names, whole_number)?, self.vertices.len());
        match corners.iter().find(|&&index| index as usize >= count) {
            Some(index) => Err(LoadError::no_such_vertex(index, count as u64)),
            None => Ok(corners),
        }
    }
}

fn reference(
    tag: &Tag,
    millimetres: f64,
    tally: &mut Tally,
    located: impl Fn(LoadError) -> LoadError,
) -> Result<Reference, LoadError> {
    count(&mut tally.references, MAX_INSTANCES, "items and components")?;
    let [id] = required(tag, ["objectid"], whole_number)?;
    let [matrix] = attributes(tag, ["transform"])?;
    let transform = transform(&matrix.unwrap_or_default(), millimetres).map_err(located);
    let mut attributes = tag.attributes().flatten();
    let path = attributes.find(|found| found.name == "path" && extensions::is_production(found.namespace));
    let path = path.filter(|path| !path.value.is_empty()).map(|path| Rc::from(path.value));
    Ok(Reference { path, id, transform, aid: None })
}

fn transform(matrix: &str, millimetres: f64) -> Result<DAffine3, LoadError> {
    if matrix.trim().is_empty() {
        return Ok(DAffine3::IDENTITY);
    }
    // 3MF's rows are our columns, as its points are on the left.
    let mut transform = DAffine3::from_cols_array(&numbers(matrix)?);
    transform.translation *= millimetres;
    Ok(transform)
}
