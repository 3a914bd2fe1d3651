//! Unpacks the binary arrays of an XML file. Each is a header of sizes and then its data, which may be compressed in
//! blocks. Both may be written in base64.

use std::borrow::Cow;
use std::ops::ControlFlow::{Break, Continue};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::{Decompress, FlushDecompress, Status};

use super::limits::MAX_ARRAY_BYTES;
use crate::cores::Cores;
use crate::formats::binary::{ByteOrder, Scalar, truncated_in};
use crate::model::LoadError;
use crate::model::limits::check_limit;
use crate::text::quoted;

/// Deflate cannot pack data more tightly than this, so a block that claims to is false.
const MAX_DEFLATE_RATIO: u64 = 1032;
/// The size of the widest number. A run of bytes whose length is a multiple of this ends between two numbers.
const WORD_BYTES: usize = 8;

/// How all the binary arrays of one file are stored.
#[derive(Clone, Copy)]
pub(super) struct Framing<'a> {
    pub order: ByteOrder,
    pub header_type: Scalar,
    pub compressor: Option<&'a str>,
}

/// One array. `bytes` begins with its header, and may go on past its end.
pub(super) struct Framed<'a> {
    pub bytes: &'a [u8],
    pub is_base64: bool,
    pub framing: Framing<'a>,
}

impl Framed<'_> {
    /// Passes the unpacked data to `consume` in order, in runs that never split a number.
    pub fn for_each_block(&self, mut consume: impl FnMut(&[u8])) -> Result<(), LoadError> {
        let mut input = Input { rest: self.bytes, is_base64: self.is_base64, spare: Vec::new() };
        let Some(compressor) = self.framing.compressor else {
            let length = self.sizes(&mut input, 1)?[0];
            consume(&input.take(length)?);
            return Ok(());
        };
        if !compressor.eq_ignore_ascii_case("vtkZLibDataCompressor") {
            return Err(LoadError::unsupported(format!(
                "it is compressed with {}, which wirebird lacks: save the file with zlib or no compression",
                quoted(compressor)
            )));
        }
        let header = self.sizes(&mut input, 3)?;
        let (block_count, block_size) = (header[0], header[1]);
        let last_size = if header[2] == 0 { block_size } else { header[2] };
        let packed_sizes = self.sizes(&mut input, block_count)?;
        let total = block_count.saturating_sub(1).saturating_mul(block_size).saturating_add(last_size);
        check_limit(total, MAX_ARRAY_BYTES, "unpacked bytes")?;
        let packed = input.take(packed_sizes.iter().fold(0, |sum, &size| sum.saturating_add(size)))?;

        let mut rest = &packed[..];
        let blocks = packed_sizes.iter().zip(1..).map(|(&packed_size, number)| {
            let block;
            (block, rest) = rest.split_at(packed_size as usize);
            (block, if number == block_count { last_size } else { block_size })
        });
        let mut unconsumed = Vec::new();
        let end = Cores::all().for_elements(packed.len()).stream(
            blocks,
            |(block, size), ()| inflate(block, size),
            |block| {
                let Some(block) = block else { return Break(()) };
                if unconsumed.is_empty() {
                    unconsumed = block;
                } else {
                    unconsumed.extend(block);
                }
                let whole = unconsumed.len() / WORD_BYTES * WORD_BYTES;
                consume(&unconsumed[..whole]);
                unconsumed.drain(..whole);
                Continue(())
            },
        );
        if end.is_break() {
            return Err(LoadError::invalid("its zlib data is broken, or not of the size that its header gives"));
        }
        consume(&unconsumed);
        Ok(())
    }

    /// Reads `count` numbers of the header.
    fn sizes(&self, input: &mut Input, count: u64) -> Result<Vec<u64>, LoadError> {
        let Framing { order, header_type, .. } = self.framing;
        let bytes = input.take(count.saturating_mul(header_type.size()))?;
        Ok(bytes.chunks_exact(header_type.size() as usize).map(|word| header_type.value(word, order) as u64).collect())
    }
}

/// Returns `None` unless `block` unpacks to exactly `size` bytes.
fn inflate(block: &[u8], size: u64) -> Option<Vec<u8>> {
    if size > MAX_DEFLATE_RATIO * block.len() as u64 {
        return None;
    }
    let mut bytes = vec![0; size as usize];
    let mut inflater = Decompress::new(true);
    let status = inflater.decompress(block, &mut bytes, FlushDecompress::Finish).ok()?;
    (status == Status::StreamEnd && inflater.total_out() == size).then_some(bytes)
}

/// Yields raw or base64 bytes. Writers encode a header either together with its data or apart from it, with padding
/// of its own, and decoding no more than is asked for reads both.
struct Input<'a> {
    rest: &'a [u8],
    is_base64: bool,
    /// Bytes that were decoded with the last ones taken, because they share a group of four characters.
    spare: Vec<u8>,
}

impl<'a> Input<'a> {
    fn take(&mut self, length: u64) -> Result<Cow<'a, [u8]>, LoadError> {
        if length > (self.rest.len() + self.spare.len()) as u64 {
            return Err(truncated_in("data"));
        }
        let length = length as usize;
        if !self.is_base64 {
            return Ok(self.advance(length)?.into());
        }
        let mut bytes = std::mem::take(&mut self.spare);
        let characters = length.saturating_sub(bytes.len()).div_ceil(3) * 4;
        let mut text = Cow::from(self.advance(characters)?);
        if memchr::memchr3(b'\n', b'\r', b' ', &text).is_some() {
            let text = text.to_mut();
            text.retain(|byte| !byte.is_ascii_whitespace());
            while text.len() < characters {
                text.extend(self.advance(characters - text.len())?.iter().filter(|byte| !byte.is_ascii_whitespace()));
            }
        }
        if STANDARD.decode_vec(&text, &mut bytes).is_err() || bytes.len() < length {
            return Err(LoadError::invalid("its base64 text is broken"));
        }
        self.spare = bytes.split_off(length);
        Ok(bytes.into())
    }

    fn advance(&mut self, length: usize) -> Result<&'a [u8], LoadError> {
        let (taken, rest) = self.rest.split_at_checked(length).ok_or_else(|| truncated_in("data"))?;
        self.rest = rest;
        Ok(taken)
    }
}
