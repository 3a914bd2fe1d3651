//! Gives typed access to the values of a TOML document. Each value knows its position, so an error can quote it and
//! name its line.

use std::borrow::Cow;
use std::fmt::Display;

use toml_parser::decoder::ScalarKind;

use super::document::{Document, Kind, ROOT};
use crate::model::{LoadError, Location};
use crate::text::quoted;

/// More words than fit in a quotation. The limit avoids copying the whole of a huge list just to quote its start.
const MAX_QUOTED_WORDS: usize = 60;

/// One value in a document.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    document: &'a Document<'a>,
    node: u32,
    /// The node whose key names this value in messages. It is the value itself, or the list that contains it.
    key_node: u32,
}

impl<'a> Field<'a> {
    pub fn root(document: &'a Document<'a>) -> Self {
        Self { document, node: ROOT, key_node: ROOT }
    }

    pub fn location(self) -> Location {
        self.document.location(self.node)
    }

    /// Returns an error of the form "key: `value` problem", located at the line of the value.
    pub fn invalid(self, problem: impl Display) -> LoadError {
        let words: Vec<_> = self.document.source(self.node).split_whitespace().take(MAX_QUOTED_WORDS).collect();
        let source = words.join(" ");
        LoadError::invalid(format!("{}: {} {problem}", self.document.key(self.key_node), quoted(source)))
            .at(self.location())
    }

    /// Returns the value under `key`, if this is a table that has it.
    pub fn get(self, key: &str) -> Option<Self> {
        if self.document.kind(self.node) != Kind::Table {
            return None;
        }
        let node = self.document.children(self.node).find(|&child| self.document.key(child) == key)?;
        Some(Self { node, key_node: node, ..self })
    }

    /// Checks that this is a table, and that all of its keys are among those `known`.
    pub fn check_keys(self, known: &[&str]) -> Result<Self, LoadError> {
        let document = self.document;
        let expected = || known.join(", ");
        if document.kind(self.node) != Kind::Table {
            return Err(self.invalid(format!("is not a table with the keys {}", expected())));
        }
        // Children come in reverse order, so `last` finds the first unknown key in the file.
        match document.children(self.node).filter(|&child| !known.contains(&document.key(child))).last() {
            None => Ok(self),
            Some(child) => {
                let cause = format!("unknown key {}; the keys here are {}", quoted(document.key(child)), expected());
                Err(LoadError::invalid(cause).at(document.location(child)))
            }
        }
    }

    pub fn is_list(self) -> bool {
        self.document.kind(self.node) == Kind::List
    }

    pub fn list(self) -> Result<Vec<Self>, LoadError> {
        if !self.is_list() {
            return Err(self.invalid("is not a list"));
        }
        let mut items: Vec<_> = self.document.children(self.node).map(|node| Self { node, ..self }).collect();
        items.reverse();
        Ok(items)
    }

    /// Returns the items of the list under `key`, or no items if the key is absent.
    pub fn list_at(self, key: &str) -> Result<Vec<Self>, LoadError> {
        self.get(key).map_or(Ok(Vec::new()), Self::list)
    }

    /// Returns the items of a list that must have exactly `N` of them.
    pub fn tuple<const N: usize>(self) -> Result<[Self; N], LoadError> {
        let items = self.list().ok().and_then(|items| items.try_into().ok());
        items.ok_or_else(|| self.invalid(format!("is not a list of {N} numbers")))
    }

    pub fn string(self) -> Result<Cow<'a, str>, LoadError> {
        match self.document.scalar(self.node) {
            Some((ScalarKind::String, text)) => Ok(text),
            _ => Err(self.invalid("is not text in quotes")),
        }
    }

    /// Reads a whole number, which may also be written as a float such as `20.0`.
    pub fn integer(self) -> Result<i32, LoadError> {
        let number = match self.document.scalar(self.node) {
            Some((ScalarKind::Integer(radix), digits)) => {
                Some(i64::from_str_radix(&digits, radix.value()).unwrap_or(i64::MAX))
            }
            Some((ScalarKind::Float, digits)) => {
                digits.parse::<f64>().ok().filter(|x| x.fract() == 0.0).map(|x| x as i64)
            }
            _ => None,
        };
        let number = number.ok_or_else(|| self.invalid("is not a whole number"))?;
        number.try_into().map_err(|_| self.invalid("is too large: it would overflow 32 bits"))
    }
}
