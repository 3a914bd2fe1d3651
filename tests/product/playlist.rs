//! Several models, and files that change while they are shown.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;

use crate::support::meshes::Shape;
use crate::support::player::{play, until_picture};
use crate::support::pty::{Terminal, command};
use crate::support::{Folder, WIREBIRD};

#[test]
fn n_and_p_go_round_the_models_and_past_a_broken_one() {
    let folder = Folder::with("bad.obj", "f 1 2 3");
    let (cube, bad) = (folder.write("cube.obj", Shape::cube().obj()), folder.path("bad.obj"));
    let mut terminal = play(&format!("--paused {} {} ball", cube.display(), bad.display()));
    terminal.until_shown("cube.obj (file 1/3)");
    terminal.press("n");
    until_picture(&mut terminal, "ball");
    terminal.until_shown("bad.obj: line 1: index 3 is out of range");
    terminal.press("nss");
    until_picture(&mut terminal, &format!("{} --style hidden", cube.display()));
    terminal.press("p");
    terminal.until_shown("ball (file 3/3)");
    terminal.press("q");
    assert!(terminal.until_exit().success());
    assert!(terminal.screen().contains("bad.obj"), "the error is left on the screen");
}

#[test]
fn a_saved_file_is_reloaded_with_the_camera_kept_unless_it_is_broken() {
    let ring = Shape::torus(8, 4, 0.3).text_stl();
    let folder = Folder::with("ring.stl", &ring);
    let (part, cube) = (folder.write("part.stl", &ring), folder.write("cube.stl", Shape::cube().text_stl()));
    let mut terminal = play(&format!("--paused {}", part.display()));
    terminal.until_shown("part.stl");
    terminal.press("+");
    let like = |name: &str| format!("{} --zoom 1.2", folder.path(name).display());
    until_picture(&mut terminal, &like("ring.stl"));

    std::fs::copy(&cube, folder.path("new")).unwrap();
    std::fs::rename(folder.path("new"), &part).unwrap();
    until_picture(&mut terminal, &like("cube.stl"));
    let whole_facets = ring.rfind("facet normal").unwrap();
    for (length, message) in [(0, "is empty"), (120, "line 5"), (whole_facets, "still being written")] {
        folder.write("part.stl", &ring[..length]);
        terminal.until_shown(message);
        until_picture(&mut terminal, &like("cube.stl"));
    }
    folder.write("part.stl", &ring);
    until_picture(&mut terminal, &like("ring.stl"));
    terminal.until_shown("part.stl  auto");
}

#[test]
fn a_slow_load_shows_progress_and_ctrl_c_ends_it() {
    let folder = Folder::new();
    let pipe = fifo(&folder, "slow.obj");
    let mut terminal = play(&pipe);
    let mut writer = std::fs::File::create(&pipe).unwrap();
    writer.write_all(b"v 0 0 0\n").unwrap();
    terminal.until_shown("loading slow.obj");
    terminal.press("\x03");
    assert_eq!(terminal.until_exit().signal(), Some(2));
    assert!(terminal.has_its_first_settings() && !terminal.emulator.screen().hide_cursor());
}

#[test]
fn a_files_name_cannot_command_the_terminal() {
    let folder = Folder::new();
    let mut terminal = play(folder.write("a\x1b[31m.obj", Shape::cube().obj()).to_str().unwrap());
    terminal.until_shown("a\\u{1b}[31m.obj");
}

fn fifo(folder: &Folder, name: &str) -> String {
    assert!(std::process::Command::new("mkfifo").arg(folder.path(name)).status().unwrap().success());
    folder.path(name).display().to_string()
}

#[test]
fn a_load_that_never_ends_yields_to_q_and_to_n() {
    let folder = Folder::new();
    let mut terminal = play(&fifo(&folder, "a.obj"));
    terminal.until_shown("loading a.obj");
    terminal.press("q");
    assert!(terminal.until_exit().success());
    terminal.assert_restored();

    let mut terminal = play(&format!("--paused {} ball {} walker", fifo(&folder, "b.obj"), fifo(&folder, "c.obj")));
    for shown in ["loading b.obj", "ball (file 2/4)", "loading c.obj", "walker (file 4/4)"] {
        terminal.until_shown(shown);
        terminal.press("n");
    }
}

#[test]
fn a_model_comes_from_standard_input_while_keys_come_from_the_terminal() {
    let folder = Folder::with("a.stl", Shape::cube().binary_stl());
    let path = folder.path("a.stl").display().to_string();
    let script = format!("cat '{path}' | '{WIREBIRD}' --paused - ball");
    let mut terminal = Terminal::start(command("sh").args(["-c", &script]), 80, 24);
    for shown in [&path, "ball", &path] {
        until_picture(&mut terminal, shown);
        terminal.press("n");
    }
}

#[test]
fn a_list_plays_models_that_lack_the_animation_and_help_has_the_whole_of_a_long_message() {
    let name = "Quite-a-long-name-for-an-animation-that-neither-of-them-has";
    let mut terminal = play(&format!("--paused --animation {name} ball walker"));
    until_picture(&mut terminal, "ball");
    terminal.until_shown("…  paused  ? help");
    terminal.press("?");
    for wrapped_line in ["ball: there is no animation", &format!("`{name}`: the model"), "has none"] {
        terminal.until_shown(wrapped_line);
    }
}
