//! Helpers that the unit tests share with those in `tests/`.
#![allow(dead_code, reason = "the unit tests need only a part of them")]

#[path = "../tests/support/gltf.rs"]
pub(crate) mod gltf;
#[path = "../tests/support/meshes.rs"]
pub(crate) mod meshes;
#[path = "../tests/support/picture.rs"]
pub(crate) mod picture;
#[path = "../tests/support/pty.rs"]
pub(crate) mod pty;
#[path = "../tests/support/seeded.rs"]
pub(crate) mod seeded;
