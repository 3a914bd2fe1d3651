//! Reads XML, either as a stream of events or as a tree of elements.
//!
//! The namespace of the root element is called the core namespace. A name in any other namespace belongs to an
//! extension or a vendor, and is never mistaken for a core name.
//!
//! A DTD is skipped, so only XML's five predefined entities and character references are expanded.

mod namespaces;
mod stream;
mod tree;
mod values;

#[cfg(feature = "3mf")]
pub(super) use namespaces::Namespace;
use quick_xml::Reader;
use quick_xml::events::Event as RawEvent;
#[cfg(feature = "3mf")]
pub(super) use stream::{Event, Stream, Tag};
pub(super) use tree::Element;
pub(super) use values::numbers;
#[cfg(any(feature = "3mf", feature = "collada"))]
pub(super) use values::{number, whole_number};

use super::source::Source;

/// Returns the name of the root element in lower case, or `None` if the file does not begin as XML.
pub(super) fn root_name(source: &Source) -> Option<String> {
    let mut reader = Reader::from_str(source.head_text());
    loop {
        match reader.read_event().ok()? {
            RawEvent::Start(tag) | RawEvent::Empty(tag) => return Some(tag.local_name().into_inner().to_owned()),
            RawEvent::Text(text) if text.trim().is_empty() => {}
            RawEvent::Decl(_) | RawEvent::PI(_) | RawEvent::Comment(_) | RawEvent::DocType(_) => {}
            _ => return None,
        }
    }
}
