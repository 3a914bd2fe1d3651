//! Encodes the shortest cursor move among those that a VT100 knows. crossterm's commands always use the long forms.

use ratatui::layout::Position;

const BACKSPACE: u8 = 0x08;
// These are the final bytes of the control sequences CUD, CUF and CUB.
const CURSOR_DOWN: u8 = b'B';
const CURSOR_FORWARD: u8 = b'C';
const CURSOR_BACK: u8 = b'D';
/// The length of a control sequence without parameters: `ESC [` and the final byte.
const CSI_LENGTH: u32 = 3;
/// Moving forward by a sequence with a count takes four bytes, so up to this many spaces are shorter.
const MAX_SPACES: u16 = 3;

/// One way to move along one axis.
#[derive(Clone, Copy)]
enum Step {
    /// A byte that is repeated a number of times.
    Repeat(u8, u16),
    /// A control sequence with a final byte and a count.
    Csi(u8, u16),
    /// A carriage return, followed by a move forward to this column.
    CarriageReturn(u16),
}

/// Appends a move to `to`. `from` is `None` if the cursor's position is unknown. `blank` tells which of the cells to
/// the left of `to` may be overwritten with spaces.
pub(super) fn write_move(from: Option<Position>, to: Position, blank: &[bool], out: &mut Vec<u8>) {
    if from == Some(to) {
        return;
    }
    if let Some(from) = from.filter(|from| from.y <= to.y) {
        let rows = to.y - from.y;
        let down = Step::Repeat(b'\n', rows).or_shorter(Step::Csi(CURSOR_DOWN, rows));
        let across = horizontal_step(from.x, to.x, blank);
        if down.length() + across.length() < absolute_move_length(to) {
            down.write(out);
            across.write(out);
            return;
        }
    }
    write_absolute_move(to, out);
}

fn horizontal_step(from: u16, to: u16, blank: &[bool]) -> Step {
    let distance = from.abs_diff(to);
    if to < from {
        Step::Repeat(BACKSPACE, distance)
            .or_shorter(Step::Csi(CURSOR_BACK, distance))
            .or_shorter(Step::CarriageReturn(to))
    } else if distance <= MAX_SPACES && blank.get(from.into()..to.into()).is_some_and(|cells| !cells.contains(&false)) {
        Step::Repeat(b' ', distance)
    } else {
        Step::Csi(CURSOR_FORWARD, distance)
    }
}

fn absolute_move_length(to: Position) -> u32 {
    let column_length = if to.x == 0 { 0 } else { 1 + parameter_length(to.x + 1) };
    CSI_LENGTH + parameter_length(to.y + 1) + column_length
}

fn write_absolute_move(to: Position, out: &mut Vec<u8>) {
    out.extend_from_slice(b"\x1b[");
    write_parameter(to.y + 1, out);
    if to.x > 0 {
        out.push(b';');
        write_parameter(to.x + 1, out);
    }
    out.push(b'H');
}

impl Step {
    fn or_shorter(self, other: Self) -> Self {
        if other.length() < self.length() { other } else { self }
    }

    fn length(self) -> u32 {
        match self {
            Self::Repeat(_, times) => times.into(),
            Self::Csi(_, 0) => 0,
            Self::Csi(_, count) => CSI_LENGTH + parameter_length(count),
            Self::CarriageReturn(column) => 1 + Self::Csi(CURSOR_FORWARD, column).length(),
        }
    }

    fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Repeat(byte, times) => out.extend(std::iter::repeat_n(byte, times.into())),
            Self::Csi(_, 0) => {}
            Self::Csi(final_byte, count) => {
                out.extend_from_slice(b"\x1b[");
                write_parameter(count, out);
                out.push(final_byte);
            }
            Self::CarriageReturn(column) => {
                out.push(b'\r');
                Self::Csi(CURSOR_FORWARD, column).write(out);
            }
        }
    }
}

/// Returns the number of digits to write. A parameter of 1 needs none, because that is the default.
fn parameter_length(value: u16) -> u32 {
    if value == 1 { 0 } else { value.ilog10() + 1 }
}

fn write_parameter(value: u16, out: &mut Vec<u8>) {
    out.extend((0..parameter_length(value)).rev().map(|place| b'0' + (value / 10u16.pow(place) % 10) as u8));
}
