//! Describes a legacy VTK file as a dataset. The file is a series of sections, each of which begins with a keyword.

mod attributes;
mod cursor;

use cursor::{Cursor, expected};
use glam::{DAffine3, DVec3};

use super::array::{Array, NumberType};
use super::cells::{EncodedLists, Layout};
use super::dataset::{Dataset, Geometry, Points};
use super::fields::{Attribute, Site};
use crate::formats::binary::Scalar;
use crate::formats::fields::MAX_FIELDS;
use crate::model::LoadError;
use crate::text::quoted;

/// The header has three lines. This leaves room for blank ones among them.
const MAX_HEADER_LINES: usize = 20;
const INTEGER: NumberType = NumberType::Scalar(Scalar::I32);

/// The sections that have been found so far.
#[derive(Default)]
struct Sections<'a> {
    size: Option<[usize; 3]>,
    origin: DVec3,
    spacing: Option<DVec3>,
    coordinates: [Option<Array<'a>>; 3],
    points: Option<Points<'a>>,
    cells: Option<EncodedLists<'a>>,
    cell_types: Option<Array<'a>>,
    poly_data: [Option<EncodedLists<'a>>; 4],
    /// What the coming arrays belong to, and how many rows they have.
    table: Option<(Site, usize)>,
    point_data: Vec<Attribute<'a>>,
    cell_data: Vec<Attribute<'a>>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Dataset<'_>, LoadError> {
    let mut cursor = Cursor::new(bytes);
    let mut sections = Sections::default();
    let mut read = || -> Result<String, LoadError> {
        let kind = read_header(&mut cursor)?;
        while sections.read_next(&mut cursor)? {}
        Ok(kind)
    };
    let kind = read().map_err(|error| error.at(cursor.location()))?;
    sections.into_dataset(&kind)
}

/// Reads the version, the title and the encoding, and returns the type of the dataset.
fn read_header(cursor: &mut Cursor) -> Result<String, LoadError> {
    if !["#", "vtk", "DataFile"].iter().all(|word| cursor.accept(word)) {
        return Err(LoadError::invalid("this is not a VTK file, which begins with `# vtk DataFile` or is XML"));
    }
    for _ in 0..MAX_HEADER_LINES {
        cursor.line();
        // A title may be any text, even one of these words.
        let mut ahead = *cursor;
        ahead.is_binary = ahead.accept("BINARY");
        if (ahead.is_binary || ahead.accept("ASCII")) && ahead.accept("DATASET") {
            let kind = ahead.keyword();
            if ahead.is_at_line_end() || kind.contains('_') || kind == "POLYDATA" {
                *cursor = ahead;
                return Ok(kind);
            }
        }
    }
    Err(LoadError::invalid("the VTK header lacks ASCII or BINARY, followed by DATASET"))
}

impl<'a> Sections<'a> {
    /// Reads one section, or returns false at the end of the file.
    fn read_next(&mut self, cursor: &mut Cursor<'a>) -> Result<bool, LoadError> {
        match cursor.keyword().as_str() {
            "" => return Ok(false),
            "DIMENSIONS" => self.size = Some([cursor.count()?, cursor.count()?, cursor.count()?]),
            "ORIGIN" => self.origin = vector(cursor)?,
            "SPACING" | "ASPECT_RATIO" => self.spacing = Some(vector(cursor)?),
            keyword @ ("X_COORDINATES" | "Y_COORDINATES" | "Z_COORDINATES") => {
                let (axis, count) = (usize::from(keyword.as_bytes()[0] - b'X'), cursor.count()?);
                self.coordinates[axis] = Some(cursor.typed_array(keyword, count, 1)?);
            }
            "POINTS" => {
                let count = cursor.count()?;
                self.points = Some(Points { count, array: cursor.typed_array("POINTS", count, 3)? });
            }
            "CELLS" => self.cells = Some(read_lists(cursor, "CELLS")?),
            "CELL_TYPES" => {
                let count = cursor.count()?;
                self.cell_types = Some(cursor.array("CELL_TYPES", INTEGER, count, 1)?);
            }
            "VERTICES" => self.poly_data[0] = Some(read_lists(cursor, "VERTICES")?),
            "LINES" => self.poly_data[1] = Some(read_lists(cursor, "LINES")?),
            "POLYGONS" => self.poly_data[2] = Some(read_lists(cursor, "POLYGONS")?),
            "TRIANGLE_STRIPS" => self.poly_data[3] = Some(read_lists(cursor, "TRIANGLE_STRIPS")?),
            "POINT_DATA" => self.table = Some((Site::Points, cursor.count()?)),
            "CELL_DATA" => self.table = Some((Site::Cells, cursor.count()?)),
            keyword => {
                let (attributes, rows) = match self.table {
                    Some((Site::Points, rows)) => (&mut self.point_data, rows),
                    Some((Site::Cells, rows)) => (&mut self.cell_data, rows),
                    None => (&mut Vec::new(), 0),
                };
                attributes::read_section(cursor, keyword, rows, attributes)?;
                attributes.truncate(MAX_FIELDS);
            }
        }
        Ok(true)
    }

    fn into_dataset(self, kind: &str) -> Result<Dataset<'a>, LoadError> {
        let missing = |keyword: &str| LoadError::invalid(format!("the VTK dataset has no {keyword}"));
        let points = self.points.ok_or_else(|| missing("POINTS"));
        let size = self.size.ok_or_else(|| missing("DIMENSIONS"));
        let geometry = match (kind, self.cells) {
            ("POLYDATA", _) => Geometry::PolyData { points: points?, lists: self.poly_data },
            ("UNSTRUCTURED_GRID", Some(lists)) if lists.count > 0 => {
                let types = self.cell_types.ok_or_else(|| missing("CELL_TYPES"))?;
                Geometry::Unstructured { points: points?, lists, types, faces: None }
            }
            ("UNSTRUCTURED_GRID", _) => Geometry::Cloud(points?),
            ("STRUCTURED_GRID", _) => Geometry::Curvilinear { size: size?, points: points?.array },
            ("RECTILINEAR_GRID", _) => {
                let [Some(x), Some(y), Some(z)] = self.coordinates else {
                    return Err(missing("X_COORDINATES, Y_COORDINATES or Z_COORDINATES"));
                };
                Geometry::Rectilinear { size: size?, coordinates: [x, y, z] }
            }
            ("STRUCTURED_POINTS", _) => {
                let to_world = DAffine3::from_translation(self.origin);
                Geometry::Image {
                    size: size?,
                    first: DVec3::ZERO,
                    spacing: self.spacing.unwrap_or(DVec3::ONE),
                    to_world,
                }
            }
            _ => return Err(LoadError::unsupported(format!("VTK datasets of the type {} are not read", quoted(kind)))),
        };
        Ok(Dataset { geometry, point_data: self.point_data, cell_data: self.cell_data })
    }
}

fn vector(cursor: &mut Cursor) -> Result<DVec3, LoadError> {
    Ok(DVec3::new(cursor.number()?, cursor.number()?, cursor.number()?))
}

/// Reads a list of cells. The layout is told from its keywords, because some writers give the wrong version.
fn read_lists<'a>(cursor: &mut Cursor<'a>, name: &str) -> Result<EncodedLists<'a>, LoadError> {
    let (count, total) = (cursor.count()?, cursor.count()?);
    if !cursor.accept("OFFSETS") {
        let entries = cursor.array(name, INTEGER, total, 1)?;
        return Ok(EncodedLists { count, layout: Layout::Counted(total), entries });
    }
    let layout = Layout::Boundaries(cursor.typed_array("OFFSETS", count, 1)?);
    if !cursor.accept("CONNECTIVITY") {
        return Err(expected("CONNECTIVITY", cursor.word()));
    }
    Ok(EncodedLists { count: count.saturating_sub(1), layout, entries: cursor.typed_array("CONNECTIVITY", total, 1)? })
}
