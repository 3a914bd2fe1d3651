//! Decodes `KHR_draco_mesh_compression`, which stores a primitive's indices and attributes in one buffer view.

use super::schema::{Accessor, Document, DracoSource, Primitive, Unsigned, mode};
use super::warnings::Warnings;
use crate::model::LoadError;

/// Gives each compressed primitive new accessors that point into its Draco stream. The file's own accessors cannot be
/// changed, because primitives may share them.
///
/// A primitive that also has uncompressed data is left to use that.
pub(super) fn redirect_accessors(document: &mut Document, warnings: &mut Warnings) {
    for (index, mesh) in document.meshes.iter_mut().enumerate() {
        for primitive in mesh.primitives.iter_mut().flatten() {
            if let Err(error) = redirect(primitive, &mut document.accessors) {
                warnings.add(format_args!("left out a primitive of mesh {index}: {error}"));
                primitive.attributes.clear();
            }
        }
    }
}

fn redirect(primitive: &mut Primitive, accessors: &mut Vec<Accessor>) -> Result<(), LoadError> {
    let (Some(draco), Some(&positions)) = (&primitive.extensions.draco, primitive.attributes.get("POSITION")) else {
        return Ok(());
    };
    if positions.look_up(accessors, "accessor")?.buffer_view.is_some() {
        return Ok(());
    }
    let point_count = accessors[positions.0].count;
    let mut corner_count = primitive.indices.unwrap_or(positions).look_up(accessors, "accessor")?.count;
    // Draco decodes a strip to separate triangles.
    if primitive.mode() == mode::TRIANGLE_STRIP {
        corner_count = Unsigned(corner_count.0.saturating_mul(3));
    }
    let expected_count = point_count.max(corner_count).0;
    let source = |attribute| Some(DracoSource { view: draco.buffer_view, attribute, expected_count });
    for (name, index) in &mut primitive.attributes {
        if let Some(&id) = draco.attributes.get(name) {
            let original = index.look_up(accessors, "accessor")?;
            accessors.push(Accessor {
                draco: source(Some(id)),
                shape: original.shape.clone(),
                sparse: None,
                ..*original
            });
            *index = Unsigned(accessors.len() - 1);
        }
    }
    if primitive.mode() != mode::POINTS {
        primitive.mode = Some(Unsigned(mode::TRIANGLES));
        primitive.indices = Some(Unsigned(accessors.len()));
        accessors.push(Accessor {
            draco: source(None),
            count: corner_count,
            shape: "SCALAR".into(),
            ..Accessor::default()
        });
    }
    Ok(())
}

/// A decoded Draco stream.
#[cfg(feature = "draco")]
pub(super) struct Stream(draco_core::Mesh);

#[cfg(feature = "draco")]
impl Stream {
    /// Decodes a stream whose accessors declare up to `expected_count` points or corners.
    pub fn decode(bytes: &[u8], expected_count: usize) -> Result<Self, LoadError> {
        use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

        /// Encoders may split or merge a few points, so a stream may hold this multiple of the declared count. The
        /// margin is generous, yet still keeps a corrupt stream from allocating far more than was declared.
        const MAX_COUNT_FACTOR: u64 = 2;
        /// This many further points are allowed, since a factor alone leaves a tiny mesh little margin.
        const MAX_EXTRA_POINTS: u64 = 64;
        /// This allows 64 floats for each point, which is more than a skinned and textured vertex needs.
        const MAX_BYTES_PER_POINT: u64 = 256;

        let max_points = MAX_COUNT_FACTOR * expected_count as u64 + MAX_EXTRA_POINTS;
        let limits = DecodeLimits::default().with_max_points(max_points).with_max_faces(max_points / 3);
        let limits = limits.with_max_decoded_bytes((max_points * MAX_BYTES_PER_POINT).min(limits.max_decoded_bytes));
        let mut mesh = Mesh::new();
        let result = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
        result.map_err(|error| LoadError::invalid(format!("its Draco data is broken: {error}")))?;
        Ok(Self(mesh))
    }

    /// Estimates the memory in use, counting three 4-byte numbers for each face and for each attribute of each point.
    pub fn memory_bytes(&self) -> u64 {
        12 * (self.0.num_faces() + self.0.num_points() * self.0.num_attributes() as usize) as u64
    }

    /// Returns the values of an attribute with `width` components, or the triangle indices if `attribute` is `None`.
    pub fn numbers<T>(
        &self,
        attribute: Option<Unsigned>,
        width: usize,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<T>, LoadError> {
        let Some(Unsigned(id)) = attribute else {
            return Ok(self.0.faces().as_flattened().iter().map(|corner| convert(corner.0.into())).collect());
        };
        let values =
            self.0.attribute_by_unique_id(id as u32).filter(|found| usize::from(found.num_components()) == width);
        let values = values
            .ok_or_else(|| LoadError::invalid(format!("its Draco data has no attribute {id} of {width} numbers")))?;
        Ok(values.read_f32s(self.0.num_points(), width).into_iter().map(|value| convert(value.into())).collect())
    }
}

/// Without the `draco` feature, decoding always fails, so no value of this type exists.
#[cfg(not(feature = "draco"))]
pub(super) enum Stream {}

#[cfg(not(feature = "draco"))]
impl Stream {
    pub fn decode(_: &[u8], _: usize) -> Result<Self, LoadError> {
        Err(crate::formats::left_out::needs("Draco", "draco"))
    }

    pub fn memory_bytes(&self) -> u64 {
        match *self {}
    }

    pub fn numbers<T>(&self, _: Option<Unsigned>, _: usize, _: impl Fn(f64) -> T) -> Result<Vec<T>, LoadError> {
        match *self {}
    }
}
