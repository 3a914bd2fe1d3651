//! Declares the parts of glTF 2.0's JSON that affect shape, colour and motion.
//!
//! The `gltf` crate is not used, because its types reject files that are only valid through an extension, and its
//! readers panic on quantized data.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use crate::model::LoadError;

/// A count, an offset or an index. It is parsed as a float, because JSON may spell it `3.0`.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(try_from = "f64")]
pub(super) struct Unsigned(pub usize);

impl TryFrom<f64> for Unsigned {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let integer = value as u32;
        if f64::from(integer) == value {
            Ok(Self(integer as usize))
        } else {
            Err(format!("{value} is not a count or an index"))
        }
    }
}

impl Unsigned {
    /// Stands for a reference that is not a whole number, such as -1. No list is this long.
    const MALFORMED: Self = Self(usize::MAX);

    /// Returns the item of `list` at this index. `what` names the kind of item in the error.
    pub fn look_up<'a, T>(self, list: &'a [T], what: &str) -> Result<&'a T, LoadError> {
        if self == Self::MALFORMED {
            return Err(LoadError::invalid(format!("the {what} is not given by an index")));
        }
        let missing = || LoadError::invalid(format!("{what} {} is out of range: the file has {}", self.0, list.len()));
        list.get(self.0).ok_or_else(missing)
    }
}

/// A value that may break the schema without making the whole document unreadable.
#[derive(Deserialize)]
#[serde(untagged)]
enum Lenient<T> {
    Valid(T),
    Malformed(IgnoredAny),
}

/// Deserializes a list in which an item that breaks the schema becomes `None`.
fn lenient_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<Option<T>>, D::Error> {
    let items = Vec::<Lenient<T>>::deserialize(deserializer)?.into_iter().map(|item| match item {
        Lenient::Valid(item) => Some(item),
        Lenient::Malformed(_) => None,
    });
    Ok(items.collect())
}

/// Deserializes an optional index. If it is not a whole number, the error is deferred until it is looked up.
fn lenient_index<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Unsigned>, D::Error> {
    Ok(match Lenient::deserialize(deserializer)? {
        Lenient::Valid(index) => index,
        Lenient::Malformed(_) => Some(Unsigned::MALFORMED),
    })
}

/// Returns the error for an item that [`lenient_list`] replaced with `None`.
pub(super) fn malformed() -> LoadError {
    LoadError::invalid("one of its properties is missing or has a value of the wrong type")
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    #[serde(deserialize_with = "lenient_list")]
    pub images: Vec<Option<Image>>,
    pub extensions_required: Vec<String>,
    pub scene: Option<Unsigned>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    #[serde(deserialize_with = "lenient_list")]
    pub animations: Vec<Option<Animation>>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
    /// These are parsed separately, as [`Materials`].
    #[serde(skip)]
    pub materials: Vec<Option<Material>>,
}

/// The document's materials alone, so that no fault in them can make the rest unreadable.
#[derive(Default, Deserialize)]
pub(super) struct Materials {
    #[serde(deserialize_with = "lenient_list")]
    pub materials: Vec<Option<Material>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Material {
    pub pbr_metallic_roughness: MetallicRoughness,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MetallicRoughness {
    pub base_color_factor: Vec<f32>,
}

/// The supported extensions of every kind of object. Each object uses only those that apply to it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Extensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub meshopt: Option<Box<Meshopt>>,
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Box<Draco>>,
    #[serde(rename = "KHR_animation_pointer")]
    pub pointer: Option<Pointer>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Visibility,
}

#[derive(Default, Deserialize)]
pub(super) struct Visibility {
    pub visible: Option<bool>,
}

/// Maps the name of an attribute, such as `POSITION`, to the index of its accessor.
pub(super) type Attributes = BTreeMap<String, Unsigned>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<Unsigned>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<Unsigned>,
    #[serde(deserialize_with = "lenient_index")]
    pub mesh: Option<Unsigned>,
    pub skin: Option<Unsigned>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub weights: Vec<f64>,
    pub extensions: Extensions,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub name: Option<String>,
    #[serde(deserialize_with = "lenient_list")]
    pub primitives: Vec<Option<Primitive>>,
    pub weights: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Unsigned>,
    pub mode: Option<Unsigned>,
    #[serde(deserialize_with = "lenient_index")]
    pub material: Option<Unsigned>,
    pub targets: Vec<Attributes>,
    pub extensions: Extensions,
}

/// The values of a primitive's `mode`, which are those of OpenGL.
pub(super) mod mode {
    pub const POINTS: usize = 0;
    pub const LINES: usize = 1;
    pub const LINE_LOOP: usize = 2;
    pub const LINE_STRIP: usize = 3;
    pub const TRIANGLES: usize = 4;
    pub const TRIANGLE_STRIP: usize = 5;
    pub const TRIANGLE_FAN: usize = 6;
}

impl Primitive {
    /// Returns the primitive's mode, which is triangles by default.
    pub fn mode(&self) -> usize {
        self.mode.map_or(mode::TRIANGLES, |mode| mode.0)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<Unsigned>,
    pub inverse_bind_matrices: Option<Unsigned>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: Unsigned,
    pub target: Target,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Target {
    pub node: Option<Unsigned>,
    pub path: String,
    pub extensions: Extensions,
}

#[derive(Deserialize)]
pub(super) struct Pointer {
    pub pointer: String,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub input: Unsigned,
    pub output: Unsigned,
    pub interpolation: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<Unsigned>,
    #[serde(default)]
    pub byte_offset: Unsigned,
    pub component_type: Unsigned,
    #[serde(default)]
    pub normalized: bool,
    pub count: Unsigned,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Box<Sparse>>,
    /// This is not in the file. It is set on the accessors that are created for Draco-compressed primitives.
    #[serde(skip)]
    pub draco: Option<DracoSource>,
}

/// Where an accessor's numbers are in a Draco stream.
#[derive(Clone, Copy)]
pub(super) struct DracoSource {
    pub view: Unsigned,
    /// The attribute's ID in the stream, or `None` for the indices.
    pub attribute: Option<Unsigned>,
    /// The number of points or of corners that the stream should have, whichever is greater.
    pub expected_count: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: Unsigned,
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: Unsigned,
    pub indices: SparsePart,
    pub values: SparsePart,
}

/// The location of either the indices or the values of a sparse accessor.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: Unsigned,
    pub byte_offset: Unsigned,
    pub component_type: Unsigned,
}

/// A buffer view, which is a range of bytes in a buffer.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: Unsigned,
    pub byte_offset: Unsigned,
    pub byte_length: Unsigned,
    pub byte_stride: Unsigned,
    pub extensions: Extensions,
}

/// The location and encoding of a buffer view's meshopt-compressed data.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub buffer: Unsigned,
    pub byte_offset: Unsigned,
    pub byte_length: Unsigned,
    pub byte_stride: Unsigned,
    pub count: Unsigned,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Option<f64>,
}

/// A texture. It is not drawn, but an export must not overwrite its file.
#[derive(Deserialize)]
pub(super) struct Image {
    #[serde(rename = "uri", deserialize_with = "file_uri")]
    pub file_uri: String,
}

/// Fails on a data URI, so that a large embedded image is not kept in memory.
fn file_uri<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let uri = String::deserialize(deserializer)?;
    if uri.starts_with("data:") { Err(serde::de::Error::custom("the image is embedded")) } else { Ok(uri) }
}
