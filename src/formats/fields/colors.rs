//! Converts the colours of one field to eight bits for each channel, and finds their mean.

use crate::mesh::Value;
use crate::model::{FieldSummary, ValueRange};

/// The spherical harmonic of degree 0, which is 1 / (2 √π).
const HARMONIC_0: f64 = 0.282_094_79;

/// The range of a colour's channels. Few files state it, so a field starts on the smallest scale that its type allows,
/// and moves to a larger one when a channel does not fit.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::formats) enum ColorScale {
    /// From 0 to 1.
    Unit,
    /// From 0 to 255.
    Byte,
    /// From 0 to 65535.
    Word,
}

impl ColorScale {
    /// The least channel that does not fit. It is twice the maximum, because filters and rounding overshoot a little.
    #[inline]
    fn limit(self) -> f64 {
        match self {
            Self::Unit => 2.0,
            Self::Byte => 512.0,
            Self::Word => f64::INFINITY,
        }
    }

    /// Converts a channel to the range from 0 to 255, and clamps it.
    #[inline]
    fn byte(self, channel: f64) -> u8 {
        match self {
            Self::Unit => (channel * 255.0 + 0.5) as u8,
            Self::Byte => (channel + 0.5) as u8,
            Self::Word => (channel / 256.0) as u8,
        }
    }
}

pub(in crate::formats) struct ColorTrack {
    scale: ColorScale,
    count: u64,
    sums: [u64; 3],
    /// The least and the greatest channel.
    extremes: [u8; 2],
}

impl ColorTrack {
    pub fn new(scale: ColorScale) -> Self {
        Self { scale, count: 0, sums: [0; 3], extremes: [u8::MAX, 0] }
    }

    /// Converts a colour, unless a channel is not finite. The `earlier` values are adjusted if it changes the scale.
    #[inline]
    pub fn scaled(&mut self, [red, green, blue]: [f64; 3], earlier: &mut [Value]) -> Option<[u8; 3]> {
        if !(red + green + blue).is_finite() {
            return None;
        }
        while red.max(green).max(blue) >= self.scale.limit() {
            self.enlarge_scale(earlier);
        }
        Some([self.scale.byte(red), self.scale.byte(green), self.scale.byte(blue)])
    }

    /// Moves to the next scale, on which all the colours so far are nearly black.
    #[cold]
    fn enlarge_scale(&mut self, earlier: &mut [Value]) {
        let (scale, divisor) = match self.scale {
            ColorScale::Unit => (ColorScale::Byte, 255.0),
            _ => (ColorScale::Word, 1.0),
        };
        let convert = |channel: u8| scale.byte(f64::from(channel) / divisor);
        for value in earlier {
            *value = value.color().map_or(Value::MISSING, |color| Value::of_color(color.map(convert)));
        }
        self.scale = scale;
        if self.count > 0 {
            self.sums = self.sums.map(|sum| if scale == ColorScale::Byte { sum / 255 } else { 0 });
            self.extremes = self.extremes.map(convert);
        }
    }

    #[inline]
    pub fn summarise(&mut self, color: [u8; 3]) {
        self.count += 1;
        for (sum, channel) in self.sums.iter_mut().zip(color) {
            *sum += u64::from(channel);
            self.extremes = [self.extremes[0].min(channel), self.extremes[1].max(channel)];
        }
    }

    pub fn summary(&self) -> Option<FieldSummary> {
        let [low, high] = self.extremes.map(f64::from);
        let mean_color = Some(self.sums.map(|sum| sum as f64 / self.count as f64));
        (self.count > 0).then_some(FieldSummary { range: ValueRange { low, high }, mean_color })
    }
}

/// Decodes a colour that is packed as 0xAARRGGBB. A number that is not a 32-bit integer is a float with those bits.
#[inline]
pub(super) fn unpacked(number: f64) -> Option<[u8; 3]> {
    let integer = number as i64;
    let is_integer = integer as f64 == number && integer.unsigned_abs() <= u32::MAX.into();
    let bits = if is_integer { integer as u32 } else { (number as f32).to_bits() };
    let [_, red, green, blue] = bits.to_be_bytes();
    (!number.is_nan()).then_some([red, green, blue])
}

/// Returns the base colour of a Gaussian splat from its coefficients of degree 0.
#[inline]
pub(super) fn from_harmonics(coefficients: [f64; 3]) -> Option<[u8; 3]> {
    let color = coefficients.map(|coefficient| ColorScale::Unit.byte(0.5 + HARMONIC_0 * coefficient));
    coefficients.iter().all(|coefficient| coefficient.is_finite()).then_some(color)
}
