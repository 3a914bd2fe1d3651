//! Images and asciicasts, read back and held against the PBM and text of the same frames.

use std::io::Read;
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::Value;

use crate::support::gltf::Gltf;
use crate::support::meshes::Shape;
use crate::support::picture::{Dots, braille_dots, braille_frames, plane_dots, planes};
use crate::support::player::play;
use crate::support::{Folder, WIREBIRD, run, sh, succeeded, text, wirebird};

fn bitmaps(flags: &str) -> Vec<Dots> {
    planes(&succeeded(run(&format!("render --format pbm {flags}")))).into_iter().map(plane_dots).collect()
}

/// The lit pixels of each frame as it is shown. All last 2 centiseconds, and they loop.
fn gif_frames(bytes: &[u8]) -> Vec<Dots> {
    let mut decoder = gif::DecodeOptions::new().read_info(bytes).unwrap();
    let (mut shown, mut frames) = (Dots::new(), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!((frame.delay, frame.dispose), (2, gif::DisposalMethod::Keep));
        let [left, top, width, height] = [frame.left, frame.top, frame.width, frame.height].map(i32::from);
        shown.retain(|(x, y)| !(left..left + width).contains(x) || !(top..top + height).contains(y));
        shown.extend(
            (0..)
                .zip(&*frame.buffer)
                .filter(|pixel| *pixel.1 == 1)
                .map(|(at, _)| (left + at % width, top + at / width)),
        );
        frames.push(shown.clone());
    }
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    frames
}

/// The pixels of each frame that have `color`. All others are black.
fn png_frames(bytes: &[u8], color: [u8; 3]) -> Vec<Dots> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let (mut pixels, width) = (vec![0; reader.output_buffer_size().unwrap()], reader.info().width as i32);
    Vec::from_iter(std::iter::from_fn(|| {
        reader.next_frame(&mut pixels).ok()?;
        let lit = (0..).zip(pixels.chunks(3)).filter(|pixel| pixel.1 != [0; 3]);
        Some(lit.inspect(|pixel| assert_eq!(pixel.1, color)).map(|(at, _)| (at % width, at / width)).collect())
    }))
}

#[test]
fn each_png_and_gif_frame_is_the_bitmap() {
    for flags in
        ["--view amiga --frames 90", "--view amiga --start 9 --frames 1", "tests/data/crane.toml --zoom 2 --frames 30"]
    {
        let image = |format| succeeded(run(&format!("render {flags} --scale 1 --format {format}")));
        assert!(png_frames(&image("png"), [0, 255, 0]) == bitmaps(flags), "{flags}");
        assert!(gif_frames(&image("gif")) == bitmaps(flags), "{flags}");
    }
}

#[test]
fn copper_gives_each_row_its_colour_in_images_and_on_the_terminal() {
    let flags = "--zoom 5 --pitch 70 --copper #ff0000,#0000ff";
    let gif = succeeded(run(&format!("render {flags} --frames 1 --format gif")));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let from_gif = Vec::from_iter(
        options
            .read_info(&gif[..])
            .unwrap()
            .read_next_frame()
            .unwrap()
            .unwrap()
            .buffer
            .chunks(4)
            .flat_map(|pixel| pixel[..3].to_vec()),
    );
    let mut decoder = png::Decoder::new(std::io::Cursor::new(succeeded(run(&format!("render {flags} --format png")))));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut from_png = vec![0; 320 * 256 * 3];
    decoder.read_info().unwrap().next_frame(&mut from_png).unwrap();
    assert!(from_png == from_gif);
    let lit = Vec::from_iter((0..).zip(from_png.chunks(3)).filter(|pixel| pixel.1 != [0; 3]));
    assert!(
        lit.iter().all(|&(at, color)| (i32::from(color[2]) - at / 320).abs() <= 1
            && (i32::from(color[0]) + at / 320 - 255).abs() <= 1)
    );
    assert_eq!(Dots::from_iter(lit.iter().map(|(at, _)| (at % 320, at / 320))), bitmaps(flags)[0]);

    let mut terminal = play(&format!("--paused {flags}"));
    terminal.until_frames(1);
    let color = |row| {
        (0..80)
            .map(|column| terminal.emulator.screen().cell(row, column).unwrap())
            .find(|cell| !cell.contents().trim().is_empty())
    };
    assert_eq!([0, 22].map(|row| color(row).unwrap().fgcolor()), [196, 21].map(vt100::Color::Idx));
}

#[test]
fn scale_makes_squares_and_color_colours_them() {
    let squares =
        |dots: &Dots| dots.iter().flat_map(|&(x, y)| (0..9).map(move |at| (3 * x + at % 3, 3 * y + at / 3))).collect();
    let (folder, expected) = (Folder::new(), Vec::<Dots>::from_iter(bitmaps("--frames 2").iter().map(squares)));
    let saved = |name: &str| {
        folder.text(&format!("render --frames 2 --scale 3 --color #ff8001 -o {name}"));
        std::fs::read(folder.path(name)).unwrap()
    };
    assert!(png_frames(&saved("a.PNG"), [255, 128, 1]) == expected);
    assert!(gif_frames(&saved("a.gif")) == expected);
    assert_eq!(run("render --format png --scale 60").status.code(), Some(2));
}

#[test]
fn a_gif_is_one_loop_or_one_turn_at_its_true_speed_and_at_most_a_minute() {
    let mut rising = Gltf::of(&Shape::cube());
    rising.animate(0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    let folder = Folder::with("a.glb", rising.glb());
    folder.write("a.obj", Shape::cube().obj());
    for (flags, seconds) in [
        ("bird", 36.0),
        ("bird --ntsc", 1800.0 / 59.826),
        ("a.glb", 2.0),
        ("a.glb --ntsc", 2.0),
        ("a.obj", 12.0),
        ("a.obj --spin -360", 1.0),
        ("a.obj --spin 1", 60.0),
        ("a.obj --spin 0", 0.02),
    ] {
        let frames =
            gif_frames(&succeeded(folder.run(&format!("render {flags} --format gif --resolution 9x9 --scale 1"))))
                .len();
        assert!((frames as f64 * 0.02 / seconds - 1.0).abs() < 0.002, "{flags}: {frames} frames");
    }
}

#[test]
fn an_asciicast_replays_to_each_text_frame_at_its_time() {
    let cast = text("render ball --format cast --size 50x15");
    let mut lines = cast.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let header = lines.next().unwrap();
    assert_eq!([&header["version"], &header["width"], &header["height"]], [2, 50, 15]);
    let expected = braille_frames(&text("render ball --size 50x15 --frames 180"), 15);
    let mut emulator = vt100::Parser::new(15.try_into().unwrap(), 50.try_into().unwrap(), 0);
    let mut field = 0;
    for (index, event) in lines.enumerate() {
        emulator.process(event[2].as_str().unwrap().as_bytes());
        field = (event[0].as_f64().unwrap() * 49.920).round() as usize;
        let shown = emulator.screen().rows(0, 50).collect::<Vec<_>>().join("\n");
        assert!(index == 0 || braille_dots(&shown) == expected[field.min(179)], "{shown}");
    }
    assert!(field == 180 && !emulator.screen().hide_cursor());
}

fn assert_untouched(folder: &Folder) {
    assert_eq!(std::fs::read(folder.path("old.gif")).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 1, "something was left behind");
}

#[test]
fn a_long_export_shows_progress_and_stopping_it_leaves_the_old_file() {
    let folder = Folder::with("old.gif", "old");
    for by_key in [true, false] {
        let mut terminal = play(&format!("render --frames 9999999 -o {}", folder.path("old.gif").display()));
        terminal.until_shown("drawing [");
        if by_key {
            terminal.press("\x03")
        } else {
            terminal.signal(Signal::TERM)
        }
        assert!(!terminal.until_exit().success());
        terminal.assert_restored();
        assert_untouched(&folder);
    }
}

#[test]
fn running_out_of_room_leaves_the_old_file() {
    let folder = Folder::with("old.gif", "old");
    let mut limited = sh();
    let output = limited
        .args(["-c", "ulimit -f 8; exec \"$0\" render -o old.gif", WIREBIRD])
        .current_dir(&folder.0)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("old.gif: File too large"));
    assert_untouched(&folder);
    folder.refuses("render -o gone/new.gif", &["gone/new.gif", "No such file"]);
}

#[test]
fn binary_formats_are_kept_off_a_terminal() {
    for format in ["pbm", "png", "gif"] {
        let mut terminal = play(&format!("render --format {format}"));
        assert_eq!(terminal.until_exit().code(), Some(2));
        assert!(terminal.screen().contains("-o FILE"));
    }
}

#[test]
fn a_closed_pipe_ends_every_format_quietly() {
    for format in ["text", "pbm", "png", "gif", "cast"] {
        let mut endless = wirebird();
        endless
            .args(["render", "--frames", "9999999", "--format", format])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = endless.spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8(output.stderr).unwrap()),
            (Some(0), String::new()),
            "{format}"
        );
    }
}

fn shell(folder: &Folder, script: &str) -> String {
    let output = sh().args(["-c", script, WIREBIRD]).current_dir(&folder.0).output();
    String::from_utf8(succeeded(output.unwrap())).unwrap()
}

#[test]
fn output_to_what_the_shell_opened_appends() {
    let script = "echo first > log; \"$0\" render -o /dev/stdout >> log; \"$0\" render -o /dev/fd/3 3>> log; cat log";
    assert_eq!(shell(&Folder::new(), script), format!("first\n{0}{0}", text("render")));
}

#[test]
fn a_hang_up_that_is_ignored_stays_ignored() {
    // The model comes through a FIFO that is kept open, so the signal is sure to arrive while the program runs.
    let script = "trap '' HUP; mkfifo in.obj; \"$0\" render in.obj --frames 3000 --size 8x1 -o out & \
                  exec 3> in.obj; kill -HUP $! || exit; printf 'v 0 0 0\\nv 1 0 0\\nl 1 2\\n' >&3; exec 3>&-; \
                  while kill -HUP $! 2> /dev/null && [ ! -e out ]; do sleep 0.01; done; wait $! && wc -l < out";
    assert_eq!(shell(&Folder::new(), script).trim(), "3000");
}

#[test]
fn more_frames_than_a_png_holds_are_named_as_the_cause() {
    let output = run("render --format png --frames 5000000000");
    assert!(output.status.code() == Some(2) && String::from_utf8(output.stderr).unwrap().contains("PNG can hold"));
}

#[test]
fn text_in_a_file_that_is_named_as_an_image_gets_a_warning() {
    let folder = Folder::new();
    let warns =
        |flags: &str| String::from_utf8_lossy(&folder.run(&format!("render {flags}")).stderr).contains("hold text");
    assert_eq!(["-o a.JPG", "-o a.jpg --format png", "-o a.txt", "-o a.png"].map(warns), [true, false, false, false]);
}
