//! Describes an array of numbers in a file, and decodes it on demand.

use glam::DVec3;

use super::binary_data::Framed;
use crate::formats::binary::{ByteOrder, Scalar};
use crate::model::LoadError;
use crate::model::limits::coordinate_or_gap;
use crate::text::quoted;

/// What [`Array::indices`] gives for a number that is negative or too large to be an index.
pub(super) const NO_INDEX: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NumberType {
    /// In binary data, eight of these share a byte, starting from its most significant bit.
    Bit,
    Scalar(Scalar),
}

pub(super) enum Data<'a> {
    /// Numbers that are separated by white space.
    Text(&'a [u8]),
    /// The big-endian numbers of a legacy file.
    Binary(&'a [u8]),
    Framed(Framed<'a>),
}

pub(super) struct Array<'a> {
    pub name: String,
    pub number_type: NumberType,
    /// How many numbers each point or cell has. It is at least one.
    pub components: usize,
    pub data: Data<'a>,
}

impl Array<'_> {
    pub fn is_floating_point(&self) -> bool {
        matches!(self.number_type, NumberType::Scalar(Scalar::F32 | Scalar::F64))
    }

    /// Calls `visit` with each of the first `count` numbers, and fails if there are fewer. Nothing is allocated for
    /// numbers that are not there.
    pub fn for_each(&self, count: usize, mut visit: impl FnMut(f64)) -> Result<(), LoadError> {
        if count == 0 {
            return Ok(());
        }
        let mut left = count;
        let mut decode = |bytes: &[u8], order| left -= decode_binary(bytes, self.number_type, order, left, &mut visit);
        let outcome = match &self.data {
            Data::Text(text) => decode_text(text, count, &mut visit).map(|found| left -= found),
            Data::Binary(bytes) => {
                decode(bytes, ByteOrder::Big);
                Ok(())
            }
            Data::Framed(framed) => framed.for_each_block(|bytes| decode(bytes, framed.framing.order)),
        };
        let outcome = outcome.and_then(|()| match left {
            0 => Ok(()),
            _ => Err(LoadError::invalid(format!("it has {} numbers, but needs {count}", count - left))),
        });
        outcome.map_err(|error| error.context(format_args!("array {}", quoted(&self.name))))
    }

    pub fn indices(&self, count: usize) -> Result<Vec<u32>, LoadError> {
        let mut indices = Vec::new();
        self.for_each(count, |number| indices.push(if number >= 0.0 { number as u32 } else { NO_INDEX }))?;
        Ok(indices)
    }

    /// Decodes small whole numbers, such as flags and cell types.
    pub fn bytes(&self, count: usize) -> Result<Vec<u8>, LoadError> {
        let mut bytes = Vec::new();
        self.for_each(count, |number| bytes.push(number as u8))?;
        Ok(bytes)
    }

    pub fn numbers(&self, count: usize) -> Result<Vec<f64>, LoadError> {
        let mut numbers = Vec::new();
        self.for_each(count, |number| numbers.push(number))?;
        Ok(numbers)
    }

    /// Decodes positions. Some solvers write only two coordinates for a flat mesh.
    pub fn points(&self, count: usize) -> Result<Vec<DVec3>, LoadError> {
        if !matches!(self.components, 2 | 3) {
            return Err(LoadError::invalid(format!("the points have {} coordinates, not 3", self.components)));
        }
        let mut points = Vec::new();
        let (mut point, mut axis) = ([0.0; 3], 0);
        self.for_each(count * self.components, |number| {
            point[axis] = number;
            axis += 1;
            if axis == self.components {
                points.push(DVec3::from(point));
                axis = 0;
            }
        })?;
        points.iter().flat_map(DVec3::to_array).try_for_each(|number| coordinate_or_gap(number).map(drop))?;
        Ok(points)
    }
}

/// Visits at most `count` numbers, and returns how many there were.
fn decode_text(text: &[u8], count: usize, visit: &mut impl FnMut(f64)) -> Result<usize, LoadError> {
    let mut rest = text.trim_ascii_start();
    let mut found = 0;
    while found < count && !rest.is_empty() {
        match fast_float2::parse_partial(rest) {
            Ok((number, length)) if rest.get(length).is_none_or(u8::is_ascii_whitespace) => {
                visit(number);
                rest = rest[length..].trim_ascii_start();
            }
            _ => {
                let word = rest.split(u8::is_ascii_whitespace).next().unwrap_or_default();
                return Err(LoadError::invalid(format!("expected a number, found {}", quoted(word))));
            }
        }
        found += 1;
    }
    Ok(found)
}

/// Visits at most `count` numbers, and returns how many there were.
fn decode_binary(
    bytes: &[u8],
    number_type: NumberType,
    order: ByteOrder,
    count: usize,
    visit: &mut impl FnMut(f64),
) -> usize {
    let NumberType::Scalar(scalar) = number_type else {
        let count = count.min(8 * bytes.len());
        (0..count).for_each(|bit| visit((bytes[bit / 8] >> (7 - bit % 8) & 1).into()));
        return count;
    };
    let words = bytes.chunks_exact(scalar.size() as usize).take(count);
    let count = words.len();
    // The types of the largest arrays have loops of their own, so that the type is not tested for every number.
    match scalar {
        Scalar::I32 => words.for_each(|word| visit(Scalar::I32.value(word, order))),
        Scalar::I64 => words.for_each(|word| visit(Scalar::I64.value(word, order))),
        Scalar::F32 => words.for_each(|word| visit(Scalar::F32.value(word, order))),
        _ => words.for_each(|word| visit(scalar.value(word, order))),
    }
    count
}
