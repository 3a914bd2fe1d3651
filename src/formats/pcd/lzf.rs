//! Decompresses LZF data as it is read.
//!
//! The data is a series of tokens that each begin with a control byte. If its top three bits are zero, a run of 1 to 32
//! literal bytes follows. Otherwise the token is a back-reference, which copies earlier output: the top three bits
//! give its length, and the low five bits and one further byte give its distance.

use std::io::{self, BufRead, Read};

/// The greatest distance of a back-reference, which the format fixes at 13 bits.
const WINDOW_BYTES: usize = 1 << 13;
/// How much output is buffered at a time. A larger block takes more memory, but moves the window less often.
const BLOCK_BYTES: usize = 1 << 16;

/// A streaming decoder. If the input ends within a token, the output ends there without an error.
pub(super) struct LzfDecoder<R> {
    input: R,
    /// The window of earlier output, followed from `read_position` by the output that has not been read yet.
    output: Vec<u8>,
    read_position: usize,
}

impl<R: BufRead> LzfDecoder<R> {
    pub fn new(input: R) -> Self {
        Self { input, output: Vec::new(), read_position: 0 }
    }

    #[inline]
    fn read_byte(&mut self) -> io::Result<usize> {
        let mut byte = [0];
        self.input.read_exact(&mut byte)?;
        Ok(byte[0].into())
    }

    /// Decodes one literal run or one back-reference.
    fn decode_token(&mut self) -> io::Result<()> {
        let control = self.read_byte()?;
        let length = match control >> 5 {
            0 => {
                let run = &mut [0; 32][..=control];
                self.input.read_exact(run)?;
                self.output.extend_from_slice(run);
                return Ok(());
            }
            // The greatest length code means that the next byte extends the length.
            7 => 9 + self.read_byte()?,
            short => short + 2,
        };
        let distance = ((control & 31) << 8 | self.read_byte()?) + 1;
        let Some(start) = self.output.len().checked_sub(distance) else {
            return Err(io::Error::other("the compressed points are damaged: they copy from before their start"));
        };
        // A copy may overlap what it writes.
        let end = self.output.len() + length;
        while self.output.len() < end {
            let count = (end - self.output.len()).min(self.output.len() - start);
            self.output.extend_from_within(start..start + count);
        }
        Ok(())
    }
}

impl<R: BufRead> Read for LzfDecoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.read_position == self.output.len() {
            self.output.drain(..self.read_position.saturating_sub(WINDOW_BYTES));
            self.read_position = self.output.len();
            while self.output.len() < BLOCK_BYTES {
                match self.decode_token() {
                    Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
                    result => result?,
                }
            }
        }
        let count = (&self.output[self.read_position..]).read(buffer)?;
        self.read_position += count;
        Ok(count)
    }
}
