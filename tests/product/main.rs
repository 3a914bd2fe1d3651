//! The library and the binary, from outside. One test program, because each costs a link.

mod bird;
mod clipping;
mod player;
mod scenes;
mod ssh;
#[path = "../support/mod.rs"]
mod support;
mod widget;
