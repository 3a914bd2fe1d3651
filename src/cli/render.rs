use std::io::{self, IsTerminal, Write};

use clap::ValueEnum;
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use ratatui::widgets::Widget;

use super::arguments::{Format, Render};
use super::loading::load_or_bird;
use super::{Failure, output};
use crate::{Action, Glyphs, Viewer, export};

pub(super) fn run(Render { model, picture, output }: Render) -> Result<(), Failure> {
    let file = output.file.as_deref().filter(|file| *file != "-");
    let by_extension = || Format::from_str(file?.extension()?.to_str()?, true).ok();
    let format = output.format.or_else(by_extension).unwrap_or(Format::Text);
    if format != Format::Text && file.is_none() && io::stdout().is_terminal() {
        return Err(Failure::Usage(
            "this format is binary and would garble the terminal: add -o FILE, or a pipe".into(),
        ));
    }
    let mut viewer = picture.viewer(load_or_bird(model.as_deref())?, Glyphs::default())?;
    let frames = picture.frames.unwrap_or(1);
    output::write_to(file, |mut out| match format {
        Format::Text => write_text(&mut viewer, output.size, frames, out),
        Format::Pbm => (0..frames).try_for_each(|_| {
            export::write_pbm(viewer.bitmap(), &mut out)?;
            viewer.apply(Action::Step(1));
            Ok(())
        }),
    })
}

pub(super) fn write_text(viewer: &mut Viewer, size: Size, frames: u64, mut out: &mut dyn Write) -> io::Result<()> {
    let mut buffer = Buffer::empty(size.into());
    for _ in 0..frames {
        buffer.reset();
        viewer.widget().render(buffer.area, &mut buffer);
        export::write_text(&buffer, &mut out)?;
        viewer.apply(Action::Step(1));
    }
    Ok(())
}
