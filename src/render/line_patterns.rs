//! Defines the dash patterns that distinguish files that are shown together.

/// Each bit is one pixel of a line. The patterns are solid, dashed, dotted, dash-dot, short dashes and sparse dashes.
pub(super) const LINE_PATTERNS: [u16; 6] = [0xffff, 0xf8f8, 0x8888, 0xff18, 0xcccc, 0xfc00];

/// Returns the pattern for the file with this index. The patterns repeat when there are more files than patterns.
pub(crate) fn line_pattern(file: usize) -> u16 {
    LINE_PATTERNS[file % LINE_PATTERNS.len()]
}
