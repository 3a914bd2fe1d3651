//! Wraps the `oxideav` crates, which parse a STEP file and tessellate its faces. None of their types leave this file.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::{DAffine3, DMat3, DVec3};
use oxideav_step::schema::Entity;
use oxideav_step::style::Styles;
use oxideav_step::{Error, GeometryLimits, Occurrence, ReadOptions, Shape, StepFile, StepLimits};

use crate::math::Extent;
use crate::model::limits::{MAX_TRIANGLES, check_limit};
use crate::model::{LoadError, Location};

/// The limit on the size of a file. Its parsed form is held in memory, and is about ten times as large.
pub(super) const MAX_MEGABYTES: u64 = 256;
/// A file at the limit of size has about half as many entities as this.
const MAX_ENTITIES: usize = 8_000_000;
/// The limit on nested brackets, which bounds the parser's recursion. Real files nest four deep.
const MAX_NESTING: usize = 64;
const MILLIMETRES_PER_METRE: f64 = 1000.0;

/// The geometry of a file, in millimetres.
pub(super) struct Tessellation {
    pub products: Vec<Product>,
    pub roots: Vec<Placement>,
    /// The entity numbers of the visible faces of solids and shells that are in no product's bodies.
    pub dropped_faces: BTreeSet<u64>,
    pub warnings: Vec<String>,
    /// Whether the file names other files, which may hold some of its products.
    pub names_other_files: bool,
}

/// A part or an assembly.
pub(super) struct Product {
    pub name: String,
    pub bodies: Vec<Body>,
    pub components: Vec<Placement>,
}

/// One use of a product.
pub(super) struct Placement {
    /// The index in [`Tessellation::products`].
    pub product: usize,
    pub transform: DAffine3,
}

/// A solid or a shell.
pub(super) struct Body {
    pub positions: Vec<DVec3>,
    /// Each visible face that the file gives the body, by its entity number.
    pub faces: BTreeMap<u64, Face>,
}

#[derive(Default)]
pub(super) struct Face {
    pub triangles: Vec<[u32; 3]>,
    /// A box that holds the exact face, if one follows from the file's own points.
    pub envelope: Option<Extent>,
}

pub(super) fn tessellate(text: &str) -> Result<Tessellation, LoadError> {
    let limits = StepLimits {
        // The size was checked before the text was decoded.
        max_input_len: usize::MAX,
        max_instances: MAX_ENTITIES,
        max_depth: MAX_NESTING,
        ..StepLimits::default()
    };
    // The parser refuses a tab in a string.
    let file = oxideav_ifc::parse_step_with_limits(text.replace('\t', " ").as_bytes(), &limits)
        .map_err(|error| load_error(error.into()))?;
    let item_scales = item_scales(&file);
    let styles = Styles::collect(&file);
    let geometry_limits = GeometryLimits { max_triangles: MAX_TRIANGLES as usize, ..GeometryLimits::default() };
    let options = ReadOptions { geometry_limits, ..ReadOptions::default() };
    let model = oxideav_step::model_from_file(&file, &options).map_err(|error| match error {
        Error::NoGeometry(_) if !faces_of_items(&file, item_scales.keys(), &styles).is_empty() => {
            LoadError::unsupported("there is no surface to draw: none of the file's faces could be tessellated")
        }
        error => load_error(error),
    })?;
    // The crate only warns when it stops at the limit.
    if model.warnings.iter().any(|warning| warning.contains("triangle budget")) {
        check_limit(MAX_TRIANGLES + 1, MAX_TRIANGLES, "triangles or more")?;
    }

    let scale = model.length_unit_metres * MILLIMETRES_PER_METRE;
    let body = |shape: &Shape| {
        let item_scale = item_scales.get(&shape.item).copied().unwrap_or(scale);
        let positions = shape.mesh.positions.iter().map(|&position| DVec3::from(position) * scale).collect();
        Body { positions, faces: faces(&file, shape, &styles, item_scale) }
    };
    let placement = |Occurrence { part, transform, .. }: &Occurrence| Placement {
        product: *part,
        transform: DAffine3::from_mat3_translation(
            DMat3::from_cols_array_2d(&transform.cols),
            DVec3::from(transform.translation) * scale,
        ),
    };
    let products = model.parts.iter().map(|part| Product {
        name: part.name.clone().unwrap_or_default(),
        bodies: part.shapes.iter().map(body).collect(),
        components: part.children.iter().map(placement).collect(),
    });
    let products: Vec<Product> = products.collect();

    // The crate gives neither a shape nor a warning for an item that has no triangles.
    let returned: HashSet<u64> = model.parts.iter().flat_map(|part| &part.shapes).map(|shape| shape.item).collect();
    let mut dropped_faces = faces_of_items(&file, item_scales.keys().filter(|item| !returned.contains(item)), &styles);
    for face in products.iter().flat_map(|product| &product.bodies).flat_map(|body| body.faces.keys()) {
        dropped_faces.remove(face);
    }
    Ok(Tessellation {
        products,
        dropped_faces,
        roots: model.roots.iter().map(placement).collect(),
        warnings: model.warnings,
        names_other_files: file.instances_of("DOCUMENT_FILE").next().is_some(),
    })
}

fn load_error(error: Error) -> LoadError {
    match error {
        Error::Parse(oxideav_ifc::Error::Syntax { line, message, .. }) => {
            LoadError::invalid(message).at(Location::Line(line as u64))
        }
        Error::Parse(cause) => LoadError::invalid(cause),
        Error::LimitExceeded(cause) => LoadError::too_large(format!("the file is past a limit: {cause}")),
        Error::NoGeometry(cause) => LoadError::invalid(format!("there is no surface to draw: {cause}")),
    }
}

/// Returns the millimetres in one unit of each item's coordinates. The parts of one file may differ in their units.
fn item_scales(file: &StepFile) -> HashMap<u64, f64> {
    let mut scales = HashMap::new();
    for entity in file.instances.values().map(|inst| Entity { inst }) {
        if let Some(context) = entity.reference("context_of_items") {
            let scale = oxideav_step::units::context_units(file, context).length_metres * MILLIMETRES_PER_METRE;
            let items = entity.list("items").unwrap_or_default().iter().filter_map(|item| item.as_reference());
            scales.extend(items.map(|item| (item, scale)));
        }
    }
    scales
}

/// Returns the visible faces of those items that are visible solids or shells.
fn faces_of_items<'a>(file: &StepFile, items: impl Iterator<Item = &'a u64>, styles: &Styles) -> BTreeSet<u64> {
    const BODIES: [&str; 4] =
        ["MANIFOLD_SOLID_BREP", "SHELL_BASED_SURFACE_MODEL", "FACE_BASED_SURFACE_MODEL", "CONNECTED_FACE_SET"];
    let visible = items.filter(|item| !styles.hidden.contains(item)).filter_map(|&item| Entity::get(file, item));
    let bodies = visible.filter(|item| BODIES.iter().any(|kind| item.is_a(kind)));
    bodies.flat_map(|body| visible_faces(file, body.id(), styles)).map(|face| face.id()).collect()
}

fn visible_faces<'a>(file: &'a StepFile, item: u64, styles: &Styles) -> impl Iterator<Item = Entity<'a>> {
    reachable(file, item)
        .filter(|entity| entity.is_a("FACE") && !entity.is_a("ORIENTED_FACE") && !styles.hidden.contains(&entity.id()))
}

/// Returns the faces of a shape, including those for which the crate made no triangles.
fn faces(file: &StepFile, shape: &Shape, styles: &Styles, scale: f64) -> BTreeMap<u64, Face> {
    let mut faces = BTreeMap::<u64, Face>::new();
    for entity in visible_faces(file, shape.item, styles) {
        let envelope = envelope(file, entity).map(|it| Extent { low: it.low * scale, high: it.high * scale });
        faces.insert(entity.id(), Face { triangles: Vec::new(), envelope });
    }
    for (&triangle, &face) in shape.mesh.triangles.iter().zip(&shape.triangle_faces) {
        faces.entry(face).or_default().triangles.push(triangle);
    }
    faces
}

/// Returns a box around the vertex points of a face, and around whatever lets it bulge past them: a spline stays
/// among its control points, and anything round stays within its radius. Planes, cylinders and extrusions stay between
/// their edges.
fn envelope(file: &StepFile, face: Entity) -> Option<Extent> {
    const DEFINED_BY_POINTS: [&str; 5] =
        ["VERTEX_POINT", "B_SPLINE_CURVE", "B_SPLINE_SURFACE", "POLYLINE", "POLY_LOOP"];
    const ROUND: [&str; 4] = ["CIRCLE", "ELLIPSE", "SPHERICAL_SURFACE", "TOROIDAL_SURFACE"];
    const RADII: [&str; 5] = ["radius", "semi_axis_1", "semi_axis_2", "major_radius", "minor_radius"];
    const OF_UNKNOWN_REACH: [&str; 8] = [
        "SURFACE_OF_REVOLUTION",
        "OFFSET_SURFACE",
        "SURFACE_REPLICA",
        "OFFSET_CURVE_3D",
        "CURVE_REPLICA",
        "PARABOLA",
        "HYPERBOLA",
        "CONICAL_SURFACE",
    ];

    let points_of = |id: u64| file.references_of(id).into_iter().filter_map(|id| point(file, id));
    let mut envelope = Extent::EMPTY;
    for entity in reachable(file, face.id()) {
        let is_one_of = |kinds: &[&str]| kinds.iter().any(|kind| entity.is_a(kind));
        if entity.inst.keyword == "CARTESIAN_POINT" {
            // Most entities are points, and looking up their supertypes would be slow.
            continue;
        } else if is_one_of(&DEFINED_BY_POINTS) {
            envelope = points_of(entity.id()).fold(envelope, Extent::with);
        } else if is_one_of(&ROUND) {
            let radius: f64 = RADII.iter().filter_map(|name| entity.number(name)).map(f64::abs).sum();
            for centre in points_of(entity.reference("position")?) {
                envelope = envelope.with(centre - radius).with(centre + radius);
            }
        } else if is_one_of(&OF_UNKNOWN_REACH) {
            return None;
        }
    }
    envelope.low.is_finite().then_some(envelope)
}

fn reachable(file: &StepFile, id: u64) -> impl Iterator<Item = Entity<'_>> {
    file.reachable_from(id).into_iter().filter_map(|id| Entity::get(file, id))
}

/// Returns the position of a point in space. A point in a surface's two parameters has none.
fn point(file: &StepFile, id: u64) -> Option<DVec3> {
    let [x, y, z] = Entity::get(file, id)?.list("coordinates")? else { return None };
    Some(DVec3::new(x.as_number()?, y.as_number()?, z.as_number()?))
}
