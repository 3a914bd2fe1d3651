//! The shortest cursor move, among those that a VT100 knows. crossterm's commands always spell the long forms.

use ratatui::layout::Position;

/// One way to move along one axis.
#[derive(Clone, Copy)]
enum Step {
    Repeat(u8, u16),
    /// A control sequence with this final byte.
    Count(u8, u16),
    /// A carriage return, and then so many columns forward.
    Return(u16),
}

/// `blank` tells which cells before `to` in its row may be overwritten with spaces.
pub(super) fn write_move(from: Option<Position>, to: Position, blank: &[bool], out: &mut Vec<u8>) {
    if from == Some(to) {
        return;
    }
    let absolute = 3 + parameter_length(to.y + 1) + if to.x == 0 { 0 } else { 1 + parameter_length(to.x + 1) };
    if let Some(from) = from.filter(|from| from.y <= to.y) {
        let down = Step::Repeat(b'\n', to.y - from.y).or(Step::Count(b'B', to.y - from.y));
        let gap = from.x.abs_diff(to.x);
        let across = if to.x < from.x {
            Step::Repeat(b'\x08', gap).or(Step::Count(b'D', gap)).or(Step::Return(to.x))
        } else if gap < 4 && blank.get(from.x.into()..to.x.into()).is_some_and(|cells| !cells.contains(&false)) {
            Step::Repeat(b' ', gap)
        } else {
            Step::Count(b'C', gap)
        };
        if down.length() + across.length() < absolute {
            down.write(out);
            return across.write(out);
        }
    }
    out.extend_from_slice(b"\x1b[");
    write_parameter(to.y + 1, out);
    if to.x > 0 {
        out.push(b';');
        write_parameter(to.x + 1, out);
    }
    out.push(b'H');
}

impl Step {
    fn or(self, other: Self) -> Self {
        if other.length() < self.length() { other } else { self }
    }

    fn length(self) -> u32 {
        match self {
            Self::Repeat(_, times) => times.into(),
            Self::Count(_, 0) => 0,
            Self::Count(_, count) => 3 + parameter_length(count),
            Self::Return(column) => 1 + Self::Count(b'C', column).length(),
        }
    }

    fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Repeat(byte, times) => out.extend(std::iter::repeat_n(byte, times.into())),
            Self::Count(_, 0) => {}
            Self::Count(last, count) => {
                out.extend_from_slice(b"\x1b[");
                write_parameter(count, out);
                out.push(last);
            }
            Self::Return(column) => {
                out.push(b'\r');
                Self::Count(b'C', column).write(out);
            }
        }
    }
}

/// 1 is the default, and is left out.
fn parameter_length(value: u16) -> u32 {
    if value == 1 { 0 } else { value.ilog10() + 1 }
}

fn write_parameter(value: u16, out: &mut Vec<u8>) {
    out.extend((0..parameter_length(value)).rev().map(|place| b'0' + (value / 10u16.pow(place) % 10) as u8));
}
