//! Rasterises triangles into the depth buffer, a packet at a time.
//!
//! Each packet is classified first. Small triangles are then filled with SIMD in 32 bits, and the rest in 64 bits.

mod classification;
mod large;
pub(super) mod packet;
mod small;

use super::grid::{Grid, Region};
use super::samples::Samples;
use crate::mesh::Triangle;
use crate::render::geometry::screen::ScreenVertex;
use crate::render::simd::*;
use classification::Classification;
use small::Planes;

/// Counts how many bits of `mask` are set below bit `at`.
#[inline(always)]
fn rank(mask: u64, at: usize) -> i32 {
    (mask & ((1 << at) - 1)).count_ones() as i32
}

/// Fills triangles into the samples. A sample on an edge is filled from both sides, so a mesh has no cracks.
pub(super) struct Rasteriser {
    grid: Grid,
    planes: Box<Planes>,
    /// The samples that may have been filled.
    pub covered: Region,
}

impl Default for Rasteriser {
    fn default() -> Self {
        Self { grid: Grid::default(), planes: Box::new(Planes::EMPTY), covered: Default::default() }
    }
}

impl Rasteriser {
    pub fn begin(&mut self, grid: Grid) {
        self.grid = grid;
        self.covered = Region::default();
    }

    /// Fills a `packet` of triangles that index `screen_vertices`. Those that may cover a sample are added to `faces`,
    /// with `base_vertex` added to their indices. Returns a bit for each triangle that was skipped because it needs
    /// clipping.
    pub fn fill(
        &mut self,
        packet: &[Triangle],
        screen_vertices: &[ScreenVertex],
        base_vertex: u32,
        samples: &mut Samples,
        faces: &mut Vec<Triangle>,
    ) -> u64 {
        let width = self.grid.width;
        let first_face = faces.len() as i32;
        let Classification { needs_clipping, small, large, .. } = vectorised!(simd => {
            let mut classification = Classification::of(simd, packet, screen_vertices, self.grid, &mut self.planes);
            if classification.is_hidden(simd, &samples.inverse_depth, width) {
                classification.small = 0;
                classification.large = 0;
            }
            self.covered = self.covered.union(&classification.region);
            let Classification { small, narrow, short, .. } = classification;
            // Triangles of one shape are filled together, so that the processor can predict the lengths of the loops.
            for at in SetBits(small & narrow & short) {
                self.planes.fill_narrow(simd, at, 1, first_face + rank(small, at), width, samples);
            }
            for at in SetBits(small & narrow & !short) {
                self.planes.fill_narrow(simd, at, self.planes.rows(at), first_face + rank(small, at), width, samples);
            }
            for at in SetBits(small & !narrow) {
                self.planes.fill_wide(simd, at, first_face + rank(small, at), width, samples);
            }
            classification
        });
        let renumbered = |[a, b, c]: Triangle| [base_vertex + a, base_vertex + b, base_vertex + c];
        faces.extend(SetBits(small).map(|at| renumbered(packet[at])));
        for at in SetBits(large) {
            large::fill(
                self.grid,
                samples,
                packet[at].map(|corner| screen_vertices[corner as usize]),
                faces.len() as i32,
            );
            faces.push(renumbered(packet[at]));
        }
        needs_clipping
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::amiga::Pixel;
    use crate::render::depth::raster::packet::PACKET_SIZE;
    use crate::render::geometry::screen::{SUBPIXELS, twice_area};
    use crate::test_support::seeded::seeded;

    const GRID: Grid = Grid { corner: Pixel { x: -3, y: 2 }, width: 45, height: 30 };

    /// Generates triangles of any size up to twice the grid's, on or off it, with corners on samples and between them.
    fn triangle() -> impl Strategy<Value = [ScreenVertex; 3]> {
        let corner = (-1000..1000i64, -1000..1000i64, 0..1000i64);
        (-10..55i64, -5..40i64, 0..5u32, prop::sample::select(&[1i64, SUBPIXELS]))
            .prop_flat_map(move |place| (Just(place), [corner.clone(), corner.clone(), corner.clone()], 0..19u32))
            .prop_map(|((x, y, size, snap), corners, steepness)| {
                let along = |middle: i64, offset: i64| (middle * SUBPIXELS + (offset << size) / 2) / snap * snap;
                corners.map(|(right, down, rise)| {
                    ScreenVertex::narrow([along(x, right), along(y, down), 9000 + (rise << steepness)])
                })
            })
    }

    /// Returns the inverse depth of a triangle at a sample that it covers, and the error that is allowed in it.
    fn exact([a, b, c]: [ScreenVertex; 3], at: usize) -> Option<(f64, f64)> {
        let (x, y) = (i64::from(GRID.pixel(at).x) * SUBPIXELS, i64::from(GRID.pixel(at).y) * SUBPIXELS);
        let weights = [twice_area(b, c, x, y), twice_area(c, a, x, y), twice_area(a, b, x, y)];
        let area: i64 = weights.iter().sum();
        let inverse_depth = [a, b, c].map(|corner| f64::from(corner.inverse_depth));
        let sum: f64 =
            weights.iter().zip(inverse_depth).map(|(&weight, inverse_depth)| weight as f64 * inverse_depth).sum();
        (area != 0 && weights.iter().all(|weight| weight * area.signum() >= 0))
            .then(|| (sum / area as f64, 40.0 + inverse_depth.into_iter().fold(0.0, f64::max) / 10_000.0))
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn each_sample_gets_the_nearest_triangle_over_it(triangles in prop::collection::vec(triangle(), 1..150)) {
            let mut rasteriser = Rasteriser::default();
            let mut samples = Samples::default();
            let mut faces = Vec::new();
            samples.resize_for(GRID);
            rasteriser.begin(GRID);
            let indices: Vec<_> = (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
            // The packet size varies, because a short packet is more likely to be hidden by others.
            for packet in indices.chunks(1 + triangles.len() % PACKET_SIZE) {
                prop_assert_eq!(rasteriser.fill(packet, triangles.as_flattened(), 0, &mut samples, &mut faces), 0);
            }
            for (at, &inverse_depth) in samples.inverse_depth.iter().enumerate() {
                let is_on_grid = at / GRID.width < GRID.height;
                let covering = || triangles.iter().filter_map(|&triangle| exact(triangle, at)).filter(|_| is_on_grid);
                prop_assert_eq!(inverse_depth != 0, covering().next().is_some(), "at {}", at);
                if inverse_depth != 0 {
                    let face = triangles[faces[samples.faces[at] as usize][0] as usize / 3];
                    let (own, error) = exact(face, at).expect("its face covers it");
                    prop_assert!((f64::from(inverse_depth) - own).abs() <= error, "{} for {}", inverse_depth, own);
                    prop_assert!(covering().all(|(other, error)| other - error <= f64::from(inverse_depth)));
                    let Region { columns, rows } = &rasteriser.covered;
                    prop_assert!(columns.contains(&(at % GRID.width)) && rows.contains(&(at / GRID.width)));
                }
            }
        }
    }
}
