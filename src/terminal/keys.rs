//! What keys and the mouse mean.
//!
//! Digits, `[`, `;`, `R`, `c` and `A` to `D` stay unbound: they are what is left of a sequence that lost its start.

use termina::event::{KeyCode, KeyEvent, KeyEventKind, Modifiers, MouseButton, MouseEvent, MouseEventKind};

use super::input::Input;
use crate::Action;
use crate::player::session::Command;

const TURN: f64 = 7.5;
const ZOOM: f64 = 1.2;
const PAN: f64 = 0.06;
const DRAG_DEGREES_PER_COLUMN: f64 = 3.0;
const DRAG_PAN_PER_COLUMN: f64 = 0.02;

pub(super) fn meaning(key: KeyEvent) -> Option<Input> {
    let control = key.modifiers.contains(Modifiers::CONTROL);
    let arrow =
        |letter: char| if key.modifiers.contains(Modifiers::SHIFT) { letter.to_ascii_uppercase() } else { letter };
    let command = match key.code {
        _ if key.kind == KeyEventKind::Release => return None,
        KeyCode::Char('z') if control => return Some(Input::Suspend),
        KeyCode::Char('l') if control => return Some(Input::Repaint),
        // Ctrl-\ is the byte of Ctrl-4.
        KeyCode::Char('c' | '4') if control => Command::Quit,
        KeyCode::Char(letter) if !control => command(letter),
        KeyCode::Left => command(arrow('h')),
        KeyCode::Down => command(arrow('j')),
        KeyCode::Up => command(arrow('k')),
        KeyCode::Right => command(arrow('l')),
        _ => Command::Unbound,
    };
    Some(Input::Command(command))
}

fn command(letter: char) -> Command {
    Command::Act(match letter {
        'h' => Action::Yaw(-TURN),
        'l' => Action::Yaw(TURN),
        'k' => Action::Pitch(-TURN),
        'j' => Action::Pitch(TURN),
        'z' => Action::Roll(TURN),
        'x' => Action::Roll(-TURN),
        'H' => Action::Pan(-PAN, 0.0),
        'L' => Action::Pan(PAN, 0.0),
        'K' => Action::Pan(0.0, PAN),
        'J' => Action::Pan(0.0, -PAN),
        '+' | '=' => Action::Zoom(ZOOM),
        '-' => Action::Zoom(1.0 / ZOOM),
        'r' => Action::ResetCamera,
        ' ' => Action::TogglePause,
        '.' => Action::Step(1),
        ',' => Action::Step(-1),
        '>' => Action::Faster,
        '<' => Action::Slower,
        'v' => Action::NextView,
        's' => Action::NextLineStyle,
        'a' => Action::NextAnimation,
        'g' => Action::NextGlyphs,
        'n' => return Command::Browse(1),
        'p' => return Command::Browse(-1),
        '?' => return Command::ToggleHelp,
        'q' => return Command::Quit,
        _ => return Command::Unbound,
    })
}

/// Remembers where a drag has got to.
#[derive(Default)]
pub(super) struct Mouse(Option<(f64, f64)>);

impl Mouse {
    /// The left button rotates, the others pan, and the wheel zooms.
    pub fn actions(&mut self, event: MouseEvent) -> impl Iterator<Item = Action> + use<> {
        // A row is two columns tall.
        let at = (f64::from(event.column), 2.0 * f64::from(event.row));
        let (right, down) = self.0.replace(at).map_or((0.0, 0.0), |from| (at.0 - from.0, at.1 - from.1));
        let actions = match event.kind {
            MouseEventKind::ScrollUp => [Some(Action::Zoom(ZOOM)), None],
            MouseEventKind::ScrollDown => [Some(Action::Zoom(1.0 / ZOOM)), None],
            MouseEventKind::Drag(MouseButton::Left) => {
                [Action::Yaw(right * DRAG_DEGREES_PER_COLUMN), Action::Pitch(down * DRAG_DEGREES_PER_COLUMN)].map(Some)
            }
            MouseEventKind::Drag(_) => {
                [Some(Action::Pan(right * DRAG_PAN_PER_COLUMN, -down * DRAG_PAN_PER_COLUMN)), None]
            }
            _ => [None, None],
        };
        actions.into_iter().flatten()
    }
}
