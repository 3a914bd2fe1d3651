//! The bytes behind buffer views: in the .glb, in a data URI or in a side file, and perhaps compressed.
//!
//! Each is fetched when first needed, so those that only hold textures never are.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use meshoptimizer_rs::codec::{self, Filter, Mode};
use meshoptimizer_rs::{Error, Workspace};
use percent_encoding::percent_decode_str;

use super::MOST_MEGABYTES;
use super::schema::{Document, Meshopt, Whole};
use crate::model::limits::within;
use crate::model::{LoadError, LoadErrorKind};
use crate::text::quoted;

pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    /// None for a model that is not a file.
    folder: Option<&'a Path>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
    bytes_held: Cell<u64>,
    pub side_files: RefCell<Vec<PathBuf>>,
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T, LoadError>) -> Result<&T, LoadError> {
    cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok)
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, folder: Option<&'a Path>) -> Self {
        let buffers = vec![OnceCell::new(); document.buffers.len()];
        let unpacked_views = vec![OnceCell::new(); document.buffer_views.len()];
        Self {
            document,
            binary_chunk,
            folder,
            buffers,
            unpacked_views,
            bytes_held: Cell::new(0),
            side_files: RefCell::default(),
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

    fn slice(&self, buffer: Whole, Whole(start): Whole, Whole(length): Whole) -> Result<&[u8], LoadError> {
        let bytes = match &buffer.of(&self.document.buffers, "buffer")?.uri {
            Some(uri) => once(&self.buffers[buffer.0], || self.fetch(uri))?,
            None => self.binary_chunk.ok_or_else(|| LoadError::invalid(format!("buffer {} has no data", buffer.0)))?,
        };
        bytes.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let (end, size) = (start as u64 + length as u64, bytes.len());
            LoadError::invalid(format!("its view runs to byte {end}, past the end of buffer {} at {size}", buffer.0))
        })
    }

    fn hold(&self, bytes: u64) -> Result<(), LoadError> {
        self.bytes_held.set(self.bytes_held.get().saturating_add(bytes));
        within(self.bytes_held.get() >> 20, MOST_MEGABYTES, "MB of buffers")
    }

    fn fetch(&self, uri: &str) -> Result<Vec<u8>, LoadError> {
        const LENIENT: GeneralPurposeConfig =
            GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        match uri.split_once(':').filter(|(scheme, _)| scheme.bytes().all(|byte| byte.is_ascii_alphabetic())) {
            None => self.read_side_file(uri),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => {
                let (_, text) = rest.split_once(',').unwrap_or_default();
                let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT).decode(text);
                bytes.map_err(|error| LoadError::invalid(format!("its data URI is not base64: {error}")))
            }
            Some(_) => Err(LoadError::unsupported(format!("{} is a URL, and nothing is fetched", quoted(uri)))),
        }
    }

    fn read_side_file(&self, uri: &str) -> Result<Vec<u8>, LoadError> {
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let fault =
            |kind, cause: &dyn std::fmt::Display| LoadError::new(kind, format!("side file {}: {cause}", quoted(&name)));
        let unreadable = |error| fault(LoadErrorKind::Io, &error);
        let folder =
            self.folder.ok_or_else(|| fault(LoadErrorKind::Unsupported, &"a model in memory has no folder"))?;
        // With links followed, so that none leads out.
        let path = folder.join(&name).canonicalize().map_err(unreadable)?;
        let about = path.metadata().map_err(unreadable)?;
        if !path.starts_with(folder.canonicalize()?) || !about.is_file() {
            return Err(fault(LoadErrorKind::Invalid, &"it must be a regular file in the model's folder or below it"));
        }
        self.hold(about.len())?;
        self.side_files.borrow_mut().push(folder.join(&name));
        std::fs::read(path).map_err(unreadable)
    }

    fn unpack(&self, packed: &Meshopt) -> Result<Vec<u8>, LoadError> {
        let source = self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?;
        let (count, stride) = (packed.count.0, packed.byte_stride.0);
        self.hold(count as u64 * stride as u64)?;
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
