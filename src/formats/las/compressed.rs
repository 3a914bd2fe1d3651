//! Reads the compressed points of a LAZ file.
//!
//! The chunks are located here, in file order, because the `laz` crate's own reader needs to seek and trusts the sizes
//! that it finds.

use std::io::{self, BufRead, BufReader, Cursor, Read, Take};
use std::panic::{AssertUnwindSafe, catch_unwind};

use laz::laszip::ChunkTable;
use laz::{LazItemType, LazVlr};

use super::chunks::{ChunkDecoder, ChunkError, damaged};
use super::header::Header;
use super::points::Points;
use crate::formats::binary::{decode_unsigned, read_bytes, skip_bytes, truncated_in};
use crate::formats::records::{RecordsRead, truncated_points};
use crate::model::limits::check_limit;
use crate::model::{LoadError, ModelBuilder};

/// The limit on a record's size, because the decoder builds a probability table for each of its bytes. The largest
/// standard record has 67 bytes, so this leaves ample room for extra bytes.
const MAX_COMPRESSED_RECORD_BYTES: u64 = 4096;
/// The limit on variable-size chunks, which are held in memory because their table comes after them. It trades the
/// largest such file against memory.
const MAX_MEGABYTES: u64 = 2048;
/// A record has at most these items: a position, a time, a colour, a wave packet and extra bytes.
const MAX_ITEMS: usize = 5;
/// The size of the read buffer, which trades memory against the number of reads.
const BUFFER_BYTES: usize = 1 << 16;
/// The size of the header of a variable-length record (VLR).
const VLR_HEADER_BYTES: u64 = 54;

/// Decodes all of the points. `source` must be positioned just after the LAS header.
pub(super) fn read(source: impl Read, points: &mut Points, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let header = points.header;
    check_limit(header.record_size, MAX_COMPRESSED_RECORD_BYTES, "bytes in one compressed point")?;
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, source);
    let laszip_record = read_laszip_record(&mut reader, header)?;
    let vlr = LazVlr::from_buffer(&laszip_record).map_err(damaged)?;
    // The record begins with the compressor type, and types above 1 divide the points into chunks.
    let is_chunked = laszip_record[0] > 1;
    if vlr.items_size() != header.record_size || vlr.items().len() > MAX_ITEMS || vlr.chunk_size() == 0 && is_chunked {
        return Err(damaged("the LASzip record does not fit the header"));
    }
    // The chunks are preceded by the file offset of the chunk table, which is where they end. A writer that cannot seek
    // leaves that offset at -1.
    let table_start = if is_chunked { decode_unsigned(&read_bytes(&mut reader, 8, "points")?) } else { u64::MAX };
    let length = table_start.checked_sub(header.points_start + 8).filter(|&length| length > 0).unwrap_or(u64::MAX);
    let is_layered = match vlr.items()[0].item_type() {
        LazItemType::Point14 => true,
        LazItemType::Point10 => false,
        _ => return Err(damaged("a record does not begin with a position")),
    };
    let has_counts_in_table = !is_layered && is_chunked && vlr.uses_variable_size_chunks();
    if header.count.is_missing() && !is_layered && !has_counts_in_table {
        return Err(LoadError::invalid("the header counts no points, and this kind of LAZ has no other count of them"));
    }
    let mut chunks = reader.take(length);
    let mut decoder = ChunkDecoder::new(&vlr, points);
    let decode = || {
        if has_counts_in_table {
            return read_by_table(chunks.get_mut(), table_start, header, &mut decoder);
        }
        while decoder.remaining() > 0 && chunks.limit() > 0 {
            if is_layered {
                decoder.read_layered(&mut chunks)?;
            } else {
                decoder.read_pointwise(&mut chunks, if is_chunked { vlr.chunk_size().into() } else { u64::MAX })?;
            }
        }
        Ok(())
    };
    // The `laz` crate can panic on damaged data.
    let result = catch_unwind(AssertUnwindSafe(decode)).map_err(|_| damaged("they cannot be decoded"))?;
    match result {
        // Damaged data can decode to nonsense without an error. Leftover bytes alone may only mean that the count is
        // too low, and outlying points alone may only mean that the bounds are out of date, so both are required.
        Ok(()) if !has_counts_in_table && length != u64::MAX && chunks.limit() > 0 && points.exceed_header_bounds() => {
            Err(damaged("they decode to positions far outside the header's bounds"))
        }
        Ok(()) => header.count.check(RecordsRead::whole(points.records), model),
        Err(ChunkError::Other(error)) => Err(error),
        Err(ChunkError::OutOfBytes) if length == u64::MAX => {
            let cause = format!("the file is cut off or damaged: its data ends after {} points", points.records);
            Err(LoadError::invalid(cause))
        }
        Err(ChunkError::OutOfBytes) => Err(diagnose_early_end(read_chunk_count(chunks)?, &vlr, points)),
    }
}

/// Explains why the chunks ran out. If the chunk table is there and lists enough chunks, the file is damaged rather
/// than cut off.
fn diagnose_early_end(chunk_count: Option<u64>, vlr: &LazVlr, points: &Points) -> LoadError {
    let expected = &points.header.count;
    match chunk_count {
        Some(chunk_count) if chunk_count * u64::from(vlr.chunk_size()) >= expected.0 => {
            damaged("the file has its full length, but its chunks end before their points do")
        }
        _ if expected.is_missing() => truncated_in("points"),
        _ => truncated_points(points.records, expected.0),
    }
}

/// Skips the remaining chunks and returns the number of chunks in the chunk table, if the file has that table.
fn read_chunk_count(mut chunks: Take<impl BufRead>) -> io::Result<Option<u64>> {
    io::copy(&mut chunks, &mut io::sink())?;
    let mut version_and_count = Vec::new();
    chunks.into_inner().take(8).read_to_end(&mut version_and_count)?;
    Ok(version_and_count.get(4..8).map(decode_unsigned))
}

/// Returns the content of LASzip's variable-length record, and leaves the reader at the start of the points.
fn read_laszip_record(reader: impl Read, header: &Header) -> Result<Vec<u8>, LoadError> {
    let mut reader = reader.take(header.points_start - header.length);
    while reader.limit() >= VLR_HEADER_BYTES {
        let record_header = read_bytes(&mut reader, VLR_HEADER_BYTES, "header")?;
        let record_id = decode_unsigned(&record_header[18..20]);
        let content_length = decode_unsigned(&record_header[20..22]);
        let content = read_bytes(&mut reader, content_length, "header")?;
        if record_header[2..].starts_with(LazVlr::USER_ID.as_bytes()) && record_id == u64::from(LazVlr::RECORD_ID) {
            let remaining = reader.limit();
            skip_bytes(reader, remaining, "header")?;
            return Ok(content);
        }
    }
    Err(LoadError::invalid("the points are compressed, but the file has no LASzip record"))
}

/// Reads pointwise chunks of varying size. Only the chunk table, at the file offset `table_start`, has their counts.
fn read_by_table(
    reader: impl Read,
    table_start: u64,
    header: &Header,
    decoder: &mut ChunkDecoder,
) -> Result<(), ChunkError> {
    let mut rest = Vec::new();
    reader.take((MAX_MEGABYTES + 1) << 20).read_to_end(&mut rest)?;
    check_limit(rest.len() as u64 >> 20, MAX_MEGABYTES, "MB of chunks that vary in size")?;
    // A writer that cannot seek puts the table's offset in the last eight bytes of the file.
    let is_known = table_start as i64 > header.points_start as i64;
    let table_start = if is_known { table_start } else { decode_unsigned(&rest[rest.len().saturating_sub(8)..]) };
    let split =
        table_start.checked_sub(header.points_start + 8).and_then(|at| rest.split_at_checked(at.try_into().ok()?));
    let (mut chunks, table) = split.filter(|(_, table)| table.len() >= 8).ok_or_else(|| truncated_in("points"))?;
    // The crate allocates an entry for each chunk that the table claims, so the count is checked first. Even an empty
    // chunk takes four bytes.
    if decode_unsigned(&table[4..8]) > chunks.len() as u64 / 4 {
        return Err(damaged("their table counts more chunks than there is room for").into());
    }
    for entry in &ChunkTable::read(&mut Cursor::new(table), true).map_err(|_| truncated_in("table of chunks"))? {
        let chunk = usize::try_from(entry.byte_count).ok().and_then(|length| chunks.split_off(..length));
        let chunk = chunk.ok_or_else(|| damaged("a chunk runs into their table"))?;
        if entry.point_count > 0 && decoder.remaining() > 0 {
            match decoder.read_pointwise(chunk, entry.point_count) {
                Err(ChunkError::OutOfBytes) => return Err(damaged("a chunk holds fewer than it counts").into()),
                result => result?,
            }
        }
    }
    Ok(())
}
