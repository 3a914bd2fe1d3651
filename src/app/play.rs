//! The default command: it starts the feed, opens the terminal, and runs the player.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow::{self, Break, Continue};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use ratatui::layout::Size;
use ratatui::style::Style;

use super::arguments::Play;
use super::catalog::Catalog;
use super::event::{Command, Ending, Event, News, Position, Request};
use super::feed::Feed;
use super::player::{Host, Options, Player};
use super::terminal::{self, Console, Environment, Inbox, Notifier, Throttle};
use super::{Failure, output, render, say};
use crate::amiga::Beam;
use crate::render::View;
use crate::viewer::{Action, Viewer};

/// A model that loads or fails within this time does so before the terminal is taken over.
const MOMENT: Duration = Duration::from_millis(180);
const SCREENSAVER_DWELL: Duration = Duration::from_secs(30);

type First = (Viewer, Position);

pub(super) fn run(Play { models, input, several, picture, player }: Play) -> Result<ExitCode, Failure> {
    let environment = Environment::of_process();
    let [fit_style, amiga_style] = [View::Fit, View::Amiga].map(|view| picture.colors(view, &environment));
    let (frames, duration, screensaver) = (picture.frames, player.duration, player.screensaver);
    let dwell = screensaver.then_some(SCREENSAVER_DWELL);
    let (notifier, inbox) = Notifier::new().map_err(of_terminal)?;
    let can_play = io::stdout().is_terminal() && !environment.is_dumb();
    let feed = Feed {
        options: input.options(),
        picture: picture.clone(),
        glyphs: environment.glyphs(),
        dwell,
        waits: can_play,
        notifier: notifier.clone(),
    };
    let browser = feed.start(Catalog::new(models), several.arrangement()).map_err(of_terminal)?;
    let mut first = wait_unseen(&inbox, if can_play { MOMENT } else { Duration::MAX })?;
    if let Some((viewer, _)) = first.as_mut().filter(|_| !can_play) {
        output::write_to(None, |out| render::write_text(viewer, environment.size(Size::ZERO), out))?;
        for warning in picture.warnings(viewer.model()) {
            say(format_args!("warning: {warning}"));
        }
        say("this is one frame, as playing needs a terminal; over SSH, use ssh -t");
        return Ok(ExitCode::SUCCESS);
    }
    let throttle = Throttle::new(player.fps, player.max_rate);
    let mut console =
        Console::open(inbox, !player.no_mouse && !screensaver, throttle, player.pixels).map_err(of_terminal)?;
    let first = match first {
        Some(first) => Continue(first),
        None => wait_in_view(&mut console, &browser, screensaver)?,
    };
    let (mut viewer, position) = match first {
        Continue(first) => first,
        Break(Event::Key(Command::Interrupt)) => {
            drop(console);
            terminal::die_of_interrupt();
            return Ok(ExitCode::FAILURE);
        }
        Break(Event::End(ending)) => return Ok(status(ending)),
        Break(_) => return Ok(ExitCode::SUCCESS),
    };

    if player.paused {
        viewer.apply(Action::TogglePause);
    }
    duration.map_or(Ok(()), terminal::end_after).map_err(of_terminal)?;
    let flag_warnings = picture.warnings(viewer.model());
    for warning in &flag_warnings {
        notifier.report(format_args!("warning: {warning}"));
    }
    let message = flag_warnings.into_iter().next().or(viewer.model().warning().map(str::to_owned));
    let options = Options {
        frames,
        position,
        message,
        browser: Some(browser),
        repaint: Some(Arc::new(move || notifier.post(Event::Repaint))),
        duration,
        screensaver,
        fit_style,
        amiga_style,
    };
    Player::new(viewer, options).run(&mut console).map(status).map_err(of_terminal)
}

/// Waits for the first model, until there has been no news for `patience`.
fn wait_unseen(inbox: &Inbox, patience: Duration) -> Result<Option<First>, Failure> {
    loop {
        match inbox.next(patience) {
            Some(Event::News(News::Model(viewer, position))) => return Ok(Some((*viewer, position))),
            Some(Event::News(News::Failed(error))) => return Err(error.into()),
            Some(_) if patience == Duration::MAX => {}
            _ => return Ok(None),
        }
    }
}

/// Shows the progress of the first load, until it ends or an event ends the program.
fn wait_in_view(
    console: &mut Console,
    browser: &Sender<Request>,
    any_key_quits: bool,
) -> Result<ControlFlow<Event, First>, Failure> {
    let mut message = " loading  q quit".to_owned();
    loop {
        let row = console.size().height - 1;
        console.show_text(|buffer| buffer.set_string(0, row, &message, Style::new())).map_err(of_terminal)?;
        match console.wait(None).map_err(of_terminal)? {
            Some(Event::News(News::Model(viewer, position))) => return Ok(Continue((*viewer, position))),
            Some(Event::News(News::Failed(error))) => return Err(error.into()),
            Some(Event::News(News::Message(progress))) => message = format!(" {progress}  q quit"),
            Some(event @ (Event::End(_) | Event::Key(Command::Quit | Command::Interrupt))) => return Ok(Break(event)),
            Some(event @ Event::Key(_)) if any_key_quits => return Ok(Break(event)),
            Some(Event::Key(Command::Browse(steps))) => _ = browser.send(Request::Step(steps)),
            _ => {}
        }
    }
}

fn status(ending: Ending) -> ExitCode {
    match ending {
        Ending::Quit => ExitCode::SUCCESS,
        Ending::Signal(signal) => ExitCode::from(128 + signal as u8),
    }
}

fn of_terminal(error: io::Error) -> Failure {
    Failure::Io("the terminal".into(), error)
}
