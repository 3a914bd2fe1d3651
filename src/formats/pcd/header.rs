//! The lines of a PCD file up to `DATA`.

use std::io::BufRead;

use crate::formats::binary::{ByteOrder, Scalar};
use crate::formats::header_lines::HeaderLines;
use crate::formats::records::{Field, LONGEST_RECORD};
use crate::model::LoadError;
use crate::model::limits::{MAX_VERTICES, check_limit};
use crate::text::quoted;

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Text,
    Binary,
    Compressed,
}

struct Column {
    name: String,
    letter: char,
    size: u64,
    count: u64,
}

pub(super) struct Header {
    columns: Vec<Column>,
    pub points: u64,
    pub encoding: Encoding,
    pub lines: u64,
}

/// What the lines have said so far.
#[derive(Default)]
struct Entries {
    names: Vec<String>,
    letters: Vec<char>,
    sizes: Vec<u64>,
    counts: Vec<u64>,
    width: Option<u64>,
    height: Option<u64>,
    points: Option<u64>,
}

impl Entries {
    /// Returns the encoding if this is the last line.
    fn take(&mut self, line: &str) -> Result<Option<Encoding>, LoadError> {
        let mut words = line.split('#').next().unwrap_or("").split_whitespace();
        let key = words.next().unwrap_or("");
        let whole = |word: &str| {
            word.parse().map_err(|_| LoadError::invalid(format!("expected a count, found {}", quoted(word))))
        };
        match key {
            "fields" | "columns" => self.names = words.map(String::from).collect(),
            "type" => self.letters = words.filter_map(|word| word.chars().next()).collect(),
            "size" => self.sizes = words.map(whole).collect::<Result<_, _>>()?,
            "count" => self.counts = words.map(whole).collect::<Result<_, _>>()?,
            "width" => self.width = Some(whole(words.next().unwrap_or(""))?),
            "height" => self.height = Some(whole(words.next().unwrap_or(""))?),
            "points" => self.points = Some(whole(words.next().unwrap_or(""))?),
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
            "" | "version" | "viewpoint" => {}
            _ => return Err(LoadError::invalid(format!("{} is not a line of a PCD header", quoted(key)))),
        }
        Ok(None)
    }

    fn into_header(self, encoding: Encoding, lines: u64) -> Result<Header, LoadError> {
        let fields = self.names.len();
        for (key, given) in [("SIZE", self.sizes.len()), ("TYPE", self.letters.len()), ("COUNT", self.counts.len())] {
            if given != 0 && given != fields {
                return Err(LoadError::invalid(format!("{key} has {given} entries for {fields} FIELDS")));
            }
        }
        let grid = self.width.map(|width| width.saturating_mul(self.height.unwrap_or(1)));
        let points = self.points.or(grid).ok_or_else(|| LoadError::invalid("the header has no POINTS or WIDTH"))?;
        check_limit(points, MAX_VERTICES, "points in the header")?;
        let columns = Vec::from_iter(self.names.into_iter().enumerate().map(|(index, name)| Column {
            name,
            letter: self.letters.get(index).copied().unwrap_or('f'),
            size: self.sizes.get(index).copied().unwrap_or(4),
            count: self.counts.get(index).copied().unwrap_or(1),
        }));
        let sizes = columns.iter().map(|column| column.size.max(1).saturating_mul(column.count));
        check_limit(sizes.fold(0, u64::saturating_add), LONGEST_RECORD, "bytes in one point")?;
        Ok(Header { columns, points, encoding, lines })
    }
}

impl Header {
    pub fn read(reader: impl BufRead) -> Result<Self, LoadError> {
        let (mut text, mut entries) = (HeaderLines::new(reader), Entries::default());
        loop {
            let line = text.next_before("DATA")?.to_lowercase();
            let at_line = |error: LoadError| error.at(text.place());
            if let Some(encoding) = entries.take(&line).map_err(at_line)? {
                return entries.into_header(encoding, text.lines).map_err(at_line);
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

    pub fn drop_padding(&mut self) {
        self.columns.retain(|column| column.name != "_");
    }

    /// The column of this name, and all before it.
    fn find(&self, name: &str) -> Result<(&Column, &[Column]), LoadError> {
        let found = self.columns.iter().position(|column| column.name == name && column.count > 0);
        let index = found.ok_or_else(|| LoadError::invalid(format!("FIELDS has no {name}: these are not points")))?;
        Ok((&self.columns[index], &self.columns[..index]))
    }

    /// Which words of a line are x, y and z.
    pub fn words(&self) -> Result<[u64; 3], LoadError> {
        let word = |name| self.find(name).map(|(_, before)| before.iter().map(|column| column.count).sum());
        Ok([word("x")?, word("y")?, word("z")?])
    }

    pub fn fields(&self) -> Result<[Field; 3], LoadError> {
        let field = |name| {
            let (&Column { letter, size, .. }, before) = self.find(name)?;
            let scalar = Scalar::lettered(letter, size).ok_or_else(|| {
                LoadError::invalid(format!("{name} has TYPE {letter} and SIZE {size}: no such number"))
            })?;
            let offset = before.iter().map(|column| column.size * column.count).sum();
            Ok::<_, LoadError>(Field { offset, scalar, order: ByteOrder::Little })
        };
        Ok([field("x")?, field("y")?, field("z")?])
    }
}
