//! Playing on a pty, and waiting for a picture.

use super::picture::braille_dots;
use super::pty::{Terminal, command};
use super::{WIREBIRD, text};

/// Starts the player with the words of `line`, at 80x24.
pub fn play(line: &str) -> Terminal {
    Terminal::start(command(WIREBIRD).args(line.split_whitespace()), 80, 24)
}

/// Waits for the screen to show what `render` prints with these flags.
#[track_caller]
pub fn until_picture(terminal: &mut Terminal, flags: &str) {
    until_picture_of(terminal, 23, flags);
}

/// A timeline takes a row from the picture.
#[track_caller]
pub fn until_picture_of(terminal: &mut Terminal, rows: u16, flags: &str) {
    let expected = braille_dots(&text(&format!("render --size 80x{rows} {flags}")));
    terminal.until(flags, |terminal| braille_dots(&terminal.screen()) == expected);
}
