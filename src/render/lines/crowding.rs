//! Thins the places where lines have crowded into a solid patch, such as a grille seen from afar.
//!
//! A patch keeps its outline, the silhouettes that cross it, and a sparse texture. The texture is fixed to the screen,
//! so it does not sparkle as the model turns. Lines that can still be told apart are left alone.

use crate::amiga::{Pen, Pixel};
use crate::render::context::FrameContext;
use crate::render::depth::surface::Surface;
use crate::render::geometry::screen::SUBPIXELS;
use crate::render::target::{LineMask, Target};

/// A pixel is crowded if this many of the 5 by 5 around it are lit. Lines with gaps between them light at most 15 if
/// they are parallel, and a line that is three pixels thick does the same.
const MIN_CROWD: u32 = 19;
/// One pixel in this many is kept as texture, in a lattice of knight's moves that does not look like lines.
const TEXTURE_PERIOD: i32 = 5;
/// A step in depth is a silhouette if it is this deep, in subpixels, and holds for this many pixels on both sides. The
/// bars of a grille and the gaps between them are narrower.
const MIN_SILHOUETTE_DEPTH: i64 = 4 * SUBPIXELS;
const MIN_SILHOUETTE_WIDTH: i32 = 3;

/// The picture is examined in upright strips of this many bytes. With a byte more on each side, a row is one word.
const STRIP_BYTES: usize = 6;
/// The bits of such a word that belong to the strip itself.
const STRIP_BITS: u64 = 0x00ff_ffff_ffff_ff00;
/// The number of empty rows above and below a strip, so that every row has neighbours.
const PADDING: usize = 2;

/// The thinning pass. It keeps its buffers between frames to avoid allocating.
#[derive(Default)]
pub(crate) struct Crowding {
    /// The lit pixels of each strip in turn, from before any was thinned. The leftmost pixel is a word's top bit.
    lit: Vec<u64>,
    /// The crowded pixels of one strip.
    crowded: Vec<u64>,
}

impl Crowding {
    /// Erases most of the inside of each solid patch, if the style is automatic.
    pub fn thin(&mut self, frame: &FrameContext, target: &mut Target) {
        let model = &frame.subject.model;
        let applies = frame.is_auto() && frame.hides_lines() && !model.defaults.is_exact && model.has_faces();
        let Some(surface) = frame.surface.as_ref().filter(|_| applies) else { return };
        let window = frame.camera.window;
        let top = i32::from(window.top) - PADDING as i32;
        let height = usize::from(window.height) + 2 * PADDING;
        self.read_strips(target.line_mask(), top, height);

        let port = target.port();
        port.set_pen(Pen::Background);
        for (strip, lit) in self.lit.chunks(height).enumerate() {
            self.crowded.clear();
            self.crowded.extend([0; PADDING]);
            self.crowded.extend(lit.windows(5).map(crowded_in_middle_row));
            self.crowded.extend([0; PADDING]);
            let last_x = (8 * STRIP_BYTES * (strip + 1) + 7) as i32;
            for (y, (lit, crowded)) in (top + 1..).zip(lit.windows(3).zip(self.crowded.windows(3))) {
                for bit in set_bits(inside_in_middle_row(lit, crowded) & STRIP_BITS) {
                    let pixel = Pixel { x: last_x - bit as i32, y };
                    if (pixel.x + 2 * pixel.y) % TEXTURE_PERIOD != 0 && !is_on_silhouette(surface, pixel) {
                        port.write_pixel(pixel);
                    }
                }
            }
        }
        port.set_pen(Pen::Foreground);
    }

    /// Copies `height` rows of the picture, starting at `top`.
    fn read_strips(&mut self, lines: LineMask, top: i32, height: usize) {
        self.lit.clear();
        self.lit.resize(lines.bytes_per_row().div_ceil(STRIP_BYTES) * height, 0);
        for row in 0..height {
            let Some(bytes) = lines.row(top + row as i32) else { continue };
            for (strip, word) in self.lit[row..].iter_mut().step_by(height).enumerate() {
                let first = (strip * STRIP_BYTES).wrapping_sub(1);
                *word = u64::from_be_bytes(match bytes.get(first..).and_then(<[u8]>::first_chunk) {
                    Some(&whole) => whole,
                    None => std::array::from_fn(|byte| bytes.get(first.wrapping_add(byte)).copied().unwrap_or(0)),
                });
            }
        }
    }
}

/// Returns the crowded pixels of the middle one of five `rows`.
#[inline]
fn crowded_in_middle_row(rows: &[u64]) -> u64 {
    let &[a, b, c, d, e] = rows else { return 0 };
    // A crowd has at least two columns with four or five pixels lit. This rules out nearly all of a line drawing.
    let tall = (a & b & ((c & d) | (e & (c | d)))) | ((a | b) & c & d & e);
    if tall == 0 {
        return 0;
    }
    let columns = [tall << 2, tall << 1, tall, tall >> 1, tall >> 2];
    let (_, two_tall) = columns.iter().fold((0, 0), |(one, two), column| (one | column, two | (one & column)));
    let count = |bit: u32| rows.iter().fold(0, |block, row| (block << 5) | ((row >> (bit - 2)) & 31)).count_ones();
    set_bits(two_tall & !3).filter(|&bit| count(bit) >= MIN_CROWD).fold(0, |crowded, bit| crowded | (1 << bit))
}

/// Returns the lit pixels of the middle one of three rows that are in a patch and not on its outline.
#[inline]
fn inside_in_middle_row(lit: &[u64], crowded: &[u64]) -> u64 {
    let near = crowded[0] | crowded[1] | crowded[2];
    // A dark pixel in a crowd is a gap in the patch, and gets no outline of its own.
    let [above, middle, below] = [0, 1, 2].map(|row| lit[row] | crowded[row]);
    lit[1] & (near | (near << 1) | (near >> 1)) & above & below & (middle << 1) & (middle >> 1)
}

fn set_bits(word: u64) -> impl Iterator<Item = u32> {
    let remaining_bits = std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)));
    remaining_bits.take_while(|&bits| bits != 0).map(u64::trailing_zeros)
}

/// Whether a pixel is the last one of a broad surface that lies well in front of another.
fn is_on_silhouette(surface: &Surface, Pixel { x, y }: Pixel) -> bool {
    let inverse_depth = |x: i32, y: i32| {
        let sample = surface.grid.cell_at(i64::from(x) * SUBPIXELS, i64::from(y) * SUBPIXELS);
        sample.map_or(0, |sample| i64::from(surface.inverse_depth[sample]))
    };
    let own = inverse_depth(x, y);
    let behind = own - surface.depth_delta(own, MIN_SILHOUETTE_DEPTH);
    [(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().any(|(right, down)| {
        let is_behind = |steps: i32| inverse_depth(x + steps * right, y + steps * down) < behind;
        (1..=MIN_SILHOUETTE_WIDTH).all(|steps| is_behind(steps) && !is_behind(1 - steps))
    })
}
