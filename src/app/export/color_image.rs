//! Combines a bitmap and its colour layer into an image.

use ratatui::style::Color;

use super::canvas::{Canvas, MAX_LINE_COLORS, Region};
use crate::amiga::BitMap;
use crate::app::palette::{ANSI_COLOR_COUNT, ansi_index, ansi_rgb};
use crate::render::{ColorLayer, Paint, Rgb12};
use crate::viewer::Viewer;
use crate::widget::role_color;

/// Numbers every colour that an image can have: those of a fill, the ANSI colours of roles, the colour of text, the
/// background, and the stripes of the canvas. Such numbers can be counted in a table, which RGB values cannot.
pub(super) type Ink = u16;

const FIRST_ANSI: Ink = Rgb12::COUNT as Ink;
const TEXT: Ink = FIRST_ANSI + ANSI_COLOR_COUNT as Ink;
pub(super) const BACKGROUND: Ink = TEXT + 1;
const FIRST_STRIPE: Ink = BACKGROUND + 1;
pub(super) const INK_COUNT: usize = (FIRST_STRIPE + MAX_LINE_COLORS) as usize;

/// xterm's blue can hardly be seen on black. This one has a contrast of 4 to 1, and still differs from light blue.
const READABLE_BLUE: [u8; 3] = [0x28, 0x70, 0xc0];

/// A picture that has been drawn.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub bitmap: &'a BitMap,
    pub colors: &'a ColorLayer,
}

impl<'a> Frame<'a> {
    /// The viewer's last picture.
    pub fn of(viewer: &'a Viewer) -> Self {
        Self { bitmap: viewer.display().front(), colors: viewer.colors() }
    }

    /// Draws the viewer's present frame as an image.
    pub fn draw(viewer: &'a mut Viewer) -> Self {
        viewer.bitmap();
        Self::of(viewer)
    }

    /// The picture in colour, or `None` if the bitmap says all that there is to show.
    pub fn in_color(self, canvas: &Canvas) -> Option<ColorImage> {
        self.colors.is_in_use().then(|| ColorImage::new(self, canvas, true))
    }
}

/// A colour for each pixel of a bitmap.
#[derive(PartialEq)]
pub(crate) struct ColorImage {
    pub(super) width: usize,
    pub(super) inks: Vec<Ink>,
    /// The red, green and blue of each ink that is used.
    pub(super) colors: Vec<[u8; 3]>,
    pub(super) has_fill: bool,
}

impl ColorImage {
    /// Without `shows_fill`, a model that is coloured by data is shown as its line drawing.
    pub fn new(Frame { bitmap, colors: layer }: Frame, canvas: &Canvas, shows_fill: bool) -> Self {
        let (width, height) = (usize::from(bitmap.width()), usize::from(bitmap.height()));
        let mut colors = line_colors(canvas);
        let mut inks = Vec::with_capacity(width * height);
        for y in 0..height {
            let body = FIRST_STRIPE + canvas.stripe_of_row(y) as Ink;
            inks.extend((0..width).map(|x| match layer.paint_at(bitmap, x, y, shows_fill) {
                Paint::Background => BACKGROUND,
                Paint::Line(role) => role_color(role, layer.dims_body).map_or(body, named_ink),
                Paint::Fill(color) => {
                    colors[color.index()] = color.rgb();
                    color.index() as Ink
                }
            }));
        }
        Self { width, inks, colors, has_fill: shows_fill && !layer.fill().is_empty() }
    }

    pub(super) fn whole(&self) -> Region {
        Region { columns: 0..self.width, rows: 0..self.inks.len() / self.width }
    }

    pub(super) fn row(&self, y: usize) -> &[Ink] {
        &self.inks[y * self.width..][..self.width]
    }

    /// Enlarges a region by `scale`, and fills `pixels` with the bytes that `encode` gives for each resulting pixel.
    pub(super) fn write_pixels<const BYTES: usize>(
        &self,
        region: &Region,
        scale: u16,
        encode: impl Fn(Ink) -> [u8; BYTES],
        pixels: &mut Vec<u8>,
    ) {
        let scale = usize::from(scale);
        let row_length = region.columns.len() * scale * BYTES;
        pixels.clear();
        for y in region.rows.clone() {
            let start = pixels.len();
            pixels.resize(start + row_length, 0);
            let runs = pixels[start..].as_chunks_mut::<BYTES>().0.chunks_exact_mut(scale);
            for (run, &ink) in runs.zip(&self.row(y)[region.columns.clone()]) {
                run.fill(encode(ink));
            }
            for _ in 1..scale {
                pixels.extend_from_within(start..start + row_length);
            }
        }
    }

    /// Enlarges the image by `scale`, and fills `pixels` with the red, green and blue of each resulting pixel.
    pub(super) fn write_rgb(&self, scale: u16, pixels: &mut Vec<u8>) {
        self.write_pixels(&self.whole(), scale, |ink| self.colors[usize::from(ink)], pixels);
    }
}

/// Whether an ink is the background's or a role's, which a palette must keep exactly.
pub(super) fn is_essential(ink: Ink) -> bool {
    (FIRST_ANSI..=BACKGROUND).contains(&ink)
}

fn named_ink(color: Color) -> Ink {
    ansi_index(color).map_or(TEXT, |index| FIRST_ANSI + index as Ink)
}

/// Returns a table with the colour of every ink but those of a fill.
fn line_colors(canvas: &Canvas) -> Vec<[u8; 3]> {
    let mut colors = vec![[0; 3]; FIRST_ANSI.into()];
    colors.extend((0..ANSI_COLOR_COUNT).map(ansi_rgb));
    colors[usize::from(named_ink(Color::Blue))] = READABLE_BLUE;
    let is_background_light = canvas.background.iter().all(|&level| level >= 128);
    colors.push(if is_background_light { [0; 3] } else { [255; 3] });
    colors.extend(canvas.palette().as_chunks::<3>().0);
    colors
}
