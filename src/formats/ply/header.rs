//! A PLY header. It is read a byte at a time, because binary data follows it directly.

use std::io::BufRead;

use crate::formats::binary::{ByteOrder, Scalar};
use crate::model::{LoadError, Place};
use crate::text::quoted;

const MOST_BYTES: u64 = 1 << 20;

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
    pub place: Place,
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
        let (mut begun, mut lone_returns) = (false, false);
        loop {
            header.lines += 1;
            let place = Place::Line(header.lines);
            let line = header.next_line(reader, &mut lone_returns).map_err(|error| error.at(place))?;
            match line.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                ["ply"] => begun = true,
                _ if !begun => {
                    return Err(LoadError::invalid(format!("expected `ply`, found {}", quoted(line))).at(place));
                }
                ["end_header"] => return Ok(header),
                ref words => header.declare(words, place).ok_or_else(|| {
                    LoadError::invalid(format!("cannot understand {} in the header", quoted(line.trim()))).at(place)
                })?,
            }
        }
    }

    /// Once a line has ended in CR alone, an LF after a CR is data.
    fn next_line(&mut self, reader: &mut impl BufRead, lone_returns: &mut bool) -> Result<String, LoadError> {
        let mut line = Vec::new();
        while let Some(&byte) = reader.fill_buf()?.first().filter(|_| self.bytes < MOST_BYTES) {
            reader.consume(1);
            self.bytes += 1;
            if byte == b'\r' && !*lone_returns && reader.fill_buf()?.starts_with(b"\n") {
                continue;
            }
            if byte == b'\r' || byte == b'\n' {
                *lone_returns |= byte == b'\r' && self.lines == 1;
                return Ok(String::from_utf8_lossy(&line).into_owned());
            }
            line.push(byte);
        }
        if self.bytes >= MOST_BYTES {
            return Err(LoadError::too_large(format!(
                "the header is longer than the limit of {} MB",
                MOST_BYTES >> 20
            )));
        }
        Err(LoadError::invalid("the header has no `end_header`: the file is cut off, or not PLY"))
    }

    fn declare(&mut self, words: &[&str], place: Place) -> Option<()> {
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
