//! Whole processes on a pty, side by side: `cargo bench --bench compare -- PEER [ARGUMENT...]`.
//!
//! The peer's command gets each model's path in place of `{}`, or else at its end. The teapot and the bunny are
//! included if `WIREBIRD_MODELS` names the folder of public models. It needs Linux.

mod common;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use common::process::{in_turns, measure};
use common::support::gltf::Gltf;
use common::support::{Folder, WIREBIRD};
use common::{canvas, formats, torus};

const SECONDS: f64 = 1.5;

fn main() {
    let peer: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if peer == [canvas::FLAG] {
        return canvas::play().unwrap();
    }
    let folder = Folder::new();
    let [million, ten_million] = [1_000_000, 10_000_000].map(|triangles| {
        let shape = torus(triangles);
        let files = [
            ("obj", shape.obj().into_bytes()),
            ("stl", shape.binary_stl()),
            ("ply", shape.binary_ply(false)),
            ("glb", Gltf::of(&shape).glb()),
        ];
        files.map(|(extension, bytes)| folder.write(&format!("torus-{triangles}.{extension}"), bytes))
    });
    if peer.is_empty() {
        println!("No peer was given, so only the Canvas loop is compared.");
    } else {
        let public = std::env::var_os("WIREBIRD_MODELS").map(PathBuf::from);
        let public =
            public.iter().flat_map(|folder| ["obj/teapot.obj", "obj/stanford-bunny.obj"].map(|name| folder.join(name)));
        against_peer(&peer, public.chain([million[0].clone()]));
    }
    against_canvas();
    pixels();
    let [small, large] = [200_000, 2_000_000].map(|size| {
        let write = |(extension, bytes)| folder.write(&format!("torus-{size}.{extension}"), bytes);
        Vec::from_iter(formats::files(size).into_iter().map(write))
    });
    growth(million.iter().zip(&ten_million).chain(small.iter().zip(&large)));
    keys(&ten_million[2]);
}

fn ours(model: &Path) -> Vec<String> {
    vec![WIREBIRD.into(), "--up=y".into(), model.display().to_string()]
}

fn name(model: &Path) -> std::ffi::os_str::Display<'_> {
    model.file_name().unwrap().display()
}

fn against_peer(peer: &[String], models: impl Iterator<Item = PathBuf>) {
    println!(
        "| Ours / peer's | CPU ms a frame | Ratio | Frames a second | First picture, s | Peak MB |\n|---|---|---|---|---|---|"
    );
    for model in models {
        let path = model.display().to_string();
        let mut theirs: Vec<_> = peer.iter().map(|word| word.replace("{}", &path)).collect();
        theirs.extend((theirs == peer).then_some(path));
        let solid = [ours(&model), vec!["--style=solid".into()]].concat();
        let [usual, solid, b] = in_turns([&ours(&model), &solid, &theirs], (80, 24), SECONDS);
        for (style, a) in [("", usual), (", solid", solid)] {
            let [first, cpu, rate, peak] =
                [(0, 3), (1, 2), (2, 1), (3, 0)].map(|(at, digits)| format!("{:.digits$} / {:.digits$}", a[at], b[at]));
            println!("| {}{style} | {cpu} | {:.1} | {rate} | {first} | {peak} |", name(&model), b[1] / a[1]);
        }
    }
}

fn against_canvas() {
    println!("\n| The bird, CPU ms a frame | wirebird | Canvas loop | Share |\n|---|---|---|---|");
    let plain = [std::env::current_exe().unwrap().display().to_string(), canvas::FLAG.into()];
    for size in [(80, 24), (200, 60)] {
        let [[_, ours, ..], [_, theirs, ..]] = in_turns([&[WIREBIRD.into()], &plain], size, SECONDS);
        println!("| {}x{} | {ours:.3} | {theirs:.3} | {:.2} |", size.0, size.1, ours / theirs);
    }
}

fn pixels() {
    println!("\n| Alone | First picture, s | CPU ms a frame | Frames a second | Peak MB |\n|---|---|---|---|---|");
    let row = |name: &str, words: &[String], size| {
        let [[first, cpu, rate, peak]] = in_turns([words], size, SECONDS);
        println!("| {name} | {first:.2} | {cpu:.2} | {rate:.1} | {peak:.0} |");
    };
    // Cells are taken to be 10x20, and the last row is text.
    if let Some(public) = std::env::var_os("WIREBIRD_MODELS") {
        for protocol in ["sixel", "kitty"] {
            let flags = vec!["--style=solid".into(), format!("--pixels={protocol}")];
            let words = [ours(&Path::new(&public).join("obj/stanford-bunny.obj")), flags].concat();
            row(&format!("The bunny in solid at 1280x720, {protocol}"), &words, (128, 37));
        }
    }
}

/// Each pair is a file, and one with ten times its triangles or points.
fn growth<'a>(pairs: impl Iterator<Item = (&'a PathBuf, &'a PathBuf)>) {
    println!("\n| File | First picture, s | Peak MB | Ten times the size: time | Memory |\n|---|---|---|---|---|");
    for (small, large) in pairs {
        let [[time, .., peak], [long, .., high]] = in_turns([&ours(small), &ours(large)], (80, 24), 0.0);
        println!("| {} | {time:.2} | {peak:.0} | {:.1} times | {:.1} times |", name(small), long / time, high / peak);
    }
}

fn keys(ten_million: &Path) {
    println!(
        "\n| Slowest key at ten million triangles, ms | auto | wire | hidden | outline | solid |\n|---|---|---|---|---|---|"
    );
    let (_, mut terminal) = measure(&ours(ten_million), (80, 24), 0.0);
    for zoom_steps in [0, 6, 12, 18] {
        let slowest = |_| {
            let lag = |press: u64| {
                terminal.watch(Duration::from_millis(50 + 7 * press));
                let (pressed, slowed) = (Instant::now(), press.is_multiple_of(2));
                terminal.press(if slowed { "<" } else { ">" });
                terminal.until("the key", |terminal| terminal.screen().contains("0.5x") == slowed);
                pressed.elapsed()
            };
            let slowest = (0..10).map(lag).max().unwrap();
            terminal.press("s");
            slowest.as_millis().to_string()
        };
        println!("| zoom {:.0} | {} |", 1.2f64.powi(zoom_steps), [(); 5].map(slowest).join(" | "));
        terminal.press("++++++");
    }
}
