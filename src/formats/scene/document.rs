//! Parses TOML into a compact tree that takes 20 bytes for expected value.
//!
//! The `toml` crate's own tree takes about a hundred times the size of the text. Here a node stores only where its
//! value is in the text, and the value is decoded on demand.

use std::borrow::Cow;
use std::ops::Range;

use toml_parser::decoder::{Encoding, ScalarKind};
use toml_parser::parser::{EventReceiver, RecursionGuard, ValidateWhitespace, parse_document};
use toml_parser::{ErrorSink, Expected, ParseError, Raw, Source, Span};

use crate::model::{LoadError, Location};
use crate::text::quoted;

/// The limit on distinct key names. Scenes use fewer than 20, and the limit keeps the linear search for a key short.
const MAX_KEYS: usize = 64;
/// The parser is recursive, so nesting is limited to protect the stack. Scenes nest only a few levels deep.
const MAX_DEPTH: u32 = 32;
/// The index of the root node. The root is no node's child, so this value also marks the end of a list of children.
pub(super) const ROOT: u32 = 0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Scalar(Option<Encoding>),
    List,
    Table,
}

/// A TOML value. Its children form a linked list that starts from the last one.
struct Node {
    span: Range<u32>,
    kind: Kind,
    /// The index of its key in [`Document::keys`], if it is in a table.
    key: u8,
    last_child: u32,
    previous_sibling: u32,
}

pub(super) struct Document<'a> {
    text: &'a str,
    keys: Vec<Cow<'a, str>>,
    nodes: Vec<Node>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, LoadError> {
        let root = Node { span: 0..0, kind: Kind::Table, key: 0, last_child: ROOT, previous_sibling: ROOT };
        let document = Self { text, keys: Vec::new(), nodes: vec![root] };
        let mut builder = Builder { document, section: ROOT, open: Vec::new(), key: None };
        let source = Source::new(text);
        let mut first_error: Option<ParseError> = None;
        let mut validated = ValidateWhitespace::new(&mut builder, source);
        parse_document(&source.lex().into_vec(), &mut RecursionGuard::new(&mut validated, MAX_DEPTH), &mut first_error);
        match first_error {
            None => Ok(builder.document),
            Some(error) => Err(builder.document.describe(&error)),
        }
    }

    /// Converts a syntax error to a message that quotes its line.
    fn describe(&self, error: &ParseError) -> LoadError {
        let offset = error.unexpected().or(error.context()).map_or(0, |span| span.start());
        let start = self.text.as_bytes()[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let line = self.text[start..].lines().next().unwrap_or_default().trim();
        let expected: Vec<_> = error
            .expected()
            .unwrap_or_default()
            .iter()
            .filter_map(|expected| match expected {
                Expected::Literal("\n") => Some("a new line".into()),
                Expected::Literal(text) => Some(quoted(text)),
                Expected::Description(text) => Some(text.to_string()),
                _ => None,
            })
            .collect();
        let hint = if expected.is_empty() { String::new() } else { format!(", expected {}", expected.join(" or ")) };
        LoadError::invalid(format!("{}{hint} in {}", error.description(), quoted(line))).at(self.line_at(offset))
    }

    fn line_at(&self, offset: usize) -> Location {
        Location::Line(1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u64)
    }

    pub fn location(&self, node: u32) -> Location {
        self.line_at(self.nodes[node as usize].span.start as usize)
    }

    pub fn kind(&self, node: u32) -> Kind {
        self.nodes[node as usize].kind
    }

    /// Returns the key of a node that is in a table.
    pub fn key(&self, node: u32) -> &str {
        &self.keys[usize::from(self.nodes[node as usize].key)]
    }

    /// Returns the text of a node exactly as it is written in the file.
    pub fn source(&self, node: u32) -> &'a str {
        let Range { start, end } = self.nodes[node as usize].span;
        &self.text[start as usize..end as usize]
    }

    /// Returns the children of a node in reverse order.
    pub fn children(&self, node: u32) -> impl Iterator<Item = u32> {
        let previous = |&child: &u32| Some(self.nodes[child as usize].previous_sibling);
        std::iter::successors(Some(self.nodes[node as usize].last_child), previous).take_while(|&child| child != ROOT)
    }

    /// Decodes a scalar. A string loses its quotes and escapes, and a number loses its radix prefix and underscores.
    pub fn scalar(&self, node: u32) -> Option<(ScalarKind, Cow<'a, str>)> {
        let Kind::Scalar(encoding) = self.kind(node) else { return None };
        let source = self.source(node);
        let mut decoded = Cow::Borrowed("");
        let raw = Raw::new_unchecked(source, encoding, Span::new_unchecked(0, source.len()));
        Some((raw.decode_scalar(&mut decoded, &mut ()), decoded))
    }
}

/// A key that has been read but has no value yet.
#[derive(Clone, Copy)]
struct Key {
    table: u32,
    index: u8,
    span: Span,
}

/// Builds a document from the parser's events. After a syntax error the tree is meaningless, but building it does not
/// panic.
struct Builder<'a> {
    document: Document<'a>,
    /// The table that the most recent header opened.
    section: u32,
    /// The lists and inline tables that have begun and not ended.
    open: Vec<u32>,
    key: Option<Key>,
}

fn report_error(cause: &'static str, span: Span, errors: &mut dyn ErrorSink) {
    errors.report_error(ParseError::new(cause).with_unexpected(span));
}

impl<'a> Builder<'a> {
    fn raw(&self, span: Span, encoding: Option<Encoding>) -> Raw<'a> {
        Raw::new_unchecked(&self.document.text[span.start()..span.end()], encoding, span)
    }

    fn innermost(&self) -> u32 {
        self.open.last().copied().unwrap_or(self.section)
    }

    fn push(&mut self, parent: u32, key: u8, kind: Kind, span: Span) -> u32 {
        let nodes = &mut self.document.nodes;
        let index = nodes.len() as u32;
        let previous_sibling = std::mem::replace(&mut nodes[parent as usize].last_child, index);
        nodes.push(Node {
            span: span.start() as u32..span.end() as u32,
            kind,
            key,
            last_child: ROOT,
            previous_sibling,
        });
        index
    }

    fn find(&self, key: Key) -> Option<u32> {
        let mut children = self.document.children(key.table).take(MAX_KEYS);
        children.find(|&child| self.document.nodes[child as usize].key == key.index)
    }

    /// Adds the value of the key that was just read or, if there is none, the next item of the current list.
    fn add_value(&mut self, kind: Kind, span: Span, errors: &mut dyn ErrorSink) -> u32 {
        let Some(key) = self.key.take() else { return self.push(self.innermost(), 0, kind, span) };
        if self.find(key).is_some() {
            report_error("duplicate key", key.span, errors);
        }
        self.push(key.table, key.index, kind, span)
    }

    /// Finds or creates the table that a segment of a dotted key names. For a list of tables, this is the last table.
    fn enter(&mut self, key: Key, errors: &mut dyn ErrorSink) -> u32 {
        let Some(mut node) = self.find(key) else { return self.push(key.table, key.index, Kind::Table, key.span) };
        if self.document.kind(node) == Kind::List {
            node = self.document.children(node).next().unwrap_or(node);
        }
        if self.document.kind(node) != Kind::Table {
            report_error("duplicate key", key.span, errors);
        }
        node
    }

    fn begin(&mut self, kind: Kind, span: Span, errors: &mut dyn ErrorSink) -> bool {
        let node = self.add_value(kind, span, errors);
        self.open.push(node);
        true
    }

    fn end(&mut self, span: Span) {
        if let Some(node) = self.open.pop() {
            self.document.nodes[node as usize].span.end = span.end() as u32;
        }
    }
}

impl EventReceiver for Builder<'_> {
    fn std_table_open(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.section = ROOT;
    }

    fn std_table_close(&mut self, span: Span, errors: &mut dyn ErrorSink) {
        self.section = self.add_value(Kind::Table, self.key.map_or(span, |key| key.span), errors);
    }

    fn array_table_open(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.section = ROOT;
    }

    fn array_table_close(&mut self, _: Span, errors: &mut dyn ErrorSink) {
        let Some(key) = self.key else { return };
        let known = self.find(key).filter(|&list| self.document.kind(list) == Kind::List);
        let list = known.unwrap_or_else(|| self.add_value(Kind::List, key.span, errors));
        self.section = self.push(list, 0, Kind::Table, key.span);
        self.key = None;
    }

    fn inline_table_open(&mut self, span: Span, errors: &mut dyn ErrorSink) -> bool {
        self.begin(Kind::Table, span, errors)
    }

    fn inline_table_close(&mut self, span: Span, _: &mut dyn ErrorSink) {
        self.end(span);
    }

    fn array_open(&mut self, span: Span, errors: &mut dyn ErrorSink) -> bool {
        self.begin(Kind::List, span, errors)
    }

    fn array_close(&mut self, span: Span, _: &mut dyn ErrorSink) {
        self.end(span);
    }

    fn simple_key(&mut self, span: Span, encoding: Option<Encoding>, errors: &mut dyn ErrorSink) {
        let table = match self.key.take() {
            Some(before_dot) => self.enter(before_dot, errors),
            None => self.innermost(),
        };
        let mut name = Cow::Borrowed("");
        self.raw(span, encoding).decode_key(&mut name, errors);
        let keys = &mut self.document.keys;
        let index = keys.iter().position(|known| *known == name).unwrap_or(keys.len());
        if index == MAX_KEYS {
            return report_error("more different keys than any scene has", span, errors);
        }
        if index == keys.len() {
            keys.push(name);
        }
        self.key = Some(Key { table, index: index as u8, span });
    }

    fn scalar(&mut self, span: Span, encoding: Option<Encoding>, errors: &mut dyn ErrorSink) {
        _ = self.raw(span, encoding).decode_scalar(&mut (), errors);
        self.add_value(Kind::Scalar(encoding), span, errors);
    }
}
