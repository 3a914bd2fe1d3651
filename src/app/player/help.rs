//! The player's help: which rows it has for this model, and how it scrolls.

use ratatui::layout::Rect;
use termina::event::KeyCode;

use crate::app::credits::CREDITS;
use crate::app::event::Command;
use crate::app::keys;
use crate::viewer::Glyphs;
use crate::widget::Help;

const HOW_TO_OPEN: &str = "To open your own model, run: wirebird part.stl";
/// A page of scrolling keeps the border's two rows and one row of the page before.
const PAGE_OVERLAP: u16 = 3;

pub(super) struct HelpPopup {
    rows: Vec<(&'static str, &'static str)>,
    /// The status bar's message, which may have been too long for it.
    message: Option<String>,
    scroll: u16,
}

impl HelpPopup {
    /// It lists only the keys whose command `applies`.
    pub fn new(message: Option<&str>, applies: impl Fn(Command) -> bool) -> Self {
        Self { rows: keys::help_rows(applies), message: message.map(str::to_owned), scroll: 0 }
    }

    pub fn with_widget<T>(&self, glyphs: Glyphs, use_widget: impl FnOnce(Help) -> T) -> T {
        let help = Help::new(&self.rows).message(self.message.as_deref()).notes(&[HOW_TO_OPEN, CREDITS]);
        use_widget(help.glyphs(glyphs).scroll(self.scroll))
    }

    /// Scrolls if `key` is for that and there is more than fits in `area`. Returns whether it took the key.
    pub fn scroll(&mut self, key: KeyCode, area: Rect) -> bool {
        let max = self.max_scroll(area);
        let from = self.scroll.min(max);
        let page = area.height.saturating_sub(PAGE_OVERLAP).max(1);
        self.scroll = match key {
            _ if max == 0 => return false,
            KeyCode::Up | KeyCode::Char('k') => from.saturating_sub(1),
            KeyCode::Down | KeyCode::Char('j') => from.saturating_add(1),
            KeyCode::PageUp => from.saturating_sub(page),
            KeyCode::PageDown => from.saturating_add(page),
            KeyCode::Home => 0,
            KeyCode::End => max,
            _ => return false,
        }
        .min(max);
        true
    }

    /// Scrolls down a page. Returns false if it was at the end already.
    pub fn next_page(&mut self, area: Rect) -> bool {
        // A box with no inside has nothing to scroll to.
        area.height >= PAGE_OVERLAP && self.scroll < self.max_scroll(area) && self.scroll(KeyCode::PageDown, area)
    }

    fn max_scroll(&self, area: Rect) -> u16 {
        self.with_widget(Glyphs::default(), |help| help.max_scroll(area))
    }
}
