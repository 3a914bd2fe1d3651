//! Finds x, y and z in the header of a table.

use std::collections::HashMap;

use super::cells::{Separator, TAB, has_decimals, is_comment};
use crate::formats::columns::{Columns, HOW_TO_CHOOSE, without_units};

/// The names of each axis. An earlier one is preferred.
const AXIS_NAMES: [&[&str]; 3] = [
    &["x", "points0", "pointsxyz0", "px", "easting", "east", "e", "longitude", "lon", "long", "lng"],
    &["y", "points1", "pointsxyz1", "py", "northing", "north", "n", "latitude", "lat"],
    &["z", "points2", "pointsxyz2", "pz", "elevation", "elev", "height", "altitude", "alt", "h", "depth"],
];
/// Words that may stand beside a name, as in `pos_x` or `X mm`.
const IGNORED_WORDS: &[&str] =
    &["pos", "position", "point", "coord", "coords", "coordinate", "field", "utm", "m", "cm", "mm", "ft"];
/// The names among [`AXIS_NAMES`] that are angles.
const DEGREES: &[&str] = &["longitude", "lon", "long", "lng", "latitude", "lat"];
/// Longer cells are not searched for the letter of an axis, which keeps that search linear.
const MAX_NAME_BYTES: usize = 64;

/// The characters that may separate names, in the order in which they are tried.
const DELIMITERS: [Separator; 4] =
    [Separator::Delimiter(b';'), Separator::Delimiter(b'|'), Separator::Delimiter(b','), TAB];

/// The kinds of names that identify the axes, from the least certain to the most. A vector is three names that differ
/// only in the letters x, y and z, such as `tx ty tz`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameKind {
    /// The header has several vectors, or three other columns before its vector. The first vector is used.
    AmbiguousVector,
    /// The header has one vector, with no room for a position before it.
    UnambiguousVector,
    /// The names of longitude and latitude.
    Degrees,
    /// The standard names of coordinates.
    Standard,
    /// The names that the user gave.
    Selected,
}

/// A line that names two axes or more.
pub(super) struct Header {
    pub separator: Separator,
    /// How many names the line has.
    pub width: usize,
    pub is_comment: bool,
    pub name_kind: NameKind,
    /// For each axis, this lists the columns that have its most preferred name.
    columns: [Vec<usize>; 3],
}

impl Header {
    /// Looks for the names of the axes in `line`, which must be in lower case.
    pub fn parse(line: &str) -> Option<Self> {
        let is_comment = is_comment(line.as_bytes());
        let whole = without_units(&header_text(line));
        let find = |text: &str| {
            Self::split(text, DELIMITERS, is_comment).or_else(|| Self::split(text, [Separator::Whitespace], is_comment))
        };
        // A colon ends an introduction, as in `columns: x y z`, unless it is in one of the cells.
        let Some((_, introduced)) = whole.split_once(": ") else { return find(&whole) };
        let before = &whole[..whole.len() - introduced.len()];
        let delimiters = DELIMITERS.into_iter().filter(|delimiter| delimiter.cells(before.as_bytes()).count() > 1);
        Self::split(&whole, delimiters, is_comment).or_else(|| find(introduced)).or_else(|| find(&whole))
    }

    /// Returns the header if `line` has every name in `selected`.
    pub fn with_selected_names(line: &str, selected: &Columns) -> Option<Self> {
        splits(line).into_iter().find_map(|(separator, names)| {
            let columns = selected.resolve(&names, usize::MAX).ok()?.map(|column| vec![column]);
            let is_comment = is_comment(line.as_bytes());
            Some(Self { separator, width: names.len(), is_comment, name_kind: NameKind::Selected, columns })
        })
    }

    /// Recognises the header that pandas writes for unnamed columns: `0,1,2`, or `,0,1,2` with its index. The `next`
    /// line must show that `line` is not itself a point.
    pub fn numbered(line: &str, next: &str) -> Option<Self> {
        DELIMITERS.into_iter().find_map(|separator| {
            let cells: Vec<&[u8]> = separator.cells(line.as_bytes()).collect();
            let x = usize::from(cells.first()?.is_empty());
            let counts_up = cells[x..].iter().enumerate().all(|(column, cell)| *cell == column.to_string().as_bytes());
            let below = || separator.cells(next.as_bytes());
            let differs_from_next = below().take(3 + x).any(has_decimals) || x == 1 && below().next() != Some(b"");
            let columns = [x, x + 1, x + 2].map(|column| vec![column]);
            (counts_up && cells.len() >= x + 3 && differs_from_next).then_some(Self {
                separator,
                width: cells.len(),
                is_comment: false,
                name_kind: NameKind::Standard,
                columns,
            })
        })
    }

    /// Returns the header under the first of `separators` that reveals names of axes in `text`.
    fn split(text: &str, separators: impl IntoIterator<Item = Separator>, is_comment: bool) -> Option<Self> {
        separators.into_iter().find_map(|separator| {
            let cells: Vec<String> = separator.cells(text.as_bytes()).map(normalized_name).collect();
            let mut columns = AXIS_NAMES.map(|names| columns_with_preferred_name(&cells, names));
            let name_kind = if columns.iter().filter(|columns| !columns.is_empty()).count() >= 2 {
                let is_angle = columns.iter().flatten().any(|&column| DEGREES.contains(&cells[column].as_str()));
                if is_angle { NameKind::Degrees } else { NameKind::Standard }
            } else {
                let vectors = vectors(&cells);
                let first = *vectors.first()?;
                columns = first.map(|column| vec![column]);
                // Three columns before the vector could be a position under names that are not recognised.
                if vectors.len() == 1 && first[0] < 3 { NameKind::UnambiguousVector } else { NameKind::AmbiguousVector }
            };
            Some(Self { separator, width: cells.len(), is_comment, name_kind, columns })
        })
    }

    /// Returns the columns of x, y and z, or a message that says why they are not known.
    pub fn axes(&self) -> Result<[usize; 3], String> {
        let column = |axis: usize| match self.columns[axis][..] {
            [column] => Ok(column),
            [] => Err(format!(
                "the header has no column {}, and points need x, y and z: {HOW_TO_CHOOSE}",
                AXIS_NAMES[axis][0]
            )),
            _ => Err(format!(
                "the header is ambiguous, as more than one column is {}: {HOW_TO_CHOOSE}",
                AXIS_NAMES[axis][0]
            )),
        };
        Ok([column(0)?, column(1)?, column(2)?])
    }
}

/// Finds the first of `names` that occurs in `cells`, and returns every column that has it.
fn columns_with_preferred_name(cells: &[String], names: &[&str]) -> Vec<usize> {
    let Some(name) = names.iter().find(|&name| cells.iter().any(|cell| cell == name)) else { return Vec::new() };
    (0..cells.len()).filter(|&column| cells[column] == *name).collect()
}

/// Finds the triples of names that differ only in x, y and z. If a fourth has w, they are a quaternion and are left
/// out.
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

/// Lists each way to split `line` into three names or more, the likeliest first.
pub(super) fn splits(line: &str) -> Vec<(Separator, Vec<String>)> {
    all_splits(line).into_iter().filter(|(_, names)| names.len() >= 3).collect()
}

/// Lists the names in `line` under each separator, the likeliest first.
pub(super) fn all_splits(line: &str) -> Vec<(Separator, Vec<String>)> {
    let bare = &*header_text(line);
    let introduced = bare.split_once(": ").or(bare.split_once(":\t").filter(|_| is_comment(line.as_bytes())));
    let mut found = Vec::new();
    for separator in DELIMITERS.into_iter().chain([Separator::Whitespace]) {
        // A colon ends an introduction, unless it comes after the first cell.
        let text =
            match introduced {
                Some((before, after)) if separator == Separator::Whitespace => {
                    if before.contains([';', '|', ',', '\t']) { bare } else { after }
                }
                Some((before, after)) if separator.cells(before.as_bytes()).count() == 1 => after,
                _ => bare,
            };
        let mut names: Vec<String> = Vec::new();
        let mut is_in_unit = false;
        for cell in separator.cells(text.as_bytes()).map(String::from_utf8_lossy) {
            // Among spaces and tabs, a unit in brackets belongs to the name before it.
            is_in_unit |= matches!(separator, Separator::Whitespace | TAB) && cell.starts_with(['(', '[']);
            match names.last_mut() {
                Some(name) if is_in_unit => name.extend([" ", &cell]),
                _ => names.push(cell.to_string()),
            }
            is_in_unit &= !cell.contains([')', ']']);
        }
        found.push((separator, names));
    }
    found
}

/// Removes any comment marker from `line`, and replaces no-break spaces with ordinary ones.
fn header_text(line: &str) -> String {
    let line = line.replace('\u{a0}', " ");
    if is_comment(line.as_bytes()) { line.trim_start_matches(['#', '/', '%', ' ', '\t']).into() } else { line }
}

/// Reduces a name to its letters and digits, without the [`IGNORED_WORDS`].
fn normalized_name(cell: &[u8]) -> String {
    let name = String::from_utf8_lossy(cell);
    name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !IGNORED_WORDS.contains(word)).collect()
}
