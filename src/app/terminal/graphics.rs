//! Detects which image protocol the terminal supports, and how large its cells are.

use std::ops::RangeInclusive;

use ratatui::layout::Size;

/// kitty's query for support, which sends an image of one pixel, and then xterm's query for the size of a cell.
/// A terminal may ignore both, so they must be followed by a query for device attributes, whose reply ends the wait.
const KITTY_AND_CELL_SIZE_QUERIES: &[u8] = b"\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[16t";
const CELL_SIZE_QUERY: &[u8] = b"\x1b[16t";
/// The cell size that is assumed if the user names a protocol and the terminal does not report a size.
const VT340_CELL_SIZE: Size = Size::new(10, 20);
/// A width or height of a cell outside this range of pixels is ignored. The range is wide enough for any readable font.
const PLAUSIBLE_CELL_PIXELS: RangeInclusive<u16> = 2..=256;

/// The value of `--pixels`.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Protocol {
    #[default]
    Auto,
    Sixel,
    Kitty,
}

/// The protocol in use, once [`Protocol::Auto`] has been resolved.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ImageFormat {
    Sixel,
    Kitty,
}

/// A reply from the terminal about its support for images.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Report {
    DeviceAttributes { has_sixel: bool },
    Kitty,
    CellSize(Size),
}

impl Report {
    pub fn parse(sequence: &[u8]) -> Option<Self> {
        match sequence {
            // The first parameter is the terminal's class. Among the others, 4 stands for sixel graphics.
            [0x1b, b'[', b'?', features @ .., b'c'] => Some(Self::DeviceAttributes {
                has_sixel: features.split(|&byte| byte == b';').skip(1).any(|code| code == b"4"),
            }),
            [0x1b, b'[', b'6', b';', size @ .., b't'] => {
                let (height, width) = str::from_utf8(size).ok()?.split_once(';')?;
                Some(Self::CellSize(Size::new(width.parse().ok()?, height.parse().ok()?)))
            }
            _ => sequence.starts_with(b"\x1b_Gi=31;OK").then_some(Self::Kitty),
        }
    }
}

/// Whether the user wants images, and what the terminal has reported so far.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Graphics {
    pub is_wanted: bool,
    pub protocol: Protocol,
    /// tmux and screen claim to support sixel whatever the outer terminal is, and mistake kitty's query for a title.
    pub is_multiplexed: bool,
    /// The cell size according to the pty. A reply takes precedence, since Windows' ssh gives every pty 640x480 pixels.
    pub pty_cell_size: Option<Size>,
    reported_cell_size: Option<Size>,
    has_sixel: Option<bool>,
    has_kitty: bool,
}

impl Graphics {
    pub fn new(wanted: Option<Protocol>, is_multiplexed: bool) -> Self {
        Self { is_wanted: wanted.is_some(), protocol: wanted.unwrap_or_default(), is_multiplexed, ..Self::default() }
    }

    /// The queries to write before the next query for device attributes. There are none until images are wanted.
    pub fn queries(&self) -> &'static [u8] {
        match self.protocol {
            _ if !self.is_wanted => b"",
            Protocol::Auto if !self.is_multiplexed && !self.has_kitty => KITTY_AND_CELL_SIZE_QUERIES,
            _ => CELL_SIZE_QUERY,
        }
    }

    pub fn record(&mut self, report: Report) {
        match report {
            Report::DeviceAttributes { has_sixel } => self.has_sixel = Some(has_sixel),
            Report::Kitty => self.has_kitty = true,
            Report::CellSize(cell) => self.reported_cell_size = Some(cell),
        }
    }

    pub fn awaits_reply(&self) -> bool {
        self.is_wanted && self.has_sixel.is_none()
    }

    pub fn format(&self) -> ImageFormat {
        match self.protocol {
            Protocol::Kitty => ImageFormat::Kitty,
            Protocol::Auto if self.has_kitty => ImageFormat::Kitty,
            Protocol::Auto | Protocol::Sixel => ImageFormat::Sixel,
        }
    }

    /// Returns the size of a cell in pixels, or why images are unavailable. Returns `None` if they are not wanted.
    pub fn cell_size(&self) -> Option<Result<Size, &'static str>> {
        self.is_wanted.then(|| self.usable_cell_size())
    }

    fn usable_cell_size(&self) -> Result<Size, &'static str> {
        let is_plausible =
            |cell: &Size| PLAUSIBLE_CELL_PIXELS.contains(&cell.width) && PLAUSIBLE_CELL_PIXELS.contains(&cell.height);
        let cell = [self.reported_cell_size, self.pty_cell_size].into_iter().flatten().find(is_plausible);
        if self.protocol != Protocol::Auto {
            return Ok(cell.unwrap_or(VT340_CELL_SIZE));
        }
        if self.is_multiplexed {
            return Err("no pixels inside tmux or screen");
        }
        if !self.has_kitty && self.has_sixel.is_none() {
            return Err("no pixels: the terminal has not answered");
        }
        if !self.has_kitty && self.has_sixel == Some(false) {
            return Err("no pixels: the terminal has no sixel or kitty graphics");
        }
        cell.ok_or("no pixels: the terminal does not tell its size")
    }
}
