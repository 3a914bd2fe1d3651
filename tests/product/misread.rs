//! Small files that are easy to misread. `expected.tsv` gives the answers, which are known by construction.

use serde_json::Value;

use crate::support::{Folder, run};

const CASES: &str = "tests/data/cases/misread";

/// Says how the program's answer differs from one row of the table, if it does.
fn difference(row: &str) -> Option<String> {
    let cells: Vec<&str> = row.split('\t').collect();
    let [file, outcome, size, points, check_exit, stderr_names, _note] = cells[..] else {
        return Some(format!("the row {row:?} does not have seven cells"));
    };
    let output = run(&format!("info --json {CASES}/{file}"));
    // The file's own name must not pass for the word that is looked for.
    let stderr = String::from_utf8_lossy(&output.stderr).replace(file, "");
    if !stderr.contains(stderr_names) {
        return Some(format!("{file}: stderr does not name {stderr_names}: {stderr}"));
    }
    if outcome == "names" {
        return None;
    }
    let Ok(info) = serde_json::from_slice::<Value>(&output.stdout) else {
        return Some(format!("{file}: {stderr}"));
    };
    for (axis, expected) in size.split(' ').enumerate() {
        if (info["size"][axis].as_f64().unwrap() / expected.parse::<f64>().unwrap() - 1.0).abs() > 0.01 {
            return Some(format!("{file}: the size is {}, not {size}", info["size"]));
        }
    }
    if !points.is_empty() && info["points"].as_u64() != points.parse().ok() {
        return Some(format!("{file}: there are {} points, not {points}", info["points"]));
    }
    if !check_exit.is_empty() && run(&format!("info --check {CASES}/{file}")).status.code() != check_exit.parse().ok() {
        return Some(format!("{file}: --check does not exit {check_exit}"));
    }
    None
}

#[test]
fn each_case_has_its_answer() {
    let table = std::fs::read_to_string(format!("{CASES}/expected.tsv")).unwrap();
    assert!(table.lines().count() > 30);
    let differences: Vec<String> = table.lines().skip(1).filter_map(difference).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn info_measures_one_plate_of_a_project() {
    let folder = Folder::with("a.3mf", std::fs::read(format!("{CASES}/two-plates.3mf")).unwrap());
    let mut command = crate::support::wirebird();
    let output = command.args(["info", "--json", "--only", "plate 2"]).arg(folder.path("a.3mf")).output().unwrap();
    let info: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(info["size"], serde_json::json!([10.0, 10.0, 50.0]));
}

#[test]
fn a_joint_value_outside_its_limits_costs_a_warning() {
    let robot = r#"<robot name="r"><link name="a"/>
        <link name="b"><visual><geometry><box size="1 2 3"/></geometry></visual></link>
        <joint name="elbow" type="revolute"><parent link="a"/><child link="b"/><limit lower="0" upper="1.57"/></joint>
        </robot>"#;
    let folder = Folder::with("arm.urdf", robot);
    for command in ["info", "render", ""] {
        let stderr = |value: &str| {
            let output = folder.run(&format!("{command} arm.urdf --joint elbow={value}"));
            assert!(output.status.success());
            String::from_utf8(output.stderr).unwrap()
        };
        assert!(stderr("90").contains("outside its limits of 0 to 1.57; for degrees, write elbow=90deg"), "{command}");
        assert!(stderr("100deg").contains("at 100 degrees, outside its limits of 0 to 89.95"), "{command}");
        assert!(!stderr("90deg").contains("limits") && !stderr("1").contains("limits"), "{command}");
    }
}
