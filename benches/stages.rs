//! Where the time goes, from file to bytes: `cargo bench`.

mod common;

use std::collections::HashMap;
use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use common::support::gltf::Gltf;
use common::support::{Folder, wirebird};
use common::{median, megabytes, torus};
use ratatui::layout::Size;
use wirebird::amiga::{BitMap, RastPort};
use wirebird::{Format, LineStyle, Model};

fn main() {
    load();
    frames();
    clipper();
    gif();
}

fn milliseconds(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let started = Instant::now();
        work();
        started.elapsed().as_secs_f64() * 1e3
    };
    median((0..5).map(once).collect())
}

fn load() {
    let shape = torus(1_000_000);
    let files = [
        (Format::Obj, shape.obj().into_bytes()),
        (Format::Stl, shape.binary_stl()),
        (Format::Ply, shape.binary_ply(false)),
        (Format::Gltf, Gltf::of(&shape).glb()),
    ];
    for (format, bytes) in files {
        let time = milliseconds(|| drop(Model::from_bytes(&bytes, format).unwrap()));
        println!("load: a million triangles as {} take {time:.0} ms", format.name());
    }
}

fn frames() {
    const STAGES: [&str; 5] = ["pose", "depth", "lines", "cells", "bytes"];
    const FRAMES: u32 = 600;
    let mesh = |triangles| Model::from_bytes(&torus(triangles).binary_ply(false), Format::Ply).unwrap();
    let (bird, ring) = (Arc::new(Model::built_in("bird").unwrap()), Arc::new(mesh(1_000_000)));
    let mut spinning = Gltf::of(&torus(100_000));
    spinning.animate(0, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
    let rig = Arc::new(Model::from_bytes(&spinning.glb(), Format::Gltf).unwrap());

    println!("\n| Microseconds a frame | {} |\n|---|---|---|---|---|---|", STAGES.join(" | "));
    for (name, model, style, size) in [
        ("bird", &bird, LineStyle::Auto, Size::new(80, 24)),
        ("bird", &bird, LineStyle::Auto, Size::new(200, 60)),
        ("torus of 100,000, animated", &rig, LineStyle::Auto, Size::new(80, 24)),
        ("torus of 1,000,000", &ring, LineStyle::Auto, Size::new(80, 24)),
        ("torus of 1,000,000", &ring, LineStyle::Auto, Size::new(200, 60)),
        ("torus of 1,000,000, hidden", &ring, LineStyle::Hidden, Size::new(80, 24)),
    ] {
        let (mut totals, mut then) = (HashMap::<_, Duration>::new(), Instant::now());
        wirebird::run_stages(model.clone(), style, size, FRAMES, &mut |stage| {
            *totals.entry(stage).or_default() += then.elapsed();
            then = Instant::now();
        });
        let cells = STAGES.map(|stage| format!("{:.0}", (totals[stage] / FRAMES).as_secs_f64() * 1e6));
        println!("| {name}, {size} | {} |", cells.join(" | "));
    }
}

/// The same 320 pixels, from ends that are ever further outside.
fn clipper() {
    let mut bitmap = BitMap::default();
    let mut time = |outside: i32| {
        milliseconds(|| {
            let mut port = RastPort::new(black_box(&mut bitmap));
            for rise in 0..10_000 {
                port.move_to((-outside, 100 - outside / 8));
                port.draw((319 + outside, 140 + outside / 8 + rise % 8));
            }
        })
    };
    let (inside, near, far) = (time(0), time(1000), time(1_000_000_000));
    println!(
        "\nclipper: against a line that needs none, {:.2} times from 1,000 pixels out and {:.2} from a billion",
        near / inside,
        far / inside
    );
}

fn gif() {
    let (folder, started, mut peak) = (Folder::new(), Instant::now(), 0.0);
    let mut child = wirebird().args(["render", "-o"]).arg(folder.path("bird.gif")).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = megabytes(child.id(), "status", "VmHWM:").unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    let (seconds, size) = (started.elapsed().as_secs_f64(), folder.path("bird.gif").metadata().unwrap().len());
    println!(
        "gif: the bird's 1,800 frames take {seconds:.2} s and {peak:.1} MB of memory, for a file of {:.1} MB",
        size as f64 / 1e6
    );
}
