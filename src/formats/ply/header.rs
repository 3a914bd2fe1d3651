//! Parses a PLY header, which declares the encoding, the elements and their properties.

use std::io::BufRead;

use crate::formats::binary::{ByteOrder, Scalar};
use crate::formats::fields::stored_type;
use crate::formats::header_lines::HeaderLines;
use crate::model::{LoadError, Location};
use crate::text::quoted;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    Binary(ByteOrder),
}

#[derive(Clone)]
pub(super) struct Property {
    pub name: String,
    /// The name in the letter case of the file.
    pub spelling: String,
    /// The type of the list's length, if this property is a list.
    pub length_type: Option<Scalar>,
    pub value_type: Scalar,
}

/// A kind of record, such as `vertex` or `face`, of which the file holds `count`.
#[derive(Clone)]
pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
    /// Where the header declares the element.
    pub location: Location,
}

/// A parsed header. The names of its elements and properties are converted to lower case.
pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The length of the header in lines.
    pub lines: u64,
    /// The length of the header in bytes.
    pub bytes: u64,
}

impl Header {
    pub fn read(reader: &mut impl BufRead) -> Result<Self, LoadError> {
        let mut header = Self { encoding: Encoding::Text, elements: Vec::new(), lines: 0, bytes: 0 };
        let mut text = HeaderLines::new(reader);
        let mut has_signature = false;
        loop {
            let line = text.next_line_before("end_header")?;
            let location = text.location();
            let lower_case = line.to_ascii_lowercase();
            let words: Vec<_> = lower_case.split_whitespace().collect();
            match words[..] {
                [] => {}
                ["ply"] => has_signature = true,
                _ if !has_signature => {
                    return Err(LoadError::invalid(format!("expected `ply`, found {}", quoted(line))).at(location));
                }
                ["end_header"] => return Ok(Self { lines: text.lines, bytes: text.bytes, ..header }),
                _ => header.add_declaration(&words, &line, location).ok_or_else(|| {
                    LoadError::invalid(format!("cannot understand {} in the header", quoted(line.trim()))).at(location)
                })?,
            }
        }
    }

    /// Applies one line of the header, whose `words` are in lower case. Returns `None` if the line is malformed.
    fn add_declaration(&mut self, words: &[&str], line: &str, location: Location) -> Option<()> {
        let mut add_property = |name: &str, length_type: Option<Scalar>, value_type: &str| {
            let spelling = line.split_whitespace().nth(if length_type.is_some() { 4 } else { 2 })?.into();
            let value_type = stored_type(name, parse_scalar(value_type)?);
            let property = Property { name: name.into(), spelling, length_type, value_type };
            self.elements.last_mut()?.properties.push(property);
            Some(())
        };
        match *words {
            ["property", "list", length_type, value_type, name, ..] => {
                add_property(name, Some(parse_scalar(length_type)?), value_type)?
            }
            ["property", value_type, name, ..] => add_property(name, None, value_type)?,
            ["element", name, count, ..] => {
                let count = count.parse().ok()?;
                self.elements.push(Element { name: name.into(), count, properties: Vec::new(), location });
            }
            ["format", "ascii", ..] => self.encoding = Encoding::Text,
            ["format", "binary_little_endian", ..] => self.encoding = Encoding::Binary(ByteOrder::Little),
            ["format", "binary_big_endian", ..] => self.encoding = Encoding::Binary(ByteOrder::Big),
            ["property" | "element" | "format", ..] => return None,
            // Any other line is taken as a comment, because some writers leave out the `comment` keyword.
            _ => {}
        }
        Some(())
    }
}

fn parse_scalar(name: &str) -> Option<Scalar> {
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
