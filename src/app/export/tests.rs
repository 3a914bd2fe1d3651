//! Tests coloured images by decoding them again.

use std::collections::HashMap;
use std::io::Cursor;

use base64::Engine;
use ratatui::style::Color;

use super::*;
use crate::amiga::{RastPort, VideoStandard};
use crate::render::{ColorLayer, Rgb12, Role};

type Rgb = [u8; 3];

const WIDTH: usize = 70;
const HEIGHT: usize = 23;
const SCALE: usize = 2;

struct Sample {
    bitmap: BitMap,
    colors: ColorLayer,
    /// The colour of each pixel of the bitmap.
    expected: Vec<Rgb>,
}

impl Sample {
    /// A fill with a line of the body along row 3, which the fill hides, and a defect along row 5.
    fn new(fill: impl Fn(usize, usize) -> Option<Rgb>) -> Self {
        let mut bitmap = BitMap::new(WIDTH as u16, HEIGHT as u16);
        let mut port = RastPort::new(&mut bitmap);
        for y in [3, 5] {
            port.move_to((0, y));
            port.draw((WIDTH as i32 - 1, y));
        }
        let fill: Vec<_> = (0..WIDTH * HEIGHT).map(|index| fill(index % WIDTH, index / WIDTH)).collect();
        let mut expected: Vec<_> = fill.iter().map(|color| color.unwrap_or_default()).collect();
        let mut roles = vec![Role::Body; fill.len()];
        roles[5 * WIDTH..][..WIDTH].fill(Role::Defect);
        expected[5 * WIDTH..][..WIDTH].fill([255, 0, 0]);
        let fill = fill.into_iter().map(|color| color.map(Rgb12::nearest)).collect();
        Self { bitmap, colors: ColorLayer::from_planes(WIDTH, &roles, fill), expected }
    }

    fn few_colors(shift: usize) -> Self {
        Self::new(|x, y| (x > 9 && y < 20).then_some([17 * ((x + shift) / 6) as u8, 17 * (y / 2) as u8, 34]))
    }

    /// It has some 700 colours with little blue, and one blue pixel.
    fn many_colors() -> Self {
        let gradient = |x: usize, y: usize| [x % 16, y % 16, x / 16 % 3].map(|level| 17 * level as u8);
        Self::new(|x, y| Some(if (x, y) == (40, 12) { [0, 0, 255] } else { gradient(x, y) }))
    }

    fn frame(&self) -> Frame<'_> {
        Frame { bitmap: &self.bitmap, colors: &self.colors }
    }

    fn enlarged(&self) -> Vec<Rgb> {
        let pixel = |x: usize, y: usize| self.expected[y / SCALE * WIDTH + x / SCALE];
        (0..HEIGHT * SCALE).flat_map(|y| (0..WIDTH * SCALE).map(move |x| pixel(x, y))).collect()
    }
}

fn canvas() -> Canvas {
    let bitmap = (WIDTH as u16, HEIGHT as u16);
    Canvas { bitmap, scale: SCALE as u16, color: Color::Green, background: [0; 3], copper: None }
}

fn read_png(bytes: &[u8]) -> Vec<Rgb> {
    let mut decoder = ::png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(::png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels.as_chunks().0.to_vec()
}

/// Reads an image as the VT330/VT340 manual describes it. It fails if a register is defined but not used.
fn read_sixel(bytes: &[u8]) -> Vec<Rgb> {
    let mut rest = str::from_utf8(bytes).unwrap().split_once('q').unwrap().1.strip_suffix("\x1b\\").unwrap();
    let mut pixels = vec![None; WIDTH * HEIGHT * SCALE * SCALE];
    let mut registers = HashMap::new();
    let (mut x, mut top, mut register, mut repeat) = (0, 0, 0, 1);
    while let Some(command) = rest.bytes().next() {
        let length = rest[1..].find(|c: char| !c.is_ascii_digit() && c != ';').map_or(rest.len(), |at| at + 1);
        let parameters: Vec<usize> = rest[1..length].split(';').flat_map(str::parse).collect();
        rest = &rest[length..];
        match (command, &parameters[..]) {
            (b'"', _) => {}
            (b'#', &[number]) => register = number,
            (b'#', &[number, 2, red, green, blue]) => {
                let color = [red, green, blue].map(|percent| ((percent * 255 + 50) / 100) as u8);
                registers.insert(number, (Rgb12::nearest(color).rgb(), false));
            }
            (b'!', &[count]) => repeat = count,
            (b'$', []) => x = 0,
            (b'-', []) => (x, top) = (0, top + 6),
            (b'?'..=b'~', []) => {
                let (color, is_used) = registers.get_mut(&register).unwrap();
                *is_used = true;
                for bit in (0..6).filter(|bit| (command - b'?') >> bit & 1 == 1) {
                    pixels[(top + bit) * WIDTH * SCALE + x..][..repeat].fill(Some(*color));
                }
                x += std::mem::replace(&mut repeat, 1);
            }
            _ => panic!("unknown command {}", char::from(command)),
        }
    }
    assert!(registers.values().all(|&(_, is_used)| is_used) && registers.keys().all(|&number| number < 256));
    pixels.into_iter().map(Option::unwrap).collect()
}

fn sixel_of(sample: &Sample) -> Vec<Rgb> {
    let mut bytes = Vec::new();
    write_sixel(sample.frame(), &canvas(), &mut bytes).unwrap();
    read_sixel(&bytes)
}

#[test]
fn a_png_has_every_colour() {
    let (sample, mut bytes) = (Sample::many_colors(), Vec::new());
    let mut png = PngWriter::new(&mut bytes, canvas(), sample.frame(), 1, VideoStandard::Pal).unwrap();
    png.frame(sample.frame()).unwrap();
    png.finish().unwrap();
    assert!(read_png(&bytes) == sample.enlarged());
}

#[test]
fn a_kitty_upload_in_pieces_has_every_colour() {
    for sample in [Sample::few_colors(0), Sample::many_colors()] {
        let image = sample.frame().in_color(&canvas());
        let mut upload = KittyUpload::new(&sample.bitmap, image.as_ref(), &canvas()).unwrap();
        let mut base64 = String::new();
        while !upload.is_complete() {
            let mut piece = Vec::new();
            upload.write("", Some(150), &mut piece).unwrap();
            let (keys, payload) = str::from_utf8(&piece).unwrap().split_once(';').unwrap();
            assert!(piece.len() < 180 && keys.contains("a=T") == base64.is_empty());
            assert_eq!(keys.ends_with("m=0"), upload.is_complete());
            base64.push_str(payload.strip_suffix("\x1b\\").unwrap());
        }
        assert!(read_png(&base64::engine::general_purpose::STANDARD.decode(base64).unwrap()) == sample.enlarged());
    }
}

#[test]
fn a_gif_follows_a_fill_that_changes_while_the_bitmap_does_not() {
    let (samples, mut bytes) = ([0, 0, 3].map(Sample::few_colors), Vec::new());
    let mut gif = GifWriter::new(&mut bytes, canvas()).unwrap();
    samples.iter().for_each(|sample| gif.frame(sample.frame()).unwrap());
    gif.finish().unwrap();
    let mut decoder = ::gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    let mut screen = vec![[1; 3]; WIDTH * HEIGHT * SCALE * SCALE];
    for sample in &samples {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        let palette = frame.palette.as_ref().unwrap().as_chunks::<3>().0;
        let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
        for (index, &entry) in frame.buffer.iter().enumerate() {
            screen[(top + index / width) * WIDTH * SCALE + left + index % width] = palette[usize::from(entry)];
        }
        assert!(screen == sample.enlarged());
    }
}

#[test]
fn sixel_is_exact_with_few_colours() {
    let sample = Sample::few_colors(0);
    assert!(sixel_of(&sample) == sample.enlarged());
}

#[test]
fn a_full_palette_keeps_a_single_distinct_pixel_and_the_roles() {
    let sample = Sample::many_colors();
    for (shown, wanted) in sixel_of(&sample).into_iter().zip(sample.enlarged()) {
        // A bin of the palette's grid spans four levels at most.
        let tolerance = if [[0, 0, 255], [255, 0, 0]].contains(&wanted) { 0 } else { 3 * 17 };
        assert!((0..3).all(|channel| shown[channel].abs_diff(wanted[channel]) <= tolerance), "{shown:?} {wanted:?}");
    }
}
