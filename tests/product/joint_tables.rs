//! `--joints`: a logged trajectory as a clip, and a stream that is followed live.

use std::fs::File;
use std::io::Write;

use crate::support::picture::{braille_dots, extent};
use crate::support::player::{play, until_picture_of};
use crate::support::pty::{Terminal, command};
use crate::support::{Folder, WIREBIRD, assert_bounds};

/// An arm in the xy plane, with a slide along its forearm. The hand is a cube with sides of 0.2.
const ARM: &str = r#"<robot name="arm"><link name="base"/>
<link name="upper"><visual><origin xyz="0.5 0 0"/><geometry><box size="1 0.1 0.1"/></geometry></visual></link>
<link name="fore"/><link name="hand"><visual><geometry><box size="0.2 0.2 0.2"/></geometry></visual></link>
<joint name="shoulder" type="continuous"><parent link="base"/><child link="upper"/><axis xyz="0 0 1"/></joint>
<joint name="elbow" type="revolute"><parent link="upper"/><child link="fore"/><origin xyz="1 0 0"/>
  <axis xyz="0 0 1"/><limit lower="-1.5" upper="1.5"/></joint>
<joint name="slide" type="prismatic"><parent link="fore"/><child link="hand"/><origin xyz="0.5 0 0"/>
  <limit lower="0" upper="1"/></joint></robot>"#;

fn folder_with(table: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with("arm.urdf", ARM);
    folder.write("run.csv", table);
    folder
}

/// Checks the hand's bounds against the arm's forward kinematics.
#[track_caller]
fn assert_pose(folder: &Folder, flags: &str, [shoulder, elbow, slide]: [f64; 3]) {
    let (sin, cos) = (shoulder + elbow).sin_cos();
    let x = shoulder.cos() + (0.5 + slide) * cos;
    let y = shoulder.sin() + (0.5 + slide) * sin;
    let half = 0.1 * (sin.abs() + cos.abs());
    let info = folder.info(&format!("arm.urdf --joints run.csv --only hand {flags}"));
    assert_bounds(&info, [[x - half, y - half, -0.1], [x + half, y + half, 0.1]]);
}

#[test]
fn a_table_is_interpolated_however_it_was_saved() {
    let utf16 = "\u{feff}t\telbow\tshoulder\r\n0\t0\t0\r\n2\t-1\t0.5\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let tables = [
        "time,shoulder,elbow\n0,0,0\n2,0.5,-1",
        "\u{feff}\"Time\";\"ELBOW\";\"shoulder\";\r\n10,5;0;0;\r\n\r\n;;;\r\n12,5;\u{2212}1;0,5;\r\n",
        "# shoulder test\n# t shoulder elbow\n# s rad rad\n0.0e+00 0 0\n2.0e+00  5e-1 -1 # end\n",
        "# a shoulder test\r,t,shoulder,elbow\r0,0,0,0\r1,1,,nan\r2,2,0.5,-1\r",
        "time,shoulder,elbow # rad\n0,0,0\n2,.5,-1\n",
        "time shoulder elbow # the slide is locked\n0 0 0\n2 .5 -1\n",
        "time\t\tshoulder\telbow\n0\t0\t0\n2\t\t.5\t\t-1\n",
        "time\tshoulder\telbow\n0 0 0\n2 .5 -1\n",
        "\tt\tshoulder\telbow\n0\t0\t0\t0\n1\t1\t\t\n2\t2\t.5\t-1\n",
        "sep=;\ntime;shoulder;elbow\n0;0;0\n2;0,5;-1\n",
        "2026 01 05\nRun 5 of shoulder, elbow and slide\nt,shoulder,elbow\ns,rad,rad\n0,0,0\n2,.5,-1\n",
        "\"t\",\"shoulder\",\"elbow\"\n\"1\",0,0,0\n\"2\",2,.5,-1\n",
    ];
    for table in tables.map(Vec::from).into_iter().chain([utf16.collect()]) {
        let folder = folder_with(table);
        assert_pose(&folder, "--time 1.5 --joint slide=0.25 --joint elbow=1", [0.375, -0.75, 0.25]);
        assert_eq!(folder.run("info arm.urdf --joints run.csv").stderr, b"");
    }
}

#[test]
fn times_count_from_the_first_row_or_are_a_fiftieth_of_a_second_apart() {
    let folder = folder_with("t,shoulder\n1766844703.999999000,0\n1766844704.000000000,1\n1766844704.099999000,2\n");
    assert_pose(&folder, "--time 0.0000005", [0.5, 0.0, 0.0]);
    assert_eq!(folder.info("arm.urdf --joints run.csv")["animations"][0]["duration"], 0.1);
    assert_pose(&folder_with("slide\n0\n0,5\n1\n"), "--time 0.03", [0.0, 0.0, 0.75]);
    assert_pose(&folder_with("elbow\n1\n"), "--time 3", [0.0, 1.0, 0.0]);
}

#[test]
fn doubtful_tables_cost_one_warning_and_bad_ones_are_refused() {
    for (table, words) in [
        ("t,mode,elbow,volts\n0,idle,0,12\n", "`mode`, `volts`"),
        ("t\telbow\tforce, N\n0\t0\t1\n", "`force, N`"),
        ("t,elbow\n0,90\n", "must be in radians"),
        ("t,elbow\n0,1\n1", "cut off"),
        ("t,elbow\n1700000000000,0\n1700000000001,1\n", "must be in seconds"),
        ("t,elbow\n0,0\n1000000000,1\n", "must be in seconds"),
    ] {
        let output = folder_with(table).run("render arm.urdf --joints run.csv");
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && message.lines().count() == 1 && message.contains(words), "{message}");
    }
    for (table, words) in [
        ("", "empty"),
        ("elbow\n", "no rows"),
        ("0,1\n1,2\n", "the robot has `shoulder`"),
        ("Run 5\nt,knee\n0,1\n", "it has `t`, `knee`"),
        ("t,elbow\n0,x\n1,1\n", "line 2"),
        ("elbow,Elbow\n0,0\n", "two columns"),
        ("t,elbow\r\n0,0\r\n1,\x1b\r\n", "line 3: `\\u{1b}` is not a number"),
        ("t,elbow\n0,inf\n", "too large"),
        ("t,elbow\n0,0,0\n", "expected 2 values"),
        ("t,elbow\n1,0\n0,0\n", "line 3: the time is earlier"),
        (&"0".repeat(2 << 20), "limit of 1 MB"),
    ] {
        folder_with(table).refuses("info arm.urdf --joints run.csv", &["run.csv", words]);
    }
    let folder = folder_with("elbow\n0\n");
    folder.refuses("render bird --joints run.csv", &["needs a robot"]);
    for line in ["render arm.urdf --joints -", "info arm.urdf --joints -", "- --joints -", "--joints run.csv"] {
        assert_eq!(folder.run(line).status.code(), Some(2), "{line}");
    }
}

#[test]
fn an_export_plays_the_table_and_does_not_overwrite_it() {
    let folder = folder_with("t,elbow\n0,0\n1,1\n");
    let at = |seconds: &str| folder.text(&format!("render arm.urdf --joints run.csv --time {seconds}"));
    assert_ne!(at("0"), at("1"));
    folder.write("run.log", "elbow\n0\n");
    assert_eq!(folder.run("render arm.urdf --joints run.log -o ./run.log").status.code(), Some(2));
    assert_eq!(std::fs::read(folder.path("run.log")).unwrap(), b"elbow\n0\n");
}

#[test]
fn saving_the_table_reloads_it() {
    let folder = folder_with("t,elbow\n0,0\n1,1\n");
    let flags = format!("{} --joints {} --spin 0", folder.path("arm.urdf").display(), folder.path("run.csv").display());
    let mut terminal = play(&format!("{flags} --paused"));
    until_picture_of(&mut terminal, 22, &flags);
    folder.write("run.csv", "t,elbow\n0,-1.5\n1,1\n");
    until_picture_of(&mut terminal, 22, &flags);
}

/// Plays the arm, with what `printf` makes of `rows` on standard input.
fn follow(folder: &Folder, rows: &str, flags: &str) -> Terminal {
    let script = format!("printf '{rows}' | {WIREBIRD} {} --joints - {flags}", folder.path("arm.urdf").display());
    let mut terminal = Terminal::start(command("sh").args(["-c", &script]), 80, 24);
    terminal.until_shown("stream ended");
    terminal.until("a whole frame", Terminal::is_between_frames);
    terminal
}

#[test]
fn a_fifo_is_followed_through_bad_rows_and_a_stall_to_its_end() {
    let folder = folder_with("");
    assert!(std::process::Command::new("mkfifo").arg(folder.path("fifo")).status().unwrap().success());
    let mut terminal =
        play(&format!("{} --joints {}", folder.path("arm.urdf").display(), folder.path("fifo").display()));
    terminal.until_shown("waiting for joints");
    let at_rest = braille_dots(&terminal.screen());

    let mut fifo = File::create(folder.path("fifo")).unwrap();
    fifo.write_all(b"shoulder,elbow\n1,1\n").unwrap();
    terminal.until_shown("stream stalled");
    assert_ne!(braille_dots(&terminal.screen()), at_rest);
    fifo.write_all(&vec![b'0'; 2 << 20]).unwrap();
    terminal.until_shown("line 3");
    fifo.write_all(format!("\n{}2,-1\n3,oops\n", "0,0\n".repeat(5000)).as_bytes()).unwrap();
    drop(fifo);
    terminal.until_shown("line 5005");
    terminal.until_shown("stream ended");

    let expected = braille_dots(&follow(&folder, "elbow shoulder\\n-1 2\\n", "").screen());
    terminal.until("the last good row", |terminal| braille_dots(&terminal.screen()) == expected);

    // A feeder that is restarted is followed too, and its good rows end the message.
    let mut fifo = File::create(folder.path("fifo")).unwrap();
    fifo.write_all(b"elbow,shoulder\n0,0\n").unwrap();
    terminal.until("the new row", |terminal| braille_dots(&terminal.screen()) == at_rest);
    terminal.until("the message to expire", |terminal| !terminal.screen().contains("line 5005"));
    terminal.until_shown("stream stalled");
    terminal.press("q");
    assert!(terminal.until_exit().success());
}

#[test]
fn a_live_robot_is_posed_in_a_fixed_frame_that_holds_its_reach() {
    let folder = folder_with("");
    // Where the hand is seen from above, relative to the middle of the picture.
    let hand_at = |shoulder: f64| {
        let mut terminal = follow(&folder, &format!("shoulder,slide\\n{shoulder},1\\n"), "--from top --only hand");
        let mut cells = Vec::new();
        for (row, line) in terminal.screen().lines().enumerate() {
            let has_dots = |(_, cell): &(usize, char)| ('\u{2801}'..='\u{28ff}').contains(cell);
            cells.extend(line.chars().enumerate().filter(has_dots).map(|(column, _)| [column as f64, row as f64]));
        }
        terminal.press("q");
        assert!(terminal.until_exit().success());
        assert!(!cells.is_empty(), "the hand is out of the picture at {shoulder}");
        let mean = |axis: usize| cells.iter().map(|cell| cell[axis]).sum::<f64>() / cells.len() as f64;
        // A cell is twice as high as it is wide.
        glam::DVec2::new(mean(0) - 39.5, 2.0 * (11.0 - mean(1)))
    };
    let first = hand_at(0.0);
    assert!(first.length() > 15.0, "{first}");
    for shoulder in [1.5, 3.0, 4.5] {
        let expected = glam::DVec2::from_angle(shoulder).rotate(first);
        assert!(hand_at(shoulder).distance(expected) < 3.0, "{shoulder}");
    }
}

#[test]
fn a_stream_skips_banners_a_row_that_is_cut_off_and_trails() {
    let folder = folder_with("");
    let expected = braille_dots(&follow(&folder, "elbow\\n1\\n", "").screen());
    for (rows, flags, words) in [
        ("Connecting\\n3 motors\\nHoming elbow\\nelbow\\n1\\n", "", ""),
        ("elbow\\n1\\n0.", "", "line 3"),
        ("elbow\\n1\\n", "--trail hand", "a trail needs a log"),
        ("elbow\\n1\\n", "--joint elbow=0.5", "overrides"),
    ] {
        let screen = follow(&folder, rows, flags).screen();
        assert!(braille_dots(&screen) == expected && screen.contains(words), "{screen}");
    }
    follow(&folder, "elbow\\n90\\n", "").until_shown("must be in radians");
    follow(&folder, "0,1\\n", "").until_shown("must name joints");
}

#[test]
fn a_spike_in_a_log_and_a_live_pose_past_a_limit_stay_in_the_picture() {
    let rows: String = (0..2000).map(|row| format!("{row}e-3,{}\n", if row == 1011 { 5 } else { 0 })).collect();
    let folder = folder_with(format!("t,slide\n{rows}"));
    let spike = folder.text("render arm.urdf --joints run.csv --time 1.011 --from top --only hand");
    for picture in [spike, follow(&folder, "slide\\n5\\n", "--from top --only hand").screen()] {
        let dots = braille_dots(&picture);
        assert!(!dots.is_empty(), "{picture}");
        let [left, top, right, bottom] = extent(&dots);
        assert!((right - left).abs_diff(bottom - top) <= 2, "{picture}");
    }
}

#[test]
fn a_log_with_evenly_spaced_times_counts_in_its_rows() {
    let folder = folder_with("t,elbow\n5,0\n5.1,1\n5.2,0\n");
    assert!(folder.text("render arm.urdf --joints run.csv --time 0.1 --caption").contains("frame 2/3"));
}

#[test]
fn a_driven_joint_is_within_limits_that_it_touches_and_cannot_be_set_by_hand() {
    let folder = folder_with("t,elbow\n0,1.57\n1,1.57\n");
    folder.write("arm.urdf", ARM.replace("1.5\"", "1.57\""));
    let warning = folder.run("render arm.urdf --joints run.csv --joint elbow=1").stderr;
    assert!(String::from_utf8(warning).unwrap().contains("`elbow` overrides --joint"));

    let logged = play(&format!("{} --joints {}", folder.path("arm.urdf").display(), folder.path("run.csv").display()));
    for mut terminal in [logged, follow(&folder, "elbow\\n1.57\\n", "")] {
        terminal.until_shown("? help");
        terminal.press("\t\t\t(");
        terminal.until_shown("--joints drives this joint");
        terminal.until_shown("Joints: 3");
        assert!(!terminal.screen().contains("past"), "{}", terminal.screen());
    }
}
