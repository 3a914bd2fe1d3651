//! A TOML value that knows where it stands, so that every complaint can name its line and quote it.

use std::borrow::Cow;
use std::fmt::Display;

use toml_parser::decoder::ScalarKind;

use super::document::{Document, Kind, ROOT};
use crate::model::{LoadError, Location};
use crate::text::quoted;

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    document: &'a Document<'a>,
    node: u32,
    /// Itself, or the list that it is in.
    keyed: u32,
}

impl<'a> Field<'a> {
    pub fn root(document: &'a Document<'a>) -> Self {
        Self { document, node: ROOT, keyed: ROOT }
    }

    pub fn place(self) -> Location {
        self.document.place(self.node)
    }

    /// "`key`: `value` is ...", at the value's line.
    pub fn fault(self, complaint: impl Display) -> LoadError {
        let source = Vec::from_iter(self.document.source(self.node).split_whitespace().take(60)).join(" ");
        LoadError::invalid(format!("{}: {} {complaint}", self.document.key(self.keyed), quoted(source)))
            .at(self.place())
    }

    pub fn get(self, key: &str) -> Option<Self> {
        let mut children = (self.document.kind(self.node) == Kind::Table).then(|| self.document.children(self.node))?;
        children.find(|&child| self.document.key(child) == key).map(|node| Self { node, keyed: node, ..self })
    }

    /// Checks that this is a table with no key but those `known`.
    pub fn table_of(self, known: &[&str]) -> Result<Self, LoadError> {
        let (document, expected) = (self.document, || known.join(", "));
        if document.kind(self.node) != Kind::Table {
            return Err(self.fault(format!("is not a table with the keys {}", expected())));
        }
        match document.children(self.node).filter(|&child| !known.contains(&document.key(child))).last() {
            None => Ok(self),
            Some(child) => {
                let cause = format!("unknown key {}; the keys here are {}", quoted(document.key(child)), expected());
                Err(LoadError::invalid(cause).at(document.place(child)))
            }
        }
    }

    pub fn is_list(self) -> bool {
        self.document.kind(self.node) == Kind::List
    }

    pub fn list(self) -> Result<Vec<Self>, LoadError> {
        if !self.is_list() {
            return Err(self.fault("is not a list"));
        }
        let mut items = Vec::from_iter(self.document.children(self.node).map(|node| Self { node, ..self }));
        items.reverse();
        Ok(items)
    }

    /// The items of the list under `key`, which may be left out.
    pub fn list_at(self, key: &str) -> Result<Vec<Self>, LoadError> {
        self.get(key).map_or(Ok(Vec::new()), Self::list)
    }

    pub fn tuple<const N: usize>(self) -> Result<[Self; N], LoadError> {
        let items = self.list().ok().and_then(|items| items.try_into().ok());
        items.ok_or_else(|| self.fault(format!("is not a list of {N} numbers")))
    }

    pub fn string(self) -> Result<Cow<'a, str>, LoadError> {
        match self.document.scalar(self.node) {
            Some((ScalarKind::String, text)) => Ok(text),
            _ => Err(self.fault("is not text in quotes")),
        }
    }

    /// A whole number, which may be written `20.0`.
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
        let number = number.ok_or_else(|| self.fault("is not a whole number"))?;
        number.try_into().map_err(|_| self.fault("is too large: it would overflow 32 bits"))
    }
}
