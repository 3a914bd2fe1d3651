//! Reading OBJ on all cores. Blocks of plain lines are read side by side, and any other block in its turn.

use std::io::{self, Read};
use std::ops::ControlFlow::{Break, Continue};

use super::{Contents, plain};
use crate::cores::Cores;
use crate::model::{LoadError, Location, ModelBuilder};

const BLOCK: usize = 1 << 16;

pub(super) fn read(text: impl Read, model: &mut ModelBuilder) -> Result<Contents, LoadError> {
    let (mut blocks, mut all) = (Blocks { text, rest: Vec::new(), failure: None }, Contents::default());
    let read_alone = |block: Vec<u8>, (): &mut ()| (plain::read(&block), block);
    let end = Cores::all().stream(&mut blocks, read_alone, |(alone, block)| {
        let before = std::mem::take(&mut all);
        // A face after a new name begins a part.
        let after = match alone.filter(|next| !before.names.have_changed || next.short_face.is_none()) {
            Some(next) => joined(before, next),
            None => before.and(&block[..], model),
        };
        after.map(|after| all = after).map_or_else(Break, Continue)
    });
    match end.break_value().or(blocks.failure.map(LoadError::from)) {
        Some(error) => Err(error),
        None => all.and((&blocks.rest[..]).chain(blocks.text), model),
    }
}

/// Whole statements, up to the last part of the file or to a line too long for a block.
struct Blocks<R> {
    text: R,
    /// What has been read, and is in no block.
    rest: Vec<u8>,
    failure: Option<io::Error>,
}

impl<R: Read> Iterator for Blocks<R> {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let room = BLOCK - self.rest.len();
        self.rest.reserve_exact(room);
        self.failure = self.text.by_ref().take(room as u64).read_to_end(&mut self.rest).err();
        let length = statements_in(self.rest.get(..BLOCK)?)?;
        let rest = self.rest.split_off(length);
        Some(std::mem::replace(&mut self.rest, rest))
    }
}

/// The length of the whole statements that `text` begins with, unless there are none.
fn statements_in(text: &[u8]) -> Option<usize> {
    let is_whole = |&end: &usize| text[..end].iter().rfind(|&&byte| byte > b' ') != Some(&b'\\');
    memchr::memrchr_iter(b'\n', text).take(64).find(is_whole).map(|end| end + 1)
}

fn joined(mut all: Contents, next: Contents) -> Result<Contents, LoadError> {
    let further = next.furthest.filter(|next| all.furthest.is_none_or(|before| next.0 > before.0));
    all.furthest = further.map(|(index, line)| (index, all.lines + line)).or(all.furthest);
    all.short_face = next.short_face.map(|line| Some(all.lines + line?)).or(all.short_face);
    all.lines += next.lines;
    all.mesh.append(next.mesh);
    all.mesh.check_size().map_err(|error| error.at(Location::Line(all.lines)))?;
    Ok(all)
}
