//! Reads a whole XML document into a tree of elements.

use std::io::Read;

use super::namespaces::Namespace;
use super::stream::{Event, Stream, Tag};
use super::values::whole_number;
use crate::model::limits::check_limit;
use crate::model::{LoadError, Location};
use crate::text::printable;

/// The limit on a document's size. The tree keeps all of the text, so this trades the largest model against memory.
const MAX_MEGABYTES: u64 = 512;
/// The limit on elements and attributes together, each of which takes far more memory than its few bytes in the file.
const MAX_ITEMS: u64 = 4_000_000;

/// An element with its attributes, text and children. Attributes outside the core namespace are dropped.
pub(in crate::formats) struct Element {
    name: Box<str>,
    prefix: Option<Box<str>>,
    attributes: Box<[(Box<str>, Box<str>)]>,
    text: String,
    children: Vec<Element>,
    line: u64,
}

impl Element {
    /// Reads a document and returns its root element.
    pub fn read(bytes: impl Read) -> Result<Self, LoadError> {
        let mut stream = Stream::new(bytes)?;
        let mut open_elements = Vec::<Self>::new();
        let mut item_count = 0;
        while let Some((event, location)) = stream.next()? {
            match event {
                Event::Open(tag) => {
                    let element = Self::from_tag(&tag, &mut item_count).map_err(|error| error.at(location))?;
                    open_elements.push(Self { line: stream.line(), ..element });
                }
                Event::Text(text) => {
                    if let Some(element) = open_elements.last_mut() {
                        element.append_text(&text);
                    }
                }
                Event::Close => match (open_elements.pop(), open_elements.last_mut()) {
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

    /// Adds a piece of text. Leading white space is dropped, so that indentation allocates nothing.
    fn append_text(&mut self, text: &str) {
        if !self.text.is_empty() || !text.trim_ascii().is_empty() {
            self.text += text;
        }
    }

    /// Creates an element that has no content or line number yet, and adds it and its attributes to `item_count`.
    fn from_tag(tag: &Tag, item_count: &mut u64) -> Result<Self, LoadError> {
        let mut count = || {
            *item_count += 1;
            check_limit(*item_count, MAX_ITEMS, "XML elements and attributes")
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

    /// Returns the local name of a core element. Any other element keeps its prefix, as in `drake:joint`, or is given
    /// `vendor:` if it has none, so that its name never equals a core name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is outside the core namespace.
    #[cfg(feature = "collada")]
    pub fn is_foreign(&self) -> bool {
        self.name.contains(':')
    }

    /// Returns the part of the name before the colon, as it was written in the file.
    pub fn prefix(&self) -> Option<&str> {
        self.prefix.as_deref()
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| **key == *name).map(|(_, value)| &**value)
    }

    /// Returns the value of an attribute, or an error if it is missing.
    pub fn required(&self, name: &str) -> Result<&str, LoadError> {
        self.attribute(name).ok_or_else(|| self.invalid(format!("it has no {name}")))
    }

    /// Parses an optional attribute as a count or an index.
    pub fn integer_attribute(&self, name: &str) -> Result<Option<u32>, LoadError> {
        self.attribute(name).map(whole_number).transpose().map_err(|error| self.add_context(error))
    }

    /// Returns the element's trimmed text, without that of its children.
    pub fn text(&self) -> &str {
        self.text.trim_ascii()
    }

    /// Returns all of the children, whatever their namespace.
    pub fn children(&self) -> &[Self] {
        &self.children
    }

    /// Returns the children that have this name.
    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name() == name)
    }

    /// Returns the first child that has this name.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// Adds this element's name and line to an error.
    pub fn add_context(&self, error: LoadError) -> LoadError {
        error.context(format!("<{}>", printable(&self.name))).at(Location::Line(self.line))
    }

    /// Creates an error about this element.
    pub fn invalid(&self, cause: impl std::fmt::Display) -> LoadError {
        self.add_context(LoadError::invalid(cause))
    }
}
