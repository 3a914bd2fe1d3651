//! Defines the vertex attribute that a picture can be coloured by.

/// A number or a colour at one vertex. The model's field says which of the two it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Value(u32);

impl Value {
    /// Marks a vertex that has no value. It is a NaN, and no colour has these bits.
    pub const MISSING: Self = Self(f32::NAN.to_bits());

    /// A number that is not finite is missing.
    #[inline]
    pub fn of_number(number: f32) -> Self {
        // Adding zero turns a negative zero into a positive one, so that equal numbers have equal bits.
        if number.is_finite() { Self((number + 0.0).to_bits()) } else { Self::MISSING }
    }

    /// Makes a value of red, green and blue in sRGB.
    #[inline]
    pub fn of_color([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    /// The number, which is NaN if the value is missing.
    #[inline]
    pub fn number(self) -> f32 {
        f32::from_bits(self.0)
    }

    #[inline]
    pub fn color(self) -> Option<[u8; 3]> {
        let [unused, red, green, blue] = self.0.to_be_bytes();
        (unused == 0).then_some([red, green, blue])
    }
}
