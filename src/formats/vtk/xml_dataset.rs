//! Describes each piece of a VTK XML file as a dataset.

use glam::{DAffine3, DMat3, DVec3};

use super::array::{Array, NumberType};
use super::cells::{EncodedLists, Faces, Layout};
use super::dataset::{Dataset, Geometry, Points};
use super::fields::{Attribute, Role};
use super::xml_document::Document;
use crate::formats::binary::Scalar;
use crate::formats::xml::{Element, numbers};
use crate::model::LoadError;
use crate::text::quoted;

/// Passes each piece that has any points to `add`.
pub(super) fn for_each_piece(
    document: &Document,
    mut add: impl FnMut(Dataset) -> Result<(), LoadError>,
) -> Result<(), LoadError> {
    let kind = document.root.required("type")?;
    let geometry_of = match kind {
        "UnstructuredGrid" => Piece::unstructured,
        "PolyData" => Piece::poly_data,
        "StructuredGrid" => Piece::curvilinear,
        "RectilinearGrid" => Piece::rectilinear,
        "ImageData" => Piece::image,
        _ => return Err(LoadError::unsupported(format!("VTK files of the type {} are not read", quoted(kind)))),
    };
    let whole = child(&document.root, kind)?;
    for element in whole.all("Piece") {
        let piece = Piece { document, whole, element };
        if !piece.is_empty()? {
            let geometry = geometry_of(&piece)?;
            let (point_data, cell_data) = (piece.attributes("PointData")?, piece.attributes("CellData")?);
            add(Dataset { geometry, point_data, cell_data })?;
        }
    }
    Ok(())
}

struct Piece<'a> {
    document: &'a Document<'a>,
    /// The element that holds all the pieces.
    whole: &'a Element,
    element: &'a Element,
}

impl<'a> Piece<'a> {
    fn is_empty(&self) -> Result<bool, LoadError> {
        if self.whole.name() == "UnstructuredGrid" || self.whole.name() == "PolyData" {
            self.element.required("NumberOfPoints")?;
            return Ok(self.count("Points")? == 0);
        }
        Ok(self.extent()?.1.contains(&0))
    }

    fn count(&self, things: &str) -> Result<usize, LoadError> {
        Ok(self.element.integer_attribute(&format!("NumberOf{things}"))?.unwrap_or(0) as usize)
    }

    /// Returns the index of the first point, and the number of points in each direction.
    fn extent(&self) -> Result<(DVec3, [usize; 3]), LoadError> {
        let ends: [f64; 6] = numbers(self.element.required("Extent")?).map_err(|it| self.element.add_context(it))?;
        let size = [0, 2, 4].map(|low| (ends[low + 1] - ends[low] + 1.0) as usize);
        Ok((DVec3::new(ends[0], ends[2], ends[4]), size))
    }

    fn array(&self, element: &'a Element) -> Result<Array<'a>, LoadError> {
        self.document.array(element)?.ok_or_else(|| element.invalid("its type is not a type of number"))
    }

    fn named_array(&self, parent: &'a Element, name: &str) -> Result<Array<'a>, LoadError> {
        self.array(find_array(parent, name).ok_or_else(|| parent.invalid(format!("it has no array named {name}")))?)
    }

    fn points(&self) -> Result<Points<'a>, LoadError> {
        let array = self.array(child(child(self.element, "Points")?, "DataArray")?)?;
        Ok(Points { count: self.count("Points")?, array })
    }

    fn lists(&self, parent: &'a Element, [entries, ends]: [&str; 2]) -> Result<EncodedLists<'a>, LoadError> {
        let layout = Layout::Ends(self.named_array(parent, ends)?);
        Ok(EncodedLists { count: self.count(parent.name())?, layout, entries: self.named_array(parent, entries)? })
    }

    /// Returns the cells in the child element `name`, unless the piece has none.
    fn cells(&self, name: &str) -> Result<Option<EncodedLists<'a>>, LoadError> {
        if self.count(name)? == 0 {
            return Ok(None);
        }
        self.lists(child(self.element, name)?, ["connectivity", "offsets"]).map(Some)
    }

    fn unstructured(&self) -> Result<Geometry<'a>, LoadError> {
        let points = self.points()?;
        let Some(lists) = self.cells("Cells")? else { return Ok(Geometry::Cloud(points)) };
        let cells = child(self.element, "Cells")?;
        let array = |name| self.named_array(cells, name);
        let faces = if find_array(cells, "polyhedron_to_faces").is_some() {
            let of_cells = self.lists(cells, ["polyhedron_to_faces", "polyhedron_offsets"])?;
            Some(Faces::Shared { of_cells, points: array("face_connectivity")?, ends: array("face_offsets")? })
        } else if find_array(cells, "faces").is_some() {
            Some(Faces::Streams { streams: array("faces")?, ends: array("faceoffsets")? })
        } else {
            None
        };
        Ok(Geometry::Unstructured { points, lists, types: array("types")?, faces })
    }

    fn poly_data(&self) -> Result<Geometry<'a>, LoadError> {
        let lists = [self.cells("Verts")?, self.cells("Lines")?, self.cells("Polys")?, self.cells("Strips")?];
        Ok(Geometry::PolyData { points: self.points()?, lists })
    }

    fn curvilinear(&self) -> Result<Geometry<'a>, LoadError> {
        Ok(Geometry::Curvilinear { size: self.extent()?.1, points: self.points()?.array })
    }

    fn rectilinear(&self) -> Result<Geometry<'a>, LoadError> {
        let parent = child(self.element, "Coordinates")?;
        let mut arrays = parent.all("DataArray");
        let mut next = || self.array(arrays.next().ok_or_else(|| parent.invalid("it needs three arrays"))?);
        Ok(Geometry::Rectilinear { size: self.extent()?.1, coordinates: [next()?, next()?, next()?] })
    }

    fn image(&self) -> Result<Geometry<'a>, LoadError> {
        let (first, size) = self.extent()?;
        let origin = numbers_or(self.whole, "Origin", [0.0; 3])?.into();
        let spacing = numbers_or(self.whole, "Spacing", [1.0; 3])?.into();
        let rows = numbers_or(self.whole, "Direction", DMat3::IDENTITY.to_cols_array())?;
        let to_world = DAffine3::from_mat3_translation(DMat3::from_cols_array(&rows).transpose(), origin);
        Ok(Geometry::Image { size, first, spacing, to_world })
    }

    fn attributes(&self, name: &str) -> Result<Vec<Attribute<'a>>, LoadError> {
        let mut attributes = Vec::new();
        let Some(parent) = self.element.child(name) else { return Ok(attributes) };
        for element in parent.all("DataArray") {
            let Some(array) = self.document.array(element)? else { continue };
            let is = |role: &str| parent.attribute(role) == Some(&array.name);
            let can_be_colors =
                array.number_type == NumberType::Scalar(Scalar::U8) && matches!(array.components, 3 | 4);
            let role = match is("Scalars") {
                true if can_be_colors => Role::Colors,
                true => Role::ActiveScalars,
                false if is("Normals") || is("TCoords") => Role::Shading,
                false => Role::Other,
            };
            attributes.push(Attribute { array, role });
        }
        Ok(attributes)
    }
}

fn child<'a>(parent: &'a Element, name: &str) -> Result<&'a Element, LoadError> {
    parent.child(name).ok_or_else(|| parent.invalid(format!("it has no <{name}>")))
}

fn find_array<'a>(parent: &'a Element, name: &str) -> Option<&'a Element> {
    parent.all("DataArray").find(|array| array.attribute("Name").is_some_and(|found| found.eq_ignore_ascii_case(name)))
}

fn numbers_or<const N: usize>(element: &Element, name: &str, default: [f64; N]) -> Result<[f64; N], LoadError> {
    element.attribute(name).map_or(Ok(default), numbers).map_err(|error| element.add_context(error))
}
