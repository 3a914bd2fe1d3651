//! The one table of keys, behind input, the help and the manual page.
//!
//! Digits, `[`, `;`, `R`, `c` and `A` to `D` stay unbound: they are what is left of a sequence that lost its start.

use termina::event::KeyCode::{self, BackTab, Char, End, Enter, Home, PageDown, PageUp, Tab};

use super::event::Command::{self, Act};
use crate::render::Side;
use crate::viewer::Action::*;
use crate::viewer::Unavailable;
use crate::widget::KeyNames;

/// In degrees. Twelve steps make a right angle.
const TURN: f64 = 7.5;
/// Four steps about double the size.
pub(super) const ZOOM: f64 = 1.2;
/// In heights of the picture: a little more than a row of an 80x24 terminal.
const PAN: f64 = 0.06;

/// The keys as the help spells them, what they do, and each key's command.
struct Row(&'static str, &'static str, &'static [(KeyCode, Command)]);

/// Arrows count as `hjkl`, and with shift as `HJKL`.
#[rustfmt::skip]
const GROUPS: &[(&str, &[Row])] = &[
    ("Program", &[
        Row("q, Ctrl-C", "quit", &[(Char('q'), Command::Quit)]),
        Row("?, Esc", "help", &[(Char('?'), Command::Help)]),
        Row("n p", "model: next, previous", &[(Char('n'), Command::Browse(1)), (Char('p'), Command::Browse(-1))]),
    ]),
    ("Camera", &[
        Row("hjkl, arrows", "turn: or drag", &[
            (Char('h'), Act(Yaw(-TURN))), (Char('l'), Act(Yaw(TURN))),
            (Char('k'), Act(Pitch(-TURN))), (Char('j'), Act(Pitch(TURN))),
        ]),
        Row("HJKL", "pan: or shift-arrows", &[
            (Char('H'), Act(Pan(-PAN, 0.0))), (Char('L'), Act(Pan(PAN, 0.0))),
            (Char('K'), Act(Pan(0.0, PAN))), (Char('J'), Act(Pan(0.0, -PAN))),
        ]),
        Row("+ -, wheel", "zoom", &[(Char('+'), Act(Zoom(ZOOM))), (Char('='), Act(Zoom(ZOOM))), (Char('-'), Act(Zoom(1.0 / ZOOM)))]),
        Row("z x", "roll", &[(Char('z'), Act(Roll(TURN))), (Char('x'), Act(Roll(-TURN)))]),
        Row("r", "reset", &[(Char('r'), Act(ResetCamera))]),
        Row("o", "ortho: or perspective", &[(Char('o'), Act(NextProjection))]),
        Row("F S T", "face: front, side, top", &[
            (Char('F'), Act(LookFrom(Side::Front))), (Char('S'), Act(LookFrom(Side::Right))), (Char('T'), Act(LookFrom(Side::Top))),
        ]),
        Row("t", "spin: on, off", &[(Char('t'), Act(ToggleTurntable))]),
        Row("u", "up axis", &[(Char('u'), Act(NextUpAxis))]),
    ]),
    ("Picture", &[
        Row("s", "style", &[(Char('s'), Act(NextLineStyle))]),
        Row("v", "view: fit, amiga", &[(Char('v'), Act(NextView))]),
        Row("w", "fit: subject, all", &[(Char('w'), Act(NextFit))]),
        Row("g P", "glyphs: or pixels", &[(Char('g'), Act(NextGlyphs)), (Char('P'), Command::TogglePixels)]),
    ]),
    ("Inspect", &[
        Row("d", "dimensions", &[(Char('d'), Act(ToggleDimensions))]),
        Row("X", "section: x, y, z, off", &[(Char('X'), Act(NextSection))]),
        Row("{ }", "move it", &[(Char('{'), Act(MoveSection(-1))), (Char('}'), Act(MoveSection(1)))]),
        Row("e", "defects", &[(Char('e'), Act(ToggleDefects))]),
        Row("i", "panel: health, parts", &[(Char('i'), Command::TogglePanel)]),
        Row("Tab", "part: shift for back", &[(Tab, Act(ChoosePart(1))), (BackTab, Act(ChoosePart(-1)))]),
        Row("Enter", "alone: or all again", &[(Enter, Act(ToggleAlone))]),
        Row("( )", "joint: of that part", &[(Char('('), Act(MoveJoint(-1))), (Char(')'), Act(MoveJoint(1)))]),
    ]),
    ("Motion", &[
        Row("space", "pause", &[(Char(' '), Act(TogglePause))]),
        Row(". ,", "step: on, back", &[(Char('.'), Act(StepOwnFrames(1))), (Char(','), Act(StepOwnFrames(-1)))]),
        Row("< >", "speed", &[(Char('<'), Act(Slower)), (Char('>'), Act(Faster))]),
        Row("a", "animation", &[(Char('a'), Act(NextClip))]),
        Row("Home End", "seek: to an end", &[(Home, Act(SeekTo(0.0))), (End, Act(SeekTo(1.0)))]),
        Row("PgUp PgDn", "skip: or click the bar", &[(PageUp, Act(SeekBy(-0.1))), (PageDown, Act(SeekBy(0.1)))]),
        Row("b", "bones", &[(Char('b'), Act(ToggleBones))]),
        Row("f", "follow", &[(Char('f'), Act(ToggleFollow))]),
    ]),
];

/// For the status bar, from the fullest to the barest.
pub(super) const HINTS: &[&str] = &[
    "arrows rotate  +/- zoom  space pause  ? help  q quit",
    "space pause  ? help  q quit",
    "? help  q quit",
    "? help",
];

/// The keys that the widgets mention.
pub(super) const KEY_NAMES: KeyNames =
    KeyNames { help: "?", fit: "w", select_part: "Tab", show_alone: "Enter", move_joint: "( )" };

/// Says why a key did nothing, in few enough words for a narrow status bar.
pub(super) fn explain(reason: Unavailable) -> &'static str {
    match reason {
        Unavailable::NoBones => "the model has no bones",
        Unavailable::NothingTravels => "nothing travels, so nothing to follow",
        Unavailable::NoClips => "the model has no clips",
        Unavailable::NoMotion => "there is no motion to seek in",
        Unavailable::NoSection => "there is no section: X cuts",
        Unavailable::NoJoints => "the model has no joints to move",
        Unavailable::NoPartSelected => "no part is chosen: Tab chooses",
        Unavailable::PartHasNoJoint => "this part has no joint to move",
        Unavailable::PartIsEmpty => "this part has nothing to draw",
    }
}

pub(super) fn command(key: KeyCode) -> Command {
    let mut bindings = GROUPS.iter().flat_map(|group| group.1).flat_map(|row| row.2);
    bindings.find(|binding| binding.0 == key).map_or(Command::Unbound, |binding| binding.1)
}

/// As [`Help`](crate::Help) takes them.
pub(super) fn help_rows() -> Vec<(&'static str, &'static str)> {
    let rows = |&(heading, rows): &(_, &'static [Row])| {
        [("", heading)].into_iter().chain(rows.iter().map(|row| (row.0, row.1)))
    };
    GROUPS.iter().flat_map(rows).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice_and_none_that_a_broken_reply_could_leave() {
        let keys =
            Vec::from_iter(GROUPS.iter().flat_map(|group| group.1).flat_map(|row| row.2).map(|binding| binding.0));
        assert!(keys.iter().all(|key| keys.iter().filter(|other| *other == key).count() == 1));
        assert!("0123456789[;RcABCD".chars().all(|letter| command(Char(letter)) == Command::Unbound));
    }
}
