//! Defines the small types and the constants that all of the mesh code shares.

/// Two indices into a mesh's vertices.
pub(crate) type Edge = [u32; 2];
/// Three indices into a mesh's vertices.
pub(crate) type Triangle = [u32; 3];

/// Every coordinate of a vertex is smaller than this in magnitude.
pub(crate) const HALF_SIZE: f64 = (1 << 26) as f64;

/// Elements are culled in runs of this many, with one bounding sphere for each run. Shorter runs would be culled more
/// precisely, but there would be more spheres to store and test.
pub(crate) const RUN_LENGTH: usize = 128;

/// Records whether a triangle is part of a larger polygon, and which of its sides are diagonals of that polygon.
///
/// Side n runs from corner n to the next corner, and bit n is set if it is a diagonal. Only four bits are used.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct SideFlags(pub u8);

impl SideFlags {
    /// The flags of a face that is a triangle in the file.
    pub const TRIANGLE: Self = Self(0);
    const IN_POLYGON: u8 = 8;

    /// Returns the flags of the triangle that joins these corners of a polygon.
    pub fn in_polygon(corners: [usize; 3], corner_count: usize) -> Self {
        let mut bits = Self::IN_POLYGON;
        for side in 0..3 {
            let step = corners[side].abs_diff(corners[(side + 1) % 3]);
            let is_diagonal = step != 1 && step != corner_count - 1;
            bits |= u8::from(is_diagonal) << side;
        }
        Self(bits)
    }

    pub fn is_diagonal(self, side: usize) -> bool {
        (self.0 >> side) & 1 == 1
    }
}
