//! Bytes from the terminal as keys and replies. termina parses them; this decides where a sequence begins and ends,
//! because a slow link can split one anywhere.

use std::collections::VecDeque;
use std::time::Duration;

use termina::escape::csi::{Csi, Cursor, Device};
use termina::event::{KeyCode, KeyEvent, KeyEventKind, Modifiers};
use termina::{Event, Parser};

use super::mouse::Mouse;
use super::pacing::Query;
use crate::app::keys;
use crate::app::player::Command;

const ESCAPE: u8 = 0x1b;
/// How long an escape byte must stand alone to be the Esc key, without and with a reply on its way.
const ESCAPE_PATIENCE: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(1500)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Input {
    Command(Command),
    Suspend,
    Repaint,
}

pub(super) struct Decoder {
    parser: Parser,
    state: State,
    mouse: Mouse,
    inputs: VecDeque<Input>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Ground,
    /// After an escape byte, which came at this time. `None` once it has been taken for the key: what follows may yet
    /// be the rest of a reply.
    Escape(Option<Duration>),
    Sequence,
}

impl Default for Decoder {
    fn default() -> Self {
        Self {
            parser: Parser::default(),
            state: State::Ground,
            mouse: Mouse::default(),
            inputs: VecDeque::with_capacity(64),
        }
    }
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8], now: Duration, mut on_reply: impl FnMut(Query)) {
        for &byte in bytes {
            match self.state {
                State::Escape(_) if byte == b'[' || byte == b'O' => {
                    self.parser.parse(&[ESCAPE, byte], true);
                    self.state = State::Sequence;
                    continue;
                }
                State::Escape(since) => {
                    self.inputs.extend(since.map(|_| Input::Command(Command::CloseHelp)));
                    self.state = State::Ground;
                }
                // The end of the sequence was lost, and must not take the next key with it.
                State::Sequence if byte <= b' ' || byte == b'q' => (self.parser, self.state) = Default::default(),
                State::Sequence | State::Ground => {}
            }
            if byte == ESCAPE {
                self.state = State::Escape(Some(now));
                continue;
            }
            self.parser.parse(&[byte], true);
            if let Some(event) = self.parser.pop() {
                self.state = State::Ground;
                match event {
                    Event::Csi(Csi::Cursor(Cursor::ActivePositionReport { .. })) => on_reply(Query::Cursor),
                    Event::Csi(Csi::Device(Device::DeviceAttributes(()))) => on_reply(Query::Fence),
                    Event::Key(key) => self.inputs.extend(meaning(key)),
                    Event::Mouse(mouse) => {
                        self.inputs.extend(self.mouse.actions(mouse).map(Command::Act).map(Input::Command))
                    }
                    _ => {}
                }
            }
        }
    }

    /// Takes an escape byte that has waited long enough for the Esc key, or says when it will have.
    pub fn settle_escape(&mut self, now: Duration, reply_due: bool) -> Option<Duration> {
        let State::Escape(Some(since)) = self.state else { return None };
        let deadline = since + ESCAPE_PATIENCE[usize::from(reply_due)];
        if now < deadline {
            return Some(deadline);
        }
        self.state = State::Escape(None);
        self.inputs.push_back(Input::Command(Command::CloseHelp));
        None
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
        KeyCode::Char('c' | '4') if control => Command::Quit,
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
    const ESC: Input = Input::Command(Command::CloseHelp);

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
}
