//! Small models and spellings that several test modules use.

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::json;
use wirebird::{MeshBuilder, Model, ModelBuilder};

use super::gltf::Gltf;
use super::meshes::Shape;

pub const CHAIN: &str = "\
HIERARCHY
ROOT rig:Root
{
  OFFSET 7 7 7
  CHANNELS 5 Xposition Yposition Zposition Zrotation Xrotation
  JOINT upper arm é
  {
    OFFSET 0 2 0
    CHANNELS 2 Yposition Yrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.5
0 0 0 0 0 2 0
0 0 0 90 90 2 0
10 0 0 0 0 3 90
";

/// Wound outward, from `low` to `high`.
pub fn block(low: [f64; 3], high: [f64; 3]) -> Shape {
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]].map(Vec::from).into();
    Shape { faces, ..Shape::cube() }
        .moved(|at| [0, 1, 2].map(|axis| if at[axis] < 0.0 { low[axis] } else { high[axis] }))
}

/// A bar from x = -1 to 3, whose far end follows a joint at x = 1 and whose middle half does. It bends up, and swells.
pub fn arm() -> Gltf {
    let bar = Shape::wrapped(3, 4, |u, v| [(u * 0.955).round() - 1.0, 0.5 * v.cos(), 0.5 * v.sin()]);
    let mut gltf = Gltf::of(&Shape { faces: bar.faces[..8].into(), ..bar });
    let joints = gltf.accessor("VEC4", 5121, 12, &[0, 1, 0, 0].repeat(12));
    let weights = gltf.floats("VEC4", &[0.0, 0.5, 1.0].map(|far| [1.0 - far, far, 0.0, 0.0].repeat(4)).concat());
    let swelling = gltf.floats("VEC3", &[[0.0, 0.0, 0.0].repeat(11), vec![0.0, 0.0, -2.0]].concat());
    let unbind = |x: f32| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -x, 0.0, 0.0, 1.0];
    let matrices = gltf.floats("MAT4", &[unbind(0.0), unbind(1.0)].concat());
    let primitive = &mut gltf.json["meshes"][0]["primitives"][0];
    (primitive["attributes"]["JOINTS_0"], primitive["attributes"]["WEIGHTS_0"]) = (joints.into(), weights.into());
    primitive["targets"] = json!([{"POSITION": swelling}]);
    // A skinned mesh's own transform counts for nothing.
    gltf.json["nodes"] =
        json!([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"children": [2]}, {"translation": [1, 0, 0]}]);
    gltf.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": matrices}]);
    gltf.animate(2, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]);
    gltf.animate(0, "weights", "LINEAR", &[0.0, 1.0]);
    gltf
}

/// The same text as other editors and systems save it.
pub fn variants(text: &str) -> Vec<Vec<u8>> {
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let tabs = if text.contains('\t') { text.into() } else { text.replace(' ', "\t") };
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let [spaced, old_mac] = [" \n\n", "\r"].map(|end| text.replace('\n', end));
    let texts = [text.into(), windows, tabs, text.to_uppercase(), text.to_lowercase(), spaced, old_mac];
    texts.into_iter().map(String::into_bytes).chain([utf16]).collect()
}

pub fn mesh_of(shape: &Shape) -> MeshBuilder {
    let mut mesh = MeshBuilder::new();
    shape.points.iter().for_each(|&point| _ = mesh.add_vertex(point));
    shape.faces.iter().for_each(|face| mesh.add_polygon(face));
    mesh
}

pub fn model_of(shape: &Shape) -> Model {
    let mut builder = ModelBuilder::new("shape");
    let (mesh, part) = (builder.add_mesh(mesh_of(shape)).unwrap(), builder.add_part("all"));
    builder.attach(part, mesh);
    builder.build().unwrap()
}
