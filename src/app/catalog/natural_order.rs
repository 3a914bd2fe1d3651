//! Sorting names as people count.

use std::cmp::Ordering;

/// Compares runs of digits as numbers, so that 2 comes before 10.
pub(super) fn compare(a: &str, b: &str) -> Ordering {
    sort_keys(a).cmp(sort_keys(b))
}

/// One key for each run of digits, and one for each other byte.
fn sort_keys(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
        if !piece[0].is_ascii_digit() {
            return (piece[0], 0, &[][..]);
        }
        // Without leading zeros, the longer number is the larger, however many digits it has.
        let leading_zeros = piece.iter().take_while(|&&byte| byte == b'0').count();
        let digits = &piece[leading_zeros..];
        (b'0', digits.len(), digits)
    })
}
