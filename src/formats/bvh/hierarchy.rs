//! The first half of a BVH file, read without recursion.

use std::io::Read;

use glam::DVec3;

use crate::formats::scanner::Scanner;
use crate::model::LoadError;
use crate::model::limits::check_limit;

const MAX_JOINTS: u64 = 100_000;

/// A joint or an End Site. Its parent comes before it.
pub(super) struct Limb {
    pub name: String,
    pub parent: Option<usize>,
    pub offset: DVec3,
    pub degrees: Vec<Degree>,
    pub is_end: bool,
}

/// What one channel sets, and on which axis.
#[derive(Clone, Copy)]
pub(super) enum Degree {
    Position(usize),
    Rotation(usize),
    /// Some tools write it, and it is passed over.
    Scale,
}

/// Reads up to and including `MOTION`.
pub(super) fn read(scanner: &mut Scanner<impl Read>) -> Result<Vec<Limb>, LoadError> {
    scanner.expect("HIERARCHY")?;
    let (mut limbs, mut open) = (Vec::<Limb>::new(), None);
    loop {
        let is_end = open.is_some() && scanner.takes("End")?;
        if is_end || scanner.takes("JOINT")? || scanner.takes("ROOT")? {
            let name = name(scanner)?;
            limbs.push(Limb { name, parent: open, offset: DVec3::ZERO, degrees: Vec::new(), is_end });
            check_limit(limbs.len() as u64, MAX_JOINTS, "joints")?;
            open = Some(limbs.len() - 1);
            continue;
        }
        let Some(limb) = open.map(|index| &mut limbs[index]) else {
            let has_ended = !limbs.is_empty() && scanner.takes("MOTION")?;
            return if has_ended {
                Ok(limbs)
            } else {
                Err(scanner.expected(if limbs.is_empty() { "`ROOT`" } else { "`MOTION`" }))
            };
        };
        if scanner.takes("OFFSET")? {
            limb.offset = DVec3::new(scanner.coordinate()?, scanner.coordinate()?, scanner.coordinate()?);
        } else if scanner.takes("CHANNELS")? {
            let count = scanner.number()? as usize;
            limb.degrees = (0..count).map(|_| degree(scanner)).collect::<Result<_, _>>()?;
        } else if scanner.takes_prefix("}")? {
            open = limb.parent;
        } else {
            return Err(scanner.expected("`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`"));
        }
    }
}

/// A name may hold anything, spaces too, up to the brace or the end of its line.
fn name(scanner: &mut Scanner<impl Read>) -> Result<String, LoadError> {
    let (mut words, mut is_open) = (Vec::new(), false);
    while !is_open && !scanner.at_line_end() {
        let word = String::from_utf8_lossy(scanner.word());
        is_open = word.ends_with('{');
        words.push(word.trim_end_matches('{').to_owned());
    }
    if is_open || scanner.takes_prefix("{")? {
        Ok(words.join(" ").trim_end().into())
    } else {
        Err(scanner.expected("`{`"))
    }
}

fn degree(scanner: &mut Scanner<impl Read>) -> Result<Degree, LoadError> {
    for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
        for (name, degree) in
            [("position", Degree::Position(axis)), ("rotation", Degree::Rotation(axis)), ("scale", Degree::Scale)]
        {
            if scanner.takes(&[letter, name].concat())? {
                return Ok(degree);
            }
        }
    }
    Err(scanner.expected("a channel, such as `Xposition` or `Zrotation`"))
}
