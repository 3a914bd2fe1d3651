//! Simplified models against the full ones, as they are drawn.

use std::collections::BTreeSet;

use crate::test_support::gltf::Gltf;
use crate::test_support::meshes::Shape;
use crate::test_support::picture::{Dots, around, enclosed, strays};
use crate::{Camera, Format, LineStyle, Model, Resolution, Viewer};

fn dots(viewer: &mut Viewer) -> Dots {
    let bitmap = viewer.bitmap();
    (0..bitmap.height().into()).flat_map(|y| bitmap.lit_in_row(y).map(move |x| (x as i32, y as i32))).collect()
}

/// The outer edge of a drawing.
fn silhouette(dots: &Dots) -> Dots {
    let inside = enclosed(dots);
    BTreeSet::from_iter(dots.iter().copied().filter(|&dot| !around(dot).all(|near| inside.contains(&near))))
}

/// Gives `check` the pictures with and without levels and culling, from several sides, framed alike.
fn compare(glb: &Gltf, style: LineStyle, zoom: f64, check: impl Fn(&Dots, &Dots)) {
    let load = || Model::from_bytes(&glb.glb(), Format::Gltf).unwrap();
    let (simplified, mut full) = (load(), load());
    assert!(simplified.levels.last().unwrap().mesh.triangles.len() * 8 < full.mesh.triangles.len());
    let mut viewers = [Viewer::new(simplified), Viewer::new(load())];
    full.levels.clear();
    full.mesh.spheres = Default::default();
    viewers[1].replace_model(full);
    for (pitch, frame) in [(20.0, 0), (-35.0, 70), (5.0, 130), (60.0, 260), (20.0, 410)] {
        let [simplified, full] = viewers.each_mut().map(|viewer| {
            viewer.set_camera(Camera { pitch, zoom, ..Camera::THREE_QUARTER });
            viewer.set_resolution(Resolution::Fixed(160, 92));
            viewer.set_line_style(style);
            viewer.seek(frame);
            dots(viewer)
        });
        assert!(full.len() > 100);
        check(&simplified, &full);
    }
}

#[track_caller]
fn assert_within_a_dot(simplified: &Dots, full: &Dots) {
    assert_eq!((strays(simplified, full), strays(full, simplified)), Default::default());
}

/// A ring of square section, whose four creases wind round it, with a hole cut in its side.
fn twisted_ring() -> Shape {
    let mut ring = Shape::wrapped(400, 80, |u, v| {
        let (tube, turn) = (0.3 / v.cos().abs().max(v.sin().abs()), v + u);
        let reach = 1.0 + tube * turn.cos();
        [reach * u.cos(), reach * u.sin(), tube * turn.sin()]
    });
    ring.faces.retain(|face| !((50..90).contains(&(face[0] / 80)) && (14..26).contains(&(face[0] % 80))));
    ring
}

#[test]
fn a_smooth_silhouette_stays_within_a_dot() {
    let bumpy = Shape::torus(300, 150, 0.4).moved(|[x, y, z]| [x, z, y + 0.05 * (9.0 * x).sin() * (7.0 * z).sin()]);
    compare(&Gltf::of(&bumpy), LineStyle::Outline, 1.0, |a, b| assert_within_a_dot(&silhouette(a), &silhouette(b)));
}

#[test]
fn creases_and_borders_stay_within_a_dot() {
    compare(&Gltf::of(&twisted_ring()), LineStyle::Outline, 1.0, |simplified, full| {
        assert_within_a_dot(&silhouette(simplified), &silhouette(full));
        // Where a line goes behind a face, it may end a little sooner or later.
        let astray = strays(simplified, full).len() + strays(full, simplified).len();
        assert!(astray * 50 <= full.len(), "{astray} of {}", full.len());
    });
}

#[test]
fn parts_that_touch_at_rest_still_come_apart() {
    let mut gltf = Gltf::of(&Shape::torus(200, 100, 0.4));
    gltf.json["nodes"] = serde_json::json!([{"mesh": 0}, {"mesh": 0}]);
    gltf.animate(1, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    compare(&gltf, LineStyle::Outline, 1.0, |a, b| assert_within_a_dot(&silhouette(a), &silhouette(b)));
}

#[test]
fn zooming_in_brings_back_every_edge_and_culling_loses_none() {
    let ball = Shape::torus(300, 150, 0.9);
    for style in [LineStyle::Wire, LineStyle::Hidden] {
        [3.0, 9.0, 40.0].into_iter().for_each(|zoom| compare(&Gltf::of(&ball), style, zoom, |a, b| assert!(a == b)));
    }
}
