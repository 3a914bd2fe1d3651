//! Reading OBJ on all cores. Blocks of plain lines are read side by side, and any other block in its turn.

use std::io::Read;

use super::{Contents, plain};
use crate::cores::Cores;
use crate::model::{LoadError, ModelBuilder, Place};

const BLOCK: usize = 1 << 16;
const BLOCKS_A_CORE: usize = 8;

pub(super) fn read(mut text: impl Read, model: &mut ModelBuilder) -> Result<Contents, LoadError> {
    let (cores, mut all) = (Cores::all(), Contents::default());
    let mut bytes = Vec::with_capacity(BLOCK * BLOCKS_A_CORE * cores.count());
    loop {
        let room = bytes.capacity() - bytes.len();
        text.by_ref().take(room as u64).read_to_end(&mut bytes)?;
        let mut rest = &bytes[..];
        let blocks = Vec::from_iter(std::iter::from_fn(|| rest.split_off(..statements_in(rest.get(..BLOCK)?)?)));
        if blocks.is_empty() {
            // The end of the file, or a line too long for a block.
            return all.and(rest.chain(text), model);
        }
        let alone = cores.map(blocks.iter(), |&block| plain::read(block));
        for (block, alone) in blocks.into_iter().zip(alone) {
            // A face after a new name begins a part.
            all = match alone.filter(|next| !all.names.have_changed || next.short_face.is_none()) {
                Some(next) => joined(all, next)?,
                None => all.and(block, model)?,
            };
        }
        bytes.drain(..bytes.len() - rest.len());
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
    all.mesh.check_size().map_err(|error| error.at(Place::Line(all.lines)))?;
    Ok(all)
}
