//! Decodes accessors, which are typed arrays in buffer views and may be interleaved, quantized or sparse.

use super::buffers::{Buffers, ViewData};
use super::schema::{Accessor, Sparse, Unsigned};
use crate::formats::binary::{ByteOrder, Scalar};
use crate::model::LoadError;
use crate::model::limits::{MAX_VERTICES, check_limit};
use crate::text::quoted;

/// One accessor may hold a four-component attribute for the largest number of vertices.
const MAX_ACCESSOR_NUMBERS: u64 = 4 * MAX_VERTICES;

/// The type of an accessor's elements. The value of each variant is its number of components.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Scalar = 1,
    Vec3 = 3,
    Vec4 = 4,
    Mat4 = 16,
}

impl Shape {
    /// Returns the name that glTF uses in an accessor's `type`.
    fn name(self) -> &'static str {
        match self {
            Self::Scalar => "SCALAR",
            Self::Vec3 => "VEC3",
            Self::Vec4 => "VEC4",
            Self::Mat4 => "MAT4",
        }
    }
}

/// Converts an accessor's `componentType`, which is an OpenGL constant.
fn scalar_type(component_type: Unsigned) -> Option<Scalar> {
    match component_type.0 {
        5120 => Some(Scalar::I8),
        5121 => Some(Scalar::U8),
        5122 => Some(Scalar::I16),
        5123 => Some(Scalar::U16),
        // glTF does not allow 5124, the signed 32-bit integer. It is accepted, and read as unsigned.
        5124 | 5125 => Some(Scalar::U32),
        5126 => Some(Scalar::F32),
        _ => None,
    }
}

/// Maps an 8-bit or 16-bit integer to the range from 0 to 1, or from -1 to 1 if it is signed.
#[inline]
fn normalize(value: f64, scalar: Scalar) -> f64 {
    match scalar {
        Scalar::I8 => (value / f64::from(i8::MAX)).max(-1.0),
        Scalar::U8 => value / f64::from(u8::MAX),
        Scalar::I16 => (value / f64::from(i16::MAX)).max(-1.0),
        Scalar::U16 => value / f64::from(u16::MAX),
        _ => value,
    }
}

/// The position and type of an array of elements in a buffer view.
struct ArrayLayout {
    view: Unsigned,
    byte_offset: Unsigned,
    component_type: Unsigned,
    count: usize,
    /// The number of components in each element.
    width: usize,
    is_normalized: bool,
}

/// An array of elements that has been checked to lie within its buffer view.
struct StridedArray<'a> {
    bytes: &'a [u8],
    scalar: Scalar,
    count: usize,
    width: usize,
    stride: usize,
    is_normalized: bool,
}

impl StridedArray<'_> {
    /// Decodes every component, and converts it with `cast`.
    fn decode<T>(&self, cast: impl Fn(f64) -> T) -> Vec<T> {
        let scale = |value: f64| cast(if self.is_normalized { normalize(value, self.scalar) } else { value });
        // Each type has its own loop, so that the type is not tested again for every number.
        match self.scalar {
            Scalar::I8 => self.map(|bytes: [u8; 1]| scale(Scalar::I8.value(&bytes, ByteOrder::Little))),
            Scalar::U8 => self.map(|bytes: [u8; 1]| scale(Scalar::U8.value(&bytes, ByteOrder::Little))),
            Scalar::I16 => self.map(|bytes: [u8; 2]| scale(Scalar::I16.value(&bytes, ByteOrder::Little))),
            Scalar::U16 => self.map(|bytes: [u8; 2]| scale(Scalar::U16.value(&bytes, ByteOrder::Little))),
            Scalar::F32 => self.map(|bytes: [u8; 4]| cast(Scalar::F32.value(&bytes, ByteOrder::Little))),
            // This is the only other type that `scalar_type` returns.
            _ => self.map(|bytes: [u8; 4]| cast(Scalar::U32.value(&bytes, ByteOrder::Little))),
        }
    }

    /// Applies `read` to the bytes of each component.
    fn map<const SIZE: usize, T>(&self, read: impl Fn([u8; SIZE]) -> T) -> Vec<T> {
        let mut numbers = Vec::with_capacity(self.count * self.width);
        // Tightly packed data is read as one contiguous run, and interleaved data as one run for each element.
        let is_tightly_packed = self.stride == SIZE * self.width;
        let run_count = if is_tightly_packed { 1 } else { self.count };
        let numbers_per_run = if is_tightly_packed { self.count * self.width } else { self.width };
        let run_bytes = if run_count == 1 { usize::MAX } else { self.stride };
        for run in self.bytes.chunks(run_bytes).take(run_count) {
            numbers.extend(run.as_chunks().0[..numbers_per_run].iter().map(|&bytes| read(bytes)));
        }
        numbers
    }
}

impl Buffers<'_> {
    /// Returns the number of elements that an accessor declares, without decoding it.
    pub fn element_count(&self, index: Unsigned) -> Result<usize, LoadError> {
        Ok(index.look_up(&self.document.accessors, "accessor")?.count.0)
    }

    /// Decodes an accessor as floats, and fails if any of them is not finite.
    pub fn floats(&self, index: Unsigned, shape: Shape) -> Result<Vec<f32>, LoadError> {
        let numbers = self.read(index, shape, |value| value as f32)?;
        match numbers.iter().find(|number| !number.is_finite()) {
            Some(number) => Err(LoadError::invalid(format!("accessor {}: it holds {number}", index.0))),
            None => Ok(numbers),
        }
    }

    /// Decodes an accessor as vertex positions, which need not be finite.
    pub fn positions(&self, index: Unsigned) -> Result<Vec<f32>, LoadError> {
        self.read(index, Shape::Vec3, |value| value as f32)
    }

    /// Decodes an accessor whose integers stand for fractions, even if it does not say that they are normalized.
    pub fn fractions(&self, index: Unsigned, shape: Shape) -> Result<Vec<f32>, LoadError> {
        let accessor = index.look_up(&self.document.accessors, "accessor")?;
        let unscaled_type = scalar_type(accessor.component_type).filter(|_| !accessor.normalized);
        self.read(index, shape, |value| unscaled_type.map_or(value, |scalar| normalize(value, scalar)) as f32)
    }

    pub fn indices(&self, index: Unsigned, shape: Shape) -> Result<Vec<u32>, LoadError> {
        self.read(index, shape, |value| value as u32)
    }

    fn read<T: Copy + Default>(
        &self,
        index: Unsigned,
        shape: Shape,
        cast: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<T>, LoadError> {
        let accessor = index.look_up(&self.document.accessors, "accessor")?;
        self.decode(accessor, shape, cast).map_err(|error| error.context(format_args!("accessor {}", index.0)))
    }

    fn decode<T: Copy + Default>(
        &self,
        accessor: &Accessor,
        shape: Shape,
        cast: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<T>, LoadError> {
        let width = shape as usize;
        let count = accessor.count.0;
        if !accessor.shape.eq_ignore_ascii_case(shape.name()) {
            let cause = format!("its type is {}, where {} is needed", quoted(&accessor.shape), shape.name());
            return Err(LoadError::invalid(cause));
        }
        check_limit(count as u64 * width as u64, MAX_ACCESSOR_NUMBERS, "numbers")?;
        if let Some(source) = accessor.draco {
            let normalized_type = scalar_type(accessor.component_type).filter(|_| accessor.normalized);
            let convert = |value| cast(normalized_type.map_or(value, |scalar| normalize(value, scalar)));
            let numbers = self.draco_stream(source)?.numbers(source.attribute, width, convert)?;
            self.reserve_numbers(numbers.len() as u64)?;
            return Ok(numbers);
        }
        let mut numbers = if let Some(view) = accessor.buffer_view {
            let layout = ArrayLayout {
                view,
                byte_offset: accessor.byte_offset,
                component_type: accessor.component_type,
                count,
                width,
                is_normalized: accessor.normalized,
            };
            self.array(layout)?.decode(cast)
        } else {
            // An accessor without a view is all zeros.
            self.reserve_numbers((count * width) as u64)?;
            vec![T::default(); count * width]
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(accessor, sparse, width, cast, &mut numbers)?;
        }
        Ok(numbers)
    }

    /// Overwrites the elements of `numbers` that a sparse accessor lists.
    fn apply_sparse<T: Copy>(
        &self,
        accessor: &Accessor,
        sparse: &Sparse,
        width: usize,
        cast: impl Fn(f64) -> T,
        numbers: &mut [T],
    ) -> Result<(), LoadError> {
        let indices = self.array(ArrayLayout {
            view: sparse.indices.buffer_view,
            byte_offset: sparse.indices.byte_offset,
            component_type: sparse.indices.component_type,
            count: sparse.count.0,
            width: 1,
            is_normalized: false,
        })?;
        let values = self.array(ArrayLayout {
            view: sparse.values.buffer_view,
            byte_offset: sparse.values.byte_offset,
            component_type: accessor.component_type,
            count: sparse.count.0,
            width,
            is_normalized: accessor.normalized,
        })?;
        let values = values.decode(cast);
        let indices = indices.decode(|index| index as usize);
        for (index, value) in indices.into_iter().zip(values.chunks(width)) {
            let Some(element) = numbers.chunks_mut(width).nth(index) else {
                let cause = format!("sparse index {index} is out of range: it has {} elements", accessor.count.0);
                return Err(LoadError::invalid(cause));
            };
            element.copy_from_slice(value);
        }
        Ok(())
    }

    /// Finds an array's bytes, and checks that they lie within the view and within the budget of numbers.
    fn array(&self, layout: ArrayLayout) -> Result<StridedArray<'_>, LoadError> {
        let ArrayLayout { view, byte_offset: Unsigned(offset), component_type, count, width, is_normalized } = layout;
        let Some(scalar) = scalar_type(component_type) else {
            return Err(LoadError::invalid(format!("{} is not a component type", component_type.0)));
        };
        let element_size = width * scalar.size() as usize;
        let ViewData { bytes, stride } = self.view(view)?;
        let stride = stride.max(element_size);
        let length = count.checked_sub(1).map_or(0, |last| last as u64 * stride as u64 + element_size as u64);
        let end = offset as u64 + length;
        if end > bytes.len() as u64 {
            let cause = format!("it runs to byte {end}, past the end of buffer view {} at {}", view.0, bytes.len());
            return Err(LoadError::invalid(cause));
        }
        self.reserve_numbers(count as u64 * width as u64)?;
        Ok(StridedArray { bytes: &bytes[offset..end as usize], scalar, count, width, stride, is_normalized })
    }
}
