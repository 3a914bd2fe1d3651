//! Decides how a picture that is coloured by data crosses the link.
//!
//! Its fill costs up to 40 times the bytes of its line drawing. Where that is too slow, the line drawing is shown while
//! the picture changes. Once it rests, the fill is sent in pieces, so that a key never waits for more than one.

use std::time::Duration;

use super::capacity::Capacity;
use crate::app::player::Picture;
use crate::render::Rgb12;

/// A piece takes this many seconds on the link. A key waits for one piece, a round trip and its own frame, which at
/// 56 kbit/s and 200 ms come to under 0.6 s.
const PIECE_TIME: f64 = 0.12;
/// Smaller pieces would be mostly overhead, and too small to measure the link by.
const MIN_PIECE_BYTES: usize = 400;
/// A picture moves in colour unless a frame would take longer than the first of these times, in seconds. Colour comes
/// back below the second, which is far enough from the first that a turning model does not switch to and fro.
const SLOW_FRAME_TIME: f64 = 0.12;
const FAST_FRAME_TIME: f64 = 0.06;
/// A picture rests once it has not changed for this long. It is longer than the gap between repeats of a held key.
const REST_TIME: Duration = Duration::from_millis(250);

/// Roughly what a cell with two colours of its own costs.
const BYTES_PER_CELL: usize = 28;
/// Roughly what an image costs for each change of colour along a row.
const BYTES_PER_COLOR_CHANGE: usize = 2;
/// An odd number with well mixed bits, from the golden ratio, as in Fibonacci hashing.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// What a frame shows of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plan {
    /// The line drawing, in place of a fill that is still to come.
    Lines,
    /// About this many more bytes of the fill.
    Piece(usize),
    /// Everything.
    Whole,
}

impl Plan {
    pub fn shows_fill(self) -> bool {
        self != Self::Lines
    }

    pub fn budget(self) -> Option<usize> {
        if let Self::Piece(bytes) = self { Some(bytes) } else { None }
    }
}

/// What the policy needs to know of a picture with a fill.
#[derive(Clone, Copy)]
pub(super) struct FillSummary {
    /// It differs between different pictures.
    pub hash: u64,
    /// An estimate of what the whole picture costs.
    pub bytes: usize,
    pub is_moving: bool,
}

impl FillSummary {
    /// Returns `None` if the picture has no fill.
    pub fn of(Picture { viewer, cell, .. }: Picture) -> Option<Self> {
        let fill = Some(viewer.colors().fill()).filter(|fill| !fill.is_empty())?;
        let mix = |hash: u64, value: usize| (hash.rotate_left(5) ^ value as u64).wrapping_mul(HASH_MULTIPLIER);
        let (mut hash, mut color_changes, mut filled_pixels) = (0, 0, 0);
        for run in fill.chunk_by(PartialEq::eq) {
            hash = mix(mix(hash, run[0].map_or(Rgb12::COUNT, Rgb12::index)), run.len());
            color_changes += 1;
            filled_pixels += if run[0].is_some() { run.len() } else { 0 };
        }
        let bytes = if cell.is_some() {
            // Cells can change one by one, but an image must be sent again for any line that is drawn over it.
            hash = viewer.display().front().plane().iter().fold(hash, |hash, &byte| mix(hash, byte.into()));
            color_changes * BYTES_PER_COLOR_CHANGE
        } else {
            let (across, down) = viewer.glyphs().dots_per_cell();
            let cells = filled_pixels / usize::from(across * down);
            // A cell in the colour of the one before it costs one byte.
            cells + cells.min(color_changes / usize::from(down)) * BYTES_PER_CELL
        };
        Some(Self { hash, bytes, is_moving: viewer.is_moving() })
    }
}

/// It does no I/O: the caller passes in the time and the link's capacity.
#[derive(Default)]
pub(super) struct FillPolicy {
    /// The hash of the last picture. It is `None` if the screen shows nothing of a picture with a fill.
    hash: Option<u64>,
    rests_at: Duration,
    /// Whether the line drawing of the present picture has been sent.
    has_sent_lines: bool,
    is_link_slow: bool,
}

impl FillPolicy {
    /// Records that the screen has been cleared.
    pub fn invalidate(&mut self) {
        self.hash = None;
    }

    pub fn plan(&mut self, fill: Option<FillSummary>, capacity: Capacity, now: Duration) -> Plan {
        let previous_hash = std::mem::replace(&mut self.hash, fill.map(|fill| fill.hash));
        let Some(fill) = fill else { return Plan::Whole };
        if previous_hash != self.hash {
            self.has_sent_lines = false;
            self.rests_at = if previous_hash.is_some() { now + REST_TIME } else { now };
        }
        let max_frame_time = if self.is_link_slow { FAST_FRAME_TIME } else { SLOW_FRAME_TIME };
        self.is_link_slow = fill.bytes as f64 > max_frame_time * capacity.max_rate;
        let budget = ((PIECE_TIME * capacity.proven_rate) as usize).max(MIN_PIECE_BYTES);

        let shows_lines = if self.is_link_slow {
            fill.is_moving || now < self.rests_at || !self.has_sent_lines
        } else {
            // A link that has yet to prove itself gets the line drawing first, in case the pieces take long.
            previous_hash.is_none() && fill.bytes > budget
        };
        self.has_sent_lines |= shows_lines;
        // A moving picture is never cut short on a link that is known to be fast enough, or its foot would lag.
        let is_known_fast = !self.is_link_slow && capacity.proven_rate == capacity.max_rate;
        if shows_lines {
            Plan::Lines
        } else if is_known_fast {
            Plan::Whole
        } else {
            Plan::Piece(budget)
        }
    }
}
