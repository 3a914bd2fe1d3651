//! The page that shows the halvings which find where a line crosses the window's edge.

use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::{Line as Text, Span};

use super::diagram::Diagram;
use crate::amiga::{BitMap, Crossing, Halving, Line, Pixel, Window};
use crate::viewer::Viewer;
use crate::widget::style::{HEADING, QUIET, SELECTED};

const CAPTION: &str = "Clipping needs no division. The clipper tests the middle of the line, keeps the half that holds \
                       the crossing, and repeats. The , and . keys step through the halvings.";
/// The example in Jérôme Étienne's article.
const ARTICLE_LINE: [Pixel; 2] = [Pixel { x: 150, y: 20 }, Pixel { x: 400, y: 50 }];
/// The cells of a row that are not its bar: a mark, the pixel and the verdict.
const TEXT_WIDTH: usize = 21;
/// The row of the result, under the list.
const RESULT_ROWS: usize = 1;

/// A line that crosses the edge of a window, and the search that found where.
struct Example {
    ends: [Pixel; 2],
    window: Window,
    halvings: Vec<Halving>,
    /// The steps of the line that are inside.
    inside: Range<i64>,
}

impl Example {
    /// Runs the clipper. It returns `None` unless that had to search, and left something to draw.
    fn of(ends: [Pixel; 2], window: Window) -> Option<Self> {
        let mut halvings = Vec::new();
        let clipped = Line::new(ends[0], ends[1]).clip_observed(window, &mut |halving| halvings.push(halving));
        // A line that both enters and leaves has two searches, and one is enough to show.
        let crossing = halvings.last()?.crossing;
        halvings.retain(|halving| halving.crossing == crossing);
        let (first, _) = clipped.progress()?;
        Some(Self { ends, window, halvings, inside: first..first + clipped.size_hint().0 as i64 })
    }
}

/// `step` counts up as time passes, and says which halving stands out.
pub(super) fn draw(viewer: &Viewer, step: i128, diagram: &mut Diagram) {
    let scene_example = viewer.drawn_edges().into_iter().find_map(|ends| Example::of(ends, viewer.drawn_window()));
    let (source, advice) = match scene_example {
        Some(_) => ("A line of this frame", "Pause to stay on one line."),
        None => ("Étienne's example", "Zoom in to clip a line of the scene."),
    };
    diagram.caption(&format!("{CAPTION} {advice}"));
    let screen = Window::new(0, 0, BitMap::SCREEN.0, BitMap::SCREEN.1);
    let Some(example) = scene_example.or_else(|| Example::of(ARTICLE_LINE, screen)) else { return };
    let Example { ends: [from, to], window, halvings, inside } = example;
    let line = Line::new(from, to);
    let step_count = line.size_hint().0 as i64;

    diagram.spans(
        [format!("{source}: "), format!("{} to {}", pair(from), pair(to))].map(|text| Span::styled(text, HEADING)),
    );
    let corners = [(window.left.into(), window.top.into()), (window.right() - 1, window.bottom() - 1)].map(Pixel::from);
    diagram.line(format!("The window: {} to {}", pair(corners[0]), pair(corners[1])));
    diagram.blank();
    diagram.line(Text::styled("  █ inside, · outside", QUIET));
    let bar_width = diagram.width().saturating_sub(TEXT_WIDTH);
    let bar = |steps: &Range<i64>, filled, empty| bar(steps, step_count, bar_width, filled, empty);
    diagram.line(format!("  {}", bar(&inside, '█', '·')));

    let current = step.rem_euclid(halvings.len() as i128) as usize;
    for index in diagram.visible_range(halvings.len(), current, RESULT_ROWS) {
        let Halving { steps, middle, .. } = &halvings[index];
        let verdict = if inside.contains(middle) { "in" } else { "out" };
        let (mark, style) = match index.cmp(&current) {
            std::cmp::Ordering::Less => (' ', Style::new()),
            std::cmp::Ordering::Equal => ('>', SELECTED),
            std::cmp::Ordering::Greater => (' ', QUIET),
        };
        let text = format!("{mark} {} {:>14} {verdict:3}", bar(steps, '━', ' '), pair(line.pixel_at(*middle)));
        diagram.line(Text::styled(text, style));
    }
    let (which, found) = match halvings[0].crossing {
        Crossing::Entry => ("first", inside.start),
        Crossing::Exit => ("last", inside.end - 1),
    };
    let result = format!("{} halvings: {which} pixel inside: {}", halvings.len(), pair(line.pixel_at(found)));
    diagram.line(Text::styled(result, HEADING));
}

/// A bar that stands for all `step_count` steps of a line, with the cells that hold any of `steps` filled.
fn bar(steps: &Range<i64>, step_count: i64, width: usize, filled: char, empty: char) -> String {
    let cell_of = |step: i64| (step * width as i64 / step_count) as usize;
    let cells = cell_of(steps.start)..=cell_of(steps.end - 1);
    (0..width).map(|cell| if cells.contains(&cell) { filled } else { empty }).collect()
}

fn pair(pixel: Pixel) -> String {
    format!("({},{})", pixel.x, pixel.y)
}
