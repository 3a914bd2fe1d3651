//! The face that a cut exposes.

use glam::DVec3;

use super::features::{FeatureBuilder, Features, Indexed};
use super::scene::{CLEARANCE, Scene};
use crate::math::Extent;
use crate::measure::chains::Polyline;
use crate::measure::primitive::nearest_on_segment;
use crate::measure::section::{Cut, Loop, loops_of};

pub(super) struct Cap {
    pub cut: Cut,
    pub features: Features,
    /// The largest is first.
    loops: Vec<Loop>,
    /// The sides of those loops that bound material.
    sides: Indexed<Side>,
    tolerance: f64,
}

struct Side {
    ends: [DVec3; 2],
    loop_index: usize,
    /// The first primitive of its mesh, if that mesh is oriented.
    oriented_mesh: Option<usize>,
}

struct Crossing<'a> {
    side: &'a Side,
    distance: f64,
    /// It is 1 if the side runs to the left of the ray, and -1 otherwise.
    winding: i32,
}

impl Cap {
    pub fn new(scene: &Scene, cut: Cut) -> Self {
        let axis = cut.axis as usize;
        let tolerance = scene.tolerance;
        let crossed = scene
            .bvh
            .items_where(|bounds| (bounds.low[axis] - tolerance..=bounds.high[axis] + tolerance).contains(&cut.at));
        let loops = loops_of(&scene.geometry, crossed.into_iter(), cut, tolerance);
        let mut builder = FeatureBuilder::default();
        for Loop { line, circle, .. } in &loops {
            builder.add_line(line, *circle);
            if !line.is_closed() {
                let last = line.primitives.len() - 1;
                builder.add_corner(line.points[0], line.primitives[0]);
                builder.add_corner(line.points[last + 1], line.primitives[last]);
            }
        }
        let bounds_material = |line: &Polyline| line.is_closed() && scene.is_solid(line.primitives[0] as usize);
        let walls = loops.iter().enumerate().filter(|(_, of)| bounds_material(&of.line));
        let sides = walls.flat_map(|(loop_index, of)| {
            let primitive = of.line.primitives[0] as usize;
            let oriented_mesh =
                scene.is_oriented(primitive).then(|| scene.geometry.placement_of(primitive).primitives.start);
            of.line.sides().map(move |ends| Side { ends, loop_index, oriented_mesh })
        });
        let sides = Indexed::new(sides.collect(), |side| Extent::of(side.ends));
        Self { cut, features: builder.build(), loops, sides, tolerance }
    }

    /// If a point of the plane is in material, returns a primitive that bounds it.
    pub fn material_at(&self, point: DVec3) -> Option<usize> {
        let crossings = self.crossings(point, self.cut.normal().any_orthonormal_vector());
        // A ray leaves each loop around the point once more than it enters, and the last such loop is the innermost.
        let innermost = crossings
            .chunk_by(|a, b| a.side.loop_index == b.side.loop_index)
            .rfind(|of_loop| of_loop.len() % 2 == 1)?;
        let Loop { line, is_hole, .. } = &self.loops[innermost[0].side.loop_index];
        (!is_hole).then(|| line.primitives[0] as usize)
    }

    /// The width of the wall through a point in material: from the nearest side straight across to the other.
    pub fn wall_thickness(&self, point: DVec3) -> Option<f64> {
        let from_side = |index: usize| point - nearest_on_segment(self.sides.items[index].ends, point);
        let from_box = |bounds: &Extent| point.distance(point.clamp(bounds.low, bounds.high));
        let distance = |index: usize| {
            let offset = from_side(index);
            if self.is_buried(&self.sides.items[index], point - offset) { f64::INFINITY } else { offset.length() }
        };
        let nearest = self.sides.bvh.minimize(f64::INFINITY, from_box, distance)?;
        let across = from_side(nearest.item).try_normalize()?;
        let mut crossings = self.crossings(point, across);
        crossings.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let far_side = crossings.iter().find(|it| !self.is_buried(it.side, point + across * it.distance))?;
        Some(nearest.cost + far_side.distance)
    }

    /// Whether a side has its own mesh's material to the left and to the right of a point on it.
    fn is_buried(&self, side: &Side, point: DVec3) -> bool {
        let left = self.cut.normal().cross(side.ends[1] - side.ends[0]).normalize_or_zero();
        let has_material = |toward: DVec3| {
            let crossings = self.crossings(point + toward * CLEARANCE * self.tolerance, toward);
            let of_mesh = crossings.iter().filter(|crossing| crossing.side.oriented_mesh == side.oriented_mesh);
            of_mesh.map(|crossing| crossing.winding).sum::<i32>() != 0
        };
        side.oriented_mesh.is_some() && has_material(left) && has_material(-left)
    }

    /// Returns where a ray in the plane crosses the sides, in the order of the loops.
    fn crossings(&self, origin: DVec3, direction: DVec3) -> Vec<Crossing<'_>> {
        let left = self.cut.normal().cross(direction);
        let is_on_ray = |bounds: &Extent| {
            let reach =
                |toward: DVec3| toward.dot(DVec3::select(toward.cmpge(DVec3::ZERO), bounds.high, bounds.low) - origin);
            [direction, left, -left].into_iter().all(|toward| reach(toward) >= 0.0)
        };
        let crossing = |index: usize| {
            let side = &self.sides.items[index];
            let [from, to] = side.ends;
            let [start, end] = [from, to].map(|end| left.dot(end - origin));
            let distance = direction.dot(from.lerp(to, start / (start - end)) - origin);
            let winding = if end > 0.0 { 1 } else { -1 };
            ((start > 0.0) != (end > 0.0) && distance > 0.0).then_some(Crossing { side, distance, winding })
        };
        self.sides.bvh.items_where(is_on_ray).into_iter().filter_map(crossing).collect()
    }
}
