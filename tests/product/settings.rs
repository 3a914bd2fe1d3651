//! What the user has chosen stays chosen, from one model to the next and through a reload.

use crate::support::Folder;
use crate::support::player::{play, until_picture};
use crate::support::samples::block;

/// Three different models. The last is an STL, whose own up axis is z.
fn three_models() -> Folder {
    let folder = Folder::with("a.obj", block([0.0; 3], [1.0, 2.0, 3.0]).obj());
    folder.write("b.obj", block([0.0; 3], [5.0, 1.0, 2.0]).obj());
    folder.write("c.stl", block([0.0; 3], [2.0, 7.0, 4.0]).binary_stl());
    folder
}

#[test]
fn choices_by_key_or_by_flag_survive_n_p_and_a_reload() {
    for (flags, keys, same_flags) in [
        ("", "T", "--from top"),
        ("", "uu", "--up -x"),
        ("", "ossdX", "--projection ortho --style hidden --dimensions --section x"),
        ("--from left --up x", "", "--from left --up x"),
        ("--from left", "To", "--from top --projection perspective"),
        ("--spin 0 --section x=0.5 --defects", "", "--spin 0 --section x=0.5 --defects"),
    ] {
        let folder = three_models();
        let like = |name: &str| format!("{} {same_flags}", folder.path(name).display());
        let mut terminal = play(&format!("--paused {} {flags}", folder.path("").display()));
        terminal.until_shown("a.obj");
        terminal.press(keys);
        until_picture(&mut terminal, &like("a.obj"));
        for (key, name) in [("n", "b.obj"), ("n", "c.stl"), ("p", "b.obj")] {
            terminal.press(key);
            until_picture(&mut terminal, &like(name));
        }
        std::fs::copy(folder.path("a.obj"), folder.path(".new")).unwrap();
        std::fs::rename(folder.path(".new"), folder.path("b.obj")).unwrap();
        until_picture(&mut terminal, &like("a.obj"));
    }
}

#[test]
fn a_stopped_turntable_stays_stopped_and_r_still_leaves_a_side() {
    let folder = three_models();
    let path = |name: &str| folder.path(name).display().to_string();
    let mut terminal = play(&format!("{} {}", path("a.obj"), path("b.obj")));
    terminal.until_shown("fps");
    terminal.press("tn");
    until_picture(&mut terminal, &format!("{} --spin 0", path("b.obj")));
    terminal.press("Fn");
    until_picture(&mut terminal, &format!("{} --from front", path("a.obj")));
    terminal.press("r");
    until_picture(&mut terminal, &format!("{} --spin 0", path("a.obj")));
}

#[test]
fn what_was_not_chosen_follows_each_model() {
    let folder = three_models();
    let stl = folder.path("c.stl").display().to_string();
    let mut terminal = play(&format!("--paused walker {stl}"));
    until_picture(&mut terminal, "walker");
    terminal.press("n");
    until_picture(&mut terminal, &stl);
}
