//! From a line of a table to its cells and their numbers.

use std::borrow::Cow;

/// Spreadsheets write it for Swedish, Finnish and Norwegian, and typeset tables have it.
pub(super) const MINUS: char = '\u{2212}';

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// Each one ends a cell, so cells may be empty.
    Mark(u8),
    /// Any run of spaces and tabs.
    Space,
}

/// In the order of trial. A comma is decimal if it does not separate.
pub(super) const SEPARATORS: [Separator; 4] =
    [Separator::Mark(b';'), Separator::Mark(b'|'), Separator::Mark(b','), Separator::Space];

impl Separator {
    /// Trimmed, and without their quotes.
    #[inline]
    pub fn cells(self, line: &[u8]) -> impl Iterator<Item = &[u8]> {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let mut text = rest.take()?;
            if self == Self::Space {
                text = Some(text.trim_ascii_start()).filter(|text| !text.is_empty())?;
            }
            // Elsewhere than at the start of a cell, it means inches or seconds.
            let (has_quotes, mut is_quoted) = (text.iter().find(|&&byte| byte != b' ') == Some(&b'"'), false);
            let end = text.iter().position(|&byte| {
                is_quoted ^= has_quotes && byte == b'"';
                !is_quoted && if let Self::Mark(mark) = self { byte == mark } else { byte.is_ascii_whitespace() }
            });
            rest = end.map(|end| &text[end + 1..]);
            Some(match text[..end.unwrap_or(text.len())].trim_ascii() {
                [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
                cell => cell,
            })
        })
    }
}

#[inline]
pub(super) fn has_decimals(cell: &[u8]) -> bool {
    cell.iter().any(|byte| b".,".contains(byte)) && number(cell).is_some()
}

#[inline]
pub(super) fn with_plain_minus(line: &[u8]) -> Cow<'_, [u8]> {
    if line.is_ascii() { line.into() } else { String::from_utf8_lossy(line).replace(MINUS, "-").into_bytes().into() }
}

/// A line without a comment after its numbers, or the end-of-file mark of DOS.
#[inline]
pub(super) fn content(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\x1a").unwrap_or(line);
    let comment = memchr::memrchr(b'#', line).filter(|&at| {
        at > 0
            && line[at - 1].is_ascii_whitespace()
            && line[..at].iter().all(|byte| b"0123456789+-.,;eEdD \t".contains(byte))
    });
    comment.map(|at| &line[..at]).filter(|row| !row.trim_ascii().is_empty()).unwrap_or(line)
}

#[inline]
pub(super) fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'%', ..] | [b'/', b'/', ..])
}

#[inline]
pub(super) fn is_whole(cell: &[u8]) -> bool {
    !cell.is_empty() && cell.iter().all(u8::is_ascii_digit)
}

pub(super) fn has_digit(cell: &[u8]) -> bool {
    cell.iter().any(u8::is_ascii_digit)
}

/// Whether it has nothing but what numbers are written with.
pub(super) fn is_spelled_as_number(cell: &[u8]) -> bool {
    cell.iter().all(|byte| b"0123456789+-.,eEdD".contains(byte))
}

/// The count that a line of a PTS file holds alone.
#[inline]
pub(super) fn count(line: &[u8]) -> Option<u64> {
    let digits = Some(line.trim_ascii()).filter(|digits| is_whole(digits))?;
    Some(digits.iter().fold(0, |sum: u64, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into())))
}

/// A cell's value, which is NaN if it is missing, and its decimal mark.
#[inline]
pub(super) fn number(cell: &[u8]) -> Option<(f64, Option<u8>)> {
    if let Ok(value) = fast_float2::parse(cell) {
        return Some((value, cell.contains(&b'.').then_some(b'.')));
    }
    // Fortran writes its exponent with a D. Without a mark or a sign, as in `12d4`, the cell is more likely a label.
    if cell.iter().any(|byte| b",dD".contains(byte)) && cell.iter().any(|byte| b".,+-".contains(byte)) {
        let mut copy = [0; 64];
        let copy = copy.get_mut(..cell.len())?;
        for (plain, &byte) in copy.iter_mut().zip(cell) {
            *plain = match byte {
                b',' => b'.',
                b'd' | b'D' => b'e',
                other => other,
            };
        }
        if let Ok(value) = fast_float2::parse(copy) {
            return Some((value, cell.iter().copied().find(|byte| b".,".contains(byte))));
        }
    }
    let word = cell.strip_prefix(b"-").unwrap_or(cell).to_ascii_lowercase();
    let is_missing = cell.is_empty()
        || ["na", "n/a", "#n/a", "null", "none"].iter().any(|known| word == known.as_bytes())
        || ["nan(", "1.#"].iter().any(|microsoft| word.starts_with(microsoft.as_bytes()));
    is_missing.then_some((f64::NAN, None))
}
