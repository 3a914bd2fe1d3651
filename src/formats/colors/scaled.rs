//! Collects colours from formats that do not say whether their channels run to 1 or to 255.

use super::{ColorDemand, from_fractions};
use crate::mesh::Value;

/// A channel above this shows that channels run to 255. It lies halfway to the first whole number that a fraction
/// cannot be, because computed fractions often overshoot 1 a little.
const MAX_FRACTION: f64 = 1.5;

/// The colours of a file's vertices or faces. One scale holds for them all, so a very dark colour is not misread.
#[derive(Default)]
pub(in crate::formats) struct ScaledColors {
    demand: ColorDemand,
    /// The colours by index. It is empty unless values are demanded, and ends at the last item that has a colour.
    values: Vec<Value>,
    is_present: bool,
    runs_to_255: bool,
}

impl ScaledColors {
    pub fn new(demand: ColorDemand) -> Self {
        Self { demand, ..Self::default() }
    }

    pub fn is_present(&self) -> bool {
        self.is_present
    }

    /// Whether there is any point in parsing another colour.
    #[inline]
    pub fn wants_more(&self) -> bool {
        self.demand == ColorDemand::Values || !self.is_present
    }

    /// Gives a colour to the item at `index`, which must come after those that have one.
    #[inline]
    pub fn set(&mut self, index: usize, channels: [f64; 3]) {
        if !channels.iter().all(|channel| channel.is_finite()) {
            return;
        }
        self.is_present = true;
        if self.demand == ColorDemand::Presence {
            return;
        }
        if channels.iter().any(|&channel| channel > MAX_FRACTION) {
            self.rescale_to_255();
        }
        self.values.resize(index, Value::MISSING);
        self.values.push(from_fractions(if self.runs_to_255 { channels.map(|it| it / 255.0) } else { channels }));
    }

    /// Appends the colours of later items, the first of which has the index `first`.
    pub fn append(&mut self, first: usize, mut later: Self) {
        self.is_present |= later.is_present;
        if later.values.is_empty() {
            return;
        }
        if self.runs_to_255 || later.runs_to_255 {
            self.rescale_to_255();
            later.rescale_to_255();
        }
        self.values.resize(first, Value::MISSING);
        self.values.extend(later.values);
    }

    pub fn into_values(self) -> Vec<Value> {
        self.values
    }

    /// Corrects the colours so far, if they were taken for fractions.
    #[inline]
    fn rescale_to_255(&mut self) {
        if std::mem::replace(&mut self.runs_to_255, true) {
            return;
        }
        for value in &mut self.values {
            if let Some(color) = value.color() {
                *value = Value::of_color(color.map(|channel| u8::from(channel > u8::MAX / 2)));
            }
        }
    }
}

/// Yields the numbers at the start of `text`, up to the end of the line or the first word that is not a number.
#[inline]
pub(in crate::formats) fn leading_numbers(mut text: &[u8]) -> impl Iterator<Item = f64> {
    std::iter::from_fn(move || {
        while let [b' ' | b'\t', rest @ ..] = text {
            text = rest;
        }
        let (number, length) = fast_float2::parse_partial(text).ok()?;
        let rest = &text[length..];
        let is_whole_word = rest.first().is_none_or(|&next| next <= b' ' || next == b'#');
        is_whole_word.then(|| {
            text = rest;
            number
        })
    })
}
