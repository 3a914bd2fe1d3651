//! The passes that take eight samples at a time, on any processor and at any edge.

use proptest::prelude::*;

use super::*;
use crate::amiga::{BitMap, RastPort, Window};
use crate::model::{Format, Model};
use crate::test_support::meshes::Shape;

const STYLES: [LineStyle; 3] = [LineStyle::Hidden, LineStyle::Outline, LineStyle::Solid];

fn ring() -> Subject {
    let model = Model::from_bytes(Shape::torus(48, 24, 0.6).obj().as_bytes(), Format::Obj).unwrap();
    let options = SubjectOptions::default_for(&model);
    Subject::new(model.into(), options, &[])
}

fn draw(renderer: &mut Renderer, subject: &mut Subject, window: Window, style: LineStyle, zoom: f64) -> BitMap {
    let (camera, mut bitmap) = (Camera { zoom, ..Camera::THREE_QUARTER }, BitMap::new(157, 91));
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
fn the_picture_is_the_same_without_the_processors_own_vectors() {
    for (style, zoom) in STYLES.into_iter().flat_map(|style| [(style, 1.0), (style, 1.6)]) {
        let [plain, usual] = [true, false].map(|force_baseline| {
            simd::FORCE_BASELINE.set(force_baseline);
            draw(&mut Renderer::default(), &mut ring(), Window::new(0, 0, 157, 91), style, zoom)
        });
        assert!(plain.plane().iter().any(|&byte| byte != 0));
        assert_eq!(plain, usual);
    }
}

proptest! {
    #[test]
    fn a_picture_keeps_to_its_window_and_owes_nothing_to_the_last(
        shots in prop::collection::vec((0..17u16, 0..9u16, 1..141u16, 1..83u16, 0..3usize, 0.5..6.0f64), 3),
    ) {
        let (mut used, mut subject) = (Renderer::default(), ring());
        for (left, top, width, height, style, zoom) in shots {
            let window = Window::new(left, top, width, height);
            let picture = draw(&mut used, &mut subject, window, STYLES[style], zoom);
            let is_inside = |y: usize| picture.lit_in_row(y).all(|x| window.contains((x as i32, y as i32).into()));
            prop_assert!((0..91).all(is_inside));
            prop_assert_eq!(picture, draw(&mut Renderer::default(), &mut subject, window, STYLES[style], zoom));
        }
    }
}
