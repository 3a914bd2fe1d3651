//! A camera that glides to where it was last asked to be.

use glam::DVec3;

use crate::render::Camera;

/// The share of the way that is left after each field. A step of a key is then all but done in a seventh of a second.
const REMAINING_PER_FIELD: f64 = 0.6;
/// After this many fields nothing is left of any glide.
const MAX_GLIDE_FIELDS: u64 = 100;
// The camera snaps to its target once the rest of the way would move the picture by less than about a dot.
const SNAP_DEGREES: f64 = 0.3;
const SNAP_ZOOM_RATIO: f64 = 0.004;
const SNAP_PAN: f64 = 0.003;

#[derive(Clone, Copy, Debug)]
pub(super) struct Orbit {
    /// Where the camera was last put, and where a reset takes it.
    pub start: Camera,
    /// What the picture is fitted for: the start, or a side.
    pub home: Camera,
    pub current: Camera,
    pub target: Camera,
    /// The offset from the model's centre of the point that the camera orbits, and where that is heading.
    pub pivot: DVec3,
    pub target_pivot: DVec3,
    /// How much of the pivot's way is left, from 1 down to 0.
    pivot_way_left: f64,
}

impl Orbit {
    pub fn at(camera: Camera) -> Self {
        let camera = camera.limited();
        Self {
            start: camera,
            home: camera,
            current: camera,
            target: camera,
            pivot: DVec3::ZERO,
            target_pivot: DVec3::ZERO,
            pivot_way_left: 0.0,
        }
    }

    pub fn steer(&mut self, change: impl FnOnce(&mut Camera)) {
        change(&mut self.target);
        self.target = self.target.limited();
    }

    /// Fits the picture for `home`, and heads there the short way, however many turns were made.
    pub fn head_for(&mut self, home: Camera) {
        let unwind = |angle: &mut f64, target: f64| *angle -= ((*angle - target) / 360.0).round() * 360.0;
        unwind(&mut self.current.yaw, home.yaw);
        unwind(&mut self.current.pitch, home.pitch);
        unwind(&mut self.current.roll, home.roll);
        self.home = home;
        self.target = home;
        self.move_pivot(DVec3::ZERO);
    }

    pub fn move_pivot(&mut self, pivot: DVec3) {
        self.target_pivot = pivot;
        self.pivot_way_left = 1.0;
    }

    /// Ends any glide at once.
    pub fn arrive(&mut self) {
        self.current = self.target;
        self.pivot = self.target_pivot;
    }

    pub fn is_gliding(&self) -> bool {
        self.current != self.target || self.pivot != self.target_pivot
    }

    /// Covers a fixed share of the remaining way in each field, and arrives exactly.
    pub fn glide(&mut self, fields: u64) {
        let remaining = REMAINING_PER_FIELD.powi(fields.min(MAX_GLIDE_FIELDS) as i32);
        let toward = |from: f64, to: f64, snap_distance: f64| {
            let gap = (from - to) * remaining;
            if gap.abs() > snap_distance { to + gap } else { to }
        };
        self.pivot_way_left *= remaining;
        let has_arrived = self.pivot_way_left < SNAP_PAN / self.target.zoom.max(1.0);
        self.pivot = if has_arrived { self.target_pivot } else { self.target_pivot.lerp(self.pivot, remaining) };
        let Self { current, target, .. } = *self;
        self.current = Camera {
            yaw: toward(current.yaw, target.yaw, SNAP_DEGREES),
            pitch: toward(current.pitch, target.pitch, SNAP_DEGREES),
            roll: toward(current.roll, target.roll, SNAP_DEGREES),
            zoom: toward(current.zoom, target.zoom, SNAP_ZOOM_RATIO * target.zoom),
            pan: [0, 1].map(|axis| toward(current.pan[axis], target.pan[axis], SNAP_PAN / target.zoom)),
        };
    }
}
