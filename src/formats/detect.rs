//! Detects the format of a file and selects its reader.

mod signatures;
mod unsupported;

use std::path::Path;

use super::source::Source;
use super::table::{READERS, Reader, extensions};
pub(super) use super::zip_message::ZIP_IS_NOT_A_MODEL;
use crate::model::{Format, LoadError, Location};
use crate::text::quoted;

/// Selects the reader for `source`.
///
/// The `requested` format takes priority, followed by the file's signature, the extension of `name`, and finally the
/// grammar of the first lines. If the format is recognised but cannot be read, the error names it.
pub(super) fn reader_for(source: &Source, requested: Option<Format>, name: &str) -> Result<&'static Reader, LoadError> {
    let mut by_signature = READERS.iter().find(|reader| (reader.has_signature)(source));
    // Every ZIP archive has the signature of 3MF. If another format was requested, that reader could do nothing with
    // the archive, so the match is dropped and the file is refused as an archive below.
    if requested.is_some_and(|format| format != Format::ThreeMf) {
        by_signature = by_signature.filter(|reader| reader.format != Format::ThreeMf);
    }
    let by_content = by_signature.or_else(|| READERS.iter().find(|reader| (reader.fits_grammar)(source)));
    if by_content.is_none()
        && let Some(error) = not_a_model_error(source)
    {
        return Err(unsupported::error_from_content(source).unwrap_or(error));
    }
    if let Some(format) = requested {
        return format.reader().ok_or_else(|| LoadError::unsupported("that is not a format of files"));
    }
    let extension = Path::new(name).extension().and_then(|extension| extension.to_str());
    let by_extension = extension.and_then(|extension| READERS.iter().find(|reader| reader.has_extension(extension)));
    // Other formats are ZIP archives too, and many have rows of numbers, so a match with 3MF or XYZ proves little.
    let is_certain = match by_signature {
        Some(reader) => reader.format != Format::ThreeMf,
        None => by_extension.is_some_and(|reader| reader.format != Format::Xyz && (reader.fits_grammar)(source)),
    };
    if !is_certain && let Some(error) = unsupported::error_from_content(source) {
        return Err(error);
    }
    by_signature.or(by_extension).or(by_content).ok_or_else(|| unknown_format_error(extension))
}

fn unknown_format_error(extension: Option<&str>) -> LoadError {
    if let Some(error) = extension.and_then(unsupported::error_from_extension) {
        return error;
    }
    if extension.is_some_and(|extension| extension.eq_ignore_ascii_case("bin")) {
        return LoadError::unsupported(
            "this does not look like a KITTI scan or COLMAP's points: for a glTF buffer, open its .gltf file; \
             otherwise --input-format names the format",
        );
    }
    let given = extension.map_or(String::new(), |extension| format!(" {}", quoted(extension)));
    let known = extensions().collect::<Vec<_>>().join(", .");
    LoadError::unsupported(format!("unknown format{given}: wirebird reads .{known}, and --input-format names one"))
}

/// Recognises what a failed or indirect download can leave under a model's name, such as an HTML page or an archive.
fn not_a_model_error(source: &Source) -> Option<LoadError> {
    if [b"PK\x03\x04", b"PK\x05\x06"].iter().any(|signature| source.head().starts_with(*signature)) {
        return Some(LoadError::unsupported(ZIP_IS_NOT_A_MODEL));
    }
    let opening = source.head_text().trim_start();
    let is_markup = opening.starts_with('<') && opening.contains('>') && !opening.contains('\0');
    let cause = if source.head().is_empty() {
        "the file is empty"
    } else if is_markup && (opening.contains("<html") || opening.contains("<!doctype html")) {
        "this is an HTML page, not a model: download the raw file"
    } else if is_markup && opening.contains("<error") {
        "this is an XML error page, not a model: the download failed"
    } else if is_markup {
        "this is XML, and not of a kind that wirebird reads"
    } else if opening.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer, not a model: run git lfs pull"
    } else {
        return None;
    };
    Some(LoadError::invalid(cause).at(Location::Line(1)))
}

/// Returns whether `name` has the extension of any model format, even one that cannot be read.
#[cfg(feature = "cli")]
pub(crate) fn is_model_name(name: &str) -> bool {
    let extension = super::gzip::inner_name(name).rsplit_once('.').map(|(_, extension)| extension);
    let is_material_library = extension.is_some_and(|extension| extension.eq_ignore_ascii_case("mtl"));
    super::table::has_known_extension(name)
        || is_material_library
        || extension.and_then(unsupported::error_from_extension).is_some()
}
