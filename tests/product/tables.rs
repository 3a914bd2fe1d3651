//! Tables of points, as people save them.

use proptest::prelude::*;
use proptest::sample::select;
use wirebird::{Bounds, Format, Model};

use crate::support::mutation::{mutations, survives};
use crate::support::samples::variants;
use crate::support::seeded;
use crate::support::{Folder, assert_bounds};

/// Each holds the same two points.
const TABLES: &[&str] = &[
    "665171.375 5648340.499 -3\n4 5 6\n",
    "Scan of the caf\u{e9}, 2 May\n\n665171.375 5648340.499 -3 255 0 0 # first\n# more\n4 5 6 0 0 0",
    "id,z,\"name, full\",y,x\n7,-3,\"a, b\",5648340.499,665171.375\n8,6,,5,4\n,,,,\n",
    "sep=;\nX (m);Y (m);Z (m)\n665171,375;5648340,499;-3\n4;5;6\n",
    "x,y,z\nm,m,m\n\"665171,375\",\"5648340,499\",\"-3\"\n4,5,6\n",
    "4 5 6\n665171,375 5648340,499 -3\n",
    "//t,pos_x,pos_y,pos_z\n2\n0 , 665171.375 , 5648340.499 , -3\n9,4,5,6\n",
    "Point ID\tNorthing\tEasting\tElevation\nA 1\t5648340.499\t665171.375\t-3\n\t5\t4\t6\n",
    "# saved as x y z\n665171.375|5648340.499|-3\n4|5|6\n",
    "1\n665171.375 5648340.499 -3 -1035\n1\n4e0 5 +6 12\n",
    "665171,375;5648340,499;\u{2212}3\n4;5;60E\u{2212}1\n",
    "P1,665171.375,5648340.499,-3\nP2,4,5,6\n",
];

#[test]
fn a_table_is_read_however_it_was_saved() {
    for bytes in TABLES.iter().flat_map(|table| variants(table)) {
        println!("{}", String::from_utf8_lossy(&bytes));
        let info = Folder::with("a.CSV", bytes).info("a.CSV");
        assert_eq!((info["format"].as_str(), info["points"].as_u64()), (Some("xyz"), Some(2)));
        assert_bounds(&info, [[4.0, 5.0, -3.0], [665171.375, 5648340.499, 6.0]]);
    }
    assert_eq!(Folder::with("a.txt", TABLES[2]).info("a.txt")["points"], 2);
}

#[test]
fn what_other_programs_write_gives_the_right_columns_and_every_row() {
    for table in [
        "\"x\" \"y\" \"z\"\n\"1\" 1.5 2.5 3.5\n\"2\" 4 5 6\n",
        "z,y,x\nfirst,3.5,2.5,1.5\nsecond,6,5,4\n",
        "\"id\"\t\"x\"\t\"y\"\t\"z\"\n\"1\"\t7\t1.5\t2.5\t3.5\n\"2\"\t8\t4\t5\t6\n",
        "name,x,y,z\na,1.5,2.5,3.5,9\nb,4.0,5,6,9\n",
        "1.5\t2.5\t3.5\t9\n4\t\t6\t99\n4\t5\t6\t9\n",
        "\t5\t6\t99\n1.5\t2.5\t3.5\t9\n4\t5\t6\t9\n",
        "1.5\t2.5\t3.5\n4\t\t5\t\t6\n",
        "0,1,2\n1.5,2.5,3.5\n4.0,5.0,6.0\n",
        ",0,1,2\n0,1.5,2.5,3.5\n1,4.0,5.0,6.0\n",
        "name,x,y,z\n6\" pipe,1.5,2.5,3.5\n\"8\"\" pipe, bent\",4,5,6\n",
        "color,x,y,z\n#ff0000,1.5,2.5,3.5\n# red,9,9,9\n#7,9,9,9\n#001122,4,5,6\n",
        "2024 05 17\nx y z\n1.5 2.5 3.5\n4 5 6\n",
        "640 480\nx y z\n1.5 2.5 3.5\n4 5 6\n",
        "2024\nOrigin,10,20,30\nx,y,z\n1.5,2.5,3.5\n4,5,6\n",
        "z,y,x,note: free\n3.5,2.5,1.5,a\n6,5,4,b\n",
        "t,note: free,x,y,z\n0,0,1.5,2.5,3.5\n0,0,4,5,6\n",
        "i,Points_m_XYZ:0,Points_m_XYZ:1,Points_m_XYZ:2\n0,1.5,2.5,3.5\n0,4,5,6\n",
        "t,px,py,pz\n0,1.5,2.5,3.5\n0,4,5,6\n",
        "x,y,z,note\n1.5,2.5,3.5,\"a\n\n7,8,9,\"\"b\"\"\n# c\"\n4,5,6,\"d\n\"",
        "note;z;more;y;x\n\"a\nb\";3,5;\"c\n9\n\";2,5;1,5\n\"\n\";6;6\" pipe;5;4\n",
        "\"Scan\n2024\nby Ann\"\n\"z\n(m)\",\"y\n(m)\",\"x\n(m)\"\n3.5,2.5,1.5\n6,5,4\n",
        "\"a\nb\"\t1.5\t2.5\t3.5\n\"c\nd\"\t4\t5\t6\n",
        "\"Scan\nx,y,z,note\n1.5,2.5,3.5,\"a\"\n4,5,6,b\n",
        "name,x,y,z\nmean,1.5,2.5,3.5\nb,4,5,6\n",
        "Off\n1.5 2.5 3.5\n4 5 6\n",
        "Off\n4 5 6\n1.5 2.5 3.5\n",
        "OFF 12 HIGH STREET\n1.5 2.5 3.5\n4 5 6\n",
        "Off 2024 05 17\nx,y,z\n1.5,2.5,3.5\n4,5,6\n",
        "OFF #3\nx,y,z\n1.5,2.5,3.5\n4,5,6\n",
        "OFF BINARY LOG\n1.5,2.5,3.5\n4,5,6\n",
        "Columns are in metres\nData\n1.5 2.5 3.5\n4 5 6\n",
    ] {
        for bytes in [table.into(), table.replace('\n', "\r\n")] {
            println!("{table}");
            let info = Folder::with("a.csv", bytes).info("a.csv");
            assert_eq!(info["points"], 2);
            assert_bounds(&info, [[1.5, 2.5, 3.5], [4.0, 5.0, 6.0]]);
        }
    }
    assert_eq!(Folder::with("a.csv", "0,1,2\n3,4,5\n").info("a.csv")["points"], 2);
}

#[test]
fn a_footer_is_passed_over_with_a_warning() {
    let tables = [
        ("1.5 2.5 3.5\n4 5 6\n", 3),
        ("z,y,x\n3.5,2.5,1.5\n6,5,4\n", 4),
        ("id;x;y;z\n7;1,5;2,5;3,5\n8;4;5;6\n", 4),
        ("1.5\t2.5\t3.5\t9\n4\t\t6\t99\n4\t5\t6\t9\n", 4),
    ];
    for footer in ["END", "(2 rows)\n", "[2 rows x 3 columns]", "-----\nTotal: 2 points\n\n2024-05-17 12:00\n", "2\n"] {
        for (table, line) in tables {
            println!("{table}{footer}");
            let model = Model::from_bytes(format!("{table}{footer}").as_bytes(), Format::Xyz).unwrap();
            let Bounds { min, max } = model.bounds();
            assert_eq!((model.counts().points, min, max), (2, [1.5, 2.5, 3.5], [4.0, 5.0, 6.0]));
            assert!(model.warning().unwrap().contains(&format!("footer from line {line}")));
        }
    }
}

#[test]
fn a_last_row_of_totals_is_no_point() {
    for footer in [
        "Total,5.5,7.5,9.5",
        "SUM:,5.5,7.5,9.5\nAverage,2.75,3.75,4.75\nEND\n",
        "---\ntotal,5.5,7.5,9.5\n",
        "Mean,3,3,3\nstd,1,1,1\nMax,9,9,9\nCount,3,3,3",
        "Mean,3,3,3\nStd. Dev.,9,9,9\n",
        "Min,1,1,1\nMax,9,9,9\nRange,8,8,8\n",
        "Mean,#DIV/0!,4,5\nSD,9,9,9\n",
        "Total,\"1,005.5\",\"2,000.5\",9\n",
        "Count,3",
        "EPSG,4326\n",
    ] {
        let table = format!("id,x,y,z\n1,1.5,2.5,3.5\nmean,4,5,6\n3,2,3,4\n{footer}");
        let model = Model::from_bytes(table.as_bytes(), Format::Xyz).unwrap();
        assert_eq!((model.counts().points, model.bounds().max), (3, [4.0, 5.0, 6.0]), "{footer}");
        assert!(model.warning().unwrap().contains("footer from line 5"), "{footer}");
    }
}

#[test]
fn a_table_that_is_ambiguous_or_broken_gets_the_cause() {
    for (table, words) in [
        ("x,y,z\n1,5,2,5,3,5\n", ["line 2", "decimal commas"]),
        ("1.5;2;3\n1,500;2;3\n", ["line 2", "both decimal points and commas"]),
        ("x;y;z\n1.234,5;2;3\n", ["line 2", "thousands"]),
        ("x,y,z,x\n1,2,3,4\n", ["ambiguous", "more than one column is x"]),
        ("a,b,c,d\n1,2,3,4\n", ["ambiguous", "does not name"]),
        ("x,y,red\n1,2,3\n", ["line 2", "no column z"]),
        ("x,y,z,note\n1,2,3,\"a\n4,5,6,b\n", ["line 2", "not closed"]),
        ("x,y,z,note\n1,2,3,\"a\n4,5,6,\"b\"\n7,8,9,c\n", ["line 2", "not closed"]),
        ("\"x,y,z\n1,2,3\n", ["line 1", "not closed"]),
        ("x,y,z,note\n1,2,3,\"a\nb\"\n4,five,6,\"c\nd\"\n", ["line 4", "`five`"]),
        ("1 2 3\nEnd of part one\n4 5 6\n", ["line 2", "`End`"]),
        ("1 2 3\n4 5 six\n", ["line 2", "`six`"]),
        ("1 2 3\n\u{2013}4 \u{2013}5 6\n", ["line 2", "expected a number"]),
        ("1,2,3\n4 5 6\n", ["line 2", "`4 5 6`"]),
        ("1 2 3\n4 -", ["line 2", "cut off"]),
        ("1 2 3\n\u{2212}4 \u{2212}5", ["line 2", "cut off"]),
        ("1,2,3\n\u{2212}4,5,oops\n", ["line 2", "`oops`"]),
        ("P1,1,2,3\nP2,4,5,6\nP3,7", ["line 3", "cut off"]),
        (&format!("1 2 3\n{}", "words\n".repeat(33)), ["line 2", "`words`"]),
        ("1 2 three\n4 5 6\n", ["line 1", "`three`"]),
        ("1 2\n3 4\n", ["line 1", "x, y and z"]),
        ("1 2 3 9\n4 5 6", ["line 2", "cut off"]),
        ("3\n1 2 3\n", ["cut off", "1 of the 3"]),
        ("99999999999\n1 2 3\n", ["line 1", "limit"]),
    ] {
        Folder::with("a.xyz", table).refuses("info a.xyz", &words);
    }
}

#[test]
fn gaps_and_doubts_in_a_table_cost_a_warning() {
    for (table, points, words) in [
        ("x,y,z\n1,2,3\n4,,6\nNaN,1,1\n1,inf,NA\n", 1, "skipped 3 points"),
        ("1,5,2,5,-3,5\n7,25,2,0,3,1\n", 2, "may be decimal"),
        ("1,5,\u{2212}2,5,3,5\n\u{2212}4,5,5,5,6,5\n", 2, "may be decimal"),
        ("id,x,y,z\na,1,2,3\nMean,1,2,3\nSkew,0,0,0\n", 3, "line 3 is read as a point, but may be a summary"),
        ("type,x,y,z\nraw,1,2,3\nmean,2,3,4\nmean,3,4,5\nmean,4,5,6\n", 4, "may be a summary"),
        ("x y z\n1 1.5 2.5 3.5\n2 4.5 5.5 6.5\n", 2, "counts the rows"),
        ("101,5000.1,2000.2,30.3,TREE\n105,5001.1,2001.2,31,EP\n230,5002.1,2002.2,32.3,EP\n", 3, "counts the rows"),
        ("x,y,z\n#N/A,1,2\n1,2,3\n", 1, "skipped 1 point"),
        ("1 5 5 5\n2 6 1 4\n3 2 2 2\n4 0 9 1\n", 4, "counts the rows"),
    ] {
        let model = Model::from_bytes(table.as_bytes(), Format::Xyz).unwrap();
        assert!(model.counts().points == points && model.warning().unwrap().contains(words), "{table}");
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_change_to_a_table_causes_a_panic(table in select(TABLES), changes in mutations()) {
        survives(table.into(), Format::Xyz, &changes);
    }
}

#[test]
fn rows_between_two_stray_quotes_are_not_lost_in_silence() {
    let table = "x,y,z,note\n1,2,3,a\n2,3,4,b\n4,5,6,\"c\n7,8,9,d\n1,1,1,5\"\n";
    let model = Model::from_bytes(table.as_bytes(), Format::Xyz).unwrap();
    assert_eq!(model.counts().points, 3);
    assert!(model.warning().unwrap().contains("line 5 looks like a row, but is inside a quote from line 4"));
}

#[test]
fn a_faulty_last_row_is_no_footer() {
    for last in ["d,n.d.,3,4\n", "d,1.5\n", "d,-", "d,1.5\0\0\0\0"] {
        let table = format!("id,x,y,z\na,1,2.5,3\nb,4,5.5,6\n{last}");
        let error = Model::from_bytes(table.as_bytes(), Format::Xyz).unwrap_err();
        assert!(error.to_string().contains("line 4"), "{last}: {error}");
    }
}

#[test]
fn the_label_of_a_total_may_follow_empty_cells() {
    let table = "id,name,x,y,z\n1,a,1,2.5,3\n2,b,4,5.5,6\n,Total,5,8,9\n";
    assert_eq!(Model::from_bytes(table.as_bytes(), Format::Xyz).unwrap().bounds().max, [4.0, 5.5, 6.0]);
}

#[test]
fn a_date_below_a_table_is_a_footer() {
    let model = Model::from_bytes(b"1 2.5 3\n4 5.5 6\nCreated 17.05.2024 12.30\n", Format::Xyz).unwrap();
    assert!(model.counts().points == 2 && model.warning().unwrap().contains("footer from line 3"));
}

#[test]
fn codes_and_notes_cost_no_point_and_no_warning() {
    for table in [
        "city,state,east,north,alt\nFargo,ND,-96.8,46.9,274\nPierre,SD,-100.3,44.4,453\n",
        "state,east,north,alt\nND,-96.8,46.9,274\nSD,-100.3,44.4,453\n",
        "x,y,z,kind\n1,2,3,saddle\n4,5,6,max\n",
        "note,x,y,z\nok,1,2,3\n\"first\nsecond\",4,5,6\n",
        "x,y,z,note,a,b\n1,2,3,\"first\nsecond\",7,8\n4,5,6,ok,7,8\n",
        "x,y,z,note\n1,2,3,\"Ann\n12 Main St, Apt 4, NY 10001\"\n4,5,6,ok\n",
    ] {
        let model = Model::from_bytes(table.as_bytes(), Format::Xyz).unwrap();
        assert_eq!((model.counts().points, model.warning()), (2, None), "{table}");
    }
}
