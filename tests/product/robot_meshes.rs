//! Where the meshes that a robot names are looked for, and what happens when one is missing.

use serde_json::Value;

use crate::robots::{TRIANGLE, mesh, showing, tree};
use crate::support::player::{play, until_picture};
use crate::support::{Folder, assert_bounds, text, wirebird};

#[test]
fn packages_are_found_around_the_file_and_then_by_the_environment() {
    let manifest = |name: &str| format!("<package><name>{name}</name></package>");
    let names =
        ["package://own/m/t.obj", "../m/t.obj", "package://near/t.obj", "package://one/t.obj", "package://two/t.obj"];
    let folder = tree(&[
        ("ws/own-main/robots/a.urdf", &showing(&names.map(mesh).each_ref().map(String::as_str))),
        ("ws/own-main/package.xml", &manifest("own")),
        ("ws/own-main/m/t.obj", TRIANGLE),
        ("ws/near/package.xml", &manifest("near")),
        ("ws/near/t.obj", TRIANGLE),
        ("ros1/deep/down/package.xml", &manifest("one")),
        ("ros1/deep/down/t.obj", TRIANGLE),
        ("ros2/share/two/t.obj", TRIANGLE),
    ]);
    std::fs::rename(folder.path("ws/own-main/m"), folder.path("ws/own-main/gone")).unwrap();
    assert_eq!(folder.info("ws/own-main/robots/a.urdf")["triangles"], 2);
    std::fs::rename(folder.path("ws/own-main/gone"), folder.path("ws/own-main/m")).unwrap();
    let mut command = wirebird();
    command.env("ROS_PACKAGE_PATH", folder.path("ros1")).env("AMENT_PREFIX_PATH", folder.path("ros2"));
    let output = command.args(["info", "--json"]).arg(folder.path("ws/own-main/robots/a.urdf")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["triangles"], 10);
}

#[test]
fn a_mesh_that_cannot_be_had_costs_a_warning_and_leaves_the_rest() {
    let cases = [
        ("gone.stl", "gone.stl"),
        ("package://nowhere/t.obj", "`nowhere`"),
        ("broken.obj", "line 1"),
        ("a.urdf", "not a mesh"),
        ("ftp://robot.invalid/t.obj", "nothing is fetched"),
        ("../private/t.obj", "--root"),
        ("package://private/t.obj", "--root"),
    ];
    let folder = tree(&[("robot/broken.obj", "f 1 2 x"), ("private/t.obj", TRIANGLE)]);
    for (name, cause) in cases {
        folder.write("robot/a.urdf", showing(&["<geometry><box size='1 1 1'/></geometry>", &mesh(name)]));
        let warning = String::from_utf8(folder.run("info robot/a.urdf").stderr).unwrap();
        assert!(warning.contains("warning") && warning.contains(cause), "{name}: {warning}");
        assert_eq!(folder.info("robot/a.urdf")["triangles"], 12);
    }
    assert_eq!(folder.info("robot/a.urdf --root .")["triangles"], 14);
    folder.write("robot/a.urdf", showing(&[&mesh("gone.stl")]));
    folder.refuses("info robot/a.urdf", &["a.urdf", "gone.stl", "nothing left to draw"]);
}

#[test]
fn a_mesh_that_was_missing_is_shown_when_it_appears() {
    for (name, path) in [
        ("meshes/t.obj", "rover/meshes/t.obj"),
        ("package://rover/meshes/t.obj", "rover/meshes/t.obj"),
        ("package://lander/t.obj", "lander/t.obj"),
    ] {
        let robot = showing(&["<geometry><box size='3 3 3'/></geometry>", &mesh(name)]);
        let folder = tree(&[("rover/a.urdf", &robot), ("rover/package.xml", "<package/>")]);
        let line = format!("{} --spin 0 --style wire", folder.path("rover/a.urdf").display());
        let (mut terminal, without) = (play(&line), text(&format!("render {line}")));
        until_picture(&mut terminal, &line);
        std::fs::create_dir(folder.path(path).parent().unwrap()).unwrap();
        if path.starts_with("lander") {
            folder.write("lander/package.xml", "<package/>");
        }
        folder.write(path, "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
        assert_ne!(text(&format!("render {line}")), without, "{name}");
        until_picture(&mut terminal, &line);
    }
}

#[test]
fn a_missing_mesh_is_told_from_a_missing_package() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("robot")).unwrap();
    folder.write("robot/package.xml", "<package><name>rover</name></package>");
    for (package, words) in [("rover", "has no file `gone.stl`"), ("lander", "no package `lander`")] {
        folder.write("robot/a.urdf", showing(&[&mesh(&format!("package://{package}/gone.stl"))]));
        folder.refuses("info robot/a.urdf", &[words]);
    }
}

#[test]
fn a_file_uri_reaches_the_packages_that_can_be_found_and_nothing_else() {
    let folder = tree(&[
        ("ws/own/package.xml", "<package/>"),
        ("ws/own/é b.obj", TRIANGLE),
        ("ws/near/package.xml", "<package/>"),
        ("ws/near/t.obj", TRIANGLE),
        ("ws/private/t.obj", TRIANGLE),
        ("far/away/package.xml", "<package/>"),
        ("far/away/t.obj", TRIANGLE),
        ("ros2/share/two/t.obj", TRIANGLE),
        ("ros2/t.obj", TRIANGLE),
        ("source/t.obj", TRIANGLE),
    ]);
    std::os::unix::fs::symlink(folder.path("source/t.obj"), folder.path("ros2/share/two/link.obj")).unwrap();
    std::os::unix::fs::symlink(folder.path("ws/private/t.obj"), folder.path("ws/near/link.obj")).unwrap();
    for (scheme, path, triangles) in [
        ("file://", "ws/own/%C3%A9%20b.obj", 14),
        ("file://", "ws/near/t.obj", 14),
        ("FILE://localhost", "ws/near/t%2Eobj", 14),
        ("file:", "ros2/share/two/t.obj", 14),
        ("file://", "ros2/share/two/link.obj", 14),
        ("file://", "ws/private/t.obj", 12),
        ("file://", "ws/near/link.obj", 12),
        ("file://", "ws/near/%2E%2E/private/t.obj", 12),
        ("file://", "far/away/t.obj", 12),
        ("file://", "ros2/share/two/../../t.obj", 12),
    ] {
        let uri = format!("{scheme}{}", folder.path(path).display());
        let robot = folder.write("ws/own/a.urdf", showing(&["<geometry><box size='1 1 1'/></geometry>", &mesh(&uri)]));
        let mut command = wirebird();
        let output =
            command.env("AMENT_PREFIX_PATH", folder.path("ros2")).args(["info", "--json"]).arg(robot).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr).contains("--root"), triangles == 12, "{uri}");
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["triangles"], triangles, "{uri}");
    }
}

#[test]
fn a_path_may_start_from_a_folder_above_but_must_end_where_meshes_may_be() {
    let folder = tree(&[("data/gear/t.obj", TRIANGLE), ("data/private/t.obj", TRIANGLE)]);
    for name in ["gear/t.obj", "data/gear/t.obj"] {
        folder.write("data/gear/a.urdf", showing(&[&mesh(name)]));
        assert_bounds(&folder.info("data/gear/a.urdf"), [[0.0; 3], [1.0, 2.0, 3.0]]);
    }
    folder.write("data/gear/a.urdf", showing(&[&mesh("private/t.obj")]));
    folder.refuses("info data/gear/a.urdf", &["nothing left to draw"]);
}
