//! Files that are still being written, `--watch`, subfolders and pipes.

use std::fs::{self, File};
use std::io::Write;
use std::time::Duration;

use crate::support::player::play;
use crate::support::pty::{Terminal, command};
use crate::support::samples::block;
use crate::support::{Folder, WIREBIRD};

const END: &str = "\x1b[F";

fn square(side: u32) -> String {
    block([0.0; 3], [side.into(), side.into(), 1.0]).obj()
}

fn size(side: u32) -> String {
    format!("{side} × {side} × 1")
}

fn path(folder: &Folder, name: &str) -> String {
    folder.path(name).display().to_string()
}

fn save_by_rename(folder: &Folder, name: &str, content: impl AsRef<[u8]>) {
    fs::rename(folder.write(".new", content), folder.path(name)).unwrap();
}

/// Writes a valid OBJ of size 77, goes on writing until the player has said so, and then makes it one of size 99.
fn write_slowly(terminal: &mut Terminal, folder: &Folder, name: &str) {
    let mut file = File::create(folder.path(name)).unwrap();
    file.write_all(square(77).as_bytes()).unwrap();
    let mut keep_writing = |terminal: &mut Terminal| {
        file.write_all(b"# more\n").unwrap();
        terminal.watch(Duration::from_millis(100));
        assert!(!terminal.screen().contains(&size(77)), "half a file is on show:\n{}", terminal.screen());
    };
    terminal.until("word of the writing", |terminal| {
        keep_writing(terminal);
        let screen = terminal.screen();
        assert!(screen.matches(name).count() <= 1, "the name is repeated:\n{screen}");
        screen.contains(&format!("{name} is being written")) || screen.contains(&format!("{name}  being written"))
    });
    for _ in 0..12 {
        keep_writing(terminal);
    }
    file.write_all(b"v 99 99 1\nv 99 0 1\nf 1 -1 -2\n").unwrap();
    terminal.until_shown(&size(99));
}

#[test]
fn half_a_file_is_not_shown_in_any_arrangement() {
    for flags in ["", "--sequence", "--together", "--watch"] {
        let folder = Folder::with("a.obj", square(1));
        let mut terminal = play(&format!("--paused {flags} {}", path(&folder, "")));
        terminal.until_shown(&size(1));
        write_slowly(&mut terminal, &folder, "a.obj");
        terminal.until_shown("reloaded");
        terminal.until("the word to go", |terminal| !terminal.screen().contains("reloaded"));
    }
}

#[test]
fn half_a_new_file_is_not_shown() {
    for flags in ["--watch", "--watch --sequence", "--together"] {
        let folder = Folder::with("a.obj", square(1));
        let mut terminal = play(&format!("--spin 0 {flags} {}", path(&folder, "")));
        terminal.until_shown(&size(1));
        write_slowly(&mut terminal, &folder, "b.obj");
    }
}

/// The file is saved three times a second, so it never rests, and can be shown only because it is known to be whole.
#[test]
fn a_renamed_file_or_one_that_shows_its_end_needs_no_rest() {
    let stl = |side: f64| block([0.0; 3], [side, side, 1.0]).binary_stl();
    let folder = Folder::with("a.obj", square(1));
    folder.write("a.stl", stl(1.0));
    let by_rename = || save_by_rename(&folder, "a.obj", square(2));
    let in_place = || _ = folder.write("a.stl", stl(2.0));
    for (name, save) in [("a.obj", &by_rename as &dyn Fn()), ("a.stl", &in_place)] {
        let mut terminal = play(&format!("--paused {}", path(&folder, name)));
        terminal.until_shown(&size(1));
        terminal.until(name, |terminal| {
            save();
            terminal.watch(Duration::from_millis(300));
            terminal.screen().contains(&size(2))
        });
    }
}

#[test]
fn watch_follows_a_job_until_space_and_again_after_end() {
    for flags in ["", "--sequence"] {
        let folder = Folder::with("e1.obj", square(1));
        folder.write("e2.obj", square(2));
        let mut terminal = play(&format!("--watch {flags} {}", path(&folder, "")));
        terminal.until_shown(&size(2));
        terminal.until_shown("watching");
        save_by_rename(&folder, "e3.obj", square(3));
        terminal.until_shown(&size(3));

        terminal.press(" ");
        terminal.until_shown("paused");
        save_by_rename(&folder, "e4.obj", square(4));
        terminal.until_shown("3/4");
        assert!(terminal.screen().contains(&size(3)) && !terminal.screen().contains("watching"));

        terminal.press(END);
        terminal.until_shown(&size(4));
        terminal.until_shown("watching");
    }
}

#[test]
fn watch_keeps_up_with_a_job_that_writes_several_files_a_second() {
    for flags in ["", "--sequence"] {
        let folder = Folder::with("e1.obj", square(1));
        let mut terminal = play(&format!("--watch --spin 0 {flags} {}", path(&folder, "")));
        terminal.until_shown(&size(1));
        let mut count = 1;
        terminal.until("a later file", |terminal| {
            count += 1;
            folder.write(&format!("e{count}.obj"), square(2));
            terminal.watch(Duration::from_millis(200));
            terminal.screen().contains(&size(2))
        });
    }
}

#[test]
fn watch_waits_for_a_file_or_a_folder_that_does_not_exist_yet() {
    for (flags, argument) in [("", "run/a.obj"), ("", "run"), ("--sequence", "run")] {
        let folder = Folder::new();
        let mut terminal = play(&format!("--watch --spin 0 {flags} {}", path(&folder, argument)));
        terminal.until_shown("waiting");
        fs::create_dir(folder.path("run")).unwrap();
        folder.write("run/a.obj", square(5));
        terminal.until_shown(&size(5));
    }
}

#[test]
fn a_folder_without_models_lists_those_of_its_subfolders() {
    let folder = Folder::new();
    for name in ["it_30000", "it_7000", ".hidden", "1/2/3/4", "1/2/3/4/5"] {
        fs::create_dir_all(folder.path(name)).unwrap();
        folder.write(&format!("{name}/a.obj"), square(1));
    }
    std::os::unix::fs::symlink(".", folder.path("loop")).unwrap();
    let names = || -> Vec<String> {
        folder.text("info --json .").lines().map(|line| line.split('"').nth(3).unwrap().to_owned()).collect()
    };
    assert_eq!(names(), ["1/2/3/4/a.obj", "it_7000/a.obj", "it_30000/a.obj"]);
    assert!(String::from_utf8(folder.run("info .").stderr).unwrap().contains("the limits are 4 levels"));
    folder.write("own.obj", square(1));
    assert_eq!(names(), ["own.obj"]);
}

#[test]
fn a_log_in_the_top_folder_neither_hides_the_subfolders_nor_stops_watch() {
    let folder = Folder::new();
    fs::create_dir(folder.path("meshes")).unwrap();
    folder.write("meshes/e1.obj", square(1));
    folder.write("config.toml", "rate = 0.1\n");
    folder.write("loss.csv", "step,loss\n1,0.5\n");
    let mut terminal = play(&format!("--watch --spin 0 {}", path(&folder, "")));
    terminal.until_shown(&size(1));
    save_by_rename(&folder, "meshes/e2.obj", square(2));
    folder.write("loss.csv", "step,loss\n1,0.5\n2,0.4\n");
    terminal.until_shown(&size(2));
}

#[test]
fn watch_goes_to_an_older_file_that_is_overwritten_in_place() {
    let folder = Folder::with("a.obj", square(1));
    folder.write("b.obj", square(2));
    let mut terminal = play(&format!("--watch --spin 0 {}", path(&folder, "")));
    terminal.until_shown(&size(2));
    folder.write("a.obj", square(3));
    terminal.until_shown(&size(3));

    terminal.press(" ");
    terminal.until_shown("paused");
    folder.write("b.obj", square(4));
    terminal.press(END);
    terminal.until_shown(&size(4));
}

#[test]
fn a_cloud_that_is_known_to_be_complete_replaces_a_mesh() {
    let folder = Folder::with("a.obj", square(1));
    let mut terminal = play(&format!("--paused {}", path(&folder, "a.obj")));
    terminal.until_shown(&size(1));
    save_by_rename(&folder, "a.obj", "v 0 0 0\nv 5 0 0\nv 5 5 1\n");
    terminal.until_shown(&size(5));

    folder.write("a.ply", block([0.0; 3], [1.0; 3]).text_ply());
    let mut terminal = play(&format!("--paused {}", path(&folder, "a.ply")));
    terminal.until_shown(&size(1));
    let header = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
    folder.write("a.ply", format!("{header}end_header\n0 0 0\n5 0 0\n5 5 1\n"));
    terminal.until_shown(&size(5));
}

#[test]
fn a_text_stl_is_not_shown_between_its_solids() {
    let solid = |side: f64| block([0.0; 3], [side, side, 1.0]).text_stl() + "\n";
    let folder = Folder::with("a.stl", solid(1.0));
    let mut terminal = play(&format!("--paused {}", path(&folder, "a.stl")));
    terminal.until_shown(&size(1));
    let mut file = File::create(folder.path("a.stl")).unwrap();
    for _ in 0..6 {
        file.write_all(solid(77.0).as_bytes()).unwrap();
        terminal.watch(Duration::from_millis(300));
        assert!(!terminal.screen().contains(&size(77)), "half a file is on show:\n{}", terminal.screen());
    }
    file.write_all(solid(99.0).as_bytes()).unwrap();
    terminal.until_shown(&size(99));
}

#[test]
fn a_pipe_shows_its_bytes_in_every_arrangement_and_q_cancels() {
    for flags in ["", "--sequence", "--together"] {
        let folder = Folder::new();
        assert!(std::process::Command::new("mkfifo").arg(folder.path("a.obj")).status().unwrap().success());
        let mut terminal = play(&format!("{flags} {}", path(&folder, "a.obj")));
        let mut pipe = File::create(folder.path("a.obj")).unwrap();
        pipe.write_all(b"v 0 0 0\n").unwrap();
        terminal.until_shown("loading a.obj 8 bytes");
        pipe.write_all("v 0 0 0\n".repeat(25_000).as_bytes()).unwrap();
        terminal.until_shown("loading a.obj 200.0 kB");
        terminal.press("q");
        assert!(terminal.until_exit().success());
        terminal.assert_restored();
    }
}

#[test]
fn data_that_is_piped_in_with_no_model_named_gets_a_hint() {
    let folder = Folder::with("a.obj", square(1));
    let script = format!("'{WIREBIRD}' --paused < '{}'", path(&folder, "a.obj"));
    Terminal::start(command("sh").args(["-c", &script]), 80, 24).until_shown("wirebird -");
    for line in ["", "info", "render"] {
        let input = File::open(folder.path("a.obj")).unwrap();
        let output = crate::support::wirebird().args(line.split_whitespace()).stdin(input).output().unwrap();
        assert!(String::from_utf8(output.stderr).unwrap().contains("wirebird -"), "{line}");
        assert!(!String::from_utf8(folder.run(line).stderr).unwrap().contains("wirebird -"), "{line}");
    }
}
