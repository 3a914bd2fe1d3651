//! Models that a program makes and moves.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use wirebird::{
    Bounds, Camera, Format, Help, LoadErrorKind, Model, ModelBuilder, Projection, StatusBar, Transform, View, Viewer,
};

use crate::support::meshes::Shape;
use crate::support::samples::{mesh_of, model_of};

/// A cube, and a second one that hangs on it at `place`.
fn pair(place: Transform) -> Model {
    let mut builder = ModelBuilder::new("pair");
    let cube = builder.add_mesh(mesh_of(&Shape::cube())).unwrap();
    let [child, parent] = ["child", "parent"].map(|name| builder.add_part(name));
    builder.set_parent(child, parent);
    builder.set_transform(parent, Transform::scale([2.0, 1.0, 1.0]));
    builder.set_transform(child, place);
    [child, parent].into_iter().for_each(|part| builder.attach(part, cube));
    builder.build().unwrap()
}

const ROOM: Bounds = Bounds { min: [-9.0; 3], max: [9.0; 3] };

#[test]
fn a_built_model_is_drawn_as_the_same_file_is() {
    let ring = Shape::torus(12, 6, 0.25).moved(|point| point.map(|value| (value * 64.0).round()));
    let loaded = Model::from_bytes(ring.obj().as_bytes(), Format::Obj).unwrap();
    assert_eq!((model_of(&ring).counts(), model_of(&ring).bounds()), (loaded.counts(), loaded.bounds()));
    assert_eq!(Viewer::new(model_of(&ring)).bitmap(), Viewer::new(loaded).bitmap());
}

#[test]
fn counts_and_bounds_take_in_each_instance() {
    let model = pair(Transform::translation([3.0, 5.0, 0.0]));
    let counts = model.counts();
    assert_eq!([counts.parts, counts.vertices, counts.edges, counts.triangles], [2, 16, 24, 24]);
    assert_eq!(model.bounds(), Bounds { min: [-2.0, -1.0, -1.0], max: [8.0, 6.0, 1.0] });
}

#[test]
fn a_bad_index_a_cycle_a_foreign_id_and_nothing_at_all_are_errors() {
    let mut mesh = mesh_of(&Shape::cube());
    mesh.add_line(&[0, 8]);
    assert!(ModelBuilder::new("").add_mesh(mesh).unwrap_err().to_string().contains("index 8 is out of range"));
    let foreign = pair(Transform::IDENTITY).part("parent").unwrap();
    type Mistake = fn(&mut ModelBuilder, wirebird::PartId, wirebird::PartId);
    let mistakes: [(Mistake, &str); 4] = [
        (|builder, own, _| builder.set_parent(own, own), "cycle"),
        (|builder, own, foreign| builder.set_parent(own, foreign), "not in the model"),
        (|builder, own, foreign| builder.set_parent(foreign, own), "another builder"),
        (|builder, own, _| builder.set_transform(own, Transform::scale([f64::NAN; 3])), "NaN"),
    ];
    for (mistake, words) in mistakes {
        let mut builder = ModelBuilder::new("");
        let (mesh, part) = (builder.add_mesh(mesh_of(&Shape::cube())).unwrap(), builder.add_part("a"));
        builder.attach(part, mesh);
        mistake(&mut builder, part, foreign);
        assert!(builder.build().unwrap_err().to_string().contains(words), "{words}");
    }
    assert_eq!(ModelBuilder::new("").build().unwrap_err().kind(), LoadErrorKind::Invalid);
}

#[test]
fn moving_a_part_gives_the_picture_of_one_built_there_and_allocates_nothing() {
    let place = |degrees| Transform::translation([3.0, 0.0, 0.0]).then(Transform::rotation([0.0, 0.0, 1.0], degrees));
    let [mut moved, mut built] = [0.0, 90.0].map(|degrees| Viewer::new(pair(place(degrees))));
    [&mut moved, &mut built].into_iter().for_each(|viewer| viewer.set_framed_bounds(Some(ROOM)));
    assert_ne!(moved.bitmap(), built.bitmap());
    let counted = allocation_counter::measure(|| {
        for degrees in 0..=90 {
            moved.set_transform(moved.model().part("child").unwrap(), place(degrees.into()));
            moved.bitmap();
        }
    });
    assert_eq!((counted.count_total, moved.bitmap()), (0, built.bitmap()));
    let centre = moved.world_transform(moved.model().part("child").unwrap()).apply([0.0; 3]);
    assert_eq!(centre.map(f64::round), [0.0, 3.0, 0.0]);
}

#[test]
fn the_parts_of_files_move_too() {
    let two = format!("o left\n{}o right\nv 3 0 0\nv 4 0 0\nv 4 1 0\nf 9 10 11\n", Shape::cube().obj());
    for (model, name) in [(Model::from_bytes(two.as_bytes(), Format::Obj), "right"), (Model::built_in("bird"), "head")]
    {
        let mut viewer = Viewer::new(model.unwrap());
        let before = viewer.bitmap().clone();
        viewer.set_transform(viewer.model().part(name).unwrap(), Transform::translation([0.0, 0.5, 0.0]));
        assert_ne!(*viewer.bitmap(), before, "{name}");
    }
}

#[test]
fn a_part_at_its_rest_transform_has_not_moved() {
    for (model, name) in
        [(Model::built_in("windmill").unwrap(), "cap"), (pair(Transform::translation([3.0, 1.0, 0.0])), "child")]
    {
        let (part, mut viewer) = (model.part(name).unwrap(), Viewer::new(model));
        let before = viewer.world_transform(part).apply([1.0, 2.0, 3.0]);
        viewer.set_transform(part, viewer.model().rest_transform(part));
        assert_eq!(viewer.world_transform(part).apply([1.0, 2.0, 3.0]).map(f64::round), before.map(f64::round));
    }
}

#[test]
fn a_new_model_keeps_the_camera_and_fixed_bounds_keep_the_fit() {
    let (mut viewer, area) = (Viewer::new(pair(Transform::IDENTITY)), Rect::new(0, 0, 60, 20));
    let mut camera = Camera::default();
    camera.yaw = 40.0;
    viewer.set_camera(camera);
    for (bounds, stays) in [(None, false), (Some(ROOM), true)] {
        viewer.set_framed_bounds(bounds);
        let [near, far] = [1.0, 4.0].map(|x| {
            viewer.set_model(pair(Transform::translation([x, 0.0, 0.0])));
            viewer.locate([-1.0, 0.5, 0.0], area).unwrap()
        });
        assert_eq!((near == far, viewer.camera()), (stays, camera));
    }
}

#[test]
fn a_point_is_located_in_the_cell_where_it_is_drawn() {
    let places = [[0.0, 0.0, 0.0], [5.0, 1.0, 0.0], [1.0, 4.0, -2.0], [-2.0, -1.0, 3.0]];
    let mut viewer = Viewer::new(model_of(&Shape { points: places.into(), faces: Vec::new() }));
    viewer.set_line_style(wirebird::LineStyle::Wire);
    for (view, projection, area) in [
        (View::Fit, Projection::Perspective, Rect::new(7, 3, 50, 17)),
        (View::Fit, Projection::Orthographic, Rect::new(0, 0, 200, 80)),
        (View::Amiga, Projection::Perspective, Rect::new(2, 1, 90, 30)),
    ] {
        viewer.set_view(view);
        viewer.set_projection(projection);
        let mut located = places.map(|place| viewer.locate(place, area).unwrap());
        located.sort_by_key(|at| (at.y, at.x));
        let mut buffer = Buffer::empty(area);
        viewer.widget().render(area, &mut buffer);
        assert_eq!(Vec::from_iter(area.positions().filter(|&at| buffer[at].symbol() != " ")), located);
        assert_eq!((viewer.locate([0.0, 900.0, 0.0], area), viewer.locate([0.0; 3], Rect::ZERO)), (None, None));
    }
}

#[test]
fn the_status_bar_and_the_help_keep_to_any_area() {
    let viewer = Viewer::new(Model::built_in("bird").unwrap());
    for area in
        [(5, 5, 0, 0), (5, 5, 1, 1), (7, 6, 20, 9), (30, 10, 500, 500)].map(|(x, y, w, h)| Rect::new(x, y, w, h))
    {
        let mut buffer = Buffer::empty(Rect::new(2, 3, 50, 20));
        Help::new(&[("", "Heading"), ("q", "quit")]).render(area, &mut buffer);
        StatusBar::new(&viewer).hints(&["hint"]).render(area, &mut buffer);
        assert!(buffer.area.positions().all(|at| area.contains(at) || buffer[at].symbol() == " "));
        assert_eq!(buffer.content.iter().any(|cell| cell.symbol() != " "), !area.is_empty());
    }
}
