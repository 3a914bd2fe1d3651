//! Shows the colour layer in cells. Roles tint the lines, and a fill is drawn in blocks with two colours to a cell.

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::Color;

use super::{BitMapWidget, CellLayout};
use crate::render::{ColorLayer, Paint, Rgb12, Role};
use crate::viewer::Glyphs;
use crate::widget::role_colors::role_color;

/// A cell has at most this many dots. Dot (x, y) has the index x + 2y, as in the pattern of a glyph.
const MAX_DOTS: usize = 8;

type Dots = [Option<Rgb12>; MAX_DOTS];

impl BitMapWidget<'_> {
    /// The colour of the foremost role among the lines in a cell, unless that has the widget's own colour.
    #[inline]
    pub(super) fn role_color_of_cell(
        &self,
        colors: &ColorLayer,
        layout: &CellLayout,
        column: usize,
        row: usize,
    ) -> Option<Color> {
        if !colors.is_in_use() {
            return None;
        }
        let mut foremost = None;
        self.for_each_pixel(layout, column, row, |x, y, _| {
            if let Paint::Line(role) = colors.paint_at(self.bitmap, x, y, false) {
                foremost = foremost.max(Some(role));
            }
        });
        role_color(foremost?, colors.dims_body)
    }

    pub(super) fn render_fill(&self, colors: &ColorLayer, layout: &CellLayout, buffer: &mut Buffer) {
        // Braille and ASCII have no solid shapes, so quadrants stand in for them. Each takes two rows of their dots.
        let (blocks, rows_per_block) = match self.glyphs {
            Glyphs::Braille | Glyphs::Ascii => (Glyphs::Quadrant, 2),
            glyphs => (glyphs, 1),
        };
        for row in 0..layout.down.cells {
            for column in 0..layout.across.cells {
                let mut dots: Dots = [None; MAX_DOTS];
                let mut overlay: Option<Role> = None;
                let mut overlay_pattern = 0;
                self.for_each_pixel(layout, column, row, |x, y, [across, down]| {
                    let dot = &mut dots[across + 2 * (down / rows_per_block)];
                    *dot = dot.or(colors.fill_at(x, y));
                    if let Paint::Line(role) = colors.paint_at(self.bitmap, x, y, true) {
                        overlay = overlay.max(Some(role));
                        overlay_pattern |= 1 << (across + 2 * down);
                    }
                });
                let cell = &mut buffer[(layout.across.first_cell + column as u16, layout.down.first_cell + row as u16)];
                let first_color = dots.into_iter().flatten().next();
                match overlay.filter(|&role| role > Role::Body || first_color.is_none()) {
                    Some(role) => {
                        cell.set_char(self.glyphs.symbol(overlay_pattern));
                        cell.fg = role_color(role, false).unwrap_or(cell.fg);
                        cell.bg = first_color.map_or(cell.bg, |color| Color::from(color.rgb()));
                    }
                    None if first_color.is_some() => self.draw_blocks(dots, blocks, colors.may_blend, cell),
                    None => {}
                }
            }
        }
    }

    fn draw_blocks(&self, dots: Dots, blocks: Glyphs, may_blend: bool, cell: &mut Cell) {
        let (across, down) = blocks.dots_per_cell();
        let filled = pattern_of(&dots, |_| true);
        let color_of = |pattern: u8| Color::from(representative(&dots, pattern, may_blend).rgb());
        let is_whole = filled.count_ones() == u32::from(across * down);
        if self.glyphs == Glyphs::Ascii {
            cell.set_char(' ').set_bg(color_of(filled));
        } else if !is_whole {
            // The terminal's own background must show through, which leaves one colour.
            cell.set_char(blocks.symbol(filled)).set_fg(color_of(filled));
        } else {
            let foreground = split_in_two(&dots);
            cell.set_char(blocks.symbol(foreground)).set_bg(color_of(filled & !foreground));
            if foreground != 0 {
                cell.set_fg(color_of(foreground));
            }
        }
    }

    /// Visits the pixels of a cell, with their x and y in the bitmap and the column and row of their dot in the cell.
    #[inline]
    fn for_each_pixel(
        &self,
        CellLayout { across, down }: &CellLayout,
        column: usize,
        row: usize,
        mut visit: impl FnMut(usize, usize, [usize; 2]),
    ) {
        let columns = across.first_pixel(column)..across.first_pixel(column + 1);
        for y in down.first_pixel(row)..down.first_pixel(row + 1) {
            for x in columns.clone() {
                let dot = [across.dot(x) - column * across.dots_per_cell, down.dot(y) - row * down.dots_per_cell];
                visit(usize::from(self.window.left) + x, usize::from(self.window.top) + y, dot);
            }
        }
    }
}

/// The pattern of the filled dots whose colour `is_wanted`.
fn pattern_of(dots: &Dots, is_wanted: impl Fn(Rgb12) -> bool) -> u8 {
    (0..MAX_DOTS).filter(|&dot| dots[dot].is_some_and(&is_wanted)).fold(0, |pattern, dot| pattern | 1 << dot)
}

/// Takes the two colours that differ most, and returns the pattern of the dots that are nearer to the second. It is
/// empty if all the dots have one colour.
fn split_in_two(dots: &Dots) -> u8 {
    let colors = || dots.iter().flatten().copied();
    let farthest_from = |from: Rgb12| colors().max_by_key(|&color| squared_distance(from, color)).unwrap_or(from);
    let Some(second) = colors().next().map(farthest_from) else { return 0 };
    let first = farthest_from(second);
    pattern_of(dots, |color| squared_distance(color, second) < squared_distance(color, first))
}

/// The mean colour of the dots in `pattern` or, where a mixture would be no class's colour, the one nearest to it.
fn representative(dots: &Dots, pattern: u8, may_blend: bool) -> Rgb12 {
    let members = || (0..MAX_DOTS).filter(|dot| pattern >> dot & 1 == 1).filter_map(|dot| dots[dot]);
    let total = |channel: usize| members().map(|color| u32::from(color.rgb()[channel])).sum::<u32>();
    let mean = Rgb12::nearest([0, 1, 2].map(|channel| (total(channel) / pattern.count_ones().max(1)) as u8));
    if may_blend { mean } else { members().min_by_key(|&color| squared_distance(color, mean)).unwrap_or(mean) }
}

fn squared_distance(a: Rgb12, b: Rgb12) -> u32 {
    a.rgb().into_iter().zip(b.rgb()).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}
