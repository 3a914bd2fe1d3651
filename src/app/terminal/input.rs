//! Decodes the terminal's input into commands and replies. The termina crate parses keys and mouse reports.

use std::collections::VecDeque;
use std::time::Duration;

use termina::event::{KeyCode, KeyEvent, KeyEventKind, Modifiers, MouseEventKind};
use termina::{Event, Parser};

use super::graphics::Report;
use super::mouse::Mouse;
use super::pacing::Query;
use super::tokenizer::{ESCAPE, Tokenizer};
use crate::app::event::{Command, Key};
use crate::app::keys;

/// This is more than one read usually brings, so that the queues do not allocate during play.
const QUEUE_CAPACITY: usize = 64;

/// What a key or a mouse event asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    Key(Key),
    Suspend,
    Repaint,
}

/// The kinds of token, which are told apart before termina sees any of them.
enum TokenKind {
    EscapeKey,
    UnboundKey,
    NonAscii(u8),
    Reply(Query),
    Ignored,
    KeyOrMouse,
}

impl TokenKind {
    fn of(token: &[u8]) -> Self {
        match token {
            [ESCAPE] => Self::EscapeKey,
            &[byte @ 0x80..=0xff] => Self::NonAscii(byte),
            // This is a function or keypad key with modifiers. The parser would mistake its last byte for a letter.
            [ESCAPE, b'O', _, _, ..] => Self::UnboundKey,
            // These are X10 mouse reports, strings, and reports of the window's or a cell's size.
            [ESCAPE, b'[', b'M', ..] | [ESCAPE, b']' | b'P' | b'_', ..] | [ESCAPE, b'[', b'0'..=b'9', .., b't'] => {
                Self::Ignored
            }
            [ESCAPE, b'[', b'?', .., b'c'] => Self::Reply(Query::Fence),
            // F3 with a modifier looks like a cursor report for row 1 and a column from 2 to 16. The cursor is never
            // left there, so this is the key.
            [ESCAPE, b'[', b'1', b';', b'2'..=b'9', b'R'] | [ESCAPE, b'[', b'1', b';', b'1', b'0'..=b'6', b'R'] => {
                Self::UnboundKey
            }
            [ESCAPE, b'[', b'0'..=b'9', .., b'R'] => Self::Reply(Query::Cursor),
            _ => Self::KeyOrMouse,
        }
    }
}

/// Turns bytes from the terminal into queues of inputs and of reports about images.
pub(super) struct Decoder {
    tokenizer: Tokenizer,
    parser: Parser,
    mouse: Mouse,
    utf8: Utf8Decoder,
    inputs: VecDeque<Input>,
    reports: VecDeque<Report>,
}

impl Default for Decoder {
    fn default() -> Self {
        Self {
            tokenizer: Tokenizer::default(),
            parser: Parser::default(),
            mouse: Mouse::default(),
            utf8: Utf8Decoder::default(),
            inputs: VecDeque::with_capacity(QUEUE_CAPACITY),
            reports: VecDeque::with_capacity(QUEUE_CAPACITY),
        }
    }
}

impl Decoder {
    /// Decodes `bytes`. Replies to the pacer's queries go to `on_reply` at once, and everything else is queued.
    pub fn feed(&mut self, bytes: &[u8], now: Duration, mut on_reply: impl FnMut(Query)) {
        let mut on_token = |token: &[u8]| {
            if let Some(report) = Report::parse(token) {
                self.reports.push_back(report);
            }
            match TokenKind::of(token) {
                TokenKind::EscapeKey => self.inputs.push_back(Input::Key(Command::Dismiss.into())),
                TokenKind::UnboundKey => self.inputs.push_back(Input::Key(Command::Unbound.into())),
                // No such character is bound, but it can be typed into a prompt.
                TokenKind::NonAscii(byte) => {
                    let code = self.utf8.push(byte).map(KeyCode::Char);
                    self.inputs.push_back(Input::Key(Key { command: Command::Unbound, code }));
                }
                TokenKind::Reply(query) => on_reply(query),
                TokenKind::Ignored => {}
                TokenKind::KeyOrMouse => {
                    if let Some(input) = parse_key_or_mouse(token, &mut self.parser, &mut self.mouse) {
                        self.inputs.push_back(input);
                    }
                }
            }
        };
        for &byte in bytes {
            self.tokenizer.feed(byte, now, &mut on_token);
        }
    }

    /// Queues the Esc key if a lone escape byte has timed out. If one is still waiting, returns when it will time out.
    pub fn resolve_escape(&mut self, now: Duration, is_reply_due: bool) -> Option<Duration> {
        let deadline = self.tokenizer.escape_deadline(is_reply_due)?;
        if now < deadline {
            return Some(deadline);
        }
        self.tokenizer.mark_escape_reported();
        self.inputs.push_back(Input::Key(Command::Dismiss.into()));
        None
    }

    pub fn take_reports(&mut self) -> impl Iterator<Item = Report> {
        self.reports.drain(..)
    }

    pub fn pop(&mut self) -> Option<Input> {
        self.inputs.pop_front()
    }
}

/// Gathers the bytes of one non-ASCII character. Bytes that are not UTF-8 are dropped.
#[derive(Default)]
struct Utf8Decoder {
    bytes: [u8; 4],
    length: usize,
}

impl Utf8Decoder {
    /// Returns the character that `byte` completes.
    fn push(&mut self, byte: u8) -> Option<char> {
        let is_continuation = byte & 0xc0 == 0x80;
        if !is_continuation || self.length == self.bytes.len() {
            self.length = 0;
        }
        self.bytes[self.length] = byte;
        self.length += 1;
        str::from_utf8(&self.bytes[..self.length]).ok()?.chars().next()
    }
}

fn parse_key_or_mouse(token: &[u8], parser: &mut Parser, mouse: &mut Mouse) -> Option<Input> {
    parser.parse(token, false);
    match parser.pop() {
        Some(Event::Key(key)) => input_for_key(key),
        Some(Event::Mouse(event)) => {
            let code = match event.kind {
                MouseEventKind::ScrollUp => Some(KeyCode::Up),
                MouseEventKind::ScrollDown => Some(KeyCode::Down),
                _ => None,
            };
            mouse.command(event).map(|command| Input::Key(Key { command, code }))
        }
        Some(_) => None,
        None => {
            // The parser is reset, or it would wait for more of a sequence that it does not know.
            *parser = Parser::default();
            None
        }
    }
}

fn input_for_key(key: KeyEvent) -> Option<Input> {
    if key.kind == KeyEventKind::Release {
        return None;
    }
    let control = key.modifiers.contains(Modifiers::CONTROL);
    let shift = key.modifiers.contains(Modifiers::SHIFT);
    // The arrow keys act as h, j, k and l.
    let arrow = |letter: char| keys::command(KeyCode::Char(if shift { letter.to_ascii_uppercase() } else { letter }));
    let command = match key.code {
        KeyCode::Char('z') if control => return Some(Input::Suspend),
        KeyCode::Char('l') if control => return Some(Input::Repaint),
        // Ctrl-\ sends the same byte as Ctrl-4.
        KeyCode::Char('c' | '4') if control => Command::Interrupt,
        KeyCode::Char(_) if control => Command::Unbound,
        KeyCode::Left => arrow('h'),
        KeyCode::Down => arrow('j'),
        KeyCode::Up => arrow('k'),
        KeyCode::Right => arrow('l'),
        code => keys::command(code),
    };
    let code = match key.code {
        // Some terminals send Ctrl-H for the backspace key.
        KeyCode::Char('h') if control => Some(KeyCode::Backspace),
        KeyCode::Char(_) if control => None,
        code => Some(code),
    };
    Some(Input::Key(Key { command, code }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUIT: Input = Input::Key(Key { command: Command::Quit, code: Some(KeyCode::Char('q')) });
    const ESC: Input = Input::Key(Key { command: Command::Dismiss, code: None });

    /// Feeds the pieces a second apart.
    fn decode(pieces: &[&[u8]], reply_due: bool) -> (Vec<Input>, Vec<Query>) {
        let mut decoder = Decoder::default();
        let mut replies = Vec::new();
        for (second, piece) in (0..).zip(pieces) {
            decoder.feed(piece, Duration::from_secs(second), |query| replies.push(query));
            decoder.resolve_escape(Duration::from_secs(second + 1), reply_due);
        }
        (decoder.inputs.into(), replies)
    }

    #[test]
    fn replies_split_anywhere_are_not_mistaken_for_keys() {
        let bytes = b"\x1b[?62;22c\x1b[12;40Rq";
        for cut in 0..bytes.len() {
            assert_eq!(decode(&[&bytes[..cut], &bytes[cut..]], true), (vec![QUIT], vec![Query::Fence, Query::Cursor]));
        }
    }

    #[test]
    fn esc_is_a_key_alone_or_before_a_reply_or_another_key() {
        assert_eq!(decode(&[b"\x1b"], false), (vec![ESC], vec![]));
        assert_eq!(decode(&[b"\x1b\x1b[1;1R"], true), (vec![ESC], vec![Query::Cursor]));
        assert_eq!(decode(&[b"\x1bq"], true), (vec![ESC, QUIT], vec![]));
    }

    #[test]
    fn a_reply_without_its_end_swallows_neither_the_next_one_nor_quit() {
        assert_eq!(decode(&[b"\x1b[12;", b"\x1b[1;1R", b"\x1b[?6", b"q"], true), (vec![QUIT], vec![Query::Cursor]));
    }

    #[test]
    fn unbound_sequences_do_nothing_and_do_not_swallow_the_next_key() {
        let noises: [&[u8]; 12] = [
            b"\x1bO2P",
            b"\x1bO1;2S",
            b"\x1bO5q",
            b"\x1b]",
            b"\x1b[200~quite a paste \x1b[A\x1b[201~",
            b"\x1b[M qq",
            b"\x1b[M\x20\xe9\xff",
            b"\xe9",
            b"\x1b[1;2R",
            b"\x1b]11;rgb:aa/aa/aa\x07",
            b"\x1b_Gi=1;ENOENT:a quiet image\x1b\\",
            b"\x1b[[A",
        ];
        for (noise, cut) in noises.into_iter().flat_map(|noise| (0..=noise.len()).map(move |cut| (noise, cut))) {
            let (mut inputs, replies) = decode(&[&noise[..cut], &[&noise[cut..], b"q"].concat()], true);
            inputs.retain(|input| !matches!(input, Input::Key(key) if key.command == Command::Unbound));
            assert_eq!((inputs, replies), (vec![QUIT], vec![]), "{} cut at {cut}", noise.escape_ascii());
        }
    }

    #[test]
    fn a_paste_without_its_end_yields_to_ctrl_c_or_to_silence() {
        assert_eq!(decode(&[b"\x1b[200~q\x03"], true).0, [Input::Key(Command::Interrupt.into())]);
        assert_eq!(decode(&[b"\x1b[200~q", b"", b"q"], true).0, [QUIT]);
    }
}
