//! One `.model` file of a package: its objects and its build, in millimetres.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use glam::DAffine3;

use crate::formats::xml::{Event, Stream, Tag, number, numbers, whole_number};
use crate::model::LoadError;
use crate::model::limits::{MOST_INSTANCES, MOST_PARTS, MOST_TRIANGLES, MOST_VERTICES, within};
use crate::text::quoted;

/// An item of the build, or a component.
pub(super) struct Reference {
    /// Of the file that has the object, if that is another.
    pub path: Option<Rc<str>>,
    pub id: u32,
    pub transform: DAffine3,
}

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    /// Its type says that it is not to be built.
    pub is_other: bool,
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
    within(*tally, most, things)
}

/// The values of these attributes, in one pass.
fn attributes<'a, const N: usize>(tag: &'a Tag, names: [&str; N]) -> Result<[Option<Cow<'a, str>>; N], LoadError> {
    let mut values = [const { None }; N];
    for attribute in tag.attributes() {
        let (name, value) = attribute?;
        if let Some(index) = names.iter().position(|&wanted| wanted == name) {
            values[index] = Some(value);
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
    millimetres: f64,
    depth: u32,
    /// The one that is open: its id and depth too.
    object: Option<(u32, u32, Object)>,
}

impl Document {
    pub fn read(bytes: &mut dyn Read, tally: &mut Tally) -> Result<Self, LoadError> {
        let mut stream = Stream::new(bytes)?;
        let mut parser = Parser { document: Self::default(), tally, millimetres: 1.0, depth: 0, object: None };
        while let Some((event, place)) = stream.next()? {
            match event {
                Event::Open(tag) => parser.open(&tag),
                Event::Close => parser.close(),
                _ => Ok(()),
            }
            .map_err(|error| error.at(place))?;
        }
        Ok(parser.document)
    }
}

impl Parser<'_> {
    fn open(&mut self, tag: &Tag) -> Result<(), LoadError> {
        self.depth += 1;
        let (tally, millimetres) = (&mut *self.tally, self.millimetres);
        match (tag.name(), &mut self.object) {
            ("model", _) if self.depth == 1 => {
                let [unit] = attributes(tag, ["unit"])?;
                self.millimetres = unit.map_or(Ok(1.0), |unit| millimetres_in(&unit))?;
            }
            (root, _) if self.depth == 1 => {
                return Err(LoadError::invalid(format!("expected <model>, found {}", quoted(root))));
            }
            ("vertex", Some((.., object))) => {
                count(&mut tally.vertices, MOST_VERTICES, "vertices")?;
                object.vertices.push(required(tag, ["x", "y", "z"], number)?.map(|value| value * millimetres));
            }
            ("triangle", Some((.., object))) => {
                count(&mut tally.triangles, MOST_TRIANGLES, "triangles")?;
                object.triangles.push(object.corners(tag, ["v1", "v2", "v3"])?);
            }
            ("beam", Some((.., object))) => {
                count(&mut tally.beams, MOST_TRIANGLES, "lines")?;
                object.beams.push(object.corners(tag, ["v1", "v2"])?);
            }
            ("displacementmesh", Some((.., object))) => object.is_only_a_base = true,
            (name @ ("component" | "booleanshape"), Some((.., object))) => {
                object.is_only_a_base |= name == "booleanshape";
                object.components.push(reference(tag, millimetres, tally)?);
            }
            ("item", None) if self.depth == 3 => self.document.items.push(reference(tag, millimetres, tally)?),
            ("object", None) => {
                count(&mut tally.objects, MOST_PARTS, "objects")?;
                let ([id], [name, kind]) = (required(tag, ["id"], whole_number)?, attributes(tag, ["name", "type"])?);
                let (name, is_other) = (name.unwrap_or_default().into(), kind.is_some_and(|kind| kind == "other"));
                self.object = Some((id, self.depth, Object { name, is_other, ..Object::default() }));
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self) -> Result<(), LoadError> {
        let closed = self.object.take_if(|(_, depth, _)| *depth == self.depth);
        self.depth -= 1;
        match closed.and_then(|(id, _, object)| self.document.objects.insert(id, object).map(|_| id)) {
            Some(id) => Err(LoadError::invalid(format!("two objects have the id {id}"))),
            None => Ok(()),
        }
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

fn reference(tag: &Tag, millimetres: f64, tally: &mut Tally) -> Result<Reference, LoadError> {
    count(&mut tally.references, MOST_INSTANCES, "items and components")?;
    let ([id], [path, matrix]) = (required(tag, ["objectid"], whole_number)?, attributes(tag, ["path", "transform"])?);
    // 3MF's rows are our columns, as its points are on the left.
    let mut transform = match matrix.filter(|matrix| !matrix.trim().is_empty()) {
        Some(matrix) => DAffine3::from_cols_array(&numbers(&matrix)?),
        None => DAffine3::IDENTITY,
    };
    transform.translation *= millimetres;
    Ok(Reference { path: path.filter(|path| !path.is_empty()).map(Rc::from), id, transform })
}
