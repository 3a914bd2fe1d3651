//! Splits a line of a table into cells, and parses their numbers.

use std::borrow::Cow;

/// Spreadsheets write this minus sign for Swedish, Finnish and Norwegian, and typeset tables use it too.
pub(super) const UNICODE_MINUS: char = '\u{2212}';

/// The longest number that may have a decimal comma or a Fortran exponent. It is copied to the stack to be parsed, and
/// a double needs fewer than half as many characters.
const MAX_NUMBER_BYTES: usize = 64;

/// What separates the cells of a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// Each occurrence of this character ends a cell, so cells may be empty.
    Delimiter(u8),
    /// Any run of spaces and tabs ends a cell.
    Whitespace,
}

pub(super) const TAB: Separator = Separator::Delimiter(b'\t');

/// The separators in the order in which they are tried. A comma that does not separate cells is a decimal comma.
pub(super) const SEPARATORS: [Separator; 4] =
    [Separator::Delimiter(b';'), Separator::Delimiter(b'|'), Separator::Delimiter(b','), Separator::Whitespace];

impl Separator {
    /// Returns the cells of `line`, trimmed and without their quotes.
    #[inline]
    pub fn cells(self, line: &[u8]) -> impl Iterator<Item = &[u8]> {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let mut text = rest.take()?;
            if self == Self::Whitespace {
                text = Some(text.trim_ascii_start()).filter(|text| !text.is_empty())?;
            }
            // A quote that does not start its cell stands for inches or seconds.
            let has_quotes = text.iter().find(|&&byte| byte != b' ') == Some(&b'"');
            let mut is_quoted = false;
            let end = text.iter().position(|&byte| {
                is_quoted ^= has_quotes && byte == b'"';
                !is_quoted
                    && if let Self::Delimiter(delimiter) = self {
                        byte == delimiter
                    } else {
                        byte.is_ascii_whitespace()
                    }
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
pub(super) fn with_ascii_minus(line: &[u8]) -> Cow<'_, [u8]> {
    if line.is_ascii() {
        line.into()
    } else {
        String::from_utf8_lossy(line).replace(UNICODE_MINUS, "-").into_bytes().into()
    }
}

/// Removes from `line` any comment that follows its numbers, and the end-of-file character of DOS.
#[inline]
pub(super) fn without_comment(line: &[u8]) -> &[u8] {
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
pub(super) fn is_unsigned_integer(cell: &[u8]) -> bool {
    !cell.is_empty() && cell.iter().all(u8::is_ascii_digit)
}

pub(super) fn has_digit(cell: &[u8]) -> bool {
    cell.iter().any(u8::is_ascii_digit)
}

pub(super) fn has_only_number_characters(cell: &[u8]) -> bool {
    cell.iter().all(|byte| b"0123456789+-.,eEdD".contains(byte))
}

/// Returns the number of points if `line` holds only a whole number, as the first line of a PTS file does.
#[inline]
pub(super) fn point_count(line: &[u8]) -> Option<u64> {
    let digits = Some(line.trim_ascii()).filter(|digits| is_unsigned_integer(digits))?;
    Some(digits.iter().fold(0, |sum: u64, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into())))
}

/// The number in a cell.
#[derive(Clone, Copy)]
pub(super) struct Number {
    /// The value is NaN if the cell marks a gap.
    pub value: f64,
    /// The decimal point or comma, if the cell has one.
    pub decimal_mark: Option<u8>,
}

/// Parses a cell that holds a number, is empty, or has a word for a gap.
#[inline]
pub(super) fn number(cell: &[u8]) -> Option<Number> {
    if let Ok(value) = fast_float2::parse(cell) {
        return Some(Number { value, decimal_mark: cell.contains(&b'.').then_some(b'.') });
    }
    // Fortran writes its exponent with a D. Without a mark or a sign, as in `12d4`, the cell is more likely a label.
    if cell.iter().any(|byte| b",dD".contains(byte)) && cell.iter().any(|byte| b".,+-".contains(byte)) {
        let mut copy = [0; MAX_NUMBER_BYTES];
        let copy = copy.get_mut(..cell.len())?;
        for (plain, &byte) in copy.iter_mut().zip(cell) {
            *plain = match byte {
                b',' => b'.',
                b'd' | b'D' => b'e',
                other => other,
            };
        }
        if let Ok(value) = fast_float2::parse(copy) {
            return Some(Number { value, decimal_mark: cell.iter().copied().find(|byte| b".,".contains(byte)) });
        }
    }
    let word = cell.strip_prefix(b"-").unwrap_or(cell).to_ascii_lowercase();
    // Microsoft's C library writes NaN as `nan(ind)` or `1.#QNAN`.
    let is_missing = cell.is_empty()
        || ["na", "n/a", "#n/a", "null", "none"].iter().any(|known| word == known.as_bytes())
        || ["nan(", "1.#"].iter().any(|prefix| word.starts_with(prefix.as_bytes()));
    is_missing.then_some(Number { value: f64::NAN, decimal_mark: None })
}
