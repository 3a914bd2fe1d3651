//! Dimension labels and the axes' letters keep off the selected part.

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Widget;
use wirebird::{Action, Camera, ModelBuilder, Projection, View, Viewer};

use crate::support::samples::{block, mesh_of};

const AREA: Rect = Rect::new(0, 0, 80, 24);
/// The size of the part named `base`, which has a corner at the origin.
const BASE: [f64; 3] = [120.0, 20.0, 30.0];
const DIMENSIONS: [&str; 3] = ["x 120", "y 80", "z 30"];

/// Shows the dimensions of a base with a post on it.
fn viewer() -> Viewer {
    let mut builder = ModelBuilder::new("stand");
    for (name, shape) in [("base", block([0.0; 3], BASE)), ("post", block([50.0, 20.0, 10.0], [70.0, 80.0, 20.0]))] {
        let mesh = builder.add_mesh(mesh_of(&shape)).unwrap();
        let part = builder.add_part(name);
        builder.attach(part, mesh);
    }
    let mut viewer = Viewer::new(builder.build().unwrap());
    viewer.set_dimensions(true);
    viewer
}

/// Shows only the base, with nothing selected. Selecting the base then adds no highlight.
fn viewer_of_base_alone() -> Viewer {
    let mut viewer = viewer();
    viewer.choose_part(viewer.model().part("base"));
    viewer.apply(Action::ToggleAlone);
    viewer.choose_part(None);
    viewer
}

fn camera(yaw: f64, zoom: f64, pan: [f64; 2]) -> Camera {
    let mut camera = Camera::default();
    camera.yaw = yaw;
    camera.pitch = 20.0;
    camera.zoom = zoom;
    camera.pan = pan;
    camera
}

fn picture(viewer: &mut Viewer) -> String {
    let mut buffer = Buffer::empty(AREA);
    viewer.widget().render(AREA, &mut buffer);
    let rows = buffer.content.chunks(AREA.width.into());
    rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>() + "\n").collect()
}

fn label_cells(picture: &str) -> HashSet<Position> {
    let mut cells = HashSet::new();
    for (y, row) in (0..).zip(picture.lines()) {
        for (x, character) in (0..).zip(row.chars()) {
            if character.is_ascii_alphanumeric() {
                cells.insert(Position::new(x, y));
            }
        }
    }
    cells
}

/// The cells in which a lattice of points inside the base appears. This does not depend on what is drawn.
fn base_cells(viewer: &mut Viewer) -> HashSet<Position> {
    let mut cells = HashSet::new();
    for x in (1..BASE[0] as u32).step_by(2) {
        for y in (1..BASE[1] as u32).step_by(3) {
            for z in (1..BASE[2] as u32).step_by(4) {
                cells.extend(viewer.locate([x, y, z].map(f64::from), AREA));
            }
        }
    }
    cells
}

/// Selects the base from many cameras, and checks that every label is still shown whole and that none is on it.
fn assert_labels_avoid_the_base(mut viewer: Viewer) {
    let mut overlaps_without_selection = 0;
    for yaw in [0.0, 35.0, 80.0, 150.0, 230.0] {
        for (zoom, pan) in [(1.0, [0.0, 0.0]), (1.0, [-0.5, -0.2]), (1.8, [0.0, 0.0]), (1.5, [-0.3, -0.1])] {
            viewer.set_camera(camera(yaw, zoom, pan));
            let before = picture(&mut viewer);
            let base = base_cells(&mut viewer);
            viewer.choose_part(viewer.model().part("base"));
            let selected = picture(&mut viewer);
            viewer.choose_part(None);

            overlaps_without_selection += usize::from(!label_cells(&before).is_disjoint(&base));
            assert!(label_cells(&selected).is_disjoint(&base), "a label covers the part:\n{selected}");
            assert_eq!(label_cells(&selected).len(), label_cells(&before).len(), "{before}{selected}");
            for label in DIMENSIONS.into_iter().filter(|label| before.contains(label)) {
                assert!(selected.contains(label), "{label} is not whole:\n{selected}");
            }
            let words = selected.split(|character: char| !character.is_ascii_alphanumeric());
            for word in words {
                assert!(["", "x", "y", "z", "120", "80", "30", "20"].contains(&word), "labels touch:\n{selected}");
            }
            assert_eq!(picture(&mut viewer), before, "labels go back when nothing is selected");
        }
    }
    assert!(overlaps_without_selection >= 3, "only {overlaps_without_selection} cameras needed a label to move");
}

#[test]
fn labels_move_off_the_selected_part() {
    assert_labels_avoid_the_base(viewer());
}

#[test]
fn labels_move_off_the_selected_part_in_a_shrunk_picture() {
    let mut viewer = viewer();
    viewer.set_view(View::Amiga);
    assert_labels_avoid_the_base(viewer);
}

#[test]
fn labels_move_off_a_selected_part_that_is_shown_alone() {
    assert_labels_avoid_the_base(viewer_of_base_alone());
}

#[test]
fn labels_that_are_clear_of_the_selected_part_stay_in_place() {
    let mut viewer = viewer();
    viewer.set_camera(camera(35.0, 1.0, [0.0, 0.0]));
    let before = picture(&mut viewer);
    viewer.choose_part(viewer.model().part("post"));
    let selected = picture(&mut viewer);
    assert_ne!(selected, before, "the part is highlighted");
    assert_eq!(label_cells(&selected), label_cells(&before));
}

#[test]
fn labels_are_still_shown_when_the_selected_part_fills_the_picture() {
    let mut viewer = viewer_of_base_alone();
    viewer.set_projection(Projection::Orthographic);
    viewer.set_camera(camera(0.0, 50.0, [0.0, 0.0]));
    let before = picture(&mut viewer);
    assert!(before.contains("x 120"), "{before}");
    viewer.choose_part(viewer.model().part("base"));
    assert_eq!(picture(&mut viewer), before);
}
