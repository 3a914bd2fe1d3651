//! LZF, unpacked as it is read.

use std::io::{self, BufRead, Read};

/// How far back a copy can reach.
const WINDOW: usize = 1 << 13;
const BLOCK: usize = 1 << 16;

/// Its output ends where the input does, even within a run.
pub(super) struct Lzf<R> {
    packed: R,
    /// The window, and then from `at` what has not been read.
    unpacked: Vec<u8>,
    at: usize,
}

impl<R: BufRead> Lzf<R> {
    pub fn new(packed: R) -> Self {
        Self { packed, unpacked: Vec::new(), at: 0 }
    }

    #[inline]
    fn byte(&mut self) -> io::Result<usize> {
        let mut byte = [0];
        self.packed.read_exact(&mut byte).map(|()| byte[0].into())
    }

    /// Unpacks one run of new bytes, or one copy of earlier ones.
    fn step(&mut self) -> io::Result<()> {
        let control = self.byte()?;
        let length = match control >> 5 {
            0 => {
                let run = &mut [0; 32][..=control];
                self.packed.read_exact(run)?;
                self.unpacked.extend_from_slice(run);
                return Ok(());
            }
            7 => 9 + self.byte()?,
            short => short + 2,
        };
        let distance = ((control & 31) << 8 | self.byte()?) + 1;
        let Some(start) = self.unpacked.len().checked_sub(distance) else {
            return Err(io::Error::other("the compressed points are damaged: they copy from before their start"));
        };
        // A copy may overlap what it writes.
        let end = self.unpacked.len() + length;
        while self.unpacked.len() < end {
            let count = (end - self.unpacked.len()).min(self.unpacked.len() - start);
            self.unpacked.extend_from_within(start..start + count);
        }
        Ok(())
    }
}

impl<R: BufRead> Read for Lzf<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.at == self.unpacked.len() {
            self.unpacked.drain(..self.at.saturating_sub(WINDOW));
            self.at = self.unpacked.len();
            while self.unpacked.len() < BLOCK {
                match self.step() {
                    Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
                    result => result?,
                }
            }
        }
        let count = (&self.unpacked[self.at..]).read(buffer)?;
        self.at += count;
        Ok(count)
    }
}
