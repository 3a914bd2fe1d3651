//! Infers the terminal's capabilities from environment variables.

use ratatui::layout::Size;

use crate::app::palette::ColorDepth;
use crate::viewer::Glyphs;

/// The traditional size of a terminal, which is assumed if no other size is known.
const DEFAULT_SIZE: Size = Size::new(80, 24);

/// The tmux pane in which the process runs.
pub(super) struct TmuxPane {
    /// The path of the tmux server's socket.
    pub socket_path: String,
    pub id: String,
}

/// Reads environment variables through a function, which tests replace. An empty variable counts as unset.
pub(crate) struct Environment(fn(&str) -> Option<String>);

impl Environment {
    /// The largest size that is accepted. It is far beyond any real screen, and bounds the memory of a frame.
    pub const MAX_CELLS: Size = Size::new(2048, 1024);

    pub fn of_process() -> Self {
        Self(|name| std::env::var(name).ok())
    }

    fn get(&self, name: &str) -> Option<String> {
        self.0(name).filter(|value| !value.is_empty())
    }

    fn term(&self) -> String {
        self.get("TERM").unwrap_or_default()
    }

    fn is_dec_terminal(&self) -> bool {
        self.term().strip_prefix("vt").is_some_and(|model| model.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// Whether the process runs in GNU screen. `TERM` alone does not tell, because tmux may use the same value.
    fn is_in_screen(&self) -> bool {
        self.get("STY").is_some() || (self.term().starts_with("screen") && self.get("TMUX").is_none())
    }

    /// Whether output passes through tmux or screen, either on this machine or on the user's machine.
    pub fn is_multiplexed(&self) -> bool {
        self.is_in_screen() || self.get("TMUX").is_some() || self.term().starts_with("tmux")
    }

    pub(super) fn tmux_pane(&self) -> Option<TmuxPane> {
        // `TMUX` holds the socket's path, a process id and a session, separated by commas.
        let socket_path = self.get("TMUX")?.rsplitn(3, ',').last()?.into();
        Some(TmuxPane { socket_path, id: self.get("TMUX_PANE")? })
    }

    /// Whether the terminal cannot move its cursor.
    pub fn is_dumb(&self) -> bool {
        self.term() == "dumb"
    }

    /// Returns the size in cells. A pty may report zero, and then `COLUMNS` and `LINES` or the default size are used.
    pub fn size(&self, reported: Size) -> Size {
        let length = |reported: u16, name: &str, default: u16| {
            if reported > 0 {
                return reported;
            }
            self.get(name).and_then(|value| value.parse().ok()).filter(|&length| length > 0).unwrap_or(default)
        };
        let width = length(reported.width, "COLUMNS", DEFAULT_SIZE.width);
        let height = length(reported.height, "LINES", DEFAULT_SIZE.height);
        Size::new(width.min(Self::MAX_CELLS.width), height.min(Self::MAX_CELLS.height))
    }

    /// Selects Braille unless the locale or the terminal rules it out. An unset locale is common over SSH, and allows it.
    pub fn glyphs(&self) -> Glyphs {
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(|name| self.get(name));
        // Many locales that name no codeset, such as en_IN, have UTF-8.
        let lacks_utf8 = locale.is_some_and(|locale| {
            let names_codeset = locale.contains('.') || locale.ends_with("@euro") || locale == "C" || locale == "POSIX";
            names_codeset && !locale.to_ascii_lowercase().replace('-', "").contains("utf8")
        });
        let needs_ascii = lacks_utf8 || self.term().starts_with("linux") || self.is_dec_terminal() || self.is_dumb();
        if needs_ascii { Glyphs::Ascii } else { Glyphs::Braille }
    }

    /// Whether to use colour when no flag asks for it.
    pub fn wants_color(&self) -> bool {
        self.get("NO_COLOR").is_none() && !self.is_dec_terminal()
    }

    pub fn color_depth(&self) -> ColorDepth {
        // GNU screen 4 drops true colour, although it passes on the outer terminal's `COLORTERM`.
        let has_true_color =
            matches!(self.get("COLORTERM").as_deref(), Some("truecolor" | "24bit")) && !self.is_in_screen();
        if has_true_color || self.term().ends_with("-direct") { ColorDepth::True } else { ColorDepth::Indexed }
    }
}

#[cfg(test)]
mod tests {
    use ratatui::style::Color;

    use super::*;

    macro_rules! environment {
        ($($name:ident = $value:literal),*) => {
            Environment(|name| [$((stringify!($name), $value)),*].iter().find(|pair| pair.0 == name).map(|pair| pair.1.into()))
        };
    }

    #[test]
    fn ascii_is_chosen_only_on_evidence() {
        assert_eq!(environment!(TERM = "xterm", LANG = "").glyphs(), Glyphs::Braille);
        assert_eq!(environment!(TERM = "vte-256color", LC_CTYPE = "fr_FR.utf8", LANG = "C").glyphs(), Glyphs::Braille);
        assert_eq!(environment!(LANG = "en_IN").glyphs(), Glyphs::Braille);
        assert_eq!(environment!(LC_ALL = "C", LANG = "en_GB.UTF-8").glyphs(), Glyphs::Ascii);
        assert_eq!(environment!(LANG = "de_DE.ISO-8859-1").glyphs(), Glyphs::Ascii);
        assert_eq!(environment!(TERM = "linux", LANG = "C.UTF-8").glyphs(), Glyphs::Ascii);
        assert_eq!(environment!(TERM = "vt100").glyphs(), Glyphs::Ascii);
    }

    #[test]
    fn true_colour_falls_back_to_xterms_palette() {
        let plain = environment!(TERM = "xterm-256color");
        assert_eq!(plain.color_depth().quantize(Color::Rgb(0, 255, 0)), Color::Indexed(46));
        assert_eq!(plain.color_depth().quantize(Color::Rgb(0xff, 0x88, 0x00)), Color::Indexed(208));
        assert_eq!(plain.color_depth().quantize(Color::Rgb(0x80, 0x80, 0x80)), Color::Indexed(244));
        let screen = environment!(COLORTERM = "truecolor", TERM = "screen.xterm-256color");
        assert_eq!(screen.color_depth().quantize(Color::Rgb(0, 255, 0)), Color::Indexed(46));
        assert_eq!(
            environment!(COLORTERM = "truecolor").color_depth().quantize(Color::Rgb(1, 2, 3)),
            Color::Rgb(1, 2, 3)
        );
    }

    #[test]
    fn a_size_of_zero_falls_back_to_the_variables_and_then_to_80x24() {
        assert_eq!(environment!(COLUMNS = "100", LINES = "x").size(Size::ZERO), Size::new(100, 24));
        assert_eq!(environment!(COLUMNS = "100").size(Size::new(40, 12)), Size::new(40, 12));
    }
}
