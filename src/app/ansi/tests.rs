//! Tests the encoded updates against a terminal emulator and against known bytes.

use std::num::NonZeroU16;

use proptest::prelude::*;
use ratatui::style::{Color, Style};

use super::*;
use crate::test_support::seeded::seeded;

const SYMBOLS: [&str; 6] = [" ", "⣿", "⠁", "x", "é", "鳥"];
const COLORS: [(Color, vt100::Color); 5] = [
    (Color::Reset, vt100::Color::Default),
    (Color::Green, vt100::Color::Idx(2)),
    (Color::LightRed, vt100::Color::Idx(9)),
    (Color::Indexed(46), vt100::Color::Idx(46)),
    (Color::Rgb(1, 2, 3), vt100::Color::Rgb(1, 2, 3)),
];

/// Generates a column, a row, and the indices of a symbol and two colours. `u16::MAX` stands for the last column or
/// row, so that the edges are tested often.
fn mark() -> impl Strategy<Value = (u16, u16, usize, usize, usize)> {
    let place = || prop_oneof![3 => 0..130u16, 1 => Just(u16::MAX)];
    (
        place(),
        place(),
        0..SYMBOLS.len(),
        prop_oneof![Just(1), 0..COLORS.len()],
        prop_oneof![4 => Just(0), 1 => 0..COLORS.len()],
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_emulator_that_is_fed_the_bytes_shows_each_frame(
        width in prop_oneof![1..12u16, 100..130u16],
        height in 1..14u16,
        // Terminals differ on the background of half a wide character, and the player never mixes the two.
        wide: bool,
        frames in prop::collection::vec(prop::collection::vec(mark(), 0..60), 1..6),
    ) {
        let mut screen = AnsiScreen::new(Size::new(width, height), ColorDepth::True);
        let mut emulator = vt100::Parser::new(NonZeroU16::new(height).unwrap(), NonZeroU16::new(width).unwrap(), 0);
        emulator.process(b"\x1b[41mleft over");
        for marks in frames {
            let mut expected = Buffer::default();
            emulator.process(screen.update(|buffer| {
                for &(x, y, symbol, foreground, background) in &marks {
                    let wrap = |at: u16, size: u16| if at == u16::MAX { size - 1 } else { at % size };
                    let style = Style::new().fg(COLORS[foreground].0).bg(COLORS[if wide { 0 } else { background }].0);
                    let symbol = if wide { symbol } else { symbol % (SYMBOLS.len() - 1) };
                    buffer.set_string(wrap(x, width), wrap(y, height), SYMBOLS[symbol], style);
                }
                expected = buffer.clone();
            }));
            let emulated = |color| COLORS.iter().find(|pair| pair.0 == color).unwrap().1;
            for at in expected.area.positions() {
                let cell = &expected[at];
                let shown = emulator.screen().cell(at.y, at.x).unwrap();
                if !shown.is_wide_continuation() {
                    prop_assert_eq!(shown.contents().trim(), cell.symbol().trim(), "at {}", at);
                    prop_assert_eq!(shown.bgcolor(), emulated(cell.bg), "at {}", at);
                    prop_assert!(cell.symbol() == " " || shown.fgcolor() == emulated(cell.fg), "at {}", at);
                }
            }
            prop_assert_eq!(screen.update(|buffer| *buffer = expected), b"");
        }
    }
}

#[test]
fn moves_are_the_shortest_and_colour_is_sent_once() {
    let mut screen = AnsiScreen::new(Size::new(80, 24), ColorDepth::True);
    screen.update(|_| {});
    let bytes = screen.update(|buffer| {
        for at in [(20, 2), (22, 2), (40, 2), (39, 3), (0, 4), (30, 20)] {
            buffer[at].set_char('x').set_fg(Color::Green);
        }
    });
    assert_eq!(bytes, b"\x1b[3;21H\x1b[0;32mx x\x1b[17Cx\n\x08\x08x\n\rx\x1b[21;31Hx");
}

#[test]
fn a_move_never_writes_over_half_of_a_wide_character() {
    let mut screen = AnsiScreen::new(Size::new(20, 3), ColorDepth::True);
    screen.update(|buffer| buffer.set_string(10, 1, "鳥", Style::new()));
    let bytes = screen.update(|buffer| {
        buffer.set_string(10, 0, "x", Style::new());
        buffer.set_string(10, 1, "鳥x", Style::new());
    });
    assert_eq!(bytes, b"\x1b[;11Hx\n\x1b[Cx");
}

#[test]
fn one_row_changes_alone_and_never_clears_the_screen() {
    let mut screen = AnsiScreen::new(Size::new(9, 3), ColorDepth::True);
    let mut emulator = vt100::Parser::default();
    let rows = |buffer: &mut Buffer| {
        for y in 0..3 {
            buffer.set_string(0, y, "old row", Style::new());
        }
    };
    let row = |buffer: &mut Buffer| buffer.set_string(0, 1, "new", Style::new());
    assert!(screen.update_row(1, row).is_empty());
    emulator.process(screen.update(rows));
    emulator.process(screen.update_row(1, row));
    assert_eq!(
        emulator.screen().contents().split_whitespace().collect::<Vec<_>>(),
        ["old", "row", "new", "old", "row"]
    );
    emulator.process(screen.update(rows));
    assert_eq!(emulator.screen().contents(), ["old row"; 3].join("\n"));
}

/// Gives each cell of the first `rows` a colour of its own.
fn fill(buffer: &mut Buffer, rows: u16) {
    for at in buffer.area.positions().filter(|at| at.y < rows) {
        buffer[at].set_bg(Color::Rgb(at.x as u8, at.y as u8, 9));
    }
}

#[test]
fn only_the_colours_that_change_are_written() {
    let mut screen = AnsiScreen::new(Size::new(9, 1), ColorDepth::True);
    screen.update(|_| {});
    let [a, b, c] = [Color::Rgb(1, 20, 255), Color::Rgb(4, 5, 6), Color::Rgb(7, 8, 9)];
    let cells = [('x', a, b), ('x', a, c), (' ', Color::Reset, b), ('x', a, Color::Reset), ('x', c, Color::Reset)];
    let bytes = screen.update(|buffer| {
        for (cell, (symbol, foreground, background)) in buffer.content.iter_mut().zip(cells) {
            cell.set_char(symbol).set_fg(foreground).set_bg(background);
        }
    });
    let expected = "^H^0;38;2;1;20;255;48;2;4;5;6mx^48;2;7;8;9mx^48;2;4;5;6m ^0;38;2;1;20;255mx^38;2;7;8;9mx";
    assert_eq!(str::from_utf8(bytes).unwrap().replace("\x1b[", "^"), expected);
}

#[test]
fn colour_comes_in_pieces_but_text_comes_and_goes_at_once() {
    let mut screen = AnsiScreen::new(Size::new(80, 24), ColorDepth::True);
    let mut emulator = vt100::Parser::default();
    emulator.process(screen.update(|buffer| buffer.set_string(0, 20, "help⣿", Style::new())));
    let mut pieces = 0;
    while pieces == 0 || screen.has_deferred_cells() {
        let bytes = screen.update_saving(Saving::DeferColorAfter(500), |buffer| {
            fill(buffer, 23);
            buffer.set_string(0, 23, "status", Style::new());
        });
        assert!(bytes.len() < 580);
        emulator.process(bytes);
        let text = emulator.screen().contents();
        assert!(text.contains("status") && !text.contains("help") && (pieces > 0 || text.contains('⣿')), "{text}");
        pieces += 1;
    }
    for (x, y) in (0..80).flat_map(|x| (0..23).map(move |y| (x, y))) {
        assert_eq!(emulator.screen().cell(y, x).unwrap().bgcolor(), vt100::Color::Rgb(x as u8, y as u8, 9));
    }
}

#[test]
fn the_screen_is_cleared_only_if_that_is_shorter() {
    for (rows_kept, is_cleared) in [(0, true), (20, false)] {
        let mut screen = AnsiScreen::new(Size::new(80, 24), ColorDepth::True);
        screen.update(|buffer| fill(buffer, 23));
        let bytes = screen.update_saving(Saving::MayClear, |buffer| fill(buffer, rows_kept));
        assert!(bytes.len() < 300);
        assert_eq!(bytes == b"\x1b[0m\x1b[2J", is_cleared);
    }
}
