//! Parses the JSON document of a .glb or .gltf file, and checks its version, size and required extensions.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::schema::{Document, Materials};
use crate::model::limits::{MAX_PARTS, check_limit};
use crate::model::{LoadError, Location};
use crate::text::quoted;

const SUPPORTED_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];

/// Extensions that do not affect the geometry, and so can be ignored even if a file requires them.
const IGNORED_EXTENSIONS: &[&str] = &[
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

/// A mesh often has several primitives, so there may be more of them than parts. A higher limit costs memory.
const MAX_PRIMITIVES: u64 = 2 * MAX_PARTS;
/// A primitive usually has several accessors, each with a buffer view, so the limit on both is higher again.
const MAX_ACCESSORS: u64 = 4 * MAX_PARTS;
/// A JSON error may quote a value of any length from the file, so it is cut to fit a few lines of a terminal.
const MAX_MESSAGE_CHARS: usize = 200;

/// The byte offset of the version in a GLB header.
const GLB_VERSION_OFFSET: usize = 4;
/// The byte offset of the file's total length in a GLB header.
const GLB_LENGTH_OFFSET: usize = 8;
const GLB_HEADER_BYTES: usize = 12;
/// A chunk begins with its length and its type, which take four bytes each.
const CHUNK_HEADER_BYTES: usize = 8;

/// Returns the document and, for a .glb file, its binary chunk.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), LoadError> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let (text, ..) = encoding_rs::UTF_8.decode(json);
    // Some writers pad the JSON with zeros, although the specification requires spaces.
    let text = text.trim_end_matches('\0');
    check_version(parse(text)?)?;
    // A parsed object takes a hundred times the memory of an empty `{}`, so if the file may have too many objects, they
    // are counted before they are parsed.
    if memchr::memchr_iter(b'{', text.as_bytes()).count() as u64 > MAX_PARTS {
        check_lengths(parse(text)?)?;
    }
    let mut document: Document = parse(text)?;
    if text.contains("baseColorFactor") {
        document.materials = parse::<Materials>(text).unwrap_or_default().materials;
    }
    for name in &document.extensions_required {
        if !SUPPORTED_EXTENSIONS.iter().chain(IGNORED_EXTENSIONS).any(|known| known == name) {
            return Err(LoadError::unsupported(format!(
                "the file needs the extension {}, which is not read",
                quoted(name)
            )));
        }
    }
    Ok((document, binary))
}

fn version_one_error() -> LoadError {
    LoadError::unsupported("glTF 1.0 is not read: convert the file to 2.0 with `gltf-pipeline -i in.glb -o out.glb`")
}

/// Returns the JSON chunk of a .glb file, and the binary chunk if there is one.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), LoadError> {
    let slice = |start: usize, length: usize| {
        let cut_off = || LoadError::invalid("the file is cut off").at(Location::Byte(bytes.len() as u64));
        bytes.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(cut_off)
    };
    let read_u32 =
        |offset: usize| slice(offset, 4).map(|word| u32::from_le_bytes([word[0], word[1], word[2], word[3]]) as usize);
    if read_u32(GLB_VERSION_OFFSET)? == 1 {
        return Err(version_one_error());
    }
    let chunk_data = |start: usize| slice(start + CHUNK_HEADER_BYTES, read_u32(start)?);
    let json = chunk_data(GLB_HEADER_BYTES)?;
    let second_chunk = GLB_HEADER_BYTES + CHUNK_HEADER_BYTES + json.len();
    let has_binary = second_chunk < read_u32(GLB_LENGTH_OFFSET)? && slice(second_chunk + 4, 4)? == b"BIN\0";
    let binary = if has_binary { Some(chunk_data(second_chunk)?) } else { None };
    Ok((json, binary))
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, LoadError> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = if error.is_eof() {
            "the file is cut off"
        } else {
            message.rsplit_once(" at line ").map_or(&*message, |(cause, _location)| cause)
        };
        let cause = format!("column {}: {cause:.MAX_MESSAGE_CHARS$}", error.column());
        LoadError::invalid(cause).at(Location::Line(error.line() as u64))
    })
}

/// The fields that identify the glTF version. They can be parsed from a file of any version.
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
        Some("0" | "1") => Err(version_one_error()),
        // glTF 1.0 refers to a scene by name, and 2.0 by index.
        _ if scene.is_string() => Err(version_one_error()),
        _ => Err(LoadError::unsupported(format!("this is not glTF 2.0: its asset.version is {}", quoted(version)))),
    }
}

/// A list whose items are counted but not stored, so that it takes no memory.
type CountedList = Vec<IgnoredAny>;

/// The lengths of the document's lists.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Lengths {
    nodes: CountedList,
    meshes: Vec<MeshLengths>,
    scenes: CountedList,
    animations: CountedList,
    accessors: CountedList,
    buffer_views: CountedList,
    buffers: CountedList,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MeshLengths {
    primitives: CountedList,
}

fn check_lengths(lists: Lengths) -> Result<(), LoadError> {
    let primitives = lists.meshes.iter().map(|mesh| mesh.primitives.len()).sum();
    let check = |length: usize, limit, what| check_limit(length as u64, limit, what);
    check(lists.nodes.len(), MAX_PARTS, "nodes")?;
    check(lists.meshes.len(), MAX_PARTS, "meshes")?;
    check(lists.scenes.len(), MAX_PARTS, "scenes")?;
    check(lists.animations.len(), MAX_PARTS, "animations")?;
    check(lists.buffers.len(), MAX_PARTS, "buffers")?;
    check(primitives, MAX_PRIMITIVES, "primitives")?;
    check(lists.accessors.len(), MAX_ACCESSORS, "accessors")?;
    check(lists.buffer_views.len(), MAX_ACCESSORS, "buffer views")
}
