use std::io::{self, IsTerminal};
use std::process::ExitCode;

use ratatui::layout::Size;

use super::arguments::Play;
use super::playlist::Playlist;
use super::{Failure, output, render, say};
use crate::app::player::{Ending, Options, Player};
use crate::app::terminal::{Console, Environment, Throttle};
use crate::{Action, View};

pub(super) fn run(Play { models, picture, player }: Play) -> Result<ExitCode, Failure> {
    let environment = Environment::of_process();
    let frames = picture.frames;
    let [fit_style, amiga_style] = [View::Fit, View::Amiga].map(|view| picture.colors(view, &environment));
    let (playlist, mut viewer, message) = Playlist::open(models, picture, environment.glyphs())?;
    if !io::stdout().is_terminal() || environment.is_dumb() {
        output::write_to(None, |out| render::write_text(&mut viewer, environment.size(Size::ZERO), out))?;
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
        fit_style,
        amiga_style,
    };
    let mouse = !player.no_mouse && !player.screensaver;
    let ending = Console::open(mouse, Throttle::new(player.fps, player.max_rate))
        .and_then(|mut console| {
            let notifier = console.notifier();
            std::thread::Builder::new().name("playlist".into()).spawn(move || playlist.serve(steps, notifier))?;
            Player::new(viewer, options).run(&mut console)
        })
        .map_err(|error| Failure::Io("the terminal".into(), error))?;
    Ok(match ending {
        Ending::Quit => ExitCode::SUCCESS,
        Ending::Signal(signal) => ExitCode::from(128 + signal as u8),
    })
}
