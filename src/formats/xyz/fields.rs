//! Finds the fields among the columns of a table, from its header or else from its first rows.

use super::cells::{Separator, UNICODE_MINUS, is_comment, is_unsigned_integer};
use super::layout::{FIRST_THREE, Layout, rightmost};
use super::names::{Header, splits};
use super::quotes::joined_lines;
use super::sample::Sample;
use crate::formats::fields::{self, ColorScale, Column, Declaration, Encoding, MAX_FIELDS};
use crate::formats::source::Source;

/// How many columns may follow the position in a table with unnamed colours: the colour, perhaps a normal, and perhaps
/// an intensity or a label.
const WIDTHS_WITH_COLOR: [usize; 4] = [3, 4, 6, 7];
/// How far the squared length of a normal may be from 1. It allows for components with two decimals.
const NORMAL_TOLERANCE: f64 = 0.03;

pub(super) fn declare(source: &Source, layout: &Layout) -> Vec<Declaration> {
    // The layout was found in lower case, but names keep the case of the file.
    let head = encoding_rs::UTF_8.decode(source.head()).0.replace("\r\n", "\n").replace(UNICODE_MINUS, "-");
    let joined = joined_lines(&head);
    let lines: Vec<&str> = joined.iter().map(|(_, text)| &**text).collect();
    let (titles, rows) = lines.split_at(joined.partition_point(|(number, _)| *number < layout.first_row));
    // The head may end within its last line.
    let rows = &rows[..rows.len() - usize::from(!source.is_head_whole_file() && rows.len() > 1)];
    let is_row = |row: &&str| !is_comment(row.as_bytes()) || layout.is_row_despite_hash(row.as_bytes());
    let sample = Sample::new(&rows.iter().copied().filter(is_row).collect::<Vec<_>>(), layout.separator);

    let names = layout.header_width.and_then(|_| titles.iter().rev().find_map(|it| column_names(it, source, layout)));
    let width = names.as_ref().map_or(layout.width, Vec::len).min(MAX_FIELDS);
    let indices = (0..width).filter(|index| !layout.axes.contains(index) && sample.has_numbers(*index));
    let mut columns: Vec<Column> = indices.map(Column::unnamed).collect();
    if let Some(names) = names {
        for column in columns.iter_mut().filter(|column| !names[column.index].is_empty()) {
            column.name.clone_from(&names[column.index]);
        }
        return fields::declare(&columns);
    }

    let is_pts = layout.count_line.is_some() && layout.axes == FIRST_THREE && matches!(layout.width, 4 | 7);
    let color = unnamed_color(&sample, layout, is_pts);
    columns.retain(|column| color.is_none_or(|channels| !channels.contains(&column.index)));
    if let Some(column) = columns.first_mut().filter(|column| is_pts && column.index == 3) {
        column.name = "intensity".into();
    }
    let color = color.map(|channels| Declaration::rgb(Encoding::Channels(channels, ColorScale::Unit)));
    color.into_iter().chain(fields::declare(&columns)).collect()
}

/// Returns the name of each column, if `line` is the header of a table with this layout. A name may be empty.
fn column_names(line: &str, source: &Source, layout: &Layout) -> Option<Vec<String>> {
    let lower_case = line.to_ascii_lowercase();
    let is_comment = is_comment(line.as_bytes());
    let mut splits = splits(line).into_iter();
    let header = match &source.options.columns {
        Some(selected) if selected.indices().is_none() => Some(Header::with_selected_names(&lower_case, selected)?),
        Some(_) => None,
        None => Some(Header::parse(&lower_case)?),
    };
    let mut names = if let Some(header) = header {
        let (_, names) = splits.find(|(separator, _)| *separator == header.separator)?;
        let names = aligned(names, header.axes().ok()?, layout.axes)?;
        // The words of a sentence that only mentions the axes are not names.
        let is_sentence = is_comment && header.separator == Separator::Whitespace && names.len() != layout.width;
        (!is_sentence).then_some(names)?
    } else {
        let (_, names) = splits.find(|(_, names)| !is_comment && names.len() == layout.width)?;
        // pandas numbers the columns that have no names.
        (!names.iter().all(|name| name.is_empty() || is_unsigned_integer(name.as_bytes()))).then_some(names)?
    };
    // A name such as COLMAP's `TRACK[]` stands for a list that takes the rest of the row.
    names.truncate(names.iter().position(|name| name.contains("[]")).unwrap_or(names.len()));
    Some(names)
}

/// Shifts `names` so that those of the axes are over their columns. Rows may start with a name of their own, and a
/// comment with an introduction.
fn aligned(names: Vec<String>, named_axes: [usize; 3], axes: [usize; 3]) -> Option<Vec<String>> {
    let added = axes[0].saturating_sub(named_axes[0]);
    let dropped = named_axes[0].saturating_sub(axes[0]);
    let names = std::iter::repeat_n(String::new(), added).chain(names.into_iter().skip(dropped));
    (named_axes.map(|axis| axis + added) == axes.map(|axis| axis + dropped)).then(|| names.collect())
}

/// Returns the three columns after the position that look most like a colour, if any do.
fn unnamed_color(sample: &Sample, layout: &Layout, is_pts: bool) -> Option<[usize; 3]> {
    let first = rightmost(layout.axes) + 1;
    let count = layout.width.saturating_sub(first);
    if !WIDTHS_WITH_COLOR.contains(&count) {
        return None;
    }
    // The colour is next to the position or the normal, or one column further on. PTS has its intensity first.
    let starts = [0, 1, 3, 4].into_iter().filter(|start| start + 3 <= count && start % 3 <= count % 3);
    let candidates = starts.filter(|&start| !is_pts || start == 1).filter_map(|start| {
        let channels = [0, 1, 2].map(|channel| first + start + channel);
        Some((channels, saturation_if_color(&sample.triples(channels))?))
    });
    // The channels of real colours are closer to each other than to a label, an alpha or an intensity.
    candidates.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(channels, _)| channels)
}

/// Returns the mean difference between the greatest and the least channel, as a share of the scale. It is `None` unless
/// the triples are whole numbers up to 255, or fractions up to 1 that are not normals.
fn saturation_if_color(triples: &[[f64; 3]]) -> Option<f64> {
    let channels = || triples.as_flattened().iter();
    let is_normal = |triple: &[f64; 3]| {
        let squared_length: f64 = triple.iter().map(|component| component * component).sum();
        squared_length == 0.0 || (squared_length - 1.0).abs() < NORMAL_TOLERANCE
    };
    let is_black = !triples.is_empty() && channels().all(|&channel| channel == 0.0);
    let scale = if is_black {
        // A scan may start in the dark, but these may also be unset normals, so any other candidate is preferred.
        return Some(f64::INFINITY);
    } else if channels().all(|channel| (0.0..=1.0).contains(channel)) {
        (!triples.iter().all(is_normal)).then_some(1.0)?
    } else {
        channels().all(|&channel| f64::from(channel as u8) == channel).then_some(255.0)?
    };
    let spread = |&[red, green, blue]: &[f64; 3]| red.max(green).max(blue) - red.min(green).min(blue);
    Some(triples.iter().map(spread).sum::<f64>() / scale / triples.len() as f64)
}
