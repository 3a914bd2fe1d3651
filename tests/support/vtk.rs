//! Writes VTK XML files in every encoding, following the file format's specification.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Ascii,
    Inline,
    AppendedRaw,
    AppendedBase64,
}

#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    pub storage: Storage,
    pub is_compressed: bool,
    pub is_big_endian: bool,
    pub has_wide_headers: bool,
}

impl Encoding {
    pub fn all() -> Vec<Self> {
        let with = |storage| {
            (0..8).map(move |bits| Self {
                storage,
                is_compressed: bits & 1 != 0,
                is_big_endian: bits & 2 != 0,
                has_wide_headers: bits & 4 != 0,
            })
        };
        [Storage::Ascii, Storage::Inline, Storage::AppendedRaw, Storage::AppendedBase64]
            .into_iter()
            .flat_map(with)
            .collect()
    }

    /// Makes a file of `body`, in which an array is written as `[TYPE ATTRIBUTES|NUMBERS]`.
    pub fn file(self, kind: &str, body: &str) -> Vec<u8> {
        let order = if self.is_big_endian { "BigEndian" } else { "LittleEndian" };
        let header = if self.has_wide_headers { "UInt64" } else { "UInt32" };
        let compressor = if self.is_compressed { "compressor='vtkZLibDataCompressor'" } else { "" };
        let mut xml = format!("<VTKFile type='{kind}' byte_order='{order}' header_type='{header}' {compressor}>\n");
        let mut appended = Vec::new();
        for (index, part) in body.split(['[', ']']).enumerate() {
            xml += &if index % 2 == 0 { part.to_owned() } else { self.array(part, &mut appended) };
        }
        if appended.is_empty() {
            return (xml + "</VTKFile>\n").into();
        }
        let encoding = if self.storage == Storage::AppendedRaw { "raw" } else { "base64" };
        xml += &format!("<AppendedData encoding='{encoding}'>\n _");
        [xml.as_bytes(), &appended, b"\n</AppendedData>\n</VTKFile>\n"].concat()
    }

    fn array(self, description: &str, appended: &mut Vec<u8>) -> String {
        let (head, text) = description.split_once('|').unwrap();
        let (kind, attributes) = head.split_once(' ').unwrap();
        let data: Vec<u8> = text.split_whitespace().flat_map(|word| self.bytes(kind, word.parse().unwrap())).collect();
        let (header, data) = self.framed(data);
        let base64 = match self.is_compressed {
            true => STANDARD.encode(&header) + &STANDARD.encode(&data),
            false => STANDARD.encode([&header[..], &data].concat()),
        };
        let start = format!("<DataArray type='{kind}' {attributes}");
        let offset = appended.len();
        match self.storage {
            Storage::Ascii => return format!("{start} format='ascii'>\n{text}\n</DataArray>\n"),
            Storage::Inline => return format!("{start} format='binary'>\n{base64}\n</DataArray>\n"),
            Storage::AppendedRaw => appended.extend([header, data].concat()),
            Storage::AppendedBase64 => appended.extend(base64.bytes()),
        }
        format!("{start} format='appended' offset='{offset}'/>\n")
    }

    /// Returns the header and the data. The blocks have an odd size, so that some numbers are split between two.
    fn framed(self, data: Vec<u8>) -> (Vec<u8>, Vec<u8>) {
        const BLOCK_BYTES: usize = 21;
        let kind = if self.has_wide_headers { "Int64" } else { "Int32" };
        let header = |sizes: Vec<usize>| sizes.into_iter().flat_map(|size| self.bytes(kind, size as f64)).collect();
        if !self.is_compressed {
            return (header(vec![data.len()]), data);
        }
        let blocks: Vec<_> = data.chunks(BLOCK_BYTES).map(zlib).collect();
        let sizes = [blocks.len(), BLOCK_BYTES, data.len() % BLOCK_BYTES];
        (header(sizes.into_iter().chain(blocks.iter().map(Vec::len)).collect()), blocks.concat())
    }

    fn bytes(self, kind: &str, number: f64) -> Vec<u8> {
        let mut bytes: Vec<u8> = match kind {
            "UInt8" => vec![number as u8],
            "Int32" => (number as i32).to_le_bytes().into(),
            "Int64" => (number as i64).to_le_bytes().into(),
            "Float32" => (number as f32).to_le_bytes().into(),
            _ => number.to_le_bytes().into(),
        };
        if self.is_big_endian {
            bytes.reverse();
        }
        bytes
    }
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
