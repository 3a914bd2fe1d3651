//! A document as a stream of events.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use memchr::memmem::Finder;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event as Raw};
use quick_xml::{Reader, XmlVersion};

use super::namespaces::{Namespace, Namespaces};
use crate::model::limits::check_limit;
use crate::model::{LoadError, Location};

const MAX_DEPTH: u64 = 256;
const MAX_NAME_BYTES: u64 = 1000;
/// Of one tag, comment or run of text.
const MAX_PIECE_MEGABYTES: u64 = 256;

fn malformed(error: impl Into<quick_xml::Error>) -> LoadError {
    match error.into() {
        quick_xml::Error::Io(error) if error.kind() == io::ErrorKind::FileTooLarge => LoadError::too_large(error),
        quick_xml::Error::Io(error) => io::Error::new(error.kind(), error).into(),
        // These can quote any amount of the file.
        error => LoadError::invalid(format!("the XML is broken or cut off: {:.200}", error.to_string())),
    }
}

/// Counts lines, and keeps the parser from gathering a piece without end.
struct Metered<'a> {
    text: BufReader<Box<dyn Read + 'a>>,
    line: u64,
    piece_bytes: u64,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Metered<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.piece_bytes > MAX_PIECE_MEGABYTES << 20 {
            let cause = format!("a tag or a text is longer than the limit of {MAX_PIECE_MEGABYTES} MB");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.text.buffer()[..count]).count() as u64;
        self.piece_bytes += count as u64;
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

    /// What stands before the colon in its name.
    pub fn prefix(&self) -> Option<&str> {
        self.start.name().prefix().map(|prefix| prefix.into_inner())
    }

    pub fn namespace(&self) -> Namespace<'_> {
        self.namespaces.of_element(self.prefix())
    }

    /// The namespace of a prefix that is written in one of its values.
    #[cfg(feature = "3mf")]
    pub fn namespace_of(&self, prefix: &str) -> Namespace<'_> {
        self.namespaces.of_element(Some(prefix))
    }

    /// The attributes of every namespace. The declarations of namespaces are not among them.
    pub fn attributes(&self) -> impl Iterator<Item = Result<Attribute<'_>, LoadError>> {
        let mut attributes = self.start.attributes();
        attributes.with_checks(false);
        let others =
            attributes.filter(|found| !found.as_ref().is_ok_and(|found| declared_prefix(found.key.0).is_some()));
        others.map(|found| {
            let found = found.map_err(malformed)?;
            let value = found.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
            let (name, prefix) = found.key.decompose();
            let namespace = self.namespaces.of_attribute(prefix.map(|prefix| prefix.into_inner()));
            Ok(Attribute { namespace, name: name.into_inner(), value })
        })
    }
}

/// The prefix that an attribute of this name declares, which is empty for the default namespace.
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
            let uri = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
            namespaces.declare(prefix, uri.trim_ascii(), depth)?;
        }
    }
    Ok(())
}

pub(in crate::formats) enum Event<'a> {
    Open(Tag<'a>),
    Close,
    /// An element's text can come in several pieces.
    Text(Cow<'a, str>),
    /// A comment or the like.
    Other,
}

/// A document's events, in constant memory.
pub(in crate::formats) struct Stream<'a> {
    reader: Reader<Metered<'a>>,
    buffer: Vec<u8>,
    namespaces: Namespaces,
    /// Few tags declare a namespace, and a search for `xmlns` is much faster than parsing their attributes.
    xmlns: Finder<'static>,
    depth: u64,
    has_ended: bool,
    line: u64,
}

impl<'a> Stream<'a> {
    /// The encoding is that of the BOM, or else of the declaration, or else UTF-8.
    pub fn new(mut bytes: impl Read + 'a) -> Result<Self, LoadError> {
        let mut head = Vec::new();
        bytes.by_ref().take(200).read_to_end(&mut head)?;
        let declared = match Reader::from_reader(head.as_slice()).read_event() {
            Ok(Raw::Decl(declaration)) => declaration.encoding().and_then(Result::ok).map(Cow::into_owned),
            _ => None,
        };
        // A declaration that could be read as ASCII is wrong if it says UTF-16.
        let encoding = declared.and_then(|label| Encoding::for_label(label.as_bytes())).map(Encoding::output_encoding);
        let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(encoding.or(Some(UTF_8)))
            .bom_override(true)
            .strip_bom(true)
            .build(Cursor::new(head).chain(bytes));
        let text = BufReader::with_capacity(1 << 16, Box::new(text) as Box<dyn Read>);
        let mut reader = Reader::from_reader(Metered { text, line: 1, piece_bytes: 0 });
        (reader.config_mut().expand_empty_elements, reader.config_mut().allow_dangling_amp) = (true, true);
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

    /// The next event and the line that it begins on, or `None` once the root has closed.
    pub fn next(&mut self) -> Result<Option<(Event<'_>, Location)>, LoadError> {
        if self.has_ended {
            return Ok(None);
        }
        self.buffer.clear();
        (self.line, self.reader.get_mut().piece_bytes) = (self.reader.get_ref().line, 0);
        let place = Location::Line(self.line);
        let event = match self.reader.read_event_into(&mut self.buffer).map_err(|error| malformed(error).at(place))? {
            Raw::Start(tag) => {
                self.depth += 1;
                check_limit(self.depth, MAX_DEPTH, "levels of XML")
                    .and_then(|()| check_limit(tag.name().0.len() as u64, MAX_NAME_BYTES, "bytes in an element's name"))
                    .map_err(|error| error.at(place))?;
                if self.xmlns.find(tag.attributes_raw().as_bytes()).is_some() {
                    declare_namespaces(&tag, self.depth, &mut self.namespaces).map_err(|error| error.at(place))?;
                }
                if self.depth == 1 {
                    self.namespaces.set_root(tag.name().prefix().map(|prefix| prefix.into_inner()));
                }
                Event::Open(Tag { start: tag, namespaces: &self.namespaces })
            }
            Raw::End(_) => {
                self.namespaces.close(self.depth);
                self.depth -= 1;
                self.has_ended = self.depth == 0;
                Event::Close
            }
            Raw::Text(text) => Event::Text(text.into_inner()),
            Raw::CData(text) => Event::Text(text.into_inner()),
            Raw::GeneralRef(name) => Event::Text(match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                (Ok(Some(character)), _) => character.to_string().into(),
                (_, Some(text)) => text.into(),
                _ => format!("&{};", &*name).into(),
            }),
            Raw::Eof if self.depth == 0 => return Err(LoadError::invalid("there is no XML element in it").at(place)),
            Raw::Eof => return Err(LoadError::invalid("the XML is cut off before its elements are closed").at(place)),
            _ => Event::Other,
        };
        Ok(Some((event, place)))
    }
}
