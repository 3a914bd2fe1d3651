//! Splits a line of G-code into words, each of which is a letter and usually a number.

/// A `u64` holds any number of this many digits. Further decimals are far below a printer's precision.
const MAX_DIGITS: usize = 18;
const POWERS_OF_TEN: [f64; MAX_DIGITS + 1] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18];

#[derive(Clone, Copy)]
pub(super) struct Word {
    /// It is in upper case.
    pub letter: u8,
    pub number: Option<f64>,
}

/// Yields the words of a line. It skips comments in parentheses, and stops at a semicolon, a checksum, or anything else
/// that is not a word.
pub(super) struct Words<'a>(pub &'a [u8]);

impl Iterator for Words<'_> {
    type Item = Word;

    #[inline]
    fn next(&mut self) -> Option<Word> {
        loop {
            let (&byte, rest) = self.0.split_first()?;
            self.0 = rest;
            match byte {
                b'A'..=b'Z' | b'a'..=b'z' => {
                    return Some(Word { letter: byte.to_ascii_uppercase(), number: self.number() });
                }
                ..=b' ' => {}
                b'(' => self.0 = &rest[memchr::memchr(b')', rest)? + 1..],
                _ => return None,
            }
        }
    }
}

impl Words<'_> {
    /// Reads a decimal number. It has no exponent, because `X1E5` is two words.
    #[inline]
    fn number(&mut self) -> Option<f64> {
        let (sign, text) = match self.0.trim_ascii_start() {
            [b'-', rest @ ..] => (-1.0, rest),
            [b'+', rest @ ..] => (1.0, rest),
            rest => (1.0, rest),
        };
        let mut mantissa = 0u64;
        let mut digits = 0;
        let mut point = None;
        let mut length = 0;
        for &byte in text {
            match byte {
                b'0'..=b'9' if digits < MAX_DIGITS => {
                    mantissa = 10 * mantissa + u64::from(byte - b'0');
                    digits += 1;
                }
                b'0'..=b'9' => {}
                b'.' if point.is_none() => point = Some(digits),
                _ => break,
            }
            length += 1;
        }
        self.0 = &text[length..];
        (digits > 0).then(|| sign * mantissa as f64 / POWERS_OF_TEN[digits - point.unwrap_or(digits)])
    }
}
