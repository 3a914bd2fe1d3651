//! Looks up the key and value pairs in a slicer's configuration files.

use crate::formats::xml::Element;

/// Returns the value of the `<metadata>` child of `element` that has this key.
pub(super) fn metadata<'a>(element: &'a Element, key: &str) -> Option<&'a str> {
    element.all("metadata").find(|entry| entry.attribute("key") == Some(key))?.attribute("value")
}
