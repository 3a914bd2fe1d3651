//! Once running, a frame allocates nothing, from the keys to the bytes on a real pty.

use super::*;
use crate::app::terminal::{Console, Notifier, Throttle};
use crate::model::{Format, Model};
use crate::render::LineStyle;
use crate::test_support::gltf::Gltf;
use crate::test_support::meshes::Shape;
use crate::test_support::pty::{Terminal, command};
use crate::viewer::{Action, Glyphs};

/// Enough for the buffers to reach their sizes, and then for a few keys and a reading of the frame rate.
const WARM_UP_FIELDS: usize = 35;
const COUNTED_FIELDS: usize = 55;

fn play_fields(player: &mut Player, console: &mut Console, count: usize) {
    for _ in 0..count {
        assert!(player.play_field(console).is_ok());
    }
}

fn viewers() -> impl Iterator<Item = Viewer> {
    let mut rig = Gltf::of(&Shape::torus(80, 40, 0.4));
    rig.animate(0, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    let figure = "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition End Site { OFFSET 0 1 0 } }\nMOTION Frames: 2 Frame Time: 9\n0\n9\n";
    let ring = || Model::from_bytes(&Shape::torus(80, 40, 0.7).binary_stl(), Format::Stl);
    let mut accented = ring();
    accented.iter_mut().for_each(|model| model.metadata.name = "pièce".into());
    let cases = [
        (Model::built_in("bird"), LineStyle::Auto, 1.0, Glyphs::Braille),
        (Model::from_bytes(&rig.glb(), Format::Gltf), LineStyle::Auto, 1.0, Glyphs::Braille),
        (Model::from_bytes(figure.as_bytes(), Format::Bvh), LineStyle::Auto, 1.0, Glyphs::Octant),
        (accented, LineStyle::Wire, 1.0, Glyphs::Ascii),
        (ring(), LineStyle::Hidden, 16.0, Glyphs::Braille),
    ];
    cases.into_iter().map(|(model, style, zoom, glyphs)| {
        let mut viewer = Viewer::new(model.unwrap());
        viewer.set_line_style(style);
        viewer.set_glyphs(glyphs);
        viewer.apply(Action::Zoom(zoom));
        viewer
    })
}

/// Runs itself again on a pty, where a key is pressed every tenth frame.
#[test]
fn a_frame_allocates_nothing_once_running() {
    if std::env::var_os("WIREBIRD_TEST_PLAYER").is_some() {
        let mut console = Console::open(Notifier::new().unwrap().1, true, Throttle::default(), None).unwrap();
        for viewer in viewers() {
            let mut player = Player::new(viewer, Options::default());
            play_fields(&mut player, &mut console, WARM_UP_FIELDS);
            let counted = allocation_counter::measure(|| play_fields(&mut player, &mut console, COUNTED_FIELDS));
            assert!(counted.count_total == 0, "{:?}: {counted:?}", player.viewer);
        }
        return;
    }
    let name = "app::player::allocation_tests::a_frame_allocates_nothing_once_running";
    let again = command(std::env::current_exe().unwrap()).args([name, "--exact"]).env("WIREBIRD_TEST_PLAYER", "1");
    let (mut terminal, mut presses) = (Terminal::start(again, 80, 24), 0);
    terminal.until("the exit", |terminal| {
        if terminal.frames.len() > 10 * presses {
            presses += 1;
            terminal.press("l");
        }
        terminal.child.try_wait().unwrap().is_some()
    });
    assert!(terminal.until_exit().success() && terminal.frames.len() > 50, "{}", terminal.screen());
}
