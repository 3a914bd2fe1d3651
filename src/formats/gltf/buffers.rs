//! The bytes behind buffer views: in the .glb, in a data URI or in a side file, and perhaps compressed.
//!
//! Each is fetched when first needed, so those that only hold textures never are.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::fmt::Display;
use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use meshoptimizer_rs::codec::{self, Filter, Mode};
use meshoptimizer_rs::{Error, Workspace};
use percent_encoding::percent_decode_str;

use super::MAX_MEGABYTES;
use super::draco::Stream;
use super::schema::{Document, Meshopt, Packed, Whole};
use super::warnings::Warnings;
use crate::formats::side_files::SideFiles;
use crate::model::limits::check_limit;
use crate::model::{LoadError, LoadErrorKind};
use crate::text::quoted;

/// An accessor with no view is all zeros, and any accessor can be used again and again. So a file may make only this
/// many numbers, and so many more for each byte that it holds.
const FREE_NUMBERS: u64 = 8_000_000;
const NUMBERS_PER_BYTE: u64 = 32;
/// The best that meshopt can do: two bits for a byte that is the same in 256 vertices.
const BEST_PACKING: u64 = 1024;

pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    side_files: &'a SideFiles,
    buffers: Vec<Cached<Vec<u8>>>,
    unpacked_views: Vec<Cached<Vec<u8>>>,
    draco_streams: Vec<Cached<Box<Stream>>>,
    bytes_held: Cell<u64>,
    file_length: u64,
    numbers_made: Cell<u64>,
    /// Whether a buffer that was needed is missing or cut off, as it is while the model is being written.
    is_incomplete: Cell<bool>,
}

/// A failure is kept too, so that broken data is not decoded again for each primitive that uses it.
type Cached<T> = OnceCell<Result<T, Box<LoadError>>>;

fn once<T>(cell: &Cached<T>, make: impl FnOnce() -> Result<T, LoadError>) -> Result<&T, LoadError> {
    cell.get_or_init(|| make().map_err(Box::new)).as_ref().map_err(|error| LoadError::clone(error))
}

impl<'a> Buffers<'a> {
    pub fn new(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        file_length: usize,
        side_files: &'a SideFiles,
    ) -> Self {
        let buffers = vec![OnceCell::new(); document.buffers.len()];
        let unpacked_views = vec![OnceCell::new(); document.buffer_views.len()];
        Self {
            document,
            binary_chunk,
            side_files,
            buffers,
            unpacked_views,
            draco_streams: document.buffer_views.iter().map(|_| OnceCell::new()).collect(),
            bytes_held: Cell::new(0),
            file_length: file_length as u64,
            numbers_made: Cell::new(0),
            is_incomplete: Cell::new(false),
        }
    }

    /// Turns a fault in one element of the file into a warning that `subject` is left out.
    ///
    /// A limit, a feature that this build lacks and a missing or cut-off buffer concern the whole file, and stay errors.
    pub fn or_warn<T>(
        &self,
        outcome: Result<T, LoadError>,
        subject: impl Display,
        warnings: &mut Warnings,
    ) -> Result<Option<T>, LoadError> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.kind() != LoadErrorKind::Invalid || self.is_incomplete.get() => Err(error),
            Err(error) => {
                warnings.add(format_args!("left out {subject}: {error}"));
                Ok(None)
            }
        }
    }

    /// A view's bytes, and its stride or 0.
    pub fn view(&self, index: Whole) -> Result<(&[u8], usize), LoadError> {
        let view = index.of(&self.document.buffer_views, "buffer view")?;
        let bytes = match &view.extensions.meshopt {
            Some(packed) => once(&self.unpacked_views[index.0], || self.unpack(packed)).map(Vec::as_slice),
            None => self.slice(view.buffer, view.byte_offset, view.byte_length),
        };
        Ok((bytes?, view.byte_stride.0))
    }

    pub fn draco_stream(&self, packed: Packed) -> Result<&Stream, LoadError> {
        let (bytes, _) = self.view(packed.view)?;
        let decode =
            || Stream::decode(bytes, packed.most).and_then(|stream| self.hold(stream.bytes()).map(|()| stream.into()));
        once(&self.draco_streams[packed.view.0], decode).map(Box::as_ref)
    }

    fn slice(&self, buffer: Whole, Whole(start): Whole, Whole(length): Whole) -> Result<&[u8], LoadError> {
        let declared = buffer.of(&self.document.buffers, "buffer")?;
        let bytes = match &declared.uri {
            Some(uri) => once(&self.buffers[buffer.0], || self.fetch(uri)).map(Vec::as_slice),
            None => self.binary_chunk.ok_or_else(|| LoadError::invalid(format!("buffer {} has no data", buffer.0))),
        };
        if bytes.is_err() {
            self.is_incomplete.set(true);
        }
        let bytes = bytes?;
        bytes.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            // If the buffer has the length that the file declares, it is the view that is wrong.
            if declared.byte_length.is_none_or(|declared| (bytes.len() as f64) < declared) {
                self.is_incomplete.set(true);
            }
            let (end, size) = (start as u64 + length as u64, bytes.len());
            LoadError::invalid(format!("its view runs to byte {end}, past the end of buffer {} at {size}", buffer.0))
        })
    }

    /// Accounts for numbers that are about to be made from the file.
    pub fn spend(&self, numbers: u64) -> Result<(), LoadError> {
        let (made, held) = (self.numbers_made.get() + numbers, self.file_length + self.bytes_held.get());
        self.numbers_made.set(made);
        check_limit(made, FREE_NUMBERS + NUMBERS_PER_BYTE * held, "numbers")
            .map_err(|error| error.about(format_args!("the file asks for far more than its {held} bytes hold")))
    }

    fn hold(&self, bytes: u64) -> Result<(), LoadError> {
        self.bytes_held.set(self.bytes_held.get().saturating_add(bytes));
        check_limit(self.bytes_held.get() >> 20, MAX_MEGABYTES, "MB of buffers")
    }

    fn fetch(&self, uri: &str) -> Result<Vec<u8>, LoadError> {
        const LENIENT: GeneralPurposeConfig =
            GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        // One letter is a Windows drive.
        let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphabetic());
        match uri.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) {
            None => self.read_side_file(uri),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => {
                let (kind, text) = rest.split_once(',').unwrap_or_default();
                let data = Cow::from(percent_decode_str(text));
                if !kind.to_ascii_lowercase().ends_with("base64") {
                    return Ok(data.into_owned());
                }
                let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT).decode(data);
                bytes.map_err(|error| LoadError::invalid(format!("its data URI is not base64: {error}")))
            }
            Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => {
                self.read_side_file(path.strip_prefix("//").unwrap_or(path))
            }
            Some(_) => Err(LoadError::unsupported(format!("{} is a URL, and nothing is fetched", quoted(uri)))),
        }
    }

    fn read_side_file(&self, uri: &str) -> Result<Vec<u8>, LoadError> {
        let side_file = self.side_files.open(&percent_decode_str(uri).decode_utf8_lossy())?;
        self.hold(side_file.length)?;
        let mut bytes = Vec::with_capacity(side_file.length as usize);
        side_file.file.take(side_file.length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn unpack(&self, packed: &Meshopt) -> Result<Vec<u8>, LoadError> {
        let source = self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?;
        let (count, stride) = (packed.count.0, packed.byte_stride.0);
        let (size, packed_size) = (count as u64 * stride as u64, source.len() as u64);
        if size > BEST_PACKING * packed_size {
            return Err(LoadError::invalid(format!("its {packed_size} bytes of meshopt data cannot hold {size}")));
        }
        self.hold(size)?;
        let decode = || -> Result<_, Error> {
            let (mode, workspace) = (Mode::parse(&packed.mode)?, &mut Workspace::default());
            if mode != Mode::Attributes {
                return codec::decode_buffer_view(mode, Filter::None, count, stride, source, workspace);
            }
            // Unlike the function above, this one also takes the newer encoding that the KHR extension allows.
            let mut bytes = codec::decode_vertex_buffer(count, stride, source, workspace)?;
            match Filter::parse(packed.filter.as_deref().unwrap_or("NONE"))? {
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
