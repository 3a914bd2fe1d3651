//! Decompresses a gzipped file of any format while it is read.

use super::source::Source;
use crate::model::LoadError;

/// Returns `name` without its `.gz` extension, if it has one.
pub(super) fn inner_name(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("gz")).map_or(name, |(stem, _)| stem)
}

/// Returns the decompressed content of `source` if it is gzipped, and otherwise `source` itself.
pub(super) fn unpack(source: Source) -> Result<Source, LoadError> {
    if !source.head().starts_with(b"\x1f\x8b\x08") {
        return Ok(source);
    }
    #[cfg(feature = "gzip")]
    return Ok(source.filtered(stream::Decompressor::new)?);
    #[cfg(not(feature = "gzip"))]
    Err(crate::formats::left_out::needs("a gzipped file", "gzip"))
}

#[cfg(feature = "gzip")]
mod stream {
    use std::io::{self, BufRead, BufReader, Read, Take};

    use flate2::bufread::GzDecoder;

    use crate::model::LoadError;

    /// This much output is always allowed, so that a small but very repetitive file is not refused.
    const ALWAYS_ALLOWED_BYTES: u64 = 64 << 20;
    /// The limit that stops a decompression bomb. Real models compress by a factor of 3 to 30, while gzip can reach
    /// 1,000.
    const MAX_COMPRESSION_RATIO: u64 = 100;
    /// The size of the buffer for compressed input. A larger one trades memory for fewer reads.
    const BUFFER_BYTES: usize = 1 << 15;

    /// Decompresses each member of a gzip file in turn, and fails if the output grows implausibly large.
    pub(super) struct Decompressor<R> {
        /// The decoder of the current member, or `None` after the last one. The `Take` has no real limit, and is there
        /// only to count the compressed bytes.
        member: Option<GzDecoder<BufReader<Take<R>>>>,
        output_bytes: u64,
    }

    impl<R: Read> Decompressor<R> {
        pub fn new(compressed: R) -> Self {
            let input = BufReader::with_capacity(BUFFER_BYTES, compressed.take(u64::MAX));
            Self { member: Some(GzDecoder::new(input)), output_bytes: 0 }
        }

        fn read_members(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            while let Some(member) = &mut self.member {
                let count = member.read(buffer)?;
                if count > 0 || buffer.is_empty() {
                    return Ok(count);
                }
                let has_more = skip_padding(member.get_mut())?;
                self.member = match self.member.take() {
                    Some(finished) if has_more => Some(GzDecoder::new(finished.into_inner())),
                    _ => None,
                };
            }
            Ok(0)
        }
    }

    /// Skips the zeros with which tapes and archivers fill a block. Returns whether anything follows them.
    fn skip_padding(reader: &mut impl BufRead) -> io::Result<bool> {
        loop {
            let bytes = reader.fill_buf()?;
            let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
            if zeros == 0 {
                return Ok(!bytes.is_empty());
            }
            reader.consume(zeros);
        }
    }

    impl<R: Read> Read for Decompressor<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = self.read_members(buffer).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => LoadError::invalid("the gzip data is cut off"),
                io::ErrorKind::InvalidInput => LoadError::invalid(format!("the gzip data is broken: {error}")),
                _ => error.into(),
            });
            let count = count.map_err(io::Error::other)?;
            self.output_bytes += count as u64;
            let Some(member) = &self.member else { return Ok(count) };
            let input_bytes = u64::MAX - member.get_ref().get_ref().limit();
            if self.output_bytes > ALWAYS_ALLOWED_BYTES + MAX_COMPRESSION_RATIO * input_bytes {
                let cause = format!(
                    "it unpacks to more than the limit of {MAX_COMPRESSION_RATIO} times its size: gunzip it first"
                );
                return Err(io::Error::other(LoadError::too_large(cause)));
            }
            Ok(count)
        }
    }
}
