//! LAZ. The chunks are walked here, in order, because the crate's own reader seeks and trusts the sizes that it finds.

use std::io::{self, BufReader, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::DVec3;
use laz::record::{LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor};
use laz::{DecompressionSelection, LazItemType, LazVlr};

use super::Header;
use crate::formats::binary::{bytes, pass, unsigned};
use crate::formats::records::cut_off;
use crate::model::LoadError;
use crate::model::limits::within;

/// Each byte of a record costs the decoder a table.
const LONGEST_RECORD: u64 = 4096;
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
    let reader = reader.take(end.checked_sub(header.start + 8).filter(|&length| length > 0).unwrap_or(u64::MAX));
    let decode = || match vlr.items()[0].item_type() {
        LazItemType::Point14 => read_layered(reader, &vlr, header, points),
        LazItemType::Point10 if !is_chunked => read_pointwise(reader, &vlr, header.count, header, points),
        LazItemType::Point10 if vlr.uses_variable_size_chunks() => {
            Err(LoadError::unsupported("chunks of varying size are read only in point formats 6 to 10"))
        }
        LazItemType::Point10 => read_pointwise(reader, &vlr, vlr.chunk_size().into(), header, points),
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
        let mut decoder = SequentialPointRecordDecompressor::new(&mut reader);
        decoder.set_fields_from(vlr.items()).map_err(damaged)?;
        decode(decoder, chunk, header, points).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => cut_off(points.len() as u64, header.count),
            _ => error.into(),
        })?;
    }
    Ok(())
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
