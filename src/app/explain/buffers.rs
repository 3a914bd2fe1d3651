//! The page that shows the two bitmaps, and how a frame fits into a video field.

use std::time::Duration;

use ratatui::layout::Size;
use ratatui::text::{Line, Span};

use super::diagram::{Diagram, fit_to_width};
use crate::app::frame_log::{Drawing, FrameLog};
use crate::viewer::Viewer;
use crate::widget::BitMapWidget;
use crate::widget::frame_number::frame_number;
use crate::widget::style::{HEADING, QUIET};

const CAPTION: &str = "One bitmap is shown while the other is drawn. LoadView asks for a swap, and WaitTOF waits for \
                       the top of the next field, where it happens. A frame that is late is dropped.";
/// The rows under the two bitmaps.
const TIMING_ROWS: usize = 8;
const MIN_BITMAP_ROWS: usize = 3;
const BITMAP_GAP: usize = 2;

pub(super) fn draw(viewer: &Viewer, log: &FrameLog, diagram: &mut Diagram) {
    diagram.caption(CAPTION);
    draw_bitmaps(viewer, log, diagram);
    diagram.blank();
    let field = viewer.standard().top_of_field(1);
    match log.front.and_then(|drawing| drawing.timing) {
        Some(timing) => draw_field(timing.ended_after, field, diagram),
        None => {
            diagram.line(Line::styled(format!("One field of {:.0} ms", milliseconds(field)), HEADING));
            diagram.line("draw, LoadView, WaitTOF, and then the swap");
            diagram.line(Line::styled("An export has no clock, so nothing is late.", QUIET));
        }
    }
    diagram.blank();
    let history = (0..diagram.width() as u32).rev().filter_map(|age| log.had_frame(age));
    diagram.spans([Span::styled("Recent fields", HEADING), Span::styled("  █ shown, · dropped", QUIET)]);
    diagram.line(history.map(|had_frame| if had_frame { '█' } else { '·' }).collect::<String>());
    diagram.line(format!("Frames dropped: {} of {}", log.frames_dropped, log.fields_counted));
}

fn draw_bitmaps(viewer: &Viewer, log: &FrameLog, diagram: &mut Diagram) {
    let width = diagram.width().saturating_sub(BITMAP_GAP) / 2;
    let label = |name: &str, drawing: Option<Drawing>| match drawing {
        Some(drawing) => fit_to_width(&format!("{name}: frame {}", frame_number(viewer.model(), drawing.frame)), width),
        None => fit_to_width(&format!("{name}: empty"), width),
    };
    diagram.line(Line::styled(format!("{}  {}", label("Front", log.front), label("Back", log.back)), HEADING));
    // More rows than half the columns would only be empty.
    let rows = diagram.free_rows(TIMING_ROWS).min(width / 2).max(MIN_BITMAP_ROWS);
    let size = Size::new(width as u16, rows as u16);
    let display = viewer.display();
    let [front, back] = [display.front(), display.back()]
        .map(|bitmap| diagram.cells_of(BitMapWidget::new(bitmap).window(viewer.drawn_window()), size));
    for (front, back) in front.into_iter().zip(back) {
        diagram.spans([front.into(), " ".repeat(BITMAP_GAP).into(), Span::styled(back, QUIET)]);
    }
}

fn draw_field(drawing_ended: Duration, field: Duration, diagram: &mut Diagram) {
    let width = diagram.width().saturating_sub(1);
    let busy = ((drawing_ended.div_duration_f64(field) * width as f64).ceil() as usize).clamp(width.min(1), width);
    diagram.spans([
        Span::styled(format!("One field of {:.0} ms", milliseconds(field)), HEADING),
        Span::styled("  █ drawing, ─ WaitTOF", QUIET),
    ]);
    diagram.line(format!("{}{}│", "█".repeat(busy), "─".repeat(width - busy)));
    let load_view = format!("LoadView after {:.1} ms", milliseconds(drawing_ended));
    diagram.line(fit_to_width(&load_view, diagram.width().saturating_sub("swap".len())) + "swap");
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}
