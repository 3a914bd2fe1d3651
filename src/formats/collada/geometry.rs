//! Reads the positions and primitives of a COLLADA `<mesh>`.

use std::collections::HashMap;
use std::rc::Rc;

use super::library::{ElementKey, Library};
use crate::formats::assembly::RecoveredErrors;
use crate::formats::xml::{Element, number, whole_number};
use crate::model::{LoadError, MeshBuilder};

const PRIMITIVES: [&str; 7] = ["lines", "linestrips", "polygons", "polylist", "triangles", "trifans", "tristrips"];

/// Maps a `<vertices>` element and an index within it to the index of that vertex in the mesh being built.
type VertexMap = hashbrown::HashMap<(ElementKey, u32), u32>;

/// An accessor for positions, together with the array that it reads from.
#[derive(Clone)]
struct Positions {
    array: Rc<Vec<f64>>,
    count: u32,
    stride: u64,
    /// The array indices of the first position's x, y and z. Two-dimensional positions have no z.
    starts: [Option<u64>; 3],
}

impl Positions {
    fn get(&self, index: u32) -> Result<[f64; 3], LoadError> {
        let value = |start: u64| self.array.get(usize::try_from(start + u64::from(index) * self.stride).ok()?).copied();
        match self.starts.map(|start| start.map_or(Some(0.0), value)) {
            [Some(x), Some(y), Some(z)] if index < self.count => Ok([x, y, z]),
            _ => Err(LoadError::invalid(format!("index {index} is out of range of its positions"))),
        }
    }
}

/// Returns the `<input>` child of `parent` that has this semantic.
fn find_input<'a>(parent: &'a Element, semantic: &str) -> Result<&'a Element, LoadError> {
    let matches =
        |input: &&Element| input.attribute("semantic").is_some_and(|value| value.eq_ignore_ascii_case(semantic));
    parent.all("input").find(matches).ok_or_else(|| parent.invalid(format!("it has no {semantic} input")))
}

/// Returns how many indices each corner of a primitive has, which is one more than the largest offset of its inputs.
fn index_stride(primitive: &Element) -> Result<usize, LoadError> {
    let mut max_offset = 0;
    for input in primitive.all("input") {
        max_offset = max_offset.max(input.integer_attribute("offset")?.unwrap_or(0));
    }
    Ok((max_offset as usize).saturating_add(1))
}

/// Reads meshes. Results and errors are both cached, so that data which several meshes share is parsed only once.
#[derive(Default)]
pub(super) struct Geometries {
    arrays: HashMap<ElementKey, Result<Rc<Vec<f64>>, LoadError>>,
    /// The keys are `<vertices>` and `<source>` elements.
    positions: HashMap<ElementKey, Result<Positions, LoadError>>,
    pub has_holes: bool,
}

impl Geometries {
    /// Reads a `<mesh>`. A primitive that cannot be read is left out, and its error is added to `errors`.
    pub fn read<'a>(
        &mut self,
        mesh: &'a Element,
        library: &Library<'a>,
        errors: &mut RecoveredErrors,
    ) -> Result<MeshBuilder, LoadError> {
        // Files that were pasted together repeat their ids, so ids inside the mesh take precedence.
        let local = Library::of(mesh);
        let resolve = |from: &Element, kinds: &[&'a str]| {
            local.resolve(from, "source", kinds).or_else(|_| library.resolve(from, "source", kinds))
        };
        let mut primitives: Vec<_> =
            mesh.children().iter().filter(|child| PRIMITIVES.contains(&child.name())).collect();
        // A primitive that fails may have added some of its faces, so a second pass builds the mesh without it.
        loop {
            let mut builder = MeshBuilder::new();
            let mut vertex_map = VertexMap::new();
            let mut readable = Vec::new();
            for &primitive in &primitives {
                if errors.recover(self.add_primitive(primitive, &resolve, &mut vertex_map, &mut builder))?.is_some() {
                    readable.push(primitive);
                }
            }
            if readable.len() == primitives.len() {
                return Ok(builder);
            }
            primitives = readable;
        }
    }

    fn add_primitive<'a>(
        &mut self,
        primitive: &'a Element,
        resolve: &impl Fn(&Element, &[&'a str]) -> Result<&'a Element, LoadError>,
        vertex_map: &mut VertexMap,
        builder: &mut MeshBuilder,
    ) -> Result<(), LoadError> {
        if primitive.child("p").or(primitive.child("ph")).is_none() {
            return Ok(());
        }
        let vertex = find_input(primitive, "VERTEX")?;
        let vertices = resolve(vertex, &["vertices"])?;
        let positions = self.positions(vertices, resolve)?;
        let offset = vertex.integer_attribute("offset")?.unwrap_or(0) as usize;
        let stride = index_stride(primitive)?;
        let mut read_corners = |list: &Element, builder: &mut MeshBuilder| {
            let mut corners = Vec::new();
            let mut words = 0;
            for word in list.text().split_ascii_whitespace() {
                if words % stride == offset {
                    let index = whole_number(word)?;
                    let position = positions.get(index)?;
                    let key = (vertices as ElementKey, index);
                    corners.push(*vertex_map.entry(key).or_insert_with(|| builder.add_vertex(position)));
                }
                words += 1;
            }
            if words % stride != 0 {
                return Err(LoadError::invalid(format!("{words} indices are not {stride} for each corner")));
            }
            Ok(corners)
        };
        let sizes = primitive.child("vcount").map_or("", Element::text);
        let mut sizes = sizes.split_ascii_whitespace();
        // A polygon with holes is a `<ph>`, which has its outline in a `<p>` and each hole in an `<h>`.
        let with_holes =
            primitive.all("ph").flat_map(Element::children).filter(|list| matches!(list.name(), "p" | "h"));
        for list in primitive.all("p").chain(with_holes) {
            let kind = if list.name() == "h" { "hole" } else { primitive.name() };
            self.has_holes |= kind == "hole";
            let added =
                read_corners(list, builder).and_then(|corners| add_index_list(kind, &corners, &mut sizes, builder));
            added.and_then(|()| builder.check_size()).map_err(|error| list.add_context(error))?;
        }
        Ok(())
    }

    /// Returns the positions of a `<vertices>` or `<source>` element, from the cache if possible.
    fn positions<'a>(
        &mut self,
        element: &'a Element,
        resolve: &impl Fn(&Element, &[&'a str]) -> Result<&'a Element, LoadError>,
    ) -> Result<Positions, LoadError> {
        if let Some(cached) = self.positions.get(&(element as ElementKey)) {
            return cached.clone();
        }
        let positions = self.read_positions(element, resolve);
        self.positions.insert(element, positions.clone());
        positions
    }

    fn read_positions<'a>(
        &mut self,
        element: &'a Element,
        resolve: &impl Fn(&Element, &[&'a str]) -> Result<&'a Element, LoadError>,
    ) -> Result<Positions, LoadError> {
        if element.name() == "vertices" {
            let source = resolve(find_input(element, "POSITION")?, &["source"])?;
            return self.positions(source, resolve);
        }
        let accessor = element.child("technique_common").and_then(|technique| technique.child("accessor"));
        let accessor = accessor.ok_or_else(|| element.invalid("it has no accessor"))?;
        let array =
            resolve(accessor, &["float_array", "int_array"]).or_else(|error| element.child("float_array").ok_or(error));
        let starts = coordinate_starts(accessor)?;
        let count = accessor.integer_attribute("count")?.unwrap_or(u32::MAX);
        let stride = accessor.integer_attribute("stride")?.unwrap_or(3);
        Ok(Positions { array: self.array(array?)?, count, stride: stride.into(), starts })
    }

    fn array(&mut self, array: &Element) -> Result<Rc<Vec<f64>>, LoadError> {
        self.arrays.entry(array).or_insert_with(|| read_array(array).map(Rc::new)).clone()
    }
}

/// Returns the array indices of an accessor's first x, y and z.
///
/// A parameter with no name marks a value to skip. If fewer than two have names, the first three values are used.
fn coordinate_starts(accessor: &Element) -> Result<[Option<u64>; 3], LoadError> {
    let offset = u64::from(accessor.integer_attribute("offset")?.unwrap_or(0));
    let named = accessor.all("param").zip(offset..).filter(|(param, _)| param.attribute("name").is_some());
    let mut starts = named.map(|(_, start)| start);
    Ok(match [starts.next(), starts.next(), starts.next()] {
        [_, None, _] => [0, 1, 2].map(|axis| Some(offset + axis)),
        starts => starts,
    })
}

fn read_array(array: &Element) -> Result<Vec<f64>, LoadError> {
    let text = array.text();
    let values: Result<Vec<f64>, _> = text.split_ascii_whitespace().map(number).collect();
    let values = values.map_err(|error| array.add_context(error))?;
    if text.contains(',') {
        // `1,5` could also be two values. The array's count decides. If it has none, commas are taken as decimal
        // commas only when the text has no decimal points.
        let are_decimal_commas = match array.integer_attribute("count")? {
            Some(count) => count as usize == values.len(),
            None => !text.contains('.'),
        };
        if !are_decimal_commas {
            return Err(array.invalid("its commas seem to separate values, where COLLADA has white space"));
        }
    }
    Ok(values)
}

/// Adds the faces or lines in one index list of a primitive of this `kind`. For a polylist, `sizes` yields the number
/// of corners of each face.
fn add_index_list<'a>(
    kind: &str,
    mut corners: &[u32],
    sizes: &mut impl Iterator<Item = &'a str>,
    mesh: &mut MeshBuilder,
) -> Result<(), LoadError> {
    match (kind, corners) {
        (_, []) => {}
        ("polygons", _) => mesh.add_polygon(corners),
        ("linestrips", _) => mesh.add_line(corners),
        ("hole", &[first, ..]) => mesh.add_line(&[corners, &[first]].concat()),
        ("tristrips", _) => mesh.elements.strip(corners),
        ("trifans", [centre, rim @ ..]) => {
            for pair in rim.windows(2) {
                mesh.add_triangle([*centre, pair[0], pair[1]]);
            }
        }
        _ => {
            while !corners.is_empty() {
                let size = match kind {
                    "lines" => 2,
                    "triangles" => 3,
                    _ => whole_number(sizes.next().ok_or_else(|| LoadError::invalid("it is longer than its vcount"))?)?,
                };
                let cut_off = || LoadError::invalid(format!("it ends within a face or line of {size} corners"));
                let (face, rest) = corners.split_at_checked(size as usize).ok_or_else(cut_off)?;
                mesh.add_polygon(face);
                mesh.check_size()?;
                corners = rest;
            }
        }
    }
    Ok(())
}
