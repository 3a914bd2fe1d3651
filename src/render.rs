//! Draws a model into a bitmap, as a list of stages over shared buffers.
//!
//! [`renderer`] runs the stages in this order:
//!
//! 1. [`subject`] holds a model that has been measured and arranged for drawing. It is kept from frame to frame.
//! 2. [`camera`] fits the camera to the subject.
//! 3. [`geometry`] chooses levels of detail, culls, and projects vertices to the screen.
//! 4. [`depth`] rasterises faces into a depth buffer.
//! 5. [`lines`] draws points, edges, contours, valleys and shading into the [`target`].
//!    The [`reference`] of a comparison follows, with passes of its own.
//! 6. [`fill`] colours the model by data, if that is wanted, in the [`color_layer`] beside the bitmap.
//! 7. [`overlays`] draws the selection, defects, bones, dimensions and the legend on top.

mod auto_style;
mod camera;
mod color_layer;
mod color_map;
mod context;
mod depth;
mod fill;
mod geometry;
#[cfg(test)]
mod level_of_detail_tests;
mod line_patterns;
mod lines;
mod overlays;
mod params;
mod reference;
mod renderer;
mod section;
mod shape_properties;
mod simd;
#[cfg(test)]
mod simd_tests;
mod style;
mod subject;
mod target;
#[cfg(feature = "cli")]
mod trace;

pub use camera::{Camera, Fit, Projection, Side, View};
pub(crate) use color_layer::{ColorLayer, Paint, Rgb12, Role};
#[cfg(feature = "cli")]
pub(crate) use geometry::projection::trace::ProjectionTrace;
pub(crate) use line_patterns::line_pattern;
pub(crate) use overlays::labels::Labels;
pub(crate) use params::{DrawOptions, FrameNumber, FrameParams, Marks, TextMode, Viewport};
pub(crate) use renderer::Renderer;
pub use section::Section;
pub use style::LineStyle;
pub(crate) use subject::Subject;
pub(crate) use subject::coloring::{ColorSource, FillOptions};
#[cfg(feature = "cli")]
pub(crate) use subject::details::Detail;
pub(crate) use subject::options::{Overlays, SubjectOptions};
