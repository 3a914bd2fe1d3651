//! `KHR_draco_mesh_compression`: a primitive's indices and attributes, packed in one buffer view.

use super::schema::{Accessor, Document, Packed, Primitive, Whole};
use super::warnings::Warnings;
use crate::model::LoadError;

/// Gives each packed primitive accessors of its own that point into its stream, as the file's may be shared.
///
/// A primitive that also has plain data is left to that.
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
    if positions.of(accessors, "accessor")?.buffer_view.is_some() {
        return Ok(());
    }
    let points = accessors[positions.0].count;
    let corners = primitive.indices.unwrap_or(positions).of(accessors, "accessor")?.count;
    // A strip comes back as triangles.
    let corners = Whole(if primitive.mode == Some(Whole(5)) { corners.0.saturating_mul(3) } else { corners.0 });
    let packed = |attribute| Some(Packed { view: draco.buffer_view, attribute, most: points.max(corners).0 });
    for (name, index) in &mut primitive.attributes {
        if let Some(&id) = draco.attributes.get(name) {
            let plain = index.of(accessors, "accessor")?;
            accessors.push(Accessor { packed: packed(Some(id)), shape: plain.shape.clone(), sparse: None, ..*plain });
            *index = Whole(accessors.len() - 1);
        }
    }
    if primitive.mode != Some(Whole(0)) {
        (primitive.mode, primitive.indices) = (None, Some(Whole(accessors.len())));
        accessors.push(Accessor {
            packed: packed(None),
            count: corners,
            shape: "SCALAR".into(),
            ..Accessor::default()
        });
    }
    Ok(())
}

#[cfg(feature = "draco")]
pub(super) struct Stream(draco_core::Mesh);

#[cfg(feature = "draco")]
impl Stream {
    /// `most` is how many points and corners its accessors claim. Encoders may split or merge a few.
    pub fn decode(bytes: &[u8], most: usize) -> Result<Self, LoadError> {
        use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

        const BYTES_PER_POINT: u64 = 256;
        let most = 2 * most as u64 + 64;
        let limits = DecodeLimits::default().with_max_points(most).with_max_faces(most / 3);
        let limits = limits.with_max_decoded_bytes((most * BYTES_PER_POINT).min(limits.max_decoded_bytes));
        let mut mesh = Mesh::new();
        let outcome = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
        outcome.map_err(|error| LoadError::invalid(format!("its Draco data is broken: {error}")))?;
        Ok(Self(mesh))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> u64 {
        12 * (self.0.num_faces() + self.0.num_points() * self.0.num_attributes() as usize) as u64
    }

    /// The values of an attribute, or with none the corners of its triangles.
    pub fn numbers<T>(
        &self,
        attribute: Option<Whole>,
        width: usize,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<T>, LoadError> {
        let Some(Whole(id)) = attribute else {
            return Ok(self.0.faces().as_flattened().iter().map(|corner| convert(corner.0.into())).collect());
        };
        let values =
            self.0.attribute_by_unique_id(id as u32).filter(|found| usize::from(found.num_components()) == width);
        let values = values
            .ok_or_else(|| LoadError::invalid(format!("its Draco data has no attribute {id} of {width} numbers")))?;
        Ok(values.read_f32s(self.0.num_points(), width).into_iter().map(|value| convert(value.into())).collect())
    }
}

#[cfg(not(feature = "draco"))]
pub(super) enum Stream {}

#[cfg(not(feature = "draco"))]
impl Stream {
    pub fn decode(_: &[u8], _: usize) -> Result<Self, LoadError> {
        Err(crate::formats::left_out::needs("Draco", "draco"))
    }

    pub fn bytes(&self) -> u64 {
        match *self {}
    }

    pub fn numbers<T>(&self, _: Option<Whole>, _: usize, _: impl Fn(f64) -> T) -> Result<Vec<T>, LoadError> {
        match *self {}
    }
}
