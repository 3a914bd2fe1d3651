use std::io::{self, IsTerminal};
use std::process::ExitCode;

use ratatui::layout::Size;
use ratatui::style::{Color, Style};

use super::arguments::Play;
use super::playlist::Playlist;
use super::{Failure, output, render, say};
use crate::amiga::{ColorMap, Pen};
use crate::player::session::{Ending, Options, Session};
use crate::terminal::{Console, Environment, Throttle};
use crate::{Action, View};

pub(super) fn run(Play { models, picture, player }: Play) -> Result<ExitCode, Failure> {
    let environment = Environment::of_process();
    let (frames, color) = (picture.frames, picture.color);
    let (playlist, mut viewer, message) = Playlist::open(models, picture, environment.glyphs())?;
    if !io::stdout().is_terminal() || environment.is_dumb() {
        output::write_to(None, |out| render::write_text(&mut viewer, environment.size(Size::ZERO), 1, out))?;
        say("this is one frame, as playing needs a terminal; over SSH, use ssh -t");
        return Ok(ExitCode::SUCCESS);
    }

    if player.paused {
        viewer.apply(Action::TogglePause);
    }
    let (browser, steps) = std::sync::mpsc::channel();
    let options = Options {
        frames,
        position: playlist.position(),
        message,
        browser: Some(browser),
        duration: player.duration,
        screensaver: player.screensaver,
        fit_style: style(View::Fit, color, &environment),
        amiga_style: style(View::Amiga, color, &environment),
    };
    let mouse = !player.no_mouse && !player.screensaver;
    let ending = Console::open(mouse, Throttle::new(player.fps, player.max_rate))
        .and_then(|mut console| {
            let postbox = console.postbox();
            std::thread::Builder::new().name("playlist".into()).spawn(move || playlist.serve(steps, postbox))?;
            Session::new(viewer, options).run(&mut console)
        })
        .map_err(|error| Failure::Io("the terminal".into(), error))?;
    Ok(match ending {
        Ending::Quit => ExitCode::SUCCESS,
        Ending::Signal(signal) => ExitCode::from(128 + signal as u8),
    })
}

/// A colour given on the command line outranks `NO_COLOR`, as that convention asks.
fn style(view: View, asked: Option<Color>, environment: &Environment) -> Style {
    let amiga = |pen| environment.shown(ColorMap::default().rgb(pen).into());
    let usual = match view {
        _ if !environment.wants_color() => Style::new(),
        View::Fit => Style::new().fg(Color::Green),
        View::Amiga => Style::new().fg(amiga(Pen::Foreground)).bg(amiga(Pen::Background)),
    };
    asked.map_or(usual, |color| usual.fg(environment.shown(color)))
}
