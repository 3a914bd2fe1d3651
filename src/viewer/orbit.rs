use crate::render::Camera;

/// A camera that glides to where it was last asked to be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orbit {
    /// Where it was last put, and where a reset takes it.
    pub start: Camera,
    /// What the picture is fitted for: the start, or a side.
    pub home: Camera,
    pub current: Camera,
    pub target: Camera,
}

impl Orbit {
    pub fn at(home: Camera) -> Self {
        let home = home.limited();
        Self { start: home, home, current: home, target: home }
    }

    pub fn steer(&mut self, change: impl FnOnce(&mut Camera)) {
        change(&mut self.target);
        self.target = self.target.limited();
    }

    /// Makes `home` its home, and heads there the short way, however many turns were made.
    pub fn head_for(&mut self, home: Camera) {
        self.home = home;
        let unwind = |angle: &mut f64, home: f64| *angle -= ((*angle - home) / 360.0).round() * 360.0;
        unwind(&mut self.current.yaw, self.home.yaw);
        unwind(&mut self.current.pitch, self.home.pitch);
        unwind(&mut self.current.roll, self.home.roll);
        self.target = self.home;
    }

    pub fn is_gliding(&self) -> bool {
        self.current != self.target
    }

    /// Covers a fixed share of what is left in each field, and arrives exactly.
    pub fn glide(&mut self, fields: u64) {
        let left = 0.6f64.powi(fields.min(100) as i32);
        let toward = |from: f64, to: f64, close: f64| {
            let gap = (from - to) * left;
            if gap.abs() > close { to + gap } else { to }
        };
        let (from, to) = (self.current, self.target);
        self.current = Camera {
            yaw: toward(from.yaw, to.yaw, 0.3),
            pitch: toward(from.pitch, to.pitch, 0.3),
            roll: toward(from.roll, to.roll, 0.3),
            zoom: toward(from.zoom, to.zoom, 0.004 * to.zoom),
            pan: [0, 1].map(|axis| toward(from.pan[axis], to.pan[axis], 0.003 / to.zoom)),
        };
    }
}
