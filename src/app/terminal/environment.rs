//! What the environment says that the terminal can show.

use ratatui::layout::Size;

use crate::app::palette::ColorDepth;
use crate::viewer::Glyphs;

/// Reads environment variables. One that is empty counts as unset.
pub(crate) struct Environment(fn(&str) -> Option<String>);

impl Environment {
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

    /// GNU screen 4 drops true colour, and hands on the outer terminal's COLORTERM. tmux may use the same TERM.
    fn is_in_screen(&self) -> bool {
        self.get("STY").is_some() || self.term().starts_with("screen") && self.get("TMUX").is_none()
    }

    /// In tmux or screen, here or on the user's own machine.
    pub fn is_multiplexed(&self) -> bool {
        self.is_in_screen() || self.get("TMUX").is_some() || self.term().starts_with("tmux")
    }

    /// The path of the tmux server's socket and the id of our pane. `TMUX` is the path, a pid and a session.
    pub fn tmux(&self) -> Option<(String, String)> {
        Some((self.get("TMUX")?.rsplitn(3, ',').last()?.into(), self.get("TMUX_PANE")?))
    }

    /// Whether the terminal cannot move its cursor.
    pub fn is_dumb(&self) -> bool {
        self.term() == "dumb"
    }

    /// A pty may report no size at all.
    pub fn size(&self, reported: Size) -> Size {
        let side = |reported: u16, name: &str, usual: u16| {
            [Some(reported), self.get(name).and_then(|value| value.parse().ok())]
                .into_iter()
                .flatten()
                .find(|&side| side > 0)
                .unwrap_or(usual)
        };
        let (width, height) = (side(reported.width, "COLUMNS", 80), side(reported.height, "LINES", 24));
        Size::new(width.min(Self::MAX_CELLS.width), height.min(Self::MAX_CELLS.height))
    }

    /// Braille unless something rules it out. The locale is often unset over SSH, and that says nothing.
    pub fn glyphs(&self) -> Glyphs {
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(|name| self.get(name));
        // Many locales that name no codeset, such as en_IN, have UTF-8.
        let not_utf8 = locale.is_some_and(|locale| {
            let names_codeset = locale.contains('.') || locale.ends_with("@euro") || locale == "C" || locale == "POSIX";
            names_codeset && !locale.to_ascii_lowercase().replace('-', "").contains("utf8")
        });
        let plain = not_utf8 || self.term().starts_with("linux") || self.is_dec_terminal() || self.is_dumb();
        if plain { Glyphs::Ascii } else { Glyphs::Braille }
    }

    /// Whether to use colour that was not asked for.
    pub fn wants_color(&self) -> bool {
        self.get("NO_COLOR").is_none() && !self.is_dec_terminal()
    }

    pub fn color_depth(&self) -> ColorDepth {
        let is_announced =
            matches!(self.get("COLORTERM").as_deref(), Some("truecolor" | "24bit")) && !self.is_in_screen();
        if is_announced || self.term().ends_with("-direct") { ColorDepth::True } else { ColorDepth::Indexed }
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
        assert_eq!(plain.color_depth().shown(Color::Rgb(0, 255, 0)), Color::Indexed(46));
        assert_eq!(plain.color_depth().shown(Color::Rgb(0xff, 0x88, 0x00)), Color::Indexed(208));
        assert_eq!(plain.color_depth().shown(Color::Rgb(0x80, 0x80, 0x80)), Color::Indexed(244));
        let screen = environment!(COLORTERM = "truecolor", TERM = "screen.xterm-256color");
        assert_eq!(screen.color_depth().shown(Color::Rgb(0, 255, 0)), Color::Indexed(46));
        assert_eq!(environment!(COLORTERM = "truecolor").color_depth().shown(Color::Rgb(1, 2, 3)), Color::Rgb(1, 2, 3));
    }

    #[test]
    fn a_size_of_zero_falls_back_to_the_variables_and_then_to_80x24() {
        assert_eq!(environment!(COLUMNS = "100", LINES = "x").size(Size::ZERO), Size::new(100, 24));
        assert_eq!(environment!(COLUMNS = "100").size(Size::new(40, 12)), Size::new(40, 12));
    }
}
