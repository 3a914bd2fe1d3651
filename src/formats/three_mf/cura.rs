//! Cura's mesh types, which it keeps as settings of an object or an item in the model itself.

use crate::formats::xml::{Namespace, Tag};

const URI_START: &str = "http://software.ultimaker.com/xml/cura/";
/// Unlike the other types this one is printed, but only as support that is thrown away.
pub(super) const SUPPORT_MESH: &str = "support mesh";

/// What to call a mesh if the setting `name`, which is written in `tag`, is true. `None` for any other setting.
pub(super) fn mesh_type(tag: &Tag, name: &str) -> Option<&'static str> {
    let key = match name.split_once(':') {
        None => name,
        Some((prefix, key)) => match tag.namespace_of(prefix) {
            Namespace::Other(uri) if uri.starts_with(URI_START) => key,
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
