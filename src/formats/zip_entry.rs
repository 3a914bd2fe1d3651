//! Tells formats that are ZIP archives apart by the name of their first file.

use super::binary::decode_unsigned;
use super::source::Source;

/// Returns whether this is a ZIP archive, other than a 3MF package, whose first file has one of the `extensions`.
pub(super) fn first_zip_entry_ends_with(source: &Source, extensions: &[&str]) -> bool {
    const LOCAL_HEADER_BYTES: usize = 30;
    const NAME_LENGTH_FIELD: std::ops::Range<usize> = 26..28;

    let Some((header, rest)) = source.head().split_at_checked(LOCAL_HEADER_BYTES) else { return false };
    let name =
        rest.get(..decode_unsigned(&header[NAME_LENGTH_FIELD]) as usize).unwrap_or_default().to_ascii_lowercase();
    header.starts_with(b"PK\x03\x04")
        && extensions.iter().any(|extension| name.ends_with(extension.as_bytes()))
        && !source.head_text().contains("3dmodel.model")
}
