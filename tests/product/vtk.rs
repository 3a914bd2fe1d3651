//! Reading VTK files. Most hold a box of 1 by 2 by 3, whose area is 22.

use proptest::prelude::*;
use serde_json::{Value, json};
use wirebird::Format;

use crate::support::mutation::{mutations, survives};
use crate::support::player::play;
use crate::support::samples::variants;
use crate::support::vtk::{Encoding, Storage};
use crate::support::{Folder, assert_bounds, seeded};

const TEXT: Encoding =
    Encoding { storage: Storage::Ascii, is_compressed: false, is_big_endian: false, has_wide_headers: false };
/// The corners with x changing fastest, which is the order of a voxel and of a structured grid.
const CORNERS: &str = "0 0 0 1 0 0 0 2 0 1 2 0 0 0 3 1 0 3 0 2 3 1 2 3";
const FACES: &str = "0 2 3 1 4 5 7 6 0 1 5 4 2 6 7 3 0 4 6 2 1 3 7 5";
const COUNTED_FACES: &str = "4 0 2 3 1 4 4 5 7 6 4 0 1 5 4 4 2 6 7 3 4 0 4 6 2 4 1 3 7 5";
const HEAT: &str = "1 2 3 4 5 6 7 8";
const METADATA: &str =
    "METADATA\nCOMPONENT_NAMES\nx\n\nz\nINFORMATION 1\nNAME RANGE LOCATION vtkDataArray\nDATA 2 0 1\n\n";

/// Each kind of legacy dataset, in which an array is written as `[TYPE|NUMBERS]`.
fn legacy_boxes() -> Vec<String> {
    let points = format!("POINTS 8 float\n[f|{CORNERS}]{METADATA}");
    let datasets = [
        format!("POLYDATA\n{points}POLYGONS 6 30\n[i|{COUNTED_FACES}]"),
        format!("UNSTRUCTURED_GRID\n{points}CELLS 1 9\n[i|8 0 1 3 2 4 5 7 6]CELL_TYPES 1\n[i|12]"),
        format!("UNSTRUCTURED_GRID\n{points}CELLS 1 32\n[i|31 6 {COUNTED_FACES}]CELL_TYPES 1\n[i|42]"),
        format!(
            "UNSTRUCTURED_GRID\nFIELD FieldData 1\nTIME 1 1 float\n[f|7]{points}CELLS 2 8\nOFFSETS int\n[i|0 8]\
             CONNECTIVITY int\n[i|0 1 2 3 4 5 6 7]CELL_TYPES 1\n[i|11]"
        ),
        format!("STRUCTURED_GRID\nDIMENSIONS 2 2 2\n{points}"),
        "STRUCTURED_POINTS\nDIMENSIONS 2 2 2\nSPACING 1 2 3\nORIGIN 0 0 0\n".into(),
        "RECTILINEAR_GRID\nDIMENSIONS 2 2 2\nX_COORDINATES 2 float\n[f|0 1]Y_COORDINATES 2 int\n[i|0 2]\
         Z_COORDINATES 2 float\n[f|0 3]"
            .into(),
    ];
    let data =
        format!("POINT_DATA 8\nSCALARS 1%202 float\nLOOKUP_TABLE own\n[f|{HEAT}]LOOKUP_TABLE own 1\n[c|1 0 0 1]");
    datasets.map(|dataset| dataset + &data).into()
}

fn legacy(dataset: &str, is_binary: bool) -> Vec<u8> {
    let encoding = if is_binary { "BINARY" } else { "ASCII" };
    let mut file = format!("# vtk DataFile Version 3.0\nDataset of a box\n{encoding}\nDATASET ").into_bytes();
    for part in dataset.split(['[', ']']) {
        match part.split_once('|') {
            None => file.extend(part.bytes()),
            Some((_, text)) if !is_binary => file.extend(format!("{text}\n").bytes()),
            Some((kind, text)) => {
                file.extend(text.split(' ').map(|word| word.parse::<f32>().unwrap()).flat_map(|number| match kind {
                    "f" => number.to_be_bytes().into(),
                    "i" => (number as i32).to_be_bytes().into(),
                    _ => vec![(number * 255.0) as u8],
                }));
                file.push(b'\n');
            }
        }
    }
    file
}

fn xml_boxes(encoding: Encoding) -> Vec<Vec<u8>> {
    let points = format!("<Points>[Float32 NumberOfComponents='3'|{CORNERS}]</Points>");
    let quads = "4 8 12 16 20 24";
    let cell = |kind: u8, faces: &str| {
        let cells =
            format!("[Int64 Name='connectivity'|0 1 2 3 4 5 6 7][Int32 Name='offsets'|8][UInt8 Name='types'|{kind}]");
        format!("NumberOfPoints='8' NumberOfCells='1'>{points}<Cells>{cells}{faces}</Cells>")
    };
    let old_faces = format!("[Int64 Name='faces'|6 {COUNTED_FACES}][Int64 Name='faceoffsets'|31]");
    let new_faces = format!(
        "[Int64 Name='face_connectivity'|{FACES}][Int64 Name='face_offsets'|{quads}]\
         [Int64 Name='polyhedron_to_faces'|0 1 2 3 4 5][Int64 Name='polyhedron_offsets'|6]"
    );
    let polygons = format!("<Polys>[Int32 Name='connectivity'|{FACES}][Int32 Name='offsets'|{quads}]</Polys>");
    let axes = "<Coordinates>[Float64 |0 1][Float32 |0 2][Int32 |0 3]</Coordinates>";
    let pieces = [
        ("UnstructuredGrid", "", cell(11, "")),
        ("UnstructuredGrid", "", cell(42, &old_faces)),
        ("UnstructuredGrid", "", cell(42, &new_faces)),
        ("PolyData", "", format!("NumberOfPoints='8' NumberOfPolys='6'>{points}{polygons}")),
        ("StructuredGrid", "", format!("Extent='0 1 0 1 0 1'>{points}")),
        ("RectilinearGrid", "", format!("Extent='3 4 0 1 0 1'>{axes}")),
        ("ImageData", "Origin='1 -2 0' Spacing='2 1 3' Direction='0 -1 0 1 0 0 0 0 1'", "Extent='1 2 0 1 0 1'>".into()),
    ];
    let data = format!("<PointData>[Float64 Name='1 2'|{HEAT}]</PointData>");
    let file =
        |(kind, whole, piece)| encoding.file(kind, &format!("<{kind} {whole}><Piece {piece}{data}</Piece></{kind}>"));
    pieces.map(file).into()
}

/// An image of two unit cubes that starts at `x`.
fn image(x: u32, data: &str) -> Vec<u8> {
    TEXT.file("ImageData", &format!("<ImageData><Piece Extent='{x} {} 0 1 0 1'>{data}</Piece></ImageData>", x + 2))
}

fn range(name: &str, min: f64, max: f64) -> Value {
    json!({"name": name, "min": min, "max": max})
}

#[track_caller]
fn assert_is_box(file: &[u8]) {
    let info = Folder::with("box", file).info("box --check");
    assert_bounds(&info, [[0.0; 3], [1.0, 2.0, 3.0]]);
    assert!((info["health"]["area"].as_f64().unwrap() - 22.0).abs() < 1e-3, "{info}");
    assert_eq!((&info["format"], &info["fields"]), (&json!("vtk"), &json!([range("1 2", 1.0, 8.0)])));
}

#[test]
fn every_legacy_dataset_is_read_as_binary_and_as_text_however_it_is_saved() {
    for dataset in legacy_boxes() {
        assert_is_box(&legacy(&dataset, true));
        variants(&String::from_utf8(legacy(&dataset, false)).unwrap()).iter().for_each(|file| assert_is_box(file));
    }
}

#[test]
fn every_xml_dataset_is_read_in_every_encoding() {
    Encoding::all().into_iter().flat_map(xml_boxes).for_each(|file| assert_is_box(&file));
    for storage in [Storage::Ascii, Storage::Inline, Storage::AppendedBase64] {
        let text = String::from_utf8(xml_boxes(Encoding { storage, ..TEXT }).remove(0)).unwrap();
        // XML's names are case-sensitive, so the variants that change letter case are left out.
        let keeps_case = |file: &&Vec<u8>| !file.starts_with(b"<VTKFILE") && !file.starts_with(b"<vtkfile");
        variants(&text).iter().filter(keeps_case).for_each(|file| assert_is_box(file));
    }
}

#[test]
fn colours_and_the_magnitudes_of_vectors_are_fields() {
    let dataset = "STRUCTURED_POINTS\nDIMENSIONS 3 2 2\nCELL_DATA 2\nCOLOR_SCALARS paint 3\n[c|1 0 0 1 0 1]\
        VECTORS wind float\n[f|3 4 0 2 3 6]FIELD extra 1\nid 1 2 int\n[i|-4 9]";
    let rgb = json!({"name": "rgb", "min": 0.0, "max": 255.0, "mean": [255.0, 0.0, 127.5]});
    for is_binary in [false, true] {
        let info = Folder::with("a.vtk", legacy(dataset, is_binary)).info("a.vtk");
        assert_eq!(info["fields"], json!([rgb, range("wind", 5.0, 7.0), range("id", -4.0, 9.0)]));
    }
}

#[test]
fn auto_takes_the_active_scalars_or_else_the_first_array() {
    for (active, expected, other) in [("Scalars='b'", "b", "a"), ("", "a", "b")] {
        let data = format!("<CellData {active}>[Float32 Name='a'|1 2][Float32 Name='b'|9 3]</CellData>");
        let folder = Folder::with("a.vti", image(0, &data));
        let picture = |field: &str| folder.text(&format!("render a.vti --format ansi --color-by {field}"));
        assert_eq!(picture("auto"), picture(expected));
        assert_ne!(picture("auto"), picture(other));
    }
}

#[test]
fn ghost_cells_are_left_out_of_the_surface_and_the_ranges() {
    let data = "<CellData>[UInt8 Name='vtkGhostType'|0 1][Float32 Name='a'|5 99]</CellData>";
    let info = Folder::with("a.vti", image(0, data)).info("a.vti");
    assert_bounds(&info, [[0.0; 3], [1.0; 3]]);
    assert_eq!(info["fields"], json!([range("a", 5.0, 5.0)]));
}

/// A series whose first step has two parts, one of which is a parallel file in a subfolder.
fn series() -> Folder {
    let steps = "<DataSet timestep='2.5' file='late.vti'/><DataSet timestep='0.125' part='0' file='a.vti'/>\
        <DataSet timestep='0.125' part='1' file='sub\\b.pvti'/>";
    let folder = Folder::with("run.pvd", TEXT.file("Collection", &format!("<Collection>{steps}</Collection>")));
    std::fs::create_dir(folder.path("sub")).unwrap();
    folder.write("sub/b.pvti", TEXT.file("PImageData", "<PImageData><Piece Source='b.vti'/></PImageData>"));
    for (name, x) in [("a.vti", 0), ("sub/b.vti", 4), ("late.vti", 1)] {
        folder.write(name, image(x, &format!("<CellData>[Float32 Name='a'|{x} 2]</CellData>")));
    }
    folder
}

#[test]
fn a_series_is_read_as_all_the_parts_of_its_first_step() {
    let folder = series();
    let info = folder.info("run.pvd");
    assert_bounds(&info, [[0.0; 3], [6.0, 1.0, 1.0]]);
    assert_eq!(info["fields"], json!([range("a", 0.0, 4.0)]));
    for name in [".", "sub"] {
        assert_eq!(folder.text(&format!("info --json {name}")).lines().count(), 1, "pieces are not models");
    }
    // The name of a later step is protected too, even if it is not a model's name.
    let steps = "<Collection><DataSet file='a.vti'/><DataSet timestep='1' file='late.txt'/></Collection>";
    folder.write("run.pvd", TEXT.file("Collection", steps));
    let late = folder.write("late.txt", image(1, ""));
    assert!(!folder.run("render run.pvd -o late.txt").status.success());
    assert_eq!(std::fs::read(late).unwrap(), image(1, ""));
}

#[test]
fn a_series_plays_with_its_own_times() {
    let folder = series();
    let mut terminal = play(&format!("--paused {}", folder.path("run.pvd").display()));
    terminal.until_shown("time 0.125/2.5  frame 1/2");
    terminal.until_shown("6 × 1 × 1");
    terminal.press(".");
    terminal.until_shown("time   2.5/2.5  frame 2/2");
    terminal.until_shown("2 × 1 × 1");

    let longer = std::fs::read_to_string(folder.path("run.pvd")).unwrap();
    folder.write("next.vti", image(0, ""));
    folder.write("run.pvd", longer.replace("</Collection>", "<DataSet timestep='7' file='next.vti'/></Collection>"));
    // A sequence that is paused on its last frame follows the end.
    terminal.until_shown("time     7/7  frame 3/3");
    for (time, frame) in [("2.5s", "frame 2/3"), ("0.2s", "frame 1/3"), ("99s", "frame 3/3")] {
        terminal.press(format!("/{time}\r"));
        terminal.until_shown(frame);
    }
}

#[test]
fn a_broken_file_is_refused_with_the_cause() {
    let packed = xml_boxes(Encoding { storage: Storage::Inline, is_compressed: true, ..TEXT }).remove(0);
    let packed = String::from_utf8(packed).unwrap();
    let naming = |file: &str| TEXT.file("Collection", &format!("<Collection><DataSet file='{file}'/></Collection>"));
    for (file, cause) in [
        (packed.replace("ZLib", "LZ4").into(), "vtkLZ4DataCompressor"),
        (packed.replace("Points='8'", "Points='50000000'").into(), "has 24 numbers"),
        (packed.replace("Points='8'", "Points='4000000000'").into(), "limit"),
        (legacy("POLYDATA\nPOINTS 4000000000 float\n[f|0 0 0]", true), "cut off"),
        (legacy("STRUCTURED_POINTS\nDIMENSIONS 9999 9999 9999\n", false), "limit"),
        (naming("a.vtk"), "levels"),
        (naming("gone.vtu"), "gone.vtu"),
    ] {
        Folder::with("a.vtk", file).refuses("info a.vtk", &["a.vtk", cause]);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_damaged_legacy_file_is_refused_or_drawn(kind in 0..7usize, is_binary: bool, changes in mutations()) {
        survives(legacy(&legacy_boxes()[kind], is_binary), Format::Vtk, &changes);
    }

    #[test]
    fn a_damaged_xml_file_is_refused_or_drawn(kind in 0..7usize, encoding in 0..32usize, changes in mutations()) {
        survives(xml_boxes(Encoding::all()[encoding]).remove(kind), Format::Vtk, &changes);
    }
}
