//! Cuts the solid cells of grids with a plane, and finds the values on the cut.

use glam::{DVec3, DVec4};

use super::cell_types::sides;
use super::cells::{Grid, Piece, size_in_cells};
use super::value::Value;

/// The bits for the two sides of the plane. A point in the plane counts as removed, so a cut along the faces between
/// two layers of cells shows the layer that is kept.
const KEPT: u8 = 1;
const REMOVED: u8 = 2;

/// What lies between two values.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blend {
    Numbers,
    Colors,
    /// There is nothing between two classes, so the nearer one is taken.
    Nearest,
}

#[derive(Clone, Copy)]
pub(crate) struct SliceCorner {
    pub position: DVec3,
    pub value: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Slicer {
    /// The equation of the plane, which is positive on the side that is removed.
    pub plane: DVec4,
    /// A point that is nearer to the plane than this is in it.
    pub tolerance: f64,
    pub blend: Blend,
}

impl Slicer {
    /// Replaces `triangles` with those that cover the cut.
    pub fn slice(self, pieces: &[Piece], triangles: &mut Vec<[SliceCorner; 3]>) {
        triangles.clear();
        // A plane along the far boundary keeps no cell, and then it shows the cells that it touches.
        for slicer in [self, Self { plane: -self.plane, ..self }] {
            if triangles.is_empty() {
                pieces.iter().for_each(|piece| slicer.slice_piece(piece, triangles));
            }
        }
    }

    #[inline]
    fn distance(self, position: DVec3) -> f64 {
        let distance = self.plane.dot(position.extend(1.0));
        if distance.abs() <= self.tolerance { 0.0 } else { distance }
    }

    fn slice_piece(self, piece: &Piece, triangles: &mut Vec<[SliceCorner; 3]>) {
        let point_sides = self.point_sides(&piece.grid);
        let mut crossings = Vec::new();
        for_each_cut_cell(&piece.grid, &point_sides, |cell| {
            if !piece.shows(cell) {
                return;
            }
            // Each face is crossed an even number of times, so the crossings pair up as the sides of the cut.
            crossings.clear();
            piece.grid.cell(cell, &mut [0; 8]).for_each_face(|corners| {
                for [from, to] in sides(corners) {
                    match [from, to].map(|point| point_sides[point as usize]) {
                        [KEPT, REMOVED] => crossings.push(self.crossing(piece, cell, [from, to])),
                        [REMOVED, KEPT] => crossings.push(self.crossing(piece, cell, [to, from])),
                        _ => {}
                    }
                }
            });
            let Some(&first) = crossings.first() else { return };
            let add_to_mean =
                |mean, (&next, count): (&SliceCorner, u32)| self.between(mean, next, 1.0 / f64::from(count));
            let centre = crossings.iter().zip(1..).fold(first, add_to_mean);
            if centre.position.is_finite() {
                let outline = crossings.chunks_exact(2).filter(|ends| ends[0].position != ends[1].position);
                triangles.extend(outline.map(|ends| [centre, ends[0], ends[1]]));
            }
        });
    }

    fn point_sides(self, grid: &Grid) -> Vec<u8> {
        let side = |position: DVec3| if self.distance(position) < 0.0 { KEPT } else { REMOVED };
        match grid {
            Grid::Unstructured { points, .. } | Grid::Curvilinear { points, .. } => {
                points.iter().copied().map(side).collect()
            }
            Grid::Rectilinear { coordinates: [columns, rows, layers], to_world } => {
                let mut point_sides = Vec::with_capacity(grid.point_count());
                for (&y, &z) in layers.iter().flat_map(|z| rows.iter().map(move |y| (y, z))) {
                    point_sides.extend(columns.iter().map(|&x| side(to_world.transform_point3(DVec3::new(x, y, z)))));
                }
                point_sides
            }
        }
    }

    /// The edge goes from its kept end to its removed one, so that all the cells around it find exactly the same point.
    fn crossing(self, piece: &Piece, cell: usize, edge: [u32; 2]) -> SliceCorner {
        let [kept, removed] = edge.map(|point| SliceCorner {
            position: piece.grid.point(point),
            value: piece.values.at(cell, point).unwrap_or(Value::MISSING),
        });
        let [inside, outside] = [kept, removed].map(|end| self.distance(end.position));
        if outside == 0.0 { removed } else { self.between(kept, removed, inside / (inside - outside)) }
    }

    fn between(self, from: SliceCorner, to: SliceCorner, share: f64) -> SliceCorner {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let value = match (self.blend, from.value.color(), to.value.color()) {
            (Blend::Numbers, ..) => Value::of_number(mix(from.value.number().into(), to.value.number().into()) as f32),
            (Blend::Colors, Some(from), Some(to)) => {
                Value::of_color([0, 1, 2].map(|channel| mix(from[channel].into(), to[channel].into()).round() as u8))
            }
            _ if share <= 0.5 => from.value,
            _ => to.value,
        };
        SliceCorner { position: from.position + (to.position - from.position) * share, value }
    }
}

/// Visits the cells that have corners on both sides of the plane. A structured grid must have three dimensions.
fn for_each_cut_cell(grid: &Grid, point_sides: &[u8], mut visit: impl FnMut(usize)) {
    let Some(size) = grid.size() else {
        let mut scratch = [0; 8];
        for cell in 0..grid.cell_count() {
            let mut found = 0;
            grid.cell(cell, &mut scratch).for_each_corner(|point| found |= point_sides[point as usize]);
            if found == KEPT | REMOVED {
                visit(cell);
            }
        }
        return;
    };
    let [columns, rows, layers] = size_in_cells(size);
    for row in 0..rows * layers {
        let first = row % rows + row / rows * size[1];
        let [a, b, c, d] = [0, 1, size[1], size[1] + 1].map(|step| &point_sides[(first + step) * size[0]..][..size[0]]);
        let found = |x: usize| a[x] | b[x] | c[x] | d[x];
        (0..columns).filter(|&x| found(x) | found(x + 1) == KEPT | REMOVED).for_each(|x| visit(row * columns + x));
    }
}
