//! Reads files from the ZIP archive of a 3MF package, within a limit on their total unpacked size.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::formats::source::Source;
use crate::formats::xml::Element;
use crate::model::{LoadError, LoadErrorKind};
use crate::text::{printable, quoted};

/// The limit on the archive's size. The whole archive is held in memory, so this trades the largest file against that.
const MAX_MEGABYTES: u64 = 1024;
/// The limit on the unpacked size of any archive. Files are streamed, so this mainly bounds the time to load.
const MAX_UNPACKED_MEGABYTES: u64 = 4096;
/// Meshes compress to about a tenth of their size, so a ratio ten times higher indicates a ZIP bomb.
const MAX_COMPRESSION_RATIO: u64 = 100;
/// Any archive may unpack to this much on top of the ratio, so that small, repetitive models are not refused.
const BASE_MEGABYTES: u64 = 16;

/// Whether the file begins as a ZIP archive. Only the directory at its end can show whether it is a 3MF package.
pub(in crate::formats) fn has_signature(source: &Source) -> bool {
    source.head().starts_with(b"PK\x03\x04")
}

/// Returns a path in the form used for comparison. Paths in a package ignore letter case and may be percent-encoded.
pub(super) fn normalize_path(path: &str) -> String {
    let path = percent_decode_str(path).decode_utf8_lossy().replace('\\', "/");
    path.trim_start_matches("./").trim_start_matches('/').to_lowercase()
}

pub(super) struct Package {
    archive: ZipArchive<Cursor<Vec<u8>>>,
    /// The index of each file in the archive, by normalised path.
    indices: HashMap<String, usize>,
    unpacked_bytes: u64,
    max_unpacked_bytes: u64,
}

impl Package {
    pub fn open(source: Source) -> Result<Self, LoadError> {
        if !has_signature(&source) {
            return Err(LoadError::invalid("a 3MF file is a ZIP archive, and this is not one"));
        }
        let bytes = source.read_all(MAX_MEGABYTES)?;
        let max_unpacked_bytes =
            ((BASE_MEGABYTES << 20) + MAX_COMPRESSION_RATIO * bytes.len() as u64).min(MAX_UNPACKED_MEGABYTES << 20);
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
            LoadError::invalid(format!("this is a ZIP archive that is broken or cut off ({error})"))
        })?;
        let indices =
            archive.file_names_raw().map(|name| normalize_path(&String::from_utf8_lossy(name))).zip(0..).collect();
        Ok(Self { archive, indices, unpacked_bytes: 0, max_unpacked_bytes })
    }

    pub fn has(&self, path: &str) -> bool {
        self.indices.contains_key(&normalize_path(path))
    }

    pub fn has_gcode(&self) -> bool {
        self.gcode_paths().next().is_some()
    }

    pub fn gcode_paths(&self) -> impl Iterator<Item = &str> {
        self.indices.keys().map(String::as_str).filter(|path| path.ends_with(".gcode"))
    }

    /// Returns the path of the root model, which holds the build.
    pub fn root_path(&mut self) -> Result<String, LoadError> {
        const DEFAULT_PATH: &str = "3D/3dmodel.model";
        let is_model =
            |relationship: &&Element| relationship.attribute("Type").is_some_and(|kind| kind.ends_with("/3dmodel"));
        let relationships = self.read_optional_xml("_rels/.rels")?;
        let named = relationships
            .as_ref()
            .and_then(|relationships| relationships.all("Relationship").find(is_model)?.attribute("Target"));
        let path = named.or(self.has(DEFAULT_PATH).then_some(DEFAULT_PATH)).map(str::to_owned);
        path.ok_or_else(|| LoadError::unsupported(crate::formats::detect::ZIP_IS_NOT_A_MODEL))
    }

    /// Reads an XML file into a tree, or returns `None` if the archive has no such file.
    pub fn read_optional_xml(&mut self, path: &str) -> Result<Option<Element>, LoadError> {
        if !self.has(path) {
            return Ok(None);
        }
        self.unpack(path, |bytes| Element::read(bytes)).map(Some)
    }

    /// Streams a file to `read` and verifies its checksum. Errors name the file.
    pub fn unpack<T>(
        &mut self,
        path: &str,
        read: impl FnOnce(&mut dyn Read) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        self.unpack_checked(path, read).map_err(|error| error.context(format!("in {}", printable(&quoted(path)))))
    }

    fn unpack_checked<T>(
        &mut self,
        path: &str,
        read: impl FnOnce(&mut dyn Read) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let index =
            self.indices.get(&normalize_path(path)).ok_or_else(|| LoadError::invalid("the archive lacks it"))?;
        let file = self.archive.by_index(*index).map_err(LoadError::invalid)?;
        let size = file.size();
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
        if self.unpacked_bytes > self.max_unpacked_bytes {
            let total = self.unpacked_bytes >> 20;
            let limit = self.max_unpacked_bytes >> 20;
            let cause = format!("it unpacks to {total} MB, past the limit of {limit} MB for an archive of this size");
            return Err(LoadError::too_large(cause));
        }
        // Allowing one extra byte reveals a file that is longer than its declared size.
        let mut bytes = file.take(size + 1);
        let result = read(&mut bytes).and_then(|value| {
            // The checksum is verified only when the end of the file is read.
            io::copy(&mut bytes, &mut io::sink())?;
            Ok(value)
        });
        if bytes.limit() == 0 {
            return Err(LoadError::invalid("it unpacks to more than the archive says"));
        }
        // The archive is in memory, so an I/O error can only mean that its content is damaged.
        result.map_err(|error| match error.kind() {
            LoadErrorKind::Io => LoadError::invalid(format!("the archive is damaged: {error}")),
            _ => error,
        })
    }
}
