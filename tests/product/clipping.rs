//! The clipper against drawing the whole line and discarding what is outside.

use proptest::prelude::*;
use wirebird::amiga::{Line, Pixel, Window};

use crate::support::seeded;

/// The blitter's rule in closed form: the ideal line, rounded to the nearest pixel with ties going onward.
fn is_on_line(from: (i32, i32), to: (i32, i32), pixel: Pixel) -> bool {
    let axis = |from: i32, to: i32, at: i32| {
        let length = i128::from(to) - i128::from(from);
        (length.abs(), (i128::from(at) - i128::from(from)) * if length < 0 { -1 } else { 1 })
    };
    let (across, down) = (axis(from.0, to.0, pixel.x), axis(from.1, to.1, pixel.y));
    let ((major, step), (minor, aside)) = if across.0 >= down.0 { (across, down) } else { (down, across) };
    (0..=major).contains(&step) && aside == (2 * minor * step + major) / (2 * major).max(1)
}

#[test]
fn the_articles_example_ends_at_320_40() {
    let cut: Vec<_> = Line::new((150, 20), (400, 50)).clip(Window::new(0, 0, 321, 256)).collect();
    assert_eq!((cut[0], cut[cut.len() - 1]), ((150, 20).into(), (320, 40).into()));
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_clipped_line_is_the_whole_line_inside_the_window(
        from in (-60..90, -60..90), to in (-60..90, -60..90), sides in (0..20u16, 0..20u16, 0..40u16, 0..40u16),
    ) {
        let window = Window::new(sides.0, sides.1, sides.2, sides.3);
        let whole: Vec<_> = Line::new(from, to).filter(|&pixel| window.contains(pixel)).collect();
        prop_assert_eq!(Line::new(from, to).clip(window).collect::<Vec<_>>(), whole);
    }

    #[test]
    fn ends_anywhere_in_32_bits_clip_exactly(
        from in (prop_oneof![any::<i32>(), Just(i32::MIN), Just(i32::MAX), 0..16], any::<i32>()),
        through in (0..32i32, 0..32i32),
    ) {
        let to = (through.0.saturating_sub(from.0), through.1.saturating_sub(from.1));
        let mut clipped: Vec<_> = Line::new(from, to).clip(Window::new(0, 0, 16, 16)).collect();
        clipped.sort_by_key(|pixel| (pixel.y, pixel.x));
        let every_pixel = (0..256).map(|at| Pixel { x: at % 16, y: at / 16 });
        prop_assert_eq!(clipped, every_pixel.filter(|&pixel| is_on_line(from, to, pixel)).collect::<Vec<_>>());
    }
}
