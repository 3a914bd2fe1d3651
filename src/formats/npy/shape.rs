//! Which dimensions of a plain array count the points, and which holds their values.

use super::product;
use crate::model::LoadError;

/// More than a position, a normal, a colour and a few labels take. It tells 3 x N from N x 3, and points from an image.
const MAX_USUAL_COLUMNS: u64 = 16;
/// A few rows that are longer than this hold a coordinate each, as no point has so many values.
const MAX_VALUES_OF_A_POINT: u64 = 256;
/// The side of the smallest images in common use.
const MIN_IMAGE_SIDE: u64 = 8;

/// How an array is read as points.
pub(super) struct Arrangement {
    pub count: u64,
    /// How many values each point has.
    pub width: u64,
    /// Whether the points run along the last dimension, as in 3 x N.
    pub is_transposed: bool,
    /// What else the array may be.
    pub doubt: Option<String>,
}

impl Arrangement {
    /// If the user has chosen columns, the last dimension may be of any width.
    pub fn of(shape: &[u64], has_chosen_columns: bool) -> Result<Self, LoadError> {
        let described = format!("the shape is {shape:?}");
        match squeezed(shape)[..] {
            [3, count] if count > MAX_USUAL_COLUMNS => Ok(Self { count, width: 3, is_transposed: true, doubt: None }),
            [width @ 4..=MAX_USUAL_COLUMNS, count] if count > MAX_VALUES_OF_A_POINT => {
                let doubt = format!("{described}, so it is transposed to {count} points");
                Ok(Self { count, width, is_transposed: true, doubt: Some(doubt) })
            }
            [count, width @ (3..)] => {
                let is_like_image = width > MAX_USUAL_COLUMNS
                    || width >= MIN_IMAGE_SIDE && (MIN_IMAGE_SIDE..=MAX_USUAL_COLUMNS).contains(&count);
                let doubt = is_like_image.then(|| format!("{described}, which may be an image"));
                Ok(Self { count, width, is_transposed: false, doubt })
            }
            [ref rows @ .., width @ (3..)] if rows.len() > 1 && (width <= MAX_USUAL_COLUMNS || has_chosen_columns) => {
                let count = product(rows);
                let doubt =
                    format!("{described}, which may be an image, a volume or a batch; it is taken as {count} rows");
                Ok(Self { count, width, is_transposed: false, doubt: Some(doubt) })
            }
            _ => Err(LoadError::invalid(format!("{described}, but points are N x 3 or wider"))),
        }
    }
}

/// `shape` without dimensions of 1, such as that of a batch of one, for as long as it has more than two.
fn squeezed(shape: &[u64]) -> Vec<u64> {
    let mut spare = shape.len().saturating_sub(2);
    let mut kept = Vec::new();
    for &length in shape {
        if length == 1 && spare > 0 {
            spare -= 1;
        } else {
            kept.push(length);
        }
    }
    kept
}
