//! Reads the files of the Visualization Toolkit: legacy files, XML files, and the XML files that only name others.
//!
//! A file is held in memory and described as a list of datasets whose arrays are still encoded. Only the arrays that
//! are needed are then decoded.

mod array;
mod binary_data;
mod cells;
mod collection;
mod dataset;
mod fields;
mod legacy;
mod limits;
mod xml_dataset;
mod xml_document;

#[cfg(feature = "cli")]
pub(crate) use collection::{pieces_named_by, pvd_steps};
use dataset::Pieces;
use encoding_rs::{Encoding, UTF_8};
use xml_document::Document;

use super::gzip;
use super::side_files::SideFiles;
use super::source::Source;
use super::xml::root_name;
use crate::model::limits::check_limit;
use crate::model::{LoadError, ModelBuilder};
use crate::text::quoted;

/// In a legacy file, the version line is followed by a title, which may be blank, and then by the encoding.
pub(super) fn has_signature(source: &Source) -> bool {
    let is_keyword = |line: &str| matches!(line, "ascii" | "binary") || line.starts_with("dataset ");
    let is_legacy = source.head_text().split_whitespace().take(3).eq(["#", "vtk", "datafile"])
        && source.statements().take(3).any(is_keyword);
    is_legacy || root_name(source).is_some_and(|name| name == "vtkfile")
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut reader = Reader {
        side_files: source.side_files.clone(),
        time: source.options.time,
        pieces: Pieces::new(model),
        file_count: 0,
        model,
    };
    reader.read_file(source, "", 0)?;
    reader.pieces.add_to(reader.model)
}

/// Gathers the pieces of a file, and of all the files that it names.
struct Reader<'a> {
    side_files: SideFiles,
    /// The time step that is wanted of a collection. The default is the first.
    time: Option<f64>,
    pieces: Pieces,
    file_count: u64,
    model: &'a mut ModelBuilder,
}

impl Reader<'_> {
    /// Reads one file. `folder` leads to it from the model's folder, and is empty or ends with a slash.
    fn read_file(&mut self, source: Source, folder: &str, depth: u64) -> Result<(), LoadError> {
        let (progress, nested_reader) = (source.progress, source.nested_reader);
        let is_xml = source.head_text().trim_start().starts_with('<');
        let bytes = without_byte_order_mark(source.read_all(limits::MAX_FILE_MEGABYTES)?);
        if !is_xml {
            // A legacy file has no end marker, and may stop after any of its sections.
            self.model.metadata.is_known_whole = false;
            return self.pieces.add(legacy::parse(&bytes)?);
        }
        let document = Document::parse(&bytes)?;
        let Some(members) = collection::members(&document.root)? else {
            return xml_dataset::for_each_piece(&document, |dataset| self.pieces.add(dataset));
        };
        check_limit(depth + 1, limits::MAX_DEPTH, "levels of files that name other files")?;
        let wanted_time = self.time.filter(|_| depth == 0).or(members.first().map(|member| member.time));
        for member in members {
            let name = if member.name.starts_with('/') { member.name } else { format!("{folder}{}", member.name) };
            if Some(member.time) != wanted_time {
                self.model.metadata.unread_files.extend(self.side_files.path_of(&name));
                continue;
            }
            self.file_count += 1;
            check_limit(self.file_count, limits::MAX_PIECES, "files")?;
            let side_file = self.side_files.open(&name)?;
            let folder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
            let mut read = |file| {
                let source = Source::new(file, Some(side_file.length), progress, nested_reader)?;
                self.read_file(gzip::unpack(source)?, folder, depth + 1)
            };
            read(side_file.file).map_err(|error| error.context(format_args!("side file {}", quoted(&name))))?;
        }
        Ok(())
    }
}

/// Converts UTF-16 to UTF-8. Anything else may hold binary data, and so loses only its mark.
fn without_byte_order_mark(mut bytes: Vec<u8>) -> Vec<u8> {
    match Encoding::for_bom(&bytes) {
        Some((encoding, length)) if encoding == UTF_8 => bytes.split_off(length),
        Some((encoding, _)) => encoding.decode(&bytes).0.into_owned().into_bytes(),
        None => bytes,
    }
}
