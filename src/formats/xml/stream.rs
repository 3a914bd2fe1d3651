//! Reads an XML document as a stream of events, within fixed limits of nesting and size.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use memchr::memmem::Finder;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event as RawEvent};
use quick_xml::{Reader, XmlVersion};

use super::namespaces::{Namespace, Namespaces};
use crate::model::limits::check_limit;
use crate::model::{LoadError, Location};

/// The limit on nested elements. It allows deep node hierarchies, but keeps recursion over a tree within the stack.
const MAX_DEPTH: u64 = 256;
/// The limit on an element's name. Real names are single words, and the parser keeps the name of each open element.
const MAX_NAME_BYTES: u64 = 1000;
/// The limit on one tag, comment or run of text, which the parser holds in memory. It is this large because COLLADA
/// stores a whole vertex array as one run of text.
const MAX_TOKEN_MEGABYTES: u64 = 256;
/// How much of the file is searched for the XML declaration. This is several times the length of a typical one.
const DECLARATION_BYTES: u64 = 200;
/// The size of the buffer of decoded text, which trades memory against the number of reads.
const BUFFER_BYTES: usize = 1 << 16;

fn parse_error(error: impl Into<quick_xml::Error>) -> LoadError {
    match error.into() {
        quick_xml::Error::Io(error) if error.kind() == io::ErrorKind::FileTooLarge => LoadError::too_large(error),
        quick_xml::Error::Io(error) => io::Error::new(error.kind(), error).into(),
        // The parser's messages can quote any amount of the file, so they are truncated.
        error => LoadError::invalid(format!("the XML is broken or cut off: {:.200}", error.to_string())),
    }
}

/// A reader that counts lines, and fails once the parser has consumed too many bytes for a single token.
struct CountingReader<'a> {
    text: BufReader<Box<dyn Read + 'a>>,
    line: u64,
    token_bytes: u64,
}

impl Read for CountingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for CountingReader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.token_bytes > MAX_TOKEN_MEGABYTES << 20 {
            let cause = format!("a tag or a text is longer than the limit of {MAX_TOKEN_MEGABYTES} MB");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.text.buffer()[..count]).count() as u64;
        self.token_bytes += count as u64;
        self.text.consume(count);
    }
}

/// The tag that opens an element.
pub(in crate::formats) struct Tag<'a> {
    start: BytesStart<'a>,
    namespaces: &'a Namespaces,
}

/// An attribute of a tag.
pub(in crate::formats) struct Attribute<'a> {
    pub namespace: Namespace<'a>,
    /// The name without its prefix.
    pub name: &'a str,
    pub value: Cow<'a, str>,
}

impl Tag<'_> {
    /// The name without its prefix. It has a meaning only together with the [namespace](Self::namespace).
    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    /// Returns the part of the name before the colon, if there is one.
    pub fn prefix(&self) -> Option<&str> {
        self.start.name().prefix().map(|prefix| prefix.into_inner())
    }

    pub fn namespace(&self) -> Namespace<'_> {
        self.namespaces.of_element(self.prefix())
    }

    /// Resolves a prefix that appears inside one of the tag's attribute values.
    #[cfg(feature = "3mf")]
    pub fn namespace_of(&self, prefix: &str) -> Namespace<'_> {
        self.namespaces.of_element(Some(prefix))
    }

    /// Returns the attributes of every namespace, except for the namespace declarations themselves.
    pub fn attributes(&self) -> impl Iterator<Item = Result<Attribute<'_>, LoadError>> {
        let mut attributes = self.start.attributes();
        attributes.with_checks(false);
        attributes
            .filter(|attribute| !attribute.as_ref().is_ok_and(|attribute| declared_prefix(attribute.key.0).is_some()))
            .map(|attribute| {
                let attribute = attribute.map_err(parse_error)?;
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(parse_error)?;
                let (name, prefix) = attribute.key.decompose();
                let namespace = self.namespaces.of_attribute(prefix.map(|prefix| prefix.into_inner()));
                Ok(Attribute { namespace, name: name.into_inner(), value })
            })
    }
}

/// Returns the prefix that an attribute of this name declares. The default namespace has the empty prefix.
fn declared_prefix(name: &str) -> Option<&str> {
    match name.strip_prefix("xmlns")? {
        "" => Some(""),
        rest => rest.strip_prefix(':'),
    }
}

/// Brings the declarations of a tag into scope. A broken attribute is reported when the tag's attributes are read.
fn declare_namespaces(tag: &BytesStart, depth: u64, namespaces: &mut Namespaces) -> Result<(), LoadError> {
    for attribute in tag.attributes().with_checks(false).map_while(Result::ok) {
        if let Some(prefix) = declared_prefix(attribute.key.0) {
            let uri = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(parse_error)?;
            namespaces.declare(prefix, uri.trim_ascii(), depth)?;
        }
    }
    Ok(())
}

/// Returns the text of a character reference or a predefined entity. An unknown entity is kept as it was written.
fn expand_reference(name: &BytesRef) -> Cow<'static, str> {
    if let Ok(Some(character)) = name.resolve_char_ref() {
        return character.to_string().into();
    }
    match resolve_xml_entity(name) {
        Some(text) => text.into(),
        None => format!("&{};", &**name).into(),
    }
}

/// Returns the encoding that is named by the XML declaration at the start of `head`.
fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let Ok(RawEvent::Decl(declaration)) = Reader::from_reader(head).read_event() else { return None };
    let label = declaration.encoding()?.ok()?;
    // A declaration that could be read as ASCII is wrong if it says UTF-16. `output_encoding` turns that into UTF-8.
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}

/// One step through a document. An empty element produces both `Open` and `Close`.
pub(in crate::formats) enum Event<'a> {
    Open(Tag<'a>),
    Close,
    /// An element's text can come in several pieces.
    Text(Cow<'a, str>),
    /// A comment, a declaration or a processing instruction.
    Other,
}

/// Reads a document's events one at a time, so that memory does not grow with the document.
pub(in crate::formats) struct Stream<'a> {
    reader: Reader<CountingReader<'a>>,
    buffer: Vec<u8>,
    namespaces: Namespaces,
    /// Few tags declare a namespace, and a search for `xmlns` is much faster than parsing their attributes.
    xmlns: Finder<'static>,
    depth: u64,
    has_ended: bool,
    line: u64,
}

impl<'a> Stream<'a> {
    /// Starts reading `bytes`. A byte order mark decides the encoding, then the XML declaration. The default is UTF-8.
    pub fn new(mut bytes: impl Read + 'a) -> Result<Self, LoadError> {
        let mut head = Vec::new();
        bytes.by_ref().take(DECLARATION_BYTES).read_to_end(&mut head)?;
        let encoding = declared_encoding(&head);
        let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(encoding.or(Some(UTF_8)))
            .bom_override(true)
            .strip_bom(true)
            .build(Cursor::new(head).chain(bytes));
        let text = BufReader::with_capacity(BUFFER_BYTES, Box::new(text) as Box<dyn Read>);
        let mut reader = Reader::from_reader(CountingReader { text, line: 1, token_bytes: 0 });
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Ok(Self {
            reader,
            buffer: Vec::new(),
            namespaces: Namespaces::default(),
            xmlns: Finder::new("xmlns"),
            depth: 0,
            has_ended: false,
            line: 1,
        })
    }

    /// The line that the last event began on.
    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn bytes_read(&self) -> u64 {
        self.reader.buffer_position()
    }

    /// Returns the next event and the line that it begins on, or `None` once the root element has closed.
    pub fn next(&mut self) -> Result<Option<(Event<'_>, Location)>, LoadError> {
        if self.has_ended {
            return Ok(None);
        }
        self.buffer.clear();
        self.line = self.reader.get_ref().line;
        self.reader.get_mut().token_bytes = 0;
        let location = Location::Line(self.line);
        let event = match self
            .reader
            .read_event_into(&mut self.buffer)
            .map_err(|error| parse_error(error).at(location))?
        {
            RawEvent::Start(tag) => {
                self.depth += 1;
                check_limit(self.depth, MAX_DEPTH, "levels of XML")
                    .and_then(|()| check_limit(tag.name().0.len() as u64, MAX_NAME_BYTES, "bytes in an element's name"))
                    .map_err(|error| error.at(location))?;
                if self.xmlns.find(tag.attributes_raw().as_bytes()).is_some() {
                    declare_namespaces(&tag, self.depth, &mut self.namespaces).map_err(|error| error.at(location))?;
                }
                if self.depth == 1 {
                    self.namespaces.set_root(tag.name().prefix().map(|prefix| prefix.into_inner()));
                }
                Event::Open(Tag { start: tag, namespaces: &self.namespaces })
            }
            RawEvent::End(_) => {
                self.namespaces.close(self.depth);
                self.depth -= 1;
                self.has_ended = self.depth == 0;
                Event::Close
            }
            RawEvent::Text(text) => Event::Text(text.into_inner()),
            RawEvent::CData(text) => Event::Text(text.into_inner()),
            RawEvent::GeneralRef(name) => Event::Text(expand_reference(&name)),
            RawEvent::Eof if self.depth == 0 => {
                return Err(LoadError::invalid("there is no XML element in it").at(location));
            }
            RawEvent::Eof => {
                return Err(LoadError::invalid("the XML is cut off before its elements are closed").at(location));
            }
            _ => Event::Other,
        };
        Ok(Some((event, location)))
    }
}
