//! Finding x, y and z in the header of a table.

use super::cells::{Separator, is_comment};

/// The names of each axis. An earlier one is preferred.
const NAMES: [&[&str]; 3] = [
    &["x", "points0", "easting", "east", "e", "longitude", "lon", "long", "lng"],
    &["y", "points1", "northing", "north", "n", "latitude", "lat"],
    &["z", "points2", "elevation", "elev", "height", "altitude", "alt", "h", "depth"],
];
/// Words that may stand beside a name, as in `pos_x` or `X mm`.
const FILLERS: &[&str] =
    &["pos", "position", "point", "coord", "coords", "coordinate", "field", "utm", "m", "cm", "mm", "ft"];

/// A line that names two axes or more.
pub(super) struct Names {
    pub separator: Separator,
    pub width: usize,
    pub is_comment: bool,
    /// For each axis, the columns with the best of its names.
    columns: [Vec<usize>; 3],
}

impl Names {
    /// `line` is in lower case.
    pub fn of(line: &str) -> Option<Self> {
        let is_comment = is_comment(line.as_bytes());
        let bare = if is_comment { line.trim_start_matches(['#', '/', '%', ' ', '\t']) } else { line };
        let bare = without_units(bare.split_once(": ").map_or(bare, |(_, names)| names));
        let marks = [b';', b'|', b',', b'\t'].map(Separator::Mark);
        marks.into_iter().chain([Separator::Space]).find_map(|separator| {
            let cells = Vec::from_iter(separator.cells(bare.as_bytes()).map(plain));
            let columns = NAMES.map(|names| {
                let with = |name: &&str| Vec::from_iter((0..cells.len()).filter(|&column| cells[column] == *name));
                names.iter().map(with).find(|columns| !columns.is_empty()).unwrap_or_default()
            });
            let is_header = columns.iter().filter(|columns| !columns.is_empty()).count() >= 2;
            is_header.then_some(Self { separator, width: cells.len(), is_comment, columns })
        })
    }

    /// The columns of x, y and z, or why they are not known.
    pub fn axes(&self) -> Result<[usize; 3], String> {
        let column = |axis: usize| match self.columns[axis][..] {
            [column] => Ok(column),
            [] => Err(format!("the header has no column {}: points need x, y and z", NAMES[axis][0])),
            _ => Err(format!("the header is ambiguous: more than one column is {}", NAMES[axis][0])),
        };
        Ok([column(0)?, column(1)?, column(2)?])
    }
}

fn without_units(line: &str) -> String {
    let mut is_inside = false;
    let outside = line.chars().filter(|&letter| {
        let was_inside = is_inside;
        is_inside = matches!(letter, '(' | '[') || is_inside && !matches!(letter, ')' | ']');
        !was_inside && !is_inside
    });
    outside.collect()
}

fn plain(cell: &[u8]) -> String {
    let name = String::from_utf8_lossy(cell);
    name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !FILLERS.contains(word)).collect()
}
