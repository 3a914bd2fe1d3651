//! Converts the numbers of one field to single precision, and finds their range.

use crate::mesh::Value;
use crate::model::{FieldSummary, ValueRange};

/// Below this, single precision resolves a two-thousandth, so an offset would gain little.
const MIN_OFFSET: f64 = 4096.0;

pub(in crate::formats) struct NumberTrack {
    /// This is subtracted from each number. It is chosen when the first finite one arrives.
    offset: Option<f64>,
    range: ValueRange,
}

impl Default for NumberTrack {
    fn default() -> Self {
        Self { offset: None, range: ValueRange::EMPTY }
    }
}

impl NumberTrack {
    /// Converts a number. The `earlier` values are adjusted if it changes the offset.
    #[inline]
    pub fn value(&mut self, number: f64, earlier: &mut [Value]) -> Value {
        if !number.is_finite() {
            return Value::MISSING;
        }
        let offset = *self.offset.get_or_insert_with(|| if number.abs() < MIN_OFFSET { 0.0 } else { number.trunc() });
        // The offset would cost this number its precision. It may have come from a marker such as -99999.
        if number.abs() < offset.abs() / 2.0 {
            self.remove_offset(earlier);
        }
        Value::of_number((number - self.offset()) as f32)
    }

    #[cold]
    fn remove_offset(&mut self, earlier: &mut [Value]) {
        for value in earlier {
            *value = Value::of_number((f64::from(value.number()) + self.offset()) as f32);
        }
        self.offset = Some(0.0);
    }

    #[inline]
    pub fn offset(&self) -> f64 {
        self.offset.unwrap_or(0.0)
    }

    #[inline]
    pub fn summarise(&mut self, number: f64) {
        self.range.include(number);
    }

    pub fn summary(&self) -> Option<FieldSummary> {
        (!self.range.is_empty()).then_some(FieldSummary { range: self.range, mean_color: None })
    }
}
