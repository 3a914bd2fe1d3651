//! Holds what has been parsed from a run of OBJ lines, and joins consecutive runs.

use crate::formats::colors::{ColorDemand, ScaledColors, leading_numbers};
use crate::formats::groups::Groups;
use crate::model::{LoadError, Location, MeshBuilder};

/// The result of parsing some consecutive lines. Line numbers count from the first of them.
#[derive(Default)]
pub(super) struct Contents {
    pub mesh: MeshBuilder,
    pub colors: ScaledColors,
    pub line_count: u64,
    /// The highest index that may have been used before its vertex was defined. It is checked at the end of the file.
    pub max_forward_reference: Option<VertexReference>,
    pub last_face: Option<LastFace>,
    pub names: Names,
}

/// A vertex index, counted from 1, and the line that uses it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct VertexReference {
    pub index: u64,
    pub line: u64,
}

/// The state of the most recent face. Exporters do write faces with too few corners, but not as the very last face, so
/// there it shows that the file was truncated.
#[derive(Clone, Copy, Debug)]
pub(super) enum LastFace {
    Complete,
    TooFewCorners { line: u64 },
}

/// The current object and group. They become parts only when they get an element, because exporters name many that
/// stay empty.
#[derive(Default)]
pub(super) struct Names {
    pub object: Option<String>,
    pub group: Option<String>,
    /// Whether a name has been set since the last element, so that the next element begins a part.
    pub have_changed: bool,
    pub parts: Groups,
}

impl Contents {
    pub fn new(demand: ColorDemand) -> Self {
        Self { colors: ScaledColors::new(demand), ..Self::default() }
    }

    /// Reads the colour of the latest vertex from the text after its coordinates. Fewer than three numbers are no
    /// colour, because a single one is a weight.
    #[inline]
    pub fn read_color(&mut self, text: &[u8]) {
        if matches!(text, [b'\n' | b'\r', ..]) || !self.colors.wants_more() {
            return;
        }
        let mut numbers = leading_numbers(text);
        if let [Some(red), Some(green), Some(blue)] = [numbers.next(), numbers.next(), numbers.next()] {
            self.colors.set(self.mesh.positions.len() - 1, [red, green, blue]);
        }
    }

    /// Records that `line` uses vertex `index`, which may not have been defined yet.
    #[inline]
    pub fn note_forward_reference(&mut self, index: u64, line: u64) {
        if self.max_forward_reference.is_none_or(|highest| index > highest.index) {
            self.max_forward_reference = Some(VertexReference { index, line });
        }
    }

    /// Appends the contents of the lines that follow. They must have no object or group names.
    pub fn append(&mut self, next: Self) -> Result<(), LoadError> {
        if let Some(reference) = next.max_forward_reference {
            self.note_forward_reference(reference.index, self.line_count + reference.line);
        }
        self.last_face = match next.last_face {
            Some(LastFace::TooFewCorners { line }) => Some(LastFace::TooFewCorners { line: self.line_count + line }),
            Some(LastFace::Complete) => Some(LastFace::Complete),
            None => self.last_face,
        };
        self.line_count += next.line_count;
        self.colors.append(self.mesh.positions.len(), next.colors);
        self.mesh.append(next.mesh);
        self.mesh.check_size().map_err(|error| error.at(Location::Line(self.line_count)))
    }
}
