//! Large inputs, each against a plainer one in the same run: `cargo bench --bench jobs [-- NAME...]`.
//!
//! The names are `clouds`, `color`, `cursor`, `distance`, `gcode` and `robot`. It needs Linux, and 3 GB of disk.

mod common;

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use common::process::{ROUNDS, in_turns, measure};
use common::support::pty::{Terminal, command};
use common::support::{Folder, WIREBIRD, succeeded};
use common::{large_files, median, megabytes, torus};

const SECONDS: f64 = 1.5;

fn main() {
    let names: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let jobs: [(&str, fn(&Folder)); 6] = [
        ("clouds", clouds),
        ("color", color),
        ("cursor", cursor),
        ("distance", distance),
        ("gcode", gcode),
        ("robot", robot),
    ];
    for (_, job) in jobs.into_iter().filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name)) {
        job(&Folder::new());
        println!();
    }
}

fn words(model: &Path, flags: &str) -> Vec<String> {
    [WIREBIRD, &model.to_string_lossy()].into_iter().chain(flags.split_whitespace()).map(String::from).collect()
}

/// Returns the seconds to the first picture and to the whole cloud, and the peak megabytes.
fn open_cloud(cloud: &Path) -> [f64; 3] {
    let mut terminal = Terminal::start(command(WIREBIRD).arg(cloud).arg("--paused"), 200, 24);
    let started = Instant::now();
    terminal.until_shown("of points");
    let first_picture = started.elapsed().as_secs_f64();
    // The whole either has no share, or comes with a warning that it is thinned.
    while terminal.screen().contains("of points") && !terminal.screen().contains("thinned") {
        terminal.pump(Duration::from_millis(2));
    }
    [first_picture, started.elapsed().as_secs_f64(), megabytes(terminal.child.id(), "status", "VmHWM:").unwrap()]
}

fn clouds(folder: &Folder) {
    println!("| Binary PLY | First picture, s | Whole, s | Share | Peak MB |\n|---|---|---|---|---|");
    for (millions, has_colors) in [(10, false), (10, true), (200, false)] {
        let cloud = large_files::cloud(folder, millions * 1_000_000, has_colors);
        let rounds = Vec::from_iter((0..ROUNDS).map(|_| open_cloud(&cloud)));
        let [first, whole, peak] = [0, 1, 2].map(|figure| median(rounds.iter().map(|round| round[figure]).collect()));
        let kind = if has_colors { "coloured points" } else { "points" };
        println!("| {millions} million {kind} | {first:.2} | {whole:.2} | {:.2} | {peak:.0} |", first / whole);
    }
}

fn color(folder: &Folder) {
    let mesh = large_files::colored_mesh(folder, &torus(1_000_000));
    let [plain, colored] = [words(&mesh, "--spin 30"), words(&mesh, "--spin 30 --color-by rgb")];
    let [[_, plain_cpu, ..], [_, cpu, rate, _]] = in_turns([&plain, &colored], (200, 60), SECONDS);
    println!(
        "A million triangles at 200x60: {rate:.1} frames a second in colour, at {cpu:.2} ms ({plain_cpu:.2} as lines)"
    );
}

fn cursor(folder: &Folder) {
    let mesh = folder.write("torus.stl", torus(1_000_000).binary_stl());
    let (_, mut terminal) = measure(&words(&mesh, "--from top"), (80, 24), 0.0);
    terminal.press("m\x1b[<35;40;5M");
    terminal.until_shown("surface");
    let readout = |terminal: &Terminal| terminal.screen().lines().nth(21).map(String::from);
    let lags = (0..20).map(|step| {
        terminal.watch(Duration::from_millis(50 + step));
        let (before, moved) = (readout(&terminal), Instant::now());
        terminal.press(format!("\x1b[<35;{};5M", 30 + step));
        terminal.until("the cursor", |terminal| readout(terminal) != before);
        1e3 * moved.elapsed().as_secs_f64()
    });
    let lags = Vec::from_iter(lags);
    let worst = lags.iter().copied().fold(0.0, f64::max);
    println!("The cursor on a million triangles: median {:.0} ms, worst {worst:.0} ms", median(lags));
}

/// The time to a first picture, in colour if there is a reference.
fn seconds_to_render(model: &Path, reference: Option<&Path>) -> f64 {
    let run = |_| {
        let started = Instant::now();
        let against = reference.into_iter().flat_map(|reference| [Path::new("--against"), reference]);
        succeeded(Command::new(WIREBIRD).args(["render", "--format=ansi"]).arg(model).args(against).output().unwrap());
        started.elapsed().as_secs_f64()
    };
    median((0..ROUNDS).map(run).collect())
}

fn distance(folder: &Folder) {
    println!(
        "| A million triangles against | Seconds | Times opening one | Times a tenth of the size |\n|---|---|---|---|"
    );
    for (name, density, shift) in
        [("Another triangulation", 0.8, 0.0), ("A copy moved by 0.5%", 1.0, 0.014), ("A copy moved by 5%", 1.0, 0.14)]
    {
        let [[_, small], [opening, large]] = [100_000, 1_000_000].map(|triangles| {
            let model = folder.write("model.stl", torus(triangles).binary_stl());
            let other = torus((f64::from(triangles) * density) as u32).moved(|[x, y, z]| [x + shift, y, z]);
            let reference = folder.write("reference.stl", other.binary_stl());
            [seconds_to_render(&model, None), seconds_to_render(&model, Some(&reference))]
        });
        println!("| {name} | {large:.2} | {:.1} | {:.1} |", large / opening, large / small);
    }
}

fn gcode(folder: &Folder) {
    let files = [large_files::gcode(folder), folder.write("torus.obj", torus(2_600_000).obj())];
    let figures = in_turns([&words(&files[0], "--spin 30"), &words(&files[1], "")], (80, 24), SECONDS);
    println!("| File | MB | First picture, s | Frames a second |\n|---|---|---|---|");
    for (file, [first_picture, _, rate, _]) in files.iter().zip(figures) {
        let size = file.metadata().unwrap().len() / 1_000_000;
        println!("| {} | {size} | {first_picture:.2} | {rate:.1} |", file.file_name().unwrap().display());
    }
}

fn robot(folder: &Folder) {
    const LINKS: u32 = 50;
    let robot = large_files::robot(folder, LINKS, 20_200);
    let fifo = folder.path("joints");
    succeeded(Command::new("mkfifo").arg(&fifo).output().unwrap());
    let words = words(&robot, &format!("--joints {}", fifo.display()));
    std::thread::spawn(move || -> std::io::Result<()> {
        let mut out = std::fs::File::create(fifo)?;
        writeln!(out, "{}", Vec::from_iter((1..LINKS).map(|joint| format!("j{joint}"))).join(","))?;
        let started = Instant::now();
        loop {
            let value = |joint| format!("{:.5}", 0.45 * (started.elapsed().as_secs_f64() + f64::from(joint)).sin());
            out.write_all((Vec::from_iter((1..LINKS).map(value)).join(",") + "\n").as_bytes())?;
            std::thread::sleep(Duration::from_millis(1));
        }
    });
    let ([_, cpu, rate, _], _) = measure(&words, (80, 24), 5.0);
    println!(
        "{LINKS} links and a million triangles, live: {rate:.1} frames a second, {:.0}% of a core",
        cpu * rate / 10.0
    );
}
