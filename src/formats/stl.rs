//! Reads STL, and decides whether a file is ASCII or binary. Normals and colours are ignored.

mod ascii;
mod binary;
mod vertex_cache;

pub(super) use binary::has_exact_binary_length;

use super::scanner::Scanner;
use super::source::Source;
use crate::model::{LoadError, ModelBuilder};

/// Returns whether the file begins like ASCII STL, or has plausible binary facets.
pub(super) fn fits_grammar(source: &Source) -> bool {
    let words = || source.head_text().split_whitespace();
    let starts_with_keyword = words().next().is_some_and(|first| first.starts_with("solid") || first == "facet");
    starts_with_keyword && words().zip(words().skip(1)).any(|pair| pair == ("facet", "normal"))
        || binary::has_likely_facets(source)
}

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    if is_binary(&source) {
        return binary::read(source, model);
    }
    // Another solid may follow any `endsolid`, so a text file never shows that it is whole.
    model.metadata.is_known_whole = false;
    ascii::read(Scanner::new(source.decoded(), 1), model)
}

/// Returns whether the file is binary. A leading `solid` is no evidence, because binary headers often begin with it
/// too.
fn is_binary(source: &Source) -> bool {
    let has_facet_as_text = ["facet", "vertex", "loop"].iter().all(|word| source.head_text().contains(word));
    let count_is_not_text = source.head().get(binary::HEADER_BYTES - 1).is_some_and(|&byte| byte >= 0x80);
    has_exact_binary_length(source)
        || !has_facet_as_text && (count_is_not_text || source.head_text().contains(|c| c < '\t'))
}
