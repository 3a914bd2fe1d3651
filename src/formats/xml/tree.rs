//! A document as a tree of elements.

use std::io::Read;

use super::namespaces::Namespace;
use super::stream::{Event, Stream, Tag};
use super::whole_number;
use crate::model::limits::check_limit;
use crate::model::{LoadError, Location};
use crate::text::printable;

const MAX_MEGABYTES: u64 = 512;
const MAX_ITEMS: u64 = 4_000_000;

/// An element, with all that is in it. Attributes outside the core namespace are dropped.
pub(in crate::formats) struct Element {
    name: Box<str>,
    prefix: Option<Box<str>>,
    attributes: Box<[(Box<str>, Box<str>)]>,
    text: String,
    children: Vec<Element>,
    line: u64,
}

impl Element {
    /// The root of a document.
    pub fn read(bytes: impl Read) -> Result<Self, LoadError> {
        let (mut stream, mut open, mut items) = (Stream::new(bytes)?, Vec::<Self>::new(), 0);
        while let Some((event, place)) = stream.next()? {
            match event {
                Event::Open(tag) => {
                    let element = Self::opened_by(&tag, &mut items).map_err(|error| error.at(place))?;
                    open.push(Self { line: stream.line(), ..element });
                }
                Event::Text(text) => match open.last_mut() {
                    Some(element) if !(element.text.is_empty() && text.trim_ascii().is_empty()) => {
                        element.text += &text
                    }
                    _ => {}
                },
                Event::Close => match (open.pop(), open.last_mut()) {
                    (Some(mut element), Some(parent)) => {
                        element.children.shrink_to_fit();
                        parent.children.push(element);
                    }
                    (Some(root), None) => return Ok(root),
                    (None, _) => break,
                },
                Event::Other => {}
            }
            if stream.bytes_read() > MAX_MEGABYTES << 20 {
                return Err(LoadError::too_large(format!("the XML is larger than the limit of {MAX_MEGABYTES} MB")));
            }
        }
        Err(LoadError::invalid("there is no XML element in it"))
    }

    /// An element with no content or line yet. `items` counts the elements and attributes of the document.
    fn opened_by(tag: &Tag, items: &mut u64) -> Result<Self, LoadError> {
        let mut count = || {
            *items += 1;
            check_limit(*items, MAX_ITEMS, "XML elements and attributes")
        };
        count()?;
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            count()?;
            let attribute = attribute?;
            if attribute.namespace == Namespace::Core {
                attributes.push((attribute.name.into(), attribute.value.into()));
            }
        }
        let name = match tag.namespace() {
            Namespace::Core => tag.name().into(),
            _ => format!("{}:{}", tag.prefix().unwrap_or("vendor"), tag.name()).into(),
        };
        let prefix = tag.prefix().map(Box::from);
        Ok(Self { name, prefix, attributes: attributes.into(), text: String::new(), children: Vec::new(), line: 0 })
    }

    /// The local name of a core element. Any other keeps its prefix, as in `drake:joint`, or is given `vendor:` if it
    /// has none, so that it never equals a name of the core.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is outside the core namespace.
    #[cfg(feature = "collada")]
    pub fn is_foreign(&self) -> bool {
        self.name.contains(':')
    }

    /// What stood before the colon in its name.
    pub fn prefix(&self) -> Option<&str> {
        self.prefix.as_deref()
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|found| *found.0 == *name).map(|found| &*found.1)
    }

    /// An attribute that it must have.
    pub fn required(&self, name: &str) -> Result<&str, LoadError> {
        self.attribute(name).ok_or_else(|| self.invalid(format!("it has no {name}")))
    }

    /// An attribute that is a count or an index, if it is there.
    pub fn whole(&self, name: &str) -> Result<Option<u32>, LoadError> {
        self.attribute(name).map(whole_number).transpose().map_err(|error| self.blame(error))
    }

    /// Its own text, trimmed.
    pub fn text(&self) -> &str {
        self.text.trim_ascii()
    }

    /// The children of every namespace.
    pub fn children(&self) -> &[Self] {
        &self.children
    }

    /// The children of this name.
    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name() == name)
    }

    /// The first child of this name.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// Gives an error this element's line and name.
    pub fn blame(&self, error: LoadError) -> LoadError {
        error.about(format!("<{}>", printable(&self.name))).at(Location::Line(self.line))
    }

    /// A fault in this element.
    pub fn invalid(&self, cause: impl std::fmt::Display) -> LoadError {
        self.blame(LoadError::invalid(cause))
    }
}
