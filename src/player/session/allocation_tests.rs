//! Once running, a frame allocates nothing, from the keys to the bytes.

use super::*;
use crate::export::AnsiScreen;
use crate::test_support::gltf::Gltf;
use crate::test_support::meshes::Shape;
use crate::{Action, Format, Glyphs, LineStyle, Model};

/// A clock that jumps to each deadline, and a key on every tenth field.
struct Instantly {
    now: Duration,
    screen: AnsiScreen,
    waits: u32,
    bytes: usize,
}

impl Host for Instantly {
    fn now(&self) -> Duration {
        self.now
    }

    fn size(&self) -> Size {
        self.screen.size()
    }

    fn wait(&mut self, until: Option<Duration>) -> io::Result<Option<Event>> {
        self.waits += 1;
        if self.waits.is_multiple_of(10) {
            return Ok(Some(Event::Key(Command::Act(Action::Yaw(7.5)))));
        }
        self.now = until.expect("the model moves");
        Ok(None)
    }

    fn admit(&mut self, _: Duration) -> io::Result<Admission> {
        Ok(Admission::Send)
    }

    fn present(&mut self, _: Glyphs, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.bytes += self.screen.update(paint).len();
        Ok(())
    }
}

#[test]
fn a_frame_allocates_nothing_once_running() {
    let mut rig = Gltf::of(&Shape::torus(80, 40, 0.4));
    rig.animate(0, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    let figure = "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition End Site { OFFSET 0 1 0 } }\nMOTION Frames: 2 Frame Time: 9\n0\n9\n";
    let ring = Shape::torus(80, 40, 0.7).binary_stl();
    for (model, style, zoom, glyphs) in [
        (Model::built_in("bird"), LineStyle::Auto, 1.0, Glyphs::Braille),
        (Model::from_bytes(&rig.glb(), Format::Gltf), LineStyle::Auto, 1.0, Glyphs::Braille),
        (Model::from_bytes(figure.as_bytes(), Format::Bvh), LineStyle::Auto, 1.0, Glyphs::Octant),
        (
            Model::from_bytes(&ring, Format::Stl).map(|model| Model { name: "pièce".into(), ..model }),
            LineStyle::Wire,
            1.0,
            Glyphs::Ascii,
        ),
        (Model::from_bytes(&ring, Format::Stl), LineStyle::Hidden, 16.0, Glyphs::Braille),
    ] {
        let mut viewer = Viewer::new(model.unwrap());
        viewer.set_line_style(style);
        viewer.set_glyphs(glyphs);
        viewer.apply(Action::Zoom(zoom));
        let mut host =
            Instantly { now: Duration::ZERO, screen: AnsiScreen::new(Size::new(80, 24)), waits: 0, bytes: 0 };
        let mut session =
            Session::new(viewer, Options { duration: Some(Duration::from_secs(1)), ..Options::default() });
        session.run(&mut host).unwrap();
        (host.bytes, session.options.duration) = (0, Some(Duration::from_secs(6)));
        let counted = allocation_counter::measure(|| assert_eq!(session.run(&mut host).unwrap(), Ending::Quit));
        assert!(counted.count_total == 0 && host.bytes > 10_000, "{:?}: {counted:?}", session.viewer);
    }
}
