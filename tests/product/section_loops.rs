//! The loops that `info --section` lists. The right answers follow from how each shape is built.

use std::f64::consts::TAU;

use serde_json::{Value, json};

use crate::support::meshes::Shape;
use crate::support::samples::block;
use crate::support::{Folder, text};

fn loops_in(info: &Value) -> Vec<Value> {
    info["section"]["loops"].as_array().unwrap().clone()
}

fn loops_of_data(arguments: &str) -> Vec<Value> {
    loops_in(&serde_json::from_str(&text(&format!("info --json tests/data/{arguments}"))).unwrap())
}

fn loops_of(shape: &Shape, section: &str) -> Vec<Value> {
    loops_in(&Folder::with("a.stl", shape.binary_stl()).info(&format!("a.stl --section {section}")))
}

fn column(loops: &[Value], key: &str) -> Value {
    loops.iter().map(|found| found[key].clone()).collect()
}

/// An open tube from z = 0 to 1, whose radius is given for each corner.
fn tube(corners: u32, radius: impl Fn(f64) -> f64) -> Shape {
    let mut tube = Shape::wrapped(corners, 2, |u, v| [radius(u) * u.cos(), radius(u) * u.sin(), 2.0 * v / TAU]);
    tube.faces.retain(|face| face[0] % 2 == 0);
    tube
}

#[test]
fn a_plate_has_the_same_holes_in_its_middle_and_in_both_faces() {
    for (section, z) in [("z", 1.5), ("z=0", 0.0), ("z=3", 3.0), ("z=0.1", 0.1)] {
        let loops = loops_of_data(&format!("plate-six-holes.stl --section {section}"));
        let outline = json!({"closed": true, "hole": false, "center": [60.0, 40.0, z], "size": [120.0, 80.0, 0.0],
            "perimeter": 400.0, "area": 9600.0, "diameter": null});
        assert_eq!((loops.len(), &loops[0]), (7, &outline));
        for center in [15.0, 60.0, 105.0].into_iter().flat_map(|x| [json!([x, 15.0, z]), json!([x, 65.0, z])]) {
            let hole = loops.iter().find(|found| found["center"] == center).unwrap();
            assert_eq!((&hole["hole"], &hole["diameter"]), (&json!(true), &json!(3.2)));
        }
    }
    // This plane passes through vertices and along edges of three holes.
    let loops = loops_of_data("plate-six-holes.stl --section y=15");
    assert_eq!(column(&loops, "hole"), json!([false, false, false, false]));
    assert_eq!(column(&loops, "size")[0], json!([41.8, 0.0, 3.0]));
    assert!(loops_of_data("plate-six-holes.stl --section z=4").is_empty());
}

#[test]
fn the_text_lists_a_cavity() {
    let expected = "section    z = 10, 2 loops\n\
        outline    centre [20.0, 15.0, 10.0], size 40 x 30 x 0, perimeter 140, area 1200\n\
        hole       centre [20.0, 15.0, 10.0], size 20 x 10 x 0, perimeter 60, area 200\n";
    let report = text("info tests/data/hidden-cavity.stl --section z");
    assert!(report.ends_with(expected), "{report}");
}

#[test]
fn a_loop_is_round_with_twelve_corners_within_one_percent() {
    let diameter = |shape: Shape| loops_of(&shape, "z=0.3")[0]["diameter"].as_f64();
    assert_eq!(diameter(tube(11, |_| 10.0)), None);
    for corners in [12, 100, 20_000] {
        assert!((diameter(tube(corners, |_| 10.0)).unwrap() - 20.0).abs() < 1e-4, "{corners}");
    }
    assert!(diameter(tube(48, |angle| 10.0 + 0.08 * (2.0 * angle).cos())).is_some());
    assert_eq!(diameter(tube(48, |angle| 10.0 + 0.12 * (2.0 * angle).cos())), None);
}

#[test]
fn solids_that_touch_or_overlap_keep_their_own_loops() {
    let neighbours =
        [([2.0, 0.0], [3.0, 2.0]), ([2.0, 2.0], [3.0, 4.0]), ([2.0, 0.0], [4.0, 1.0]), ([1.0, 1.0], [3.0, 2.0])];
    for ([x, y], [to_x, to_y]) in neighbours {
        let loops = loops_of(&block([0.0; 3], [2.0; 3]).and(block([x, y, 0.0], [to_x, to_y, 2.0])), "z=0.7");
        assert_eq!(column(&loops, "area"), json!([4.0, 2.0]), "{loops:?}");
        assert_eq!(column(&loops, "hole"), json!([false, false]));
    }
}

#[test]
fn holes_and_islands_alternate_where_the_winding_is_not_consistent() {
    let cube = |half: f64| Shape::cube().moved(|point| point.map(|along| along * half));
    let loops = loops_of(&cube(1.0).and(cube(3.0)).and(cube(2.0)), "x");
    assert_eq!(column(&loops, "area"), json!([36.0, 16.0, 4.0]));
    assert_eq!(column(&loops, "hole"), json!([false, true, false]));
}

#[test]
fn a_consistent_winding_tells_a_hole_from_a_sunk_solid() {
    // A negative size turns a cube inside out.
    let holes = |halves: &[f64]| {
        let cubes = halves.iter().map(|&half| block([-half; 3], [half; 3]));
        column(&loops_of(&cubes.reduce(Shape::and).unwrap(), "x"), "hole")
    };
    assert_eq!(holes(&[3.0, -2.0, 1.0]), json!([false, true, false]));
    assert_eq!(holes(&[-3.0, 2.0, -1.0]), json!([false, true, false]));
    assert_eq!(holes(&[3.0, 2.0, 1.0]), json!([false, false, false]));
    assert_eq!(holes(&[3.0, 2.0, -1.0]), json!([false, false, false]));
}

#[test]
fn an_open_mesh_gives_an_open_chain() {
    let mut open = block([0.0; 3], [2.0; 3]);
    open.faces.pop();
    let loops = loops_of(&open, "z");
    assert_eq!((column(&loops, "closed"), column(&loops, "perimeter")), (json!([false]), json!([6.0])));
}

#[test]
fn the_cut_is_of_the_chosen_part_as_it_is_posed() {
    let robot = r#"<robot name="r">
        <link name="base"><visual><geometry><box size="1 1 1"/></geometry></visual></link>
        <link name="slide"><visual><geometry><box size="0.5 0.5 0.5"/></geometry></visual></link>
        <joint name="rail" type="prismatic"><parent link="base"/><child link="slide"/><axis xyz="1 0 0"/>
        <limit lower="0" upper="5" effort="1" velocity="1"/></joint></robot>"#;
    let folder = Folder::with("r.urdf", robot);
    assert_eq!(column(&loops_in(&folder.info("r.urdf --section z")), "hole"), json!([false, false]));
    let loops = loops_in(&folder.info("r.urdf --section x --only slide --joint rail=3"));
    assert_eq!(column(&loops, "center"), json!([[3.0, 0.0, 0.0]]));
}
