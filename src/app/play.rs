//! The default command: it starts the feed, opens the terminal, and runs the player.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow::{self, Break, Continue};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use ratatui::layout::Size;
use ratatui::style::Style;

use super::arguments::Play;
use super::catalog::Catalog;
use super::event::{Command, Ending, Event};
use super::failure::{Failure, say};
use super::feed::{self, Arrangement, FeedOptions, Mode, News, Opening, Request};
use super::joints::{self, JointStream};
use super::player::{Host, Options, Player};
use super::terminal::{self, Console, Environment, Inbox, Notifier, Throttle};
use super::{convert, export, loading, output, render};
use crate::amiga::Beam;
use crate::formats::LoadOptions;
use crate::model::Model;
use crate::render::View;
use crate::viewer::{Action, ColorBy, Viewer};

/// A model that loads or fails within this time does so before the terminal is taken over, so an error does not flash.
const QUICK_LOAD: Duration = Duration::from_millis(180);
const SCREENSAVER_SLIDE: Duration = Duration::from_secs(30);

pub(super) fn run(play: Play) -> Result<ExitCode, Failure> {
    play.input.against.check(&play.models)?;
    play.input.joints.check_standard_input(play.models.iter().chain(&play.input.against.path))?;
    let environment = Environment::of_process();
    let catalog = Catalog::new(play.models.clone());
    if !io::stdout().is_terminal() || environment.is_dumb() {
        return print_one_frame(&play, catalog, &environment);
    }
    let is_one_model = catalog.entries().len() <= 1 && !catalog.has_folders();
    let needs_every_name = is_one_model || play.several.arrangement() != Arrangement::List;
    let hint = if catalog.is_unnamed() { loading::unread_input_hint() } else { catalog.warning() }.map(str::to_owned);

    let (notifier, inbox) = Notifier::new().map_err(of_terminal)?;
    let feed = start_feed(&play, catalog, notifier.clone()).map_err(of_terminal)?;
    let first_news = wait_briefly(&inbox)?;
    let throttle = Throttle::new(play.player.fps, play.player.max_rate);
    let uses_mouse = !play.player.no_mouse && !play.player.screensaver;
    let open_console = || Console::open(inbox, uses_mouse, throttle, play.player.pixels).map_err(of_terminal);
    let prepare = |opening| prepare(&play, opening, needs_every_name, &environment, &notifier);

    let (mut console, (viewer, options)) = match first_news {
        Some(News::Opened(opening)) => {
            let prepared = prepare(opening)?;
            (open_console()?, prepared)
        }
        news => {
            let mut console = open_console()?;
            match wait_on_screen(&mut console, news, &feed, play.player.screensaver)? {
                Continue(opening) => (console, prepare(opening)?),
                Break(event) => return Ok(quit_while_loading(event, console)),
            }
        }
    };
    if let Some(duration) = play.player.duration {
        terminal::end_after(duration).map_err(of_terminal)?;
    }
    let options = Options { feed: Some(feed), message: options.message.or(hint), ..options };
    Player::new(viewer, options).run(&mut console).map(exit_code).map_err(of_terminal)
}

fn print_one_frame(play: &Play, catalog: Catalog, environment: &Environment) -> Result<ExitCode, Failure> {
    play.input.joints.check_is_not_live()?;
    let is_unnamed = catalog.is_unnamed();
    let options = FeedOptions { mode: Mode::Export, load: play.input.options(), ..feed_options(play) };
    let (mut viewer, _) = render::open(catalog, options, &play.picture, environment.glyphs())?;
    viewer.set_color_by(ColorBy::None);
    let mut screen = render::TextScreen::new(&play.picture, &viewer, environment.size(Size::ZERO), Style::new())?;
    output::write_to(None, |mut out| export::write_text(screen.draw(&mut viewer), &mut out))?;
    say("this is one frame, as playing needs a terminal; over SSH, use ssh -t");
    if is_unnamed && let Some(hint) = loading::unread_input_hint() {
        say(hint);
    }
    Ok(ExitCode::SUCCESS)
}

fn feed_options(play: &Play) -> FeedOptions {
    FeedOptions {
        load: LoadOptions { field: play.picture.color_by().field_request(), ..play.input.options() },
        mode: if play.player.watch { Mode::Watch } else { Mode::Play },
        arrangement: play.several.arrangement(),
        slide_duration: play.player.screensaver.then_some(SCREENSAVER_SLIDE),
        reference: play.input.against.options(),
        joint_table: play.input.joints.file().map(Into::into),
        fit: play.picture.fit,
        start_seconds: play.picture.start_seconds(),
    }
}

fn start_feed(play: &Play, catalog: Catalog, notifier: Notifier) -> io::Result<Sender<Request>> {
    let post = move |news: News| {
        if let News::Skipped(error) = &news {
            notifier.report(error);
        }
        notifier.post(Event::News(news.into()));
    };
    if catalog.is_unnamed() {
        let options = FeedOptions { arrangement: Arrangement::List, ..feed_options(play) };
        return feed::start(Catalog::of_built_in_scenes(), options, post);
    }
    feed::start(catalog, feed_options(play), post)
}

/// Waits a moment for the first model, or for word of a longer wait, and leaves the terminal alone.
fn wait_briefly(inbox: &Inbox) -> Result<Option<News>, Failure> {
    let deadline = Instant::now() + QUICK_LOAD;
    while let Some(Event::News(news)) = inbox.next(deadline.saturating_duration_since(Instant::now())) {
        match *news {
            News::Failed(error) => return Err(error.into()),
            News::Opened(_) | News::Activity(_) => return Ok(Some(*news)),
            _ => {}
        }
    }
    Ok(None)
}

/// Shows the progress of the first load, until that ends or an event ends the program.
fn wait_on_screen(
    console: &mut Console,
    first_news: Option<News>,
    feed: &Sender<Request>,
    any_key_quits: bool,
) -> Result<ControlFlow<Event, Opening>, Failure> {
    let mut message = match first_news {
        Some(News::Activity(Some(activity))) => format!(" {activity}  q quit"),
        _ => " loading  q quit".to_owned(),
    };
    loop {
        let row = console.size().height - 1;
        console.show_text(|buffer| buffer.set_string(0, row, &message, Style::new())).map_err(of_terminal)?;
        match console.wait(None).map_err(of_terminal)? {
            Some(Event::News(news)) => match *news {
                News::Opened(opening) => return Ok(Continue(opening)),
                News::Failed(error) => return Err(error.into()),
                News::Activity(Some(activity)) => message = format!(" {activity}  q quit"),
                _ => {}
            },
            Some(Event::Key(key)) => match key.command {
                Command::Browse(steps) if !any_key_quits => _ = feed.send(Request::Step(steps)),
                command if any_key_quits || matches!(command, Command::Quit | Command::Interrupt) => {
                    return Ok(Break(Event::Key(key)));
                }
                _ => {}
            },
            Some(event @ Event::End(_)) => return Ok(Break(event)),
            _ => {}
        }
    }
}

fn quit_while_loading(event: Event, console: Console) -> ExitCode {
    drop(console);
    match event {
        Event::Key(key) if key.command == Command::Interrupt => {
            convert::end_all();
            terminal::exit_by_interrupt();
            ExitCode::FAILURE
        }
        Event::End(ending) => exit_code(ending),
        _ => ExitCode::SUCCESS,
    }
}

/// The viewer of the first model, and the player's options. In a list, a model may lack a part or a clip that a flag
/// names; with `needs_every_name` that is an error.
fn prepare(
    play: &Play,
    opening: Opening,
    needs_every_name: bool,
    environment: &Environment,
    notifier: &Notifier,
) -> Result<(Viewer, Options), Failure> {
    let flags = &play.picture;
    let mut viewer = flags.viewer(&opening, environment.glyphs());
    let missing_name = match flags.apply_to_model(&mut viewer) {
        Err(error) if needs_every_name => return Err(error.into()),
        outcome => outcome.err().map(|error| error.to_string()),
    };
    viewer.set_paused(play.player.paused);
    if !play.player.screensaver {
        viewer.rest_if_colored();
    }
    if play.player.watch && viewer.sequence().is_some() {
        viewer.apply(Action::SeekTo(1.0));
    }
    let flag_warnings = flags.warnings(viewer.model(), play.input.joints.stream().is_some());
    for warning in opening.warnings.iter().chain(&flag_warnings) {
        notifier.report(format_args!("warning: {warning}"));
    }
    let warning = flag_warnings.into_iter().next().or(viewer.model().warning().map(str::to_owned));
    let joint_stream = start_joint_stream(play, viewer.model(), needs_every_name, notifier.clone())?;
    let notifier = notifier.clone();
    let options = Options {
        frames: flags.frames,
        duration: play.player.duration,
        screensaver: play.player.screensaver,
        watch: play.player.watch,
        fit_style: flags.colors(View::Fit, environment),
        amiga_style: flags.colors(View::Amiga, environment),
        flags: Some(flags.clone()),
        geometry: play.input.geometry,
        position: opening.position,
        names: opening.names,
        lists_built_in_scenes: play.models.is_empty(),
        explain: flags.explain,
        message: opening.skipped.map(loading::without_folder).or(missing_name).or(warning),
        feed: None,
        joint_stream,
        repaint: Some(Arc::new(move || notifier.post(Event::Repaint))),
    };
    Ok((viewer, options))
}

/// Starts to follow `--joints`, if it names a stream.
fn start_joint_stream(
    play: &Play,
    model: &Model,
    needs_robot: bool,
    notifier: Notifier,
) -> Result<Option<Arc<JointStream>>, Failure> {
    let Some(path) = play.input.joints.stream() else { return Ok(None) };
    if needs_robot {
        joints::check_is_robot(model)?;
    }
    let set_by_flag = play.picture.joint.iter().map(|setting| setting.name.clone()).collect();
    let stream = JointStream::start(path, model.joints(), set_by_flag, move || notifier.post(Event::Repaint));
    stream.map(Some).map_err(|error| Failure::Io("--joints".into(), error))
}

fn exit_code(ending: Ending) -> ExitCode {
    match ending {
        Ending::Quit => ExitCode::SUCCESS,
        Ending::Signal(signal) => ExitCode::from(128 + signal as u8),
    }
}

fn of_terminal(error: io::Error) -> Failure {
    Failure::Io("the terminal".into(), error)
}
