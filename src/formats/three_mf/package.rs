//! The ZIP archive, and the budget for unpacking it.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::formats::source::Source;
use crate::formats::xml::Element;
use crate::model::LoadError;
use crate::text::quoted;

const MAX_MEGABYTES: u64 = 1024;
const MAX_UNPACKED_MEGABYTES: u64 = 4096;
/// Meshes pack to about a tenth, so past a start that is free, this much is no model.
const MAX_RATIO: u64 = 100;
const FREE_MEGABYTES: u64 = 16;

/// A path as it is compared: those of a package ignore letter case, and may be percent-encoded.
pub(super) fn normal(path: &str) -> String {
    let path = percent_decode_str(path).decode_utf8_lossy().replace('\\', "/");
    path.trim_start_matches("./").trim_start_matches('/').to_lowercase()
}

pub(super) struct Package {
    archive: ZipArchive<Cursor<Vec<u8>>>,
    /// By [`normal`] path.
    indices: HashMap<String, usize>,
    unpacked: u64,
    most_unpacked: u64,
}

impl Package {
    pub fn open(source: Source) -> Result<Self, LoadError> {
        if !super::has_signature(&source) {
            return Err(LoadError::invalid("a 3MF file is a ZIP archive, and this is not one"));
        }
        let bytes = source.whole(MAX_MEGABYTES)?;
        let most_unpacked = ((FREE_MEGABYTES << 20) + MAX_RATIO * bytes.len() as u64).min(MAX_UNPACKED_MEGABYTES << 20);
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
            LoadError::invalid(format!("this is a ZIP archive that is broken or cut off ({error})"))
        })?;
        let indices = archive.file_names_raw().map(|name| normal(&String::from_utf8_lossy(name))).zip(0..).collect();
        Ok(Self { archive, indices, unpacked: 0, most_unpacked })
    }

    pub fn has(&self, path: &str) -> bool {
        self.indices.contains_key(&normal(path))
    }

    pub fn has_gcode(&self) -> bool {
        self.indices.keys().any(|path| path.ends_with(".gcode"))
    }

    /// The path of the model that has the build.
    pub fn root_path(&mut self) -> Result<String, LoadError> {
        const USUAL: &str = "3D/3dmodel.model";
        let is_model = |link: &&Element| link.attribute("Type").is_some_and(|kind| kind.ends_with("/3dmodel"));
        let links = self.tree("_rels/.rels")?;
        let named = links.as_ref().and_then(|links| links.all("Relationship").find(is_model)?.attribute("Target"));
        let path = named.or(self.has(USUAL).then_some(USUAL)).map(str::to_owned);
        path.ok_or_else(|| LoadError::unsupported(crate::formats::detect::ZIP_IS_NO_MODEL))
    }

    /// An XML file that need not be there.
    pub fn tree(&mut self, path: &str) -> Result<Option<Element>, LoadError> {
        self.has(path).then(|| self.unpack(path, |bytes| Element::read(bytes))).transpose()
    }

    /// Streams a file to `read`, and checks its checksum.
    pub fn unpack<T>(
        &mut self,
        path: &str,
        read: impl FnOnce(&mut dyn Read) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let unpack = || {
            let index = self.indices.get(&normal(path)).ok_or_else(|| LoadError::invalid("the archive lacks it"))?;
            let file = self.archive.by_index(*index).map_err(LoadError::invalid)?;
            let size = file.size();
            self.unpacked = self.unpacked.saturating_add(size);
            if self.unpacked > self.most_unpacked {
                let (found, most) = (self.unpacked >> 20, self.most_unpacked >> 20);
                let cause =
                    format!("it unpacks to {found} MB, past the limit of {most} MB for an archive of this size");
                return Err(LoadError::too_large(cause));
            }
            let mut bytes = file.take(size + 1);
            let outcome = read(&mut bytes).and_then(|value| Ok(io::copy(&mut bytes, &mut io::sink()).map(|_| value)?));
            if bytes.limit() == 0 {
                return Err(LoadError::invalid("it unpacks to more than the archive says"));
            }
            // The archive is in memory, so a read can only fail on its content.
            outcome.map_err(|error| match error.kind() {
                crate::model::LoadErrorKind::Io => LoadError::invalid(format!("the archive is damaged: {error}")),
                _ => error,
            })
        };
        unpack().map_err(|error| error.about(format!("in {}", crate::text::printable(&quoted(path)))))
    }
}
