//! What a ratatui author would write first: the bird's recorded lines on a `Canvas`, 50 times a second.

use std::time::Duration;

use ratatui::crossterm::event;
use ratatui::style::Color;
use ratatui::widgets::canvas::{Canvas, Line};

/// Makes the benchmark's own program play this.
pub const FLAG: &str = "--canvas-loop";

pub fn play() -> std::io::Result<()> {
    let numbers = |row: &str| row.split('\t').map(|cell| cell.parse().unwrap()).collect::<Vec<f64>>();
    let rows: Vec<_> = include_str!("../../tests/data/lines.tsv").lines().skip(1).map(numbers).collect();
    ratatui::run(|terminal| {
        for lines in rows.chunk_by(|a, b| a[0] == b[0]).cycle() {
            // The bounds of the bird's whole flight.
            let canvas = Canvas::default().x_bounds([87.0, 232.0]).y_bounds([-229.0, -142.0]).paint(|context| {
                lines
                    .iter()
                    .for_each(|line| context.draw(&Line::new(line[1], -line[2], line[3], -line[4], Color::Green)));
            });
            terminal.draw(|frame| frame.render_widget(canvas, frame.area()))?;
            if event::poll(Duration::from_millis(20))? {
                break;
            }
        }
        Ok(())
    })
}
