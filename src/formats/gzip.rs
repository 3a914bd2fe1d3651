//! Any format, gzipped.

use super::source::Source;
use crate::model::LoadError;

/// The name of what a file of this name holds.
pub(super) fn inner_name(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("gz")).map_or(name, |(stem, _)| stem)
}

/// What `source` holds, if it is gzipped, or else itself.
pub(super) fn unpack(source: Source) -> Result<Source, LoadError> {
    if !source.head().starts_with(b"\x1f\x8b\x08") {
        return Ok(source);
    }
    #[cfg(feature = "gzip")]
    return Ok(source.filtered(stream::Unpacked::new)?);
    #[cfg(not(feature = "gzip"))]
    Err(super::left_out::needs("a gzipped file", "gzip"))
}

#[cfg(feature = "gzip")]
mod stream {
    use std::io::{self, BufRead, BufReader, Read, Take};

    use flate2::bufread::GzDecoder;

    use crate::model::LoadError;

    /// Models shrink 3 to 30 times, and gzip can reach 1,000.
    const FREE_BYTES: u64 = 64 << 20;
    const BEST_PACKING: u64 = 100;

    pub(super) struct Unpacked<R> {
        /// The decoder of the current member, or `None` after the last. The `Take` only counts.
        member: Option<GzDecoder<BufReader<Take<R>>>>,
        made: u64,
    }

    impl<R: Read> Unpacked<R> {
        pub fn new(packed: R) -> Self {
            Self { member: Some(GzDecoder::new(BufReader::with_capacity(1 << 15, packed.take(u64::MAX)))), made: 0 }
        }

        fn read_members(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            while let Some(member) = &mut self.member {
                let count = member.read(buffer)?;
                if count > 0 || buffer.is_empty() {
                    return Ok(count);
                }
                let has_more = skip_padding(member.get_mut())?;
                self.member = self.member.take().filter(|_| has_more).map(|ended| GzDecoder::new(ended.into_inner()));
            }
            Ok(0)
        }
    }

    /// Passes over the zeros with which tapes and archivers fill a block. Returns whether anything follows them.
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

    impl<R: Read> Read for Unpacked<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = self.read_members(buffer).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => LoadError::invalid("the gzip data is cut off"),
                io::ErrorKind::InvalidInput => LoadError::invalid(format!("the gzip data is broken: {error}")),
                _ => error.into(),
            });
            let count = count.map_err(io::Error::other)?;
            self.made += count as u64;
            let Some(member) = &self.member else { return Ok(count) };
            if self.made > FREE_BYTES + BEST_PACKING * (u64::MAX - member.get_ref().get_ref().limit()) {
                let cause =
                    format!("it unpacks to more than the limit of {BEST_PACKING} times its size: gunzip it first");
                return Err(io::Error::other(LoadError::too_large(cause)));
            }
            Ok(count)
        }
    }
}
