//! Reads the HIERARCHY section of a BVH file. It uses no recursion, so deep nesting cannot overflow the stack.

use std::io::Read;

use glam::DVec3;

use crate::formats::scanner::Scanner;
use crate::model::LoadError;
use crate::model::limits::check_limit;

/// This is far more than a real skeleton has. It bounds the size of the figure that is built around the joints.
const MAX_JOINTS: u64 = 100_000;

/// A joint or an End Site. In a list of nodes, a parent always comes before its children.
pub(super) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub offset: DVec3,
    pub channels: Vec<ChannelKind>,
    pub is_end_site: bool,
}

/// What one channel sets, and on which axis.
#[derive(Clone, Copy)]
pub(super) enum ChannelKind {
    Position(usize),
    Rotation(usize),
    /// Some tools write scale channels. Their values are ignored.
    Scale,
}

/// Returns the index of the part that the position channels of a node move.
///
/// Each node becomes two parts: one that translates, and a child of it that rotates. The far end of a bone follows the
/// translation part of the next node, so the bone stretches without twisting.
pub(super) fn translation_part(node: usize) -> usize {
    2 * node
}

/// Returns the index of the part that the rotation channels of a node turn.
pub(super) fn rotation_part(node: usize) -> usize {
    2 * node + 1
}

/// Reads the nodes, and the keyword `MOTION` that follows them.
pub(super) fn read(scanner: &mut Scanner<impl Read>) -> Result<Vec<Node>, LoadError> {
    scanner.expect("HIERARCHY")?;
    let mut nodes: Vec<Node> = Vec::new();
    // This is the innermost node whose closing brace has not been read yet.
    let mut current = None;
    loop {
        let is_end_site = current.is_some() && scanner.accept("End")?;
        if is_end_site || scanner.accept("JOINT")? || scanner.accept("ROOT")? {
            let name = read_name(scanner)?;
            nodes.push(Node { name, parent: current, offset: DVec3::ZERO, channels: Vec::new(), is_end_site });
            check_limit(nodes.len() as u64, MAX_JOINTS, "joints")?;
            current = Some(nodes.len() - 1);
            continue;
        }
        let Some(node) = current.map(|index| &mut nodes[index]) else {
            if nodes.is_empty() {
                return Err(scanner.expected("`ROOT`"));
            }
            if !scanner.accept("MOTION")? {
                return Err(scanner.expected("`MOTION`"));
            }
            return Ok(nodes);
        };
        if scanner.accept("OFFSET")? {
            node.offset = DVec3::new(scanner.coordinate()?, scanner.coordinate()?, scanner.coordinate()?);
        } else if scanner.accept("CHANNELS")? {
            let count = scanner.number()? as usize;
            node.channels = (0..count).map(|_| read_channel(scanner)).collect::<Result<_, _>>()?;
        } else if scanner.accept_prefix("}")? {
            current = node.parent;
        } else {
            return Err(scanner.expected("`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`"));
        }
    }
}

/// Reads a node's name and its opening brace. The name may contain spaces, and runs up to the brace or the end of the
/// line.
fn read_name(scanner: &mut Scanner<impl Read>) -> Result<String, LoadError> {
    let mut words = Vec::new();
    let mut found_brace = false;
    while !found_brace && !scanner.at_line_end() {
        let word = String::from_utf8_lossy(scanner.word());
        found_brace = word.ends_with('{');
        words.push(word.trim_end_matches('{').to_owned());
    }
    if found_brace || scanner.accept_prefix("{")? {
        Ok(words.join(" ").trim_end().into())
    } else {
        Err(scanner.expected("`{`"))
    }
}

fn read_channel(scanner: &mut Scanner<impl Read>) -> Result<ChannelKind, LoadError> {
    for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
        for (name, kind) in [
            ("position", ChannelKind::Position(axis)),
            ("rotation", ChannelKind::Rotation(axis)),
            ("scale", ChannelKind::Scale),
        ] {
            if scanner.accept(&[letter, name].concat())? {
                return Ok(kind);
            }
        }
    }
    Err(scanner.expected("a channel, such as `Xposition` or `Zrotation`"))
}
