//! Typed numbers out of buffer views: interleaved, quantized or sparse.

use super::buffers::Buffers;
use super::schema::{Accessor, Whole};
use crate::model::LoadError;
use crate::model::limits::{MAX_VERTICES, check_limit};
use crate::text::quoted;

/// The numbers in each of an accessor's elements.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Scalar = 1,
    Vec3 = 3,
    Vec4 = 4,
    Mat4 = 16,
}

/// Elements in a view, all of which are within it.
struct Run<'a> {
    bytes: &'a [u8],
    component_type: usize,
    count: usize,
    width: usize,
    stride: usize,
}

/// An integer as a share of the greatest that its type holds.
fn normalize(value: f64, component_type: usize) -> f64 {
    match component_type {
        5120 => (value / 127.0).max(-1.0),
        5121 => value / 255.0,
        5122 => (value / 32767.0).max(-1.0),
        5123 => value / 65535.0,
        _ => value,
    }
}

impl Run<'_> {
    fn convert<T>(&self, normalized: bool, narrow: impl Fn(f64) -> T) -> Vec<T> {
        let unit = |value: f64| narrow(if normalized { normalize(value, self.component_type) } else { value });
        match self.component_type {
            5120 => self.map(|bytes| unit(i8::from_le_bytes(bytes).into())),
            5121 => self.map(|bytes| unit(u8::from_le_bytes(bytes).into())),
            5122 => self.map(|bytes| unit(i16::from_le_bytes(bytes).into())),
            5123 => self.map(|bytes| unit(u16::from_le_bytes(bytes).into())),
            5126 => self.map(|bytes| narrow(f32::from_le_bytes(bytes).into())),
            _ => self.map(|bytes| narrow(u32::from_le_bytes(bytes).into())),
        }
    }

    fn map<const SIZE: usize, T>(&self, read: impl Fn([u8; SIZE]) -> T) -> Vec<T> {
        let mut numbers = Vec::with_capacity(self.count * self.width);
        let (pieces, each) =
            if self.stride == SIZE * self.width { (1, self.count * self.width) } else { (self.count, self.width) };
        for piece in self.bytes.chunks(if pieces == 1 { usize::MAX } else { self.stride }).take(pieces) {
            numbers.extend(piece.as_chunks().0[..each].iter().map(|&bytes| read(bytes)));
        }
        numbers
    }
}

impl Buffers<'_> {
    /// How many elements an accessor claims to have.
    pub fn count(&self, index: Whole) -> Result<usize, LoadError> {
        Ok(index.of(&self.document.accessors, "accessor")?.count.0)
    }

    /// They are all finite.
    pub fn floats(&self, index: Whole, shape: Shape) -> Result<Vec<f32>, LoadError> {
        let numbers = self.read(index, shape, |value| value as f32)?;
        match numbers.iter().find(|number| !number.is_finite()) {
            Some(number) => Err(LoadError::invalid(format!("accessor {}: it holds {number}", index.0))),
            None => Ok(numbers),
        }
    }

    /// They need not be finite.
    pub fn positions(&self, index: Whole) -> Result<Vec<f32>, LoadError> {
        self.read(index, Shape::Vec3, |value| value as f32)
    }

    pub fn indices(&self, index: Whole, shape: Shape) -> Result<Vec<u32>, LoadError> {
        self.read(index, shape, |value| value as u32)
    }

    fn read<T: Copy + Default>(
        &self,
        index: Whole,
        shape: Shape,
        narrow: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<T>, LoadError> {
        let accessor = index.of(&self.document.accessors, "accessor")?;
        self.decode(accessor, shape, narrow).map_err(|error| error.about(format_args!("accessor {}", index.0)))
    }

    fn decode<T: Copy + Default>(
        &self,
        accessor: &Accessor,
        shape: Shape,
        narrow: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<T>, LoadError> {
        let (width, count) = (shape as usize, accessor.count.0);
        let expected = match shape {
            Shape::Scalar => "SCALAR",
            Shape::Vec3 => "VEC3",
            Shape::Vec4 => "VEC4",
            Shape::Mat4 => "MAT4",
        };
        if !accessor.shape.eq_ignore_ascii_case(expected) {
            return Err(LoadError::invalid(format!(
                "its type is {}, where {expected} is needed",
                quoted(&accessor.shape)
            )));
        }
        check_limit(count as u64 * width as u64, 4 * MAX_VERTICES, "numbers")?;
        if let Some(packed) = accessor.packed {
            let convert =
                |value| narrow(if accessor.normalized { normalize(value, accessor.component_type.0) } else { value });
            let numbers = self.draco_stream(packed)?.numbers(packed.attribute, width, convert)?;
            return self.spend(numbers.len() as u64).map(|()| numbers);
        }
        let values = |view, offset, count| {
            let run = self.run(view, offset, accessor.component_type, count, width)?;
            Ok::<_, LoadError>(run.convert(accessor.normalized, narrow))
        };
        let mut numbers = match accessor.buffer_view {
            Some(view) => values(view, accessor.byte_offset, count)?,
            None => self.spend((count * width) as u64).map(|()| vec![T::default(); count * width])?,
        };
        if let Some(sparse) = &accessor.sparse {
            let places = &sparse.indices;
            let places = self.run(places.buffer_view, places.byte_offset, places.component_type, sparse.count.0, 1)?;
            let values = values(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count.0)?;
            for (place, value) in places.convert(false, |place| place as usize).into_iter().zip(values.chunks(width)) {
                let out_of_range =
                    || LoadError::invalid(format!("sparse index {place} is out of range: it has {count} elements"));
                numbers.chunks_mut(width).nth(place).ok_or_else(out_of_range)?.copy_from_slice(value);
            }
        }
        Ok(numbers)
    }

    fn run(
        &self,
        view: Whole,
        Whole(offset): Whole,
        Whole(component_type): Whole,
        count: usize,
        width: usize,
    ) -> Result<Run<'_>, LoadError> {
        let size = width
            * match component_type {
                5120 | 5121 => 1,
                5122 | 5123 => 2,
                5124..=5126 => 4,
                _ => return Err(LoadError::invalid(format!("{component_type} is not a component type"))),
            };
        let (bytes, stride) = self.view(view)?;
        let stride = stride.max(size);
        let end = offset as u64 + count.checked_sub(1).map_or(0, |last| last as u64 * stride as u64 + size as u64);
        if end > bytes.len() as u64 {
            let cause = format!("it runs to byte {end}, past the end of buffer view {} at {}", view.0, bytes.len());
            return Err(LoadError::invalid(cause));
        }
        self.spend(count as u64 * width as u64)?;
        Ok(Run { bytes: &bytes[offset..end as usize], component_type, count, width, stride })
    }
}
