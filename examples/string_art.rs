//! The Amiga layer alone, for 2D drawing: `cargo run --example string_art`. Any key quits.

use std::f64::consts::TAU;
use std::time::{Duration, Instant};

use ratatui::crossterm::event;
use ratatui::style::Color;
use wirebird::BitMapWidget;
use wirebird::amiga::{BitMap, RastPort};

const PINS: u32 = 48;

fn main() -> std::io::Result<()> {
    let started = Instant::now();
    ratatui::run(|terminal| {
        while !(event::poll(Duration::from_millis(20))? && event::read()?.is_key_press()) {
            terminal.draw(|frame| {
                // A pixel for each Braille dot.
                let mut bitmap = BitMap::new(2 * frame.area().width, 4 * frame.area().height);
                thread(&mut bitmap, 2.0 + started.elapsed().as_secs_f64() / 10.0);
                frame.render_widget(BitMapWidget::new(&bitmap).style(Color::Yellow), frame.area());
            })?;
        }
        Ok(())
    })
}

/// Joins each pin on a circle to the one `factor` times as far round. The circle overflows, and the pen clips it.
fn thread(bitmap: &mut BitMap, factor: f64) {
    let middle = (f64::from(bitmap.width()) / 2.0, f64::from(bitmap.height()) / 2.0);
    let pin = |turns: f64| {
        let (sin, cos) = (TAU * turns).sin_cos();
        ((middle.0 + 1.3 * middle.1 * cos) as i32, (middle.1 + 1.3 * middle.1 * sin) as i32)
    };
    let mut port = RastPort::new(bitmap);
    for turns in (0..PINS).map(|index| f64::from(index) / f64::from(PINS)) {
        port.move_to(pin(turns));
        port.draw(pin(factor * turns));
    }
}
