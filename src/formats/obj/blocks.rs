//! Reads OBJ on all cores.
//!
//! The text is cut into blocks of whole statements, and the fast path parses the blocks in parallel. The results are
//! then joined in file order. A block that the fast path declines goes to the full parser when its turn comes.

use std::io::{self, Read};
use std::ops::ControlFlow::{Break, Continue};

use super::contents::Contents;
use super::{fast_path, parser};
use crate::cores::Cores;
use crate::formats::colors::{ColorDemand, Content};
use crate::model::{LoadError, ModelBuilder};

/// Larger blocks cost less to hand between threads, but send more text to the full parser for each unusual line.
const BLOCK_BYTES: usize = 1 << 16;
/// How many line endings, counted from the end of a block, are tried as the end of a statement. The limit keeps the
/// search short in a block that is full of continued lines.
const MAX_BOUNDARY_ATTEMPTS: usize = 64;

pub(super) fn read(text: impl Read, model: &mut ModelBuilder) -> Result<Contents, LoadError> {
    let mut blocks = Blocks { text, pending: Vec::new(), error: None };
    // The faces come after the vertices, so any file may still turn out to be a point cloud.
    let demand = ColorDemand::of(model, Content::Points);
    let mut contents = Contents::new(demand);
    let try_fast_path = |block: Vec<u8>, (): &mut ()| (fast_path::parse(&block, demand), block);
    let outcome = Cores::all().stream(&mut blocks, try_fast_path, |(parsed, block)| {
        match add_block(&mut contents, parsed, &block, model) {
            Ok(()) => Continue(()),
            Err(error) => Break(error),
        }
    });
    if let Break(error) = outcome {
        return Err(error);
    }
    if let Some(error) = blocks.error {
        return Err(error.into());
    }
    let remaining_text = blocks.pending.as_slice().chain(blocks.text);
    parser::parse(contents, remaining_text, model)
}

/// Adds `block` to `contents`. `parsed` is the fast path's result for the block, if it has one.
fn add_block(
    contents: &mut Contents,
    parsed: Option<Contents>,
    block: &[u8],
    model: &mut ModelBuilder,
) -> Result<(), LoadError> {
    // The first face after a new name begins a part, which only the full parser can do.
    let is_usable = |parsed: &Contents| !contents.names.have_changed || parsed.last_face.is_none();
    match parsed.filter(is_usable) {
        Some(parsed) => contents.append(parsed)?,
        None => *contents = parser::parse(std::mem::take(contents), block, model)?,
    }
    Ok(())
}

/// Yields blocks of whole statements. It stops when less than a full block is left, or at a statement that is too long
/// for a block.
struct Blocks<R> {
    text: R,
    /// The bytes that have been read but not yet put in a block.
    pending: Vec<u8>,
    error: Option<io::Error>,
}

impl<R: Read> Iterator for Blocks<R> {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let free_bytes = BLOCK_BYTES - self.pending.len();
        self.pending.reserve_exact(free_bytes);
        self.error = self.text.by_ref().take(free_bytes as u64).read_to_end(&mut self.pending).err();
        let length = whole_statements_length(self.pending.get(..BLOCK_BYTES)?)?;
        let rest = self.pending.split_off(length);
        Some(std::mem::replace(&mut self.pending, rest))
    }
}

/// Returns the length of the complete statements at the start of `text`, or `None` if there are none.
fn whole_statements_length(text: &[u8]) -> Option<usize> {
    let is_whole = |&end: &usize| text[..end].iter().rfind(|&&byte| byte > b' ') != Some(&b'\\');
    memchr::memrchr_iter(b'\n', text).take(MAX_BOUNDARY_ATTEMPTS).find(is_whole).map(|end| end + 1)
}
