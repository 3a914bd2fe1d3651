//! As much of Python's syntax as an NPY header uses.

use crate::model::LoadError;

const DEEPEST: usize = 32;

#[derive(PartialEq)]
pub(super) enum Literal {
    Text(String),
    /// A number, `True` or `False`.
    Word(String),
    /// A list, a tuple, or a dictionary's keys and values in turn.
    Items(Vec<Literal>),
}

impl Literal {
    pub fn parse(mut text: &str) -> Option<Self> {
        Self::take(&mut text, 0)
    }

    fn take(text: &mut &str, depth: usize) -> Option<Self> {
        let start = text.trim_start();
        let first = start.chars().next().filter(|_| depth < DEEPEST)?;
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
                    items.push(Self::take(text, depth + 1)?);
                }
            }
            // Python 2 marks its Unicode.
            'u' if rest.starts_with(['\'', '"']) => {
                *text = rest;
                Self::take(text, depth)
            }
            '\'' | '"' => {
                let mut is_escaped = false;
                let end = rest.find(|c| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = c == '\\';
                        c == first
                    }
                })?;
                *text = &rest[end + 1..];
                Some(Self::Text(rest[..end].into()))
            }
            _ => {
                let end = start.find(|c: char| !c.is_ascii_alphanumeric()).filter(|&end| end > 0)?;
                *text = &start[end..];
                Some(Self::Word(start[..end].into()))
            }
        }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::Items(items) = self { items } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let mut pairs = self.items().chunks_exact(2);
        pairs.find(|pair| matches!(&pair[0], Self::Text(own) if own == key)).map(|pair| &pair[1])
    }

    pub fn shape(&self) -> Result<Vec<u64>, LoadError> {
        // Python 2 ends a long integer with L.
        let length =
            |item: &Self| if let Self::Word(word) = item { word.trim_end_matches('L').parse().ok() } else { None };
        let shape: Option<_> = self.items().iter().map(length).collect();
        shape.ok_or_else(|| LoadError::invalid("a shape in the header is not of whole numbers"))
    }
}
