//! LAZ. The chunks are walked here, in order, because the crate's own reader seeks and trusts the sizes that it finds.

use std::io::{self, BufRead, BufReader, Cursor, Read, Take};
use std::panic::{AssertUnwindSafe, catch_unwind};

use laz::laszip::ChunkTable;
use laz::{LazItemType, LazVlr};

use super::chunks::{ChunkDecoder, ChunkError, damaged};
use super::{Header, Points};
use crate::formats::binary::{bytes, cut_off_in, pass, unsigned};
use crate::formats::records::{Found, cut_off};
use crate::model::limits::check_limit;
use crate::model::{LoadError, ModelBuilder};

/// Each byte of a record costs the decoder a table.
const LONGEST_RECORD: u64 = 4096;
/// Of chunks that are held in memory, as their table comes after them.
const MAX_MEGABYTES: u64 = 2048;
/// A position, a time, a colour, a wave packet and extra bytes.
const MAX_ITEMS: usize = 5;

pub(super) fn read(source: impl Read, points: &mut Points, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let header = points.header;
    check_limit(header.record_size, LONGEST_RECORD, "bytes in one compressed point")?;
    let mut reader = BufReader::with_capacity(1 << 16, source);
    let description = find_description(&mut reader, header)?;
    let vlr = LazVlr::from_buffer(&description).map_err(damaged)?;
    if vlr.items_size() != header.record_size
        || vlr.items().len() > MAX_ITEMS
        || vlr.chunk_size() == 0 && description[0] > 1
    {
        return Err(damaged("the LASzip record does not fit the header"));
    }
    // Chunks follow the place of their table, which is where they end. A writer that cannot seek leaves it at -1.
    let is_chunked = description[0] > 1;
    let end = if is_chunked { unsigned(&bytes(&mut reader, 8, "points")?) } else { u64::MAX };
    let length = end.checked_sub(header.start + 8).filter(|&length| length > 0).unwrap_or(u64::MAX);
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
            return read_by_table(chunks.get_mut(), end, header, &mut decoder);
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
    let outcome = catch_unwind(AssertUnwindSafe(decode)).map_err(|_| damaged("they cannot be decoded"))?;
    match outcome {
        // Damaged data can decode to nonsense without an error. A low count leaves bytes over too, and a header's bounds
        // can be out of date, so it takes both signs.
        Ok(()) if !has_counts_in_table && length != u64::MAX && chunks.limit() > 0 && points.exceed_header_bounds() => {
            Err(damaged("they decode to positions far outside the header's bounds"))
        }
        Ok(()) => header.count.check(Found::whole(points.records), model),
        Err(ChunkError::Other(error)) => Err(error),
        Err(ChunkError::OutOfBytes) if length == u64::MAX => {
            let cause = format!("the file is cut off or damaged: its data ends after {} points", points.records);
            Err(LoadError::invalid(cause))
        }
        Err(ChunkError::OutOfBytes) => match count_in_table(chunks)? {
            Some(chunk_count) if chunk_count * u64::from(vlr.chunk_size()) >= header.count.0 => {
                Err(damaged("the file has its full length, but its chunks end before their points do"))
            }
            _ if header.count.is_missing() => Err(cut_off_in("points")),
            _ => Err(cut_off(points.records, header.count.0)),
        },
    }
}

impl Points<'_> {
    /// Whether a point is outside the header's bounds by more than their size. Bounds that were left empty say nothing.
    fn exceed_header_bounds(&self) -> bool {
        let [min, max] = self.header.bounds;
        let size = (max - min).max_element();
        size > 0.0 && self.positions.iter().any(|&point| (min - point).max(point - max).max_element() > size)
    }
}

/// Passes over the rest of the chunks and returns the number of them that their table gives, if the file has the table.
fn count_in_table(mut chunks: Take<impl BufRead>) -> io::Result<Option<u64>> {
    io::copy(&mut chunks, &mut io::sink())?;
    let mut version_and_count = Vec::new();
    chunks.into_inner().take(8).read_to_end(&mut version_and_count)?;
    Ok(version_and_count.get(4..8).map(unsigned))
}

/// The content of LASzip's variable-length record. The reader is left at the points.
fn find_description(reader: impl Read, header: &Header) -> Result<Vec<u8>, LoadError> {
    let mut reader = reader.take(header.start - header.length);
    while reader.limit() >= 54 {
        let head = bytes(&mut reader, 54, "header")?;
        let content = bytes(&mut reader, unsigned(&head[20..22]), "header")?;
        if head[2..].starts_with(LazVlr::USER_ID.as_bytes()) && unsigned(&head[18..20]) == u64::from(LazVlr::RECORD_ID)
        {
            let rest = reader.limit();
            return pass(reader, rest, "header").map(|()| content);
        }
    }
    Err(LoadError::invalid("the points are compressed, but the file has no LASzip record"))
}

/// Pointwise chunks of varying size. Only their table has their counts, and `table_start` is its place in the file.
fn read_by_table(
    reader: impl Read,
    table_start: u64,
    header: &Header,
    decoder: &mut ChunkDecoder,
) -> Result<(), ChunkError> {
    let mut rest = Vec::new();
    reader.take((MAX_MEGABYTES + 1) << 20).read_to_end(&mut rest)?;
    check_limit(rest.len() as u64 >> 20, MAX_MEGABYTES, "MB of chunks that vary in size")?;
    // A writer that cannot seek puts the table's place last.
    let is_known = table_start as i64 > header.start as i64;
    let table_start = if is_known { table_start } else { unsigned(&rest[rest.len().saturating_sub(8)..]) };
    let split = table_start.checked_sub(header.start + 8).and_then(|at| rest.split_at_checked(at.try_into().ok()?));
    let (mut chunks, table) = split.filter(|(_, table)| table.len() >= 8).ok_or_else(|| cut_off_in("points"))?;
    // The crate takes memory for all that the table counts, and even an empty chunk has four bytes.
    if unsigned(&table[4..8]) > chunks.len() as u64 / 4 {
        return Err(damaged("their table counts more chunks than there is room for").into());
    }
    for entry in &ChunkTable::read(&mut Cursor::new(table), true).map_err(|_| cut_off_in("table of chunks"))? {
        let chunk = usize::try_from(entry.byte_count).ok().and_then(|length| chunks.split_off(..length));
        let chunk = chunk.ok_or_else(|| damaged("a chunk runs into their table"))?;
        if entry.point_count > 0 && decoder.remaining() > 0 {
            match decoder.read_pointwise(chunk, entry.point_count) {
                Err(ChunkError::OutOfBytes) => return Err(damaged("a chunk holds fewer than it counts").into()),
                outcome => outcome?,
            }
        }
    }
    Ok(())
}
