//! The library and the binary, from outside. One test program, because each costs a link.

mod bird;
mod builder;
mod bvh;
mod clipping;
mod clouds;
mod collada;
mod color;
mod costly_files;
mod export;
mod fields;
mod form;
mod front_door;
mod gcode;
mod gltf;
mod health;
mod inspection;
mod label_placement;
mod manual;
mod many_files;
mod measuring;
mod mesh_files;
mod mesh_pictures;
mod misread;
mod motion;
mod odd_files;
mod overwriting;
mod packed_files;
mod pixels;
mod player;
mod playlist;
mod public_models;
mod random_scenes;
mod robots;
mod scenes;
mod settings;
mod ssh;
#[path = "../support/mod.rs"]
mod support;
mod table_headers;
mod tables;
mod three_mf;
#[cfg(target_os = "linux")]
mod tmux;
mod unread_formats;
mod watching;
mod widget;
