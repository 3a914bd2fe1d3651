//! Decides which dimensions of a plain array count the points, and which one holds each point's values.

use crate::formats::columns::Columns;
use crate::model::LoadError;

/// This many columns are enough for a position, a normal, a colour and a few labels. The limit distinguishes 3 x N
/// from N x 3, and points from an image.
const MAX_TYPICAL_COLUMNS: u64 = 16;
/// No point has more values than this, so an array with a few longer rows must hold one coordinate in each row.
const MAX_VALUES_PER_POINT: u64 = 256;
/// The side of the smallest images in common use.
const MIN_IMAGE_SIDE: u64 = 8;

/// How an array is read as points.
pub(super) struct Arrangement {
    pub count: u64,
    /// How many values each point has.
    pub width: u64,
    /// Whether the points run along the last dimension, as in 3 x N.
    pub is_transposed: bool,
    /// An explanation for the user, if the array could also be something other than these points.
    pub ambiguity: Option<String>,
}

impl Arrangement {
    /// Interprets an array's shape. If the user has selected columns, the last dimension may be of any width.
    pub fn of(shape: &[u64], selected: Option<&Columns>) -> Result<Self, LoadError> {
        let description = format!("the shape is {shape:?}");
        match squeezed(shape)[..] {
            [3, count] if count > MAX_TYPICAL_COLUMNS => {
                Ok(Self { count, width: 3, is_transposed: true, ambiguity: None })
            }
            [width @ 4..=MAX_TYPICAL_COLUMNS, count] if count > MAX_VALUES_PER_POINT => {
                let ambiguity = format!("{description}, so it is transposed to {count} points");
                Ok(Self { count, width, is_transposed: true, ambiguity: Some(ambiguity) })
            }
            [count, width @ (3..)] => {
                let is_like_image = width > MAX_TYPICAL_COLUMNS
                    || width >= MIN_IMAGE_SIDE && (MIN_IMAGE_SIDE..=MAX_TYPICAL_COLUMNS).contains(&count);
                let ambiguity = is_like_image.then(|| format!("{description}, which may be an image"));
                Ok(Self { count, width, is_transposed: false, ambiguity })
            }
            [ref rows @ .., width @ (3..)]
                if rows.len() > 1 && (width <= MAX_TYPICAL_COLUMNS || selected.is_some()) =>
            {
                let count = element_count(rows);
                let ambiguity =
                    format!("{description}, which may be an image, a volume or a batch; it is taken as {count} rows");
                Ok(Self { count, width, is_transposed: false, ambiguity: Some(ambiguity) })
            }
            _ => Err(LoadError::invalid(format!("{description}, but points are N x 3 or wider"))),
        }
    }
}

/// Returns the number of elements in an array of this shape, saturating on overflow.
pub(super) fn element_count(shape: &[u64]) -> u64 {
    shape.iter().copied().fold(1, u64::saturating_mul)
}

/// Removes dimensions of length 1, such as that of a batch of one, but always keeps at least two dimensions.
fn squeezed(shape: &[u64]) -> Vec<u64> {
    let mut removable = shape.len().saturating_sub(2);
    let mut kept = Vec::new();
    for &length in shape {
        if length == 1 && removable > 0 {
            removable -= 1;
        } else {
            kept.push(length);
        }
    }
    kept
}
