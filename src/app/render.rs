//! The `render` command.

mod frame_range;

use std::ffi::OsStr;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use clap::ValueEnum;
use frame_range::FrameRange;
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use ratatui::style::Color;
use ratatui::widgets::Widget;

use super::arguments::{Arrangement, Format, Output, Picture, Render};
use super::catalog::Catalog;
use super::feed::Sequence;
use super::loading::load_or_bird;
use super::output::Destination;
use super::{Failure, output, progress};
use crate::amiga::{ColorMap, Pen};
use crate::app::export::{self, Canvas, CastWriter, GifWriter, PngWriter, SixelEncoder};
use crate::app::terminal::Environment;
use crate::formats::LoadOptions;
use crate::model::{Model, TotalSize};
use crate::viewer::{Glyphs, Viewer};

/// APNG numbers its chunks in 31 bits, and a frame has two.
const MOST_PNG_FRAMES: u64 = 1 << 30;

/// Extensions that are surely not meant for text.
const OTHER_IMAGES: [&str; 9] = ["jpg", "jpeg", "webp", "bmp", "tif", "tiff", "svg", "pdf", "mp4"];

pub(super) fn run(Render { models, input, several, picture, output }: Render) -> Result<(), Failure> {
    let file = output.file.as_deref().filter(|file| !output::is_standard_output(file));
    let catalog = Catalog::new(models);
    let destination = Destination::new(file);
    destination.check_is_none_of(catalog.paths())?;
    destination.check_is_not_a_model_name()?;

    let by_extension = || Format::from_str(output.file.as_ref()?.extension()?.to_str()?, true).ok();
    let format = output.format.or_else(by_extension).unwrap_or(Format::Text);
    let is_image = |extension: &OsStr| OTHER_IMAGES.iter().any(|known| extension.eq_ignore_ascii_case(known));
    if output.format.is_none() && file.and_then(Path::extension).is_some_and(is_image) {
        super::say("warning: that format is not written, so the file will hold text: use .png or .gif for an image");
    }
    let to_terminal = file.is_none() && io::stdout().is_terminal();
    if to_terminal && !matches!(format, Format::Text | Format::Cast | Format::Sixel | Format::Kitty) {
        let hint = "this format is binary and would garble the terminal: add -o FILE, or a pipe";
        return Err(Failure::Usage(hint.into()));
    }
    let color = picture.color.unwrap_or(Color::from(ColorMap::default().rgb(Pen::Foreground)));
    let canvas = Canvas {
        bitmap: picture.resolution().pixels(None),
        scale: output.scale,
        color,
        background: [0; 3],
        copper: picture.copper(),
    };
    if matches!(format, Format::Png | Format::Gif | Format::Sixel | Format::Kitty) && !canvas.is_within_limit() {
        return Err(Failure::Usage(format!("an image may be {} pixels a side: lower --scale", Canvas::MOST_PIXELS)));
    }

    if format == Format::Png && picture.frames.is_some_and(|frames| frames > MOST_PNG_FRAMES) {
        return Err(Failure::Usage(format!("a PNG can hold {MOST_PNG_FRAMES} frames: lower --frames")));
    }

    let (mut viewer, sequence) = open(catalog, several.arrangement(), input.options(), &picture)?;
    destination.check_is_none_of(&viewer.model().facts.side_files)?;
    for warning in picture.warnings(viewer.model()) {
        super::say(format_args!("warning: {warning}"));
    }
    let range = FrameRange::new(&mut viewer, sequence, &picture, format, &destination);
    let mut work =
        || output::write_to(file, |out| write(&mut viewer, &range, format, (&picture, &output), canvas.clone(), out));
    if to_terminal { work() } else { progress::with_bar("drawing", || range.percent(), work) }
}

fn open(
    catalog: Catalog,
    arrangement: Arrangement,
    options: LoadOptions,
    picture: &Picture,
) -> Result<(Viewer, Option<Sequence>), Failure> {
    let model = match (arrangement, catalog.paths()) {
        _ if catalog.is_unnamed() => load_or_bird(None, &options)?,
        (_, []) => return Err(catalog.emptiness().into()),
        (Arrangement::List, [path]) => load_or_bird(Some(path), &options)?,
        (Arrangement::List, _) => return Err(Failure::Usage("several models need --sequence or --together".into())),
        (Arrangement::Together, paths) => {
            let mut models = Vec::new();
            let mut total = TotalSize::default();
            for path in paths {
                match load_or_bird(Some(path), &options) {
                    Ok(model) => {
                        total.add(&model)?;
                        models.push(Arc::new(model));
                    }
                    // One bad file in a folder should not hide the others.
                    Err(error) if catalog.has_folders() => super::say(format_args!("warning: {error}")),
                    Err(error) => return Err(error.into()),
                }
            }
            Model::together(&models)?
        }
        (Arrangement::Sequence(rate), _) => {
            let mut sequence = Sequence::new(catalog, options, rate);
            return Ok((sequence.open(picture, Glyphs::default())?, Some(sequence)));
        }
    };
    model.build_levels();
    let mut viewer = picture.viewer(model, Glyphs::default());
    picture.choose_by_name(&mut viewer)?;
    Ok((viewer, None))
}

fn write(
    viewer: &mut Viewer,
    range: &FrameRange,
    format: Format,
    (picture, output): (&Picture, &Output),
    canvas: Canvas,
    mut out: &mut dyn Write,
) -> io::Result<()> {
    let standard = picture.standard();
    match format {
        Format::Text => range.play(viewer, |viewer, _| write_text(viewer, output.size, out)),
        Format::Pbm => range.play(viewer, |viewer, _| export::write_pbm(viewer.bitmap(), &mut out)),
        Format::Png => {
            let mut png = PngWriter::new(out, canvas, range.frames().try_into().map_err(io::Error::other)?, standard)?;
            range.play(viewer, |viewer, _| png.frame(viewer.bitmap())).and_then(|()| png.finish())
        }
        Format::Gif => {
            let mut gif = GifWriter::new(out, canvas)?;
            range.play(viewer, |viewer, _| gif.frame(viewer.bitmap())).and_then(|()| gif.finish())
        }
        Format::Sixel => range.play(viewer, |viewer, _| {
            let (mut bytes, (width, height)) = (Vec::new(), canvas.size());
            SixelEncoder::default().encode(viewer.bitmap(), &canvas, [0..width.into(), 0..height.into()], &mut bytes);
            out.write_all(&bytes).and_then(|()| writeln!(out))
        }),
        Format::Kitty => range.play(viewer, |viewer, _| {
            export::write_kitty(viewer.bitmap(), &canvas, "", &mut out).and_then(|()| writeln!(out))
        }),
        Format::Cast => {
            let style = picture.colors(picture.view, &Environment::of_process());
            let mut cast =
                CastWriter::new(out, output.size, Environment::of_process().color_depth(), viewer.model().name())?;
            range.play(viewer, |viewer, field| {
                cast.frame(standard.top_of_field(field), |buffer| {
                    viewer.widget().style(style).render(buffer.area, buffer)
                })
            })?;
            cast.finish(standard.top_of_field(range.frames()))
        }
    }
}

pub(super) fn write_text(viewer: &mut Viewer, size: Size, mut out: &mut dyn Write) -> io::Result<()> {
    let mut buffer = Buffer::empty(size.into());
    viewer.widget().render(buffer.area, &mut buffer);
    export::write_text(&buffer, &mut out)
}
