//! Defines pixel positions and rectangles of pixels.

/// A pixel position, which may be outside the screen. x increases to the right, and y increases downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pixel {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl From<(i32, i32)> for Pixel {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Window {
    /// The first column.
    pub left: u16,
    /// The first row.
    pub top: u16,
    /// The number of columns.
    pub width: u16,
    /// The number of rows.
    pub height: u16,
}

impl Window {
    /// The rectangle with this top left corner and size.
    pub const fn new(left: u16, top: u16, width: u16, height: u16) -> Self {
        Self { left, top, width, height }
    }

    /// Whether `pixel` lies inside.
    #[inline]
    pub fn contains(self, pixel: Pixel) -> bool {
        (self.left.into()..self.right()).contains(&pixel.x) && (self.top.into()..self.bottom()).contains(&pixel.y)
    }

    /// The first column beyond the window.
    pub(crate) fn right(self) -> i32 {
        i32::from(self.left) + i32::from(self.width)
    }

    /// The first row beyond the window.
    pub(crate) fn bottom(self) -> i32 {
        i32::from(self.top) + i32::from(self.height)
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let left = self.left.max(other.left);
        let top = self.top.max(other.top);
        let span = |start: u16, end: i32| (end - i32::from(start)).max(0) as u16;
        Self::new(left, top, span(left, self.right().min(other.right())), span(top, self.bottom().min(other.bottom())))
    }

    /// Returns a window that is centred in this one, and is at most `width` by `height`.
    pub(crate) fn middle(self, width: u16, height: u16) -> Self {
        let width = width.min(self.width);
        let height = height.min(self.height);
        Self::new(self.left + (self.width - width) / 2, self.top + (self.height - height) / 2, width, height)
    }
}
