//! Compares the pictures of simplified models with those of the full models.

use super::*;
use crate::amiga::{BitMap, RastPort};
use crate::model::{AnimationTime, Format, Model};
use crate::test_support::gltf::Gltf;
use crate::test_support::meshes::Shape;
use crate::test_support::picture::{Dots, around, enclosed, strays};

/// Returns the outer edge of a drawing.
fn silhouette(dots: &Dots) -> Dots {
    let inside = enclosed(dots);
    dots.iter().copied().filter(|&dot| !around(dot).all(|near| inside.contains(&near))).collect()
}

/// Draws the model from several sides, with and without levels of detail and culling, and passes each pair of pictures
/// to `check`.
fn compare(glb: &Gltf, style: LineStyle, (projection, zoom): (Projection, f64), check: impl Fn(&Dots, &Dots)) {
    let load = || Model::from_bytes(&glb.glb(), Format::Gltf).unwrap();
    let mut subjects = [load(), load()].map(|model| {
        let options = SubjectOptions::default_for(&model);
        Subject::new(model.into(), options, &[])
    });
    let shape = &subjects[0].layers[0][0].shape;
    assert!(shape.levels().last().unwrap().mesh.elements.triangles.len() * 8 < shape.mesh.elements.triangles.len());
    for instance in &mut subjects[1].layers[0] {
        instance.shape = instance.shape.without_shortcuts().into();
    }
    for (pitch, frame) in [(20.0, 0.0), (-35.0, 70.0), (5.0, 130.0), (60.0, 260.0), (20.0, 410.0)] {
        let [simplified, full] = subjects.each_mut().map(|subject| {
            let camera = Camera { pitch, zoom, ..Camera::THREE_QUARTER };
            let seconds = frame / 49.92;
            let mut bitmap = BitMap::new(160, 92);
            let params = FrameParams {
                caption: None,
                pivot: Default::default(),
                marks: Default::default(),
                time: AnimationTime { frame: 0, clip: SubjectOptions::default_for(&subject.model).clip, seconds },
                options: DrawOptions { style, projection, ..DrawOptions::default() },
                camera,
                home: camera,
                turntable: Some(30.0 * seconds),
                viewport: Viewport { window: bitmap.window(), pixel_aspect: 1.0, ..Viewport::default() },
            };
            Renderer::default().draw(subject, &params, &mut RastPort::new(&mut bitmap), &mut |_| {});
            (0..92).flat_map(|y| bitmap.lit_in_row(y).map(move |x| (x as i32, y as i32))).collect::<Dots>()
        });
        assert!(full.len() > 100);
        check(&simplified, &full);
    }
}

#[track_caller]
fn assert_within_a_dot(simplified: &Dots, full: &Dots) {
    assert_eq!((strays(simplified, full), strays(full, simplified)), Default::default());
}

/// Builds a ring of square section, whose four creases wind round it, with a hole cut in its side.
fn twisted_ring() -> Shape {
    let mut ring = Shape::wrapped(400, 80, |u, v| {
        let tube = 0.3 / v.cos().abs().max(v.sin().abs());
        let turn = v + u;
        let reach = 1.0 + tube * turn.cos();
        [reach * u.cos(), reach * u.sin(), tube * turn.sin()]
    });
    ring.faces.retain(|face| !((50..90).contains(&(face[0] / 80)) && (14..26).contains(&(face[0] % 80))));
    ring
}

#[test]
fn a_smooth_silhouette_stays_within_a_dot() {
    let bumpy = Shape::torus(300, 150, 0.4).moved(|[x, y, z]| [x, z, y + 0.05 * (9.0 * x).sin() * (7.0 * z).sin()]);
    compare(&Gltf::of(&bumpy), LineStyle::Outline, (Projection::Perspective, 1.0), |a, b| {
        assert_within_a_dot(&silhouette(a), &silhouette(b))
    });
}

#[test]
fn creases_and_borders_stay_within_a_dot() {
    compare(&Gltf::of(&twisted_ring()), LineStyle::Outline, (Projection::Perspective, 1.0), |simplified, full| {
        assert_within_a_dot(&silhouette(simplified), &silhouette(full));
        // Where a line goes behind a face, it may end a little sooner or later.
        let mismatches = strays(simplified, full).len() + strays(full, simplified).len();
        assert!(mismatches * 50 <= full.len(), "{mismatches} of {}", full.len());
    });
}

#[test]
fn parts_that_touch_at_rest_still_come_apart() {
    let mut gltf = Gltf::of(&Shape::torus(200, 100, 0.4));
    gltf.json["nodes"] = serde_json::json!([{"mesh": 0}, {"mesh": 0}]);
    gltf.animate(1, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    compare(&gltf, LineStyle::Outline, (Projection::Perspective, 1.0), |a, b| {
        assert_within_a_dot(&silhouette(a), &silhouette(b))
    });
}

#[test]
fn zooming_in_brings_back_every_edge_and_culling_loses_none() {
    let ball = Shape::torus(300, 150, 0.9);
    for style in [LineStyle::Wire, LineStyle::Hidden] {
        let views = [3.0, 9.0, 40.0].map(|zoom| (Projection::Perspective, zoom));
        for view in views.into_iter().chain([(Projection::Orthographic, 5.0)]) {
            compare(&Gltf::of(&ball), style, view, |a, b| assert!(a == b));
        }
    }
}
