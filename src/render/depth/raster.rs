//! Filling triangles' samples, a bunch at a time.

mod large;
mod small;
mod sorting;

use small::Planes;
use sorting::Sorting;

use super::{Grid, Region, Samples};
use crate::mesh::Triangle;
use crate::render::lanes::*;
use crate::render::lens::Spot;

/// As many triangles as a mask has bits.
pub(super) const BUNCH: usize = 64;

/// A value for each triangle of a bunch.
type Each = [i32; BUNCH];

/// Twice the signed area of the triangle from `a` to `b` to a position.
#[inline]
pub(super) fn twice_area(a: Spot, b: Spot, x: i64, y: i64) -> i64 {
    i64::from(b.x - a.x) * (y - i64::from(a.y)) - i64::from(b.y - a.y) * (x - i64::from(a.x))
}

/// How many bits of `mask` are set below bit `at`.
#[inline(always)]
fn rank(mask: u64, at: usize) -> i32 {
    (mask & ((1 << at) - 1)).count_ones() as i32
}

/// Samples on an edge are filled from both sides, so a mesh has no cracks.
pub(super) struct Raster {
    grid: Grid,
    planes: Box<Planes>,
    /// The samples that may have been filled.
    pub covered: Region,
}

impl Default for Raster {
    fn default() -> Self {
        Self { grid: Grid::default(), planes: Box::new(Planes::EMPTY), covered: Default::default() }
    }
}

impl Raster {
    pub fn begin(&mut self, grid: Grid) {
        (self.grid, self.covered) = (grid, Region::default());
    }

    /// Fills a `bunch` of triangles on `spots`, and adds those that may cover a sample to `faces`, with their corners
    /// numbered from `first_spot`. Returns a bit for each that is left out, as a corner of it has no spot.
    pub fn fill(
        &mut self,
        bunch: &[Triangle],
        spots: &[Spot],
        first_spot: u32,
        samples: &mut Samples,
        faces: &mut Vec<Triangle>,
    ) -> u64 {
        let width = self.grid.width;
        let first_face = faces.len() as i32;
        let Sorting { spotless, small, large, .. } = vectorised!(simd => {
            let mut sorting = Sorting::of(simd, bunch, spots, self.grid, &mut self.planes);
            if sorting.is_hidden(simd, &samples.nearness, width) {
                (sorting.small, sorting.large) = (0, 0);
            }
            self.covered = self.covered.and(&sorting.region);
            let Sorting { small, narrow, low, .. } = sorting;
            // Those of one shape together, so that the processor can foresee the length of their loops.
            for at in SetBits(small & narrow & low) {
                self.planes.fill_narrow(simd, at, 1, first_face + rank(small, at), width, samples);
            }
            for at in SetBits(small & narrow & !low) {
                self.planes.fill_narrow(simd, at, self.planes.rows(at), first_face + rank(small, at), width, samples);
            }
            for at in SetBits(small & !narrow) {
                self.planes.fill_wide(simd, at, first_face + rank(small, at), width, samples);
            }
            sorting
        });
        let renumbered = |[a, b, c]: Triangle| [first_spot + a, first_spot + b, first_spot + c];
        faces.extend(SetBits(small).map(|at| renumbered(bunch[at])));
        for at in SetBits(large) {
            large::fill(self.grid, samples, bunch[at].map(|corner| spots[corner as usize]), faces.len() as i32);
            faces.push(renumbered(bunch[at]));
        }
        spotless
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::amiga::Pixel;
    use crate::render::lens::SUBPIXELS;

    const GRID: Grid = Grid { corner: Pixel { x: -3, y: 2 }, width: 45, height: 30 };

    /// Of any size up to twice the grid's, on or off it, with corners on samples and between them.
    fn triangle() -> impl Strategy<Value = [Spot; 3]> {
        let corner = (-1000..1000i64, -1000..1000i64, 0..1000i64);
        (-10..55i64, -5..40i64, 0..5u32, prop::sample::select(&[1i64, SUBPIXELS]))
            .prop_flat_map(move |place| (Just(place), [corner.clone(), corner.clone(), corner.clone()], 0..19u32))
            .prop_map(|((x, y, size, grain), corners, steepness)| {
                let along = |middle: i64, offset: i64| (middle * SUBPIXELS + (offset << size) / 2) / grain * grain;
                corners.map(|(right, down, rise)| {
                    Spot::narrow([along(x, right), along(y, down), 9000 + (rise << steepness)])
                })
            })
    }

    /// The nearness of a triangle at a sample that it covers, and by how much that may be off.
    fn exact([a, b, c]: [Spot; 3], at: usize) -> Option<(f64, f64)> {
        let (x, y) = (i64::from(GRID.pixel(at).x) * SUBPIXELS, i64::from(GRID.pixel(at).y) * SUBPIXELS);
        let weights = [twice_area(b, c, x, y), twice_area(c, a, x, y), twice_area(a, b, x, y)];
        let area: i64 = weights.iter().sum();
        let nearness = [a, b, c].map(|corner| f64::from(corner.nearness));
        let sum: f64 = weights.iter().zip(nearness).map(|(&weight, nearness)| weight as f64 * nearness).sum();
        (area != 0 && weights.iter().all(|weight| weight * area.signum() >= 0))
            .then(|| (sum / area as f64, 40.0 + nearness.into_iter().fold(0.0, f64::max) / 10_000.0))
    }

    proptest! {
        #[test]
        fn each_sample_gets_the_nearest_triangle_over_it(triangles in prop::collection::vec(triangle(), 1..150)) {
            let (mut raster, mut samples, mut faces) = (Raster::default(), Samples::default(), Vec::new());
            samples.make_room(GRID);
            raster.begin(GRID);
            let indices = Vec::from_iter((0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]));
            // Short bunches too, which others are more likely to hide.
            for bunch in indices.chunks(1 + triangles.len() % BUNCH) {
                prop_assert_eq!(raster.fill(bunch, triangles.as_flattened(), 0, &mut samples, &mut faces), 0);
            }
            for (at, &nearness) in samples.nearness.iter().enumerate() {
                let over = || triangles.iter().filter_map(|&triangle| exact(triangle, at)).filter(|_| at / GRID.width < GRID.height);
                prop_assert_eq!(nearness != 0, over().next().is_some(), "at {}", at);
                if nearness != 0 {
                    let face = triangles[faces[samples.faces[at] as usize][0] as usize / 3];
                    let (own, error) = exact(face, at).expect("its face covers it");
                    prop_assert!((f64::from(nearness) - own).abs() <= error, "{} for {}", nearness, own);
                    prop_assert!(over().all(|(other, error)| other - error <= f64::from(nearness)));
                    let Region { columns, rows } = &raster.covered;
                    prop_assert!(columns.contains(&(at % GRID.width)) && rows.contains(&(at / GRID.width)));
                }
            }
        }
    }
}
