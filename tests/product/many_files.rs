//! Folders, sequences, and files in one space.

use crate::support::meshes::Shape;
use crate::support::picture::{Dots, braille_dots, braille_frames, extent, pieces};
use crate::support::player::play;
use crate::support::samples::block;
use crate::support::{Folder, succeeded};

fn square(side: u32) -> String {
    block([0.0; 3], [side.into(), side.into(), 1.0]).obj()
}

/// Squares of sides 1, 2 and 10, which the alphabet would put in another order.
fn growing() -> Folder {
    let folder = Folder::with("notes.txt.bak", "no model");
    [1, 2, 10].into_iter().for_each(|side| _ = folder.write(&format!("e{side}.obj"), square(side)));
    folder
}

#[test]
fn info_takes_folders_in_natural_order_and_goes_on_past_a_bad_file() {
    let folder = growing();
    folder.write("e3.obj", "f 1 2 3");
    let output = folder.run("info --json --check . ball");
    let names = String::from_utf8(output.stdout).unwrap();
    assert_eq!(
        Vec::from_iter(names.lines().map(|line| line.split('"').nth(3).unwrap())),
        ["e1.obj", "e2.obj", "e10.obj", "ball"]
    );
    assert!(output.status.code() == Some(1) && String::from_utf8(output.stderr).unwrap().contains("e3.obj"));
    Folder::new().refuses("info .", &["no model"]);
    assert_eq!(folder.run("render .").status.code(), Some(2));
}

#[test]
fn files_join_and_leave_a_folders_list() {
    let folder = Folder::new();
    let mut terminal = play(&format!("--paused {}", folder.path("").display()));
    terminal.until_shown("waiting");
    folder.write("e2.obj", "");
    terminal.until_shown("the file is empty; waiting");
    folder.write("e2.obj", square(2));
    terminal.until_shown("2 × 2 × 1");
    folder.write("e1.obj", square(1));
    folder.write("e3.obj", "f 1 2 3");
    folder.write("e10.obj", square(10));
    terminal.until_shown("e2.obj (file 2/4)");
    terminal.press("n");
    terminal.until_shown("e3.obj: line 1");
    terminal.press("\x1b");
    terminal.until_shown("e10.obj (file 4/4)");
    ["e3.obj", "e10.obj"].into_iter().for_each(|name| std::fs::remove_file(folder.path(name)).unwrap());
    terminal.until_shown("e2.obj (file 2/2)");
}

#[test]
fn a_sequence_has_one_fit_wherever_it_starts_and_exports_one_loop() {
    let folder = growing();
    let width = |frame: &Dots| extent(frame)[2] - extent(frame)[0];
    let frames = braille_frames(&folder.text("render --sequence . --from front --frames 16"), 24);
    let widths = [0, 5, 10, 15].map(|field| width(&frames[field]));
    assert!(
        widths[2] > 85
            && (widths[2] - 10 * widths[0]).abs() <= 10
            && (widths[2] - 5 * widths[1]).abs() <= 5
            && widths[3] == widths[0],
        "{widths:?}"
    );
    assert_eq!(braille_dots(&folder.text("render --sequence . --from front --time 0.1")), frames[5]);
    let gif = succeeded(folder.run("render --sequence=2 . --format gif"));
    let mut decoder = gif::DecodeOptions::new().read_info(&gif[..]).unwrap();
    assert_eq!(std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(drop)).count(), 75);
}

#[test]
fn an_optional_value_may_follow_a_space_unless_a_file_has_its_name() {
    let folder = growing();
    let film = |flags: &str| folder.text(&format!("render --from front --time 0.6 {flags}"));
    assert_eq!(film("--sequence 2 ."), film("--sequence=2 ."));
    assert_ne!(film("--sequence 2 ."), film("--sequence ."));
    assert_eq!(folder.text("--pixels Sixel ball"), folder.text("ball"));
    assert!(String::from_utf8(folder.run("-- --pixels sixel").stderr).unwrap().contains(" --pixels: no such file"));
    folder.refuses("render --sequence 0042", &["0042", "no such file"]);

    std::fs::create_dir(folder.path("2")).unwrap();
    folder.write("2/only.obj", square(1));
    assert_eq!(film("--sequence 2"), film("--sequence ./2"));
}

#[test]
fn a_sequence_left_on_its_last_frame_follows_a_job_and_reloads() {
    let folder = growing();
    let mut terminal = play(&format!("--sequence {} --from front", folder.path("").display()));
    terminal.until_shown("frame 2/3");
    terminal.press("\x1b[F");
    terminal.until("the last frame", |terminal| {
        terminal.screen().contains("e10.obj") && terminal.screen().contains("paused")
    });
    folder.write("e11.obj", &square(20)[..40]);
    terminal.until_shown("e11.obj: line");
    folder.write("e11.obj", square(20));
    terminal.until_shown("20 × 20 × 1");
    terminal.until_shown("frame 4/4");
    terminal.until("the larger fit", |terminal| pieces(&braille_dots(&terminal.screen())).first() > Some(&300));
    terminal.press(",,");
    terminal.until_shown("e2.obj");
    folder.write("e2.obj", square(7));
    terminal.until_shown("7 × 7 × 1");
}

#[test]
fn files_together_keep_their_places_have_their_patterns_and_reload_alone() {
    let folder = Folder::with("truth.obj", block([0.0; 3], [10.0; 3]).obj());
    folder.write("result.obj", block([2.0; 3], [8.0; 3]).obj());
    let drawn = braille_dots(&folder.text("render --together truth.obj result.obj --from front --style hidden"));
    // The one inside shows, in dashes of five.
    let sizes = pieces(&drawn);
    assert!(sizes[0] > 350 && sizes.iter().filter(|&&size| size == 5).count() > 15, "{sizes:?}");

    folder.write("half.obj", "f 1 2 3");
    assert!(String::from_utf8(folder.run("render --together .").stderr).unwrap().contains("warning: ./half.obj"));
    std::fs::remove_file(folder.path("half.obj")).unwrap();

    folder.write("scan.obj", Shape::cloud(100, |at| at.map(|along| 12.0 * along)).obj());
    let mut terminal = play(&format!("--together --paused {}", folder.path("").display()));
    terminal.until_shown("result.obj +2");
    terminal.press("\t");
    terminal.until("the panel", |terminal| {
        [">-------- result.obj", "6 × 6 × 6", " scan.obj"].iter().all(|text| terminal.screen().contains(text))
    });
    folder.write("result.obj", block([2.0; 3], [9.0; 3]).obj());
    terminal.until_shown("7 × 7 × 7");
}

#[test]
fn a_folders_fifos_and_links_to_devices_are_not_opened() {
    let folder = growing();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe.obj")).status().unwrap().success());
    std::os::unix::fs::symlink("/dev/zero", folder.path("device.stl")).unwrap();
    std::os::unix::fs::symlink("pipe.obj", folder.path("link.obj")).unwrap();
    std::os::unix::fs::symlink("e1.obj", folder.path("e0.obj")).unwrap();
    assert_eq!(folder.text("info --json .").lines().count(), 4);
    assert!(!braille_dots(&folder.text("render --together .")).is_empty());
}

#[test]
fn files_together_share_the_limits_of_one_model() {
    // A thousand links that each show 12,800 triangles: under the limit once, and over it twice.
    let folder = Folder::with("ring.stl", Shape::torus(80, 80, 0.3).binary_stl());
    let visual = r#"<visual><geometry><mesh filename="ring.stl"/></geometry></visual>"#.repeat(1000);
    folder.write("a.urdf", format!(r#"<robot name="r"><link name="a">{visual}</link></robot>"#));
    for command in ["render", ""] {
        folder.refuses(&format!("{command} --together a.urdf a.urdf"), &["25600000 triangles in all the files"]);
    }
}

#[test]
fn each_frame_of_a_sequence_has_its_own_health() {
    let folder = Folder::with("1.stl", Shape::torus(80, 80, 0.3).binary_stl());
    let ring = Shape::torus(80, 80, 0.3).obj();
    folder.write("2.obj", &ring[..ring.trim_end().rfind('\n').unwrap()]);
    let mut terminal = play(&format!("--paused --sequence {}", folder.path("").display()));
    terminal.until_shown("frame 1/2");
    terminal.press("i");
    for verdict in ["inside out", "not closed", "inside out"] {
        terminal.until_shown(verdict);
        terminal.press(".");
    }
}
