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

/// A row of the help.
struct Row {
    /// The keys as the help spells them.
    keys: &'static str,
    meaning: &'static str,
    bindings: &'static [(KeyCode, Command)],
}

const fn row(keys: &'static str, meaning: &'static str, bindings: &'static [(KeyCode, Command)]) -> Row {
    Row { keys, meaning, bindings }
}

/// The arrows count as `hjkl`, and with shift as `HJKL`. The meanings are short enough for two columns at 80x24.
#[rustfmt::skip]
const GROUPS: &[(&str, &[Row])] = &[
    ("General", &[
        row("E", "Explain how this is drawn", &[(Char('E'), Command::Explain)]),
        row("n p", "Next or previous model", &[(Char('n'), Command::Browse(1)), (Char('p'), Command::Browse(-1))]),
        row("/", "Find a file, part or clip", &[(Char('/'), Command::Find)]),
        row("?", "Show this help (Esc closes)", &[(Char('?'), Command::Help)]),
        row("q", "Quit", &[(Char('q'), Command::Quit)]),
    ]),
    ("Camera", &[
        row("arrows", "Rotate (or hjkl, or drag)", &[
            (Char('h'), Act(Yaw(-TURN))), (Char('l'), Act(Yaw(TURN))),
            (Char('k'), Act(Pitch(-TURN))), (Char('j'), Act(Pitch(TURN))),
        ]),
        row("HJKL", "Pan (or shift and arrows)", &[
            (Char('H'), Act(Pan(-PAN, 0.0))), (Char('L'), Act(Pan(PAN, 0.0))),
            (Char('K'), Act(Pan(0.0, PAN))), (Char('J'), Act(Pan(0.0, -PAN))),
        ]),
        row("+ -", "Zoom (or use the wheel)", &[
            (Char('+'), Act(Zoom(ZOOM))), (Char('='), Act(Zoom(ZOOM))), (Char('-'), Act(Zoom(1.0 / ZOOM))),
        ]),
        row("z x", "Roll left or right", &[(Char('z'), Act(Roll(TURN))), (Char('x'), Act(Roll(-TURN)))]),
        row("F S T", "View the front, side or top", &[
            (Char('F'), Act(LookFrom(Side::Front))), (Char('S'), Act(LookFrom(Side::Right))), (Char('T'), Act(LookFrom(Side::Top))),
        ]),
        row("o", "Orthographic or perspective", &[(Char('o'), Act(NextProjection))]),
        row("t", "Start or stop the turntable", &[(Char('t'), Act(ToggleTurntable))]),
        row("u", "Change the up axis", &[(Char('u'), Act(NextUpAxis))]),
        row("r", "Reset the camera", &[(Char('r'), Act(ResetCamera))]),
    ]),
    ("Picture", &[
        row("s", "Change the drawing style", &[(Char('s'), Act(NextLineStyle))]),
        row("#", "Colour by the next field", &[(Char('#'), Command::NextColor)]),
        row("v", "Show the Amiga's screen", &[(Char('v'), Act(NextView))]),
        row("w", "Include outliers in the fit", &[(Char('w'), Act(NextFit))]),
        row("g", "Change the glyphs", &[(Char('g'), Act(NextGlyphs))]),
        row("P", "Show pixels, not glyphs", &[(Char('P'), Command::TogglePixels)]),
    ]),
    ("Motion", &[
        row("space", "Pause or resume", &[(Char(' '), Act(TogglePause))]),
        row(", .", "Step back or forward", &[(Char('.'), Act(StepOwnFrames(1))), (Char(','), Act(StepOwnFrames(-1)))]),
        row("< >", "Play slower or faster", &[(Char('<'), Act(Slower)), (Char('>'), Act(Faster))]),
        row("a", "Play the next clip", &[(Char('a'), Act(NextClip))]),
        row("Home", "Go to the start", &[(Home, Act(SeekTo(0.0)))]),
        row("End", "Go to the end", &[(End, Act(SeekTo(1.0)))]),
        row("PgUp", "Skip back (PgDn: forward)", &[(PageUp, Act(SeekBy(-0.1))), (PageDown, Act(SeekBy(0.1)))]),
        row("b", "Show bones or link frames", &[(Char('b'), Act(ToggleBones))]),
        row("f", "Follow the moving figure", &[(Char('f'), Act(ToggleFollow))]),
        row("y", "Trace the selected part", &[(Char('y'), Command::ToggleTrail)]),
    ]),
    ("Inspection", &[
        row("i", "Show facts, health and parts", &[(Char('i'), Command::TogglePanel)]),
        row("d", "Show the dimensions", &[(Char('d'), Act(ToggleDimensions))]),
        row("m", "Measure with a cursor", &[(Char('m'), Command::Measure)]),
        row("Z", "Zoom to a part or defect", &[(Char('Z'), Command::FrameDetail)]),
        row("X", "Cut a section on x, y or z", &[(Char('X'), Act(NextSection))]),
        row("{ }", "Move the section", &[(Char('{'), Act(MoveSection(-1))), (Char('}'), Act(MoveSection(1)))]),
        row("e", "Mark the faulty edges", &[(Char('e'), Act(ToggleDefects))]),
        row("Tab", "Select the next part", &[(Tab, Act(ChoosePart(1))), (BackTab, Act(ChoosePart(-1)))]),
        row("Enter", "Show only the selected part", &[(Enter, Act(ToggleAlone))]),
        row("V", "Show the collision geometry", &[(Char('V'), Command::NextGeometry)]),
        row("( )", "Move the selected joint", &[(Char('('), Act(MoveJoint(-1))), (Char(')'), Act(MoveJoint(1)))]),
    ]),
];

/// The status bar's hints, from the fullest to the barest.
pub(super) fn hints(offers_explanation: bool, is_paused: bool) -> &'static [&'static str] {
    macro_rules! with_space_key {
        ($space:literal) => {
            if offers_explanation {
                &[
                    concat!("E explain  arrows rotate  ", $space, "  ? help  q quit"),
                    concat!("E explain  ", $space, "  ? help  q quit"),
                    "E explain  ? help  q quit",
                    "E explain  ? help",
                    "? help",
                ]
            } else {
                &[
                    concat!("arrows rotate  +/- zoom  ", $space, "  ? help  q quit"),
                    concat!($space, "  ? help  q quit"),
                    "? help  q quit",
                    "? help",
                ]
            }
        };
    }
    if is_paused { with_space_key!("space play") } else { with_space_key!("space pause") }
}

/// For the status bar while measuring, when the arrows move the cursor.
pub(super) const MEASURING_HINTS: &[&str] =
    &["hjkl rotate  +/- zoom  Esc leave  ? help", "Esc leave  ? help", "? help"];

/// The keys that the widgets mention.
pub(super) const KEY_NAMES: KeyNames = KeyNames {
    fit: "w",
    select_part: "Tab",
    show_alone: "Enter",
    next_clip: "a",
    next_field: "#",
    move_joint: "( and )",
};

pub(super) const TRAIL_NEEDS_A_LOG: &str = "a trail needs a log, not a live stream";

/// Says why a key did nothing, in few enough words for a narrow status bar.
pub(super) fn reason_in_words(reason: Unavailable) -> &'static str {
    match reason {
        Unavailable::NoBones => "the model has no bones",
        Unavailable::NothingTravels => "there is nothing to follow",
        Unavailable::NoClips => "the model has no clips",
        Unavailable::NoMotion => "there is no motion to seek in",
        Unavailable::NoSection => "there is no section: X cuts one",
        Unavailable::NoJoints => "the model has no joints to move",
        Unavailable::NoPartSelected => "no part is selected: Tab selects",
        Unavailable::PartHasNoJoint => "this part has no joint to move",
        Unavailable::JointIsDriven => "--joints drives this joint",
        Unavailable::PartIsEmpty => "this part has nothing to draw",
    }
}

fn bindings() -> impl Iterator<Item = (KeyCode, Command)> {
    GROUPS.iter().flat_map(|(_, rows)| *rows).flat_map(|row| row.bindings).copied()
}

pub(super) fn command(key: KeyCode) -> Command {
    bindings().find(|&(bound, _)| bound == key).map_or(Command::Unbound, |(_, command)| command)
}

/// The rows whose command `applies`, under their headings, as [`Help`](crate::Help) takes them.
pub(super) fn help_rows(applies: impl Fn(Command) -> bool) -> Vec<(&'static str, &'static str)> {
    let mut rows = Vec::new();
    for &(heading, group) in GROUPS {
        rows.push(("", heading));
        let shown = group.iter().filter(|row| row.bindings.iter().any(|&(_, command)| applies(command)));
        rows.extend(shown.map(|row| (row.keys, row.meaning)));
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice_and_none_that_a_broken_reply_could_leave() {
        let keys: Vec<_> = bindings().map(|(key, _)| key).collect();
        assert!(keys.iter().all(|key| keys.iter().filter(|other| *other == key).count() == 1));
        assert!("0123456789[;RcABCD".chars().all(|letter| command(Char(letter)) == Command::Unbound));
    }
}
