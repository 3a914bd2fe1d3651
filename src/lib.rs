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
//! For 2D drawing, use the [`amiga`] module's bitmap and pen with a [`BitMapWidget`].
//!
//! # Features
//!
//! `cli`, on by default, is the `wirebird` command. With `default-features = false` the interface is the same, and there
//! is no clap, no terminal code and no encoder.

pub mod amiga;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod export;
mod load;
mod math;
mod model;
mod player;
mod render;
#[cfg(feature = "cli")]
mod stages;
#[cfg(feature = "cli")]
mod terminal;
#[cfg(test)]
mod test_support;
mod text;
mod widget;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command;
pub use load::{LoadError, LoadErrorKind};
pub use model::{Animation, Format, Model};
pub use player::{Action, Resolution, Viewer, ViewerWidget};
pub use render::{Camera, LineStyle, UpAxis, View};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use stages::run_stages;
pub use widget::{BitMapWidget, Glyphs};

/// Compiles the README's example.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
