//! The bytes of a model file, streamed, with a look at how they begin.

use std::io::{self, Cursor, Read};

use super::columns::Columns;
use super::progress::Progress;
use super::side_files::SideFiles;
use crate::model::LoadError;

/// Enough to see past a licence.
const HEAD_BYTES: u64 = 1 << 16;

pub(super) struct Source<'a> {
    head: Cursor<Vec<u8>>,
    opening: String,
    rest: Box<dyn Read + 'a>,
    /// Unknown for a pipe, unless it is short.
    pub length: Option<u64>,
    pub side_files: SideFiles,
    /// The columns that the user chose as the coordinates.
    pub columns: Option<Columns>,
    pub progress: &'a Progress,
}

impl<'a> Source<'a> {
    pub fn new(reader: impl Read + 'a, length: Option<u64>, progress: &'a Progress) -> io::Result<Self> {
        let mut reader = progress.track(reader, length);
        let mut head = Vec::new();
        reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let length = length.or(Some(head.len() as u64).filter(|&read| read < HEAD_BYTES));
        let opening = encoding_rs::UTF_8.decode(&head).0.to_ascii_lowercase();
        Ok(Self {
            head: Cursor::new(head),
            opening,
            rest: Box::new(reader),
            length,
            side_files: SideFiles::default(),
            columns: None,
            progress,
        })
    }

    /// What `filter` makes of it. Progress is still told in the bytes of the file.
    #[cfg(feature = "gzip")]
    pub fn filtered<R: Read + 'a>(self, filter: impl FnOnce(Self) -> R) -> io::Result<Self> {
        static UNWATCHED: std::sync::LazyLock<Progress> = std::sync::LazyLock::new(Progress::default);
        let side_files = self.side_files.clone();
        let columns = self.columns.clone();
        Ok(Self { side_files, columns, ..Self::new(filter(self), None, &UNWATCHED)? })
    }

    /// The first bytes.
    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }

    /// The first bytes as lower-case text.
    pub fn opening(&self) -> &str {
        &self.opening
    }

    /// Whether the [opening](Self::opening) is all that there is.
    pub fn is_opening_whole(&self) -> bool {
        (self.head().len() as u64) < HEAD_BYTES
    }

    /// The lines of the [opening](Self::opening), trimmed, but for blank ones and `#` comments.
    pub fn statements(&self) -> impl Iterator<Item = &str> {
        self.opening.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
    }

    /// The stream without its BOM, turned into UTF-8 if the BOM says UTF-16. Other bytes pass as they are.
    pub fn decoded(self) -> impl Read + 'a {
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(self)
    }

    /// The whole file, unless it is longer than `megabytes`.
    pub fn whole(self, megabytes: u64) -> Result<Vec<u8>, LoadError> {
        let (most, length) = (megabytes << 20, self.length.unwrap_or(0));
        if length <= most {
            let mut bytes = Vec::with_capacity(length as usize);
            if self.take(most + 1).read_to_end(&mut bytes)? as u64 <= most {
                return Ok(bytes);
            }
        }
        Err(LoadError::too_large(format!("the file is larger than the limit of {megabytes} MB")))
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.head.read(buffer)? {
            0 => self.rest.read(buffer),
            count => Ok(count),
        }
    }
}
