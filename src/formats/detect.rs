//! Which reader a file is for.

mod signatures;
mod unread;

use std::path::Path;

use super::gzip;
use super::source::Source;
use super::table::{READERS, Reader, extensions, has_known_extension};
use crate::model::{Format, LoadError, Location};
use crate::text::quoted;

pub(super) const ZIP_IS_NO_MODEL: &str = "this is a ZIP archive, not a model: unpack it first";

/// By the format that was `asked` for, or else a signature, or else the extension of `name`, or else grammar. A format
/// that is recognised but not read is refused by name.
pub(super) fn reader_for(source: &Source, asked: Option<Format>, name: &str) -> Result<&'static Reader, LoadError> {
    let signed = READERS.iter().find(|reader| (reader.has_signature)(source));
    // Any ZIP archive has the signature of 3MF, and no other reader can do anything with one.
    let signed = signed.filter(|reader| reader.format != Format::ThreeMf || asked.is_none_or(|it| it == reader.format));
    let by_content = signed.or_else(|| READERS.iter().find(|reader| (reader.fits_grammar)(source)));
    if let (None, Some(error)) = (by_content, stand_in(source)) {
        return Err(unread::refusal_by_content(source).unwrap_or(error));
    }
    if let Some(format) = asked {
        return format.reader().ok_or_else(|| LoadError::unsupported("that is not a format of files"));
    }
    let extension = Path::new(name).extension().and_then(|given| given.to_str());
    let by_extension = extension.and_then(|given| READERS.iter().find(|reader| reader.has_extension(given)));
    // Other formats are ZIP archives too, and many have rows of numbers, so those two matches prove little.
    let is_certain = match signed {
        Some(reader) => reader.format != Format::ThreeMf,
        None => by_extension.is_some_and(|reader| reader.format != Format::Xyz && (reader.fits_grammar)(source)),
    };
    if !is_certain && let Some(error) = unread::refusal_by_content(source) {
        return Err(error);
    }
    signed.or(by_extension).or(by_content).ok_or_else(|| {
        if let Some(error) = extension.and_then(unread::refusal_by_extension) {
            return error;
        }
        let given = extension.map_or(String::new(), |given| format!(" {}", quoted(given)));
        let known = Vec::from_iter(extensions()).join(", .");
        LoadError::unsupported(format!("unknown format{given}: wirebird reads .{known}, and --input-format names one"))
    })
}

/// What a download can leave under a model's name.
fn stand_in(source: &Source) -> Option<LoadError> {
    if [b"PK\x03\x04", b"PK\x05\x06"].iter().any(|signature| source.head().starts_with(*signature)) {
        return Some(LoadError::unsupported(ZIP_IS_NO_MODEL));
    }
    let opening = source.opening().trim_start();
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

/// Whether `name` has the extension of any model format, even one that is not read.
pub(crate) fn is_model_name(name: &str) -> bool {
    let extension = gzip::inner_name(name).rsplit_once('.').map(|(_, extension)| extension);
    has_known_extension(name) || extension.and_then(unread::refusal_by_extension).is_some()
}
