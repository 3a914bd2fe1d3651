//! Loads the bytes of buffer views from the .glb file, a data URI or a side file, and decompresses them if needed.
//!
//! A buffer is loaded when it is first used, so one that holds only textures is never loaded.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::fmt::Display;
use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use meshoptimizer_rs::codec::{self, Filter, Mode};
use meshoptimizer_rs::{Error, Workspace};
use percent_encoding::percent_decode_str;

use super::draco::Stream;
use super::schema::{Document, DracoSource, Meshopt, Unsigned};
use super::warnings::Warnings;
use crate::formats::side_files::SideFiles;
use crate::model::limits::check_limit;
use crate::model::{LoadError, LoadErrorKind};
use crate::text::quoted;

/// The limit on the size of the file, and separately on the total size of its side files and decompressed data. All of
/// these are held in memory while the model is read.
pub(super) const MAX_MEGABYTES: u64 = 2048;
/// How many numbers may be decoded from a file of any size.
///
/// An accessor without a view is all zeros, and any accessor can be used repeatedly, so a tiny file could otherwise
/// demand unlimited time and memory. A higher value admits more reuse, but lets such a file run longer.
const BASE_NUMBER_BUDGET: u64 = 8_000_000;
/// How many more numbers may be decoded for each byte of data. This involves the same trade-off.
const NUMBER_BUDGET_PER_BYTE: u64 = 32;
/// At best, meshopt takes two bits for a byte that is the same in 256 vertices.
const MAX_MESHOPT_RATIO: u64 = 1024;

/// The contents of a buffer view.
pub(super) struct ViewData<'a> {
    pub bytes: &'a [u8],
    /// The distance in bytes between elements, or 0 if they are tightly packed.
    pub stride: usize,
}

/// The binary data of a document, and the account of how much has been loaded and decoded from it.
pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    side_files: &'a SideFiles,
    buffers: Vec<Cached<Vec<u8>>>,
    decompressed_views: Vec<Cached<Vec<u8>>>,
    draco_streams: Vec<Cached<Box<Stream>>>,
    /// The total size of the side files and the decompressed data so far.
    bytes_loaded: Cell<u64>,
    file_length: u64,
    numbers_decoded: Cell<u64>,
    /// The same count for optional data, which has a budget of its own.
    optional_numbers_decoded: Cell<u64>,
    /// Whether a buffer that was needed is missing or cut off, as it is while the model is being written.
    is_incomplete: Cell<bool>,
}

/// A value that is loaded on first use. An error is cached too, so that broken data is not decoded again for each
/// primitive that uses it.
type Cached<T> = OnceCell<Result<T, Box<LoadError>>>;

fn get_or_load<T>(cell: &Cached<T>, load: impl FnOnce() -> Result<T, LoadError>) -> Result<&T, LoadError> {
    cell.get_or_init(|| load().map_err(Box::new)).as_ref().map_err(|error| LoadError::clone(error))
}

impl<'a> Buffers<'a> {
    pub fn new(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        file_length: usize,
        side_files: &'a SideFiles,
    ) -> Self {
        let buffers = vec![OnceCell::new(); document.buffers.len()];
        let decompressed_views = vec![OnceCell::new(); document.buffer_views.len()];
        Self {
            document,
            binary_chunk,
            side_files,
            buffers,
            decompressed_views,
            draco_streams: document.buffer_views.iter().map(|_| OnceCell::new()).collect(),
            bytes_loaded: Cell::new(0),
            file_length: file_length as u64,
            numbers_decoded: Cell::new(0),
            optional_numbers_decoded: Cell::new(0),
            is_incomplete: Cell::new(false),
        }
    }

    /// Turns an error in one element of the file into a warning that `subject` is left out.
    ///
    /// An exceeded limit, a feature that this build lacks, and a missing or truncated buffer concern the whole file, so
    /// they remain errors.
    pub fn or_warn<T>(
        &self,
        result: Result<T, LoadError>,
        subject: impl Display,
        warnings: &mut Warnings,
    ) -> Result<Option<T>, LoadError> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.kind() != LoadErrorKind::Invalid || self.is_incomplete.get() => Err(error),
            Err(error) => {
                warnings.add(format_args!("left out {subject}: {error}"));
                Ok(None)
            }
        }
    }

    /// Reads data that the model can do without. Neither its size nor a fault in it can get the file refused.
    pub fn read_optional<T>(&self, read: impl FnOnce() -> Result<T, LoadError>) -> Option<T> {
        let was_incomplete = self.is_incomplete.get();
        self.numbers_decoded.swap(&self.optional_numbers_decoded);
        let result = read();
        self.numbers_decoded.swap(&self.optional_numbers_decoded);
        self.is_incomplete.set(was_incomplete);
        result.ok()
    }

    pub fn view(&self, index: Unsigned) -> Result<ViewData<'_>, LoadError> {
        let view = index.look_up(&self.document.buffer_views, "buffer view")?;
        let bytes = match &view.extensions.meshopt {
            Some(meshopt) => {
                get_or_load(&self.decompressed_views[index.0], || self.decompress_meshopt(meshopt))?.as_slice()
            }
            None => self.slice(view.buffer, view.byte_offset, view.byte_length)?,
        };
        Ok(ViewData { bytes, stride: view.byte_stride.0 })
    }

    pub fn draco_stream(&self, source: DracoSource) -> Result<&Stream, LoadError> {
        let bytes = self.view(source.view)?.bytes;
        let decode = || {
            let stream = Stream::decode(bytes, source.expected_count)?;
            self.reserve_bytes(stream.memory_bytes())?;
            Ok(Box::new(stream))
        };
        get_or_load(&self.draco_streams[source.view.0], decode).map(Box::as_ref)
    }

    /// Returns a range of a buffer's bytes, and records whether a failure means that the file is incomplete.
    fn slice(
        &self,
        buffer: Unsigned,
        Unsigned(start): Unsigned,
        Unsigned(length): Unsigned,
    ) -> Result<&[u8], LoadError> {
        let declared = buffer.look_up(&self.document.buffers, "buffer")?;
        let bytes = match &declared.uri {
            Some(uri) => get_or_load(&self.buffers[buffer.0], || self.load_uri(uri)).map(Vec::as_slice),
            None => self.binary_chunk.ok_or_else(|| LoadError::invalid(format!("buffer {} has no data", buffer.0))),
        };
        if bytes.is_err() {
            self.is_incomplete.set(true);
        }
        let bytes = bytes?;
        if let Some(range) = bytes.get(start..).and_then(|rest| rest.get(..length)) {
            return Ok(range);
        }
        // If the buffer has the length that the file declares, it is the view that is wrong.
        let size = bytes.len();
        if declared.byte_length.is_none_or(|declared| (size as f64) < declared) {
            self.is_incomplete.set(true);
        }
        let end = start as u64 + length as u64;
        Err(LoadError::invalid(format!("its view runs to byte {end}, past the end of buffer {} at {size}", buffer.0)))
    }

    /// Counts numbers that are about to be decoded, and fails if the total is out of proportion to the file's size.
    pub fn reserve_numbers(&self, count: u64) -> Result<(), LoadError> {
        let total = self.numbers_decoded.get() + count;
        self.numbers_decoded.set(total);
        let bytes = self.file_length + self.bytes_loaded.get();
        check_limit(total, BASE_NUMBER_BUDGET + NUMBER_BUDGET_PER_BYTE * bytes, "numbers")
            .map_err(|error| error.context(format_args!("the file asks for far more than its {bytes} bytes hold")))
    }

    /// Counts bytes that will be kept in memory, and fails if the total exceeds the limit.
    fn reserve_bytes(&self, bytes: u64) -> Result<(), LoadError> {
        self.bytes_loaded.set(self.bytes_loaded.get().saturating_add(bytes));
        check_limit(self.bytes_loaded.get() >> 20, MAX_MEGABYTES, "MB of buffers")
    }

    fn load_uri(&self, uri: &str) -> Result<Vec<u8>, LoadError> {
        // A single letter before the colon is a Windows drive, not a scheme.
        let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphabetic());
        match uri.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) {
            None => self.read_side_file(uri),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => decode_data_uri(rest),
            Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => {
                self.read_side_file(path.strip_prefix("//").unwrap_or(path))
            }
            Some(_) => Err(LoadError::unsupported(format!("{} is a URL, and nothing is fetched", quoted(uri)))),
        }
    }

    fn read_side_file(&self, uri: &str) -> Result<Vec<u8>, LoadError> {
        let side_file = self.side_files.open(&percent_decode_str(uri).decode_utf8_lossy())?;
        self.reserve_bytes(side_file.length)?;
        let mut bytes = Vec::with_capacity(side_file.length as usize);
        side_file.file.take(side_file.length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn decompress_meshopt(&self, meshopt: &Meshopt) -> Result<Vec<u8>, LoadError> {
        let source = self.slice(meshopt.buffer, meshopt.byte_offset, meshopt.byte_length)?;
        let count = meshopt.count.0;
        let stride = meshopt.byte_stride.0;
        let size = count as u64 * stride as u64;
        let compressed_size = source.len() as u64;
        if size > MAX_MESHOPT_RATIO * compressed_size {
            return Err(LoadError::invalid(format!("its {compressed_size} bytes of meshopt data cannot hold {size}")));
        }
        self.reserve_bytes(size)?;
        let decode = || -> Result<_, Error> {
            let mode = Mode::parse(&meshopt.mode)?;
            let workspace = &mut Workspace::default();
            if mode != Mode::Attributes {
                return codec::decode_buffer_view(mode, Filter::None, count, stride, source, workspace);
            }
            // Unlike `decode_buffer_view`, this function accepts the newer encoding that the KHR extension allows.
            let mut bytes = codec::decode_vertex_buffer(count, stride, source, workspace)?;
            match Filter::parse(meshopt.filter.as_deref().unwrap_or("NONE"))? {
                Filter::None => {}
                Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, workspace)?,
                Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, workspace)?,
                Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, workspace)?,
            }
            Ok(bytes)
        };
        decode().map_err(|error| LoadError::invalid(format!("its meshopt data is broken: {error}")))
    }
}

/// Decodes the part of a data URI that follows `data:`.
fn decode_data_uri(uri: &str) -> Result<Vec<u8>, LoadError> {
    const OPTIONAL_PADDING: GeneralPurposeConfig =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let (media_type, text) = uri.split_once(',').unwrap_or_default();
    let data = Cow::from(percent_decode_str(text));
    if !media_type.to_ascii_lowercase().ends_with("base64") {
        return Ok(data.into_owned());
    }
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, OPTIONAL_PADDING).decode(data);
    bytes.map_err(|error| LoadError::invalid(format!("its data URI is not base64: {error}")))
}
