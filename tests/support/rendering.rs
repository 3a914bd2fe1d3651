//! Rendering a shape with the binary.

use super::Folder;
use super::meshes::Shape;
use super::picture::{Dots, braille_dots};

pub const FRONT: &str = "--yaw 0 --pitch 0 --spin 0";

pub fn render(shape: &Shape, flags: &str) -> String {
    Folder::with("a.obj", shape.obj()).text(&format!("render a.obj {flags}"))
}

pub fn dots(shape: &Shape, flags: &str) -> Dots {
    braille_dots(&render(shape, flags))
}
