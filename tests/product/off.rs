//! OFF meshes, as people save them.

use proptest::prelude::*;
use wirebird::Format;

use crate::support::meshes::Shape;
use crate::support::mutation::{mutations, survives};
use crate::support::samples::variants;
use crate::support::seeded;
use crate::support::{Folder, assert_bounds};

/// Each is the same square.
const MESHES: &[&str] = &[
    "OFF\n4 1 4\n0 0 0\n2 0 0\n2 2 0\n0 2 0\n4 0 1 2 3\n",
    "OFF4 2 0\n0 0 0\n2 0 0\n2 2 0\n0 2 0\n3 0 1 2 255 0 0\n3 0 2 3 .5 .5 .5 1",
    "# no keyword\n4 1 0 # counts\n0 0 0 2 0 0\n2 2 0 0 2 0\n4 0 1 2 3\n",
    "OFF\n4 1\n0 0 0 9 9 9\n2 0 0 9 9 9\n2 2 0 9 9 9\n0 2 0 9 9 9\n4 0 1 2 3\n",
    "COFF 4 1 0\n0 0 0 9 9 9\n2 0 0 9 9 9 9\n2 2 0 9 9 9\n0 2 0 9 9 9\n4 0 1 2 3\n",
    "STNOFF\n4 1 0\n0 0 0\n0 0 1 7 7\n2 0 0\n0 0 1 7 7\n2 2 0\n0 0 1 7 7\n0 2 0\n0 0 1 7 7\n4 0 1 2 3\n",
    "NOFF\n4 1 0\n0 0 0 0 0 1\n2 0 0 0 0 1\n2 2 0 0 0 1\n0 2 0 0 0 1\n4 0 1 2 3\n",
    "4OFF\n4 1 0\n0 0 0 1\n4 0 0 2\n1 1 0 .5\n0 2 0 1\n4 0 1 2 3\n",
    "nOFF\n2\n4 1 0\n0 0\n2 0\n2 2\n0 2\n4 0 1 2 3\n",
];

fn binary_off() -> Vec<u8> {
    let two = 2f32.to_bits();
    let words = [4, 2, 0, 0, 0, 0, two, 0, 0, two, two, 0, 0, two, 0, 3, 0, 1, 2, 3, 0, 0, 0, 3, 0, 2, 3, 0];
    [b"OFF BINARY\n", words.map(u32::to_be_bytes).as_flattened()].concat()
}

#[test]
fn every_kind_of_off_is_read() {
    for bytes in MESHES.iter().flat_map(|mesh| variants(mesh)).chain([binary_off()]) {
        println!("{}", String::from_utf8_lossy(&bytes));
        let info = Folder::with("a.off", bytes).info("a.off");
        assert_eq!([&info["vertices"], &info["triangles"]], [4, 2]);
        assert_bounds(&info, [[0.0; 3], [2.0, 2.0, 0.0]]);
    }
}

#[test]
fn an_off_is_known_by_its_content() {
    let cube = Shape::cube().off();
    for (name, text) in [("a.xyz", cube.clone()), ("a", cube.to_lowercase())] {
        assert_eq!(Folder::with(name, text).info(name)["triangles"], 12, "{name}");
    }
}

#[test]
fn off_is_known_without_its_extension_however_its_counts_are_written() {
    for counts in ["3 1 0", "3.0 1.0 0", "+3 +1 0", &("# licence\n".repeat(8000) + "3 1 0")] {
        let file = format!("OFF\n{counts}\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
        assert_eq!(Folder::with("a", file).info("a")["triangles"], 1);
    }
}

#[test]
fn a_broken_off_gets_the_cause() {
    Folder::with("a.off", &MESHES[0][..25]).refuses("info a.off", &["cut off"]);
    Folder::with("a.off", &binary_off()[..60]).refuses("info a.off", &["cut off"]);
    Folder::with("a.off", MESHES[0].replace("2 3\n", "2 4\n")).refuses("info a.off", &["line 7", "index 4"]);
    Folder::with("a.off", "OFF\n4000000000 1 0\n").refuses("info a.off", &["limit"]);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_change_to_an_off_causes_a_panic(index in 0..=MESHES.len(), changes in mutations()) {
        survives(MESHES.get(index).map_or_else(binary_off, |&mesh| mesh.into()), Format::Off, &changes);
    }
}
