//! The library and the binary, from outside. One test program, because each costs a link.

mod bird;
mod builder;
mod bvh;
mod clipping;
mod clouds;
mod collada;
mod costly_files;
mod export;
mod form;
mod gltf;
mod inspection;
mod manual;
mod many_files;
mod mesh_files;
mod mesh_pictures;
mod motion;
mod odd_files;
mod packed_files;
mod pixels;
mod player;
mod playlist;
mod public_models;
mod robots;
mod scenes;
mod ssh;
#[path = "../support/mod.rs"]
mod support;
mod tables;
mod three_mf;
#[cfg(target_os = "linux")]
mod tmux;
mod widget;
