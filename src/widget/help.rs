use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::{Block, Clear, Widget};

use super::BORDER;
use super::line_writer::{LineWriter, width_of};

/// A box that lists keys, in the middle of its area and in as many columns as that needs.
///
/// Each row is some keys and what they do. A row with no keys is a heading. Where the area is too small for them all,
/// what follows a comma in the keys or a colon in the meaning goes first, then the headings, and then the last rows.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Help<'a> {
    rows: &'a [(&'a str, &'a str)],
}

impl<'a> Help<'a> {
    /// Lists `rows` in their order.
    pub fn new(rows: &'a [(&'a str, &'a str)]) -> Self {
        Self { rows }
    }
}

/// How much of the rows is shown, and how many of them are in a column.
#[derive(Clone, Copy)]
struct Columns<'a> {
    rows: &'a [(&'a str, &'a str)],
    has_headings: bool,
    is_brief: bool,
    height: usize,
}

impl<'a> Columns<'a> {
    fn rows(self) -> impl Iterator<Item = (&'a str, &'a str)> + Clone {
        // Keys that do the same stand after a comma, and a meaning's detail after a colon.
        let brief =
            move |text: &'a str, mark: &str| if self.is_brief { text.split(mark).next().unwrap_or(text) } else { text };
        let shown = self.rows.iter().filter(move |(keys, _)| self.has_headings || !keys.is_empty());
        shown.map(move |&(keys, meaning)| (brief(keys, ", "), brief(meaning, ": ")))
    }

    /// Each column's first row, its number of rows, and the widths of its keys and of the whole.
    fn each(self) -> impl Iterator<Item = (usize, usize, u16, u16)> {
        let mut first = 0;
        std::iter::from_fn(move || {
            let rest = self.rows().skip(first);
            let mut count = rest.clone().take(self.height).count();
            // A heading stays with its rows.
            count -= usize::from(count > 1 && rest.clone().nth(count - 1)?.0.is_empty());
            let rows = rest.take(count);
            let keys = rows.clone().map(|(keys, _)| width_of(keys)).max()?;
            let whole = rows
                .map(|(own, meaning)| {
                    width_of(meaning).saturating_add(if own.is_empty() { 0 } else { keys.saturating_add(2) })
                })
                .max()?;
            first += count;
            Some((first - count, count, keys, whole))
        })
    }

    fn width(self) -> u16 {
        self.each().fold(2, |sum: u16, (.., whole)| sum.saturating_add(whole).saturating_add(2))
    }
}

impl Widget for Help<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        let most = usize::from(area.height.saturating_sub(2)).max(1);
        let layouts = [(true, false), (true, true), (false, true)].map(|(has_headings, is_brief)| {
            let tallest = Columns { rows: self.rows, has_headings, is_brief, height: most };
            // As even as so many columns can be.
            let even = (1..most)
                .map(|height| Columns { height, ..tallest })
                .find(|even| even.each().count() == tallest.each().count());
            even.unwrap_or(tallest)
        });
        let columns = layouts.into_iter().find(|columns| columns.width() <= area.width).unwrap_or(layouts[2]);
        let size = [columns.width(), columns.height as u16 + 2];
        let (width, height) = (size[0].min(area.width), size[1].min(area.height));
        let frame = Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height);
        let block = Block::bordered().border_set(BORDER).title(" Keys ");
        let inner = block.inner(frame);
        Clear.render(frame, buffer);
        block.render(frame, buffer);

        let mut left = inner.x.saturating_add(1);
        for (first, count, key_width, whole) in columns.each() {
            for (row, (keys, meaning)) in (inner.y..).zip(columns.rows().skip(first).take(count)) {
                let mut line = LineWriter::new(Rect::new(left, row, whole, 1).intersection(inner), buffer, false);
                if keys.is_empty() {
                    line.style = Style::new().dim();
                } else {
                    line.put(format_args!("{keys:0$}  ", usize::from(key_width)));
                }
                line.put(meaning);
            }
            left = left.saturating_add(whole).saturating_add(2);
        }
    }
}
