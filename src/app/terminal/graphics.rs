//! What the terminal says of images: which protocol it has, and how large its cells are.

use ratatui::layout::Size;

/// kitty's query with an image of one pixel, and xterm's for the size of a cell. A device query must follow them.
pub(super) const QUERIES: &[u8] = b"\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[16t";
pub(super) const CELL_QUERY: &[u8] = b"\x1b[16t";
/// For a protocol that was named, on a terminal that does not tell.
const VT340_CELL: Size = Size::new(10, 20);

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Protocol {
    #[default]
    Auto,
    Sixel,
    Kitty,
}

/// A reply that bears on images.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Report {
    Device { has_sixel: bool },
    Kitty,
    Cell(Size),
}

impl Report {
    pub fn parse(sequence: &[u8]) -> Option<Self> {
        match sequence {
            // The first parameter is the terminal's class.
            [0x1b, b'[', b'?', features @ .., b'c'] => {
                Some(Self::Device { has_sixel: features.split(|&byte| byte == b';').skip(1).any(|one| one == b"4") })
            }
            [0x1b, b'[', b'6', b';', size @ .., b't'] => {
                let (height, width) = str::from_utf8(size).ok()?.split_once(';')?;
                Some(Self::Cell(Size::new(width.parse().ok()?, height.parse().ok()?)))
            }
            _ => sequence.starts_with(b"\x1b_Gi=31;OK").then_some(Self::Kitty),
        }
    }
}

/// What the user wants, and what the terminal has answered so far.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Graphics {
    pub is_wanted: bool,
    pub protocol: Protocol,
    /// tmux and screen claim sixel whatever is behind them, and take kitty's query for a title.
    pub is_multiplexed: bool,
    /// By the pty's own size. A reply outranks it, because Windows' ssh gives every pty 640x480 pixels.
    pub window_cell: Option<Size>,
    reported_cell: Option<Size>,
    has_sixel: Option<bool>,
    has_kitty: bool,
}

impl Graphics {
    pub fn new(wanted: Option<Protocol>, is_multiplexed: bool) -> Self {
        Self { is_wanted: wanted.is_some(), protocol: wanted.unwrap_or_default(), is_multiplexed, ..Self::default() }
    }

    /// What to write before the next device query. Nothing is asked until pixels are wanted.
    pub fn queries(&self) -> &'static [u8] {
        match self.protocol {
            _ if !self.is_wanted => b"",
            Protocol::Auto if !self.is_multiplexed && !self.has_kitty => QUERIES,
            _ => CELL_QUERY,
        }
    }

    pub fn hear(&mut self, report: Report) {
        match report {
            Report::Device { has_sixel } => self.has_sixel = Some(has_sixel),
            Report::Kitty => self.has_kitty = true,
            Report::Cell(cell) => self.reported_cell = Some(cell),
        }
    }

    pub fn awaits_answer(&self) -> bool {
        self.is_wanted && self.has_sixel.is_none()
    }

    pub fn uses_kitty(&self) -> bool {
        self.protocol == Protocol::Kitty || self.protocol == Protocol::Auto && self.has_kitty
    }

    /// If pixels are wanted: the size of a cell, or why they cannot be had.
    pub fn cell(&self) -> Option<Result<Size, &'static str>> {
        let is_likely = |cell: &Size| (2..=256).contains(&cell.width) && (2..=256).contains(&cell.height);
        let cell = [self.reported_cell, self.window_cell].into_iter().flatten().find(is_likely);
        self.is_wanted.then_some(match self.has_sixel {
            _ if self.protocol != Protocol::Auto => Ok(cell.unwrap_or(VT340_CELL)),
            _ if self.is_multiplexed => Err("no pixels inside tmux or screen"),
            None if !self.has_kitty => Err("no pixels: the terminal has not answered"),
            Some(false) if !self.has_kitty => Err("no pixels: the terminal has no sixel or kitty graphics"),
            _ => cell.ok_or("no pixels: the terminal does not tell its size"),
        })
    }
}
