//! A `<mesh>`: its positions and its primitives.

use std::collections::HashMap;
use std::rc::Rc;

use super::library::{Key, Library};
use crate::formats::assembly::Faults;
use crate::formats::xml::{Element, number, whole_number};
use crate::model::{LoadError, MeshBuilder};

const PRIMITIVES: [&str; 7] = ["lines", "linestrips", "polygons", "polylist", "triangles", "trifans", "tristrips"];

/// The index in the built mesh of each vertex, by its `<vertices>` and its index there.
type UsedVertices = hashbrown::HashMap<(Key, u32), u32>;

/// An accessor, and the array that it is on.
#[derive(Clone)]
struct Positions {
    array: Rc<Vec<f64>>,
    count: u32,
    stride: u64,
    /// Where the first x, y and z are. There may be no z.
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

fn input<'a>(parent: &'a Element, semantic: &str) -> Result<&'a Element, LoadError> {
    let is_it = |input: &&Element| input.attribute("semantic").is_some_and(|own| own.eq_ignore_ascii_case(semantic));
    parent.all("input").find(is_it).ok_or_else(|| parent.invalid(format!("it has no {semantic} input")))
}

/// Reads meshes. What they share is parsed once, even if that fails.
#[derive(Default)]
pub(super) struct Geometries {
    arrays: HashMap<Key, Result<Rc<Vec<f64>>, LoadError>>,
    /// By `<vertices>`, and by `<source>`.
    positions: HashMap<Key, Result<Positions, LoadError>>,
    pub has_holes: bool,
}

impl Geometries {
    /// A primitive that cannot be read is left out, and added to `faults`.
    pub fn read<'a>(
        &mut self,
        mesh: &'a Element,
        library: &Library<'a>,
        faults: &mut Faults,
    ) -> Result<MeshBuilder, LoadError> {
        // Files that were pasted together repeat their ids, so a mesh's own come first.
        let own = Library::of(mesh);
        let follow = |from: &Element, kinds: &[&'a str]| {
            own.follow(from, "source", kinds).or_else(|_| library.follow(from, "source", kinds))
        };
        let mut primitives = Vec::from_iter(mesh.children().iter().filter(|child| PRIMITIVES.contains(&child.name())));
        // A primitive that fails may have added some of its faces, so a second pass builds the mesh without it.
        loop {
            let mut built = MeshBuilder::new();
            let mut used = UsedVertices::new();
            let mut sound = Vec::new();
            for &primitive in &primitives {
                if faults.tolerate(self.add_primitive(primitive, &follow, &mut used, &mut built))?.is_some() {
                    sound.push(primitive);
                }
            }
            if sound.len() == primitives.len() {
                return Ok(built);
            }
            primitives = sound;
        }
    }

    fn add_primitive<'a>(
        &mut self,
        primitive: &'a Element,
        follow: &impl Fn(&Element, &[&'a str]) -> Result<&'a Element, LoadError>,
        used: &mut UsedVertices,
        built: &mut MeshBuilder,
    ) -> Result<(), LoadError> {
        if primitive.child("p").or(primitive.child("ph")).is_none() {
            return Ok(());
        }
        let vertex = input(primitive, "VERTEX")?;
        let vertices = follow(vertex, &["vertices"])?;
        let positions = self.positions(vertices, follow)?;
        let offset = vertex.whole("offset")?.unwrap_or(0) as usize;
        let widen = |last: u32, input: &Element| Ok::<_, LoadError>(last.max(input.whole("offset")?.unwrap_or(0)));
        let stride = (primitive.all("input").try_fold(0, widen)? as usize).saturating_add(1);
        let mut corners = |list: &Element, built: &mut MeshBuilder| {
            let (mut corners, mut words) = (Vec::new(), 0);
            for word in list.text().split_ascii_whitespace() {
                if words % stride == offset {
                    let index = whole_number(word)?;
                    let position = positions.get(index)?;
                    let key = (vertices as Key, index);
                    corners.push(*used.entry(key).or_insert_with(|| built.add_vertex(position)));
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
        let with_holes =
            primitive.all("ph").flat_map(Element::children).filter(|list| matches!(list.name(), "p" | "h"));
        for list in primitive.all("p").chain(with_holes) {
            let kind = if list.name() == "h" { "hole" } else { primitive.name() };
            self.has_holes |= kind == "hole";
            let added = corners(list, built).and_then(|corners| add(kind, &corners, &mut sizes, built));
            added.and_then(|()| built.check_size()).map_err(|error| list.blame(error))?;
        }
        Ok(())
    }

    fn positions<'a>(
        &mut self,
        of: &'a Element,
        follow: &impl Fn(&Element, &[&'a str]) -> Result<&'a Element, LoadError>,
    ) -> Result<Positions, LoadError> {
        if let Some(known) = self.positions.get(&(of as Key)) {
            return known.clone();
        }
        let positions = self.read_positions(of, follow);
        self.positions.insert(of, positions.clone());
        positions
    }

    fn read_positions<'a>(
        &mut self,
        of: &'a Element,
        follow: &impl Fn(&Element, &[&'a str]) -> Result<&'a Element, LoadError>,
    ) -> Result<Positions, LoadError> {
        let positions = if of.name() == "vertices" {
            self.positions(follow(input(of, "POSITION")?, &["source"])?, follow)?
        } else {
            let accessor = of.child("technique_common").and_then(|technique| technique.child("accessor"));
            let accessor = accessor.ok_or_else(|| of.invalid("it has no accessor"))?;
            let array =
                follow(accessor, &["float_array", "int_array"]).or_else(|error| of.child("float_array").ok_or(error));
            let offset = u64::from(accessor.whole("offset")?.unwrap_or(0));
            // A parameter with no name marks a number to pass over.
            let named = accessor.all("param").zip(offset..).filter(|(param, _)| param.attribute("name").is_some());
            let mut starts = named.map(|(_, start)| start);
            let starts = match [(); 3].map(|()| starts.next()) {
                [_, None, _] => [0, 1, 2].map(|axis| Some(offset + axis)),
                starts => starts,
            };
            let (count, stride) =
                (accessor.whole("count")?.unwrap_or(u32::MAX), accessor.whole("stride")?.unwrap_or(3));
            Positions { array: self.array(array?)?, count, stride: stride.into(), starts }
        };
        Ok(positions)
    }

    fn array(&mut self, array: &Element) -> Result<Rc<Vec<f64>>, LoadError> {
        self.arrays.entry(array).or_insert_with(|| read_array(array).map(Rc::new)).clone()
    }
}

fn read_array(array: &Element) -> Result<Vec<f64>, LoadError> {
    let text = array.text();
    let values: Result<Vec<f64>, _> = text.split_ascii_whitespace().map(number).collect();
    let values = values.map_err(|error| array.blame(error))?;
    if text.contains(',') {
        // `1,5` could also be two values. The count decides, or without one, whether decimal points are in use.
        let are_decimal_commas = match array.whole("count")? {
            Some(count) => count as usize == values.len(),
            None => !text.contains('.'),
        };
        if !are_decimal_commas {
            return Err(array.invalid("its commas seem to separate values, where COLLADA has white space"));
        }
    }
    Ok(values)
}

/// Adds one list of a primitive of this `kind`. `sizes` are those of a polylist's faces.
fn add<'a>(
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
        ("trifans", [hub, rim @ ..]) => rim.windows(2).for_each(|pair| mesh.add_triangle([*hub, pair[0], pair[1]])),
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
