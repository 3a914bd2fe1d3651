//! Short texts in a picture, placed so that none touches another or leaves the window.

use std::fmt::{Display, Write};

use glam::{DVec2, IVec2};

use crate::amiga::{Pen, Pixel, RastPort};
use crate::render::params::{Lettering, Viewport};

/// The characters of figures, and for each five rows of three pixels, from the top.
const ALPHABET: &str = "0123456789.-exyzm";
const GLYPHS: [u16; 17] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717, 0o00002, 0o00700,
    0o25743, 0o00525, 0o05536, 0o07247, 0o00775,
];

#[derive(Default)]
struct Label {
    /// Its first cell, from the window's corner.
    cell: IVec2,
    /// The middle of that cell.
    pixel: Pixel,
    text: String,
}

/// Room for three figures and the names of three axes.
#[derive(Default)]
pub(crate) struct Labels {
    all: [Label; 6],
    count: usize,
    are_drawn: bool,
}

impl Labels {
    /// Those that are for a widget to show, each with a pixel in its first cell.
    pub fn for_cells(&self) -> impl Iterator<Item = (Pixel, &str)> {
        self.all[..self.count].iter().filter(|_| !self.are_drawn).map(|label| (label.pixel, label.text.as_str()))
    }

    pub(crate) fn clear(&mut self) {
        self.count = 0;
    }

    /// Puts ASCII `text` in the free place nearest to `middle`, if there is one, and clears the picture under it.
    pub(crate) fn add(&mut self, text: impl Display, middle: DVec2, viewport: Viewport, port: &mut RastPort) {
        let (placed, [label, ..]) = self.all.split_at_mut(self.count) else { return };
        label.text.clear();
        label.text.reserve(32);
        let _ = write!(label.text, "{text}");
        let (window, size, length) = (viewport.window, viewport.lettering.cell(), label.text.len() as i32);
        let corner = DVec2::new(window.left.into(), window.top.into());
        let last = (DVec2::new(window.width.into(), window.height.into()) / size).as_ivec2() - IVec2::new(length, 1);
        let wanted = ((middle - corner) / size - DVec2::new(f64::from(length - 1) / 2.0, 0.0))
            .floor()
            .as_ivec2()
            .min(last)
            .max(IVec2::ZERO);
        let is_free = |cell: &IVec2| {
            let is_clear_of = |other: &Label| {
                other.cell.y != cell.y
                    || cell.x > other.cell.x + other.text.len() as i32
                    || other.cell.x > cell.x + length
            };
            cell.cmpge(IVec2::ZERO).all() && cell.cmple(last).all() && placed.iter().all(is_clear_of)
        };
        let near = (-4..=4).flat_map(|down| (-16..=16).map(move |right| IVec2::new(right, down)));
        let Some(cell) = near
            .map(|step| wanted + step)
            .filter(is_free)
            .min_by_key(|cell| ((cell - wanted) * IVec2::new(1, 2)).length_squared())
        else {
            return;
        };

        let [first, end] =
            [cell, cell + IVec2::new(length, 1)].map(|cell| (corner + cell.as_dvec2() * size).ceil().as_ivec2());
        (label.cell, label.pixel) =
            (cell, Pixel { x: first.x + (size.x / 2.0) as i32, y: first.y + (size.y / 2.0) as i32 });
        port.set_pen(Pen::Background);
        (first.y..end.y).for_each(|y| (first.x..end.x).for_each(|x| port.write_pixel((x, y))));
        port.set_pen(Pen::Foreground);
        self.are_drawn = matches!(viewport.lettering, Lettering::Drawn(_));
        if let Lettering::Drawn(scale) = viewport.lettering {
            draw_text(&label.text, first, scale, port);
        }
        self.count += 1;
    }
}

fn draw_text(text: &str, corner: IVec2, scale: i32, port: &mut RastPort) {
    for (place, glyph) in (0..).zip(text.chars()).filter_map(|(place, c)| Some((place, GLYPHS[ALPHABET.find(c)?]))) {
        for (x, y) in (0..5 * scale).flat_map(|y| (0..3 * scale).map(move |x| (x, y))) {
            if glyph >> (14 - 3 * (y / scale) - x / scale) & 1 == 1 {
                port.write_pixel((corner.x + 4 * scale * place + x + scale / 2, corner.y + scale + y));
            }
        }
    }
}
