//! Checks which comments count as the header of a table, and which guesses about its columns give a warning.

use wirebird::{Format, Model};

use crate::support::Folder;

/// These points measure 1 x 2 x 3. They are sorted by x, in irregular steps.
const POINTS: [&str; 6] =
    ["10.0 20.5 31.5", "10.01 22.0 30.0", "10.1 20.0 33.0", "10.13 21.5 32.5", "10.7 20.25 30.5", "11.0 21.0 31.25"];
const SORTED: [usize; 6] = [0, 1, 2, 3, 4, 5];
const SHUFFLED: [usize; 6] = [3, 0, 5, 1, 4, 2];

/// Writes a row for each point, using `patterns` in turn. In a pattern, `P` is the point, `I` an id, `T` a time and `C`
/// a colour.
fn table(comments: &str, patterns: &[&str], order: [usize; 6]) -> String {
    let mut text = format!("{comments}\n");
    for (row, pattern) in patterns.iter().cycle().take(POINTS.len()).enumerate() {
        text += &pattern
            .replace('P', POINTS[order[row]])
            .replace('I', &(SHUFFLED[row] * 7).to_string())
            .replace('T', &format!("0.{row}"))
            .replace('C', &format!("{} 128 {row}", 200 - row));
        text.push('\n');
    }
    text
}

fn open(text: &str) -> Model {
    Model::from_bytes(text.as_bytes(), Format::Xyz).unwrap()
}

#[track_caller]
fn assert_has_the_points(model: &Model, text: &str) {
    assert_eq!([model.bounds().min, model.bounds().max], [[10.0, 20.0, 30.0], [11.0, 22.0, 33.0]], "{text}");
}

#[test]
fn ordinary_tables_open_without_a_warning() {
    let cases: &[(&str, &[&str])] = &[
        ("# exported points x y z", &["P C", "P C 7"]),
        ("# position and normal nx ny nz", &["P 0.0 0.6 0.8"]),
        ("# position, nx, ny, nz", &["P 0.0 0.6 0.8"]),
        ("# voxel size dx dy dz", &["P 0.5 0.5"]),
        ("# Points as x y z with colour and more", &["P C"]),
        ("# shifted by dx, dy, dz", &["P C"]),
        ("", &["P C"]),
        ("", &["P C 0.0 0.6 0.8"]),
        ("# id x y z links\n# x y z are metres", &["I P 3", "I P 3 5 6"]),
        ("# id tx ty tz\n# axes: x y z right-handed", &["I P"]),
        ("# time x y z links", &["T P", "T P 5 6"]),
    ];
    for (comments, patterns) in cases {
        for order in [SORTED, SHUFFLED] {
            let text = table(comments, patterns, order);
            let model = open(&text);
            assert_has_the_points(&model, &text);
            assert_eq!(model.warning(), None, "{text}");
        }
    }
}

#[test]
fn an_intensity_is_no_reason_for_a_warning() {
    for comments in ["", "# Format x y z intensity [label]"] {
        let text = table(comments, &["P 42.5", "P 0.25 7"], SHUFFLED);
        let model = open(&text);
        assert_has_the_points(&model, &text);
        assert_eq!(model.warning(), None, "{text}");
    }
}

#[test]
fn words_before_the_names_are_dropped_with_a_warning() {
    let text = table("# columns id x y z neighbours", &["I P 4", "I P 4 5 6"], SHUFFLED);
    let model = open(&text);
    assert_has_the_points(&model, &text);
    assert!(model.warning().unwrap().contains("columns 2, 3 and 4"));
}

#[test]
fn a_remaining_doubt_gives_a_warning() {
    for (comments, pattern) in
        [("# Point x y z", "P 0.5"), ("# Format x y z r g b", "P C 255"), ("# a bx by bz", "0.5 P"), ("6", "P P 1 1")]
    {
        let text = table(comments, &[pattern], SHUFFLED);
        assert!(open(&text).warning().is_some_and(|warning| warning.contains("--columns")), "{text}");
    }
}

#[test]
fn selected_names_come_from_the_comment_that_fits() {
    let folder = Folder::with("a.txt", table("# id x y z links\n# x y z are metres", &["I P 3"], SHUFFLED));
    folder.write("b.xyz", table("", &["P"], SHUFFLED));
    assert_eq!(folder.text("render a.txt --columns x,y,z"), folder.text("render b.xyz"));
}

#[test]
fn degrees_get_the_advice_to_convert_them() {
    for text in ["7.0 47.0 4000\n5.0 45.0 1000\n", "lon,lat,alt\n7,47,4\n5,45,1\n"] {
        assert!(open(text).warning().unwrap().contains("Convert them"), "{text}");
    }
    assert_eq!(open("-2.5 -2.5 0\n2.5 2.5 1000\n").warning(), None);
}

#[test]
fn a_count_may_be_a_tenth_too_high() {
    let rows = "1.5 2.5 3.5\n".repeat(50);
    assert!(open(&format!("55\n{rows}")).warning().unwrap().contains("counts 55 points"));
    for text in [format!("56\n{rows}"), format!("55\n{}", rows.trim_end())] {
        assert!(Model::from_bytes(text.as_bytes(), Format::Xyz).unwrap_err().to_string().contains("cut off"));
    }
}
