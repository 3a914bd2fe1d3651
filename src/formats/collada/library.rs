//! Resolves the URLs by which COLLADA elements refer to each other.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use crate::formats::xml::Element;
use crate::model::LoadError;
use crate::text::quoted;

/// The address of an element, which identifies it in caches. It is never dereferenced.
pub(super) type ElementKey = *const Element;

/// An index of elements by tag name and id. The id alone is not enough, because exporters give a node and its
/// geometry the same id.
#[derive(Default)]
pub(super) struct Library<'a>(HashMap<(&'a str, String), &'a Element>);

impl<'a> Library<'a> {
    /// Indexes every element under `root` that has an id. If an id is repeated, the first element wins.
    pub fn of(root: &'a Element) -> Self {
        let mut library = Self::default();
        let mut stack = vec![root];
        while let Some(element) = stack.pop() {
            if let Some(id) = element.attribute("id") {
                library.0.entry((element.name(), id.to_owned())).or_insert(element);
            }
            stack.extend(element.children().iter().rev().filter(|child| !child.is_foreign()));
        }
        library
    }

    /// Returns the element that `url` names, if its tag name is one of `kinds`. The URL may be percent-encoded.
    pub fn get(&self, kinds: &[&'a str], url: &str) -> Option<&'a Element> {
        let id = url.strip_prefix('#').unwrap_or(url);
        let by_id = |id: String| kinds.iter().find_map(|&kind| self.0.get(&(kind, id.clone())).copied());
        by_id(id.to_owned()).or_else(|| by_id(percent_decode_str(id).decode_utf8_lossy().into_owned()))
    }

    /// Returns the element that the URL in an `attribute` of `from` names, or an error if there is none.
    pub fn resolve(&self, from: &Element, attribute: &str, kinds: &[&'a str]) -> Result<&'a Element, LoadError> {
        let url = from.required(attribute)?;
        self.get(kinds, url).ok_or_else(|| from.invalid(format!("there is no {} {}", kinds[0], quoted(url))))
    }
}
