//! From the bytes of a .glb or .gltf file to its document, if that is of a kind that can be read.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema::Document;
use crate::model::{LoadError, Place};
use crate::text::quoted;

/// A required extension is harmless if its name has one of these words: it is either read, or bears on looks alone.
const HARMLESS: [&str; 14] = [
    "meshopt",
    "quantization",
    "gpu_instancing",
    "animation_pointer",
    "material",
    "texture",
    "technique",
    "image",
    "light",
    "audio",
    "metadata",
    "xmp",
    "visibility",
    "_rtc",
];

/// The document, and a .glb's binary chunk.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), LoadError> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let (text, ..) = encoding_rs::UTF_8.decode(json);
    // Some writers pad with zeros, where spaces are due.
    let text = text.trim_end_matches('\0');
    check_version(parse(text)?)?;
    let document: Document = parse(text)?;
    for name in &document.extensions_required {
        if name.contains("draco") {
            return Err(draco());
        }
        if !HARMLESS.iter().any(|word| name.to_lowercase().contains(word)) {
            return Err(LoadError::unsupported(format!(
                "the file needs the extension {}, which is not read",
                quoted(name)
            )));
        }
    }
    Ok((document, binary))
}

pub(super) fn draco() -> LoadError {
    LoadError::unsupported(
        "Draco compression is not read: convert the file with `gltf-transform copy in.glb out.glb`, or export it again without",
    )
}

fn version_one() -> LoadError {
    LoadError::unsupported("glTF 1.0 is not read: convert the file to 2.0 with `gltf-pipeline -i in.glb -o out.glb`")
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), LoadError> {
    let slice = |start: usize, length: usize| {
        let cut_off = || LoadError::invalid("the file is cut off").at(Place::Byte(bytes.len() as u64));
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
        LoadError::invalid(format!("column {}: {cause:.200}", error.column())).at(Place::Line(error.line() as u64))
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
