//! Scene files: the original's object tree in TOML. `docs/scenes.md` describes the format.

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
    Hinge, Joint, LoadError, Location, MeshBuilder, ModelBuilder, Part, PartKind, SCENE_REACH, Track, VertexMotion,
};
use crate::text::quoted;

const FORMAT: i32 = 1;
const MAX_MEGABYTES: u64 = 16;

/// It begins with a key or a header, and has a list of parts.
pub(super) fn fits_grammar(source: &Source) -> bool {
    let mut lines = source.statements().map(|line| line.replace([' ', '\t'], "")).peekable();
    lines.peek().is_some_and(|first| first.starts_with('[') || first.contains('='))
        && lines.any(|line| line.starts_with("[[part]]") || line.starts_with("part=["))
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let bytes = source.whole(MAX_MEGABYTES)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let document = Document::parse(&text)?;
    let root = Field::root(&document);
    // First, because a newer format may well have keys that this one lacks.
    check_format(root)?;
    root.table_of(&["format", "name", "scale", "position", "part"])?;

    let position = root.get("position").map_or(Ok(Point::default()), |field| point(field, 1, 0.0))?;
    let joint = Joint::Summed(Hinge { offset: position, tracks: [0; 3].map(Track::constant) }.into());
    let origin = model.push_part(Part { joint, ..Part::new("", None, PartKind::Inner) }).0;
    let mut builder = Builder {
        scale: root.get("scale").map_or(Ok(1), scale)?,
        origin: Added { index: origin, points: 0..0, reach: position.to_float().length() },
        model,
        mesh: MeshBuilder::new(),
        named: HashMap::new(),
    };
    if let Some(part) = root.get("part").filter(|part| !part.is_list()) {
        return Err(part.fault("is not a list of parts: begin each with [[part]]"));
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
        1..=FORMAT => Ok(()),
        ..=0 => Err(field.fault("is not a scene format: the first is 1")),
        newer => {
            let cause = format!("format {newer} is newer than this wirebird, which reads format {FORMAT}");
            Err(LoadError::unsupported(cause).at(field.place()))
        }
    }
}

fn scale(field: Field) -> Result<i32, LoadError> {
    let scale = field.integer()?;
    let in_range = (1..=SCENE_REACH as i32).contains(&scale);
    in_range.then_some(scale).ok_or_else(|| field.fault(format!("is not from 1 to {}", SCENE_REACH)))
}

/// A scaled point, measured from an origin that is itself up to `reach` from the world's.
fn point(field: Field, scale: i32, reach: f64) -> Result<Point, LoadError> {
    let [x, y, z] = field.tuple()?.map(|number| number.integer().map(|value| i64::from(value) * i64::from(scale)));
    let point = Point::saturating([x?, y?, z?]);
    if reach + point.to_float().length() > SCENE_REACH {
        let limit = format!("at scale {scale} it can get more than {} from the origin", SCENE_REACH);
        return Err(field.fault(format!("would overflow: {limit}")));
    }
    Ok(point)
}

fn track(field: Field) -> Result<Track, LoadError> {
    if !field.is_list() {
        return Ok(Track::constant(field.integer()?));
    }
    let mut track: Option<Track> = None;
    for key in field.list()? {
        let [frame, degrees] = key.tuple()?.map(Field::integer);
        let (frame, degrees) = (frame?, degrees?);
        if let Some(track) = &mut track {
            if !track.push(frame, degrees) {
                return Err(key.fault(format!("is out of order: its frame must be after {}", track.last_frame())));
            }
        } else if frame == 0 {
            track = Some(Track::constant(degrees));
        } else {
            return Err(key.fault("is the first key, so its frame must be 0"));
        }
    }
    track.ok_or_else(|| field.fault("has no keys"))
}

/// The index in the mesh of one of a part's `points`.
fn index(field: Field, points: &Range<u32>, whose: &str) -> Result<u32, LoadError> {
    let index = usize::try_from(field.integer()?).ok().and_then(|index| points.clone().nth(index));
    index.ok_or_else(|| field.fault(format!("is out of range: the {whose} has {} points, from 0", points.len())))
}

struct Builder<'a> {
    scale: i32,
    /// What the roots hang on.
    origin: Added,
    model: &'a mut ModelBuilder,
    mesh: MeshBuilder,
    named: HashMap<Cow<'a, str>, Added>,
}

/// What a part's children need to know of it.
#[derive(Clone)]
struct Added {
    index: usize,
    points: Range<u32>,
    reach: f64,
}

impl<'a> Builder<'a> {
    fn add_part(&mut self, part: Field<'a>) -> Result<(), LoadError> {
        part.table_of(&["name", "parent", "offset", "points", "lines", "links", "faces", "angle"])?;
        let parent = part.get("parent").map(|field| self.parent(field)).transpose()?;
        let &Added { index: hung_on, reach, .. } = parent.as_ref().unwrap_or(&self.origin);
        let offset = part.get("offset").map_or(Ok(Point::default()), |field| point(field, self.scale, reach))?;
        let reach = reach + offset.to_float().length();

        let angle = part.get("angle").map(|angle| angle.table_of(&["x", "y", "z"])).transpose()?;
        let [x, y, z] =
            ["x", "y", "z"].map(|axis| angle.and_then(|a| a.get(axis)).map_or(Ok(Track::constant(0)), track));
        let joint = Joint::Summed(Hinge { offset, tracks: [x?, y?, z?] }.into());
        let name = part.get("name").map(Field::string).transpose()?;
        let name = name.map_or_else(|| format!("part {}", self.model.parts.len() - 1), Cow::into_owned);
        let index = self.model.push_part(Part { joint, ..Part::new(name, Some(hung_on), PartKind::Jointed) }).0;

        let first = self.mesh.positions.len() as u32;
        for field in part.list_at("points")? {
            self.mesh.positions.push(point(field, self.scale, reach)?.to_float());
            self.mesh.bindings.push(index as u32);
        }
        let points = first..self.mesh.positions.len() as u32;
        self.add_elements(part, &points, parent.map(|parent| parent.points))?;

        match part.get("name") {
            Some(name) if self.named.insert(name.string()?, Added { index, points, reach }).is_some() => {
                Err(name.fault("is already the name of a part"))
            }
            _ => Ok(()),
        }
    }

    fn parent(&self, field: Field) -> Result<Added, LoadError> {
        let name = field.string()?;
        let unknown = || format!("unknown parent {}: it must be the name of an earlier part", quoted(&*name));
        self.named.get(&name).cloned().ok_or_else(|| LoadError::invalid(unknown()).at(field.place()))
    }

    fn add_elements(&mut self, part: Field, own: &Range<u32>, parents: Option<Range<u32>>) -> Result<(), LoadError> {
        for link in part.list_at("links")? {
            let parents = parents.as_ref().ok_or_else(|| link.fault("ends on a parent, but this part has none"))?;
            let [from, to] = link.tuple()?;
            self.mesh.elements.lines.push([index(from, own, "part")?, index(to, parents, "parent")?]);
        }
        for line in part.list_at("lines")? {
            let [from, to] = line.tuple()?;
            self.mesh.elements.lines.push([index(from, own, "part")?, index(to, own, "part")?]);
        }
        for face in part.list_at("faces")? {
            let corners =
                face.list()?.into_iter().map(|corner| index(corner, own, "part")).collect::<Result<Vec<_>, _>>()?;
            if corners.len() < 3 {
                return Err(face.fault("is not a face: it needs 3 points or more"));
            }
            check_limit(corners.len() as u64, MAX_CORNERS, "corners in one face")
                .map_err(|error| error.at(face.place()))?;
            self.mesh.elements.polygon(&corners);
        }
        Ok(())
    }
}
