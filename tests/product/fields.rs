//! The fields that `info` lists for each format.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::clouds::{Packing, doubles, las, npy, pcd};
use crate::support::{Folder, succeeded, wirebird};

/// The folders of `samples/manifest.tsv` whose formats are read, and how many rows each has.
const SAMPLE_FOLDERS: [(&str, usize); 4] = [("clouds/", 8), ("vtk/", 17), ("gcode/", 5), ("step/", 8)];

fn fields(name: &str, content: impl AsRef<[u8]>) -> Value {
    Folder::with(name, content).info(name)["fields"].clone()
}

fn range(name: &str, min: f64, max: f64) -> Value {
    json!({"name": name, "min": min, "max": max})
}

/// The field of the two colours 255 0 10 and 155 100 30.
fn rgb() -> Value {
    json!({"name": "rgb", "min": 0.0, "max": 255.0, "mean": [205.0, 50.0, 20.0]})
}

#[test]
fn a_table_lists_its_numeric_columns_without_gaps_or_totals() {
    let table = "\u{feff}Name,X,Y,Z,Höhe,R,G,B\r\na,0.5,0,0,oops,255,0,10\r\nb,1.5,0,0,2.5,155,100,30\r\n\
        Total,2.0,0,0,99,410,100,40\r\n";
    assert_eq!(fields("a.csv", table), json!([rgb(), range("Höhe", 2.5, 2.5)]));
    let text = Folder::with("a.csv", table).text("info a.csv");
    assert!(text.contains("field      rgb: mean 205 50 20\nfield      Höhe: 2.5 to 2.5\n"), "{text}");
}

#[test]
fn colours_are_told_from_normals_in_a_table_with_no_header() {
    assert_eq!(fields("a.xyz", "0.5 0 0 255 0 10\n1.5 0 0 155 100 30\n"), json!([rgb()]));
    assert_eq!(fields("a.xyz", "0.5 0 0 1 0 0.039\n1.5 0 0 0.608 0.392 0.118\n"), json!([rgb()]));
    assert_eq!(fields("a.xyz", "0.5 0 0 0.6 0.8 0\n1.5 0 0 0 0 1\n")[0], range("column 4", 0.0, 0.6));
    let pts = "2\n0.5 0 0 7 255 0 10\n1.5 0 0 9 155 100 30\n";
    assert_eq!(fields("a.pts", pts), json!([rgb(), range("intensity", 7.0, 9.0)]));
}

#[test]
fn a_pcd_has_the_same_fields_in_every_encoding() {
    let colors = [0xffff_000a_u32, 0xff9b_641e];
    let columns = [[0.0, 1.0], [0.0; 2], [0.0; 2], [3.0, 4.0]].map(|column| column.map(f32::to_bits));
    let columns = [columns[0], columns[1], columns[2], colors, columns[3]];
    let by_row: Vec<u8> = (0..2).flat_map(|row| columns.map(|column| column[row].to_le_bytes())).flatten().collect();
    let by_column: Vec<u8> = columns.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect();
    // These are the two sizes, and then two literal runs of LZF.
    let packed = [&[42, 0, 0, 0, 40, 0, 0, 0, 19], &by_column[..20], &[19], &by_column[20..]].concat();
    let text = format!("0 0 0 {:e} 3\n1 0 0 {} 4\n", f32::from_bits(0x00ff_000a), colors[1]);
    for (encoding, body) in [("binary", by_row), ("binary_compressed", packed), ("ascii", text.into_bytes())] {
        let file = pcd("FIELDS x y z rgb Range\nSIZE 4 4 4 4 4\nTYPE F F F F F", 2, encoding, &body);
        assert_eq!(fields("a.pcd", file), json!([rgb(), range("Range", 3.0, 4.0)]), "{encoding}");
    }
}

#[test]
fn an_array_lists_its_further_columns_or_its_named_fields() {
    let by_row = doubles([0.0, 0.0, 0.0, 5.0, 1.0, 0.0, 0.0, 6.0]);
    let by_column = doubles([0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 5.0, 6.0]);
    for (order, body) in [("False", &by_row), ("True", &by_column)] {
        assert_eq!(fields("a.npy", npy("'<f8'", order, "2, 4", body)), json!([range("column 4", 5.0, 6.0)]));
    }
    let kind = "[('x', '<f8'), ('y', '<f8'), ('z', '<f8'), ('Heat', '<f8')]";
    assert_eq!(fields("a.npy", npy(kind, "False", "2,", &by_row)), json!([range("Heat", 5.0, 6.0)]));
}

#[test]
fn every_las_point_format_has_its_fields_compressed_or_not() {
    // Every byte of a point's attributes is the point's index.
    let steps: Vec<_> = (0..6).map(|step| [step, 0, 0]).collect();
    for format in [0, 1, 2, 3, 6, 7, 8] {
        let plain = fields("a.las", las(&steps, format, Packing::None));
        let field = |name: &str| plain.as_array().unwrap().iter().find(|field| field["name"] == name);
        for (name, max) in [("intensity", 1285.0), ("classification", 5.0), ("return_number", 5.0), ("user_data", 5.0)]
        {
            assert_eq!(field(name), Some(&range(name, 0.0, max)), "format {format}");
        }
        let is_coloured = matches!(format, 2 | 3 | 7 | 8);
        assert_eq!(field("rgb").map(|rgb| rgb["max"].clone()), is_coloured.then(|| json!(5.0)), "format {format}");
        assert_eq!(fields("a.laz", las(&steps, format, Packing::Chunks(4))), plain, "format {format}");
    }
}

/// Returns how the report on one file differs from its row of the manifest. Only cells that are empty go unchecked.
fn differences(info: &Value, row: &HashMap<&str, &str>) -> Vec<String> {
    let numbers = |text: &str| -> Vec<f64> { text.split_whitespace().map(|word| word.parse().unwrap()).collect() };
    let mut differences = Vec::new();
    let mut check = |what: &str, found: &Value, expected: f64, tolerance: f64| {
        if found.as_f64().is_none_or(|found| (found - expected).abs() > tolerance) {
            differences.push(format!("{}: {what} is {found}, not {expected}", row["file"]));
        }
    };
    let (low, high) = (numbers(row["bbox_min"]), numbers(row["bbox_max"]));
    let size = low.iter().zip(&high).map(|(low, high)| high - low).fold(0.0, f64::max);
    // A tessellation only approximates the exact surfaces of STEP.
    let (bounds_tolerance, area_tolerance) = if row["file"].starts_with("step/") { (5e-3, 1e-2) } else { (1e-4, 1e-4) };
    for axis in 0..3 {
        check("a lower bound", &info["bounds"]["min"][axis], low[axis], bounds_tolerance * size);
        check("an upper bound", &info["bounds"]["max"][axis], high[axis], bounds_tolerance * size);
    }
    for layers in numbers(row["layers"]) {
        check("the number of layers", &info["toolpath"]["layers"], layers, 0.0);
    }
    for length in numbers(row["length"]) {
        check("the length", &info["toolpath"]["length"], length, 2e-3 * length);
    }
    for area in numbers(row["area"]) {
        check("the area", &info["health"]["area"], area, area_tolerance * area);
    }
    for points in numbers(row["points"]) {
        if info["triangles"] == 0 {
            check("the number of points", &info["points"], points, 0.0);
        } else {
            // The manifest counts a mesh's vertices before welding, which can only lower the count.
            check("the number of vertices", &info["vertices"], 1.0, points - 1.0);
        }
    }
    let field =
        |name: &str| info["fields"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap_or(&Value::Null);
    for (name, ends) in row["fields"].split_terminator(';').map(|entry| entry.split_once('=').unwrap()) {
        for (key, end) in ["min", "max"].into_iter().zip(numbers(&ends.replace("..", " "))) {
            check(name, &field(name)[key], end, 1e-5 * end.abs());
        }
    }
    for (channel, mean) in numbers(row["mean_rgb"]).into_iter().enumerate() {
        check("the mean colour", &field("rgb")["mean"][channel], mean, 0.06);
    }
    differences
}

#[test]
#[ignore = "needs the public models"]
fn each_sample_has_its_points_bounds_area_and_fields() {
    let models = std::env::var_os("WIREBIRD_MODELS").expect("WIREBIRD_MODELS names the folder of public models");
    let samples = PathBuf::from(models).join("../samples");
    let manifest = std::fs::read_to_string(samples.join("manifest.tsv")).unwrap();
    let header: Vec<&str> = manifest.lines().next().unwrap().split('\t').collect();
    let mut failures = Vec::new();
    for (folder, count) in SAMPLE_FOLDERS {
        let lines: Vec<&str> = manifest.lines().filter(|line| line.starts_with(folder)).collect();
        assert_eq!(lines.len(), count, "the rows of {folder}");
        for line in lines {
            let row: HashMap<&str, &str> = header.iter().copied().zip(line.split('\t')).collect();
            let output =
                wirebird().args(["info", "--json", "--check"]).arg(samples.join(row["file"])).output().unwrap();
            if row["interesting"].starts_with("known wrong") {
                let warning = String::from_utf8_lossy(&output.stderr);
                assert!(warning.contains("their triangles were misplaced"), "{}: {warning}", row["file"]);
                continue;
            }
            // This status only says that the model is not a solid.
            let report = if output.status.code() == Some(3) { output.stdout } else { succeeded(output) };
            failures.extend(differences(&serde_json::from_slice(&report).unwrap(), &row));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
