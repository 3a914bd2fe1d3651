//! Pointing at a model in the player: the cursor, the wheel, clicks and `Z`.

use crate::support::Folder;
use crate::support::picture::{braille_dots, extent};
use crate::support::player::play;
use crate::support::pty::Terminal;
use crate::support::samples::block;

/// Two blocks side by side, from x = 0 to 10 and from 20 to 40. Both are 10 high, and they are 4 and 6 deep.
fn two_blocks() -> Folder {
    let both = block([0.0; 3], [10.0, 10.0, 4.0]).and(block([20.0, 0.0, 0.0], [40.0, 10.0, 6.0])).obj();
    let mut lines: Vec<&str> = both.lines().collect();
    let first_face = lines.iter().position(|line| line.starts_with("f ")).unwrap();
    lines.insert(first_face + 6, "o wide");
    lines.insert(first_face, "o narrow");
    Folder::with("blocks.obj", lines.join("\n"))
}

/// From the front, the blocks fill the 80 columns, so that a unit is two columns or one row.
fn play_from_front(folder: &Folder, flags: &str) -> Terminal {
    let mut terminal = play(&format!("{} --from front {flags}", folder.path("blocks.obj").display()));
    terminal.until_shown("blocks.obj");
    terminal
}

/// A report of the mouse in SGR form. Columns and rows count from 0.
fn mouse(button: u8, column: u16, row: u16, last: char) -> String {
    format!("\x1b[<{button};{};{}{last}", column + 1, row + 1)
}

fn click(column: u16, row: u16) -> String {
    mouse(0, column, row, 'M') + &mouse(0, column, row, 'm')
}

fn hover(column: u16, row: u16) -> String {
    mouse(35, column, row, 'M')
}

#[test]
fn the_cursor_gives_a_thickness_and_two_picks_give_a_distance_that_stays() {
    let folder = two_blocks();
    let mut terminal = play_from_front(&folder, "");
    terminal.press("m");
    terminal.until_shown("picks a point");
    terminal.press("\x1b[1;2C\x1b[1;2C");
    terminal.until_shown("surface  thickness 6");
    terminal.until_shown("part: wide");
    terminal.press(hover(10, 10));
    terminal.until_shown("thickness 4");

    terminal.press(click(20, 5) + &click(40, 15));
    terminal.until_shown("corner  at 20, 0, 6");
    terminal.until_shown("distance 14.283  dx 10  dy 10  dz 2");
    terminal.press("mhh");
    terminal.until("the line's label alone", |terminal| {
        terminal.screen().contains("14.28") && !terminal.screen().contains("dx")
    });
    terminal.press("mq");
    assert!(terminal.until_exit().success());
    terminal.assert_restored();
}

#[test]
fn a_click_selects_a_part_and_a_key_frames_it() {
    let folder = two_blocks();
    let mut terminal = play_from_front(&folder, "");
    terminal.press(click(10, 11));
    terminal.until_shown("part: narrow");
    terminal.press("Z");
    terminal.until("the narrow block in the middle", |terminal| {
        let dots = braille_dots(&terminal.screen());
        dots.iter().any(|&(x, y)| (78..82).contains(&x) && (44..48).contains(&y)) && extent(&dots)[0] > 30
    });
    terminal.press(click(1, 1));
    terminal.until("no selection", |terminal| !terminal.screen().contains("part:"));
}

#[test]
fn the_wheel_keeps_the_corner_under_the_pointer_in_any_projection() {
    for projection in ["ortho", "perspective"] {
        let folder = two_blocks();
        let mut terminal = play_from_front(&folder, &format!("--projection {projection}"));
        let top_right_corner = |terminal: &Terminal| {
            let narrow_block = braille_dots(&terminal.screen()).into_iter().filter(|dot| dot.0 < 60);
            narrow_block.max_by_key(|&(x, y)| x - y).unwrap()
        };
        let (x, y) = top_right_corner(&terminal);
        // The pointer is beyond that corner, which is then the nearest thing to it.
        terminal.press(mouse(64, x as u16 / 2 + 2, y as u16 / 4 - 1, 'M').repeat(9));
        terminal.until(projection, |terminal| {
            let [left, _, right, bottom] = extent(&braille_dots(&terminal.screen()));
            let (new_x, new_y) = top_right_corner(terminal);
            // At five times the size, only two edges of the narrow block are left in the window.
            left == 0 && right < 60 && bottom > 88 && new_x.abs_diff(x) <= 5 && new_y.abs_diff(y) <= 5
        });
    }
}

#[test]
fn the_prompt_takes_a_coordinate_for_the_section_and_its_step_follows_the_zoom() {
    let folder = two_blocks();
    let mut terminal = play_from_front(&folder, "");
    terminal.press("/x=25\r");
    terminal.until_shown("cut x=25 ");
    terminal.press("}");
    terminal.until_shown("cut x=25.5 ");
    terminal.press("+".repeat(12) + "}");
    terminal.until_shown("cut x=25.55 ");
}

#[test]
fn an_orthographic_view_with_dimensions_has_a_true_scale_bar() {
    let folder = two_blocks();
    let screen = folder.text("render blocks.obj --from front --dimensions");
    let first_row = screen.lines().next().unwrap();
    let length: f64 = first_row.split_whitespace().last().unwrap().parse().unwrap();
    let [bar_start, _, bar_end, _] = extent(&braille_dots(first_row));
    let middle_row = braille_dots(&screen).into_iter().filter(|dot| dot.1 == 34).map(|dot| dot.0);
    let edges = Vec::from_iter(std::collections::BTreeSet::from_iter(middle_row));
    let dots_per_unit = f64::from(edges[3] - edges[0]) / 40.0;
    assert!((f64::from(bar_end - bar_start) - length * dots_per_unit).abs() <= 1.5, "{screen}");
    assert!(!folder.text("render blocks.obj --dimensions").lines().next().unwrap().contains(char::is_numeric));
}

/// These are the steps of the walk-through in the manual.
#[test]
fn the_plates_holes_and_the_cavitys_walls_are_measured_by_keys_and_by_mouse() {
    let [up, right, long_right] = ["\x1b[A", "\x1b[C", "\x1b[1;2C"];
    let by_keys = [
        up.repeat(7),
        format!("\r{}{}\r", long_right.repeat(4), right.repeat(3)),
        up.repeat(8),
        "\x1b[B".repeat(8) + &right.repeat(20),
    ];
    let by_mouse = [hover(40, 3), click(40, 3) + &click(63, 3), hover(40, 2), hover(60, 10)];
    for steps in [by_keys, by_mouse] {
        let mut terminal = play("tests/data/plate-six-holes.stl --from top");
        terminal.until_shown("plate-six-holes.stl");
        terminal.press("m");
        terminal.until_shown("surface  thickness 3");
        terminal.press(&steps[0]);
        terminal.until_shown("centre  diameter 3.2");
        terminal.press(&steps[1]);
        terminal.until_shown("distance 45  dx 45  dy 0  dz 0");

        let mut terminal = play("tests/data/hidden-cavity.stl --section x --from right");
        terminal.until_shown("hidden-cavity.stl");
        terminal.press("m");
        terminal.until_shown("picks a point");
        terminal.press(&steps[2]);
        terminal.until_shown("thickness 5 ");
        terminal.press(&steps[3]);
        terminal.until_shown("thickness 10 ");
    }
}
