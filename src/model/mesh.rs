use super::polygons::{self, Sides};
use super::{Ranked, Spheres, edges};
use crate::math::Point;

/// Two indices into [`Mesh::points`].
pub(crate) type Edge = [u32; 2];
pub(crate) type Triangle = [u32; 3];

/// Faces, lines and dots as a file lists them, by the indices of their points.
#[derive(Default)]
pub(crate) struct Elements {
    /// A polygon is a fan of these, until its points are known and it can be cut properly.
    pub triangles: Vec<Triangle>,
    pub(super) sides: Vec<Sides>,
    pub lines: Vec<Edge>,
    pub dots: Vec<u32>,
    pub armature: Vec<Edge>,
}

impl Elements {
    /// One corner makes a dot, and two a line.
    #[inline]
    pub fn polygon(&mut self, corners: &[u32]) {
        match *corners {
            [] => {}
            [dot] => self.dots.push(dot),
            [from, to] => self.lines.push([from, to]),
            [a, b, c] => {
                self.triangles.push([a, b, c]);
                self.sides.push(Sides::TRIANGLE);
            }
            [first, ..] => {
                for next in 2..corners.len() {
                    self.triangles.push([first, corners[next - 1], corners[next]]);
                    self.sides.push(Sides::of([0, next - 1, next], corners.len()));
                }
            }
        }
    }

    pub fn polyline(&mut self, points: &[u32]) {
        self.lines.extend(points.windows(2).map(|pair| [pair[0], pair[1]]));
    }

    /// Skips the repeated corners that join one strip to the next.
    pub fn strip(&mut self, points: &[u32]) {
        for corners in points.windows(3).filter(|c| c[0] != c[1] && c[1] != c[2] && c[0] != c[2]) {
            self.polygon(corners);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty() && self.lines.is_empty() && self.dots.is_empty()
    }

    /// Every use of a point: by triangles first.
    pub fn indices(&mut self) -> impl Iterator<Item = &mut u32> {
        let lines = self.lines.as_flattened_mut().iter_mut().chain(self.armature.as_flattened_mut());
        self.triangles.as_flattened_mut().iter_mut().chain(lines).chain(&mut self.dots)
    }
}

/// Geometry in flat arrays, ready to draw.
#[derive(Default)]
pub(crate) struct Mesh {
    pub points: Vec<Point>,
    /// What moves each point: the index of its part in a scene, or of its bond in a rig. Empty for a still model.
    pub bonds: Vec<u32>,
    /// They hide what is behind them, whichever way they are wound.
    pub triangles: Vec<Triangle>,
    /// Loose lines in the file's order, then borders and creases, by the size of the drawing that each is a part of.
    pub features: Ranked,
    /// The other edges of the file's polygons.
    pub smooth: Vec<Edge>,
    /// Edges of either kind where the surface curves so tightly that it may be a thin rod, by their curvature.
    pub tight: Ranked,
    pub dots: Vec<u32>,
    /// The skeleton that the faces were made up for, if they were. As a wireframe, the model is this alone.
    pub armature: Vec<Edge>,
    /// The usual distance between neighbouring edges on the surface.
    pub spacing: f64,
    pub spheres: Spheres,
}

impl Mesh {
    /// Every index in `elements` must be that of one of `points`.
    pub fn new(points: Vec<Point>, bonds: Vec<u32>, mut elements: Elements) -> Self {
        polygons::cut_concave(&points, &mut elements);
        polygons::drop_collapsed(&mut elements);
        let Elements { triangles, sides, lines, dots, armature } = elements;
        let mut mesh = Self { points, bonds, triangles, dots, armature, ..Self::default() };
        edges::find(&mut mesh, &sides, lines);
        mesh
    }

    pub fn element_count(&self) -> usize {
        self.triangles.len() + self.features.all().len() + self.dots.len()
    }

    pub fn edge_count(&self) -> usize {
        self.features.all().len() + self.smooth.len()
    }
}
