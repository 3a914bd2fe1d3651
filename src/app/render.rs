//! The `render` command.

mod frame_range;
mod input;
mod text_screen;

use std::ffi::OsStr;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use clap::ValueEnum;
use frame_range::FrameRange;
use input::Frames;
pub(super) use input::open;
use ratatui::buffer::Buffer;
use ratatui::style::Color;
pub(super) use text_screen::TextScreen;

use super::arguments::{Format, Output, PictureFlags, Render};
use super::catalog::Catalog;
use super::export::{self, Canvas, CastWriter, Frame, GifWriter, KittyUpload, PngWriter};
use super::failure::{Failure, say};
use super::feed::{Arrangement, FeedOptions, Mode};
use super::output::Destination;
use super::terminal::Environment;
use super::{ansi, loading, output, progress};
use crate::amiga::{ColorMap, Pen};
use crate::formats::LoadOptions;
use crate::model::FieldRequest;
use crate::viewer::{ColorBy, Glyphs, Viewer};

/// APNG numbers its chunks in 31 bits, and a frame has two.
const MAX_PNG_FRAMES: u64 = 1 << 30;

/// Extensions that are surely not meant for text.
const OTHER_IMAGES: [&str; 9] = ["jpg", "jpeg", "webp", "bmp", "tif", "tiff", "svg", "pdf", "mp4"];

pub(super) fn run(Render { models, input, several, picture: flags, output }: Render) -> Result<(), Failure> {
    let file = output.file.as_deref().filter(|file| !output::is_standard_output(file));
    input.against.check(&models)?;
    input.joints.check_is_not_live()?;
    let catalog = Catalog::new(models);
    let destination = Destination::new(file);
    destination.check_is_none_of(catalog.entries().iter().map(|entry| &entry.path).chain(&input.against.path))?;
    destination.check_is_none_of(input.joints.file())?;
    destination.check_is_not_a_model_name()?;
    let to_terminal = file.is_none() && io::stdout().is_terminal();
    let format = choose_format(&output, to_terminal)?;
    if flags.explain.is_some() && !matches!(format, Format::Text | Format::Ansi | Format::Cast) {
        return Err(Failure::Usage("--explain is text, so it needs the format text, ansi or cast".into()));
    }
    let canvas = canvas(&flags, &output, format)?;
    if several.arrangement() == Arrangement::List && catalog.entries().len() > 1 {
        return Err(Failure::Usage("several models need --sequence or --together".into()));
    }

    let is_unnamed = catalog.is_unnamed();
    let has_color = !matches!(format, Format::Text | Format::Pbm);
    let field = if has_color { flags.color_by().field_request() } else { FieldRequest::None };
    let options = FeedOptions {
        load: LoadOptions { field, ..input.options() },
        mode: Mode::Export,
        arrangement: several.arrangement(),
        slide_duration: None,
        reference: input.against.options(),
        joint_table: input.joints.file().map(Into::into),
        fit: flags.fit,
        start_seconds: flags.start_seconds(),
    };
    let (mut viewer, sequence) = open(catalog, options, &flags, Glyphs::default())?;
    destination.check_is_not_part_of(viewer.model())?;
    if !has_color {
        viewer.set_color_by(ColorBy::None);
    }
    // The dimensions of a clip are those of one frame, and an export has no timeline to say which.
    if flags.dimensions && viewer.timeline().is_some() {
        viewer.set_caption(true);
    }
    let style = flags.colors(flags.view, &Environment::of_process());
    let screen = TextScreen::new(&flags, &viewer, output.size, style)?;
    let range = FrameRange::new(&mut viewer, &flags, format);
    let mut export = Export { viewer, sequence, range: &range, destination };
    let write = || output::write_to(file, |out| export.write(format, &flags, screen, canvas, out));
    if to_terminal { write() } else { progress::with_bar("drawing", || range.completion(), write) }?;
    if is_unnamed && let Some(hint) = loading::unread_input_hint() {
        say(hint);
    }
    Ok(())
}

fn choose_format(output: &Output, to_terminal: bool) -> Result<Format, Failure> {
    let extension = output.file.as_deref().and_then(Path::extension);
    let by_extension = || Format::from_str(extension?.to_str()?, true).ok();
    let format = output.format.or_else(by_extension).unwrap_or(Format::Text);
    let is_image = |extension: &OsStr| OTHER_IMAGES.iter().any(|known| extension.eq_ignore_ascii_case(known));
    if output.format.is_none() && extension.is_some_and(is_image) {
        say("warning: that format is not written, so the file will hold text: use .png or .gif for an image");
    }
    if to_terminal && matches!(format, Format::Pbm | Format::Png | Format::Gif) {
        let hint = "this format is binary and would garble the terminal: add -o FILE, or a pipe";
        return Err(Failure::Usage(hint.into()));
    }
    Ok(format)
}

/// The size and colours of an image. It fails if the format could not hold the export.
fn canvas(flags: &PictureFlags, output: &Output, format: Format) -> Result<Canvas, Failure> {
    let canvas = Canvas {
        bitmap: flags.resolution().pixels(None),
        scale: output.scale,
        color: flags.color.unwrap_or(Color::from(ColorMap::default().rgb(Pen::Foreground))),
        background: [0; 3],
        copper: flags.copper(),
    };
    if matches!(format, Format::Png | Format::Gif | Format::Sixel | Format::Kitty) && !canvas.is_within_limit() {
        return Err(Failure::Usage(format!("an image may be {} pixels a side: lower --scale", Canvas::MAX_PIXELS)));
    }
    if format == Format::Png && flags.frames.is_some_and(|frames| frames > MAX_PNG_FRAMES) {
        return Err(Failure::Usage(format!("a PNG can hold {MAX_PNG_FRAMES} frames: lower --frames")));
    }
    Ok(canvas)
}

struct Export<'a> {
    viewer: Viewer,
    sequence: Option<Frames>,
    range: &'a FrameRange,
    destination: Destination<'a>,
}

impl Export<'_> {
    fn write(
        &mut self,
        format: Format,
        flags: &PictureFlags,
        mut screen: TextScreen,
        canvas: Canvas,
        mut out: &mut dyn Write,
    ) -> io::Result<()> {
        let standard = flags.standard();
        let depth = Environment::of_process().color_depth();
        match format {
            Format::Text => self.for_each_frame(|viewer, _| export::write_text(screen.draw(viewer), &mut out)),
            Format::Ansi => self.for_each_frame(|viewer, _| ansi::write_rows(screen.draw(viewer), depth, &mut out)),
            Format::Pbm => self.for_each_frame(|viewer, _| export::write_pbm(viewer.bitmap(), &mut out)),
            Format::Png => {
                let frames = self.range.frames().try_into().map_err(io::Error::other)?;
                // The header depends on the first frame.
                let (mut unused, mut png) = (Some((out, canvas)), None);
                self.for_each_frame(|viewer, _| {
                    let frame = Frame::draw(viewer);
                    if let Some((out, canvas)) = unused.take() {
                        png = Some(PngWriter::new(out, canvas, frame, frames, standard)?);
                    }
                    png.as_mut().map_or(Ok(()), |png| png.frame(frame))
                })?;
                png.map_or(Ok(()), PngWriter::finish)
            }
            Format::Gif => {
                let mut gif = GifWriter::new(out, canvas)?;
                self.for_each_frame(|viewer, _| gif.frame(Frame::draw(viewer)))?;
                gif.finish()
            }
            Format::Sixel => self.for_each_frame(|viewer, _| {
                export::write_sixel(Frame::draw(viewer), &canvas, &mut out)?;
                writeln!(out)
            }),
            Format::Kitty => self.for_each_frame(|viewer, _| {
                let frame = Frame::draw(viewer);
                KittyUpload::new(frame.bitmap, frame.in_color(&canvas).as_ref(), &canvas)?.write("", None, &mut out)?;
                writeln!(out)
            }),
            Format::Cast => {
                let mut cast = CastWriter::new(out, screen.size(), depth, self.viewer.model().name())?;
                self.for_each_frame(|viewer, field| {
                    let paint = |buffer: &mut Buffer| buffer.clone_from(screen.draw(viewer));
                    cast.frame(standard.top_of_field(field), paint)
                })?;
                cast.finish(standard.top_of_field(self.range.frames()))
            }
        }
    }

    /// As [`FrameRange::play`], but each frame of a sequence gets its model first.
    fn for_each_frame(&mut self, mut write_frame: impl FnMut(&mut Viewer, u64) -> io::Result<()>) -> io::Result<()> {
        self.range.play(&mut self.viewer, |viewer, field| {
            match self.sequence.as_mut().and_then(|frames| frames.next_for(viewer)) {
                Some(Ok(model)) => {
                    self.destination.check_is_not_part_of(&model).map_err(io::Error::other)?;
                    viewer.set_model(model);
                }
                // The frame before stays.
                Some(Err(error)) => say(format_args!("warning: {error}")),
                None => {}
            }
            write_frame(viewer, field)
        })
    }
}
