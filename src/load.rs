//! From bytes to a [`Model`], one file a format.

mod error;
mod scene;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use error::{LoadError, LoadErrorKind};

use crate::Model;

const BUILT_IN: [(&str, &str); 4] = [
    ("bird", include_str!("../assets/bird.toml")),
    ("walker", include_str!("../assets/walker.toml")),
    ("windmill", include_str!("../assets/windmill.toml")),
    ("ball", include_str!("../assets/ball.toml")),
];

impl Model {
    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let model = File::open(path).map_err(LoadError::from).and_then(|file| scene::read(file, &name));
        model.map_err(|error| error.in_file(path))
    }

    /// One of the scenes that come with the crate; [`built_in_names`](Self::built_in_names) lists them.
    ///
    /// ```
    /// assert_eq!(wirebird::Model::built_in("bird")?.name(), "bird");
    /// # Ok::<(), wirebird::LoadError>(())
    /// ```
    pub fn built_in(name: &str) -> Result<Self, LoadError> {
        let Some((name, text)) = BUILT_IN.iter().find(|scene| scene.0.eq_ignore_ascii_case(name)) else {
            let known = Self::built_in_names().collect::<Vec<_>>().join(", ");
            let cause = format!("no such file or built-in scene (those are {known})");
            return Err(LoadError::new(LoadErrorKind::NotFound, cause).in_file(name.as_ref()));
        };
        scene::read(text.as_bytes(), name)
    }

    /// The names that [`built_in`](Self::built_in) knows, the bird first.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|scene| scene.0)
    }
}

/// All of `source`, unless it is longer than `megabytes`.
fn read_at_most(source: impl Read, megabytes: u64) -> Result<Vec<u8>, LoadError> {
    let mut bytes = Vec::new();
    source.take((megabytes << 20) + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > megabytes << 20 {
        return Err(LoadError::too_large(format!("the file is larger than the limit of {megabytes} MB")));
    }
    Ok(bytes)
}
