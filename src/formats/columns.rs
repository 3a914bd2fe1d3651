//! Parses and resolves `--columns`, which selects the coordinates in a table or an array.

use std::str::FromStr;

use crate::model::LoadError;
use crate::text::quoted;

/// The advice that ends a message about ambiguous columns.
pub(super) const HOW_TO_CHOOSE: &str = "choose the columns with --columns X,Y,Z";
/// A longer list of names would push the cause of an error off the screen.
const MAX_LISTED_NAMES: usize = 64;

/// One column of a table or an array.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Column {
    /// The index counts from 0, although the user counts from 1.
    Index(usize),
    /// The name is in lower case.
    Name(String),
}

/// The columns of x, y and z.
#[derive(Clone, Debug)]
pub(crate) struct Columns(pub(super) Box<[Column; 3]>);

impl FromStr for Columns {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected three column names or numbers from 1, such as tx,ty,tz or 2,3,4";
        let column = |word: &str| {
            let word = word.trim();
            if word.bytes().all(|byte| byte.is_ascii_digit()) {
                let index = word.parse().ok().and_then(|number: usize| number.checked_sub(1));
                index.map(Column::Index).ok_or(EXPECTED)
            } else {
                Ok(Column::Name(word.to_lowercase()))
            }
        };
        let words: Vec<&str> = text.split(',').collect();
        let [x, y, z] = words[..] else { return Err(EXPECTED) };
        let columns = [column(x)?, column(y)?, column(z)?];
        if has_repeat(&columns) { Err("expected three different columns") } else { Ok(Self(Box::new(columns))) }
    }
}

impl Columns {
    /// Returns the indices, if no column is given by name.
    pub(super) fn indices(&self) -> Option<[usize; 3]> {
        match *self.0 {
            [Column::Index(x), Column::Index(y), Column::Index(z)] => Some([x, y, z]),
            _ => None,
        }
    }

    /// Returns the indices among `width` columns. `names` is empty if the columns have none.
    pub(super) fn resolve(&self, names: &[String], width: usize) -> Result<[usize; 3], LoadError> {
        let missing = |column: String| {
            let known = if names.is_empty() {
                format!("the columns are numbered from 1 to {width}")
            } else {
                format!("the columns are {}", listed(names))
            };
            LoadError::invalid(format!("there is no column {column}: {known}"))
        };
        let index = |column: &Column| match column {
            Column::Index(index) if *index < width => Ok(*index),
            Column::Index(index) => Err(missing((index + 1).to_string())),
            Column::Name(name) => match positions(names, name)[..] {
                [index] => Ok(index),
                [] => Err(missing(quoted(name))),
                _ => Err(LoadError::invalid(format!("more than one column is {}: give its number", quoted(name)))),
            },
        };
        let indices = [index(&self.0[0])?, index(&self.0[1])?, index(&self.0[2])?];
        if has_repeat(&indices) { Err(LoadError::invalid("--columns gives one column twice")) } else { Ok(indices) }
    }
}

fn has_repeat<T: PartialEq>([x, y, z]: &[T; 3]) -> bool {
    x == y || x == z || y == z
}

/// Returns the indices of `wanted`, which must be in lower case, among `names`. A unit in brackets may be left out.
pub(super) fn positions(names: &[String], wanted: &str) -> Vec<usize> {
    let find = |simplify: fn(&str) -> String| -> Vec<usize> {
        (0..names.len()).filter(|&index| simplify(&names[index]).trim().to_lowercase() == wanted).collect()
    };
    let exact = find(str::to_owned);
    if exact.is_empty() { find(without_units) } else { exact }
}

/// Removes from `text` everything that is in round or square brackets.
pub(super) fn without_units(text: &str) -> String {
    let mut is_inside = false;
    let mut outside = String::new();
    for letter in text.chars() {
        match letter {
            '(' | '[' => is_inside = true,
            ')' | ']' if is_inside => is_inside = false,
            _ if !is_inside => outside.push(letter),
            _ => {}
        }
    }
    outside
}

/// Lists the names of columns for a message.
pub(super) fn listed(names: &[String]) -> String {
    let list = names.iter().take(MAX_LISTED_NAMES).map(quoted).collect::<Vec<_>>().join(", ");
    if names.len() > MAX_LISTED_NAMES { format!("{list} and {} more", names.len() - MAX_LISTED_NAMES) } else { list }
}

/// Builds the warning that the columns at `axes` were assumed to be the coordinates. `reason` says why that is
/// uncertain.
pub(super) fn assumption(reason: &str, axes: [usize; 3]) -> String {
    let [x, y, z] = axes.map(|index| index + 1);
    format!("{reason}. Assuming that columns {x}, {y} and {z} are x, y and z; use --columns X,Y,Z to choose others")
}
