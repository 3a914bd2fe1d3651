//! XML, as a stream of events or as a tree. Names are local: they have lost their prefixes.
//!
//! A DTD is passed over, so no entity is expanded but XML's own five and those of characters.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event as Raw};
use quick_xml::{Reader, XmlVersion};

use super::source::Source;
use crate::model::limits::within;
use crate::model::{LoadError, Place};
use crate::text::{printable, quoted};

const MOST_DEPTH: u64 = 256;
const MOST_NAME_BYTES: u64 = 1000;
/// Of one tag, comment or run of text.
const MOST_PIECE_MEGABYTES: u64 = 256;
const MOST_TREE_MEGABYTES: u64 = 512;
const MOST_TREE_ITEMS: u64 = 4_000_000;

/// The name of the root element in lower case, if the file begins as XML.
pub(super) fn root_name(source: &Source) -> Option<String> {
    let mut reader = Reader::from_str(source.opening());
    loop {
        match reader.read_event().ok()? {
            Raw::Start(tag) | Raw::Empty(tag) => return Some(tag.local_name().into_inner().to_owned()),
            Raw::Text(text) if text.trim().is_empty() => {}
            Raw::Decl(_) | Raw::PI(_) | Raw::Comment(_) | Raw::DocType(_) => {}
            _ => return None,
        }
    }
}

/// A number as XML Schema writes it.
pub(super) fn number(word: &str) -> Result<f64, LoadError> {
    fast_float2::parse(word.trim_ascii())
        .map_err(|_| LoadError::invalid(format!("expected a number, found {}", quoted(word))))
}

/// A count or an index.
pub(super) fn whole_number(word: &str) -> Result<u32, LoadError> {
    let fault = |_| LoadError::invalid(format!("expected a whole number from 0, found {}", quoted(word)));
    word.trim_ascii().parse().map_err(fault)
}

/// Exactly `N` finite numbers, with white space between them.
pub(super) fn numbers<const N: usize>(text: &str) -> Result<[f64; N], LoadError> {
    let found: Vec<f64> = text.split_ascii_whitespace().take(N + 1).map(number).collect::<Result<_, _>>()?;
    let found = <[f64; N]>::try_from(found).ok().filter(|found| found.iter().all(|value| value.is_finite()));
    found.ok_or_else(|| LoadError::invalid(format!("expected {N} finite numbers, found {}", quoted(text.trim()))))
}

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
        if self.piece_bytes > MOST_PIECE_MEGABYTES << 20 {
            let cause = format!("a tag or a text is longer than the limit of {MOST_PIECE_MEGABYTES} MB");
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
pub(super) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// Names and values. The declarations of namespaces are not among them.
    pub fn attributes(&self) -> impl Iterator<Item = Result<(&str, Cow<'_, str>), LoadError>> {
        let mut attributes = self.0.attributes();
        attributes.with_checks(false);
        attributes.filter(|found| !found.as_ref().is_ok_and(|found| found.key.0.starts_with("xmlns"))).map(|found| {
            let found = found.map_err(malformed)?;
            let value = found.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
            Ok((found.key.local_name().into_inner(), value))
        })
    }
}

pub(super) enum Event<'a> {
    Open(Tag<'a>),
    Close,
    /// An element's text can come in several pieces.
    Text(Cow<'a, str>),
    /// A comment or the like.
    Other,
}

/// A document's events, in constant memory.
pub(super) struct Stream<'a> {
    reader: Reader<Metered<'a>>,
    buffer: Vec<u8>,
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
        Ok(Self { reader, buffer: Vec::new(), depth: 0, has_ended: false, line: 1 })
    }

    /// The next event and the line that it begins on, or `None` once the root has closed.
    pub fn next(&mut self) -> Result<Option<(Event<'_>, Place)>, LoadError> {
        if self.has_ended {
            return Ok(None);
        }
        self.buffer.clear();
        (self.line, self.reader.get_mut().piece_bytes) = (self.reader.get_ref().line, 0);
        let place = Place::Line(self.line);
        let event = match self.reader.read_event_into(&mut self.buffer).map_err(|error| malformed(error).at(place))? {
            Raw::Start(tag) => {
                self.depth += 1;
                within(self.depth, MOST_DEPTH, "levels of XML")
                    .and_then(|()| within(tag.name().0.len() as u64, MOST_NAME_BYTES, "bytes in an element's name"))
                    .map_err(|error| error.at(place))?;
                Event::Open(Tag(tag))
            }
            Raw::End(_) => {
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

/// An element, with all that is in it.
pub(super) struct Element {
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
                    let mut count = || {
                        items += 1;
                        within(items, MOST_TREE_ITEMS, "XML elements and attributes")
                    };
                    let attributes = count().and_then(|()| {
                        let owned = |(name, value): (&str, Cow<str>)| (name.into(), value.into());
                        tag.attributes().map(|found| count().and(found).map(owned)).collect()
                    });
                    let (name, attributes) = (tag.name().into(), attributes.map_err(|error| error.at(place))?);
                    let prefix = tag.0.name().prefix().map(|prefix| prefix.into_inner().into());
                    open.push(Self {
                        name,
                        prefix,
                        attributes,
                        text: String::new(),
                        children: Vec::new(),
                        line: stream.line,
                    });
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
            if stream.reader.buffer_position() > MOST_TREE_MEGABYTES << 20 {
                return Err(LoadError::too_large(format!(
                    "the XML is larger than the limit of {MOST_TREE_MEGABYTES} MB"
                )));
            }
        }
        Err(LoadError::invalid("there is no XML element in it"))
    }

    pub fn name(&self) -> &str {
        &self.name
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

    /// Its own text, trimmed.
    pub fn text(&self) -> &str {
        self.text.trim_ascii()
    }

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
        error.about(format!("<{}>", printable(&self.name))).at(Place::Line(self.line))
    }

    /// A fault in this element.
    pub fn invalid(&self, cause: impl std::fmt::Display) -> LoadError {
        self.blame(LoadError::invalid(cause))
    }
}
