//! Selects what a frame draws of each instance, and projects its vertices.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::clipping::ProjectedMesh;
use super::culling::{self, Culled, CulledPacked};
use super::elements::{ElementLists, Purpose};
use super::frustum::Frustum;
use super::level_of_detail::{self, BiasedLevel};
use super::projection::Projector;
use super::screen::ScreenVertex;
use crate::math::{Point, largest_scale};
use crate::mesh::{Edge, ElementList, HALF_SIZE, Mesh, Sphere, Triangle};
use crate::model::{Instance, Shape};
use crate::render::camera::frame_camera::FrameCamera;
use crate::render::depth::cloud;
use crate::render::shape_properties::ShapeProperties;
use crate::render::subject::{Layer, Subject};

/// A frame with more elements than this is drawn at coarser levels of detail, so that keys still get a quick response.
/// The value trades the detail of very large scenes against the time that one frame takes.
const MAX_ELEMENTS: usize = 2_000_000;
/// A fill with more triangles than this, and more than two for each pixel, is drawn one level coarser. Its outline does
/// not change, and a large window then keeps the full frame rate.
const DENSE_FILL_TRIANGLES: usize = 150_000;
/// An edge that is tested against the depth buffer takes longer to draw, and counts as this many elements.
const HIDDEN_EDGE_COST: usize = 3;
/// The radius of the sphere that holds any rigid mesh. The factor is the square root of 3, rounded up.
const MESH_RADIUS: f64 = 1.733 * HALF_SIZE;
const MESH_BOUNDS: Sphere = Sphere { centre: Vec3::ZERO, radius: MESH_RADIUS as f32 };
/// In a layer of several instances, one whose radius is fewer dots than this is drawn as a point. It is then little
/// more than a dot across, and has no shape to show.
const TINY_INSTANCE_RADIUS: f64 = 0.7;
/// Where only some of a mesh is needed, vertices are projected this many at a time. Smaller blocks skip more
/// vertices, and larger ones make better use of SIMD.
const PROJECTION_BLOCK_SIZE: usize = 32;
/// Room is reserved for at most this many selections, since most instances of a larger layer may be tiny or culled.
const MAX_RESERVED_SELECTIONS: usize = 1 << 14;

/// What a frame draws of one instance.
pub(crate) struct Batch<'a> {
    pub instance: &'a Instance,
    /// The mesh of the selected level of detail.
    pub mesh: &'a Mesh,
    pub projected: ProjectedMesh<'a>,
    /// The transform from the projected vertices to the model's space.
    pub to_world: &'a DAffine3,
    /// The index of its first vertex among the frame's screen vertices.
    pub base_vertex: u32,
    pub triangles: Culled<'a, Triangle>,
    pub features: Culled<'a, Edge>,
    pub thin_edges: Culled<'a, Edge>,
    pub smooth: CulledPacked<'a>,
    pub points: Culled<'a, u32>,
    pub scale: Scale,
    /// The spacing of its points in pixels, if they are drawn as the surface that they sample.
    pub sampling: Option<f64>,
    /// How far its lines may lie behind its faces and still be visible, in dots.
    pub depth_tolerance: f64,
}

/// The size on screen of one unit of a mesh, in dots.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    /// The scale at the model's centre, which does not depend on the camera's angles.
    pub steady: f64,
    /// The scale at the nearest that any part of the mesh can be.
    pub max: f64,
}

/// For each of a mesh's lists, the index of its first range in [`Batches::ranges`], and then the end of the last list's.
type RangeOffsets = [usize; ElementList::ALL.len() + 1];

/// How much work a selection is to draw.
#[derive(Default)]
struct Workload {
    /// The number of elements, weighted as the budget counts them.
    cost: usize,
    /// The number of triangles among them.
    triangles: usize,
    /// Whether a greater level-of-detail bias would change any instance.
    has_coarser_levels: bool,
}

/// A batch, as indices into the frame's buffers.
struct Selection {
    instance: usize,
    level: Option<usize>,
    scale: Scale,
    /// Where the ranges of each of its lists begin and end.
    ranges: RangeOffsets,
    /// Whether only the vertices that the selected lines and triangles use are projected.
    is_partial: bool,
    /// Whether the frame has a section plane.
    is_cut: bool,
}

/// What is left of each of a mesh's lists after culling.
struct CulledLists<'a> {
    triangles: Culled<'a, Triangle>,
    features: Culled<'a, Edge>,
    thin_edges: Culled<'a, Edge>,
    smooth: CulledPacked<'a>,
    points: Culled<'a, u32>,
}

/// How a selection was projected, and where its vertices are in the frame's buffers.
struct ProjectedRange {
    projector: Projector,
    to_world: DAffine3,
    base_vertex: usize,
    /// The range of its deformed vertices in [`Batches::placed`], or `None` if it uses the mesh's own.
    placed: Option<Range<usize>>,
}

/// The batches of one layer, in buffers that are reused from frame to frame.
#[derive(Default)]
pub(crate) struct Batches {
    layer: usize,
    /// The range of the layer's instances that is drawn.
    instances: Range<usize>,
    purpose: Purpose,
    selections: Vec<Selection>,
    ranges: Vec<Range<usize>>,
    projections: Vec<ProjectedRange>,
    /// The posed vertices of the meshes that deform.
    placed: Vec<Point>,
    pub screen_vertices: Vec<ScreenVertex>,
    needed_blocks: Vec<bool>,
    /// The centres of the instances that are too small on screen to show a shape.
    pub tiny_instances: Vec<ScreenVertex>,
}

impl Batches {
    /// Selects what to draw of `instances` in `layer`. While that exceeds the budget, it selects again with a greater
    /// level-of-detail bias.
    pub fn select(
        &mut self,
        subject: &Subject,
        layer: Layer,
        instances: Range<usize>,
        camera: &FrameCamera,
        purpose: Purpose,
    ) {
        self.layer = layer as usize;
        self.instances = instances;
        self.purpose = purpose;
        let pixels = usize::from(camera.window.width) * usize::from(camera.window.height);
        for bias in 0.. {
            let workload = self.select_with_bias(subject, camera, bias);
            let is_dense_fill = purpose == Purpose::Fill && workload.triangles > DENSE_FILL_TRIANGLES.max(2 * pixels);
            let is_over_budget = workload.cost > MAX_ELEMENTS || (is_dense_fill && bias == 0);
            if !is_over_budget || !workload.has_coarser_levels {
                return;
            }
        }
    }

    /// Selects each instance at `bias` levels coarser than its size on screen calls for.
    fn select_with_bias(&mut self, subject: &Subject, camera: &FrameCamera, bias: usize) -> Workload {
        self.selections.clear();
        self.ranges.clear();
        self.tiny_instances.clear();
        let mut workload = Workload::default();
        if self.instances.is_empty() {
            return workload;
        }
        let layer = &subject.layers[self.layer];
        self.selections.reserve(layer.len().min(MAX_RESERVED_SELECTIONS));
        let centred = subject.bounds.centring.inverse() * DAffine3::from_scale(DVec3::splat(camera.radius / HALF_SIZE));
        let centred_projector = Projector::new(camera, centred);
        let to_centred = centred.inverse();
        let mut previous = None;
        for (index, instance) in self.instances.clone().zip(&layer[self.instances.clone()]) {
            let shape = &*instance.shape;
            let to_world = subject.pose_state.world_of(instance) * shape.to_file;
            // Repeats on parts that can move apart are still in the layer. A run of them is drawn once.
            let placement = Some((Arc::as_ptr(&instance.shape), instance.origin, to_world));
            if placement == previous {
                continue;
            }
            previous = placement;

            let unit = largest_scale(&to_world);
            let is_rigid = shape.deformer.is_none();
            let radius = if is_rigid { MESH_RADIUS * unit } else { f64::INFINITY };
            let scale =
                Scale { steady: camera.scale * unit, max: camera.max_scale(to_world.translation, radius) * unit };
            if self.is_tiny(shape, scale, layer.len()) {
                let centre = Point::nearest(to_centred.transform_point3(to_world.translation));
                let screen_vertex = centred_projector.project(centre);
                if screen_vertex.inverse_depth != 0 && unit > 0.0 {
                    self.tiny_instances.push(screen_vertex);
                }
                continue;
            }

            // A mesh that deforms leaves its bounding spheres, so it cannot be culled.
            let frustum = (is_rigid && !camera.fits_window).then(|| Frustum::new(camera, to_world));
            if frustum.as_ref().is_some_and(|frustum| !frustum.touches(&MESH_BOUNDS)) {
                continue;
            }
            let BiasedLevel { level, has_coarser_level } =
                level_of_detail::biased_level(shape, self.purpose, scale.max, bias);
            let mesh = shape.mesh_at(level);
            let is_cut = camera.section.is_some();
            let lists = ElementLists::of(mesh, self.purpose, is_cut, scale.steady);
            let ranges = self.cull(mesh, &lists, frustum.as_ref());
            workload.cost += self.cost(&lists, &ranges);
            workload.triangles += self.count(ElementList::Triangles, &ranges);
            workload.has_coarser_levels |= has_coarser_level;
            let is_partial = frustum.is_some() || lists.points.len() == mesh.vertices.len();
            self.selections.push(Selection { instance: index, level, scale, ranges, is_partial, is_cut });
        }
        workload
    }

    /// Whether an instance is one of several and so small on screen that a single point can stand for it.
    fn is_tiny(&self, shape: &Shape, scale: Scale, instances_in_layer: usize) -> bool {
        shape.deformer.is_none()
            && self.layer != Layer::Defects as usize
            && self.layer != Layer::Fill as usize
            && instances_in_layer > 1
            && shape.mesh.vertices.len() > 1
            && scale.max * HALF_SIZE < TINY_INSTANCE_RADIUS
    }

    /// Appends the ranges of each list that may be in view to `self.ranges`, and returns where they are.
    fn cull(&mut self, mesh: &Mesh, lists: &ElementLists, frustum: Option<&Frustum>) -> RangeOffsets {
        let mut offsets = [self.ranges.len(); ElementList::ALL.len() + 1];
        for list in ElementList::ALL {
            let bounds = frustum.map(|frustum| (mesh.spheres().of(list), frustum));
            culling::cull(lists.count(list), bounds, &mut self.ranges);
            offsets[list as usize + 1] = self.ranges.len();
        }
        offsets
    }

    /// What the elements that are left after culling count toward the budget.
    fn cost(&self, lists: &ElementLists, offsets: &RangeOffsets) -> usize {
        let edge_cost = if lists.triangles.is_empty() { 1 } else { HIDDEN_EDGE_COST };
        let mut cost = 0;
        for list in ElementList::ALL {
            let element_cost = if matches!(list, ElementList::Triangles | ElementList::Points) { 1 } else { edge_cost };
            cost += element_cost * self.count(list, offsets);
        }
        cost
    }

    /// The number of a list's elements that are left after culling.
    fn count(&self, list: ElementList, offsets: &RangeOffsets) -> usize {
        self.ranges[offsets[list as usize]..offsets[list as usize + 1]].iter().map(Range::len).sum()
    }

    /// Poses the selected instances and projects their vertices.
    pub fn project(&mut self, subject: &mut Subject, camera: &FrameCamera) {
        self.projections.clear();
        self.projections.reserve(self.selections.capacity());
        self.placed.clear();
        let mut base_vertex = 0;
        for selection in &self.selections {
            let instance = &subject.layers[self.layer][selection.instance];
            let mesh = instance.shape.mesh_at(selection.level);
            let first_placed = self.placed.len();
            let to_world = subject.pose_state.place(instance, mesh, &mut self.placed);
            let projector = Projector::new(camera, to_world);
            let placed = instance.shape.deformer.as_ref().map(|_| first_placed..self.placed.len());
            let vertices = placed.clone().map_or(&mesh.vertices[..], |placed| &self.placed[placed]);
            self.screen_vertices
                .resize(self.screen_vertices.len().max(base_vertex + vertices.len()), ScreenVertex::default());
            let screen_vertices = &mut self.screen_vertices[base_vertex..];
            if selection.is_partial {
                // Only the blocks in use are projected. The screen vertices of the others keep stale values.
                let CulledLists { triangles, features, thin_edges, smooth, .. } =
                    selection.culled(mesh, self.purpose, &self.ranges);
                let edges = features.iter().chain(thin_edges.iter()).chain(smooth.iter());
                self.needed_blocks.clear();
                self.needed_blocks.resize(vertices.len().div_ceil(PROJECTION_BLOCK_SIZE), false);
                let mut mark_needed =
                    |&vertex: &u32| self.needed_blocks[vertex as usize / PROJECTION_BLOCK_SIZE] = true;
                // `for_each` runs the flattened ranges as nested loops, which a `for` loop would not.
                triangles.slices().flat_map(<[Triangle]>::as_flattened).for_each(&mut mark_needed);
                edges.for_each(|edge| edge.iter().for_each(&mut mark_needed));
                let blocks = vertices
                    .chunks(PROJECTION_BLOCK_SIZE)
                    .zip(screen_vertices.chunks_mut(PROJECTION_BLOCK_SIZE))
                    .zip(&self.needed_blocks);
                for ((vertices, screen_vertices), &is_needed) in blocks {
                    if is_needed {
                        projector.project_all(vertices, screen_vertices);
                    }
                }
            } else {
                projector.project_all(vertices, screen_vertices);
            }
            self.projections.push(ProjectedRange { projector, to_world, base_vertex, placed });
            base_vertex += vertices.len();
        }
    }

    /// Returns a batch for each selected instance. [`project`](Self::project) must have been called first.
    pub fn iter<'a>(&'a self, subject: &'a Subject) -> impl Iterator<Item = Batch<'a>> {
        self.selections.iter().zip(&self.projections).map(
            |(selection, ProjectedRange { projector, to_world, base_vertex, placed })| {
                let instance = &subject.layers[self.layer][selection.instance];
                let scale = selection.scale;
                let shape = &instance.shape;
                let mesh = shape.mesh_at(selection.level);
                let vertices = placed.clone().map_or(&mesh.vertices[..], |placed| &self.placed[placed]);
                let projected = ProjectedMesh::new(projector, vertices, &self.screen_vertices[*base_vertex..]);
                let CulledLists { triangles, features, thin_edges, smooth, points } =
                    selection.culled(mesh, self.purpose, &self.ranges);
                let sampling = shape.surface_spacing().map(|spacing| spacing * scale.steady);
                let sampling = sampling.filter(|&spacing| {
                    matches!(self.purpose, Purpose::Lines(style) if style.has_contours())
                        && cloud::can_form_surface(spacing)
                });
                // Lines can sink into faces by the error of a simplified level, or else by the rounding of vertices.
                let rounding = ShapeProperties::of(shape).rounding_margin;
                let depth_tolerance =
                    selection.level.map_or(rounding, |level| shape.levels()[level].error()) * scale.steady;
                let base_vertex = *base_vertex as u32;
                Batch {
                    instance,
                    mesh,
                    projected,
                    to_world,
                    base_vertex,
                    triangles,
                    features,
                    thin_edges,
                    smooth,
                    points,
                    scale,
                    sampling,
                    depth_tolerance,
                }
            },
        )
    }
}

impl Selection {
    fn culled<'a>(&self, mesh: &'a Mesh, purpose: Purpose, ranges: &'a [Range<usize>]) -> CulledLists<'a> {
        let lists = ElementLists::of(mesh, purpose, self.is_cut, self.scale.steady);
        let ranges = |list: ElementList| &ranges[self.ranges[list as usize]..self.ranges[list as usize + 1]];
        CulledLists {
            triangles: Culled { all: lists.triangles, ranges: ranges(ElementList::Triangles) },
            features: Culled { all: lists.features, ranges: ranges(ElementList::Features) },
            thin_edges: Culled { all: lists.thin_edges, ranges: ranges(ElementList::ThinEdges) },
            smooth: CulledPacked { all: &mesh.smooth, ranges: ranges(ElementList::Smooth) },
            points: Culled { all: lists.points, ranges: ranges(ElementList::Points) },
        }
    }
}
