//! Finding the elements that others refer to.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::formats::xml::Element;
use crate::model::LoadError;
use crate::text::quoted;

/// An element's identity, for keeping what was made of it.
pub(super) type Key = *const Element;

/// By name as well as id, since exporters give a node and its geometry the same id.
#[derive(Default)]
pub(super) struct Library<'a>(HashMap<(&'a str, String), &'a Element>);

impl<'a> Library<'a> {
    /// All that has an id in `root`. The first of an id wins.
    pub fn of(root: &'a Element) -> Self {
        let (mut library, mut waiting) = (Self::default(), vec![root]);
        while let Some(element) = waiting.pop() {
            if let Some(id) = element.attribute("id") {
                library.0.entry((element.name(), id.to_owned())).or_insert(element);
            }
            waiting.extend(element.children().iter().rev().filter(|child| !child.is_foreign()));
        }
        library
    }

    /// The element of one of these `kinds` that `url` names.
    pub fn get(&self, kinds: &[&'a str], url: &str) -> Option<&'a Element> {
        let id = url.strip_prefix('#').unwrap_or(url);
        let by_id = |id: String| kinds.iter().find_map(|&kind| self.0.get(&(kind, id.clone())).copied());
        by_id(id.to_owned()).or_else(|| by_id(percent_decode_str(id).decode_utf8_lossy().into_owned()))
    }

    /// The same for the URL in an `attribute` of `from`, which must lead somewhere.
    pub fn follow(&self, from: &Element, attribute: &str, kinds: &[&'a str]) -> Result<&'a Element, LoadError> {
        let url = from.required(attribute)?;
        self.get(kinds, url).ok_or_else(|| from.invalid(format!("there is no {} {}", kinds[0], quoted(url))))
    }
}
