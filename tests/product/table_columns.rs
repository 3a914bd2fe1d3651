//! Which columns of a table or an array are taken for the coordinates, and how `--columns` chooses others.

use wirebird::{Format, Model};

use crate::support::clouds::{doubles, npy};
use crate::support::samples::variants;
use crate::support::{Folder, assert_bounds};

const TWO_POINTS: [[f64; 3]; 2] = [[1.5, 2.5, 3.5], [4.0, 5.0, 6.0]];

/// Checks that `info` with `flags` finds the bounds of [`TWO_POINTS`] in a file, and returns its warnings.
#[track_caller]
fn warnings_of(name: &str, bytes: impl AsRef<[u8]>, flags: &str) -> String {
    println!("{flags}\n{}", String::from_utf8_lossy(bytes.as_ref()));
    let output = Folder::with(name, bytes).run(&format!("info --json {name} {flags}"));
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{warnings}");
    assert_bounds(&serde_json::from_slice(&output.stdout).unwrap(), TWO_POINTS);
    warnings
}

#[test]
fn comments_captions_and_exponents_give_the_right_columns_without_a_warning() {
    for table in [
        "# Points:\n# ID, X, Y, Z, TRACK[] as (IMAGE, INDEX)\n# Number: 2\n63 1.5 2.5 3.5 1 5\n7 4 5 6 1 5 2 7\n",
        "# ID, X, Y, Z, TRACK[]\n63 1.5 2.5 3.5 1 5\n7 4 5 6 1 5\n",
        "# id\u{a0}x y\u{a0}z\n63 1.5 2.5 3.5\n7 4 5 6\n",
        "# id x y z neighbours\n63 1.5 2.5 3.5 1 5\n7 4 5 6\n",
        "# id x y z\n# x and y are in metres\n63 1.5 2.5 3.5\n7 4 5 6\n",
        "# timestamp tx ty tz qx qy qz qw\n100.1 1.5 2.5 3.5 0 0 0 1\n100.2 4 5 6 0 0 0 1\n",
        "t,q_w,q_x,q_y,q_z,x_world,y_world,z_world,x,y,z\n0,1,0,0,0,9,9,9,1.5,2.5,3.5\n1,1,0,0,0,9,9,9,4,5,6\n",
        "#time [ns],p_RS_x [m],p_RS_y [m],p_RS_z [m]\n100,1.5,2.5,3.5\n200,4,5,6\n",
        "# saved as x y z r g b\n1.5 2.5 3.5 255 0 0\n4 5 6 0 0 9\n",
        "1.5 2.5 3.5 0 0.6 0.8\n4 5 6 0 0 1\n",
        "2\nLattice=\"5.4 0.0 0.0 0.0 5.4 0.0 0.0 0.0 5.4\" pbc=\"T T T\"\nSi 1.5 2.5 3.5\nSi 4 5 6\n",
        "2\n-76.4 0.1 12\nO 1.5 2.5 3.5\nH 4 5 6\n",
        "2\nframe 10 20 30\nO 1.5 2.5 3.5\nH 4 5 6\n",
        "2\n0\nO 1.5 2.5 3.5\nH 4 5 6\n",
        "0.15D+01 2.5d0 35.0D-01\n4D+0 0.5D1 6\n",
        "0,15D+01;2,5;3,5\n4;5;6\n",
    ] {
        for bytes in variants(table) {
            assert_eq!(warnings_of("a.xyz", bytes, ""), "");
        }
    }
    let frames = "1\nstep 1 of 2, at 0.5\nO 1.5 2.5 3.5\n1\nstep 2 of 2, at 1.0\nO 4 5 6\n";
    assert_eq!(warnings_of("a.xyz", frames, ""), "");
    let long = format!("20000\ncell 9.0 9.0 9.0 90 90 90\n{}", "O 1.5 2.5 3.5\nH 4 5 6\n".repeat(10000));
    assert_eq!(warnings_of("a.xyz", long, ""), "");
}

#[test]
fn columns_are_chosen_by_name_or_number() {
    for (table, columns) in [
        ("a,b,c,d\n9,3.5,2.5,1.5\n9,6,5,4\n", "D,c,B"),
        ("a,b,c,d\n9,3.5,2.5,1.5\n9,6,5,4\n", "4,c,2"),
        ("x,y,z,x\n9,2.5,3.5,1.5\n9,5,6,4\n", "4,2,3"),
        ("x;y;z;Öst (m);v;w\n9;9;9;1,5;2,5;3,5\n9;9;9;4;5;6\n", "öst,v,w"),
        ("# columns: t u (m) v (m) w (m)\n9 1.5 2.5 3.5 7\n9 4 5 6 7\n", "u,v,w"),
        ("# t u v w\n9 1.5 2.5 3.5\n9 4 5 6\n", "2,3,4"),
        ("A 1\t1.5\t2.5\t3.5\nA 2\t4\t5\t6\n", "2,3,4"),
        ("0,1,2,3\n9.5,1.5,2.5,3.5\n9.5,4,5,6\n", "2,3,4"),
    ] {
        for bytes in variants(table) {
            assert_eq!(warnings_of("a.txt", bytes, &format!("--columns {columns}")), "");
        }
    }
    let folder = Folder::with("a.csv", "a,b,c,d\n9,3.5,2.5,1.5\n9,6,5,4\n");
    folder.write("b.csv", "1.5,2.5,3.5\n4,5,6\n");
    assert_eq!(folder.text("render a.csv --columns d,c,b"), folder.text("render b.csv"));
}

#[test]
fn a_wrong_choice_of_columns_gets_the_cause() {
    let folder = Folder::with("a.csv", "t,u,v,w\n9,1,2,3\n");
    folder.write("b.xyz", "9 1 2 3\n");
    folder.write("c.npy", npy("'<f8'", "False", "1, 4", &[0; 32]));
    folder.refuses("info a.csv --columns u,v,q", &["no column `q`", "`t`, `u`, `v`, `w`"]);
    folder.refuses("info a.csv --columns u,2,w", &["twice"]);
    folder.refuses("info a.csv --columns 2,3,5", &["no column 5"]);
    for name in ["b.xyz", "c.npy"] {
        folder.refuses(&format!("info {name} --columns x,y,z"), &["no column `x`", "from 1 to 4"]);
        folder.refuses(&format!("info {name} --columns 7,8,9"), &["no column 7", "from 1 to 4"]);
    }
    for columns in ["1,2", "0,1,2", "a,,b", "a,A,b", "1,2,3,4"] {
        assert_eq!(folder.run(&format!("info a.csv --columns {columns}")).status.code(), Some(2));
    }
    let mesh = "v 1.5 2.5 3.5\nv 4 5 6\nv 2 5 4\nf 1 2 3\n";
    assert!(warnings_of("a.obj", mesh, "--columns 3,2,1").contains("--columns is ignored"));
}

#[test]
fn a_guess_about_columns_is_reported_until_they_are_chosen() {
    for (table, words, columns) in [
        ("1.5 2.5 3.5 7.25 9.5\n4 5 6 8.5 2.5\n", "no header", "1,2,3"),
        ("1.5 2.5 3.5 0 0 0 0 1\n4 5 6 0 0 0 0 1\n", "no header", "1,2,3"),
        ("1.5 2.5 3.5 0\n2.5 3 4 0\n3.5 3 4 0\n4 5 6 0\n", "is a time", "1,2,3"),
        ("# id x y z\n9 1.5 2.5 3.5 0\n7 4 5 6 0\n", "columns 2, 3 and 4", "x,y,z"),
        ("# points in x y z\n1.5 2.5 3.5 9.5 9 9\n4 5 6 9 9 9\n", "columns 1, 2 and 3", "1,2,3"),
        ("t,rx,ry,rz,vx,vy,vz\n0,1.5,2.5,3.5,9,9,9\n1,4,5,6,9,9,9\n", "columns 2, 3 and 4", "rx,ry,rz"),
        ("# a x y z\n2.5 1.5 2.5 3.5\n0.2 4 5 6\n0.7 4 5 6\n0.1 4 5 6\n", "columns 2, 3 and 4", "2,3,4"),
        ("lat,lon,alt\n2.5,1.5,3.5\n5,4,6\n", "degrees", "lon,lat,alt"),
    ] {
        let warning = warnings_of("a.csv", table, "");
        assert!(warning.contains(words) && warning.contains("--columns"), "{warning}");
        assert_eq!(warnings_of("a.csv", table, &format!("--columns {columns}")), "");
    }
    let track = Model::from_bytes(b"8.5401 47.3701 408\n8.5432 47.3755 431\n", Format::Xyz).unwrap();
    assert!(track.warning().unwrap().contains("degrees"));
}

#[test]
fn the_columns_of_an_array_are_chosen_by_number_or_field() {
    let rows = doubles([9.0, 3.5, 2.5, 1.5, 9.0, 6.0, 5.0, 4.0]);
    let columns = doubles([9.0, 9.0, 3.5, 6.0, 2.5, 5.0, 1.5, 4.0]);
    let fields = "[('x', '<f8'), ('Up', '<f8'), ('v', '<f8'), ('u', '<f8')]";
    let records = npy(fields, "False", "2,", &rows);
    assert_eq!(warnings_of("a.npy", npy("'<f8'", "False", "2, 4", &rows), "--columns 4,3,2"), "");
    assert_eq!(warnings_of("a.npy", npy("'<f8'", "True", "2, 4", &columns), "--columns 4,3,2"), "");
    assert_eq!(warnings_of("a.npy", &records, "--columns U,3,up"), "");
    Folder::with("a.npy", records).refuses("info a.npy --columns u,v,w", &["`w`", "`x`, `Up`, `v`, `u`"]);
}

#[test]
fn an_array_that_may_not_hold_points_is_reported_with_its_shape() {
    let by_row = |count: usize, width: usize| {
        doubles((0..count).flat_map(|row| (0..width).map(move |column| TWO_POINTS[row % 2][column % 3])))
    };
    let by_column = |count: usize, width: usize| {
        doubles((0..width).flat_map(|column| (0..count).map(move |row| TWO_POINTS[row % 2][column % 3])))
    };
    for (shape, body) in [("1, 3, 50", by_column(50, 3)), ("50, 3, 1", by_row(50, 3)), ("50, 6", by_row(50, 6))] {
        assert_eq!(warnings_of("a.npy", npy("'<f8'", "False", shape, &body), ""), "");
    }
    for (shape, body) in [
        ("24, 32", by_row(24, 32)),
        ("12, 12, 12", by_row(144, 12)),
        ("4, 50, 3", by_row(200, 3)),
        ("6, 300", by_column(300, 6)),
    ] {
        let array = npy("'<f8'", "False", shape, &body);
        let warning = warnings_of("a.npy", &array, "");
        assert!(warning.contains(shape) && warning.contains("--columns"), "{warning}");
        assert_eq!(warnings_of("a.npy", &array, "--columns 1,2,3"), "");
    }
}

#[test]
fn a_usage_error_shows_control_codes_as_escapes() {
    for code in ['\u{9b}', '\u{202e}', '\u{1b}', '\u{7}'] {
        for line in ["--columns a@", "--style a@", "--a@", "-@", "info --json=a@", "render --scale a@", "man a@"] {
            let output = Folder::new().run(&line.replace('@', &code.to_string()));
            let message = String::from_utf8(output.stderr).unwrap();
            assert_eq!(output.status.code(), Some(2), "{message:?}");
            assert!(!message.contains(code) && message.contains(&code.escape_default().to_string()), "{message:?}");
        }
    }
}
