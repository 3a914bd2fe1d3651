//! Runs the stages of a frame for the benchmarks. It is not part of the library's interface.

use std::sync::Arc;

use ratatui::layout::Size;

use crate::app::ansi::AnsiScreen;
use crate::model::Model;
use crate::render::LineStyle;
use crate::viewer::{Output, Viewer};

/// Plays `frames` for a screen of `size`, and calls `stage_ended` with the name of each stage as it ends.
pub fn run_stages(
    model: Arc<Model>,
    style: LineStyle,
    size: Size,
    frames: u32,
    stage_ended: &mut dyn FnMut(&'static str),
) {
    let mut viewer = Viewer::new(model);
    let mut screen = AnsiScreen::new(size, super::palette::ColorDepth::True);
    viewer.set_line_style(style);
    viewer.measure();
    stage_ended("start");
    for frame in 0..frames {
        viewer.seek(frame.into());
        viewer.draw(Output::Cells(size), stage_ended);
        viewer.display_mut().load_view();
        viewer.display_mut().wait_tof();
        std::hint::black_box(screen.update(|buffer| {
            viewer.paint(Default::default(), true, buffer.area, buffer);
            stage_ended("cells");
        }));
        stage_ended("bytes");
    }
}
