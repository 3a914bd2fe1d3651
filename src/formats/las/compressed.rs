//! LAZ. The chunks are walked here, in order, because the crate's own reader seeks and trusts the sizes that it finds.

use std::io::{self, BufReader, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::DVec3;
use laz::laszip::ChunkTable;
use laz::record::{LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor};
use laz::{DecompressionSelection, LazItemType, LazVlr};

use super::Header;
use crate::formats::binary::{bytes, cut_off_in, pass, unsigned};
use crate::formats::records::cut_off;
use crate::model::LoadError;
use crate::model::limits::within;

/// Each byte of a record costs the decoder a table.
const LONGEST_RECORD: u64 = 4096;
/// Of chunks that are held in memory, as their table comes after them.
const MOST_MEGABYTES: u64 = 2048;
/// A position, a time, a colour, a wave packet and extra bytes.
const MOST_ITEMS: usize = 5;
/// The item that has the position in point formats 6 to 10: its bytes and its layers.
const POINT_14: (usize, usize) = (30, 9);

fn damaged(cause: impl std::fmt::Display) -> LoadError {
    LoadError::invalid(format!("the compressed points are damaged: {cause}"))
}

pub(super) fn read(source: impl Read, header: &Header, points: &mut Vec<DVec3>) -> Result<(), LoadError> {
    within(header.record_size, LONGEST_RECORD, "bytes in one compressed point")?;
    let mut reader = BufReader::with_capacity(1 << 16, source);
    let description = find_description(&mut reader, header)?;
    let vlr = LazVlr::from_buffer(&description).map_err(damaged)?;
    if vlr.items_size() != header.record_size
        || vlr.items().len() > MOST_ITEMS
        || vlr.chunk_size() == 0 && description[0] > 1
    {
        return Err(damaged("the LASzip record does not fit the header"));
    }
    // Chunks follow the place of their table, which is where they end. A writer that cannot seek leaves it at -1.
    let is_chunked = description[0] > 1;
    let end = if is_chunked { unsigned(&bytes(&mut reader, 8, "points")?) } else { u64::MAX };
    let length = end.checked_sub(header.start + 8).filter(|&length| length > 0).unwrap_or(u64::MAX);
    let decode = || match vlr.items()[0].item_type() {
        LazItemType::Point14 => read_layered(reader.take(length), &vlr, header, points),
        LazItemType::Point10 if !is_chunked => read_pointwise(reader, &vlr, header.count, header, points),
        LazItemType::Point10 if vlr.uses_variable_size_chunks() => read_by_table(reader, end, &vlr, header, points),
        LazItemType::Point10 => read_pointwise(reader.take(length), &vlr, vlr.chunk_size().into(), header, points),
        _ => Err(damaged("a record does not begin with a position")),
    };
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(damaged("they cannot be decoded")))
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

fn read_pointwise(
    mut reader: impl Read,
    vlr: &LazVlr,
    chunk: u64,
    header: &Header,
    points: &mut Vec<DVec3>,
) -> Result<(), LoadError> {
    while (points.len() as u64) < header.count {
        read_chunk(&mut reader, vlr, chunk, header, points)?;
    }
    Ok(())
}

/// Pointwise chunks of varying size. Only their table has their counts, and `table_start` is its place in the file.
fn read_by_table(
    reader: impl Read,
    table_start: u64,
    vlr: &LazVlr,
    header: &Header,
    points: &mut Vec<DVec3>,
) -> Result<(), LoadError> {
    let mut rest = Vec::new();
    reader.take((MOST_MEGABYTES + 1) << 20).read_to_end(&mut rest)?;
    within(rest.len() as u64 >> 20, MOST_MEGABYTES, "MB of chunks that vary in size")?;
    // A writer that cannot seek puts the table's place last.
    let is_known = table_start as i64 > header.start as i64;
    let table_start = if is_known { table_start } else { unsigned(&rest[rest.len().saturating_sub(8)..]) };
    let split = table_start.checked_sub(header.start + 8).and_then(|at| rest.split_at_checked(at.try_into().ok()?));
    let (mut chunks, table) = split.filter(|(_, table)| table.len() >= 8).ok_or_else(|| cut_off_in("points"))?;
    // The crate takes memory for all that the table counts, and even an empty chunk has four bytes.
    if unsigned(&table[4..8]) > chunks.len() as u64 / 4 {
        return Err(damaged("their table counts more chunks than there is room for"));
    }
    for entry in &ChunkTable::read(&mut Cursor::new(table), true).map_err(|_| cut_off_in("table of chunks"))? {
        let chunk = usize::try_from(entry.byte_count).ok().and_then(|length| chunks.split_off(..length));
        let chunk = chunk.ok_or_else(|| damaged("a chunk runs into their table"))?;
        if entry.point_count > 0 && (points.len() as u64) < header.count {
            read_chunk(chunk, vlr, entry.point_count, header, points)?;
        }
    }
    if (points.len() as u64) < header.count { Err(cut_off(points.len() as u64, header.count)) } else { Ok(()) }
}

fn read_chunk(
    reader: impl Read,
    vlr: &LazVlr,
    count: u64,
    header: &Header,
    points: &mut Vec<DVec3>,
) -> Result<(), LoadError> {
    let mut decoder = SequentialPointRecordDecompressor::new(reader);
    decoder.set_fields_from(vlr.items()).map_err(damaged)?;
    decode(decoder, count, header, points).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => cut_off(points.len() as u64, header.count),
        _ => error.into(),
    })
}

/// A chunk is its first record, its count, the size of each layer, and the layers. The first two hold the positions.
fn read_layered(
    mut reader: impl Read,
    vlr: &LazVlr,
    header: &Header,
    points: &mut Vec<DVec3>,
) -> Result<(), LoadError> {
    let layers = vlr.items().iter().map(|item| match item.item_type() {
        LazItemType::Point14 => POINT_14.1 as u64,
        LazItemType::RGBNIR14 => 2,
        LazItemType::Byte14(count) => count.into(),
        _ => 1,
    });
    let layers: u64 = layers.sum();
    while (points.len() as u64) < header.count {
        let first = bytes(&mut reader, header.record_size, "points")?;
        let numbers = bytes(&mut reader, 4 + 4 * layers, "points")?;
        let (count, sizes) = (unsigned(&numbers[..4]), || numbers[4..].chunks(4).map(unsigned));
        let positions = bytes(&mut reader, sizes().take(2).sum(), "points")?;
        pass(&mut reader, sizes().skip(2).sum(), "points")?;
        if count == 0 {
            return Err(damaged("a chunk is empty"));
        }
        let chunk = [&first[..POINT_14.0], &numbers[..12], &[0; 4 * (POINT_14.1 - 2)], &positions].concat();
        let mut decoder = LayeredPointRecordDecompressor::new(Cursor::new(chunk));
        decoder.set_fields_from(&vec![vlr.items()[0]]).map_err(damaged)?;
        decoder.set_selection(DecompressionSelection(DecompressionSelection::Z));
        decode(decoder, count, header, points).map_err(|_| damaged("a chunk holds fewer than it counts"))?;
    }
    Ok(())
}

fn decode<R>(
    mut decoder: impl RecordDecompressor<R>,
    most: u64,
    header: &Header,
    points: &mut Vec<DVec3>,
) -> io::Result<()> {
    let mut record = vec![0; decoder.record_size()];
    for _ in 0..most.min(header.count - points.len() as u64) {
        decoder.decompress_next(&mut record)?;
        points.push(header.position(&record));
    }
    Ok(())
}
