//! `--convert` and the converters file, with `cat`, `cp` and small scripts as converters.

mod ending;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

use crate::support::gltf::Gltf;
use crate::support::pty::{Terminal, command};
use crate::support::samples::{block, variants};
use crate::support::{Folder, WIREBIRD, assert_bounds, succeeded, wirebird};

/// An OBJ file of a box that is `width` wide, and 1 in the other directions.
fn bar(width: u32) -> String {
    block([0.0; 3], [width.into(), 1.0, 1.0]).obj()
}

/// The binary, run in `folder`, which also holds its temporary files and its configuration.
fn wirebird_in(folder: &Folder) -> Command {
    fs::create_dir_all(folder.path("tmp")).unwrap();
    let mut command = wirebird();
    command.current_dir(&folder.0).env("PATH", std::env::var_os("PATH").unwrap());
    command.env("TMPDIR", folder.path("tmp")).env("XDG_CONFIG_HOME", folder.path("config"));
    command
}

fn play(folder: &Folder, file: &str, converter: &str) -> Terminal {
    fs::create_dir_all(folder.path("tmp")).unwrap();
    let player = command(WIREBIRD).current_dir(&folder.0).env("TMPDIR", folder.path("tmp"));
    Terminal::start(player.args(["--paused", file, "--convert", converter]), 80, 24)
}

fn temporary_files(folder: &Folder) -> usize {
    folder.path("tmp").read_dir().unwrap().count()
}

fn run_info(folder: &Folder, file: &str, converters: &[&str]) -> Output {
    let flags = converters.iter().flat_map(|converter| ["--convert", converter]);
    let output = wirebird_in(folder).args(["info", "--json"]).args(flags).args(["--", file]).output().unwrap();
    assert_eq!(temporary_files(folder), 0);
    output
}

#[track_caller]
fn info(folder: &Folder, file: &str, converters: &[&str]) -> Value {
    serde_json::from_slice(&succeeded(run_info(folder, file, converters))).unwrap()
}

#[track_caller]
fn assert_width(info: &Value, width: f64) {
    assert_bounds(info, [[0.0; 3], [width, 1.0, 1.0]]);
}

#[track_caller]
fn assert_fails(output: Output, status: i32, words: &str) {
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(status), 0), "{message}");
    assert!(message.contains(words) && !message.contains('\x1b'), "expected {words:?}, got {message:?}");
}

fn write_config(folder: &Folder, content: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.path("config/wirebird")).unwrap();
    folder.write("config/wirebird/converters", content);
}

#[test]
fn the_result_is_read_from_standard_output_or_a_file_under_the_sources_name() {
    let folder = Folder::with("a.Shape", bar(2));
    let direct = Folder::with("a.Shape", bar(2)).info("a.Shape");
    let adds_extension = r#"shape=sh -c 'cp "$0" "$1.obj"; echo done' {in} {out}"#;
    for converter in ["shape=cat {in}", ".SHAPE = cp {in} {out}.obj", "shape=dd if={in} of={out}", adds_extension] {
        assert_eq!(info(&folder, "a.Shape", &[converter]), direct, "{converter}");
    }
}

#[test]
fn a_converter_overrides_a_reader_and_the_longest_extension_wins() {
    let folder = Folder::with("a.big.stl", block([0.0; 3], [1.0; 3]).binary_stl());
    folder.write("two", bar(2));
    folder.write("three", bar(3));
    assert_width(&info(&folder, "a.big.stl", &["stl=cat two"]), 2.0);
    assert_width(&info(&folder, "a.big.stl", &["big.stl=cat three", "stl=cat two"]), 3.0);
    assert_width(&info(&folder, "a.big.stl", &["ig.stl=cat three"]), 1.0);
}

#[test]
fn folders_sequences_and_groups_are_drawn_as_the_same_files_are_without_a_converter() {
    let [plain, converted] = ["obj", "shape"].map(|extension| {
        let folder = Folder::with(&format!("1.{extension}"), bar(1));
        folder.write(&format!("2.{extension}"), bar(5));
        ["--together", "--sequence"].map(|flag| {
            let arguments = ["render", ".", flag, "--frames", "10", "--format", "pbm", "--convert", "shape=cat {in}"];
            let frames = succeeded(wirebird_in(&folder).args(arguments).output().unwrap());
            assert_eq!(temporary_files(&folder), 0);
            frames
        })
    });
    assert!(plain == converted);
}

#[test]
fn a_name_is_never_an_option_a_command_or_a_placeholder() {
    for name in ["--help.x", "a b; touch marker.x", "$(touch marker)'\".x", "{out}{in}.x", "é\n.x"] {
        let folder = Folder::with(name, bar(2));
        assert_width(&info(&folder, name, &["x=cp {in} {out}.obj"]), 2.0);
        assert!(!folder.path("marker").exists());
    }
    let folder = Folder::with("a;touch marker;.x", bar(2));
    assert_fails(run_info(&folder, "a;touch marker;.x", &["x=sh -c 'cat {in}'"]), 1, "a word of its own");
    assert!(!folder.path("marker").exists());
}

#[test]
fn a_failure_is_explained_by_the_last_lines() {
    let folder = Folder::with("a.x", "v 0 0 0\nf 1 2 oops\n");
    folder.write("noisy", r"seq 5000 >&2; printf '\033[2Jbad\r\n\n' >&2; exit 4");
    for (converter, words) in [
        ("x=sh noisy {in}", r"a.x: `sh` failed (exit status: 4): 4999 | 5000 | \u{1b}[2Jbad"),
        ("x=sh -c 'echo why; exit 1' {in} {out}", ": why"),
        ("x=./absent {in}", "`./absent` was not found"),
        ("x=cat", "wrote nothing to standard output (its command has no {in})"),
        ("x=true {in} {out}.stl", "wrote nothing to {out}.stl"),
        ("x=cp {in} {out}.obj", "a.x: in the result of `cp`: line 2"),
        // The file is sparse, so it takes no space.
        (r#"x=sh -c 'dd if=/dev/null of="$0" bs=1048576 seek=2049; sleep 600' {out}"#, "limit of 2048 MB"),
    ] {
        assert_fails(run_info(&folder, "a.x", &[converter]), 1, words);
    }
    assert_fails(run_info(&folder, "absent.x", &["x=cat {in}"]), 1, "absent.x: No such file");
}

#[test]
fn a_malformed_flag_is_a_usage_error() {
    for (converter, words) in [
        ("cat {in}", "EXT=COMMAND"),
        ("=cat {in}", "EXT=COMMAND"),
        ("x=", "empty"),
        ("x=cat '{in}", "not closed"),
        ("x={in}", "start with a program"),
        ("x=cat {in} > {out}", "no shell"),
    ] {
        assert_fails(run_info(&Folder::new(), "a.x", &[converter]), 2, words);
    }
}

#[test]
fn the_users_file_gives_defaults_that_a_flag_overrides() {
    let folder = Folder::with("a.big.x", bar(2));
    folder.write("three", bar(3));
    let text = "# it's a=comment\n\n  BIG.x = cat {in} # another\nfbx=false\n";
    // A program's name has only one letter case.
    for content in variants(text).into_iter().filter(|content| content != text.to_uppercase().as_bytes()) {
        write_config(&folder, content);
        assert_width(&info(&folder, "a.big.x", &[]), 2.0);
        assert_width(&info(&folder, "a.big.x", &["x=cat three"]), 3.0);
    }
    write_config(&folder, "\u{feff}# comment\r\n\r\ncat {in}\r\n");
    assert_fails(run_info(&folder, "a.big.x", &[]), 1, "config/wirebird/converters: line 3: expected EXT=COMMAND");
}

#[test]
fn the_users_file_is_in_the_home_folder_and_never_in_the_current_one() {
    let folder = Folder::with("a.x", "not a model");
    folder.write("three", bar(3));
    write_config(&folder, "x=cat three");
    let run = || {
        let mut command = wirebird_in(&folder);
        command.env("XDG_CONFIG_HOME", "config").env("HOME", folder.path("")).args(["info", "a.x"]).output().unwrap()
    };
    assert_fails(run(), 1, "unknown format");
    fs::rename(folder.path("config"), folder.path(".config")).unwrap();
    assert!(String::from_utf8(succeeded(run())).unwrap().contains("3 x 1 x 1"));
}

#[test]
fn side_files_are_beside_the_result_or_else_beside_the_source() {
    let [two, three] = [2.0, 3.0].map(|width| Gltf::of(&block([0.0; 3], [width, 1.0, 1.0])));
    let folder = Folder::new();
    fs::create_dir(folder.path("models")).unwrap();
    folder.write("models/a.x", two.text("data.bin"));
    folder.write("models/data.bin", &two.buffer);
    folder.write("other", &three.buffer);
    assert_width(&info(&folder, "models/a.x", &["x=cp {in} {out}.gltf"]), 2.0);
    folder.write("script", r#"cp "$1" "$2" && cp other "$(dirname "$2")/data.bin""#);
    assert_width(&info(&folder, "models/a.x", &["x=sh script {in} {out}.gltf"]), 3.0);
}

#[test]
fn packages_are_found_from_the_source() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("arm/urdf")).unwrap();
    folder.write("arm/package.xml", "<package><name>arm</name></package>");
    folder.write("arm/bar.obj", bar(4));
    let mesh = r#"<geometry><mesh filename="package://arm/bar.obj"/></geometry>"#;
    folder.write("arm/urdf/a.xacro", format!(r#"<robot><link name="a"><visual>{mesh}</visual></link></robot>"#));
    assert_width(&info(&folder, "arm/urdf/a.xacro", &["xacro=cat {in}"]), 4.0);
}

#[test]
fn a_refusal_gives_the_line_that_the_manual_has() {
    let manual = include_str!("../../docs/converters.md");
    let xacro = r#"<robot xmlns:xacro="http://www.ros.org/wiki/xacro"><xacro:arm/></robot>"#;
    for (name, content) in [
        ("a.FBX", "Kaydara FBX Binary  \0"),
        ("fbx-by-content", "Kaydara FBX Binary  \0"),
        ("a.usdz", "?"),
        ("a.iges", "?"),
        ("a.msh", "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n"),
        ("a.scad", "cube(1);"),
        ("a.urdf.xacro", xacro),
        ("a.bgcode", "GCDE\x01\0\0\0\x01\0"),
    ] {
        let message = String::from_utf8(run_info(&Folder::with(name, content), name, &[]).stderr).unwrap();
        let line = message.split_once("--convert '").and_then(|(_, rest)| rest.split_once('\'')).expect(&message).0;
        assert!(manual.contains(&format!("--convert '{line}'")), "{message}");
    }
}

#[test]
#[ignore = "needs assimp and the public models"]
fn assimp_opens_an_animated_fbx_file() {
    let fox = PathBuf::from(std::env::var_os("WIREBIRD_MODELS").unwrap()).join("gltf/Fox.glb");
    let folder = Folder::new();
    // This writes text FBX, because assimp 5.2 cannot read the binary FBX that it writes.
    succeeded(
        Command::new("assimp").arg("export").arg(fox).arg(folder.path("fox.fbx")).arg("-ffbxa").output().unwrap(),
    );
    for converter in ["fbx=assimp export {in} {out}.glb", "fbx=assimp export {in} {out}.gltf"] {
        // The original has 576 triangles, and the clips Survey, Walk and Run.
        let info = info(&folder, "fox.fbx", &[converter]);
        assert_eq!((&info["name"], &info["triangles"]), (&"fox.fbx".into(), &576.into()));
        assert_eq!(info["animations"].as_array().unwrap().len(), 3);
    }
}
