//! The parts of glTF 2.0's JSON that bear on shape and motion.
//!
//! They are declared here because the `gltf` crate's types refuse files that are valid through an extension, and its
//! readers panic on quantized data.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use crate::model::LoadError;

/// A count, an offset or an index. JSON may spell it `3.0`.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(try_from = "f64")]
pub(super) struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let whole = value as u32;
        if f64::from(whole) == value {
            Ok(Self(whole as usize))
        } else {
            Err(format!("{value} is not a count or an index"))
        }
    }
}

impl Whole {
    /// Stands for a reference that is not a whole number, such as -1. No list is this long.
    const MALFORMED: Self = Self(usize::MAX);

    /// The item that this is the index of.
    pub fn of<'a, T>(self, list: &'a [T], what: &str) -> Result<&'a T, LoadError> {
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

/// A list in which an item that breaks the schema becomes `None`.
fn lenient_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<Option<T>>, D::Error> {
    let items = Vec::<Lenient<T>>::deserialize(deserializer)?.into_iter().map(|item| match item {
        Lenient::Valid(item) => Some(item),
        Lenient::Malformed(_) => None,
    });
    Ok(items.collect())
}

/// An optional index that is reported when it is looked up, if it is not a whole number.
fn lenient_index<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Whole>, D::Error> {
    Ok(match Lenient::deserialize(deserializer)? {
        Lenient::Valid(index) => index,
        Lenient::Malformed(_) => Some(Whole::MALFORMED),
    })
}

/// The fault of an item that a lenient list holds as `None`.
pub(super) fn malformed() -> LoadError {
    LoadError::invalid("one of its properties is missing or has a value of the wrong type")
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub extensions_required: Vec<String>,
    pub scene: Option<Whole>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    #[serde(deserialize_with = "lenient_list")]
    pub animations: Vec<Option<Animation>>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    pub buffers: Vec<Buffer>,
}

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

/// Accessors by name.
pub(super) type Attributes = BTreeMap<String, Whole>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<Whole>,
    #[serde(deserialize_with = "lenient_index")]
    pub mesh: Option<Whole>,
    pub skin: Option<Whole>,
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
    pub indices: Option<Whole>,
    pub mode: Option<Whole>,
    pub targets: Vec<Attributes>,
    pub extensions: Extensions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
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
    pub sampler: Whole,
    pub target: Target,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Target {
    pub node: Option<Whole>,
    pub path: String,
    pub extensions: Extensions,
}

#[derive(Deserialize)]
pub(super) struct Pointer {
    pub pointer: String,
}

#[derive(Deserialize)]
pub(super) struct Sampler {
    pub input: Whole,
    pub output: Whole,
    pub interpolation: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<Whole>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Box<Sparse>>,
    #[serde(skip)]
    pub packed: Option<Packed>,
}

/// Where an accessor's numbers are in a Draco stream.
#[derive(Clone, Copy)]
pub(super) struct Packed {
    pub view: Whole,
    /// None for the indices.
    pub attribute: Option<Whole>,
    /// The number of points or of corners that the stream should have, whichever is greater.
    pub most: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: Whole,
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: Whole,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: Whole,
    pub byte_offset: Whole,
    pub component_type: Whole,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: Whole,
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Whole,
    pub extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub buffer: Whole,
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Whole,
    pub count: Whole,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Buffer {
    pub uri: Option<String>,
    pub byte_length: Option<f64>,
}
