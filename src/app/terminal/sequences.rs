//! Where a sequence from the terminal begins and ends, after ECMA-48. A slow link can split one anywhere.

use std::time::Duration;

const ESCAPE: u8 = 0x1b;
const CTRL_C: u8 = 0x03;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// Only so much of a sequence is kept.
const LONGEST: usize = 128;
/// How long an escape byte must stand alone to be the Esc key, without and with a reply on its way.
const ESCAPE_PATIENCE: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(1500)];
/// After this much silence, the end of a paste or a string has been lost.
const PATIENCE: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Ground,
    Escape,
    /// The escape byte has been taken for the key, but what follows may yet be the rest of a reply.
    EscapeGiven,
    Control,
    /// After SS3. Konsole and old xterms put a key's modifiers before its final byte, as in `ESC O 2 P`.
    SingleShift,
    /// So many bytes to go: one in a function key of the Linux console, or three in a mouse report of the X10 kind.
    Counted(u8),
    /// After what begins a string, unless it was a key with Alt. Replies go on with a digit or one of a few signs.
    TextStart,
    /// An OSC, DCS or APC string, and whether its last byte was an escape.
    Text(bool),
    /// How much of the paste's end has just come.
    Paste(usize),
}

/// Cuts a stream into single bytes and whole sequences. Pasted text is dropped.
pub(super) struct Sequences {
    state: State,
    bytes: Vec<u8>,
    last_byte_at: Duration,
}

impl Default for Sequences {
    fn default() -> Self {
        Self { state: State::Ground, bytes: Vec::with_capacity(LONGEST), last_byte_at: Duration::ZERO }
    }
}

impl Sequences {
    pub fn feed(&mut self, byte: u8, now: Duration, found: &mut impl FnMut(&[u8])) {
        let has_lapsed = now > std::mem::replace(&mut self.last_byte_at, now) + PATIENCE;
        self.state = match self.state {
            State::Text(_) | State::Paste(_) | State::Counted(_) | State::SingleShift
                if has_lapsed || byte == CTRL_C =>
            {
                self.begin(byte, found)
            }
            State::Ground => self.begin(byte, found),
            State::Escape | State::EscapeGiven if byte == b'[' => self.keep(byte, State::Control),
            State::Escape | State::EscapeGiven if byte == b'O' => self.keep(byte, State::SingleShift),
            State::Escape if b"]P_".contains(&byte) => self.keep(byte, State::TextStart),
            State::TextStart if byte.is_ascii_digit() || b"G>!".contains(&byte) => self.keep(byte, State::Text(false)),
            State::TextStart => self.begin(byte, found),
            State::Escape => {
                found(&[ESCAPE]);
                self.begin(byte, found)
            }
            State::EscapeGiven => self.begin(byte, found),
            State::Control if byte == b'M' && self.bytes.len() == 2 => self.keep(byte, State::Counted(3)),
            // The Linux console's function keys have a second bracket.
            State::Control if byte == b'[' && self.bytes.len() == 2 => self.keep(byte, State::Counted(1)),
            // The end of the sequence was lost, and must not take the next key with it.
            State::Control if byte <= b' ' || byte == b'q' || byte > b'~' => self.begin(byte, found),
            State::Control if byte < b'@' => self.keep(byte, State::Control),
            State::SingleShift if byte.is_ascii_digit() || byte == b';' => self.keep(byte, State::SingleShift),
            State::Counted(_) | State::SingleShift if byte == ESCAPE => self.begin(byte, found),
            State::Counted(left @ 2..) => self.keep(byte, State::Counted(left - 1)),
            State::Control | State::Counted(_) | State::SingleShift => self.end(byte, found),
            State::Text(false) if byte == ESCAPE => State::Text(true),
            State::Text(false) if byte != 0x07 => self.keep(byte, State::Text(false)),
            State::Text(true) if byte != b'\\' => {
                self.state = self.begin(ESCAPE, found);
                return self.feed(byte, now, found);
            }
            State::Text(_) => self.end(byte, found),
            State::Paste(seen) if byte != PASTE_END[seen] => State::Paste(usize::from(byte == ESCAPE)),
            State::Paste(seen) if seen + 1 < PASTE_END.len() => State::Paste(seen + 1),
            State::Paste(_) => State::Ground,
        };
    }

    fn begin(&mut self, byte: u8, found: &mut impl FnMut(&[u8])) -> State {
        self.bytes.clear();
        if byte == ESCAPE { self.keep(byte, State::Escape) } else { self.end(byte, found) }
    }

    fn keep(&mut self, byte: u8, next: State) -> State {
        self.bytes.truncate(LONGEST - 1);
        self.bytes.push(byte);
        next
    }

    fn end(&mut self, byte: u8, found: &mut impl FnMut(&[u8])) -> State {
        self.keep(byte, State::Ground);
        if self.bytes == PASTE_START {
            return State::Paste(0);
        }
        found(&self.bytes);
        State::Ground
    }

    /// When a lone escape byte will have waited long enough to be the Esc key.
    pub fn escape_deadline(&self, reply_due: bool) -> Option<Duration> {
        (self.state == State::Escape).then(|| self.last_byte_at + ESCAPE_PATIENCE[usize::from(reply_due)])
    }

    pub fn take_escape_for_key(&mut self) {
        self.state = State::EscapeGiven;
    }
}
