//! What a new user meets first: the built-in scenes, the credits and the explanations.

use crate::support::clouds::pcd;
use crate::support::picture::braille_dots;
use crate::support::player::play;
use crate::support::{Folder, text};

#[test]
fn the_help_and_the_manual_page_credit_the_original_authors() {
    for line in ["--help", "man"] {
        let output = text(line);
        assert!(output.contains("Landspurg") && output.contains("tienne"), "{line}");
    }
    let manual = text("man");
    assert!(manual.contains(".SH DESCRIPTION") && manual.contains(".SH EXAMPLES"));
}

#[test]
fn with_no_model_named_the_next_and_previous_keys_go_through_the_built_in_scenes() {
    let mut terminal = play("");
    terminal.until_shown("bird (scene 1/4)");
    terminal.press("n");
    terminal.until_shown("walker (scene 2/4)");
    terminal.press("pp");
    terminal.until_shown("ball (scene 4/4)");
}

#[test]
fn a_style_that_changes_nothing_says_so() {
    let mut terminal = play("--style solid");
    terminal.until_shown("--style solid has no effect");
    terminal.press("+");
    terminal.until_shown("solid: no effect");
}

#[test]
fn every_page_of_the_explanation_is_printed_for_every_scene() {
    for scene in ["bird", "walker", "windmill", "ball"] {
        for page in ["tree", "arithmetic", "clipping", "dots", "buffers"] {
            let screen = text(&format!("render {scene} --explain={page} --start 7"));
            assert_eq!(screen.lines().count(), 24, "{screen}");
            assert!(screen.to_lowercase().contains(page) && !braille_dots(&screen).is_empty(), "{screen}");
        }
    }
}

#[test]
fn pages_that_show_the_bitmap_have_one_even_where_the_picture_is_hidden() {
    for page in ["dots", "buffers"] {
        let screen = text(&format!("render --explain={page} --size 59x24 --start 12"));
        assert!(!braille_dots(&screen).is_empty(), "{screen}");
    }
}

#[test]
fn ansi_output_has_the_colour_and_the_same_picture_as_text() {
    let folder = Folder::new();
    folder.text("render --color red -o banner.ans");
    let banner = std::fs::read_to_string(folder.path("banner.ans")).unwrap();
    assert_eq!(banner, text("render --color red --format ansi"));

    let mut parser = vt100::Parser::new(25.try_into().unwrap(), 80.try_into().unwrap(), 0);
    parser.process(banner.replace('\n', "\r\n").as_bytes());
    let dots = braille_dots(&text("render"));
    assert_eq!(braille_dots(&Vec::from_iter(parser.screen().rows(0, 80)).join("\n")), dots);
    for &(x, y) in &dots {
        assert_eq!(parser.screen().cell(y as u16 / 4, x as u16 / 2).unwrap().fgcolor(), vt100::Color::Idx(1));
    }
    assert_eq!(parser.screen().fgcolor(), vt100::Color::Default);
}

#[test]
fn missing_points_are_normal_only_in_an_organised_cloud() {
    let rows = b"0 0 1\n1 0 1\nnan nan nan\n1 1 2\n";
    let unorganised = String::from_utf8(pcd("FIELDS x y z\nSIZE 4 4 4\nTYPE F F F", 4, "ascii", rows)).unwrap();
    let organised = unorganised.replace("WIDTH 4", "WIDTH 2").replace("HEIGHT 1", "HEIGHT 2");
    let warning = |content: &str| Folder::with("scan.pcd", content).run("info scan.pcd").stderr;
    assert!(!warning(&unorganised).is_empty());
    assert_eq!(String::from_utf8(warning(&organised)).unwrap(), "");
}
