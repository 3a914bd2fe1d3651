//! Tracks the namespace declarations that are in scope while a document is read.

use std::collections::HashMap;

use crate::model::LoadError;
use crate::model::limits::check_limit;

/// Real files declare about ten. The limit keeps a stream's memory bounded.
const MAX_DECLARATIONS: u64 = 10_000;

/// The vocabulary that the name of an element or an attribute belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::formats) enum Namespace<'a> {
    /// The format's own vocabulary, which is the namespace of the root element or no namespace at all.
    Core,
    /// The namespace of an extension or a vendor, identified by its URI.
    Other(&'a str),
    /// The name has a prefix that is not bound to a URI.
    Undeclared,
}

/// The namespace that one declaration binds a prefix to.
struct Binding {
    uri: Box<str>,
    is_core: bool,
    /// A placeholder such as `xmlns:p="p"` is not a URI, and says no more than the prefix does.
    is_uri: bool,
}

/// Resolves prefixes. The default namespace has the empty prefix.
#[derive(Default)]
pub(super) struct Namespaces {
    /// The bindings of the default namespace, innermost last. They are stored separately so that most names need no
    /// hash lookup.
    defaults: Vec<Binding>,
    /// The bindings of each prefix, innermost last.
    prefixed: HashMap<Box<str>, Vec<Binding>>,
    /// The depth and the prefix of each declaration, in document order.
    declared: Vec<(u64, Box<str>)>,
    core_uri: Option<Box<str>>,
    /// The prefix of the root element, if nothing declares it.
    undeclared_core_prefix: Option<Box<str>>,
}

impl Namespaces {
    /// Binds `prefix` until the element at `depth` closes.
    pub fn declare(&mut self, prefix: &str, uri: &str, depth: u64) -> Result<(), LoadError> {
        self.declared.push((depth, prefix.into()));
        let is_core = (prefix.is_empty() && uri.is_empty()) || self.core_uri.as_deref() == Some(uri);
        let bindings = match prefix {
            "" => &mut self.defaults,
            _ => self.prefixed.entry(prefix.into()).or_default(),
        };
        bindings.push(Binding { uri: uri.into(), is_core, is_uri: uri.contains(':') });
        check_limit(self.declared.len() as u64, MAX_DECLARATIONS, "XML namespace declarations in scope")
    }

    /// Makes the root element's namespace the core, which suits every version of a format without a list of URIs.
    pub fn set_root(&mut self, prefix: Option<&str>) {
        let Some(uri) = self.binding(prefix).map(|binding| binding.uri.clone()) else {
            self.undeclared_core_prefix = prefix.map(Box::from);
            return;
        };
        for binding in self.prefixed.values_mut().flatten().chain(&mut self.defaults) {
            binding.is_core |= binding.uri == uri;
        }
        self.core_uri = Some(uri);
    }

    /// Ends the declarations of the element at `depth`.
    pub fn close(&mut self, depth: u64) {
        while let Some((_, prefix)) = self.declared.pop_if(|(declared_at, _)| *declared_at == depth) {
            if prefix.is_empty() {
                self.defaults.pop();
            } else if let Some(bindings) = self.prefixed.get_mut(&prefix) {
                bindings.pop();
                if bindings.is_empty() {
                    self.prefixed.remove(&prefix);
                }
            }
        }
    }

    /// The namespace of an element with this prefix.
    pub fn of_element(&self, prefix: Option<&str>) -> Namespace<'_> {
        match self.binding(prefix) {
            Some(binding) if binding.is_core => Namespace::Core,
            Some(binding) if binding.is_uri => Namespace::Other(&binding.uri),
            None if prefix.is_none() || prefix == self.undeclared_core_prefix.as_deref() => Namespace::Core,
            _ => Namespace::Undeclared,
        }
    }

    /// The namespace of an attribute with this prefix. The default namespace does not apply to attributes.
    pub fn of_attribute(&self, prefix: Option<&str>) -> Namespace<'_> {
        if prefix.is_some() { self.of_element(prefix) } else { Namespace::Core }
    }

    fn binding(&self, prefix: Option<&str>) -> Option<&Binding> {
        match prefix {
            Some(prefix) => self.prefixed.get(prefix)?.last(),
            None => self.defaults.last(),
        }
    }
}
