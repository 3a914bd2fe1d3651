//! Helpers for the tests and the benchmarks.

pub mod capped;
pub mod clouds;
pub mod colors;
pub mod gltf;
pub mod meshes;
pub mod mutation;
pub mod packing;
pub mod picture;
pub mod player;
pub mod pty;
pub mod rendering;
pub mod samples;
mod seeded;
pub mod ssh;
pub mod vtk;

use std::path::PathBuf;
use std::process::{Command, Output};

pub use seeded::seeded;
use tempfile::TempDir;

pub const WIREBIRD: &str = env!("CARGO_BIN_EXE_wirebird");

/// The binary, with nothing of this environment that could change its output.
pub fn wirebird() -> Command {
    let mut command = Command::new(WIREBIRD);
    command.env_clear();
    command
}

/// A shell for a script that runs the binary. It does not read the user's converters file.
pub fn sh() -> Command {
    let mut command = Command::new("sh");
    command.env_remove("HOME").env_remove("XDG_CONFIG_HOME");
    command
}

/// Runs the binary with `line`'s words, in the crate's folder.
pub fn run(line: &str) -> Output {
    wirebird().args(line.split_whitespace()).output().unwrap()
}

#[track_caller]
pub fn succeeded(output: Output) -> Vec<u8> {
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[track_caller]
pub fn text(line: &str) -> String {
    String::from_utf8(succeeded(run(line))).unwrap()
}

/// A temporary folder to write files in and run the binary from.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, content);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn run(&self, line: &str) -> Output {
        wirebird().current_dir(&self.0).args(line.split_whitespace()).output().unwrap()
    }

    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        String::from_utf8(succeeded(self.run(line))).unwrap()
    }

    #[track_caller]
    pub fn info(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.text(&format!("info --json {line}"))).unwrap()
    }

    /// Checks that `line` exits 1 with nothing on stdout and all of `words` on stderr.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let output = self.run(line);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "expected {words:?}, got: {message}");
        assert!(words.iter().all(|word| message.contains(word)), "expected {words:?}, got: {message}");
        assert!(!message.trim_end().contains(char::is_control), "{message:?}");
    }
}

/// Checks the bounds in `info`'s JSON, to a thousandth of a unit.
#[track_caller]
pub fn assert_bounds(info: &serde_json::Value, expected: [[f64; 3]; 2]) {
    let found = ["min", "max"].map(|corner| [0, 1, 2].map(|axis| info["bounds"][corner][axis].as_f64().unwrap()));
    let is_near = found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(is_near, "the bounds are {found:?}, not {expected:?}");
}
