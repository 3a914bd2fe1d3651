//! Tests that the SIMD passes draw the same picture with any instruction set, and stay inside any window.

use proptest::prelude::*;

use super::*;
use crate::amiga::{BitMap, RastPort, Window};
use crate::model::{Format, Model};
use crate::test_support::meshes::Shape;
use crate::test_support::seeded::seeded;

const STYLES: [LineStyle; 3] = [LineStyle::Hidden, LineStyle::Outline, LineStyle::Solid];

fn torus() -> Subject {
    let model = Model::from_bytes(Shape::torus(48, 24, 0.6).obj().as_bytes(), Format::Obj).unwrap();
    let options = SubjectOptions::default_for(&model);
    Subject::new(model.into(), options, &[])
}

fn draw(renderer: &mut Renderer, subject: &mut Subject, window: Window, style: LineStyle, zoom: f64) -> BitMap {
    let camera = Camera { zoom, ..Camera::THREE_QUARTER };
    let mut bitmap = BitMap::new(157, 91);
    let viewport = Viewport { window, pixel_aspect: 1.0, ..Viewport::default() };
    let params = FrameParams {
        options: DrawOptions { style, ..DrawOptions::default() },
        camera,
        home: camera,
        viewport,
        ..FrameParams::default()
    };
    renderer.draw(subject, &params, &mut RastPort::new(&mut bitmap), &mut |_| {});
    bitmap
}

#[test]
fn the_picture_is_the_same_with_baseline_instructions() {
    for (style, zoom) in STYLES.into_iter().flat_map(|style| [(style, 1.0), (style, 1.6)]) {
        let [baseline, native] = [true, false].map(|force_baseline| {
            simd::FORCE_BASELINE.set(force_baseline);
            draw(&mut Renderer::default(), &mut torus(), Window::new(0, 0, 157, 91), style, zoom)
        });
        assert!(baseline.plane().iter().any(|&byte| byte != 0));
        assert_eq!(baseline, native);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_picture_stays_in_its_window_and_does_not_depend_on_the_previous_one(
        frames in prop::collection::vec((0..17u16, 0..9u16, 1..141u16, 1..83u16, 0..3usize, 0.5..6.0f64), 3),
    ) {
        let mut reused = Renderer::default();
        let mut subject = torus();
        for (left, top, width, height, style, zoom) in frames {
            let window = Window::new(left, top, width, height);
            let picture = draw(&mut reused, &mut subject, window, STYLES[style], zoom);
            let is_inside = |y: usize| picture.lit_in_row(y).all(|x| window.contains((x as i32, y as i32).into()));
            prop_assert!((0..91).all(is_inside));
            prop_assert_eq!(picture, draw(&mut Renderer::default(), &mut subject, window, STYLES[style], zoom));
        }
    }
}
