//! XML, as a stream of events or as a tree. Names are local: they have lost their prefixes.
//!
//! A DTD is passed over, so no entity is expanded but XML's own five and those of characters.

mod stream;
mod tree;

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

/// A number as XML Schema writes it.
pub(super) fn number(word: &str) -> Result<f64, LoadError> {
    fast_float2::parse(word.trim_ascii())
        .map_err(|_| LoadError::invalid(format!("expected a number, found {}", quoted(word))))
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
