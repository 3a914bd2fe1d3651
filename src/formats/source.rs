//! Streams the bytes of a model file, and keeps the first of them in memory so that its format can be detected.

use std::io::{self, Cursor, Read};

use super::options::LoadOptions;
use super::progress::Progress;
use super::seekable::SeekableFile;
use super::side_files::SideFiles;
use crate::model::{Format, LoadError, Model};

/// How much of a file is read ahead for format detection. It is enough to see past a licence in a leading comment.
const HEAD_BYTES: u64 = 1 << 16;

/// The functions with which a reader loads another model file that its own file names, such as a robot's mesh.
///
/// They are passed to readers as pointers so that no reader has to import the table that lists it.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "urdf"), allow(dead_code, reason = "only a robot names other model files"))]
pub(super) struct NestedReader {
    /// Reads a source in the given format, or else in the format that is detected from its content and file name.
    pub read: fn(Source, Option<Format>, &str) -> Result<Model, LoadError>,
    /// Returns whether a file name has the extension of a format that can be read.
    pub has_known_extension: fn(&str) -> bool,
}

/// The input of a reader. Reading it yields the whole file, including the bytes that were read ahead.
pub(super) struct Source<'a> {
    head: Cursor<Vec<u8>>,
    opening: String,
    rest: Box<dyn Read + 'a>,
    /// The length in bytes. It is unknown for a pipe, unless the pipe ended within the bytes that were read ahead.
    pub length: Option<u64>,
    /// The file, if it is a regular one that is read as it is, without decompression.
    pub seekable: Option<SeekableFile<'a>>,
    pub side_files: SideFiles,
    pub options: LoadOptions,
    pub progress: &'a Progress,
    #[cfg_attr(not(feature = "urdf"), allow(dead_code, reason = "only a robot names other model files"))]
    pub nested_reader: NestedReader,
}

impl<'a> Source<'a> {
    pub fn new(
        reader: impl Read + 'a,
        length: Option<u64>,
        progress: &'a Progress,
        nested_reader: NestedReader,
    ) -> io::Result<Self> {
        let mut reader = progress.track(reader, length);
        let mut head = Vec::new();
        reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let head_length = head.len() as u64;
        let length = length.or((head_length < HEAD_BYTES).then_some(head_length));
        let opening = encoding_rs::UTF_8.decode(&head).0.to_ascii_lowercase();
        Ok(Self {
            head: Cursor::new(head),
            opening,
            rest: Box::new(reader),
            length,
            seekable: None,
            side_files: SideFiles::default(),
            options: LoadOptions::default(),
            progress,
            nested_reader,
        })
    }

    /// Wraps this source in `filter`, such as a decompressor. Progress still counts the bytes of the original file.
    #[cfg(feature = "gzip")]
    pub fn filtered<R: Read + 'a>(self, filter: impl FnOnce(Self) -> R) -> io::Result<Self> {
        static UNUSED_PROGRESS: std::sync::LazyLock<Progress> = std::sync::LazyLock::new(Progress::default);
        let side_files = self.side_files.clone();
        let options = self.options.clone();
        let nested_reader = self.nested_reader;
        let progress = self.progress;
        let filtered = Self::new(filter(self), None, &UNUSED_PROGRESS, nested_reader)?;
        Ok(Self { side_files, options, progress, ..filtered })
    }

    /// Returns the first bytes of the file, up to [`HEAD_BYTES`] of them.
    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }

    /// Returns the [head](Self::head) decoded as text and converted to lower case.
    pub fn head_text(&self) -> &str {
        &self.opening
    }

    /// Returns whether the [head](Self::head) contains the entire file.
    pub fn is_head_whole_file(&self) -> bool {
        (self.head().len() as u64) < HEAD_BYTES
    }

    /// Returns the trimmed, lower-case lines of the [head](Self::head), except for blank lines and `#` comments.
    pub fn statements(&self) -> impl Iterator<Item = &str> {
        self.opening.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
    }

    /// Returns the stream without its byte order mark, converted to UTF-8 if the mark indicates UTF-16. Any other
    /// stream is passed through unchanged.
    pub fn decoded(self) -> impl Read + 'a {
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(self)
    }

    /// Takes the [seekable](Self::seekable) file, with offsets that are those of the [decoded](Self::decoded) stream.
    pub fn take_seekable_as_decoded(&mut self) -> Option<SeekableFile<'a>> {
        let bom_length = encoding_rs::Encoding::for_bom(self.head()).map_or(0, |(_, length)| length as u64);
        self.seekable.take().map(|file| SeekableFile { bom_length, ..file })
    }

    /// Reads the entire file into memory, or fails if it is larger than `max_megabytes`.
    pub fn read_all(self, max_megabytes: u64) -> Result<Vec<u8>, LoadError> {
        let max_bytes = max_megabytes << 20;
        let length = self.length.unwrap_or(0);
        if length <= max_bytes {
            let mut bytes = Vec::with_capacity(length as usize);
            if self.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 <= max_bytes {
                return Ok(bytes);
            }
        }
        Err(LoadError::too_large(format!("the file is larger than the limit of {max_megabytes} MB")))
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
