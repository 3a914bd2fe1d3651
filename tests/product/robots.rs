//! URDF and its joints. The answers are by construction, but for those of the public robots.

use std::f64::consts::FRAC_PI_2;
use std::path::PathBuf;
use std::time::Duration;

use proptest::prelude::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use serde_json::{Value, json};
use wirebird::{Action, Format, Model, Panel, Viewer};

use crate::support::mutation::{mutations, survives};
use crate::support::{Folder, assert_bounds, seeded, succeeded, wirebird};

/// A post, an arm along x that turns on top of it, and two fingers that slide apart at its end.
const ARM: &str = r#"<?xml version="1.0"?>
<!-- <xacro:include filename="gone"/> -->
<robot name="arm" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <link name="post">
    <visual><origin xyz="0 0 0.5"/><geometry><cylinder radius="0.1" length="1"/></geometry></visual>
    <collision><geometry><box size="9 9 9"/></geometry></collision>
  </link>
  <link name="arm"><visual><origin xyz="1 0 0"/><geometry><box size="2 0.2 0.2"/></geometry></visual></link>
  <link name="left"><visual><geometry><sphere radius="0.1"/></geometry></visual></link>
  <link name="right"><visual><geometry><box size="0.2 0.2 0.2"/></geometry></visual></link>
  <joint name="épaule" type="revolute">
    <parent link="post"/><child link="arm"/><origin xyz="0 0 1"/><axis xyz="0 0 2"/><limit lower="-1" upper="1.5"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="arm"/><child link="left"/><origin xyz="2 0 0"/><axis xyz="0 1 0"/><limit upper="0.5"/>
  </joint>
  <joint name="follower" type="prismatic">
    <parent link="arm"/><child link="right"/><origin xyz="2 0 0"/><axis xyz="0 1 0"/>
    <mimic joint="grip" multiplier="-2" offset="-0.1"/>
  </joint>
  <gazebo><plugin name="$(find simulator)"/></gazebo>
</robot>
"#;
const AT_REST: [[f64; 3]; 2] = [[-0.1, -0.2, 0.0], [2.1, 0.1, 1.1]];
pub(super) const TRIANGLE: &str = "g one\nv 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\ng two\nf 3 2 1\n";

/// A robot of one link, with a visual for each of these.
pub(super) fn showing(visuals: &[&str]) -> String {
    let visuals = String::from_iter(visuals.iter().map(|visual| format!("<visual>{visual}</visual>")));
    format!("<robot name='r'><link name='base'>{visuals}</link></robot>")
}

pub(super) fn mesh(name: &str) -> String {
    format!("<geometry><mesh filename='{name}'/></geometry>")
}

pub(super) fn tree(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, content) in files {
        std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.write(name, content);
    }
    folder
}

fn arm() -> Model {
    Model::from_bytes(ARM.as_bytes(), Format::Urdf).unwrap()
}

#[test]
fn links_are_parts_and_joints_start_at_zero_however_the_file_is_saved() {
    let info = Folder::with("a.urdf", ARM).info("a.urdf");
    assert_bounds(&info, AT_REST);
    assert_eq!((&info["format"], &info["unit"], &info["parts"]), (&json!("urdf"), &json!("m"), &json!(4)));
    assert_eq!(
        info["tree"][3],
        json!({"name": "right", "parent": 1, "position": [2.0, -0.1, 1.0], "rpy": [0.0, 0.0, 0.0]})
    );
    let joints = json!([
        {"name": "épaule", "type": "revolute", "min": -1.0, "max": 1.5},
        {"name": "grip", "type": "prismatic", "min": 0.0, "max": 0.5},
        {"name": "follower", "type": "prismatic", "min": null, "max": null},
    ]);
    assert_eq!(info["joints"], joints);
    let untidy =
        format!("\u{feff}\n\n{}", ARM.replace(' ', "\t").replace("revolute", "Revolute")).replace('\n', "\r\n");
    let other = Folder::with("A.URDF", untidy).info("A.URDF");
    assert!(["bounds", "joints", "tree", "triangles"].iter().all(|&key| other[key] == info[key]), "{other}");
}

#[test]
fn each_solid_is_closed_and_has_its_volume() {
    let solids = [("box size='1 2 3'", 6.0), ("cylinder radius='2' length='3'", 37.70), ("sphere radius='2'", 33.51)];
    for (solid, volume) in solids {
        let info =
            Folder::with("a.urdf", showing(&[&format!("<geometry><{solid}/></geometry>")])).info("--check a.urdf");
        assert!((info["health"]["volume"].as_f64().unwrap() / volume - 1.0).abs() < 0.02, "{info}");
    }
}

#[test]
fn a_mesh_is_scaled_then_rolled_pitched_and_yawed_about_fixed_axes() {
    let visual = format!(
        "<origin xyz='10 0 0' rpy='{FRAC_PI_2} 0 {FRAC_PI_2}'/><geometry><mesh filename='t.obj' scale='5 1 1'/></geometry>"
    );
    let folder = tree(&[("a.urdf", &showing(&[&visual, &visual])), ("t.obj", TRIANGLE)]);
    let info = folder.info("a.urdf");
    assert_bounds(&info, [[10.0, 0.0, 0.0], [13.0, 5.0, 2.0]]);
    let base = json!({"name": "base", "parent": null, "position": [0.0, 0.0, 0.0], "rpy": [0.0, 0.0, 0.0]});
    assert_eq!((&info["triangles"], &info["tree"]), (&json!(4), &json!([base])));
    assert_eq!(folder.text("render a.urdf --only base"), folder.text("render a.urdf"));
}

#[test]
fn a_collada_mesh_keeps_its_unit_but_not_its_up_axis() {
    let collada = r##"<COLLADA><asset><unit meter="0.1"/><up_axis>Y_UP</up_axis></asset>
      <library_geometries><geometry id="g"><mesh>
        <source id="s"><float_array id="f" count="9">0 0 0 10 0 0 0 20 30</float_array>
          <technique_common><accessor source="#f" count="3" stride="3">
            <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
          </accessor></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
        <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
      </mesh></geometry></library_geometries>
      <library_visual_scenes><visual_scene id="all">
        <node><translate>10 0 0</translate><instance_geometry url="#g"/></node>
      </visual_scene></library_visual_scenes>
      <scene><instance_visual_scene url="#all"/></scene></COLLADA>"##;
    let folder = tree(&[("a.urdf", &showing(&[&mesh("t.DAE")])), ("t.DAE", collada)]);
    assert_bounds(&folder.info("a.urdf"), [[1.0, 0.0, 0.0], [2.0, 2.0, 3.0]]);
}

#[test]
fn the_flag_poses_joints_and_their_mimics_whatever_the_limits() {
    let folder = Folder::with("a.urdf", ARM);
    assert_bounds(&folder.info("a.urdf --joint épaule=90deg"), [[-0.1, -0.1, 0.0], [0.2, 2.1, 1.1]]);
    assert_bounds(&folder.info("a.urdf --joint GRIP=1"), [[-0.1, -2.2, 0.0], [2.1, 1.1, 1.1]]);
    assert_ne!(folder.text("render a.urdf --joint épaule=1"), folder.text("render a.urdf"));
    folder.refuses("render a.urdf --joint knee=1", &["`knee`", "`grip`"]);
    folder.refuses("info a.urdf --joint follower=1", &["follows `grip`"]);
    folder.refuses("info a.urdf --joint grip=1deg", &["metres"]);
    assert_eq!(folder.run("info a.urdf --joint grip=nan").status.code(), Some(2));

    folder.write("b.urdf", ARM.replace("<limit upper=\"0.5\"/>", "<mimic joint='épaule' offset='0.5'/>"));
    assert_bounds(&folder.info("b.urdf"), [[-0.1, -1.2, 0.0], [2.1, 0.6, 1.1]]);
}

#[test]
fn the_sweep_takes_each_joint_through_its_limits_and_only_when_asked() {
    let folder = Folder::with("a.urdf", ARM);
    let bounds = |flags: &str| folder.info(&format!("a.urdf {flags}"))["bounds"].clone();
    assert_eq!(folder.info("a.urdf")["animations"], json!([{"name": "sweep", "duration": 8.0}]));
    assert_eq!(bounds("--time 1"), bounds(""));
    for (time, pose) in [(1, "épaule=1.5"), (3, "épaule=-1"), (5, "grip=0.5")] {
        assert_eq!(bounds(&format!("--animation sweep --time {time}")), bounds(&format!("--joint {pose}")));
    }
    let mut viewer = Viewer::new(arm());
    let clips = [(); 3].map(|()| (viewer.animation(), viewer.apply(Action::NextClip)).0);
    assert_eq!(clips, [None, Some(0), None]);
}

#[test]
fn keys_keep_within_the_limits_and_the_value_shows_and_outlasts_a_reload() {
    let mut viewer = Viewer::new(arm());
    viewer.choose_part(viewer.model().part("arm"));
    viewer.apply(Action::MoveJoint(3));
    viewer.bitmap();
    let mut buffer = Buffer::empty(Rect::new(0, 0, 30, 22));
    Panel::new(&viewer).render(buffer.area, &mut buffer);
    let panel = String::from_iter(buffer.content.iter().map(|cell| cell.symbol()));
    assert!(panel.contains("épaule") && panel.contains(" 15.0 deg"), "{panel}");
    viewer.apply(Action::MoveJoint(100));
    viewer.choose_part(viewer.model().part("right"));
    viewer.apply(Action::MoveJoint(100));
    viewer.set_model(arm());
    assert_eq!(["épaule", "grip", "follower"].map(|name| viewer.joint(name)), [1.5, 0.5, -1.1].map(Some));
}

#[test]
fn a_program_sets_joints_by_name_without_allocating() {
    let mut viewer = Viewer::new(arm());
    assert!(
        !viewer.set_joint("knee", 1.0) && !viewer.set_joint("follower", 1.0) && !viewer.set_joint("grip", f64::NAN)
    );
    let before = viewer.bitmap().clone();
    let mut swing = || {
        for step in 0..=10 {
            assert!(viewer.set_joint("épaule", f64::from(step) / 10.0));
            viewer.advance(Duration::ZERO);
            viewer.bitmap();
        }
    };
    swing();
    assert_eq!(allocation_counter::measure(swing).count_total, 0);
    assert_ne!(*viewer.bitmap(), before);
}

#[test]
fn robots_keep_their_joints_when_shown_together() {
    let folder = tree(&[("a.urdf", ARM), ("b.urdf", &ARM.replace("grip", "pinch"))]);
    let picture = |flags: &str| folder.text(&format!("render --together a.urdf b.urdf {flags}"));
    assert_ne!(picture("--joint pinch=0.5"), picture(""));
}

#[test]
fn a_step_away_from_the_limits_does_nothing() {
    let mut viewer = Viewer::new(arm());
    viewer.choose_part(viewer.model().part("arm"));
    for (from, steps, to) in [(-2.0, -1, -2.0), (-2.0, 1, -1.0), (2.0, 1, 2.0), (2.0, -1, 1.5)] {
        viewer.set_joint("épaule", from);
        viewer.apply(Action::MoveJoint(steps));
        assert_eq!(viewer.joint("épaule"), Some(to));
    }
}

#[test]
fn the_xacro_command_can_be_pasted() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("urdf")).unwrap();
    folder.write("urdf/Al's arm.xacro", ARM.replace("radius=\"0.1\"", "radius=\"${r}\""));
    let output = wirebird().current_dir(&folder.0).args(["info", "urdf/Al's arm.xacro"]).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains(r"`xacro 'urdf/Al'\''s arm.xacro' > "), "{message}");
}

#[test]
fn xacro_and_broken_robots_are_refused_with_the_cause() {
    let cases = [
        ("<gazebo>", "<xacro:leg side='left'/><gazebo>", "`xacro a.urdf > "),
        ("radius=\"0.1\"", "radius=\"${r}\"", "`xacro a.urdf > "),
        ("multiplier=\"-2\"", "multiplier=\"${m}\"", "`xacro a.urdf > "),
        ("<origin xyz=\"0 0 1\"/>", "<origin quat_xyzw='${q}'/>", "`xacro a.urdf > "),
        ("<child link=\"left\"/>", "<child link=\"arm\"/>", "two parents"),
        ("<parent link=\"post\"/>", "<parent link=\"left\"/>", "cycle"),
        ("<limit upper=\"0.5\"/>", "<mimic joint='follower'/>", "cycle"),
        ("</robot>", "", "cut off"),
    ];
    for (good, bad, cause) in cases {
        Folder::with("a.urdf", ARM.replace(good, bad)).refuses("info a.urdf", &["a.urdf", cause]);
    }
    let ball = "<geometry><sphere radius='1'/></geometry>";
    Folder::with("a.urdf", showing(&[ball; 25_000])).refuses("info a.urdf", &["triangles", "limit"]);
    let links = format!("<robot>{}</robot>", "<link/>".repeat(10_001));
    Folder::with("a.urdf", links).refuses("info a.urdf", &["links", "limit"]);
}

/// The JSON that `info` prints for a robot, and its warnings.
#[track_caller]
pub(super) fn info_and_warning(folder: &Folder, name: &str) -> (Value, String) {
    let output = folder.run(&format!("info --json {name}"));
    let warning = String::from_utf8(output.stderr.clone()).unwrap();
    (serde_json::from_slice(&succeeded(output)).unwrap(), warning)
}

#[test]
fn a_quaternion_turns_a_joint_or_a_shape_whatever_its_length() {
    let turned = ARM.replace("<origin xyz=\"0 0 1\"/>", "<origin xyz='0 0 1' quat_xyzw='0 0 3 3'/>");
    assert_bounds(&Folder::with("a.urdf", turned).info("a.urdf"), [[-0.1, -0.1, 0.0], [0.2, 2.1, 1.1]]);
    for (origin, high, warned) in [
        // A third of a turn about (1, 1, 1) takes x to y, y to z and z to x.
        ("quat_xyzw='0.5 0.5 0.5 0.5'", [3.0, 1.0, 2.0], ""),
        ("quat_xyzw='0.5 0.5 0.5 0.5' rpy='0 0 0'", [1.0, 2.0, 3.0], "both rpy and quat_xyzw"),
        ("quat_xyzw='0 0 0 0'", [1.0, 2.0, 3.0], "length is zero"),
    ] {
        let visual = format!("<origin {origin}/>{}", mesh("t.obj"));
        let (info, warning) =
            info_and_warning(&tree(&[("a.urdf", &showing(&[&visual])), ("t.obj", TRIANGLE)]), "a.urdf");
        assert_bounds(&info, [[0.0; 3], high]);
        assert!(warning.contains(warned) && warning.is_empty() == warned.is_empty(), "{warning}");
    }
}

#[test]
fn a_capsule_is_closed_and_its_length_is_that_of_its_cylinder() {
    for (length, volume) in [(3.0, 37.70 + 33.51), (0.0, 33.51)] {
        let capsule = format!("<geometry><capsule radius='2' length='{length}'/></geometry>");
        let info = Folder::with("a.urdf", showing(&[&capsule])).info("--check a.urdf");
        let top = 2.0 + length / 2.0;
        assert_bounds(&info, [[-2.0, -2.0, -top], [2.0, 2.0, top]]);
        assert!((info["health"]["volume"].as_f64().unwrap() / volume - 1.0).abs() < 0.02, "{info}");
    }
}

#[test]
fn collision_geometry_is_shown_only_if_no_visual_geometry_can_be() {
    let collision = "<collision><origin xyz='1 0 0'/><geometry><box size='2 4 6'/></geometry></collision></link>";
    for visuals in [&[][..], &[mesh("gone.stl").as_str()]] {
        let folder = Folder::with("a.urdf", showing(visuals).replace("</link>", collision));
        let (info, warning) = info_and_warning(&folder, "a.urdf");
        assert_bounds(&info, [[0.0, -2.0, -3.0], [2.0, 2.0, 3.0]]);
        assert!(warning.contains("collision geometry is shown"), "{warning}");
    }
    assert_eq!(arm().warning(), None);
    Folder::with("a.urdf", showing(&[])).refuses("info a.urdf", &["no link has visual or collision geometry"]);
}

#[test]
fn a_scale_may_have_one_number_or_a_fourth() {
    for (scale, high) in [("2", [2.0, 4.0, 6.0]), ("4 3 2 9", [4.0, 6.0, 6.0])] {
        let visual = format!("<geometry><mesh filename='t.obj' scale='{scale}'/></geometry>");
        let (info, warning) =
            info_and_warning(&tree(&[("a.urdf", &showing(&[&visual])), ("t.obj", TRIANGLE)]), "a.urdf");
        assert_bounds(&info, [[0.0; 3], high]);
        assert_eq!(warning, "");
    }
}

#[test]
fn one_bad_element_costs_a_warning() {
    let post = "<geometry><cylinder radius=\"0.1\" length=\"1\"/></geometry>";
    let without_post = [[0.0, -0.2, 0.9], AT_REST[1]];
    for (good, bad, cause, bounds, joints) in [
        ("<origin xyz=\"0 0 1\"/>", "<origin xyz='0 0 1' rpy='$(optenv RPY 0 0 1)'/>", "optenv RPY", AT_REST, 3),
        ("0 0 0.5", "0 0,5", "line 5", [[-0.1, -0.2, -0.5], AT_REST[1]], 3),
        (post, "", "no geometry", without_post, 3),
        (post, "<geometry><cylinder radius='wide' length='1'/></geometry>", "`wide`", without_post, 3),
        (post, "<geometry><capsule radius='0' length='1'/></geometry>", "radius", without_post, 3),
        (post, "<geometry><mesh/></geometry>", "no filename", without_post, 3),
        ("<parent link=\"post\"/>", "<parent link='world'/>", "no link `world`", AT_REST, 3),
        ("<child link=\"left\"/>", "<child link='lost'/>", "no link `lost`", [[-0.1, -0.1, -0.1], AT_REST[1]], 2),
        (
            "<link name=\"post\">",
            "<joint><parent link='x'/><child link='arm'/></joint><link name='post'>",
            "`x`",
            AT_REST,
            3,
        ),
        ("revolute", "wobbly", "`wobbly`", AT_REST, 2),
        ("0 0 2", "up", "`up`", AT_REST, 2),
        ("upper=\"1.5\"", "upper='pi'", "`pi`", AT_REST, 3),
        ("<gazebo>", "<link/><gazebo>", "no name", AT_REST, 3),
    ] {
        let (info, warning) = info_and_warning(&Folder::with("a.urdf", ARM.replace(good, bad)), "a.urdf");
        assert!(warning.contains("warning") && warning.contains(cause), "{bad}: {warning}");
        assert_bounds(&info, bounds);
        assert_eq!(info["joints"].as_array().unwrap().len(), joints, "{bad}");
    }
    Folder::with("a.urdf", showing(&[&mesh("$(find arm)/t.obj")])).refuses("info a.urdf", &["`xacro a.urdf > "]);
}

#[test]
fn each_use_of_a_mesh_counts_its_lines_and_points() {
    // Every pair of 200 vertices is joined, so that the vertices alone stay far below their limit.
    let vertices = String::from_iter((0..200).map(|index| format!("v {index} {} 0\n", index * index)));
    let lines = String::from_iter((1..=200).flat_map(|to| (1..to).map(move |from| format!("l {from} {to}\n"))));
    let points = "p 1 2\n".repeat(20_000);
    for (elements, cause) in [(lines, "lines are more than the limit"), (points, "points are more than the limit")] {
        let robot = showing(&[mesh("t.obj").as_str(); 2000]);
        tree(&[("a.urdf", &robot), ("t.obj", &format!("{vertices}{elements}"))]).refuses("info a.urdf", &[cause]);
    }
}

#[test]
#[ignore = "needs the public models"]
fn public_robots_are_posed_as_other_readers_pose_them() {
    let models = std::env::var_os("WIREBIRD_MODELS").expect("WIREBIRD_MODELS names the folder of public models");
    let folder = PathBuf::from(models).join("../formats");
    let table = std::fs::read_to_string(folder.join("joints.tsv")).unwrap();
    assert!(table.lines().count() > 6, "joints.tsv is incomplete");
    for row in table.lines().skip(1) {
        let [file, joints, low, high] = Vec::from_iter(row.split('\t'))[..] else { panic!("{row}") };
        let flags = joints.split(' ').flat_map(|joint| ["--joint", joint]);
        let output = wirebird().args(["info", "--json"]).args(flags).arg(folder.join(file)).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{row}");
        let corner = |cell: &str| Vec::from_iter(cell.split(' ').map(|word| word.parse().unwrap())).try_into().unwrap();
        assert_bounds(&serde_json::from_slice(&succeeded(output)).unwrap(), [corner(low), corner(high)]);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_change_to_a_robot_causes_a_panic(changes in mutations()) {
        survives(ARM.into(), Format::Urdf, &changes);
    }
}
