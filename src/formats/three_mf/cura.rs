//! Recognises Cura's special mesh types, which it stores in the model as settings of an object or a build item.

use crate::formats::xml::{Namespace, Tag};

const URI_PREFIX: &str = "http://software.ultimaker.com/xml/cura/";
/// Unlike the other types this one is printed, but only as support that is thrown away.
pub(super) const SUPPORT_MESH: &str = "support mesh";

/// Returns the type of mesh that the setting `name` turns on, or `None` for any other setting. `tag` is the element
/// that holds the setting, and resolves its prefix.
pub(super) fn mesh_type(tag: &Tag, name: &str) -> Option<&'static str> {
    let key = match name.split_once(':') {
        None => name,
        Some((prefix, key)) => match tag.namespace_of(prefix) {
            Namespace::Other(uri) if uri.starts_with(URI_PREFIX) => key,
            Namespace::Undeclared if prefix == "cura" => key,
            _ => return None,
        },
    };
    match key {
        "anti_overhang_mesh" => Some("support blocker"),
        "infill_mesh" | "cutting_mesh" => Some("modifier"),
        "support_mesh" => Some(SUPPORT_MESH),
        _ => None,
    }
}

/// Whether a setting's text means true.
pub(super) fn is_true(text: &str) -> bool {
    let text = text.trim_ascii();
    text.eq_ignore_ascii_case("true") || text == "1"
}
