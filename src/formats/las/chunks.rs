//! Decodes the chunks of a LAZ file, each of which is compressed independently.

use std::io::{self, Cursor, Read};

use laz::record::{LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor};
use laz::{DecompressionSelection, LazItemType, LazVlr};

use super::points::Points;
use crate::formats::binary::decode_unsigned;
use crate::model::LoadError;

/// The number of layers of the first item of a record in formats 6 to 10. The colour is in the layer after them.
const POINT_14_LAYERS: usize = 9;
/// The layers of that item that are always decoded: x and y, z, and the flags.
const NEEDED_LAYERS: [usize; 3] = [0, 1, 3];

/// The number of chunks that any file may have. The decoder rebuilds its probability tables for each chunk, which was
/// measured at about a millisecond, so these take about a second and a half at most.
const MAX_FREE_CHUNKS: u64 = 1500;
/// Past the free chunks, this average keeps the cost of the tables below that of the points. Writers put 50,000 points
/// in a chunk, and the nodes of a COPC file average tens of thousands.
const MIN_POINTS_PER_CHUNK: u64 = 5000;
/// Each extra byte of a record adds a table, and about this many of those cost as much as the rest of a chunk's.
const RECORD_BYTES_PER_CHUNK: u64 = 512;

pub(super) fn damaged(cause: impl std::fmt::Display) -> LoadError {
    LoadError::invalid(format!("the compressed points are damaged: {cause}"))
}

/// Why decoding stopped early.
pub(super) enum ChunkError {
    /// The bytes ran out. Only the rest of the file can tell whether it is cut off or damaged.
    OutOfBytes,
    Other(LoadError),
}

impl From<LoadError> for ChunkError {
    fn from(error: LoadError) -> Self {
        Self::Other(error)
    }
}

impl From<io::Error> for ChunkError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::OutOfBytes } else { Self::Other(error.into()) }
    }
}

/// Decodes chunks into [`Points`], and refuses a file whose chunks are so small that it would take too long.
pub(super) struct ChunkDecoder<'a, 'h> {
    vlr: &'a LazVlr,
    points: &'a mut Points<'h>,
    /// The number of chunks so far, weighted by the size of their probability tables.
    table_cost: u64,
}

impl<'a, 'h> ChunkDecoder<'a, 'h> {
    pub fn new(vlr: &'a LazVlr, points: &'a mut Points<'h>) -> Self {
        Self { vlr, points, table_cost: 0 }
    }

    /// How many more points the header allows.
    pub fn remaining(&self) -> u64 {
        self.points.header.count.max_records() - self.points.records
    }

    /// Reads a chunk of `count` points in formats 0 to 5.
    pub fn read_pointwise(&mut self, reader: impl Read, count: u64) -> Result<(), ChunkError> {
        self.add_table_cost(1 + self.vlr.items_size() / RECORD_BYTES_PER_CHUNK)?;
        let mut decoder = SequentialPointRecordDecompressor::new(reader);
        decoder.set_fields_from(self.vlr.items()).map_err(damaged)?;
        self.decode(decoder, count)
    }

    /// Reads a chunk in formats 6 to 10: its first record, its count, the size of each layer, and the layers.
    pub fn read_layered(&mut self, mut reader: impl Read) -> Result<(), ChunkError> {
        self.add_table_cost(1)?;
        let layers = self.vlr.items().iter().map(|item| match item.item_type() {
            LazItemType::Point14 => POINT_14_LAYERS,
            LazItemType::RGBNIR14 => 2,
            LazItemType::Byte14(count) => count.into(),
            _ => 1,
        });
        let record_size = self.vlr.items_size() as usize;
        let mut chunk_header = vec![0; record_size + 4 + 4 * layers.sum::<usize>()];
        reader.read_exact(&mut chunk_header)?;
        let (count, sizes) = chunk_header[record_size..].split_at(4);
        if decode_unsigned(count) == 0 {
            return Err(damaged("a chunk is empty").into());
        }

        // To save time, the `laz` crate is given a new chunk with only the needed items, and with unneeded layers empty.
        let mut needed_layers = self.points.field_layers();
        needed_layers.extend(NEEDED_LAYERS);
        let color_layers = match self.vlr.items().get(1).map(|item| item.item_type()) {
            _ if !needed_layers.contains(&POINT_14_LAYERS) => 0,
            Some(LazItemType::RGB14) => 1,
            Some(LazItemType::RGBNIR14) => 2,
            _ => 0,
        };
        let items = self.vlr.items()[..1 + usize::from(color_layers > 0)].to_vec();
        let layer_count = POINT_14_LAYERS + color_layers;
        let item_bytes: usize = items.iter().map(|item| usize::from(item.size())).sum();
        needed_layers.retain(|&layer| layer < layer_count);
        let mut chunk = [&chunk_header[..item_bytes], count, &vec![0; 4 * layer_count]].concat();
        for (layer, size) in sizes.chunks(4).enumerate() {
            let mut content = reader.by_ref().take(decode_unsigned(size));
            if needed_layers.contains(&layer) {
                chunk[item_bytes + 4 + 4 * layer..][..4].copy_from_slice(size);
                content.read_to_end(&mut chunk)?;
            } else {
                io::copy(&mut content, &mut io::sink())?;
            }
            if content.limit() > 0 {
                return Err(ChunkError::OutOfBytes);
            }
        }
        let mut decoder = LayeredPointRecordDecompressor::new(Cursor::new(chunk));
        decoder.set_fields_from(&items).map_err(damaged)?;
        // The selection has a bit for each layer after the first.
        decoder
            .set_selection(DecompressionSelection(needed_layers.iter().fold(0, |bits, layer| bits | 1 << layer >> 1)));
        self.decode(decoder, decode_unsigned(count)).map_err(|_| damaged("a chunk holds fewer than it counts").into())
    }

    /// Counts the cost of one chunk's probability tables, and fails if the total is too high. The limit grows with the
    /// points that were really decoded, because the header's count may be false.
    fn add_table_cost(&mut self, table_cost: u64) -> Result<(), LoadError> {
        self.table_cost += table_cost;
        if self.table_cost <= MAX_FREE_CHUNKS + self.points.records / MIN_POINTS_PER_CHUNK {
            return Ok(());
        }
        Err(LoadError::too_large(format!(
            "the LAZ chunks are too small: past the first {MAX_FREE_CHUNKS} the limit is one for every \
             {MIN_POINTS_PER_CHUNK} points; compress the file again with the usual chunk size of 50000"
        )))
    }

    fn decode<R>(&mut self, mut decoder: impl RecordDecompressor<R>, count: u64) -> Result<(), ChunkError> {
        // The decoder may have been given only the first items of a record.
        let decoded_bytes = decoder.record_size();
        let mut record = vec![0; decoded_bytes.max(self.points.header.record_size as usize)];
        for _ in 0..count.min(self.remaining()) {
            decoder.decompress_next(&mut record[..decoded_bytes])?;
            self.points.add(&record)?;
        }
        Ok(())
    }
}
