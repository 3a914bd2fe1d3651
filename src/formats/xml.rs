//! XML, as a stream of events or as a tree.
//!
//! The namespace of the root element is the format's own, or core. A name in another is never taken for the core's.
//!
//! A DTD is passed over, so no entity is expanded but XML's own five and those of characters.

mod namespaces;
mod stream;
mod tree;

#[cfg(feature = "3mf")]
pub(super) use namespaces::Namespace;
use quick_xml::Reader;
use quick_xml::events::Event as Raw;
#[cfg(feature = "3mf")]
pub(super) use stream::{Event, Stream, Tag};
pub(super) use tree::Element;

use super::source::Source;
use crate::model::LoadError;
use crate::text::quoted;

/// The name of the root element in lower case, if the file begins as XML.
pub(super) fn root_name(source: &Source) -> Option<String> {
    let mut reader = Reader::from_str(source.opening());
    loop {
        match reader.read_event().ok()? {
            Raw::Start(tag) | Raw::Empty(tag) => return Some(tag.local_name().into_inner().to_owned()),
            Raw::Text(text) if text.trim().is_empty() => {}
            Raw::Decl(_) | Raw::PI(_) | Raw::Comment(_) | Raw::DocType(_) => {}
            _ => return None,
        }
    }
}

/// A number as XML Schema writes it, or with a decimal comma, as exporters in some locales do.
pub(super) fn number(word: &str) -> Result<f64, LoadError> {
    let trimmed = word.trim_ascii();
    let value = fast_float2::parse(trimmed).ok().or_else(|| with_decimal_comma(trimmed));
    value.ok_or_else(|| LoadError::invalid(format!("expected a number, found {}", quoted(word))))
}

/// A decimal comma has a digit on each side, and no other comma or point in its word. Any other separates values.
#[cold]
fn with_decimal_comma(word: &str) -> Option<f64> {
    let (whole, fraction) = word.split_once(',')?;
    let is_digit = |letter: char| letter.is_ascii_digit();
    if !whole.ends_with(is_digit) || !fraction.starts_with(is_digit) {
        return None;
    }
    fast_float2::parse(format!("{whole}.{fraction}")).ok()
}

/// A count or an index.
pub(super) fn whole_number(word: &str) -> Result<u32, LoadError> {
    let fault = |_| LoadError::invalid(format!("expected a whole number from 0, found {}", quoted(word)));
    word.trim_ascii().parse().map_err(fault)
}

/// Exactly `N` finite numbers, with white space between them.
pub(super) fn numbers<const N: usize>(text: &str) -> Result<[f64; N], LoadError> {
    let found: Vec<f64> = text.split_ascii_whitespace().take(N + 1).map(number).collect::<Result<_, _>>()?;
    let found = <[f64; N]>::try_from(found).ok().filter(|found| found.iter().all(|value| value.is_finite()));
    found.ok_or_else(|| LoadError::invalid(format!("expected {N} finite numbers, found {}", quoted(text.trim()))))
}
