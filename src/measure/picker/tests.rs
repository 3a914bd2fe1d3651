//! The right answers follow from how each shape is built.

use std::f64::consts::TAU;

use glam::{DVec3, dvec3};

use super::{Pick, PickRay, Picker, Snap};
use crate::measure::{Cut, PosedGeometry};
use crate::model::{AnimationTime, Axis, Format, Model, PoseState};
use crate::test_support::meshes::Shape;

/// It is 120 x 80 x 3, with holes of diameter 3.2 at x = 15, 60 and 105, and y = 15 and 65.
const PLATE: &[u8] = include_bytes!("../../../tests/data/plate-six-holes.stl");
/// It is 40 x 30 x 20, with a cavity from (10, 10, 5) to (30, 20, 15).
const CAVITY: &[u8] = include_bytes!("../../../tests/data/hidden-cavity.stl");

fn picker(bytes: &[u8], format: Format) -> Picker {
    let model = Model::from_bytes(bytes, format).unwrap();
    let mut pose_state = PoseState::new(&model);
    pose_state.pose(&model, AnimationTime::default());
    Picker::new(PosedGeometry::new(&model.instances, &mut pose_state))
}

/// Orthographic and perspective rays from above, square on and oblique, whose cones have radius 1.5 at the target.
fn rays_at(target: DVec3) -> impl Iterator<Item = PickRay> {
    [DVec3::NEG_Z, dvec3(0.3, 0.4, -1.0).normalize()].into_iter().flat_map(move |direction| {
        let origin = target - direction * 200.0;
        [(1.5, 0.0), (0.0, 0.0075), (0.5, 0.005)].map(|(radius, spread)| PickRay { origin, direction, radius, spread })
    })
}

/// The kind of a snap, with its diameter and thickness to three decimals.
fn describe(snap: Snap) -> String {
    format!("{snap:.3?}")
}

#[track_caller]
fn assert_picks(picker: &Picker, cut: Option<Cut>, target: [f64; 3], position: [f64; 3], snap: Snap) {
    for ray in rays_at(target.into()) {
        let pick = picker.pick(ray, cut).unwrap();
        assert_eq!(describe(pick.snap), describe(snap), "{ray:?}");
        assert!(pick.position.distance(position.into()) < 1e-4, "{pick:?} along {ray:?}");
    }
}

fn wall(thickness: f64) -> Snap {
    Snap::Surface { thickness: Some(thickness) }
}

fn cut_at(z: f64) -> Option<Cut> {
    Some(Cut { axis: Axis::Z, at: z, removes_above: true })
}

#[test]
fn a_plate_gives_its_holes_corners_edges_and_thickness() {
    let plate = picker(PLATE, Format::Stl);
    let hole = |thickness| Snap::Center { diameter: 3.2, thickness };
    for (cut, top) in [(None, 3.0), (cut_at(3.0), 3.0), (cut_at(1.0), 1.0)] {
        assert_picks(&plate, cut, [14.7, 14.5, top], [15.0, 15.0, top], hole(None));
        assert_picks(&plate, cut, [59.7, 64.5, top], [60.0, 65.0, top], hole(None));
        assert_picks(&plate, cut, [119.5, 79.5, top], [120.0, 80.0, top], Snap::Corner);
        assert_picks(&plate, cut, [40.0, 80.0, top], [40.0, 80.0, top], Snap::Edge);
    }
    assert_picks(&plate, None, [17.5, 15.0, 3.0], [15.0, 15.0, 3.0], hole(Some(3.0)));
    assert_picks(&plate, None, [40.0, 40.0, 3.0], [40.0, 40.0, 3.0], wall(3.0));
    assert!(rays_at(dvec3(140.0, 40.0, 3.0)).all(|ray| plate.pick(ray, None).is_none()));
}

#[test]
fn a_cavity_is_hidden_until_it_is_cut_open() {
    let block = picker(CAVITY, Format::Stl);
    assert_picks(&block, None, [10.2, 10.2, 20.0], [10.2, 10.2, 20.0], wall(5.0));
    assert_picks(&block, None, [5.0, 5.0, 20.0], [5.0, 5.0, 20.0], wall(20.0));
    assert_picks(&block, cut_at(10.0), [9.6, 9.6, 10.0], [10.0, 10.0, 10.0], Snap::Corner);
    assert_picks(&block, cut_at(10.0), [20.0, 4.0, 10.0], [20.0, 4.0, 10.0], wall(10.0));
    assert_picks(&block, cut_at(10.0), [20.0, 16.0, 5.0], [20.0, 16.0, 5.0], wall(5.0));
    let upright = Some(Cut { axis: Axis::Y, at: 15.0, removes_above: false });
    let ray = PickRay { origin: dvec3(20.0, -50.0, 17.4), direction: DVec3::Y, radius: 1.5, spread: 0.0 };
    assert_eq!(describe(block.pick(ray, upright).unwrap().snap), describe(wall(5.0)));
}

#[test]
fn a_washer_gives_its_smaller_circle_and_the_thickness_of_its_face() {
    let profile = [(5.0, 0.0), (20.0, 0.0), (20.0, 2.0), (5.0, 2.0)];
    let washer = Shape::wrapped(48, 4, |around, across| {
        let (radius, z) = profile[(across / TAU * 4.0).round() as usize];
        [radius * around.cos(), radius * around.sin(), z]
    });
    let washer = picker(&washer.binary_stl(), Format::Stl);
    let center = [0.0, 0.0, 2.0];
    assert_picks(&washer, None, [1.0, 0.0, 2.0], center, Snap::Center { diameter: 10.0, thickness: None });
    assert_picks(&washer, None, [19.5, 0.5, 2.0], center, Snap::Center { diameter: 40.0, thickness: Some(2.0) });
    assert_picks(&washer, None, [12.0, 1.0, 2.0], [12.0, 1.0, 2.0], wall(2.0));
}

#[test]
fn a_disc_snaps_to_its_centre_all_over_only_if_it_looks_small() {
    let disc = |radius: f64| {
        let profile = [(0.0, 0.0), (radius, 0.0), (radius, 2.0), (0.0, 2.0)];
        let shape = Shape::wrapped(48, 4, |around, across| {
            let (radius, z) = profile[(across / TAU * 4.0).round() as usize];
            [radius * around.cos(), radius * around.sin(), z]
        });
        picker(&shape.binary_stl(), Format::Stl)
    };
    let center = |diameter| Snap::Center { diameter, thickness: Some(2.0) };
    assert_picks(&disc(4.0), None, [2.0, 0.3, 2.0], [0.0, 0.0, 2.0], center(8.0));
    assert_picks(&disc(20.0), None, [0.5, 0.3, 2.0], [0.0, 0.0, 2.0], center(40.0));
    assert_picks(&disc(20.0), None, [8.0, 0.3, 2.0], [8.0, 0.3, 2.0], wall(2.0));
}

#[test]
fn a_thickness_goes_through_buried_faces() {
    let mut cube = Shape::cube();
    for inward in [0, 3, 4] {
        cube.faces[inward].reverse();
    }
    let block =
        |low: DVec3, high: DVec3| cube.clone().moved(|at| (low + (high - low) * (DVec3::from(at) + 1.0) / 2.0).into());
    for foot in [3.0, 0.0] {
        let post = block(dvec3(15.0, 15.0, foot), dvec3(25.0, 25.0, 20.0));
        let sunk = picker(&block(DVec3::ZERO, dvec3(40.0, 40.0, 10.0)).and(post).binary_stl(), Format::Stl);
        assert_picks(&sunk, None, [20.0, 20.0, 20.0], [20.0, 20.0, 20.0], wall(20.0));
        assert_picks(&sunk, cut_at(5.0), [20.0, 12.0, 5.0], [20.0, 12.0, 5.0], wall(40.0));
        let upright = Some(Cut { axis: Axis::Y, at: 20.0, removes_above: false });
        let ray = PickRay { origin: dvec3(20.0, -50.0, 17.4), direction: DVec3::Y, radius: 1.5, spread: 0.0 };
        assert_eq!(describe(sunk.pick(ray, upright).unwrap().snap), describe(wall(20.0)));
    }
}

#[test]
fn an_open_sheet_has_no_thickness_and_no_corner_along_a_straight_edge() {
    let sheet = b"v 0 0 0\nv 10 0 0\nv 20 0 0\nv 20 20 0\nv 0 20 0\nf 1 2 5\nf 2 4 5\nf 2 3 4\n";
    let sheet = picker(sheet, Format::Obj);
    assert_picks(&sheet, None, [10.3, 0.0, 0.0], [10.3, 0.0, 0.0], Snap::Edge);
    assert_picks(&sheet, None, [9.0, 9.0, 0.0], [9.0, 9.0, 0.0], Snap::Surface { thickness: None });
}

#[test]
fn a_cloud_gives_the_front_point_that_the_cut_leaves() {
    let layers = (0..3200).map(|index| [index % 40, index / 40 % 40, index / 1600 * 10].map(f64::from));
    let cloud = picker(Shape { points: layers.collect(), faces: Vec::new() }.text_ply().as_bytes(), Format::Ply);
    assert_picks(&cloud, None, [20.1, 20.1, 10.0], [20.0, 20.0, 10.0], Snap::Point);
    assert_picks(&cloud, cut_at(5.0), [20.1, 20.1, 0.0], [20.0, 20.0, 0.0], Snap::Point);
}

#[test]
fn the_first_hit_does_not_snap() {
    let plate = picker(PLATE, Format::Stl);
    let target = dvec3(119.5, 79.5, 3.0);
    for ray in rays_at(target) {
        let Pick { position, .. } = plate.first_hit(ray, None).unwrap();
        assert!(position.distance(target) < 1e-4, "{position}");
    }
}
