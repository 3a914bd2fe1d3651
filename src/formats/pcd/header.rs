//! Parses the header of a PCD file, which ends with the `DATA` line.

use std::io::BufRead;

use glam::DVec3;

use crate::formats::binary::{ByteOrder, Scalar};
use crate::formats::fields::{self, Declaration, stored_type};
use crate::formats::header_lines::HeaderLines;
use crate::formats::records::{Field, MAX_RECORD_BYTES, RecordFormat};
use crate::model::LoadError;
use crate::model::limits::{MAX_CLOUD_POINTS, check_limit};
use crate::text::quoted;

/// How the points are stored after the header.
#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Text,
    Binary,
    Compressed,
}

/// One entry of `FIELDS`, with its `TYPE`, `SIZE` and `COUNT`.
struct Column {
    name: String,
    type_letter: char,
    size: u64,
    count: u64,
}

impl Column {
    /// The type of the column, if it holds one number that is not padding.
    fn scalar(&self) -> Option<Scalar> {
        Scalar::from_type_code(self.type_letter, self.size).filter(|_| self.count == 1 && self.name != "_")
    }
}

/// Where one of the recorder's columns is in a line of text.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub index: u64,
    /// Whether it is a colour that is packed into the bits of a float.
    pub is_packed_float: bool,
}

pub(super) struct Header {
    columns: Vec<Column>,
    pub points: u64,
    /// Whether the points form an image of several rows.
    pub is_organised: bool,
    /// The position of the sensor.
    pub viewpoint: Option<DVec3>,
    pub encoding: Encoding,
    /// The number of lines in the header.
    pub lines: u64,
    /// The length of the header in bytes.
    pub bytes: u64,
}

/// The header entries that have been parsed so far.
#[derive(Default)]
struct Entries {
    names: Vec<String>,
    type_letters: Vec<char>,
    sizes: Vec<u64>,
    counts: Vec<u64>,
    width: Option<u64>,
    height: Option<u64>,
    points: Option<u64>,
    viewpoint: Option<DVec3>,
}

impl Entries {
    /// Parses one line. Returns the encoding if it is the `DATA` line.
    fn parse_line(&mut self, line: &str) -> Result<Option<Encoding>, LoadError> {
        let line = line.split('#').next().unwrap_or("");
        let lower_case = line.to_lowercase();
        let mut words = lower_case.split_whitespace();
        let key = words.next().unwrap_or("");
        let parse_count = |word: &str| {
            word.parse().map_err(|_| LoadError::invalid(format!("expected a count, found {}", quoted(word))))
        };
        match key {
            "fields" | "columns" => self.names = line.split_whitespace().skip(1).map(String::from).collect(),
            "type" => self.type_letters = words.filter_map(|word| word.chars().next()).collect(),
            "size" => self.sizes = words.map(parse_count).collect::<Result<_, _>>()?,
            "count" => self.counts = words.map(parse_count).collect::<Result<_, _>>()?,
            "width" => self.width = Some(parse_count(words.next().unwrap_or(""))?),
            "height" => self.height = Some(parse_count(words.next().unwrap_or(""))?),
            "points" => self.points = Some(parse_count(words.next().unwrap_or(""))?),
            "data" => {
                return match words.next().unwrap_or("") {
                    "ascii" => Ok(Some(Encoding::Text)),
                    "binary" => Ok(Some(Encoding::Binary)),
                    "binary_compressed" => Ok(Some(Encoding::Compressed)),
                    other => Err(LoadError::invalid(format!(
                        "expected `ascii`, `binary` or `binary_compressed`, found {}",
                        quoted(other)
                    ))),
                };
            }
            "viewpoint" => {
                // It only guides the first view, so a faulty one is ignored.
                let numbers: Vec<f64> = words.map_while(|word| word.parse().ok()).collect();
                self.viewpoint = numbers.first_chunk().copied().map(DVec3::from_array);
            }
            "" | "version" => {}
            _ => return Err(LoadError::invalid(format!("{} is not a line of a PCD header", quoted(key)))),
        }
        Ok(None)
    }

    fn into_header(self, encoding: Encoding, lines: u64, bytes: u64) -> Result<Header, LoadError> {
        let fields = self.names.len();
        for (key, given) in
            [("SIZE", self.sizes.len()), ("TYPE", self.type_letters.len()), ("COUNT", self.counts.len())]
        {
            if given != 0 && given != fields {
                return Err(LoadError::invalid(format!("{key} has {given} entries for {fields} FIELDS")));
            }
        }
        let grid = self.width.map(|width| width.saturating_mul(self.height.unwrap_or(1)));
        let points = self.points.or(grid).ok_or_else(|| LoadError::invalid("the header has no POINTS or WIDTH"))?;
        check_limit(points, MAX_CLOUD_POINTS, "points in the header")?;
        let mut columns = Vec::with_capacity(fields);
        for (index, name) in self.names.into_iter().enumerate() {
            // A header may omit these entries, in which case each field is one 32-bit float.
            columns.push(Column {
                name,
                type_letter: self.type_letters.get(index).copied().unwrap_or('f'),
                size: self.sizes.get(index).copied().unwrap_or(4),
                count: self.counts.get(index).copied().unwrap_or(1),
            });
        }
        let sizes = columns.iter().map(|column| column.size.max(1).saturating_mul(column.count));
        check_limit(sizes.fold(0, u64::saturating_add), MAX_RECORD_BYTES, "bytes in one point")?;
        Ok(Header {
            is_organised: self.height.is_some_and(|rows| rows > 1),
            viewpoint: self.viewpoint,
            columns,
            points,
            encoding,
            lines,
            bytes,
        })
    }
}

impl Header {
    pub fn read(reader: impl BufRead) -> Result<Self, LoadError> {
        let mut text = HeaderLines::new(reader);
        let mut entries = Entries::default();
        loop {
            let line = text.next_line_before("DATA")?;
            let at_line = |error: LoadError| error.at(text.location());
            if let Some(encoding) = entries.parse_line(&line).map_err(at_line)? {
                return entries.into_header(encoding, text.lines, text.bytes).map_err(at_line);
            }
        }
    }

    pub fn record_size(&self) -> u64 {
        self.columns.iter().map(|column| column.size * column.count).sum()
    }

    /// How many words a line of text has.
    pub fn word_count(&self) -> u64 {
        self.columns.iter().map(|column| column.count).sum()
    }

    /// Removes the padding fields, which PCL names `_`.
    pub fn drop_padding(&mut self) {
        self.columns.retain(|column| column.name != "_");
    }

    /// Returns the column with this name, and all the columns before it.
    fn find(&self, name: &str) -> Result<(&Column, &[Column]), LoadError> {
        let found = self.columns.iter().position(|column| column.name.eq_ignore_ascii_case(name) && column.count > 0);
        let index = found.ok_or_else(|| LoadError::invalid(format!("FIELDS has no {name}: these are not points")))?;
        Ok((&self.columns[index], &self.columns[..index]))
    }

    /// Returns the indices of x, y and z among the words of a line of text.
    pub fn axis_word_indices(&self) -> Result<[u64; 3], LoadError> {
        let word = |name| self.find(name).map(|(_, before)| before.iter().map(|column| column.count).sum());
        Ok([word("x")?, word("y")?, word("z")?])
    }

    /// Visits the single numbers other than x, y and z, with the sum of `length` over all the columns before each. The
    /// recorder's columns are numbered in this order.
    fn other_numbers(&self, length: fn(&Column) -> u64) -> impl Iterator<Item = (&Column, Scalar, u64)> {
        let mut end = 0;
        self.columns.iter().filter_map(move |column| {
            let start = end;
            end += length(column);
            let is_axis = ["x", "y", "z"].iter().any(|axis| column.name.eq_ignore_ascii_case(axis));
            column.scalar().filter(|_| !is_axis).map(|scalar| (column, scalar, start))
        })
    }

    pub fn declarations(&self) -> Vec<Declaration> {
        let columns = self.other_numbers(|_| 0).enumerate().map(|(index, (column, scalar, _))| fields::Column {
            index,
            name: column.name.clone(),
            scalar: Some(scalar),
        });
        fields::declare(&columns.collect::<Vec<_>>())
    }

    pub fn column_words(&self) -> Vec<Word> {
        let word = |(column, scalar, index): (&Column, Scalar, u64)| Word {
            index,
            is_packed_float: stored_type(&column.name, scalar) != scalar,
        };
        self.other_numbers(|column| column.count).map(word).collect()
    }

    /// Returns the offsets and types of the numbers in a binary record.
    pub fn record_format(&self) -> Result<RecordFormat, LoadError> {
        let field = |name| {
            let (&Column { type_letter, size, .. }, before) = self.find(name)?;
            let scalar = Scalar::from_type_code(type_letter, size).ok_or_else(|| {
                LoadError::invalid(format!("{name} has TYPE {type_letter} and SIZE {size}: no such number"))
            })?;
            let offset = before.iter().map(|column| column.size * column.count).sum();
            Ok::<_, LoadError>(Field { offset, scalar, order: ByteOrder::Little })
        };
        let columns = self.other_numbers(|column| column.size * column.count).map(|(column, scalar, offset)| Field {
            offset,
            scalar: stored_type(&column.name, scalar),
            order: ByteOrder::Little,
        });
        let axes = [field("x")?, field("y")?, field("z")?];
        Ok(RecordFormat { size: self.record_size(), axes, columns: columns.collect() })
    }
}
