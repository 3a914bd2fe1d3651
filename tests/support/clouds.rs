//! Writers of PCD, NPY, LAS and LAZ, from their specifications.

use std::io::Cursor;

use laz::{LasZipCompressor, LazVlrBuilder};

/// Where the steps of a LAS file are counted from, and their length.
pub const LAS_ORIGIN: [f64; 3] = [665171.0, 5648340.0, -20.0];
pub const LAS_STEP: f64 = 0.002;

pub fn doubles(numbers: impl IntoIterator<Item = f64>) -> Vec<u8> {
    numbers.into_iter().flat_map(f64::to_le_bytes).collect()
}

/// `fields` are the lines from `FIELDS` to `COUNT`.
pub fn pcd(fields: &str, count: usize, encoding: &str, body: &[u8]) -> Vec<u8> {
    [format!("# .PCD\nVERSION .7\n{fields}\nWIDTH {count}\nHEIGHT 1\nDATA {encoding}\n").as_bytes(), body].concat()
}

pub fn npy(kind: &str, fortran: &str, shape: &str, body: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {kind}, 'fortran_order': {fortran}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), body].concat()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    None,
    /// LAZ in chunks of so many points.
    Chunks(u32),
    /// LAZ in chunks that end wherever the count of points is a power of two.
    GrowingChunks,
}

/// Version 1.4 for point formats from 6, with two extra bytes a point.
pub fn las(steps: &[[i32; 3]], format: u8, packing: Packing) -> Vec<u8> {
    las_withholding(steps, format, packing, |_| false)
}

/// The same, with the withheld flag on the points whose index `is_withheld`. The other flags vary.
pub fn las_withholding(steps: &[[i32; 3]], format: u8, packing: Packing, is_withheld: fn(usize) -> bool) -> Vec<u8> {
    let vlr = LazVlrBuilder::default().with_point_format(format, 2).unwrap();
    let vlr = if let Packing::Chunks(size) = packing {
        vlr.with_fixed_chunk_size(size)
    } else {
        vlr.with_variable_chunk_size()
    };
    let (count, is_compressed) = (steps.len(), packing != Packing::None);
    let (vlr, length) = (vlr.build(), if format < 6 { 227 } else { 375 });
    let (size, mut bytes) = (vlr.items_size() as usize, vec![0; length + 54]);
    vlr.write_to(&mut bytes).unwrap();
    let start = bytes.len();
    let mut put = |at: usize, value: &[u8]| bytes[at..][..value.len()].copy_from_slice(value);
    put(0, b"LASF");
    put(24, &[1, if format < 6 { 2 } else { 4 }]);
    put(94, &(length as u16).to_le_bytes());
    put(96, &(start as u32).to_le_bytes());
    put(100, &[1, 0, 0, 0, format | u8::from(is_compressed) << 7, size as u8]);
    put(if format < 6 { 107 } else { 247 }, &(count as u32).to_le_bytes());
    put(131, &doubles([[LAS_STEP; 3], LAS_ORIGIN].concat()));
    put(length + 2, b"laszip encoded");
    put(length + 18, [22204, (start - length - 54) as u16].map(u16::to_le_bytes).as_flattened());
    let withheld_mask = if format < 6 { 0x80 } else { 0x04 };
    let record = |index: usize| {
        let mut record =
            [steps[index].map(i32::to_le_bytes).as_flattened(), &vec![index as u8 % 64; size - 12]].concat();
        record[15] = index as u8 & !withheld_mask | if is_withheld(index) { withheld_mask } else { 0 };
        record
    };
    let records = Vec::from_iter((0..count).flat_map(record));
    if !is_compressed {
        return [bytes, records].concat();
    }
    let mut file = Cursor::new(bytes);
    file.set_position(start as u64);
    let mut compressor = LasZipCompressor::new(file, vlr).unwrap();
    for (number, record) in (1usize..).zip(records.chunks(size)) {
        compressor.compress_one(record).unwrap();
        if packing == Packing::GrowingChunks && number.is_power_of_two() {
            compressor.finish_current_chunk().unwrap();
        }
    }
    compressor.done().unwrap();
    compressor.into_inner().into_inner()
}
