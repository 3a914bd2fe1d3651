//! Sequences from the terminal as keys and replies. termina parses the keys and the mouse.

use std::collections::VecDeque;
use std::time::Duration;

use termina::event::{KeyCode, KeyEvent, KeyEventKind, Modifiers};
use termina::{Event, Parser};

use super::graphics::Report;
use super::mouse::Mouse;
use super::pacing::Query;
use super::sequences::Sequences;
use crate::app::event::Command;
use crate::app::keys;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    Command(Command),
    Suspend,
    Repaint,
}

pub(super) struct Decoder {
    sequences: Sequences,
    parser: Parser,
    mouse: Mouse,
    inputs: VecDeque<Input>,
    reports: VecDeque<Report>,
}

impl Default for Decoder {
    fn default() -> Self {
        let (sequences, parser, mouse) = Default::default();
        Self { sequences, parser, mouse, inputs: VecDeque::with_capacity(64), reports: VecDeque::with_capacity(64) }
    }
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8], now: Duration, mut on_reply: impl FnMut(Query)) {
        let Self { sequences, parser, mouse, inputs, reports } = self;
        let mut found = |sequence: &[u8]| match sequence {
            [0x1b] => inputs.push_back(Input::Command(Command::Dismiss)),
            // Part of a character that no key is bound to, in whatever encoding.
            [0x80..=0xff] => inputs.push_back(Input::Command(Command::Unbound)),
            // A function or keypad key with modifiers. The parser would take its last byte for a letter.
            [0x1b, b'O', _, _, ..] => inputs.push_back(Input::Command(Command::Unbound)),
            [0x1b, b'[', b'M', ..] | [0x1b, b']' | b'P' | b'_', ..] => {}
            [0x1b, b'[', b'0'..=b'9', .., b't'] => {}
            [0x1b, b'[', b'?', .., b'c'] => on_reply(Query::Fence),
            // F3 with a modifier is spelt as row 1 and a column from 2 to 16, so the cursor is never left there.
            [0x1b, b'[', b'1', b';', b'2'..=b'9', b'R'] | [0x1b, b'[', b'1', b';', b'1', b'0'..=b'6', b'R'] => {
                inputs.push_back(Input::Command(Command::Unbound));
            }
            [0x1b, b'[', b'0'..=b'9', .., b'R'] => on_reply(Query::Cursor),
            _ => {
                parser.parse(sequence, false);
                match parser.pop() {
                    Some(Event::Key(key)) => inputs.extend(meaning(key)),
                    Some(Event::Mouse(event)) => inputs.extend(mouse.command(event).map(Input::Command)),
                    Some(_) => {}
                    // It must not wait for more of a sequence that it does not know.
                    None => *parser = Parser::default(),
                }
            }
        };
        let mut found = |sequence: &[u8]| {
            reports.extend(Report::parse(sequence));
            found(sequence);
        };
        bytes.iter().for_each(|&byte| sequences.feed(byte, now, &mut found));
    }

    /// Takes an escape byte that has waited long enough for the Esc key, or says when it will have.
    pub fn settle_escape(&mut self, now: Duration, reply_due: bool) -> Option<Duration> {
        let deadline = self.sequences.escape_deadline(reply_due)?;
        if now < deadline {
            return Some(deadline);
        }
        self.sequences.take_escape_for_key();
        self.inputs.push_back(Input::Command(Command::Dismiss));
        None
    }

    pub fn reports(&mut self) -> impl Iterator<Item = Report> {
        self.reports.drain(..)
    }

    pub fn pop(&mut self) -> Option<Input> {
        self.inputs.pop_front()
    }
}

fn meaning(key: KeyEvent) -> Option<Input> {
    let (control, shift) = (key.modifiers.contains(Modifiers::CONTROL), key.modifiers.contains(Modifiers::SHIFT));
    let arrow = |letter: char| keys::command(KeyCode::Char(if shift { letter.to_ascii_uppercase() } else { letter }));
    Some(Input::Command(match key.code {
        _ if key.kind == KeyEventKind::Release => return None,
        KeyCode::Char('z') if control => return Some(Input::Suspend),
        KeyCode::Char('l') if control => return Some(Input::Repaint),
        // Ctrl-\ is the byte of Ctrl-4.
        KeyCode::Char('c' | '4') if control => Command::Interrupt,
        KeyCode::Char(_) if control => Command::Unbound,
        KeyCode::Left => arrow('h'),
        KeyCode::Down => arrow('j'),
        KeyCode::Up => arrow('k'),
        KeyCode::Right => arrow('l'),
        code => keys::command(code),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUIT: Input = Input::Command(Command::Quit);
    const ESC: Input = Input::Command(Command::Dismiss);

    /// Feeds the pieces a second apart.
    fn decode(pieces: &[&[u8]], reply_due: bool) -> (Vec<Input>, Vec<Query>) {
        let (mut decoder, mut replies) = (Decoder::default(), Vec::new());
        for (second, piece) in (0..).zip(pieces) {
            decoder.feed(piece, Duration::from_secs(second), |query| replies.push(query));
            decoder.settle_escape(Duration::from_secs(second + 1), reply_due);
        }
        (decoder.inputs.into(), replies)
    }

    #[test]
    fn replies_split_anywhere_are_replies_and_no_keys() {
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
    fn what_is_no_key_does_nothing_and_leaves_the_next_key() {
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
            inputs.retain(|&input| input != Input::Command(Command::Unbound));
            assert_eq!((inputs, replies), (vec![QUIT], vec![]), "{} cut at {cut}", noise.escape_ascii());
        }
    }

    #[test]
    fn a_paste_without_its_end_yields_to_ctrl_c_or_to_silence() {
        assert_eq!(decode(&[b"\x1b[200~q\x03"], true).0, [Input::Command(Command::Interrupt)]);
        assert_eq!(decode(&[b"\x1b[200~q", b"", b"q"], true).0, [QUIT]);
    }
}
