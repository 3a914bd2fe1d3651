//! How meshes are drawn, in each style.

use insta::assert_snapshot;

use crate::support::Folder;
use crate::support::meshes::Shape;
use crate::support::picture::{braille_dots, braille_frames, enclosed, extent, pieces, strays};
use crate::support::rendering::{FRONT, dots, render};

#[test]
fn a_ring_around_a_post_in_each_style() {
    let shape = Shape::torus(16, 10, 0.3).and(Shape::cube().moved(|[x, y, z]| [0.3 * x, 0.8 * y, 0.3 * z]));
    for style in ["wire", "hidden", "outline"] {
        assert_snapshot!(style, render(&shape, &format!("--style {style} --size 64x20")));
    }
}

#[test]
fn a_hidden_cube_is_its_nine_near_edges_whole_and_nothing_else() {
    // A cube without its far corner's faces, in wire, is the right picture. From above, that corner is 0, 1, 4 or 5.
    for (yaw, far_corner) in [(-30, 0), (-65, 0), (20, 1), (50, 1), (130, 5), (-140, 4)] {
        let mut near = Shape::cube();
        near.faces.retain(|face| !face.contains(&far_corner));
        let flags = format!("--yaw {yaw} --pitch 30 --spin 0 --view amiga --size 160x64 --style");
        let near = Folder::with("a.obj", near.obj()).text(&format!("render a.obj {flags} wire"));
        for style in ["hidden", "outline"] {
            let (drawn, expected) = (dots(&Shape::cube(), &format!("{flags} {style}")), braille_dots(&near));
            assert_eq!((strays(&drawn, &expected), &expected - &drawn), Default::default(), "{style} at {yaw}");
        }
    }
}

#[test]
fn a_concave_face_hides_only_what_is_behind_it() {
    let corners = [[2, 2], [2, -2], [-2, -2], [-2, 2], [-1, 2], [-1, -1], [1, -1], [1, 2]];
    let fork = corners.map(|[x, y]| format!("v {x} {y} 0\n")).concat();
    let folder = Folder::with("a.obj", fork + "f 1 2 3 4 5 6 7 8\nv -3 1 -0.1\nv 3 1 -0.1\nl 9 10");
    assert_snapshot!(folder.text(&format!("render a.obj {FRONT} --style hidden --size 30x10")));
}

#[test]
fn a_model_is_upright_and_never_mirrored() {
    // An L whose foot points right, for a viewer in front: at +z where y is up, at -y where z is.
    let y_up = Folder::with("a.obj", "v 0 2 0\nv 0 0 0\nv 1 0 0\nv 0 0 1\nl 1 2 3\nl 2 4");
    let z_up = Folder::with("a.obj", "v 0 0 2\nv 0 0 0\nv 1 0 0\nv 0 -1 0\nl 1 2 3\nl 2 4");
    assert_eq!(y_up.text("render a.obj"), z_up.text("render a.obj --up z"));
    let top_is_left_of_middle = |yaw: i32| {
        let dots = braille_dots(&y_up.text(&format!("render a.obj --pitch 0 --spin 0 --yaw {yaw}")));
        let [left, top, right, _] = extent(&dots);
        dots.iter().filter(|dot| dot.1 == top).all(|dot| 2 * dot.0 < left + right)
    };
    // Turning the near side to the right takes the front leg there too.
    assert_eq!([0, 90, 180, 270].map(top_is_left_of_middle), [true, true, false, false]);
    let lying = Shape::cube().moved(|[x, y, z]| [x, y, 3.0 * z]);
    let [left, top, right, bottom] =
        extent(&braille_dots(&Folder::with("a.stl", lying.text_stl()).text("render a.stl")));
    assert!(bottom - top > right - left, "z is up in STL");
}

#[test]
fn auto_draws_as_much_as_can_be_read_and_the_same_all_the_way_round() {
    let (coarse, fine) = (Shape::torus(14, 8, 0.45), Shape::torus(120, 60, 0.45));
    for (shape, flags, style) in [
        (&Shape::cube(), "", "wire"),
        (&coarse, "", "hidden"),
        (&coarse, "--size 24x8", "outline"),
        (&fine, "", "outline"),
        (&fine, "--zoom 4", "hidden"),
    ] {
        let turn = format!("{flags} --spin 600 --frames 30");
        assert!(render(shape, &turn) == render(shape, &format!("{turn} --style {style}")), "{style} {flags}");
    }
}

#[test]
fn a_turning_model_is_large_whole_and_closed() {
    let shape = Shape::torus(120, 60, 0.4).moved(|[x, y, z]| [1.5 * x, z, y]);
    let frames = braille_frames(&render(&shape, "--spin 300 --frames 60"), 24);
    let [left, top, right, bottom] = extent(frames.iter().flatten());
    assert!(right - left > 128 || bottom - top > 76);
    for dots in &frames {
        assert!(dots.len() * 100 <= enclosed(dots).len() * 35);
    }
}

#[test]
fn a_wire_thinner_than_a_dot_is_unbroken() {
    for frame in braille_frames(&render(&Shape::torus(200, 12, 0.003), "--roll 20 --frames 20"), 24) {
        assert_eq!(pieces(&frame).len(), 1);
    }
}

#[test]
fn the_eye_can_go_into_a_model() {
    assert_snapshot!(render(&Shape::torus(96, 64, 0.5), "--zoom 12 --yaw 40 --pitch 0 --style hidden --size 60x16"));
    for zoom in [3, 5, 8] {
        let lit = dots(&Shape::torus(600, 300, 0.9), &format!("--pitch 0 --zoom {zoom}")).len();
        assert!(lit > 10, "a smooth wall that fills the window is blank at {zoom}");
    }
    for zoom in [2, 5, 9, 14, 30, 10_000] {
        assert!(!dots(&Shape::torus(24, 12, 0.9), &format!("--zoom {zoom}")).is_empty(), "{zoom}");
    }
}

#[test]
fn a_scenes_faces_hide_its_lines() {
    let scene = "[[part]]\npoints = [[-90, -90, 0], [90, -90, 0], [90, 90, 0], [-90, 90, 0], [-200, 0, 50], [200, 0, 50]]\n\
                 faces = [[0, 1, 2, 3]]\nlines = [[4, 5]]";
    let folder = Folder::with("a.toml", scene);
    let middle_shows = |style| {
        braille_dots(&folder.text(&format!("render a.toml --view amiga --size 160x64 --style {style}")))
            .contains(&(160, 128))
    };
    assert_eq!(["wire", "hidden", "outline"].map(middle_shows), [true, false, false]);
    Folder::with("a.toml", scene.replace("2, 3]]", "2, 6]]")).refuses("a.toml", &["line 3", "`6` is out of range"]);
}

#[test]
fn in_ortho_depth_changes_no_size_and_still_hides() {
    for style in ["auto", "wire", "hidden", "outline"] {
        // Square on, a long box is its near face: one rectangle, twice as wide as it is high.
        let long = Shape::cube().moved(|[x, y, z]| [2.0 * x, y, 9.0 * z]);
        let drawn = dots(&long, &format!("{FRONT} --projection ortho --style {style}"));
        let [left, top, right, bottom] = extent(&drawn);
        assert!(((right - left) - 2 * (bottom - top)).abs() <= 2, "{style}");
        assert_eq!(drawn.len() as i32, 2 * (right - left + bottom - top), "{style}");
    }
    let shape = Shape::torus(48, 24, 0.3).and(Shape::cube().moved(|[x, y, z]| [0.3 * x, 0.8 * y, 0.3 * z]));
    assert_snapshot!(render(&shape, "--projection ortho --style outline --size 64x20"));
    assert!(!dots(&shape, "--projection ortho --style hidden --zoom 4").is_empty());
}
