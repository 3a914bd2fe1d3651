//! The widgets, as a ratatui program uses them.

use proptest::prelude::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::widgets::Widget;
use wirebird::amiga::{BitMap, RastPort, Window};
use wirebird::{BitMapWidget, Format, Model, Panel, StatusBar, Viewer};

use crate::support::gltf::Gltf;
use crate::support::meshes::Shape;
use crate::support::picture::{Dots, braille_dots, extent, pieces};
use crate::support::samples::{block, model_of};
use crate::support::seeded;

fn dots(widget: impl Widget, columns: u16, rows: u16) -> Dots {
    let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
    widget.render(buffer.area, &mut buffer);
    let lines =
        buffer.content.chunks(columns.into()).map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>());
    braille_dots(&lines.collect::<Vec<_>>().join("\n"))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn shrinking_loses_no_line(from in (0..700, 0..256), to in (0..700, 0..256), columns in 1..400u16, rows in 1..70u16) {
        let mut bitmap = BitMap::new(700, 256);
        let mut port = RastPort::new(&mut bitmap);
        port.move_to(from);
        port.draw(to);
        prop_assert_eq!(pieces(&dots(BitMapWidget::new(&bitmap), columns, rows)).len(), 1);
    }

    #[test]
    fn a_square_window_stays_square_and_shows_nothing_outside_it(columns in 1..90u16, rows in 1..40u16) {
        let mut bitmap = BitMap::default();
        let mut port = RastPort::new(&mut bitmap);
        port.move_to((13, 7));
        [(112, 7), (112, 106), (13, 106), (13, 7), (0, 0)].into_iter().for_each(|corner| port.draw(corner));
        let [left, top, right, bottom] = extent(&dots(BitMapWidget::new(&bitmap).window(Window::new(13, 7, 100, 100)), columns, rows));
        let side = i32::from((2 * columns).min(4 * rows).min(100));
        prop_assert_eq!((right - left + 1, bottom - top + 1), (side, side));
    }
}

#[test]
fn the_viewer_keeps_to_any_area_and_takes_any_style() {
    let mut viewer = Viewer::new(Model::built_in("bird").unwrap());
    let areas = [(5, 5, 0, 0), (5, 5, 1, 1), (7, 6, 20, 9), (30, 10, 500, 500), (900, 0, 5, 5)];
    for area in areas.map(|(x, y, width, height)| Rect::new(x, y, width, height)) {
        let mut buffer = Buffer::empty(Rect::new(2, 3, 50, 20));
        viewer.widget().style(Style::new().red().on_blue()).render(area, &mut buffer);
        for at in buffer.area.positions() {
            let colors = if area.contains(at) { (Color::Red, Color::Blue) } else { (Color::Reset, Color::Reset) };
            assert_eq!((buffer[at].fg, buffer[at].bg), colors);
            assert!(area.contains(at) || buffer[at].symbol() == " ");
        }
        assert_eq!(buffer.content.iter().any(|cell| cell.symbol() != " "), !area.intersection(buffer.area).is_empty());
    }
}

#[test]
fn time_in_any_slices_gives_the_same_frame() {
    let [mut sliced, mut sought] = [(); 2].map(|()| Viewer::new(Model::built_in("bird").unwrap()));
    (0..10_000).for_each(|_| sliced.advance(std::time::Duration::from_millis(1)));
    sought.seek(499);
    assert_eq!(sliced.bitmap(), sought.bitmap());
}

#[test]
fn the_turntable_changes_speed_without_a_jump() {
    let mut viewer = Viewer::new(model_of(&Shape::cube()));
    viewer.seek(77);
    let before = viewer.bitmap().clone();
    for spin in [-200.0, 0.0, 30.0] {
        viewer.set_spin(spin);
        assert_eq!(*viewer.bitmap(), before);
    }
}

fn words(widget: impl Widget, columns: u16) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, columns, 20));
    widget.render(buffer.area, &mut buffer);
    buffer.content.iter().map(|cell| cell.symbol()).collect()
}

#[test]
fn a_size_that_dimension_lines_would_not_give_says_what_it_is() {
    let still = || Gltf::of(&block([0.0; 3], [25.25, 79.25, 154.25]));
    let mut turning = still();
    turning.animate(0, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    let strayed = Gltf::of(&Shape::torus(40, 20, 0.4).and(block([90.0; 3], [90.01; 3])));
    for (gltf, [at_rest, in_all]) in [(still(), [false; 2]), (turning, [true, false]), (strayed, [false, true])] {
        let mut viewer = Viewer::new(Model::from_bytes(&gltf.glb(), Format::Gltf).unwrap());
        viewer.set_dimensions(true);
        viewer.bitmap();
        let (bar, panel) = (words(StatusBar::new(&viewer), 100), words(Panel::new(&viewer), 30));
        assert_eq!([bar.contains("at rest"), bar.contains("in all")], [at_rest, in_all], "{bar}");
        assert_eq!(panel.contains("at rest"), at_rest, "{panel}");
    }
}

#[test]
fn the_status_bar_has_the_whole_size_or_none_of_it() {
    let mut viewer = Viewer::new(model_of(&block([0.0; 3], [25.25, 79.25, 154.25])));
    viewer.bitmap();
    let bars = Vec::from_iter((0..80).map(|columns| words(StatusBar::new(&viewer), columns)));
    assert!(bars.iter().all(|bar| bar.contains('2') == bar.contains("25.25 × 79.25 × 154.25")), "{bars:#?}");
    assert!(bars[79].contains('×') && !bars[20].contains('×'));
}
