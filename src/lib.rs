//! Moving 3D models in the terminal, as a [ratatui] widget.
//!
//! Load a [`Model`], keep it in a [`Viewer`], give that [`Action`]s and time, and render its widget into any area.
//!
//! ```
//! use std::time::Duration;
//! use ratatui::{buffer::Buffer, layout::Rect, style::Color, widgets::Widget};
//! use wirebird::{Action, Model, Viewer};
//!
//! let mut viewer = Viewer::new(Model::built_in("bird")?); // or Model::load("part.stl")?
//! viewer.apply(Action::Pitch(20.0));
//! viewer.advance(Duration::from_millis(20));
//!
//! let mut buffer = Buffer::empty(Rect::new(0, 0, 40, 12));
//! viewer.widget().style(Color::Green).render(buffer.area, &mut buffer);
//! assert!(buffer.content.iter().any(|cell| cell.fg == Color::Green));
//! # Ok::<(), wirebird::LoadError>(())
//! ```
//!
//! A [`ModelBuilder`] makes a model that is in no file. For 2D drawing, use the [`amiga`] module's bitmap and pen with
//! a [`BitMapWidget`].
//!
//! # Features
//!
//! `cli`, on by default, is the `wirebird` command. With `default-features = false` the interface is the same, and there
//! is no clap, no terminal code and no encoder. The features `3mf`, `collada`, `draco`, `gzip`, `laz`, `npz`, `step`,
//! `urdf` and `vtk`, or `all-formats`, then add those formats.

#![forbid(unsafe_code)]

pub mod amiga;
#[cfg(feature = "cli")]
mod app;
mod cores;
mod formats;
#[cfg(feature = "step")]
mod isolation;
mod math;
#[cfg(feature = "cli")]
mod measure;
mod mesh;
mod model;
mod render;
#[cfg(test)]
mod test_support;
mod text;
mod viewer;
mod widget;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use app::{main as run_command, out_of_memory, run_stages};
pub use formats::LoadOptions;
pub use model::{
    Animation, Axis, Bounds, Counts, Format, Health, JointKind, LoadError, LoadErrorKind, MeshBuilder, MeshId, Model,
    ModelBuilder, PartId, RobotJoint, Transform, UpAxis,
};
pub use render::{Camera, Fit, LineStyle, Projection, Section, Side, View};
pub use viewer::{Action, ColorBy, Glyphs, Resolution, Viewer};
pub use widget::{BitMapWidget, Help, Panel, StatusBar, Timeline, ViewerWidget};

/// Compiles the README's example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
