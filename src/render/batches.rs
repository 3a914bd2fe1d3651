//! The passes that select what a frame draws of each instance, and project its vertices.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::detail::{self, Chosen, ChosenPacked};
use super::lens::{Lens, Projected, Spot};
use super::{Layer, LineStyle, Optics, Subject, cloud, style};
use crate::math::{Point, largest_scale};
use crate::mesh::{Edge, HALF_SIZE, List, Mesh, Sphere, Triangle};
use crate::model::Instance;

/// A frame of more elements takes coarser levels than it should, so that keys still answer.
const BUDGET: usize = 2_000_000;
/// An edge that is tested against the depth buffer counts as this many elements.
const HIDDEN_EDGE_COST: usize = 3;
/// The radius of the sphere that holds any rigid mesh.
const MESH_RADIUS: f64 = 1.733 * HALF_SIZE;
/// One of many instances whose radius is fewer dots is a speck.
const SPECK_RADIUS: f64 = 0.7;
/// Where only some of a mesh is needed, vertices are projected this many at a time.
const BLOCK: usize = 32;

/// What a frame draws of one instance.
pub(super) struct Batch<'a> {
    pub instance: &'a Instance,
    /// The level in use.
    pub mesh: &'a Mesh,
    pub projected: Projected<'a>,
    /// Where its spots begin among the frame's.
    pub first_spot: u32,
    pub triangles: Chosen<'a, Triangle>,
    pub features: Chosen<'a, Edge>,
    pub thin_edges: Chosen<'a, Edge>,
    pub smooth: ChosenPacked<'a>,
    pub points: Chosen<'a, u32>,
    pub scale: Scale,
    /// The pixels between its points, if they are drawn as the surface that they sample.
    pub sampling: Option<f64>,
    /// How far its lines can sink into its faces, in dots.
    pub sinking: f64,
}

/// Dots to one of a mesh's units.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// At the model's centre, whatever the camera's angles.
    pub steady: f64,
    /// At the nearest that any of the mesh can be.
    pub greatest: f64,
}

/// A batch, as indices into the frame's buffers.
struct Selection {
    instance: usize,
    level: Option<usize>,
    scale: Scale,
    /// Where the ranges of each of its lists begin and end.
    ranges: [usize; List::ALL.len() + 1],
    is_partial: bool,
    is_cut: bool,
}

struct Projection {
    lens: Lens,
    first_spot: usize,
    /// Its vertices, unless they are the mesh's own.
    placed: Option<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Batches {
    layer: usize,
    /// Which of the layer's it is for.
    instances: Range<usize>,
    style: LineStyle,
    selections: Vec<Selection>,
    ranges: Vec<Range<usize>>,
    projections: Vec<Projection>,
    placed: Vec<Point>,
    pub spots: Vec<Spot>,
    needed_blocks: Vec<bool>,
    /// The instances that are too small to have a shape.
    pub specks: Vec<Spot>,
}

impl Batches {
    pub fn select(
        &mut self,
        subject: &Subject,
        layer: Layer,
        instances: Range<usize>,
        optics: &Optics,
        style: LineStyle,
    ) {
        (self.layer, self.instances, self.style) = (layer as usize, instances, style);
        for coarsening in 0.. {
            let (cost, could_be_coarser) = self.select_coarser(subject, optics, coarsening);
            if cost <= BUDGET || !could_be_coarser {
                return;
            }
        }
    }

    /// Takes so many levels coarser than it should. Returns the cost, and whether there are coarser ones still.
    fn select_coarser(&mut self, subject: &Subject, optics: &Optics, coarsening: usize) -> (usize, bool) {
        self.selections.clear();
        self.ranges.clear();
        self.specks.clear();
        if self.instances.is_empty() {
            return (0, false);
        }
        self.selections.reserve(subject.layers[self.layer].len().min(1 << 14));
        let (mut cost, mut could_be_coarser) = (0, false);
        let centred = subject.bounds.centring.inverse() * DAffine3::from_scale(DVec3::splat(optics.radius / HALF_SIZE));
        let (centred_lens, to_centred) = (optics.lens(centred), centred.inverse());
        let mut previous = None;
        for (index, instance) in self.instances.clone().zip(&subject.layers[self.layer][self.instances.clone()]) {
            let shape = &*instance.shape;
            let to_world = subject.pose_state.world_of(instance) * shape.to_file;
            // Repeats on parts that can move apart are still in the layer. A run of them is drawn once.
            let placement = Some((Arc::as_ptr(&instance.shape), instance.origin, to_world));
            if placement == previous {
                continue;
            }
            previous = placement;
            let (unit, is_rigid) = (largest_scale(&to_world), shape.deformer.is_none());
            let radius = if is_rigid { MESH_RADIUS * unit } else { f64::INFINITY };
            let scale = Scale {
                steady: optics.scale * unit,
                greatest: optics.greatest_scale(to_world.translation, radius) * unit,
            };
            if is_rigid
                && self.layer != Layer::Defects as usize
                && subject.layers[self.layer].len() > 1
                && shape.mesh.vertices.len() > 1
                && scale.greatest * HALF_SIZE < SPECK_RADIUS
            {
                let spot = centred_lens.project(Point::nearest(to_centred.transform_point3(to_world.translation)));
                self.specks.extend(Some(spot).filter(|spot| spot.nearness != 0 && unit > 0.0));
                continue;
            }
            let frustum = optics.frustum(to_world).filter(|_| is_rigid);
            if frustum
                .as_ref()
                .is_some_and(|view| !view.touches(&Sphere { centre: Vec3::ZERO, radius: MESH_RADIUS as f32 }))
            {
                continue;
            }
            let fine = detail::level(shape, self.style, scale.greatest).map_or(0, |level| level + 1);
            could_be_coarser |= fine + coarsening < shape.levels().len();
            let level = (fine + coarsening).min(shape.levels().len()).checked_sub(1);

            let mesh = shape.mesh_at(level);
            let lists = style::Lists::of(mesh, self.style, optics.section.is_some(), scale.steady);
            let edge_cost = if lists.triangles.is_empty() { 1 } else { HIDDEN_EDGE_COST };
            let mut ranges = [self.ranges.len(); List::ALL.len() + 1];
            for list in List::ALL {
                let (first, bounds) = (self.ranges.len(), frustum.as_ref().map(|view| (mesh.spheres().of(list), view)));
                detail::cull(lists.count(list), bounds, &mut self.ranges);
                ranges[list as usize + 1] = self.ranges.len();
                let each = if matches!(list, List::Triangles | List::Points) { 1 } else { edge_cost };
                cost += each * self.ranges[first..].iter().map(Range::len).sum::<usize>();
            }
            let is_partial = frustum.is_some() || lists.points.len() == mesh.vertices.len();
            self.selections.push(Selection {
                instance: index,
                level,
                scale,
                ranges,
                is_partial,
                is_cut: optics.section.is_some(),
            });
        }
        (cost, could_be_coarser)
    }

    pub fn project(&mut self, subject: &mut Subject, optics: &Optics) {
        self.projections.clear();
        self.projections.reserve(self.selections.capacity());
        self.placed.clear();
        let mut first_spot = 0;
        for selection in &self.selections {
            let instance = &subject.layers[self.layer][selection.instance];
            let (mesh, first_placed) = (instance.shape.mesh_at(selection.level), self.placed.len());
            let lens = optics.lens(subject.pose_state.place(instance, mesh, &mut self.placed));
            let placed = instance.shape.deformer.as_ref().map(|_| first_placed..self.placed.len());
            let vertices = placed.clone().map_or(&mesh.vertices[..], |placed| &self.placed[placed]);
            self.spots.resize(self.spots.len().max(first_spot + vertices.len()), Spot::default());
            let spots = &mut self.spots[first_spot..];
            if selection.is_partial {
                // The spots of the other blocks mean nothing.
                let (triangles, [features, thin_edges], smooth, _) = selection.chosen(mesh, self.style, &self.ranges);
                let edges = features.iter().chain(thin_edges.iter()).chain(smooth.iter());
                self.needed_blocks.clear();
                self.needed_blocks.resize(vertices.len().div_ceil(BLOCK), false);
                let mut need = |&vertex: &u32| self.needed_blocks[vertex as usize / BLOCK] = true;
                triangles.slices().flat_map(<[Triangle]>::as_flattened).for_each(&mut need);
                edges.for_each(|edge| edge.iter().for_each(&mut need));
                let blocks = vertices.chunks(BLOCK).zip(spots.chunks_mut(BLOCK)).zip(&self.needed_blocks);
                blocks.filter(|block| *block.1).for_each(|((vertices, spots), _)| lens.project_all(vertices, spots));
            } else {
                lens.project_all(vertices, spots);
            }
            self.projections.push(Projection { lens, first_spot, placed });
            first_spot += vertices.len();
        }
    }

    pub fn iter<'a>(&'a self, subject: &'a Subject) -> impl Iterator<Item = Batch<'a>> {
        self.selections.iter().zip(&self.projections).map(|(selection, Projection { lens, first_spot, placed })| {
            let (instance, scale) = (&subject.layers[self.layer][selection.instance], selection.scale);
            let (shape, mesh) = (&instance.shape, instance.shape.mesh_at(selection.level));
            let vertices = placed.clone().map_or(&mesh.vertices[..], |placed| &self.placed[placed]);
            let projected = lens.with(vertices, &self.spots[*first_spot..]);
            let (triangles, [features, thin_edges], smooth, points) = selection.chosen(mesh, self.style, &self.ranges);
            let sampling = shape.sampling().map(|spacing| spacing * scale.steady);
            let sampling = sampling.filter(|&spacing| self.style.has_contours() && cloud::closes(spacing));
            // By a level's error, or by a unit or two as a scene's vertices are rounded.
            let rounding = if shape.is_hinged() { 2.5 } else { 0.0 };
            let sinking = selection.level.map_or(rounding, |level| shape.levels()[level].error()) * scale.steady;
            let first_spot = *first_spot as u32;
            Batch {
                instance,
                mesh,
                projected,
                first_spot,
                triangles,
                features,
                thin_edges,
                smooth,
                points,
                scale,
                sampling,
                sinking,
            }
        })
    }
}

impl Selection {
    fn chosen<'a>(
        &self,
        mesh: &'a Mesh,
        style: LineStyle,
        ranges: &'a [Range<usize>],
    ) -> (Chosen<'a, Triangle>, [Chosen<'a, Edge>; 2], ChosenPacked<'a>, Chosen<'a, u32>) {
        let lists = style::Lists::of(mesh, style, self.is_cut, self.scale.steady);
        let ranges = |list: List| &ranges[self.ranges[list as usize]..self.ranges[list as usize + 1]];
        (
            Chosen { all: lists.triangles, ranges: ranges(List::Triangles) },
            [
                Chosen { all: lists.features, ranges: ranges(List::Features) },
                Chosen { all: lists.thin_edges, ranges: ranges(List::Tight) },
            ],
            ChosenPacked { all: &mesh.smooth, ranges: ranges(List::Smooth) },
            Chosen { all: lists.points, ranges: ranges(List::Points) },
        )
    }
}
