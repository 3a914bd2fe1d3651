//! Noticing that what is read as a coordinate may be the numbers of the rows.

use super::cells::{count, has_decimals};
use super::layout::Layout;

/// A first column that has been whole and rising so far.
pub(super) struct Numbering {
    last: Option<u64>,
    rows: usize,
    has_gaps: bool,
    /// Which of the next three columns have had decimals.
    decimals: [bool; 3],
}

impl Numbering {
    /// None if the header or the width of the rows settles it.
    pub fn suspected(layout: &Layout) -> Option<Self> {
        (layout.axes.contains(&0) && layout.width > layout.names.unwrap_or(3)).then_some(Self {
            last: None,
            rows: 0,
            has_gaps: false,
            decimals: [false; 3],
        })
    }

    /// None if this row ends the doubt.
    pub fn after<'a>(self, mut cells: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        let first = cells.next()?;
        // NumPy writes a whole number with decimals too.
        let whole = || fast_float2::parse(first).ok().filter(|value: &f64| *value >= 0.0 && value.fract() == 0.0);
        let number = count(first).or_else(|| whole().map(|value| value as u64))?;
        let step = self.last.map_or(Some(1), |last| number.checked_sub(last)).filter(|&step| step > 0)?;
        let is_plain = count(first).is_some();
        let decimals = self.decimals.map(|had| (cells.next().is_some_and(has_decimals) || had) && is_plain);
        Some(Self { last: Some(number), rows: self.rows + 1, has_gaps: self.has_gaps || step > 1, decimals })
    }

    pub fn is_likely(&self) -> bool {
        !self.has_gaps && self.rows > 3 || self.rows > 1 && self.decimals == [true; 3]
    }
}
