/// The slowest speed is one of these parts of a frame in each field.
const PARTS: i128 = 8;

/// How far the motion has got, and how fast it goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Playhead {
    /// In parts of a frame; negative after stepping back from the start.
    position: i128,
    parts_per_field: i128,
    pub paused: bool,
}

impl Default for Playhead {
    fn default() -> Self {
        Self { position: 0, parts_per_field: PARTS, paused: false }
    }
}

impl Playhead {
    pub fn frame(&self) -> i128 {
        self.position.div_euclid(PARTS)
    }

    /// With the fraction that slow motion gives.
    pub fn frames(&self) -> f64 {
        self.position as f64 / PARTS as f64
    }

    pub fn seek(&mut self, frame: i128) {
        self.position = frame * PARTS;
    }

    pub fn advance(&mut self, fields: u64) {
        if !self.paused {
            self.position += i128::from(fields) * self.parts_per_field;
        }
    }

    #[cfg(feature = "cli")]
    pub fn speed(&self) -> f64 {
        self.parts_per_field as f64 / PARTS as f64
    }

    pub fn faster(&mut self) {
        self.parts_per_field = (self.parts_per_field * 2).min(8 * PARTS);
    }

    pub fn slower(&mut self) {
        self.parts_per_field = (self.parts_per_field / 2).max(1);
    }
}
