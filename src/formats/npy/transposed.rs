//! Presents an array that is stored by column as a stream of rows, a block at a time.

use std::io::{self, Cursor, Read};

use crate::formats::seekable::{RecordTable, SeekableFile};

/// A block is large enough to make the cost of a seek for each column negligible.
const BLOCK_BYTES: u64 = 4 << 20;

pub(super) struct Transposed<'a> {
    file: &'a SeekableFile<'a>,
    /// The array, described as if it were stored by row.
    table: RecordTable,
    value_size: u64,
    next_row: u64,
    block: Cursor<Vec<u8>>,
}

impl<'a> Transposed<'a> {
    pub fn new(file: &'a SeekableFile<'a>, table: RecordTable, value_size: u64) -> Self {
        Self { file, table, value_size, next_row: 0, block: Cursor::default() }
    }

    fn read_block(&mut self) -> io::Result<Vec<u8>> {
        let RecordTable { start, size, count } = self.table;
        let rows = BLOCK_BYTES.div_ceil(size).min(count - self.next_row);
        let value_size = self.value_size as usize;
        let mut block = vec![0; (rows * size) as usize];
        let mut values = vec![0; rows as usize * value_size];
        for column in 0..size / self.value_size {
            self.file.read_exact_at(&mut values, start + (column * count + self.next_row) * self.value_size)?;
            for (row, value) in block.chunks_exact_mut(size as usize).zip(values.chunks_exact(value_size)) {
                row[column as usize * value_size..][..value_size].copy_from_slice(value);
            }
        }
        self.next_row += rows;
        Ok(block)
    }
}

impl Read for Transposed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 {
            self.block = Cursor::new(self.read_block()?);
        }
        self.block.read(buffer)
    }
}
