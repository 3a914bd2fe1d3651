//! A model in one pane of a dashboard: `cargo run --example dashboard [FILE]`. Arrows turn it, and q quits.

use std::error::Error;
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{self, KeyCode};
use ratatui::layout::{Constraint, Layout};
use ratatui::style::Color;
use ratatui::widgets::{Block, Gauge, Paragraph};
use ratatui::{DefaultTerminal, Frame};
use wirebird::{Action, Model, Viewer};

fn main() -> Result<(), Box<dyn Error>> {
    let model = std::env::args_os().nth(1).map_or_else(|| Model::built_in("windmill"), Model::load)?;
    Ok(ratatui::run(|terminal| run(terminal, Viewer::new(model)))?)
}

fn run(terminal: &mut DefaultTerminal, mut viewer: Viewer) -> std::io::Result<()> {
    let mut then = Instant::now();
    loop {
        terminal.draw(|frame| draw(frame, &mut viewer))?;
        if event::poll(Duration::from_millis(20))? {
            match event::read()?.as_key_press_event().map(|key| key.code) {
                Some(KeyCode::Char('q')) => return Ok(()),
                Some(KeyCode::Char(' ')) => viewer.apply(Action::TogglePause),
                Some(KeyCode::Left) => viewer.apply(Action::Yaw(-10.0)),
                Some(KeyCode::Right) => viewer.apply(Action::Yaw(10.0)),
                Some(KeyCode::Up) => viewer.apply(Action::Pitch(-10.0)),
                Some(KeyCode::Down) => viewer.apply(Action::Pitch(10.0)),
                _ => {}
            }
        }
        let now = Instant::now();
        viewer.advance(now - std::mem::replace(&mut then, now));
    }
}

fn draw(frame: &mut Frame, viewer: &mut Viewer) {
    let [left, right] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(24)]).areas(frame.area());
    let [yaw, pitch, keys] =
        Layout::vertical([Constraint::Length(3), Constraint::Length(3), Constraint::Fill(1)]).areas(right);

    let pane = Block::bordered().title(viewer.model().name().to_owned());
    frame.render_widget(viewer.widget().style(Color::Cyan), pane.inner(left));
    frame.render_widget(pane, left);

    for (title, degrees, area) in [("Yaw", viewer.camera().yaw, yaw), ("Pitch", viewer.camera().pitch, pitch)] {
        let gauge = Gauge::default().ratio((degrees + 180.0).rem_euclid(360.0) / 360.0).label(format!("{degrees}°"));
        frame.render_widget(gauge.block(Block::bordered().title(title)), area);
    }
    frame.render_widget(
        Paragraph::new("arrows  turn\nspace   pause\nq       quit").block(Block::bordered().title("Keys")),
        keys,
    );
}
