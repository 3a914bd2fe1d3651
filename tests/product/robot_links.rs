//! Checking a robot: its joint table, link frames, collision geometry and front. Poses are compared with forward
//! kinematics that is worked out here, in plain matrices.

use std::collections::BTreeSet;
use std::f64::consts::FRAC_PI_2;
use std::time::Duration;

use proptest::prelude::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use serde_json::{Value, json};
use wirebird::{Action, Format, Glyphs, Model, Panel, Side, Viewer};

use crate::support::colors::ColorScreen;
use crate::support::picture::{braille_dots, extent, strays};
use crate::support::player::{play, until_picture};
use crate::support::{Folder, assert_bounds, seeded};

/// A post with a collision box, an arm that turns on top of it, and a hand that slides along the arm.
const ARM: &str = "<robot name='arm'>
  <link name='post'>
    <visual><origin xyz='0 0 0.5'/><geometry><box size='0.2 0.2 1'/></geometry></visual>
    <collision><origin xyz='0 0 0.5'/><geometry><box size='0.6 0.6 0.8'/></geometry></collision>
  </link>
  <link name='arm'><visual><origin xyz='0.5 0 0'/><geometry><box size='1 0.2 0.2'/></geometry></visual></link>
  <link name='hand'/>
  <joint name='shoulder' type='revolute'>
    <parent link='post'/><child link='arm'/><origin xyz='0 0 1'/><axis xyz='0 0 1'/><limit lower='-1' upper='1'/>
  </joint>
  <joint name='reach' type='prismatic'>
    <parent link='arm'/><child link='hand'/><origin xyz='1 0 0'/><limit lower='0' upper='0.5'/>
  </joint>
</robot>";

/// The terminal's colours for x, y, z, a joint's axis and collision geometry.
const RED: u8 = 1;
const GREEN: u8 = 10;
const BLUE: u8 = 12;
const YELLOW: u8 = 3;
const CYAN: u8 = 6;

type Matrix = [[f64; 3]; 3];

fn product(a: Matrix, b: Matrix) -> Matrix {
    [0, 1, 2].map(|row| [0, 1, 2].map(|column| (0..3).map(|k| a[row][k] * b[k][column]).sum()))
}

fn rotation([roll, pitch, yaw]: [f64; 3]) -> Matrix {
    let [(sr, cr), (sp, cp), (sy, cy)] = [roll, pitch, yaw].map(f64::sin_cos);
    let about_x = [[1.0, 0.0, 0.0], [0.0, cr, -sr], [0.0, sr, cr]];
    let about_y = [[cp, 0.0, sp], [0.0, 1.0, 0.0], [-sp, 0.0, cp]];
    let about_z = [[cy, -sy, 0.0], [sy, cy, 0.0], [0.0, 0.0, 1.0]];
    product(about_z, product(about_y, about_x))
}

fn triple(value: &Value) -> [f64; 3] {
    [0, 1, 2].map(|axis| value[axis].as_f64().unwrap())
}

fn is_near(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-7)
}

fn viewer() -> Viewer {
    Viewer::new(Model::from_bytes(ARM.as_bytes(), Format::Urdf).unwrap())
}

/// The rows of the panel, with each run of spaces as one.
fn panel(viewer: &Viewer, width: u16) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, 23));
    Panel::new(viewer).render(buffer.area, &mut buffer);
    let rows = buffer.content.chunks(width.into()).map(|row| String::from_iter(row.iter().map(|cell| cell.symbol())));
    rows.map(|row| Vec::from_iter(row.split_whitespace()).join(" ") + "\n").collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn link_frames_agree_with_forward_kinematics(
        joints in prop::collection::vec(
            (
                prop::array::uniform3(-1.0..1.0),
                prop::array::uniform3(prop_oneof![-3.0..3.0, Just(0.0), Just(FRAC_PI_2)]),
                0..3usize,
                any::<bool>(),
                -3.0..3.0,
            ),
            1..6,
        ),
    ) {
        let mut robot = "<robot><link name='l0'><visual><geometry><box size='1 1 1'/></geometry></visual></link>".to_owned();
        let mut flags = String::new();
        let (mut position, mut orientation) = ([0.0; 3], rotation([0.0; 3]));
        let mut expected = vec![(position, orientation)];
        for (index, (xyz, rpy, axis, slides, value)) in joints.into_iter().enumerate() {
            let words = |numbers: [f64; 3]| numbers.map(|number| number.to_string()).join(" ");
            let along_axis = |length: f64| [0, 1, 2].map(|other| if other == axis { length } else { 0.0 });
            let (child, kind) = (index + 1, if slides { "prismatic" } else { "continuous" });
            robot += &format!(
                "<link name='l{child}'/><joint name='j{child}' type='{kind}'><parent link='l{index}'/>\
                 <child link='l{child}'/><origin xyz='{}' rpy='{}'/><axis xyz='{}'/></joint>",
                words(xyz), words(rpy), words(along_axis(1.0)),
            );
            flags += &format!(" --joint j{child}={value}");

            let moved = |from: [f64; 3], turn: Matrix, by: [f64; 3]| {
                [0, 1, 2].map(|row| from[row] + (0..3).map(|k| turn[row][k] * by[k]).sum::<f64>())
            };
            position = moved(position, orientation, xyz);
            orientation = product(orientation, rotation(rpy));
            if slides {
                position = moved(position, orientation, along_axis(value));
            } else {
                orientation = product(orientation, rotation(along_axis(value)));
            }
            expected.push((position, orientation));
        }
        let info = Folder::with("a.urdf", robot + "</robot>").info(&format!("a.urdf{flags}"));
        for (index, (position, orientation)) in expected.into_iter().enumerate() {
            let link = &info["tree"][index];
            prop_assert!(is_near(&triple(&link["position"]), &position), "{link}");
            prop_assert!(is_near(rotation(triple(&link["rpy"])).as_flattened(), orientation.as_flattened()), "{link}");
        }
    }
}

#[test]
fn info_gives_each_link_at_a_time_and_as_text() {
    let folder = Folder::with("a.urdf", ARM);
    let hand = &folder.info("a.urdf --animation sweep --time 1")["tree"][2];
    assert!(is_near(&triple(&hand["position"]), &[1f64.cos(), 1f64.sin(), 1.0]), "{hand}");
    assert_eq!(hand["rpy"], json!([0.0, 0.0, 1.0]));
    let text = folder.text("info a.urdf --joint shoulder=90deg --joint reach=0.25 --only arm");
    assert!(text.contains("link       hand: xyz 0 1.25 1, rpy 0 0 1.570796327\n"), "{text}");
    assert!(folder.info("bird")["tree"][0].get("position").is_none());
}

#[test]
fn the_table_has_values_limits_and_bars_and_marks_what_is_outside() {
    let mut viewer = viewer();
    viewer.set_glyphs(Glyphs::Ascii);
    let narrow = panel(&viewer, 30);
    assert!(narrow.contains("| shoulder 0.0 deg |\n| -57 ------#------ 57 |\n"), "{narrow}");
    assert!(narrow.contains("| reach 0.000 m |\n| 0.000 #------------ 0.500 |\n") && !narrow.contains('!'), "{narrow}");
    viewer.set_joint("shoulder", FRAC_PI_2);
    viewer.set_joint("reach", -0.1);
    let wide = panel(&viewer, 60);
    assert!(wide.contains("shoulder ! 90.0 deg -57 ----------> 57 |"), "{wide}");
    assert!(wide.contains("reach ! -0.100 m 0.000 <---------- 0.500 |") && wide.contains("2 past limits"), "{wide}");

    viewer.choose_part(viewer.model().part("hand"));
    let selected = panel(&viewer, 30);
    assert!(selected.contains("xyz 0.000 0.900 1.000 m") && selected.contains("rpy 0.0 0.0 90.0 deg"), "{selected}");
    for width in 1..60 {
        assert_eq!(panel(&viewer, width).lines().count(), 23);
    }
}

#[test]
fn a_sweep_names_its_joint_and_stays_within_the_limits() {
    let mut viewer = viewer();
    assert!(!panel(&viewer, 30).contains('*'));
    viewer.apply(Action::NextClip);
    for (share, name) in [(0.0, "*shoulder"), (0.125, "*shoulder"), (0.25, "*shoulder"), (0.625, "*reach")] {
        viewer.apply(Action::SeekTo(share));
        let panel = panel(&viewer, 30);
        assert!(panel.contains(name) && !panel.contains('!'), "{panel}");
    }
    let folder = Folder::with("a.urdf", ARM);
    play(&format!("{} --animation sweep --time 5 --paused", folder.path("a.urdf").display()))
        .until_shown("moving reach");
}

#[test]
fn frames_are_coloured_triads_whose_arms_point_along_the_links_axes() {
    let folder = Folder::with("a.urdf", ARM);
    let colors = |flags: &str| ColorScreen::of(&folder, &format!("a.urdf {flags}")).indices();
    assert!(colors("--bones").is_superset(&BTreeSet::from([RED, GREEN, BLUE, YELLOW])), "{:?}", colors("--bones"));
    assert!(colors("").is_disjoint(&BTreeSet::from([RED, GREEN, BLUE, YELLOW])));

    // From the front, y points right and z up. A cube of this size leaves its middle empty for the triad.
    folder.write(
        "b.urdf",
        "<robot><link name='l'><visual><geometry><box size='1 1 1'/></geometry></visual></link></robot>",
    );
    let dots = |flags: &str| braille_dots(&folder.text(&format!("render b.urdf --from front --style wire {flags}")));
    let (plain, with_frame) = (dots(""), dots("--bones"));
    let [left, top, right, bottom] = extent(with_frame.iter().filter(|dot| !plain.contains(dot)));
    assert!((left - 80).abs() <= 1 && (bottom - 48).abs() <= 1, "the origin is at {left}, {bottom}");
    assert!(right - left >= 6 && bottom - top >= 6, "{left} {top} {right} {bottom}");
}

#[test]
fn the_selected_link_shows_its_frame_with_letters_and_allocates_nothing() {
    let mut viewer = viewer();
    viewer.choose_part(viewer.model().part("arm"));
    // An axis that ends outside the picture has no letter.
    let mut camera = viewer.camera();
    camera.zoom = 0.7;
    viewer.set_camera(camera);
    let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 24));
    viewer.widget().render(buffer.area, &mut buffer);
    assert!(["x", "y", "z"].iter().all(|&letter| buffer.content.iter().any(|cell| cell.symbol() == letter)));
    viewer.set_bones(true);
    let mut draw = || {
        viewer.set_joint("shoulder", 0.5);
        viewer.advance(Duration::ZERO);
        viewer.widget().render(buffer.area, &mut buffer);
        Panel::new(&viewer).render(Rect::new(0, 0, 30, 24), &mut buffer);
    };
    draw();
    assert_eq!(allocation_counter::measure(draw).count_total, 0);
}

#[test]
fn collision_geometry_is_shown_alone_or_over_the_visual_and_read_only_when_asked_for() {
    let folder = Folder::with("a.urdf", ARM);
    assert_bounds(&folder.info("a.urdf --geometry visual"), [[-0.1, -0.1, 0.0], [1.0, 0.1, 1.1]]);
    assert_bounds(&folder.info("a.urdf --geometry collision"), [[-0.3, -0.3, 0.1], [0.3, 0.3, 0.9]]);
    let both = folder.info("a.urdf --geometry BOTH");
    assert_bounds(&both, [[-0.3, -0.3, 0.0], [1.0, 0.3, 1.1]]);
    assert_eq!((&both["tree"], &both["parts"]), (&folder.info("a.urdf")["tree"], &json!(3)));
    for flags in ["", "--style solid", "--together a.urdf", "--only post", "--color-by part", "--section x"] {
        let has_cyan =
            |geometry| ColorScreen::of(&folder, &format!("a.urdf {geometry} {flags}")).indices().contains(&CYAN);
        assert!(has_cyan("--geometry both") && !has_cyan("--geometry visual"), "{flags}");
    }

    let warning = |line: &str| String::from_utf8(folder.run(line).stderr).unwrap();
    folder.write("b.urdf", ARM.replace("<box size='0.6 0.6 0.8'/>", "<mesh filename='gone.stl'/>"));
    assert_eq!(warning("info b.urdf"), "");
    assert!(warning("info b.urdf --geometry both").contains("gone.stl"));
    folder.write("c.urdf", ARM.replace("collision>", "unknown>"));
    for geometry in ["collision", "both"] {
        assert!(warning(&format!("render c.urdf --geometry {geometry}")).contains("no collision geometry"));
        assert_eq!(folder.text(&format!("render c.urdf --geometry {geometry}")), folder.text("render c.urdf"));
    }
}

#[test]
fn the_choice_of_geometry_outlasts_browsing_and_reloading() {
    let folder = Folder::with("a.urdf", ARM);
    folder.write("b.urdf", ARM.replace("0.6 0.6 0.8", "0.3 0.9 0.5"));
    folder.write("c.urdf", ARM.replace("collision>", "unknown>"));
    let line = |name: &str, geometry: &str| format!("{} --spin 0 --geometry {geometry}", folder.path(name).display());
    let mut terminal = play(&line("", "visual"));
    until_picture(&mut terminal, &line("a.urdf", "visual"));
    terminal.press("V");
    until_picture(&mut terminal, &line("a.urdf", "collision"));
    terminal.press("n");
    until_picture(&mut terminal, &line("b.urdf", "collision"));
    terminal.press("V");
    until_picture(&mut terminal, &line("b.urdf", "both"));
    terminal.press("p");
    until_picture(&mut terminal, &line("a.urdf", "both"));
    folder.write("a.urdf", ARM.replace("0.6 0.6 0.8", "1.5 0.4 0.4"));
    until_picture(&mut terminal, &line("a.urdf", "both"));

    let mut terminal = play(&line("c.urdf", "visual"));
    until_picture(&mut terminal, &line("c.urdf", "visual"));
    terminal.press("V");
    terminal.until_shown("no collision geometry");
}

#[test]
fn the_front_of_a_robot_is_its_positive_x_side() {
    // An STL file's front is its negative y side, so it must look the same with its x and y turned to suit.
    let stl = |corners: [[i32; 3]; 4]| {
        let facet = |face: [usize; 3]| {
            let vertices = face.map(|index| corners[index]).map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
            format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
        };
        format!("solid s\n{}endsolid s\n", [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]].map(facet).concat())
    };
    let corners = [[0, 0, 0], [8, 0, 0], [0, 4, 0], [0, 0, 2]];
    let folder = Folder::with("t.stl", stl(corners));
    folder.write("z.stl", stl(corners.map(|[x, y, z]| [y, -x, z])));
    folder.write("y.stl", stl(corners.map(|[x, y, z]| [-z, y, x])));
    let robot = "<robot><link name='l'><visual><geometry><mesh filename='t.stl'/></geometry></visual></link></robot>";
    let path = folder.write("a.urdf", robot);
    let sides = ["front", "back", "left", "right", "top"].map(|side| format!("--from {side}"));
    let mut pairs = Vec::from_iter(sides.iter().map(|side| (format!("a.urdf {side}"), format!("z.stl {side}"))));
    pairs.extend(
        [
            ("a.urdf", "z.stl"),
            ("a.urdf --up y --from front", "y.stl --up y --from front"),
            ("a.urdf --up x", "t.stl --up x"),
            ("a.urdf --section x=2", "z.stl --section y=-2"),
            ("--together a.urdf t.stl --from front", "--together z.stl z.stl --from front"),
        ]
        .map(|(robot, mesh)| (robot.to_owned(), mesh.to_owned())),
    );
    for (robot, mesh) in pairs {
        let [robot_dots, mesh_dots] =
            [&robot, &mesh].map(|line| braille_dots(&folder.text(&format!("render {line} --style wire"))));
        assert!(strays(&robot_dots, &mesh_dots).is_empty() && strays(&mesh_dots, &robot_dots).is_empty(), "{robot}");
    }

    let [robot_dots, mesh_dots] = [path, folder.path("z.stl")].map(|path| {
        let mut viewer = Viewer::new(Model::load(path).unwrap());
        viewer.look_from(Side::Front);
        viewer.advance(Duration::from_secs(2));
        let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 24));
        viewer.widget().render(buffer.area, &mut buffer);
        let row = |cells: &[ratatui::buffer::Cell]| String::from_iter(cells.iter().map(|cell| cell.symbol())) + "\n";
        braille_dots(&String::from_iter(buffer.content.chunks(80).map(row)))
    });
    assert!(!robot_dots.is_empty() && strays(&robot_dots, &mesh_dots).is_empty());
}

#[test]
fn collision_geometry_shows_where_it_coincides_with_the_visual() {
    let shape = "<geometry><box size='1 2 3'/></geometry>";
    let link = format!("<link name='a'><visual>{shape}</visual><collision>{shape}</collision></link>");
    let folder = Folder::with("a.urdf", format!("<robot name='a'>{link}</robot>"));
    assert!(ColorScreen::of(&folder, "a.urdf --geometry both").indices().contains(&CYAN));
}
