//! The bitmap as an image: what is sent to a scripted terminal, and what real ones show.

use std::process::Command;

use base64::Engine;

use crate::support::player::{play, until_picture};
use crate::support::pty::{Terminal, command};
use crate::support::{Folder, WIREBIRD, run, succeeded};

const SIXEL: &str = "\x1bP9;1q";
const KITTY: &str = "a=T,f=100";

fn sent(terminal: &Terminal, text: &str) -> usize {
    String::from_utf8_lossy(&terminal.bytes).matches(text).count()
}

/// 80x25 cells of 10x20, which leave 800x480 for the picture.
fn with_graphics(line: &str, kitty: bool) -> Terminal {
    let mut terminal = Terminal::start(command(WIREBIRD).args(line.split_whitespace()), 80, 25);
    terminal.answers[1].1 = b"\x1b[?62;4;22c";
    terminal.answers.push((b"\x1b[16t", b"\x1b[6;20;10t"));
    terminal.answers.extend(kitty.then_some((&b"AAAA\x1b\\"[..], &b"\x1b_Gi=31;OK\x1b\\"[..])));
    terminal
}

#[test]
fn the_terminal_is_asked_and_the_bird_is_small_in_either_protocol() {
    for (kitty, image, other) in [(false, SIXEL, KITTY), (true, KITTY, SIXEL)] {
        let mut terminal = with_graphics("--pixels", kitty);
        terminal.until("images", |terminal| sent(terminal, image) > 40);
        let bytes = terminal.bytes.len() / sent(&terminal, image);
        assert!(bytes <= 3500 && sent(&terminal, other) == 0, "{bytes} bytes a frame");
        assert!(kitty || sent(&terminal, "\"1;1;800;480") > 40);
        terminal.press("q");
        assert!(terminal.until_exit().success());
        terminal.assert_restored();
        let text = String::from_utf8_lossy(&terminal.bytes);
        assert_eq!(text.rsplit(image).next().unwrap().contains("i=8501,q=2\x1b\\\x1b_Ga=d,d=I,i=8502"), kitty);
    }
}

#[test]
fn a_still_is_sent_once_and_a_key_goes_to_pixels_and_back() {
    let mut terminal = with_graphics("--paused", false);
    terminal.until_shown("paused");
    assert_eq!(sent(&terminal, "\x1b_G"), 0);
    terminal.press("P");
    terminal.until("an image", |terminal| sent(terminal, SIXEL) == 1);
    terminal.press(">");
    terminal.until_shown("2x");
    assert_eq!(sent(&terminal, SIXEL), 1);
    terminal.press("P");
    crate::support::player::until_picture_of(&mut terminal, 24, "");
    assert!(String::from_utf8_lossy(&terminal.bytes).rsplit(SIXEL).next().unwrap().contains("\x1b[2J"));
}

#[test]
fn the_terminals_own_cell_size_outranks_that_of_the_pty() {
    let mut terminal = with_graphics("--paused", false);
    terminal.until_shown("paused");
    // Windows' ssh reports this size whatever the window.
    terminal.set_pixel_size(640, 480);
    terminal.press("P");
    terminal.until("an image that fills the window", |terminal| sent(terminal, "\"1;1;800;480") > 0);
}

#[test]
fn without_support_glyphs_stay_and_it_is_said() {
    let mut terminal = play("--pixels --paused");
    terminal.until_shown("no sixel or kitty");
    until_picture(&mut terminal, "");
    let mut terminal = Terminal::start(command(WIREBIRD).arg("--pixels").env("TMUX", "/nowhere,1,0"), 80, 24);
    terminal.until_shown("inside tmux");
    assert_eq!(sent(&terminal, "\x1b_G"), 0);
}

/// Its width, and which of its pixels are not black.
fn read_png(bytes: &[u8]) -> (usize, Vec<bool>) {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    let samples = frame.color_type.samples();
    (frame.width as usize, pixels.chunks(samples).map(|pixel| pixel.iter().take(3).any(|&level| level > 0)).collect())
}

fn exported(flags: &str) -> (usize, Vec<bool>) {
    read_png(&succeeded(run(&format!("render --format png {flags}"))))
}

#[test]
fn a_kitty_still_is_the_png_in_chunks() {
    let flags = "ball --style solid --resolution 1200x900";
    let text = String::from_utf8(succeeded(run(&format!("render --format kitty {flags}")))).unwrap();
    let chunks = Vec::from_iter(text.trim_end().split_terminator("\x1b\\").map(|chunk| chunk.split_once(';').unwrap()));
    assert!(chunks.len() > 1 && chunks.iter().all(|chunk| chunk.1.len() <= 4096));
    assert_eq!(chunks.iter().position(|chunk| chunk.0.ends_with("m=0")), Some(chunks.len() - 1));
    let png = base64::engine::general_purpose::STANDARD.decode(String::from_iter(chunks.iter().map(|chunk| chunk.1)));
    assert!(read_png(&png.unwrap()) == exported(flags));
}

#[test]
#[ignore = "needs sixel2png"]
fn libsixel_reads_a_still_as_the_bitmap() {
    for flags in ["", "ball --style solid --resolution 333x101 --scale 3 --copper red,yellow,blue"] {
        let folder = Folder::with("a.six", succeeded(run(&format!("render --format sixel {flags}"))));
        succeeded(
            Command::new("sixel2png").args(["-i", "a.six", "-o", "a.png"]).current_dir(&folder.0).output().unwrap(),
        );
        assert!(read_png(&std::fs::read(folder.path("a.png")).unwrap()) == exported(flags), "{flags}");
    }
}

/// Plays to a still frame in a real terminal, on a screen of its own, and waits for that to show `render`'s picture.
fn assert_shown_by(terminal: &str, play: &str, render: &str) {
    let folder = Folder::new();
    let script = format!("exec {terminal} {WIREBIRD} --pixels --paused --duration 40 --color white {play}");
    let mut server = Command::new("xvfb-run")
        .args(["-a", "-s", &format!("-screen 0 1400x1200x24 -nocursor -fbdir {}", folder.path("").display())])
        .args(["sh", "-c", &format!("echo $$ > pid; {script}")])
        .envs([("LIBGL_ALWAYS_SOFTWARE", "1")])
        .env_remove("TMUX")
        .current_dir(&folder.0)
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let (width, expected) = exported(render);
    let first = expected.iter().position(|&lit| lit).unwrap();
    let first_offset = first / width * 1400 + first % width;
    // An X window dump: a header that gives its own length, a colour table, and then four bytes a pixel.
    let is_shown = || {
        let dump = std::fs::read(folder.path("Xvfb_screen0")).ok()?;
        let lit =
            Vec::from_iter(dump.get(dump.len().checked_sub(1400 * 1200 * 4)?..)?.chunks(4).map(|pixel| pixel[1] > 127));
        // Any lit pixel may be the picture's first, because the edge of the Amiga's screen is drawn around it.
        let mut corners = (0..lit.len()).filter(|&at| lit[at]).filter_map(|at| at.checked_sub(first_offset));
        let is_at = |corner: usize| {
            let mut shown_rows = lit[corner..].chunks(1400);
            expected.chunks(width).all(|row| shown_rows.next().is_some_and(|shown| shown.starts_with(row)))
        };
        corners.any(is_at).then_some(())
    };
    let shown = (0..150).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(200));
        is_shown().is_some()
    });
    Command::new("sh").args(["-c", "kill $(cat pid)"]).current_dir(&folder.0).status().unwrap();
    server.wait().unwrap();
    assert!(shown, "{terminal} {play}");
}

#[test]
#[ignore = "needs Xvfb and xterm"]
fn xterm_shows_every_pixel() {
    // Cells are 6x13, and the wider window needs four tiles.
    let xterm = |cells| format!("xterm -ti vt340 -fn fixed -b 0 -bw 0 -bg black -fg white -geometry {cells}+0+0 -e");
    assert_shown_by(&xterm("120x45"), "--view amiga", "--view amiga --scale 2");
    assert_shown_by(&xterm("200x85"), "ball --style solid", "ball --style solid --resolution 1200x1092");
}

#[test]
#[ignore = "needs Xvfb and kitty"]
fn kitty_shows_every_pixel() {
    let kitty = "kitty -c NONE -o remember_window_size=no -o initial_window_width=800 -o initial_window_height=640";
    assert_shown_by(kitty, "--view amiga", "--view amiga --scale 2");
}
