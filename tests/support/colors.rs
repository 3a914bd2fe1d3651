//! Reading coloured output with an independent terminal emulator.

use std::collections::BTreeSet;

use vt100::Color;

use super::{Folder, succeeded, wirebird};

pub type Rgb = [u8; 3];

/// What `render --format ansi` shows at 80x24 on a terminal with 24-bit colour.
pub struct ColorScreen(vt100::Parser);

impl ColorScreen {
    #[track_caller]
    pub fn of(folder: &Folder, line: &str) -> Self {
        Self::with_variable(folder, line, ("COLORTERM", "truecolor"))
    }

    #[track_caller]
    pub fn with_variable(folder: &Folder, line: &str, (name, value): (&str, &str)) -> Self {
        let mut command = wirebird();
        command.current_dir(&folder.0).env(name, value).args(["render", "--format", "ansi"]);
        let text = String::from_utf8(succeeded(command.args(line.split_whitespace()).output().unwrap())).unwrap();
        let mut parser = vt100::Parser::new(25.try_into().unwrap(), 80.try_into().unwrap(), 0);
        parser.process(text.replace('\n', "\r\n").as_bytes());
        Self(parser)
    }

    pub fn text(&self) -> String {
        self.0.screen().contents()
    }

    pub fn legend(&self) -> String {
        self.0.screen().rows(0, 80).nth(23).unwrap()
    }

    /// The colour of a cell that is filled all over.
    pub fn fill(&self, column: u16, row: u16) -> Option<Rgb> {
        match self.0.screen().cell(row, column)?.bgcolor() {
            Color::Rgb(red, green, blue) => Some([red, green, blue]),
            _ => None,
        }
    }

    /// The colour of a cell that is filled in whole or in part.
    pub fn ink(&self, column: u16, row: u16) -> Option<Rgb> {
        match self.0.screen().cell(row, column)?.fgcolor() {
            Color::Rgb(red, green, blue) => Some([red, green, blue]),
            _ => self.fill(column, row),
        }
    }

    /// The colours of the filled cells above the legend's row.
    pub fn fills(&self) -> Vec<Rgb> {
        (0..23).flat_map(|row| (0..80).filter_map(move |column| self.fill(column, row))).collect()
    }

    /// The palette indices that are used by characters, or by backgrounds.
    pub fn indices(&self) -> BTreeSet<u8> {
        let cells = (0..24).flat_map(|row| (0..80).map(move |column| self.0.screen().cell(row, column).unwrap()));
        let colors = cells.flat_map(|cell| {
            [if cell.contents().trim().is_empty() { Color::Default } else { cell.fgcolor() }, cell.bgcolor()]
        });
        colors.filter_map(|color| if let Color::Idx(index) = color { Some(index) } else { None }).collect()
    }
}

/// The channel, from 0 for red, that is more than twice as strong as each of the others.
pub fn dominant_channel(color: Rgb) -> Option<usize> {
    (0..3).find(|&strong| (0..3).all(|other| other == strong || color[strong] / 2 > color[other]))
}
