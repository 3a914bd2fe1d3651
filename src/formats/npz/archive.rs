//! Lists and unpacks the arrays of an NPZ archive, within a limit on their total unpacked size.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use crate::formats::binary::read_bytes;
use crate::formats::npy::Header;
use crate::formats::records::Field;
use crate::formats::source::Source;
use crate::model::limits::check_limit;
use crate::model::{LoadError, LoadErrorKind};
use crate::text::quoted;

/// The limits on the archive and on the arrays that are used. Both are held in memory.
const MAX_MEGABYTES: u64 = 1024;
const MAX_UNPACKED_MEGABYTES: u64 = 2048;
/// Coordinates compress to about half their size, so a ratio this high indicates a ZIP bomb.
const MAX_COMPRESSION_RATIO: u64 = 100;
/// Any archive may unpack to this much on top of the ratio, so that small, repetitive arrays are not refused.
const BASE_MEGABYTES: u64 = 64;
/// The header of every array is parsed and kept. A model has a handful, and an archive of more is a data set.
const MAX_ARRAYS: u64 = 1000;

pub(super) struct Array {
    /// The index of its file in the archive.
    pub index: usize,
    pub name: String,
    pub header: Header,
}

/// The data of an array, as a record for each point or face.
pub(super) struct Records {
    pub bytes: Vec<u8>,
    pub count: u64,
    pub size: u64,
    /// Whether the data holds one whole column after another.
    pub is_column_major: bool,
}

impl Records {
    pub fn number(&self, row: u64, field: Field) -> f64 {
        let offset = match self.is_column_major {
            true => field.offset * self.count + row * field.scalar.size(),
            false => row * self.size + field.offset,
        };
        Field { offset, ..field }.number_in(&self.bytes)
    }
}

pub(super) struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    unpacked_bytes: u64,
    max_unpacked_bytes: u64,
}

impl Archive {
    pub fn open(source: Source) -> Result<Self, LoadError> {
        let bytes = source.read_all(MAX_MEGABYTES)?;
        let max_unpacked_bytes =
            ((BASE_MEGABYTES << 20) + MAX_COMPRESSION_RATIO * bytes.len() as u64).min(MAX_UNPACKED_MEGABYTES << 20);
        let zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|error| LoadError::invalid(format!("the NPZ archive is broken or cut off ({error})")))?;
        check_limit(zip.len() as u64, MAX_ARRAYS, "arrays")?;
        Ok(Self { zip, unpacked_bytes: 0, max_unpacked_bytes })
    }

    /// Reads the header of each array. Files that are not arrays are passed over.
    pub fn arrays(&mut self) -> Result<Vec<Array>, LoadError> {
        let paths: Vec<String> = self.zip.file_names_raw().map(|name| String::from_utf8_lossy(name).into()).collect();
        let mut arrays = Vec::new();
        for (index, path) in paths.iter().enumerate() {
            let Some((name, _)) = path.rsplit_once('.').filter(|(_, it)| it.eq_ignore_ascii_case("npy")) else {
                continue;
            };
            let header = self.read_file(index, name, |file| Header::read(file))?;
            arrays.push(Array { index, name: name.into(), header });
        }
        Ok(arrays)
    }

    /// Returns the data of an array, which must be at least `length` bytes, and verifies its checksum.
    pub fn unpack(&mut self, array: &Array, length: u64) -> Result<Vec<u8>, LoadError> {
        self.read_file(array.index, &array.name, |file| {
            Header::read(&mut *file)?;
            let bytes = read_bytes(&mut *file, length, "data")?;
            // The checksum is verified only when the end of the file is read.
            io::copy(file, &mut io::sink())?;
            Ok(bytes)
        })
    }

    /// Streams a file to `read`, and counts what that unpacks. Errors name the array.
    fn read_file<T>(
        &mut self,
        index: usize,
        name: &str,
        read: impl FnOnce(&mut dyn Read) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let in_array = |error: LoadError| error.context(format!("in the array {}", quoted(name)));
        let allowed = self.max_unpacked_bytes - self.unpacked_bytes;
        let mut file = self.zip.by_index(index).map_err(|error| in_array(LoadError::invalid(error)))?.take(allowed);
        let result = read(&mut file);
        self.unpacked_bytes += allowed - file.limit();
        if file.limit() == 0 {
            let limit = self.max_unpacked_bytes >> 20;
            return Err(LoadError::too_large(format!("the arrays unpack past the limit of {limit} MB for this size")));
        }
        // The archive is in memory, so an I/O error can only mean that its content is damaged.
        result.map_err(|error| match error.kind() {
            LoadErrorKind::Io => in_array(LoadError::invalid(format!("the archive is damaged: {error}"))),
            _ => in_array(error),
        })
    }
}
