//! From the bytes of a .glb or .gltf file to its document, if that is of a kind that can be read.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::schema::Document;
use crate::model::limits::{MAX_PARTS, check_limit};
use crate::model::{LoadError, Location};
use crate::text::quoted;

const READ: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];

/// Extensions that a file may require, and that change nothing of its shape.
const HARMLESS: &[&str] = &[
    "CESIUM_RTC",
    "EXT_lights_ies",
    "EXT_lights_image_based",
    "EXT_mesh_features",
    "EXT_structural_metadata",
    "EXT_texture_astc",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_audio",
    "KHR_audio_emitter",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_common",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_materials_volume_scatter",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_techniques_webgl",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
];

/// The document, and a .glb's binary chunk.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), LoadError> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let (text, ..) = encoding_rs::UTF_8.decode(json);
    // Some writers pad with zeros, where spaces are due.
    let text = text.trim_end_matches('\0');
    check_version(parse(text)?)?;
    // Each item takes a hundred times the memory of its `{}`, so a file that may have too many is counted first.
    if memchr::memchr_iter(b'{', text.as_bytes()).count() as u64 > MAX_PARTS {
        check_lengths(parse(text)?)?;
    }
    let document: Document = parse(text)?;
    for name in &document.extensions_required {
        if !READ.iter().chain(HARMLESS).any(|known| known == name) {
            return Err(LoadError::unsupported(format!(
                "the file needs the extension {}, which is not read",
                quoted(name)
            )));
        }
    }
    Ok((document, binary))
}

fn version_one() -> LoadError {
    LoadError::unsupported("glTF 1.0 is not read: convert the file to 2.0 with `gltf-pipeline -i in.glb -o out.glb`")
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), LoadError> {
    let slice = |start: usize, length: usize| {
        let cut_off = || LoadError::invalid("the file is cut off").at(Location::Byte(bytes.len() as u64));
        bytes.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(cut_off)
    };
    let word = |at: usize| slice(at, 4).map(|word| u32::from_le_bytes([word[0], word[1], word[2], word[3]]) as usize);
    if word(4)? == 1 {
        return Err(version_one());
    }
    let json = slice(20, word(12)?)?;
    let next = 20 + json.len();
    let binary =
        if next < word(8)? && slice(next + 4, 4)? == b"BIN\0" { Some(slice(next + 8, word(next)?)?) } else { None };
    Ok((json, binary))
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, LoadError> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = if error.is_eof() {
            "the file is cut off"
        } else {
            message.rsplit_once(" at line ").map_or(&*message, |cut| cut.0)
        };
        LoadError::invalid(format!("column {}: {cause:.200}", error.column())).at(Location::Line(error.line() as u64))
    })
}

/// All that the versions have in common.
#[derive(Deserialize)]
struct Cover {
    #[serde(default)]
    asset: Value,
    #[serde(default)]
    scene: Value,
}

fn check_version(Cover { asset, scene }: Cover) -> Result<(), LoadError> {
    let version = asset["version"].to_string();
    match version.trim_matches('"').split('.').next() {
        Some("2") => Ok(()),
        Some("0" | "1") => Err(version_one()),
        _ if scene.is_string() => Err(version_one()),
        _ => Err(LoadError::unsupported(format!("this is not glTF 2.0: its asset.version is {}", quoted(version)))),
    }
}

/// A list that has a length, and takes no memory.
type Tally = Vec<IgnoredAny>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Lengths {
    nodes: Tally,
    meshes: Vec<MeshLengths>,
    scenes: Tally,
    animations: Tally,
    accessors: Tally,
    buffer_views: Tally,
    buffers: Tally,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MeshLengths {
    primitives: Tally,
}

fn check_lengths(lists: Lengths) -> Result<(), LoadError> {
    let primitives = lists.meshes.iter().map(|mesh| mesh.primitives.len()).sum();
    [
        (lists.nodes.len(), MAX_PARTS, "nodes"),
        (lists.meshes.len(), MAX_PARTS, "meshes"),
        (lists.scenes.len(), MAX_PARTS, "scenes"),
        (lists.animations.len(), MAX_PARTS, "animations"),
        (lists.buffers.len(), MAX_PARTS, "buffers"),
        (primitives, 2 * MAX_PARTS, "primitives"),
        (lists.accessors.len(), 4 * MAX_PARTS, "accessors"),
        (lists.buffer_views.len(), 4 * MAX_PARTS, "buffer views"),
    ]
    .into_iter()
    .try_for_each(|(length, most, things)| check_limit(length as u64, most, things))
}
