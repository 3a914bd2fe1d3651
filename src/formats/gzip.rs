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
    use std::io::{self, Read, Take};

    use flate2::read::MultiGzDecoder;

    use crate::model::LoadError;

    /// Models shrink 3 to 30 times, and gzip can reach 1,000.
    const FREE_BYTES: u64 = 64 << 20;
    const BEST_PACKING: u64 = 100;

    pub(super) struct Unpacked<R> {
        /// The `Take` only counts.
        decoder: MultiGzDecoder<Take<R>>,
        made: u64,
    }

    impl<R: Read> Unpacked<R> {
        pub fn new(packed: R) -> Self {
            Self { decoder: MultiGzDecoder::new(packed.take(u64::MAX)), made: 0 }
        }
    }

    impl<R: Read> Read for Unpacked<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = self.decoder.read(buffer).map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => LoadError::invalid("the gzip data is cut off"),
                io::ErrorKind::InvalidInput => LoadError::invalid(format!("the gzip data is broken: {error}")),
                _ => error.into(),
            });
            let count = count.map_err(io::Error::other)?;
            self.made += count as u64;
            if self.made > FREE_BYTES + BEST_PACKING * (u64::MAX - self.decoder.get_ref().limit()) {
                let cause =
                    format!("it unpacks to more than the limit of {BEST_PACKING} times its size: gunzip it first");
                return Err(io::Error::other(LoadError::too_large(cause)));
            }
            Ok(count)
        }
    }
}
