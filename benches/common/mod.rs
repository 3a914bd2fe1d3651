//! What the benchmarks share. Each uses a part of it.
#![allow(dead_code, unused_imports)]

pub mod canvas;
pub mod formats;
pub mod large_files;
pub mod link;
pub mod process;
#[path = "../../tests/support/mod.rs"]
pub mod support;

use std::fs;

use support::meshes::Shape;

/// The CPU time of a Linux process, over the threads that it has now.
pub fn cpu_seconds(pid: u32) -> f64 {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).expect("the process is running");
    let nanos = |thread: fs::DirEntry| {
        fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<f64>().ok()
    };
    threads.flatten().filter_map(nanos).sum::<f64>() / 1e9
}

/// A figure that `/proc/PID/FILE` gives in kB, in MB.
pub fn megabytes(pid: u32, file: &str, name: &str) -> Option<f64> {
    let text = fs::read_to_string(format!("/proc/{pid}/{file}")).ok()?;
    Some(text.split_once(name)?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A torus of about so many triangles that stands on its rim, so that turning changes its picture.
pub fn torus(triangles: u32) -> Shape {
    let across = (triangles / 4).isqrt();
    let Shape { points, faces } = Shape::torus(2 * across, across, 0.4).moved(|[x, y, z]| [x, z, y]);
    let halves = |quad: Vec<u32>| [quad[..3].to_vec(), vec![quad[0], quad[2], quad[3]]];
    Shape { points, faces: faces.into_iter().flat_map(halves).collect() }
}
