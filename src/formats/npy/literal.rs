//! Parses the subset of Python's literal syntax that an NPY header uses.

use crate::model::LoadError;

/// The limit on nested brackets, which bounds the parser's recursion. Each level of nested records needs only two.
const MAX_DEPTH: usize = 32;

/// A Python value.
#[derive(Clone, PartialEq)]
pub(super) enum Literal {
    /// The text between a string's quotes. Escapes are kept as they were written.
    String(String),
    /// A number, `True` or `False`.
    Word(String),
    /// A list, a tuple, or a dictionary's keys and values in turn.
    Items(Vec<Literal>),
}

impl Literal {
    pub fn parse(mut text: &str) -> Option<Self> {
        Self::parse_next(&mut text, 0)
    }

    /// Parses the value at the start of `text`, and advances `text` past it.
    fn parse_next(text: &mut &str, depth: usize) -> Option<Self> {
        let start = text.trim_start();
        let first = start.chars().next().filter(|_| depth < MAX_DEPTH)?;
        let rest = &start[first.len_utf8()..];
        match first {
            '{' | '[' | '(' => {
                let mut items = Vec::new();
                *text = rest;
                loop {
                    *text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ':');
                    if let Some(after) = text.strip_prefix(['}', ']', ')']) {
                        *text = after;
                        return Some(Self::Items(items));
                    }
                    items.push(Self::parse_next(text, depth + 1)?);
                }
            }
            // Python 2 writes a `u` before a Unicode string.
            'u' if rest.starts_with(['\'', '"']) => {
                *text = rest;
                Self::parse_next(text, depth)
            }
            '\'' | '"' => {
                let end = find_closing_quote(rest, first)?;
                *text = &rest[end + 1..];
                Some(Self::String(rest[..end].into()))
            }
            _ => {
                let end = start.find(|c: char| !c.is_ascii_alphanumeric()).filter(|&end| end > 0)?;
                *text = &start[end..];
                Some(Self::Word(start[..end].into()))
            }
        }
    }

    /// Returns the items of a collection, or nothing for any other value.
    pub fn items(&self) -> &[Self] {
        if let Self::Items(items) = self { items } else { &[] }
    }

    /// Looks up a key in a dictionary.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let mut pairs = self.items().chunks_exact(2);
        pairs.find(|pair| matches!(&pair[0], Self::String(name) if name == key)).map(|pair| &pair[1])
    }

    /// Interprets the value as an array's shape, which is a tuple of lengths.
    pub fn shape(&self) -> Result<Vec<u64>, LoadError> {
        // Python 2 ends a long integer with L.
        let length =
            |item: &Self| if let Self::Word(word) = item { word.trim_end_matches('L').parse().ok() } else { None };
        let shape: Option<_> = self.items().iter().map(length).collect();
        shape.ok_or_else(|| LoadError::invalid("a shape in the header is not of whole numbers"))
    }
}

/// Returns the byte index of the first `quote` that is not escaped by a backslash.
fn find_closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        if character == quote {
            return Some(index);
        }
        if character == '\\' {
            characters.next();
        }
    }
    None
}
