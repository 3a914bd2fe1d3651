//! Reads scene files, which describe the object tree of the original Amiga program in TOML. The format is documented in
//! `docs/scenes.md`.

mod document;
mod field;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use document::Document;
use field::Field;

use super::source::Source;
use crate::math::Point;
use crate::model::limits::{MAX_CORNERS, MAX_PARTS, check_limit};
use crate::model::{
    Hinge, Joint, LoadError, Location, MAX_SCENE_RADIUS, MeshBuilder, ModelBuilder, Part, PartKind, Track, VertexMotion,
};
use crate::text::quoted;

const LATEST_FORMAT: i32 = 1;
/// The file is parsed in memory, so its size is limited. Scenes are written by hand or by small scripts, and are far
/// smaller.
const MAX_MEGABYTES: u64 = 16;

/// Returns whether the file begins with a TOML key or table header, and has a list of parts.
pub(super) fn fits_grammar(source: &Source) -> bool {
    let mut lines = source.statements().map(|line| line.replace([' ', '\t'], "")).peekable();
    lines.peek().is_some_and(|first| first.starts_with('[') || first.contains('='))
        && lines.any(|line| line.starts_with("[[part]]") || line.starts_with("part=["))
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let bytes = source.read_all(MAX_MEGABYTES)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let document = Document::parse(&text)?;
    let root = Field::root(&document);
    // The version is checked first, because a newer format may have keys that this one does not know.
    check_format(root)?;
    root.check_keys(&["format", "name", "scale", "position", "part"])?;

    let position = root.get("position").map_or(Ok(Point::default()), |field| read_point(field, 1, 0.0))?;
    let joint = Joint::Hinged(Hinge { offset: position, tracks: [0; 3].map(Track::constant) }.into());
    let origin = model.push_part(Part { joint, ..Part::new("", None, PartKind::Unlisted) }).0;
    let mut builder = Builder {
        scale: root.get("scale").map_or(Ok(1), read_scale)?,
        origin: AddedPart { index: origin, points: 0..0, reach: position.to_float().length() },
        model,
        mesh: MeshBuilder::new(),
        parts_by_name: HashMap::new(),
    };
    if let Some(part) = root.get("part").filter(|part| !part.is_list()) {
        return Err(part.invalid("is not a list of parts: begin each with [[part]]"));
    }
    let parts = root.list_at("part")?;
    check_limit(parts.len() as u64, MAX_PARTS, "parts")?;
    for part in parts {
        builder.add_part(part)?;
    }
    if builder.mesh.elements.is_empty() {
        return Err(
            LoadError::invalid("the scene is empty: it needs a [[part]] with lines or faces").at(Location::Line(1))
        );
    }
    if let Some(name) = root.get("name").map(Field::string).transpose()?.filter(|name| !name.is_empty()) {
        builder.model.metadata.name = name.into();
    }
    builder.mesh.motion = VertexMotion::Hinges;
    builder.model.add_at_root(builder.mesh)
}

fn check_format(root: Field) -> Result<(), LoadError> {
    let Some(field) = root.get("format") else { return Ok(()) };
    match field.integer()? {
        1..=LATEST_FORMAT => Ok(()),
        ..=0 => Err(field.invalid("is not a scene format: the first is 1")),
        newer => {
            let cause = format!("format {newer} is newer than this wirebird, which reads format {LATEST_FORMAT}");
            Err(LoadError::unsupported(cause).at(field.location()))
        }
    }
}

fn read_scale(field: Field) -> Result<i32, LoadError> {
    let scale = field.integer()?;
    if !(1..=MAX_SCENE_RADIUS as i32).contains(&scale) {
        return Err(field.invalid(format!("is not from 1 to {MAX_SCENE_RADIUS}")));
    }
    Ok(scale)
}

/// Reads and scales a point. `reach` is how far the point's local origin can get from the world's origin. The point is
/// refused if some rotation could overflow the fixed-point arithmetic.
fn read_point(field: Field, scale: i32, reach: f64) -> Result<Point, LoadError> {
    let [x, y, z] = field.tuple()?.map(|number| number.integer().map(|value| i64::from(value) * i64::from(scale)));
    let point = Point::saturating([x?, y?, z?]);
    if reach + point.to_float().length() > MAX_SCENE_RADIUS {
        let limit = format!("at scale {scale} it can get more than {} from the origin", MAX_SCENE_RADIUS);
        return Err(field.invalid(format!("would overflow: {limit}")));
    }
    Ok(point)
}

/// Reads the rotation of a part about the x, y and z axes. An axis that is not given stays at zero.
fn read_angles(part: Field) -> Result<[Track; 3], LoadError> {
    let angles = part.get("angle").map(|angles| angles.check_keys(&["x", "y", "z"])).transpose()?;
    let read_axis = |axis| match angles.and_then(|angles| angles.get(axis)) {
        Some(field) => read_track(field),
        None => Ok(Track::constant(0)),
    };
    Ok([read_axis("x")?, read_axis("y")?, read_axis("z")?])
}

/// Reads an angle, which is either a constant or a list of `[frame, degrees]` keyframes.
fn read_track(field: Field) -> Result<Track, LoadError> {
    if !field.is_list() {
        return Ok(Track::constant(field.integer()?));
    }
    let mut track: Option<Track> = None;
    for key in field.list()? {
        let [frame, degrees] = key.tuple()?;
        let frame = frame.integer()?;
        let degrees = degrees.integer()?;
        if let Some(track) = &mut track {
            if !track.push(frame, degrees) {
                return Err(key.invalid(format!("is out of order: its frame must be after {}", track.last_frame())));
            }
        } else if frame == 0 {
            track = Some(Track::constant(degrees));
        } else {
            return Err(key.invalid("is the first key, so its frame must be 0"));
        }
    }
    track.ok_or_else(|| field.invalid("has no keys"))
}

/// Reads an index into a part's `points`, and returns the index of that vertex in the mesh. `owner` names the part in
/// the error message.
fn read_index(field: Field, points: &Range<u32>, owner: &str) -> Result<u32, LoadError> {
    let index = usize::try_from(field.integer()?).ok().and_then(|index| points.clone().nth(index));
    index.ok_or_else(|| field.invalid(format!("is out of range: the {owner} has {} points, from 0", points.len())))
}

struct Builder<'a> {
    scale: i32,
    /// The hidden part that is the parent of every part without a `parent` key.
    origin: AddedPart,
    model: &'a mut ModelBuilder,
    mesh: MeshBuilder,
    parts_by_name: HashMap<Cow<'a, str>, AddedPart>,
}

/// What the children of a part need to know about it.
#[derive(Clone)]
struct AddedPart {
    index: usize,
    /// The indices of the part's vertices in the mesh.
    points: Range<u32>,
    /// The greatest distance that the part's origin can be from the world's origin, under any rotations.
    reach: f64,
}

impl<'a> Builder<'a> {
    fn add_part(&mut self, part: Field<'a>) -> Result<(), LoadError> {
        part.check_keys(&["name", "parent", "offset", "points", "lines", "links", "faces", "angle"])?;
        let parent = part.get("parent").map(|field| self.parent(field)).transpose()?;
        let &AddedPart { index: parent_index, reach, .. } = parent.as_ref().unwrap_or(&self.origin);
        let offset = part.get("offset").map_or(Ok(Point::default()), |field| read_point(field, self.scale, reach))?;
        let reach = reach + offset.to_float().length();

        let joint = Joint::Hinged(Hinge { offset, tracks: read_angles(part)? }.into());
        let name = part.get("name").map(Field::string).transpose()?;
        let name = name.map_or_else(|| format!("part {}", self.model.parts.len() - 1), Cow::into_owned);
        let index = self.model.push_part(Part { joint, ..Part::new(name, Some(parent_index), PartKind::Jointed) }).0;

        let first = self.mesh.positions.len() as u32;
        for field in part.list_at("points")? {
            self.mesh.positions.push(read_point(field, self.scale, reach)?.to_float());
            self.mesh.bindings.push(index as u32);
        }
        let points = first..self.mesh.positions.len() as u32;
        self.add_elements(part, &points, parent.map(|parent| parent.points))?;

        if let Some(name) = part.get("name") {
            let previous = self.parts_by_name.insert(name.string()?, AddedPart { index, points, reach });
            if previous.is_some() {
                return Err(name.invalid("is already the name of a part"));
            }
        }
        Ok(())
    }

    fn parent(&self, field: Field) -> Result<AddedPart, LoadError> {
        let name = field.string()?;
        let unknown = || format!("unknown parent {}: it must be the name of an earlier part", quoted(&*name));
        self.parts_by_name.get(&name).cloned().ok_or_else(|| LoadError::invalid(unknown()).at(field.location()))
    }

    /// Adds a part's lines and faces, and its links, which are lines from one of its points to one of its parent's.
    fn add_elements(
        &mut self,
        part: Field,
        own_points: &Range<u32>,
        parent_points: Option<Range<u32>>,
    ) -> Result<(), LoadError> {
        for link in part.list_at("links")? {
            let parent_points =
                parent_points.as_ref().ok_or_else(|| link.invalid("ends on a parent, but this part has none"))?;
            let [from, to] = link.tuple()?;
            self.mesh
                .elements
                .lines
                .push([read_index(from, own_points, "part")?, read_index(to, parent_points, "parent")?]);
        }
        for line in part.list_at("lines")? {
            let [from, to] = line.tuple()?;
            self.mesh.elements.lines.push([read_index(from, own_points, "part")?, read_index(to, own_points, "part")?]);
        }
        for face in part.list_at("faces")? {
            let corners = face
                .list()?
                .into_iter()
                .map(|corner| read_index(corner, own_points, "part"))
                .collect::<Result<Vec<_>, _>>()?;
            if corners.len() < 3 {
                return Err(face.invalid("is not a face: it needs 3 points or more"));
            }
            check_limit(corners.len() as u64, MAX_CORNERS, "corners in one face")
                .map_err(|error| error.at(face.location()))?;
            self.mesh.elements.polygon(&corners);
        }
        Ok(())
    }
}
