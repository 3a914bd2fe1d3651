//! The dash patterns that tell apart files that are shown together.

/// Whole, dashed, dotted, and so on.
pub(super) const LINE_PATTERNS: [u16; 6] = [0xffff, 0xf8f8, 0x8888, 0xff18, 0xcccc, 0xfc00];

/// The pattern of the file with this number, among those that share a space.
pub(crate) fn line_pattern(file: usize) -> u16 {
    LINE_PATTERNS[file % LINE_PATTERNS.len()]
}
