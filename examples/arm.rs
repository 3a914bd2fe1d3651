//! A jointed arm that is in no file: `cargo run --example arm`. Up and down choose a joint, left and right turn it.

use std::error::Error;

use ratatui::crossterm::event::{self, KeyCode};
use ratatui::layout::Rect;
use ratatui::style::Color;
use wirebird::{Bounds, LineStyle, LoadError, MeshBuilder, Model, ModelBuilder, Transform, Viewer};

/// Each joint's name and axis. Every link is as long as the others.
const JOINTS: [(&str, [f64; 3]); 4] =
    [("base", [0.0, 1.0, 0.0]), ("shoulder", [0.0, 0.0, 1.0]), ("elbow", [0.0, 0.0, 1.0]), ("wrist", [1.0, 0.0, 0.0])];
const LENGTH: f64 = 2.0;

/// One tapered box, shown by every part.
fn arm() -> Result<Model, LoadError> {
    let mut link = MeshBuilder::new();
    for (y, half) in [(0.0, 0.4), (LENGTH, 0.25)] {
        for (x, z) in [(-half, -half), (half, -half), (half, half), (-half, half)] {
            link.add_vertex([x, y, z]);
        }
    }
    for face in [[0, 1, 2, 3], [7, 6, 5, 4], [0, 4, 5, 1], [1, 5, 6, 2], [2, 6, 7, 3], [3, 7, 4, 0]] {
        link.add_polygon(&face);
    }
    let mut builder = ModelBuilder::new("arm");
    let link = builder.add_mesh(link)?;
    let parts = JOINTS.map(|(name, _)| builder.add_part(name));
    parts.iter().for_each(|&part| builder.attach(part, link));
    parts.windows(2).for_each(|pair| builder.set_parent(pair[1], pair[0]));
    builder.build()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut viewer = Viewer::new(arm()?);
    viewer.set_spin(0.0);
    viewer.set_line_style(LineStyle::Hidden);
    viewer.set_framed_bounds(Some(Bounds { min: [-4.0, 0.0, -1.0], max: [4.0, 7.0, 1.0] }));
    let parts = JOINTS.map(|(name, _)| viewer.model().part(name).expect("the arm has it"));
    let (mut degrees, mut chosen) = ([0.0, 30.0, -80.0, 20.0], 1);
    ratatui::run(|terminal| {
        loop {
            for (index, (_, axis)) in JOINTS.into_iter().enumerate() {
                let socket = Transform::translation([0.0, if index == 0 { 0.0 } else { LENGTH }, 0.0]);
                viewer.set_transform(parts[index], Transform::rotation(axis, degrees[index]).then(socket));
            }
            let hand = viewer.world_transform(parts[3]).apply([0.0, LENGTH, 0.0]);
            terminal.draw(|frame| {
                let area = frame.area();
                frame.render_widget(viewer.widget().style(Color::Cyan), area);
                frame.render_widget(format!("{} {}°  arrows move, q quits", JOINTS[chosen].0, degrees[chosen]), area);
                if let Some(at) = viewer.locate(hand, area) {
                    frame.render_widget(
                        format!("< hand {hand:.1?}"),
                        Rect::new(at.x + 1, at.y, 30, 1).intersection(area),
                    );
                }
            })?;
            match event::read()?.as_key_press_event().map(|key| key.code) {
                Some(KeyCode::Char('q' | 'c') | KeyCode::Esc) => return Ok(()),
                Some(KeyCode::Up) => chosen = (chosen + 1) % JOINTS.len(),
                Some(KeyCode::Down) => chosen = (chosen + JOINTS.len() - 1) % JOINTS.len(),
                Some(KeyCode::Left) => degrees[chosen] += 5.0,
                Some(KeyCode::Right) => degrees[chosen] -= 5.0,
                _ => {}
            }
        }
    })
}
