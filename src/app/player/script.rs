//! A host for tests, whose clock and keys follow a script.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use termina::event::KeyCode;

use super::{Admission, Host, Options, Picture, Player};
use crate::amiga::Beam;
use crate::app::event::{Command, Ending, Event, Key};
use crate::app::{export, keys};
use crate::model::Model;
use crate::viewer::Viewer;

/// The time between typed keys, which lets the camera come to rest.
const KEY_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Script {
    pub now: Duration,
    pub size: Size,
    pub events: VecDeque<(Duration, Event)>,
    /// How long presenting a frame takes.
    pub cost: Duration,
    /// Only one frame in this many is admitted.
    pub admit_every: usize,
    pub asked: usize,
    pub waits: usize,
    pub shown: Vec<(Duration, String)>,
    /// Where each picture went.
    pub areas: Vec<Rect>,
    /// The rows that were offered ahead of frames.
    pub rows: Vec<(Duration, String)>,
    pub cell: Option<Size>,
}

impl Script {
    /// Each command comes at its time, which is in milliseconds.
    pub fn new(width: u16, height: u16, events: impl IntoIterator<Item = (u64, Command)>) -> Self {
        let events = events.into_iter().map(|(at, key)| (Duration::from_millis(at), Event::Key(key.into()))).collect();
        Self { size: Size::new(width, height), events, admit_every: 1, ..Self::default() }
    }

    /// Pauses at the first frame, types `text`, and then quits.
    pub fn typing(width: u16, height: u16, text: &str) -> Self {
        let pause_and_text = std::iter::once(' ').chain(text.chars());
        let keys = pause_and_text.map(key_for).chain([Command::Interrupt.into()]);
        let events = (0..).zip(keys).map(|(index, key)| (KEY_INTERVAL * index, Event::Key(key))).collect();
        Self { events, ..Self::new(width, height, []) }
    }

    pub fn play(self, options: Options) -> Self {
        self.play_with(bird(), options)
    }

    pub fn play_with(mut self, viewer: Viewer, options: Options) -> Self {
        assert_eq!(Player::new(viewer, options).run(&mut self).unwrap(), Ending::Quit);
        self
    }

    /// The last screen that was shown.
    pub fn last(&self) -> &str {
        &self.shown.last().unwrap().1
    }
}

fn key_for(character: char) -> Key {
    let code = match character {
        '\n' => KeyCode::Enter,
        '\t' => KeyCode::Tab,
        other => KeyCode::Char(other),
    };
    Key { command: keys::command(code), code: Some(code) }
}

impl Beam for Script {
    type Interrupt = Event;

    fn now(&self) -> Duration {
        self.now
    }

    fn wait(&mut self, until: Option<Duration>) -> io::Result<Option<Event>> {
        self.waits += 1;
        let due = self.events.front().is_some_and(|event| until.is_none_or(|until| event.0 <= until));
        let event = due.then(|| self.events.pop_front()).flatten();
        self.now = self.now.max(event.as_ref().map(|event| event.0).or(until).expect("the script has an end"));
        Ok(event.map(|event| event.1))
    }
}

impl Host for Script {
    fn size(&self) -> Size {
        self.size
    }

    fn admit(&mut self, _: Duration) -> io::Result<Admission> {
        self.asked += 1;
        Ok(if self.asked.is_multiple_of(self.admit_every) { Admission::Send } else { Admission::LinkBusy })
    }

    fn cell_in_pixels(&self) -> Option<Result<Size, &'static str>> {
        self.cell.map(Ok)
    }

    fn present_row(&mut self, row: u16, words: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.rows.push((self.now, text(self.size, words).lines().nth(row.into()).unwrap().into()));
        Ok(())
    }

    fn present(&mut self, picture: Picture, words: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.areas.push(picture.area);
        let paint = |buffer: &mut Buffer| {
            picture.paint(true, buffer);
            words(buffer);
        };
        self.shown.push((self.now, text(self.size, paint)));
        self.now += self.cost;
        Ok(())
    }
}

pub(super) fn text(size: Size, paint: impl FnOnce(&mut Buffer)) -> String {
    let (mut buffer, mut bytes) = (Buffer::empty(size.into()), Vec::new());
    paint(&mut buffer);
    export::write_text(&buffer, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub(super) fn bird() -> Viewer {
    Viewer::new(Model::built_in("bird").unwrap())
}
