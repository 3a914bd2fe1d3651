//! Parses the numbers in XML text and attribute values.

use crate::model::LoadError;
use crate::text::quoted;

/// Parses a number as XML Schema writes it, or with a decimal comma, as exporters in some locales do.
pub(in crate::formats) fn number(word: &str) -> Result<f64, LoadError> {
    let trimmed = word.trim_ascii();
    let value = fast_float2::parse(trimmed).ok().or_else(|| with_decimal_comma(trimmed));
    value.ok_or_else(|| LoadError::invalid(format!("expected a number, found {}", quoted(word))))
}

/// Parses a number such as `1,5`. A comma counts as a decimal comma only if it has a digit on each side and the word
/// has no other comma or point. Any other comma separates values.
#[cold]
fn with_decimal_comma(word: &str) -> Option<f64> {
    let (whole, fraction) = word.split_once(',')?;
    let is_digit = |character: char| character.is_ascii_digit();
    if !whole.ends_with(is_digit) || !fraction.starts_with(is_digit) {
        return None;
    }
    fast_float2::parse(format!("{whole}.{fraction}")).ok()
}

/// Parses a count or an index.
pub(in crate::formats) fn whole_number(word: &str) -> Result<u32, LoadError> {
    let parsed = word.trim_ascii().parse();
    parsed.map_err(|_| LoadError::invalid(format!("expected a whole number from 0, found {}", quoted(word))))
}

/// Parses exactly `N` finite numbers that are separated by white space.
pub(in crate::formats) fn numbers<const N: usize>(text: &str) -> Result<[f64; N], LoadError> {
    let values: Vec<f64> = text.split_ascii_whitespace().take(N + 1).map(number).collect::<Result<_, _>>()?;
    match <[f64; N]>::try_from(values) {
        Ok(values) if values.iter().all(|value| value.is_finite()) => Ok(values),
        _ => Err(LoadError::invalid(format!("expected {N} finite numbers, found {}", quoted(text.trim())))),
    }
}
