//! A TOML value that knows where it stands, so that every complaint can name its line and quote it.

use std::fmt::Display;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::model::{LoadError, Place};
use crate::text::quoted;

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    text: &'a str,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

pub(super) fn parse(text: &str) -> Result<Spanned<DeValue<'_>>, LoadError> {
    let table = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        let place = line_of(text, &span);
        let start = text.as_bytes()[..span.start].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let line = text[start..].lines().next().unwrap_or_default().trim();
        LoadError::invalid(format!("{} in {}", error.message(), quoted(line))).at(place)
    })?;
    Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
}

fn line_of(text: &str, span: &Range<usize>) -> Place {
    Place::Line(1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() as u64)
}

impl<'a> Field<'a> {
    pub fn root(text: &'a str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { text, key: "", value }
    }

    pub fn place(self) -> Place {
        line_of(self.text, &self.value.span())
    }

    /// "`key`: `value` is ...", at the value's line.
    pub fn fault(self, complaint: impl Display) -> LoadError {
        let source = self.text[self.value.span()].split_whitespace().collect::<Vec<_>>().join(" ");
        LoadError::invalid(format!("{}: {} {complaint}", self.key, quoted(source))).at(self.place())
    }

    pub fn get(self, key: &'a str) -> Option<Self> {
        self.value.get_ref().get(key).map(|value| Self { key, value, ..self })
    }

    /// Checks that this is a table with no key but those `known`.
    pub fn table_of(self, known: &[&str]) -> Result<Self, LoadError> {
        let expected = || known.join(", ");
        let table = self.value.get_ref().as_table();
        let table = table.ok_or_else(|| self.fault(format!("is not a table with the keys {}", expected())))?;
        match table.keys().filter(|key| !known.contains(&key.get_ref().as_ref())).min_by_key(|key| key.span().start) {
            None => Ok(self),
            Some(key) => {
                let cause = format!("unknown key {}; the keys here are {}", quoted(&**key.get_ref()), expected());
                Err(LoadError::invalid(cause).at(line_of(self.text, &key.span())))
            }
        }
    }

    pub fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    pub fn list(self) -> Result<Vec<Self>, LoadError> {
        let items = self.value.get_ref().as_array().ok_or_else(|| self.fault("is not a list"))?;
        Ok(items.iter().map(|value| Self { value, ..self }).collect())
    }

    /// The items of the list under `key`, which may be left out.
    pub fn list_at(self, key: &'a str) -> Result<Vec<Self>, LoadError> {
        self.get(key).map_or(Ok(Vec::new()), Self::list)
    }

    pub fn tuple<const N: usize>(self) -> Result<[Self; N], LoadError> {
        let items = self.list().ok().and_then(|items| items.try_into().ok());
        items.ok_or_else(|| self.fault(format!("is not a list of {N} numbers")))
    }

    pub fn string(self) -> Result<&'a str, LoadError> {
        self.value.get_ref().as_str().ok_or_else(|| self.fault("is not text in quotes"))
    }

    /// A whole number, which may be written `20.0`.
    pub fn integer(self) -> Result<i32, LoadError> {
        let number = match self.value.get_ref() {
            DeValue::Integer(digits) => Some(i64::from_str_radix(digits.as_str(), digits.radix()).unwrap_or(i64::MAX)),
            DeValue::Float(digits) => {
                digits.as_str().parse::<f64>().ok().filter(|x| x.fract() == 0.0).map(|x| x as i64)
            }
            _ => None,
        };
        let number = number.ok_or_else(|| self.fault("is not a whole number"))?;
        number.try_into().map_err(|_| self.fault("is too large: it would overflow 32 bits"))
    }
}
