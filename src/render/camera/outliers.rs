//! Separates the main body of a model from outlying points, distant slivers and a ground plane.
//!
//! The model is split into connected components. The largest of them and the bulk of any point cloud give a first
//! box, which then grows to take in the components near it. Whatever stays outside is an outlier.
//!
//! The thresholds are heuristics. Each trades cropping real geometry against showing the model too small.

use glam::DVec3;

use crate::math::Extent;
use crate::mesh::{Mesh, UnionFind};
use crate::model::{Instance, PoseState};

/// The largest components that together have this fraction of the surface area are always inliers.
const INLIER_AREA_FRACTION: f64 = 0.998;
/// This fraction of a cloud's points, around the median of each axis, are always inliers.
const INLIER_POINT_FRACTION: f64 = 0.98;
/// Fewer points than this are too few for percentiles, so each is treated as a component with no area.
const MIN_CLOUD_POINTS: usize = 50;
/// A component joins the inliers if its distance from them is at most this fraction of their size.
const MAX_GAP: f64 = 0.3;
/// A component that is not a sliver and has at least this fraction of the inliers' size is an object in its own right.
const MIN_OBJECT_SIZE: f64 = 0.02;
/// Such an object is probably intended, so it joins the inliers from up to this many times their size away.
const MAX_OBJECT_GAP: f64 = 5.0;
/// Nothing is left out unless that enlarges the rest by at least this factor.
const MIN_ENLARGEMENT: f64 = 1.6;
/// A ground plane must be this many times the size of what stands on it. A smaller one may be a base plate.
const MIN_GROUND_ENLARGEMENT: f64 = 3.0;
/// A ground plane must span at least this fraction of the whole model.
const MIN_GROUND_SIZE: f64 = 0.25;
/// A horizontal sheet is at most this thick in relation to its width, which allows only for rounding.
const MAX_SHEET_THICKNESS: f64 = 1e-5;
/// A ground plane may also be a slab of up to this relative thickness. A thicker one may well be a board.
const MAX_SLAB_THICKNESS: f64 = 0.003;
/// A slab has no more triangles than a box.
const MAX_SLAB_TRIANGLES: f64 = 12.0;
/// To limit the cost, about this many points of a cloud are examined, and the coarsest level of a mesh that still has
/// this many elements.
const SAMPLE_SIZE: usize = 20_000;
/// With more instances than this, only their bounding boxes are examined, also to limit the cost.
const MAX_DETAILED_INSTANCES: usize = 64;
/// The inliers' box is padded by this fraction before vertices are tested against it, because it may have been
/// measured on a different level of detail.
pub(super) const INLIER_PADDING: f64 = 0.02;

/// The part of a model that remains without its outliers.
pub(crate) struct Inliers {
    pub extent: Extent,
    /// The approximate distance between its edges, or infinity if it has no faces.
    pub spacing: f64,
}

/// A connected component of a mesh.
#[derive(Clone, Copy)]
struct Component {
    extent: Extent,
    area: f64,
    /// The number of triangles at full detail, which is an estimate if a coarser level was examined.
    triangles: f64,
}

/// Returns the inliers in the current pose of `pose_state`, or `None` if nothing should be left out.
pub(crate) fn find_inliers(instances: &[Instance], pose_state: &mut PoseState, up: DVec3) -> Option<Inliers> {
    let mut components = Vec::new();
    let mut scratch = Vec::new();
    let mut cloud_bounds = Extent::EMPTY;
    for instance in instances {
        let shape = &instance.shape;
        let world = pose_state.world_of(instance);
        if instances.len() > MAX_DETAILED_INSTANCES {
            let extent = shape.extent.mapped(world);
            let [x, y, z] = extent.size().to_array();
            components.push(Component {
                extent,
                area: x * y + y * z + z * x,
                triangles: shape.counts.triangles as f64,
            });
            continue;
        }
        // Levels of detail thin out dense points but keep outliers, so percentiles are taken from the full mesh.
        let points = &shape.mesh.elements.points;
        if points.len() >= MIN_CLOUD_POINTS {
            let to_world = world * shape.to_file;
            let sample = points
                .iter()
                .step_by(points.len().div_ceil(SAMPLE_SIZE))
                .map(|&point| to_world.transform_point3(shape.mesh.vertices[point as usize].to_float()));
            cloud_bounds = cloud_bounds.union(percentile_bounds(sample.collect()));
        }

        let mut coarsest_first = shape.levels().iter().rev().map(|level| &level.mesh);
        let mesh = coarsest_first.find(|mesh| mesh.element_count() >= SAMPLE_SIZE).unwrap_or(&shape.mesh);
        scratch.clear();
        let to_world = pose_state.place(instance, mesh, &mut scratch);
        let vertices = if shape.deformer.is_some() { &scratch } else { &mesh.vertices };
        let position = |vertex: u32| to_world.transform_point3(vertices[vertex as usize].to_float());
        let reduction = shape.mesh.elements.triangles.len() as f64 / mesh.elements.triangles.len().max(1) as f64;
        let found = connected_components(mesh, position, cloud_bounds);
        components.extend(
            found.into_iter().map(|component| Component { triangles: component.triangles * reduction, ..component }),
        );
    }
    let model_size = longest_side(components.iter().fold(cloud_bounds, |all, component| all.union(component.extent)));
    let inliers = inliers_on_ground(cloud_bounds, &components, model_size, up)
        .or_else(|| grow_inliers(cloud_bounds, components))
        .filter(|inliers| model_size >= MIN_ENLARGEMENT * longest_side(inliers.extent))?;

    // Dimension lines may show this box's size, so it is measured again on the full meshes.
    let padded = inliers.extent.padded(INLIER_PADDING);
    let mut extent = Extent::EMPTY;
    for instance in instances {
        let positions = pose_state.positions(instance, &instance.shape.mesh, &mut scratch);
        extent = extent.union(Extent::of(positions.filter(|&position| padded.contains(position))));
    }
    (extent.size() != DVec3::ZERO).then_some(Inliers { extent, ..inliers })
}

/// Returns the box around `framed`, if a model with this `extent` has points well outside it.
pub(crate) fn bounds_if_exceeded(framed: &[DVec3], extent: Extent) -> Option<Extent> {
    let bounds = Extent::of(framed.iter().copied());
    let padded = bounds.padded(INLIER_PADDING);
    (padded.union(extent) != padded).then_some(bounds)
}

/// Returns the inliers without the ground, if the model has large horizontal planes and the rest stands on them all.
fn inliers_on_ground(cloud_bounds: Extent, components: &[Component], model_size: f64, up: DVec3) -> Option<Inliers> {
    let (planes, rest): (Vec<Component>, Vec<Component>) = components.iter().partition(|component| {
        component.is_horizontal_plane(up) && longest_side(component.extent) >= model_size * MIN_GROUND_SIZE
    });
    if planes.is_empty() {
        return None;
    }
    let inliers = grow_inliers(cloud_bounds, rest)?;
    let size = longest_side(inliers.extent);
    let is_ground = |plane: &Component| {
        (inliers.extent.middle() - plane.extent.middle()).dot(up) > 0.0
            && distance(plane.extent, inliers.extent) <= size
            && longest_side(plane.extent) >= MIN_GROUND_ENLARGEMENT * size
    };
    planes.iter().all(is_ground).then_some(inliers)
}

impl Component {
    /// Whether this is a horizontal sheet, or a very thin horizontal slab with few faces.
    fn is_horizontal_plane(&self, up: DVec3) -> bool {
        let size = self.extent.size();
        let max_thickness = if self.triangles <= MAX_SLAB_TRIANGLES { MAX_SLAB_THICKNESS } else { MAX_SHEET_THICKNESS };
        self.triangles > 0.0 && size.dot(up).abs() <= size.max_element() * max_thickness
    }
}

/// Finds the connected components of `mesh` by union-find. Isolated points inside `inliers` are skipped, because they
/// cannot enlarge it and a cloud that fills a volume has millions of them.
fn connected_components(mesh: &Mesh, position_of: impl Fn(u32) -> DVec3, inliers: Extent) -> Vec<Component> {
    let count = mesh.vertices.len();
    let mut groups = UnionFind::new(count);
    let mut is_isolated = vec![true; count];
    let triangles = &mesh.elements.triangles;
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [a, c]]);
    for [from, to] in sides.chain(mesh.features.all().iter().copied()) {
        groups.join(from, to);
        is_isolated[from as usize] = false;
        is_isolated[to as usize] = false;
    }
    let mut components = Vec::<Component>::new();
    // A root is its group's first vertex, so its component exists before any other member is reached.
    let mut component_indices = vec![0u32; count];
    for vertex in 0..count as u32 {
        let position = position_of(vertex);
        if is_isolated[vertex as usize] && inliers.contains(position) {
            continue;
        }
        let root = groups.root(vertex);
        if root == vertex {
            component_indices[root as usize] = components.len() as u32;
            components.push(Component { extent: Extent::EMPTY, area: 0.0, triangles: 0.0 });
        }
        let index = component_indices[root as usize];
        component_indices[vertex as usize] = index;
        let component = &mut components[index as usize];
        component.extent = component.extent.with(position);
    }
    for triangle in triangles {
        let [a, b, c] = triangle.map(&position_of);
        let component = &mut components[component_indices[triangle[0] as usize] as usize];
        component.area += (b - a).cross(c - a).length() / 2.0;
        component.triangles += 1.0;
    }
    // Lines have no area, so they are weighted like a sheet of the same size.
    for component in components.iter_mut().filter(|component| component.triangles == 0.0) {
        component.area = nominal_area(component.extent);
    }
    components
}

/// The box between a low and a high percentile of `points` on each axis.
fn percentile_bounds(mut points: Vec<DVec3>) -> Extent {
    let trimmed = ((1.0 - INLIER_POINT_FRACTION) / 2.0 * points.len() as f64).ceil() as usize;
    let last = points.len() - 1;
    let mut corner = |rank: usize| {
        DVec3::from([0, 1, 2].map(|axis| {
            let (_, point, _) = points.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis]));
            point[axis]
        }))
    };
    Extent { low: corner(trimmed), high: corner(last - trimmed) }
}

/// Grows `cloud_bounds` by the components that hold most of the area, and then by all that are near the result.
/// Returns `None` if that leaves a box with no size.
fn grow_inliers(cloud_bounds: Extent, mut components: Vec<Component>) -> Option<Inliers> {
    components.sort_unstable_by(|a, b| b.area.total_cmp(&a.area));
    let cloud_area = nominal_area(cloud_bounds);
    let target_area =
        INLIER_AREA_FRACTION * (cloud_area + components.iter().map(|component| component.area).sum::<f64>());
    let mut seed = cloud_bounds;
    let mut area = 0.0;
    let mut triangles = 0.0;
    for component in &components {
        if cloud_area + area >= target_area {
            break;
        }
        seed = seed.union(component.extent);
        area += component.area;
        triangles += component.triangles;
    }
    if seed.size() == DVec3::ZERO {
        return None;
    }

    // The bits of floats that are not negative sort in the same order as their values.
    components.sort_by_cached_key(|component| distance(seed, component.extent).to_bits());
    let seed_size = longest_side(seed);
    let mut extent = seed;
    for component in components {
        let size = longest_side(component.extent);
        let is_object = size >= MIN_OBJECT_SIZE * seed_size && component.area > size * size / 4.0;
        let max_gap = if is_object {
            MAX_OBJECT_GAP * seed_size
        } else if component.area > 0.0 {
            MAX_GAP * longest_side(extent)
        } else {
            // The gap for a single point does not grow with the box, or outliers could form a chain.
            MAX_GAP * seed_size
        };
        if distance(extent, component.extent) <= max_gap {
            extent = extent.union(component.extent);
        }
    }
    Some(Inliers { extent, spacing: if triangles > 0.0 { (area / triangles).sqrt() } else { f64::INFINITY } })
}

/// The area that stands in for lines or points, which is about that of a sheet across their bounding box.
fn nominal_area(extent: Extent) -> f64 {
    extent.size().length_squared() / 4.0
}

fn longest_side(extent: Extent) -> f64 {
    extent.size().max_element()
}

/// The shortest distance between two boxes, which is zero if they overlap.
fn distance(a: Extent, b: Extent) -> f64 {
    (a.low - b.high).max(b.low - a.high).max(DVec3::ZERO).length()
}
