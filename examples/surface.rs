//! Live data: a height field that is made anew for every frame. `cargo run --release --example surface`; any key quits.

use std::error::Error;
use std::time::{Duration, Instant};

use ratatui::crossterm::event;
use ratatui::style::Color;
use wirebird::{Bounds, LineStyle, LoadError, MeshBuilder, Model, ModelBuilder, Viewer};

const SIDE: u32 = 100;
const FRAME: Duration = Duration::from_millis(20);

/// Ripples on a square from -1 to 1.
fn surface(seconds: f64) -> Result<Model, LoadError> {
    let mut mesh = MeshBuilder::new();
    for index in 0..SIDE * SIDE {
        let [x, z] = [index % SIDE, index / SIDE].map(|step| 2.0 * f64::from(step) / f64::from(SIDE - 1) - 1.0);
        let distance = x.hypot(z);
        mesh.add_vertex([x, 0.3 * (12.0 * distance - 3.0 * seconds).cos() / (1.0 + 3.0 * distance), z]);
    }
    for corner in (0..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE != SIDE - 1) {
        mesh.add_polygon(&[corner, corner + SIDE, corner + SIDE + 1, corner + 1]);
    }
    let mut builder = ModelBuilder::new("ripples");
    let (mesh, part) = (builder.add_mesh(mesh)?, builder.add_part("water"));
    builder.attach(part, mesh);
    builder.build()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut viewer = Viewer::new(surface(0.0)?);
    viewer.set_line_style(LineStyle::Outline);
    // Without this, the fit would follow the waves.
    viewer.set_framed_bounds(Some(Bounds { min: [-1.0, -0.3, -1.0], max: [1.0, 0.3, 1.0] }));
    let (started, mut then) = (Instant::now(), Instant::now());
    ratatui::run(|terminal| {
        for frames in 1u32.. {
            let seconds = started.elapsed().as_secs_f64();
            viewer.set_model(surface(seconds)?);
            terminal.draw(|frame| {
                frame.render_widget(viewer.widget().style(Color::Cyan), frame.area());
                frame.render_widget(format!("{:.0} frames a second", f64::from(frames - 1) / seconds), frame.area());
            })?;
            if event::poll((FRAME * frames).saturating_sub(started.elapsed()))? && event::read()?.is_key_press() {
                break;
            }
            let now = Instant::now();
            viewer.advance(now - std::mem::replace(&mut then, now));
        }
        Ok(())
    })
}
