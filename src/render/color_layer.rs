//! Holds the colour of a picture, beside its one-bit bitmap.
//!
//! There are two planes, and each is empty unless the picture needs it. The roles say what each lit pixel of the bitmap
//! stands for. The fill gives a colour to each pixel of a model that is coloured by data.

use crate::amiga::{BitMap, Pixel, RastPort};

/// What a line stands for. Where several meet in one character cell, the last in this order gives the cell its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Floor,
    Hatching,
    /// The model, or the first of several files.
    Body,
    SecondFile,
    ThirdFile,
    FourthFile,
    FifthFile,
    SixthFile,
    /// The model that the body is compared with.
    Reference,
    /// The current one of the model's layers.
    CurrentLayer,
    /// A robot's collision geometry, where it is drawn over the visual.
    Collision,
    Dimension,
    /// The text of the legend.
    Legend,
    Selected,
    /// The path of a part.
    Trail,
    Bone,
    AxisX,
    AxisY,
    AxisZ,
    Defect,
    Cursor,
}

impl Role {
    const ALL: [Self; 21] = [
        Self::Floor,
        Self::Hatching,
        Self::Body,
        Self::SecondFile,
        Self::ThirdFile,
        Self::FourthFile,
        Self::FifthFile,
        Self::SixthFile,
        Self::Reference,
        Self::CurrentLayer,
        Self::Collision,
        Self::Dimension,
        Self::Legend,
        Self::Selected,
        Self::Trail,
        Self::Bone,
        Self::AxisX,
        Self::AxisY,
        Self::AxisZ,
        Self::Defect,
        Self::Cursor,
    ];
    pub const AXES: [Self; 3] = [Self::AxisX, Self::AxisY, Self::AxisZ];
    const FILES: [Self; 6] =
        [Self::Body, Self::SecondFile, Self::ThirdFile, Self::FourthFile, Self::FifthFile, Self::SixthFile];

    /// The role of the file with this index. The roles repeat as the line patterns do.
    pub fn of_file(file: usize) -> Self {
        Self::FILES[file % Self::FILES.len()]
    }

    /// Gives this role to what `port` draws from now on.
    pub(super) fn apply_to(self, port: &mut RastPort) {
        port.set_tag(self as u8);
    }

    /// Whether it is a line of the model itself, which a fill replaces.
    pub fn is_body(self) -> bool {
        (Self::Body..=Self::SixthFile).contains(&self)
    }
}

/// A colour with four bits for each of red, green and blue, as on the Amiga. Such coarse steps keep most cells
/// unchanged from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rgb12(u16);

impl Rgb12 {
    /// The number of different colours.
    #[cfg(feature = "cli")]
    pub const COUNT: usize = 1 << 12;

    #[inline]
    pub fn nearest(color: [u8; 3]) -> Self {
        let [red, green, blue] = color.map(|level| (u16::from(level) + 8) / 17);
        Self(red << 8 | green << 4 | blue)
    }

    #[inline]
    pub fn rgb(self) -> [u8; 3] {
        [8, 4, 0].map(|shift| (self.0 >> shift & 0xf) as u8 * 17)
    }

    /// A number below [`COUNT`](Self::COUNT).
    #[inline]
    #[cfg(feature = "cli")]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// What one pixel of a coloured picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Paint {
    Background,
    Line(Role),
    Fill(Rgb12),
}

/// Both planes have the size of the bitmap, and are stored row by row.
#[derive(Default)]
pub(crate) struct ColorLayer {
    pub(super) width: usize,
    /// Each entry is the discriminant of a [`Role`].
    pub(super) roles: Vec<u8>,
    pub(super) fill: Vec<Option<Rgb12>>,
    /// Whether the body should be dim, because bones or a selection are in front of it.
    pub dims_body: bool,
    /// Whether the mean of two colours of the fill is a fair colour too. It is not for classes.
    pub may_blend: bool,
}

impl ColorLayer {
    /// Empties both planes. If `has_roles`, `port` records them until [`end`](Self::end).
    pub(super) fn begin(&mut self, has_roles: bool, port: &mut RastPort) {
        self.width = port.bitmap().width().into();
        self.roles.clear();
        self.fill.clear();
        if has_roles {
            self.roles.resize(self.width * usize::from(port.bitmap().height()), Role::Body as u8);
        }
        port.swap_tags(&mut self.roles);
    }

    pub(super) fn end(&mut self, port: &mut RastPort) {
        port.swap_tags(&mut self.roles);
    }

    pub fn is_in_use(&self) -> bool {
        !self.roles.is_empty()
    }

    /// The fill of every pixel. It is empty unless the model is coloured by data.
    pub fn fill(&self) -> &[Option<Rgb12>] {
        &self.fill
    }

    /// The fill of a pixel, which must be in the bitmap.
    #[inline]
    pub fn fill_at(&self, x: usize, y: usize) -> Option<Rgb12> {
        *self.fill.get(y * self.width + x)?
    }

    /// The role of a lit pixel, which must be in the bitmap.
    #[inline]
    pub fn role_at(&self, x: usize, y: usize) -> Role {
        self.roles.get(y * self.width + x).map_or(Role::Body, |&role| Role::ALL[usize::from(role)])
    }

    /// What an image shows at a pixel of `bitmap`. Without `shows_fill`, it is the line drawing with its roles.
    #[inline]
    pub fn paint_at(&self, bitmap: &BitMap, x: usize, y: usize, shows_fill: bool) -> Paint {
        let line = bitmap.is_lit(Pixel { x: x as i32, y: y as i32 }).then(|| self.role_at(x, y));
        match line {
            Some(role) if !role.is_body() => Paint::Line(role),
            _ if shows_fill && !self.fill.is_empty() => self.fill_at(x, y).map_or(Paint::Background, Paint::Fill),
            Some(role) => Paint::Line(role),
            None => Paint::Background,
        }
    }
}

#[cfg(all(test, feature = "cli"))]
impl ColorLayer {
    pub fn from_planes(width: usize, roles: &[Role], fill: Vec<Option<Rgb12>>) -> Self {
        Self { width, roles: roles.iter().map(|&role| role as u8).collect(), fill, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_is_found_again_by_its_discriminant() {
        assert!(Role::ALL.iter().enumerate().all(|(index, &role)| role as usize == index));
    }
}
