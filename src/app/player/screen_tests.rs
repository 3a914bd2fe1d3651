//! What each screen of the player looks like, and how its keys act.

use std::sync::mpsc;

use termina::event::KeyCode;

use super::Options;
use super::script::Script;
use crate::app::feed::{Position, Request};
use crate::app::keys;
use crate::model::Model;
use crate::test_support::meshes::Shape;
use crate::viewer::Viewer;

const SIZES: [(u16, u16); 3] = [(40, 12), (80, 24), (160, 48)];

/// Each screen's name, and the keys that lead to it.
const SCREENS: [(&str, &str); 9] = [
    ("status", ""),
    ("help", "?"),
    ("panel", "\t\t"),
    ("finder", "/w"),
    ("explain_tree", "E"),
    ("explain_arithmetic", "EE"),
    ("explain_clipping", "EEE"),
    ("explain_dots", "EEEE"),
    ("explain_buffers", "EEEEE"),
];

fn screen_after(keys: &str, (width, height): (u16, u16)) -> String {
    Script::typing(width, height, keys).play(Options::default()).last().to_owned()
}

fn status_bar(screen: &str) -> &str {
    screen.lines().last().unwrap()
}

#[test]
fn every_screen_at_three_sizes() {
    for (name, keys) in SCREENS {
        for size @ (width, height) in SIZES {
            insta::assert_snapshot!(format!("{name}_{width}x{height}"), screen_after(keys, size));
        }
    }
}

#[test]
fn every_screen_keeps_within_a_tiny_window() {
    for (name, keys) in SCREENS {
        for size @ (width, height) in [(1, 1), (2, 30), (9, 3), (100, 2)] {
            let screen = screen_after(keys, size);
            assert!(screen.lines().count() <= height.into(), "{name}:\n{screen}");
            assert!(screen.lines().all(|line| line.chars().count() <= width.into()), "{name}:\n{screen}");
        }
    }
}

#[test]
fn the_edge_of_the_amigas_screen_is_shown_and_the_view_is_named() {
    let screen = screen_after("v", (200, 70));
    assert!(screen.contains('┌') && screen.contains('┘'), "{screen}");
    assert!(status_bar(&screen).to_lowercase().contains("amiga"), "{screen}");
}

#[test]
fn the_help_pages_through_every_row_and_then_closes() {
    for size @ (width, height) in [(80, 24), (80, 20), (40, 12), (44, 7)] {
        let closed = screen_after("", size);
        let pages = (1..40).map(|presses| screen_after(&"?".repeat(presses), size));
        let pages: Vec<_> = pages.take_while(|screen| *screen != closed).collect();
        assert!((1..30).contains(&pages.len()), "{width}x{height} has {} pages", pages.len());

        let words = Vec::from_iter(pages.iter().flat_map(|page| page.split_whitespace())).join(" ");
        for row in ["E Explain how this is drawn", "space Pause or resume", "Landspurg", "Étienne", "part.stl"] {
            assert!(words.contains(row), "{width}x{height} lacks {row}");
        }
        let is_for_any_model = |command| "hH+zFotur".chars().any(|key| keys::command(KeyCode::Char(key)) == command);
        for (keys, meaning) in keys::help_rows(is_for_any_model).into_iter().filter(|(keys, _)| !keys.is_empty()) {
            assert!(words.contains(&format!("{keys} {meaning}")), "{width}x{height} lacks {keys} {meaning}");
        }
    }
}

#[test]
fn the_help_leaves_out_keys_that_cannot_act() {
    let help = screen_after("?", (160, 48));
    assert!(help.contains("Pause or resume"), "{help}");
    assert!(!help.contains("Play the next clip") && !help.contains("Mark the faulty edges"), "{help}");
}

#[test]
fn the_explanation_follows_the_step_keys_and_closes_after_its_last_page() {
    let tree_page = |keys| {
        let screen = screen_after(keys, (80, 24));
        let is_braille = |character: &char| ('⠀'..='⣿').contains(character);
        let above_the_bars = screen.lines().take(20).flat_map(str::chars);
        String::from_iter(above_the_bars.filter(|character| !is_braille(character) && *character != ' '))
    };
    assert_ne!(tree_page("E"), tree_page("E..."));
    assert_eq!(tree_page("E"), tree_page("E...,,,"));
    assert_eq!(screen_after("EEEEEE", (80, 24)), screen_after("", (80, 24)));
}

#[test]
fn the_status_bar_keeps_the_name_the_pause_and_the_help_beside_a_warning() {
    // At 40 columns the name gives way, so that the mark of the warning stays whole.
    for (width, shown_name) in [(40, "a-ve….obj"), (60, "a-very"), (80, "a-very")] {
        let name = "a-very-long-name-for-a-bracket-that-goes-on-and-on-and-on-revision-12.obj";
        let model = Model::from_reader(Shape::cube().obj().as_bytes(), name, &Default::default(), &Default::default());
        let options = Options { message: Some("a warning that is long ".repeat(8)), ..Options::default() };
        let script = Script::typing(width, 12, "").play_with(Viewer::new(model.unwrap()), options);
        let status = status_bar(script.last());
        assert!(
            [shown_name, "…", "warning (?)", "paused", "? help"].iter().all(|part| status.contains(part)),
            "{status}"
        );
    }
}

#[test]
fn the_finder_opens_one_of_ten_thousand_files() {
    let (feed, requests) = mpsc::channel();
    let names = (0..10_000).map(|number| format!("Step_{number:05}.ply")).collect();
    let position = Position { index: 0, count: 10_000 };
    Script::typing(80, 24, "/step 7312\n").play(Options { names, position, feed: Some(feed), ..Options::default() });
    assert!(matches!(Vec::from_iter(requests.try_iter())[..], [Request::Open(7312)]));
}

#[test]
fn the_finder_goes_to_a_time_or_a_frame() {
    // PAL has 49.92 fields a second, so frame 124 is still on show after 2.5 seconds.
    for (keys, frame) in [("/2.5s\n", 124), ("/frame 125\n", 125)] {
        let screen = screen_after(keys, (80, 24));
        assert!(status_bar(&screen).contains(&format!("paused at frame {frame}")), "{screen}");
    }
}

#[test]
fn a_terminals_reply_is_not_typed_into_the_finder() {
    assert_eq!(screen_after("/w[12;40R", (80, 24)), screen_after("/w", (80, 24)));
}

#[test]
fn a_step_back_from_the_start_is_the_last_frame_of_the_loop() {
    let screen = screen_after(",", (80, 24));
    assert!(status_bar(&screen).contains("paused at frame 1799"), "{screen}");
}

#[test]
fn a_narrow_screen_shows_the_whole_of_a_keys_message() {
    let screen = screen_after("n", (40, 12));
    assert!(screen.contains("there is no other model") && status_bar(&screen).contains("paused"), "{screen}");
}
