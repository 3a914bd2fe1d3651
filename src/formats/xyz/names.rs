//! Finding x, y and z in the header of a table.

use std::collections::HashMap;

use super::cells::{Separator, has_decimals, is_comment};
use crate::formats::columns::{Columns, HOW_TO_CHOOSE, without_units};

/// The names of each axis. An earlier one is preferred.
const NAMES: [&[&str]; 3] = [
    &["x", "points0", "pointsxyz0", "px", "easting", "east", "e", "longitude", "lon", "long", "lng"],
    &["y", "points1", "pointsxyz1", "py", "northing", "north", "n", "latitude", "lat"],
    &["z", "points2", "pointsxyz2", "pz", "elevation", "elev", "height", "altitude", "alt", "h", "depth"],
];
/// Words that may stand beside a name, as in `pos_x` or `X mm`.
const FILLERS: &[&str] =
    &["pos", "position", "point", "coord", "coords", "coordinate", "field", "utm", "m", "cm", "mm", "ft"];
/// The names among [`NAMES`] that are angles.
const DEGREES: &[&str] = &["longitude", "lon", "long", "lng", "latitude", "lat"];
/// Longer cells are not searched for the letter of an axis, which keeps that search linear.
const MAX_NAME_BYTES: usize = 64;

const MARKS: [Separator; 4] =
    [Separator::Mark(b';'), Separator::Mark(b'|'), Separator::Mark(b','), Separator::Mark(b'\t')];

/// How the columns of the axes were found, from the least sure to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    /// The first three names that differ only in x, y and z, where other columns could be meant.
    FirstVector,
    /// The only such names, as `tx ty tz` are.
    OnlyVector,
    /// The names of longitude and latitude.
    Degrees,
    /// The usual names of coordinates.
    Known,
    /// The names that the user gave.
    Chosen,
}

/// A line that names two axes or more.
pub(super) struct Names {
    pub separator: Separator,
    pub width: usize,
    pub is_comment: bool,
    pub basis: Basis,
    /// For each axis, the columns with the best of its names.
    columns: [Vec<usize>; 3],
}

impl Names {
    /// `line` is in lower case.
    pub fn of(line: &str) -> Option<Self> {
        let is_comment = is_comment(line.as_bytes());
        let whole = without_units(&bare_text(line));
        let find = |text: &str| {
            Self::split(text, MARKS, is_comment).or_else(|| Self::split(text, [Separator::Space], is_comment))
        };
        // A colon ends an introduction, as in `columns: x y z`, unless it is in one of the cells.
        let Some((_, introduced)) = whole.split_once(": ") else { return find(&whole) };
        let before = &whole[..whole.len() - introduced.len()];
        let marks = MARKS.into_iter().filter(|mark| mark.cells(before.as_bytes()).count() > 1);
        Self::split(&whole, marks, is_comment).or_else(|| find(introduced)).or_else(|| find(&whole))
    }

    /// The header, if `line` has every name in `chosen`.
    pub fn chosen(line: &str, chosen: &Columns) -> Option<Self> {
        splits(line).into_iter().find_map(|(separator, names)| {
            let columns = chosen.resolve(&names, usize::MAX).ok()?.map(|column| vec![column]);
            let is_comment = is_comment(line.as_bytes());
            Some(Self { separator, width: names.len(), is_comment, basis: Basis::Chosen, columns })
        })
    }

    /// The header that pandas writes for columns with no names: `0,1,2`, or `,0,1,2` with its index.
    pub fn numbered(line: &str, next: &str) -> Option<Self> {
        MARKS.into_iter().find_map(|separator| {
            let cells = Vec::from_iter(separator.cells(line.as_bytes()));
            let x = usize::from(cells.first()?.is_empty());
            let counts = cells[x..].iter().enumerate().all(|(column, cell)| *cell == column.to_string().as_bytes());
            let below = || separator.cells(next.as_bytes());
            let is_no_point = below().take(3 + x).any(has_decimals) || x == 1 && below().next() != Some(b"");
            let columns = [x, x + 1, x + 2].map(|column| vec![column]);
            (counts && cells.len() >= x + 3 && is_no_point).then_some(Self {
                separator,
                width: cells.len(),
                is_comment: false,
                basis: Basis::Known,
                columns,
            })
        })
    }

    fn split(bare: &str, separators: impl IntoIterator<Item = Separator>, is_comment: bool) -> Option<Self> {
        separators.into_iter().find_map(|separator| {
            let cells = Vec::from_iter(separator.cells(bare.as_bytes()).map(plain));
            let columns = NAMES.map(|names| {
                let with = |name: &&str| Vec::from_iter((0..cells.len()).filter(|&column| cells[column] == *name));
                names.iter().map(with).find(|columns| !columns.is_empty()).unwrap_or_default()
            });
            let (columns, basis) = if columns.iter().filter(|columns| !columns.is_empty()).count() >= 2 {
                let is_angle = columns.iter().flatten().any(|&column| DEGREES.contains(&cells[column].as_str()));
                (columns, if is_angle { Basis::Degrees } else { Basis::Known })
            } else {
                let vectors = vectors(&cells);
                let first = *vectors.first()?;
                // Three columns before it could be a position under names that are not known.
                let is_alone = vectors.len() == 1 && first[0] < 3;
                (first.map(|column| vec![column]), if is_alone { Basis::OnlyVector } else { Basis::FirstVector })
            };
            Some(Self { separator, width: cells.len(), is_comment, basis, columns })
        })
    }

    /// The columns of x, y and z, or why they are not known.
    pub fn axes(&self) -> Result<[usize; 3], String> {
        let column = |axis: usize| match self.columns[axis][..] {
            [column] => Ok(column),
            [] => {
                Err(format!("the header has no column {}, and points need x, y and z: {HOW_TO_CHOOSE}", NAMES[axis][0]))
            }
            _ => {
                Err(format!("the header is ambiguous, as more than one column is {}: {HOW_TO_CHOOSE}", NAMES[axis][0]))
            }
        };
        Ok([column(0)?, column(1)?, column(2)?])
    }
}

/// Each three columns whose names differ only in the letters x, y and z. With a w as well, they are a quaternion.
fn vectors(names: &[String]) -> Vec<[usize; 3]> {
    let columns: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let mut found = Vec::new();
    for (x, name) in names.iter().enumerate().filter(|(_, name)| name.len() <= MAX_NAME_BYTES) {
        for (at, _) in name.match_indices('x') {
            let with = |letter: char| columns.get(format!("{}{letter}{}", &name[..at], &name[at + 1..]).as_str());
            if let (Some(&y), Some(&z), None) = (with('y'), with('z'), with('w')) {
                found.push([x, y, z]);
            }
        }
    }
    found
}

/// Each way to split `line` into three names or more, the likeliest first.
pub(super) fn splits(line: &str) -> Vec<(Separator, Vec<String>)> {
    let bare = &*bare_text(line);
    let introduced = bare.split_once(": ").or(bare.split_once(":\t").filter(|_| is_comment(line.as_bytes())));
    let mut found = Vec::new();
    for separator in MARKS.into_iter().chain([Separator::Space]) {
        // A colon ends an introduction, unless it comes after the first cell.
        let text = match introduced {
            Some((before, after)) if separator == Separator::Space => {
                if before.contains([';', '|', ',', '\t']) {
                    bare
                } else {
                    after
                }
            }
            Some((before, after)) if separator.cells(before.as_bytes()).count() == 1 => after,
            _ => bare,
        };
        let mut names: Vec<String> = Vec::new();
        let mut is_in_unit = false;
        for cell in separator.cells(text.as_bytes()).map(String::from_utf8_lossy) {
            // Among spaces and tabs, a unit in brackets belongs to the name before it.
            is_in_unit |=
                matches!(separator, Separator::Space | Separator::Mark(b'\t')) && cell.starts_with(['(', '[']);
            match names.last_mut() {
                Some(name) if is_in_unit => name.extend([" ", &cell]),
                _ => names.push(cell.to_string()),
            }
            is_in_unit &= !cell.contains([')', ']']);
        }
        if names.len() >= 3 {
            found.push((separator, names));
        }
    }
    found
}

/// `line` without its comment mark, and with plain spaces for no-break ones.
fn bare_text(line: &str) -> String {
    let line = line.replace('\u{a0}', " ");
    if is_comment(line.as_bytes()) { line.trim_start_matches(['#', '/', '%', ' ', '\t']).into() } else { line }
}

fn plain(cell: &[u8]) -> String {
    let name = String::from_utf8_lossy(cell);
    name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !FILLERS.contains(word)).collect()
}
