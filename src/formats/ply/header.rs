//! A PLY header.

use std::io::BufRead;

use crate::formats::binary::{ByteOrder, Scalar};
use crate::formats::header_lines::HeaderLines;
use crate::model::{LoadError, Location};
use crate::text::quoted;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    Binary(ByteOrder),
}

pub(super) struct Property {
    pub name: String,
    /// The type of the count, if this is a list.
    pub count: Option<Scalar>,
    pub value: Scalar,
}

pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
    pub place: Location,
}

/// Names are in lower case.
pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    pub lines: u64,
    pub bytes: u64,
}

impl Header {
    pub fn read(reader: &mut impl BufRead) -> Result<Self, LoadError> {
        let mut header = Self { encoding: Encoding::Text, elements: Vec::new(), lines: 0, bytes: 0 };
        let (mut text, mut begun) = (HeaderLines::new(reader), false);
        loop {
            let (line, place) = (text.next_before("end_header")?, text.place());
            match line.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                ["ply"] => begun = true,
                _ if !begun => {
                    return Err(LoadError::invalid(format!("expected `ply`, found {}", quoted(line))).at(place));
                }
                ["end_header"] => return Ok(Self { lines: text.lines, bytes: text.bytes, ..header }),
                ref words => header.declare(words, place).ok_or_else(|| {
                    LoadError::invalid(format!("cannot understand {} in the header", quoted(line.trim()))).at(place)
                })?,
            }
        }
    }

    fn declare(&mut self, words: &[&str], place: Location) -> Option<()> {
        let mut property = |name: &str, count: Option<Scalar>, value: &str| {
            self.elements.last_mut()?.properties.push(Property { name: name.into(), count, value: scalar(value)? });
            Some(())
        };
        match *words {
            ["property", "list", count, value, name, ..] => property(name, Some(scalar(count)?), value)?,
            ["property", value, name, ..] => property(name, None, value)?,
            ["element", name, count, ..] => {
                self.elements.push(Element {
                    name: name.into(),
                    count: count.parse().ok()?,
                    properties: Vec::new(),
                    place,
                });
            }
            ["format", "ascii", ..] => self.encoding = Encoding::Text,
            ["format", "binary_little_endian", ..] => self.encoding = Encoding::Binary(ByteOrder::Little),
            ["format", "binary_big_endian", ..] => self.encoding = Encoding::Binary(ByteOrder::Big),
            ["property" | "element" | "format", ..] => return None,
            // Comments, which some writers do not mark as such.
            _ => {}
        }
        Some(())
    }
}

fn scalar(name: &str) -> Option<Scalar> {
    Some(match name {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "int64" => Scalar::I64,
        "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => return None,
    })
}
