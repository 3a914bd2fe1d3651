//! How bright the surface is, for eight samples at a time.
//!
//! Normals come from the depth buffer. Inverse depth is linear across a flat face, so its tone is even in any projection.

use crate::render::camera::frame_camera::ProjectionMode;
use crate::render::context::FrameContext;
use crate::render::depth::surface::{DepthDeltas, Surface};
use crate::render::geometry::screen::SUBPIXELS;
use crate::render::simd::*;

/// Toward the light, from the upper left of the eye: right, down and near. Its length is 64.
const LIGHT: [i32; 3] = [-24, -42, 42];
/// The tone out of 256 is the first of these, and the second times the square of the cosine. Lines stay brighter than
/// any face.
const AMBIENT: i32 = 14;
const DIFFUSE: i32 = 186;
/// The tone lost for each pixel of depth by which a sample lies below those about it, and the most that can be.
const CAVITY: i32 = 90;
const DEEPEST_CAVITY: i32 = 110;
/// Facets are smoothed if they are between about twice these in pixels. The dither hides narrower ones.
const NARROWEST_FACET: usize = 3;
const WIDEST_FACET: usize = 16;

/// Rises are scaled so that the depth of a pixel has at most this many bits, and cut off at this, so that their
/// products fit.
const PIXEL_BITS: u32 = 9;
const STEEPEST: i32 = 1 << 14;
/// The same for the parts of a normal.
const LONGEST: i32 = 1500;

/// What turns steps in inverse depth into tones, in one frame.
pub(super) struct Lighting {
    pixel: DepthDeltas,
    /// Where the eye's axis meets the grid, and 2¹⁶ over the focal length. Parallel lines of sight have zero.
    axis: [i32; 2],
    per_focal: i32,
    /// Pixels down to a unit over pixels across, of 256.
    rows_per_column: i32,
    /// Half the width of a facet in pixels, and 4096 over that.
    facet: usize,
    per_facet: i32,
    /// How far from a sample a cavity is looked for, and the tone that each pixel of its depth costs, of 256.
    reach: usize,
    cavity: i32,
}

/// Eight samples in a row.
struct Patch<'a, S: Simd> {
    simd: S,
    inverse_depth: &'a [i32],
    first: usize,
    here: Lanes<S>,
    /// Differences in inverse depth are shifted down by this.
    shift: u32,
    /// The depth of a pixel, shifted likewise.
    pixel: Lanes<S>,
}

/// Across or down from a patch.
#[derive(Clone, Copy)]
struct Way<S: Simd> {
    stride: usize,
    /// How many samples there are on the side that has fewer.
    room: Lanes<S>,
}

impl Lighting {
    pub fn new(frame: &FrameContext, surface: &Surface) -> Self {
        let (camera, corner) = (frame.camera, surface.grid.corner);
        let facet = ((0.6 * frame.subject.spacing * camera.scale) as usize).min(WIDEST_FACET);
        let reach = ((camera.radius * camera.scale / 24.0) as usize).clamp(2, 12);
        let from_corner = |axis: f64, corner: i32| axis.clamp(-1e4, 1e4) as i32 - corner;
        Self {
            pixel: surface.depth_deltas(SUBPIXELS),
            axis: [from_corner(camera.axis.x, corner.x), from_corner(camera.axis.y, corner.y)],
            per_focal: if camera.mode == ProjectionMode::Orthographic {
                0
            } else {
                (65536.0 / camera.focal.x.max(1.0)) as i32
            },
            rows_per_column: (-256.0 * camera.focal.y / camera.focal.x) as i32,
            facet,
            per_facet: 4096 / facet.max(1) as i32,
            reach,
            cavity: 256 * CAVITY / reach as i32,
        }
    }

    /// Whether the tone of each sample from `column` on is above its threshold.
    #[inline(always)]
    pub fn is_brighter<S: Simd>(
        &self,
        simd: S,
        surface: &Surface,
        column: i32,
        row: usize,
        thresholds: Lanes<S>,
    ) -> Mask<S> {
        let grid = surface.grid;
        let first = (row * grid.width).wrapping_add_signed(column as isize);
        let here = load(simd, surface.inverse_depth, first);
        let pixel = self.pixel.at(here);
        let deepest = max_lane(pixel).max(1);
        let shift = (deepest.ilog2() + 1).saturating_sub(PIXEL_BITS);
        let patch = Patch { simd, inverse_depth: surface.inverse_depth, first, here, shift, pixel: pixel >> shift };

        let columns = ascending_from(simd, column);
        let across = Way { stride: 1, room: columns.min(grid.width as i32 - 1 - columns) };
        // A patch that begins left of the grid has its first lanes in the row above.
        let rows_above = row - usize::from(column < 0);
        let down = Way { stride: grid.width, room: Lanes::splat(simd, rows_above.min(grid.height - 1 - row) as i32) };
        let (rise_across, rise_down) = (self.smoothed_rise(&patch, across), self.smoothed_rise(&patch, down));
        // Of 1024: how far each line of sight is from the axis.
        let sight_across = clamp(((columns - self.axis[0]) * self.per_focal) >> 6, 1 << 14);
        let sight_down = (((row as i32 - self.axis[1]) * self.per_focal) >> 6).clamp(-1 << 14, 1 << 14);
        let off_axis = (rise_across * sight_across + rise_down * sight_down) >> 10;
        let (x, y, z) = (-rise_across, (-rise_down * self.rows_per_column) >> 8, patch.pixel + patch.pixel - off_axis);

        let is_long = abs(x).max(abs(y)).max(abs(z)).simd_gt(LONGEST);
        let (x, y, z) = (shortened(is_long, x), shortened(is_long, y), shortened(is_long, z));
        let facing = ((x * LIGHT[0] + y * LIGHT[1] + z * LIGHT[2]) >> 6).max(0);
        let needed = thresholds - AMBIENT + self.cavity(&patch, across, down, deepest >> shift);
        (facing * facing * DIFFUSE).simd_gt(needed.min(256) * (x * x + y * y + z * z).max(1))
    }

    /// Twice the rise over a pixel. It is taken over the width of a facet where the surface only bends, so that what is
    /// meant to be round looks it.
    #[inline(always)]
    fn smoothed_rise<S: Simd>(&self, patch: &Patch<S>, Way { stride, room }: Way<S>) -> Lanes<S> {
        // From both sides where they agree, and else from the one that is no step.
        let (before, after) = patch.around(stride);
        let (before, after) = (patch.scaled(patch.here - before), patch.scaled(after - patch.here));
        let gentler = abs(before).simd_lt(abs(after)).select(before, after);
        let own = abs(before - after).simd_lt(patch.pixel).select(before + after, gentler + gentler);
        let own = clamp(own, STEEPEST);
        let has_room = room.simd_ge(self.facet as i32);
        if self.facet < NARROWEST_FACET || has_room.all_false() {
            return own;
        }
        let ((start, end), (second, last_but_one)) =
            (patch.around(self.facet * stride), patch.around((self.facet - 1) * stride));
        let wide = clamp((clamp((end - start) >> patch.shift, 1 << 19) * self.per_facet) >> 12, STEEPEST);
        let (at_start, at_end) = (patch.scaled(second - start), patch.scaled(end - last_but_one));
        let only_bends =
            patch.bends(own, wide) & patch.bends(own, at_start + at_start) & patch.bends(own, at_end + at_end);
        (has_room & only_bends).select(wide, own)
    }

    /// The tone that a hollow takes away: none on a plane or a bulge. `pixel` is the depth of one.
    #[inline(always)]
    fn cavity<S: Simd>(&self, patch: &Patch<S>, across: Way<S>, down: Way<S>, pixel: i32) -> Lanes<S> {
        let (none, has_room) = (Lanes::splat(patch.simd, 0), across.room.min(down.room).simd_ge(self.reach as i32));
        if has_room.all_false() {
            return none;
        }
        let depth = patch.hollow(self.reach * across.stride) + patch.hollow(self.reach * down.stride);
        has_room.select(((depth * (16 * self.cavity / pixel)) >> 12).min(DEEPEST_CAVITY), none)
    }
}

impl<S: Simd> Patch<'_, S> {
    #[inline(always)]
    fn around(&self, distance: usize) -> (Lanes<S>, Lanes<S>) {
        let line = &self.inverse_depth[self.first - distance..][..2 * distance + LANES];
        (load(self.simd, line, 0), load(self.simd, line, 2 * distance))
    }

    #[inline(always)]
    fn scaled(&self, difference: Lanes<S>) -> Lanes<S> {
        clamp(difference >> self.shift, STEEPEST)
    }

    /// Whether the tangent of the angle between two slopes is under a half.
    #[inline(always)]
    fn bends(&self, own: Lanes<S>, other: Lanes<S>) -> Mask<S> {
        ((self.pixel << 2) * (abs(other - own) - self.pixel)).simd_lt(own * other)
    }

    /// By how much the samples so far to either side are nearer, together.
    #[inline(always)]
    fn hollow(&self, distance: usize) -> Lanes<S> {
        let (before, after) = self.around(distance);
        (((before - self.here) + (after - self.here)) >> self.shift).max(0).min(self.pixel << 4)
    }
}

#[inline(always)]
fn shortened<S: Simd>(is_long: Mask<S>, part: Lanes<S>) -> Lanes<S> {
    clamp(is_long.select(part >> 4, part), LONGEST)
}
