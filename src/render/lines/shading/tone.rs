//! Computes the tone (the brightness, out of 256) of the surface for eight samples at a time.
//!
//! The tone is an ambient term, plus a diffuse term that follows the squared cosine of the angle to the light, minus a
//! darkening in cavities, which is a cheap form of screen-space ambient occlusion.
//!
//! Normals are reconstructed from the slopes of the depth buffer. Inverse depth is linear across a flat face, so the
//! face has an even tone in any projection. Slopes are central differences: twice the change over one pixel.
//! Everything is in 32-bit fixed point, so values are shifted and clamped to keep their products from overflowing.

use crate::render::camera::frame_camera::ProjectionMode;
use crate::render::context::FrameContext;
use crate::render::depth::surface::{DepthDeltas, Surface};
use crate::render::geometry::screen::SUBPIXELS;
use crate::render::simd::*;

/// The direction toward the light, which is above and to the left of the eye. The axes point right, down and toward
/// the eye. The length is 64, so that a shift by 6 normalises a dot product.
const LIGHT: [i32; 3] = [-24, -42, 42];
/// The tone of a face that is turned away from the light. It is just above the lowest dither threshold, so that such
/// a face still has a few dots.
const AMBIENT: i32 = 14;
/// The tone that is added to a face that points at the light. The total is well under 256, so that lines stay
/// brighter than any face.
const DIFFUSE: i32 = 186;

/// The tone that is lost when the concavity at a sample equals the cavity radius. More would show folds more
/// strongly, but would hide the lighting inside them.
const CAVITY_DARKENING: i32 = 90;
/// The most tone that a cavity can lose. It is less than `DIFFUSE`, so that a well-lit cavity does not turn black.
const MAX_CAVITY_DARKENING: i32 = 110;
/// The model's radius in cavity radii. A larger number darkens finer folds and misses broader ones.
const CAVITY_RADII_PER_MODEL_RADIUS: f64 = 24.0;
/// The limits of the cavity radius, in pixels. A small radius mostly measures noise, and a large one leaves a wide
/// border of the window where cavities cannot be measured.
const MIN_CAVITY_RADIUS: usize = 2;
const MAX_CAVITY_RADIUS: usize = 12;

/// The facet radius as a fraction of the spacing of edges. A little over a half reaches into the neighbouring facets.
const FACET_RADIUS_PER_SPACING: f64 = 0.6;
/// Facets with a smaller radius, in pixels, are not smoothed, because the dither hides them.
const MIN_FACET_RADIUS: usize = 3;
/// Smoothing reaches no further than this many pixels, so that large flat faces still look flat.
const MAX_FACET_RADIUS: usize = 16;

/// Differences in inverse depth are shifted down until one pixel of depth fits in this many bits.
const PIXEL_DEPTH_BITS: u32 = 9;
/// Slopes are clamped to this, so that the product of two fits in 32 bits.
const MAX_SLOPE: i32 = 1 << 14;
/// The components of a normal are clamped to this, so that 256 times its squared length fits in 32 bits.
const MAX_NORMAL_COMPONENT: i32 = 1500;

/// The values that turn differences in inverse depth into tones during one frame.
pub(super) struct Lighting {
    /// The change in inverse depth over a depth equal to the width of one pixel.
    pixel_depth: DepthDeltas,
    /// The column and row at which the optical axis meets the grid.
    axis: [i32; 2],
    /// 2¹⁶ divided by the focal length, or zero in an orthographic projection.
    inverse_focal: i32,
    /// The ratio of the vertical scale to the horizontal scale, in units of 1/256.
    rows_per_column: i32,
    /// About half the width of a typical facet, in pixels.
    facet_radius: usize,
    /// 4096 divided by `facet_radius`.
    inverse_facet_radius: i32,
    /// The distance, in pixels, to the neighbours with which a sample is compared to find a cavity.
    cavity_radius: usize,
    /// The tone that is lost for each pixel of concavity, in units of 1/256.
    cavity_gain: i32,
}

/// Eight consecutive samples of one row of the depth buffer.
struct Patch<'a, S: Simd> {
    simd: S,
    /// The whole depth buffer.
    inverse_depth: &'a [i32],
    /// The index of the first of the eight samples.
    first: usize,
    /// The inverse depths of the eight samples.
    centre: Lanes<S>,
    /// Differences in inverse depth are shifted down by this many bits.
    shift: u32,
    /// The change in inverse depth over one pixel of depth, shifted down by `shift`.
    pixel_depth: Lanes<S>,
}

/// The horizontal or the vertical direction through a patch.
#[derive(Clone, Copy)]
struct Direction<S: Simd> {
    /// The difference between the indices of neighbouring samples.
    stride: usize,
    /// The distance from each sample to the nearer border of the grid in this direction.
    samples_to_border: Lanes<S>,
}

impl Lighting {
    pub fn new(frame: &FrameContext, surface: &Surface) -> Self {
        let camera = frame.camera;
        let corner = surface.grid.corner;
        let facet_radius =
            ((FACET_RADIUS_PER_SPACING * frame.subject.spacing * camera.scale) as usize).min(MAX_FACET_RADIUS);
        let cavity_radius = ((camera.radius * camera.scale / CAVITY_RADII_PER_MODEL_RADIUS) as usize)
            .clamp(MIN_CAVITY_RADIUS, MAX_CAVITY_RADIUS);
        // The axis can be far outside the window, so it is clamped to keep later products in range.
        let from_corner = |axis: f64, corner: i32| axis.clamp(-1e4, 1e4) as i32 - corner;
        Self {
            pixel_depth: surface.depth_deltas(SUBPIXELS),
            axis: [from_corner(camera.axis.x, corner.x), from_corner(camera.axis.y, corner.y)],
            inverse_focal: if camera.mode == ProjectionMode::Orthographic {
                0
            } else {
                (65536.0 / camera.focal.x.max(1.0)) as i32
            },
            rows_per_column: (-256.0 * camera.focal.y / camera.focal.x) as i32,
            facet_radius,
            inverse_facet_radius: 4096 / facet_radius.max(1) as i32,
            cavity_radius,
            cavity_gain: 256 * CAVITY_DARKENING / cavity_radius as i32,
        }
    }

    /// Tests whether the tone of each of the eight samples that start at `column` is above its dither threshold.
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
        let centre = load(simd, surface.inverse_depth, first);
        let pixel_depth = self.pixel_depth.at(centre);
        let max_pixel_depth = max_lane(pixel_depth).max(1);
        let shift = (max_pixel_depth.ilog2() + 1).saturating_sub(PIXEL_DEPTH_BITS);
        let patch = Patch {
            simd,
            inverse_depth: surface.inverse_depth,
            first,
            centre,
            shift,
            pixel_depth: pixel_depth >> shift,
        };

        let columns = ascending_from(simd, column);
        let across = Direction { stride: 1, samples_to_border: columns.min(grid.width as i32 - 1 - columns) };
        // A patch that begins left of the grid has its first lanes in the row above.
        let rows_above = row - usize::from(column < 0);
        let down = Direction {
            stride: grid.width,
            samples_to_border: Lanes::splat(simd, rows_above.min(grid.height - 1 - row) as i32),
        };
        let slope_across = self.smoothed_slope(&patch, across);
        let slope_down = self.smoothed_slope(&patch, down);

        // In perspective, the normal also depends on the line of sight. These are the tangents of its angles from the
        // optical axis, in units of 1/1024.
        let sight_across = clamp(((columns - self.axis[0]) * self.inverse_focal) >> 6, 1 << 14);
        let sight_down = (((row as i32 - self.axis[1]) * self.inverse_focal) >> 6).clamp(-1 << 14, 1 << 14);
        let off_axis = (slope_across * sight_across + slope_down * sight_down) >> 10;

        // This is the normal, which is not of unit length.
        let x = -slope_across;
        let y = (-slope_down * self.rows_per_column) >> 8;
        let z = patch.pixel_depth + patch.pixel_depth - off_axis;

        let is_long = abs(x).max(abs(y)).max(abs(z)).simd_gt(MAX_NORMAL_COMPONENT);
        let x = shortened(is_long, x);
        let y = shortened(is_long, y);
        let z = shortened(is_long, z);

        // The test is `DIFFUSE * cosine² > min_diffuse`. Both sides are multiplied by the normal's squared length,
        // which avoids a square root and a division.
        let scaled_cosine = ((x * LIGHT[0] + y * LIGHT[1] + z * LIGHT[2]) >> 6).max(0);
        let min_diffuse = thresholds - AMBIENT + self.cavity_darkening(&patch, across, down, max_pixel_depth >> shift);
        (scaled_cosine * scaled_cosine * DIFFUSE).simd_gt(min_diffuse.min(256) * (x * x + y * y + z * z).max(1))
    }

    /// Returns the slope in one direction. Where the surface bends only gently, the slope is averaged over the width of
    /// a facet, so that a coarse mesh of a round object looks round. Creases stay sharp.
    #[inline(always)]
    fn smoothed_slope<S: Simd>(
        &self,
        patch: &Patch<S>,
        Direction { stride, samples_to_border }: Direction<S>,
    ) -> Lanes<S> {
        // Use both one-sided differences where they agree. Otherwise one of them may cross a step in depth, so use the
        // smaller one twice.
        let (before, after) = patch.around(stride);
        let before = patch.scaled(patch.centre - before);
        let after = patch.scaled(after - patch.centre);
        let gentler = abs(before).simd_lt(abs(after)).select(before, after);
        let local = abs(before - after).simd_lt(patch.pixel_depth).select(before + after, gentler + gentler);
        let local = clamp(local, MAX_SLOPE);
        let is_in_bounds = samples_to_border.simd_ge(self.facet_radius as i32);
        if self.facet_radius < MIN_FACET_RADIUS || is_in_bounds.all_false() {
            return local;
        }
        let (start, end) = patch.around(self.facet_radius * stride);
        let (second, last_but_one) = patch.around((self.facet_radius - 1) * stride);
        let wide = clamp((clamp((end - start) >> patch.shift, 1 << 19) * self.inverse_facet_radius) >> 12, MAX_SLOPE);
        // The average is used only if it, and the slopes at both ends of its span, are close to the local slope.
        let at_start = patch.scaled(second - start);
        let at_end = patch.scaled(end - last_but_one);
        let is_smooth = patch.is_gentle_bend(local, wide)
            & patch.is_gentle_bend(local, at_start + at_start)
            & patch.is_gentle_bend(local, at_end + at_end);
        (is_in_bounds & is_smooth).select(wide, local)
    }

    /// Returns the tone that is lost in a cavity, which is zero on a flat or convex surface. `pixel_depth` is the
    /// largest value of that field in the patch.
    #[inline(always)]
    fn cavity_darkening<S: Simd>(
        &self,
        patch: &Patch<S>,
        across: Direction<S>,
        down: Direction<S>,
        pixel_depth: i32,
    ) -> Lanes<S> {
        let none = Lanes::splat(patch.simd, 0);
        let is_in_bounds = across.samples_to_border.min(down.samples_to_border).simd_ge(self.cavity_radius as i32);
        if is_in_bounds.all_false() {
            return none;
        }
        let depth =
            patch.concavity(self.cavity_radius * across.stride) + patch.concavity(self.cavity_radius * down.stride);
        is_in_bounds.select(((depth * (16 * self.cavity_gain / pixel_depth)) >> 12).min(MAX_CAVITY_DARKENING), none)
    }
}

impl<S: Simd> Patch<'_, S> {
    /// Loads the samples whose indices are `distance` before and after those of the patch.
    #[inline(always)]
    fn around(&self, distance: usize) -> (Lanes<S>, Lanes<S>) {
        let line = &self.inverse_depth[self.first - distance..][..2 * distance + LANES];
        (load(self.simd, line, 0), load(self.simd, line, 2 * distance))
    }

    /// Brings a difference in inverse depth to the scale and range of a slope.
    #[inline(always)]
    fn scaled(&self, difference: Lanes<S>) -> Lanes<S> {
        clamp(difference >> self.shift, MAX_SLOPE)
    }

    /// Tests whether the angle between two slopes has a tangent under 1/2, which is about 27 degrees. This is the
    /// formula `tan(a - b) = (tan a - tan b) / (1 + tan a tan b)` with its denominators multiplied out.
    #[inline(always)]
    fn is_gentle_bend(&self, local: Lanes<S>, other: Lanes<S>) -> Mask<S> {
        ((self.pixel_depth << 2) * (abs(other - local) - self.pixel_depth)).simd_lt(local * other)
    }

    /// Returns the second difference of inverse depth over `distance`, which is positive in a cavity. It is capped at
    /// 16 pixels of depth, so that the products that are taken of it stay in range.
    #[inline(always)]
    fn concavity(&self, distance: usize) -> Lanes<S> {
        let (before, after) = self.around(distance);
        (((before - self.centre) + (after - self.centre)) >> self.shift).max(0).min(self.pixel_depth << 4)
    }
}

/// Divides a component by 16 in the lanes whose normal is too long, which keeps the direction, and then clamps it.
#[inline(always)]
fn shortened<S: Simd>(is_long: Mask<S>, component: Lanes<S>) -> Lanes<S> {
    clamp(is_long.select(component >> 4, component), MAX_NORMAL_COMPONENT)
}
