//! The pictures of the bird and the crane, against those recorded from the original's routines.

use crate::support::picture::{braille_dots, braille_frames, extent, pieces, plane_dots, planes};
use crate::support::{run, succeeded, text};

fn check_planes(model: &str, recorded: &str) {
    let rows: Vec<_> = recorded.lines().skip(1).collect();
    let pbm = succeeded(run(&format!("render {model} --view amiga --format pbm --frames {}", rows.len())));
    let lit = |plane: &[u8]| plane.iter().map(|byte| byte.count_ones()).sum::<u32>();
    let describe = |(frame, plane)| format!("{frame}\t{}\t{:08x}", lit(plane), crc32fast::hash(plane));
    assert_eq!(planes(&pbm).into_iter().enumerate().map(describe).collect::<Vec<_>>(), rows);
}

#[test]
fn all_1800_bitplanes_are_the_originals() {
    check_planes("bird", include_str!("../data/planes.tsv"));
}

#[test]
fn the_crane_crosses_the_screens_edges_exactly() {
    check_planes("tests/data/crane.toml", include_str!("../data/crane-planes.tsv"));
}

#[test]
fn the_amiga_view_at_160x64_is_one_dot_a_pixel() {
    let pbm = succeeded(run("render --view amiga --start 77 --format pbm"));
    assert_eq!(braille_dots(&text("render --view amiga --start 77 --size 160x64")), plane_dots(planes(&pbm)[0]));
}

#[test]
fn any_frame_is_reached_at_once() {
    assert_eq!(text("render --start 18446744073709551615"), text(&format!("render --start {}", u64::MAX % 1800)));
}

#[test]
fn the_fitted_bird_is_large_centred_whole_and_unbroken() {
    for (columns, rows) in [(40, 12), (80, 24), (60, 50), (200, 60)] {
        let frames = braille_frames(&text(&format!("render --size {columns}x{rows} --frames 1800")), rows as usize);
        let [left, top, right, bottom] = extent(frames.iter().flatten());
        let (width, height) = ((2 * columns).min(320), (4 * rows).min(256));
        assert!(100 * (right - left) >= 90 * width || 100 * (bottom - top) >= 90 * height, "{columns}x{rows}");
        assert!((left + right + 1 - 2 * columns).abs() <= 4 && (top + bottom + 1 - 4 * rows).abs() <= 4);
        // The body with its wings, and the head: a line that was cut or broken would leave more.
        assert!(frames.iter().step_by(7).all(|dots| pieces(dots).len() <= 2));
    }
}

#[test]
fn the_fitted_view_is_the_originals_at_one_scale_throughout() {
    let [fitted, original] =
        ["fit", "amiga"].map(|view| succeeded(run(&format!("render --view {view} --format pbm --frames 1800"))));
    let width = |plane: &[u8]| {
        let [left, _, right, _] = extent(&plane_dots(plane));
        f64::from(right - left)
    };
    let scale = 318.0 / (232.0 - 87.0);
    for (fitted, original) in planes(&fitted).into_iter().zip(planes(&original)).step_by(13) {
        // The original cuts each side toward the middle by up to a pixel.
        assert!((width(fitted) / scale - width(original)).abs() <= 2.0);
    }
}

#[test]
fn snapshots() {
    for (name, flags) in [
        ("first_frame", ""),
        ("wings_up_40x12", "--start 25 --size 40x12"),
        ("from_the_side_120x36", "--start 110 --size 120x36"),
        ("amiga_view", "--view amiga --start 60"),
        ("rotated", "--start 10 --yaw -40 --pitch 50 --roll 15"),
        ("walker", "walker --start 15"),
        ("windmill", "windmill"),
        ("ball", "ball --start 12"),
    ] {
        insta::assert_snapshot!(name, text(&format!("render {flags}")));
    }
}

#[test]
fn zoomed_lines_cross_all_four_edges() {
    let picture = text("render --start 30 --pitch 70 --zoom 5 --size 60x20");
    assert_eq!(extent(&braille_dots(&picture)), [0, 0, 119, 79]);
    insta::assert_snapshot!(picture);
}

#[test]
fn every_glyph_set_keeps_the_aspect() {
    let cells = |picture: &str| {
        let rows = (0..).zip(picture.lines());
        let lit: Vec<_> =
            rows.flat_map(|(y, row)| (0..).zip(row.chars()).filter(|c| c.1 != ' ').map(move |c| (c.0, y))).collect();
        extent(&lit)
    };
    for view in ["fit", "amiga"] {
        let picture = |glyphs: &str| text(&format!("render --start 60 --view {view} --glyphs {glyphs}"));
        for glyphs in ["octant", "sextant", "quadrant", "half", "ascii"] {
            let (found, expected) = (cells(&picture(glyphs)), cells(&picture("braille")));
            assert!(
                found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1),
                "{view} {glyphs}: {found:?} {expected:?}"
            );
        }
    }
    for glyphs in ["sextant", "quadrant", "half", "ascii"] {
        insta::assert_snapshot!(glyphs, text(&format!("render --glyphs {glyphs} --size 60x18")));
    }
}

#[test]
fn resolution_sets_the_bitmap() {
    assert!(succeeded(run("render --resolution 641x480 --format pbm")).starts_with(b"P4\n641 480\n"));
    let [left, _, right, _] = extent(&braille_dots(&text("render --resolution native --size 400x200 --start 60")));
    assert!(right - left > 400);
}

#[test]
fn wrong_usage_exits_2() {
    for line in
        ["--zoom 0", "--yaw nan", "--color nope", "--frames 0", "render --size 0x5", "--resolution 9999x1", "--fps -1"]
    {
        assert_eq!(run(line).status.code(), Some(2), "{line}");
    }
    assert!(text("--help").contains("bird, walker, windmill, ball"));
}
