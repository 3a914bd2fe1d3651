//! Reads the moves that extrude from a 3D printer's G-code, as Marlin, Klipper and RepRapFirmware define them.

mod arc;
mod comment;
mod machine;
mod signature;
mod toolpath;
mod words;

use std::io::Read;

use comment::Comment;
use machine::Machine;
pub(super) use signature::has_signature;
use toolpath::Toolpath;

use super::scanner::Scanner;
use super::source::Source;
use crate::model::{Format, LoadError, ModelBuilder};

pub(super) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    read_text(source.decoded(), model)
}

/// Reads G-code that is already decoded, such as a file in a 3MF package.
pub(super) fn read_text(text: impl Read, model: &mut ModelBuilder) -> Result<(), LoadError> {
    model.metadata.format = Format::Gcode;
    model.metadata.unit = Some("mm");
    let mut scanner = Scanner::new(text, 1);
    let mut machine = Machine::default();
    let mut toolpath = Toolpath::default();
    while scanner.next_line()? {
        let line = scanner.rest_of_line().trim_ascii_start();
        if let Some(comment) = line.strip_prefix(b";") {
            match Comment::parse(comment) {
                Some(Comment::Layer) => toolpath.mark_layer(),
                Some(Comment::Feature(name)) => toolpath.set_feature(name),
                None => {}
            }
        } else if let Err(error) = machine.run(line, &mut toolpath) {
            return Err(error.at(scanner.location()));
        }
    }
    if machine.unusable_arcs > 0 {
        model.warn(format_args!("arcs with no centre or radius are drawn straight: {}", machine.unusable_arcs));
    }
    toolpath.finish(model)
}
