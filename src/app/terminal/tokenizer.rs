//! Splits the terminal's input into single bytes and whole escape sequences, following ECMA-48.
//!
//! It is a state machine that takes one byte at a time, because a slow link can split a sequence anywhere.

use std::time::Duration;

pub(super) const ESCAPE: u8 = 0x1b;
const CTRL_C: u8 = 0x03;
const BELL: u8 = 0x07;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// Longer sequences are truncated, which bounds memory. The keys and replies that the player uses are much shorter.
const MAX_SEQUENCE_LENGTH: usize = 128;
/// An escape byte is the Esc key if nothing follows it for this long, which is too short for a user to mind.
const ESCAPE_TIMEOUT: Duration = Duration::from_millis(50);
/// While a reply is due, an escape byte is probably its start, so the wait allows for a slow link.
const ESCAPE_TIMEOUT_WITH_REPLY_DUE: Duration = Duration::from_millis(1500);
/// After this much silence, the end of a paste or a string is assumed to be lost. A shorter time would turn the rest of
/// a delayed paste into keys, and a longer one would ignore the keyboard for longer.
const SEQUENCE_TIMEOUT: Duration = Duration::from_millis(1500);

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// No sequence has begun.
    #[default]
    Ground,
    /// The last byte was an escape.
    Escape,
    /// The escape byte has been reported as the Esc key, but what follows may still be the rest of a reply.
    EscapeReported,
    /// The input is inside a control sequence, which starts with `ESC [`.
    Csi,
    /// The input follows `ESC O`. Konsole and old xterms put a key's modifiers before its final byte: `ESC O 2 P`.
    Ss3,
    /// A known number of bytes remain: one in a function key of the Linux console, or three in an X10 mouse report.
    FixedLength { remaining: u8 },
    /// The last two bytes either begin a string or were a key with Alt. In a reply, a digit or one of `G>!` is next.
    StringStart,
    /// The input is inside an OSC, DCS or APC string.
    String,
    /// The last byte was an escape inside a string, which may begin the terminator `ESC \`.
    StringEscape,
    /// The input is inside a bracketed paste, and its last `matched` bytes are the start of [`PASTE_END`].
    Paste { matched: usize },
}

impl State {
    /// Whether this state would swallow keys if the end of its sequence were lost.
    fn can_swallow_keys(self) -> bool {
        matches!(self, Self::String | Self::StringEscape | Self::Paste { .. } | Self::FixedLength { .. } | Self::Ss3)
    }
}

/// Splits a stream into tokens, each of which is a single byte or a whole sequence. Pasted text is dropped.
pub(super) struct Tokenizer {
    state: State,
    token: Vec<u8>,
    last_byte_at: Duration,
}

impl Default for Tokenizer {
    fn default() -> Self {
        Self { state: State::Ground, token: Vec::with_capacity(MAX_SEQUENCE_LENGTH), last_byte_at: Duration::ZERO }
    }
}

impl Tokenizer {
    /// Takes the next byte, and calls `emit` for each token that it completes.
    pub fn feed(&mut self, byte: u8, now: Duration, emit: &mut impl FnMut(&[u8])) {
        let has_timed_out = now > self.last_byte_at + SEQUENCE_TIMEOUT;
        self.last_byte_at = now;
        self.state = match self.state {
            state if state.can_swallow_keys() && (has_timed_out || byte == CTRL_C) => self.start_token(byte, emit),
            State::Ground => self.start_token(byte, emit),

            State::Escape | State::EscapeReported if byte == b'[' => self.push(byte, State::Csi),
            State::Escape | State::EscapeReported if byte == b'O' => self.push(byte, State::Ss3),
            State::Escape if b"]P_".contains(&byte) => self.push(byte, State::StringStart),
            // `P` is left out here, because it is a key of its own and no reply that is asked for begins with it.
            State::EscapeReported if b"]_".contains(&byte) => self.push(byte, State::StringStart),
            State::Escape => {
                emit(&[ESCAPE]);
                self.start_token(byte, emit)
            }
            State::EscapeReported => self.start_token(byte, emit),

            State::Csi => self.continue_csi(byte, emit),
            State::Ss3 if byte.is_ascii_digit() || byte == b';' => self.push(byte, State::Ss3),
            State::FixedLength { .. } | State::Ss3 if byte == ESCAPE => self.start_token(byte, emit),
            State::FixedLength { remaining } if remaining > 1 => {
                self.push(byte, State::FixedLength { remaining: remaining - 1 })
            }
            State::FixedLength { .. } | State::Ss3 => self.finish_token(byte, emit),

            State::StringStart if byte.is_ascii_digit() || b"G>!".contains(&byte) => self.push(byte, State::String),
            State::StringStart => self.start_token(byte, emit),
            State::String if byte == ESCAPE => State::StringEscape,
            State::String if byte == BELL => self.finish_token(byte, emit),
            State::String => self.push(byte, State::String),
            State::StringEscape if byte == b'\\' => self.finish_token(byte, emit),
            // The string has no terminator, and the escape byte began a new sequence.
            State::StringEscape => {
                self.state = self.start_token(ESCAPE, emit);
                return self.feed(byte, now, emit);
            }

            State::Paste { matched } if byte != PASTE_END[matched] => {
                State::Paste { matched: usize::from(byte == ESCAPE) }
            }
            State::Paste { matched } if matched + 1 < PASTE_END.len() => State::Paste { matched: matched + 1 },
            State::Paste { .. } => State::Ground,
        };
    }

    fn continue_csi(&mut self, byte: u8, emit: &mut impl FnMut(&[u8])) -> State {
        let follows_introducer = self.token.len() == 2;
        match byte {
            // This begins an X10 mouse report.
            b'M' if follows_introducer => self.push(byte, State::FixedLength { remaining: 3 }),
            // The Linux console's function keys have a second bracket.
            b'[' if follows_introducer => self.push(byte, State::FixedLength { remaining: 1 }),
            // No expected sequence has these bytes. Its end was lost, and the next key, such as `q`, must still work.
            ..=b' ' | b'q' | 0x7f.. => self.start_token(byte, emit),
            // These are parameter bytes and intermediate bytes.
            b'!'..=b'?' => self.push(byte, State::Csi),
            _ => self.finish_token(byte, emit),
        }
    }

    /// Discards any unfinished token, and starts a new one with `byte`.
    fn start_token(&mut self, byte: u8, emit: &mut impl FnMut(&[u8])) -> State {
        self.token.clear();
        if byte == ESCAPE { self.push(byte, State::Escape) } else { self.finish_token(byte, emit) }
    }

    /// Appends `byte` to the token, and returns `next`.
    fn push(&mut self, byte: u8, next: State) -> State {
        self.token.truncate(MAX_SEQUENCE_LENGTH - 1);
        self.token.push(byte);
        next
    }

    fn finish_token(&mut self, byte: u8, emit: &mut impl FnMut(&[u8])) -> State {
        self.push(byte, State::Ground);
        if self.token == PASTE_START {
            return State::Paste { matched: 0 };
        }
        emit(&self.token);
        State::Ground
    }

    /// If the last byte was a lone escape, returns the time from which it counts as the Esc key.
    pub fn escape_deadline(&self, is_reply_due: bool) -> Option<Duration> {
        let timeout = if is_reply_due { ESCAPE_TIMEOUT_WITH_REPLY_DUE } else { ESCAPE_TIMEOUT };
        (self.state == State::Escape).then(|| self.last_byte_at + timeout)
    }

    /// Records that the caller has treated the lone escape byte as the Esc key.
    pub fn mark_escape_reported(&mut self) {
        self.state = State::EscapeReported;
    }
}
