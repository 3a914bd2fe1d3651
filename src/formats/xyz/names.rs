//! Finding x, y and z in the header of a table.

use super::cells::{Separator, has_decimals, is_comment};

/// The names of each axis. An earlier one is preferred.
const NAMES: [&[&str]; 3] = [
    &["x", "points0", "pointsxyz0", "px", "easting", "east", "e", "longitude", "lon", "long", "lng"],
    &["y", "points1", "pointsxyz1", "py", "northing", "north", "n", "latitude", "lat"],
    &["z", "points2", "pointsxyz2", "pz", "elevation", "elev", "height", "altitude", "alt", "h", "depth"],
];
/// Words that may stand beside a name, as in `pos_x` or `X mm`.
const FILLERS: &[&str] =
    &["pos", "position", "point", "coord", "coords", "coordinate", "field", "utm", "m", "cm", "mm", "ft"];

const MARKS: [Separator; 4] =
    [Separator::Mark(b';'), Separator::Mark(b'|'), Separator::Mark(b','), Separator::Mark(b'\t')];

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
        let whole = without_units(bare);
        let find = |text: &str| {
            Self::split(text, MARKS, is_comment).or_else(|| Self::split(text, [Separator::Space], is_comment))
        };
        // A colon ends an introduction, as in `columns: x y z`, unless it is in one of the cells.
        let Some((_, introduced)) = whole.split_once(": ") else { return find(&whole) };
        let before = &whole[..whole.len() - introduced.len()];
        let marks = MARKS.into_iter().filter(|mark| mark.cells(before.as_bytes()).count() > 1);
        Self::split(&whole, marks, is_comment).or_else(|| find(introduced)).or_else(|| find(&whole))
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
