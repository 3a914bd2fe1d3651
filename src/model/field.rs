//! Describes the fields of a model: the colours or numbers that its file gives to the vertices.
//!
//! A model lists all the fields of its file, but keeps the values of at most one.

use crate::mesh::Value;

/// The name of the field that holds a file's own colours.
pub(crate) const RGB: &str = "rgb";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub name: String,
    pub kind: FieldKind,
    /// It is known only if the reader was asked to summarise the fields, and the field has a finite value.
    pub summary: Option<FieldSummary>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FieldKind {
    Color,
    /// A measurement, whose values lie on a scale.
    Quantity,
    /// Whole numbers that stand for classes. A class may have a name, which is found at the index of its number.
    Class(Vec<String>),
    /// Numbers whose meaning the format does not give. Their name and values decide how they are shown.
    Number,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FieldSummary {
    /// The least and the greatest finite value. For colours, they are taken over all three channels.
    pub range: ValueRange,
    /// The mean red, green and blue of colours, from 0 to 255.
    pub mean_color: Option<[f64; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ValueRange {
    pub low: f64,
    pub high: f64,
}

/// Which of a file's fields a reader should keep.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum FieldRequest {
    #[default]
    None,
    /// The field that makes the best first picture, such as the colours of a point cloud.
    Auto,
    /// The field with this name, in any letter case.
    Named(String),
}

/// The fields of one file, which its reader fills in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields {
    pub list: Vec<Field>,
    /// The index of the field whose values the meshes hold.
    pub kept: Option<usize>,
    /// This was subtracted from each kept number, so that large ones such as times keep their precision.
    pub offset: f64,
    /// The range of the kept field, if the file has values that no vertex shows, as a volume does.
    pub whole_range: Option<ValueRange>,
}

impl Field {
    pub fn new(name: impl Into<String>, kind: FieldKind) -> Self {
        Self { name: name.into(), kind, summary: None }
    }

    /// Compares names without regard to letter case.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.chars().flat_map(char::to_lowercase).eq(name.chars().flat_map(char::to_lowercase))
    }

    pub fn rgb() -> Self {
        Self::new(RGB, FieldKind::Color)
    }
}

impl FieldKind {
    /// The name of the class with this number, if the file gives it one.
    pub fn class_name(&self, number: i64) -> Option<&str> {
        let Self::Class(names) = self else { return None };
        names.get(usize::try_from(number).ok()?).map(String::as_str).filter(|name| !name.is_empty())
    }
}

impl Fields {
    /// The index of the field with this name. Letter case is ignored unless there is an exact match.
    pub fn find(&self, name: &str) -> Option<usize> {
        let exact = self.list.iter().position(|field| field.name == name);
        exact.or_else(|| self.list.iter().position(|field| field.is_named(name)))
    }

    pub fn kept_field(&self) -> Option<&Field> {
        Some(&self.list[self.kept?])
    }

    /// The number that a kept value stands for, which is NaN if it is missing.
    pub fn number(&self, value: Value) -> f64 {
        self.offset + f64::from(value.number())
    }
}

impl ValueRange {
    /// Any range is wider than this one.
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    /// Widens the range to hold `value`, unless that is not finite.
    #[inline]
    pub fn include(&mut self, value: f64) {
        if value.is_finite() {
            *self = self.union(Self { low: value, high: value });
        }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn width(self) -> f64 {
        (self.high - self.low).abs()
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }
}
