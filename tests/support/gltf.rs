//! glTF files made to order.

use serde_json::{Value, json};

use super::meshes::Shape;

pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self { json: json!({"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}), buffer: Vec::new() }
    }

    /// One node with one mesh.
    pub fn of(shape: &Shape) -> Self {
        let mut gltf = Self::new();
        let positions =
            gltf.floats("VEC3", &Vec::from_iter(shape.points.as_flattened().iter().map(|&value| value as f32)));
        let corners = Vec::from_iter(shape.triangles().flatten().flat_map(u32::to_le_bytes));
        let indices = gltf.accessor("SCALAR", 5125, corners.len() / 4, &corners);
        gltf.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": positions}, "indices": indices}]}]);
        gltf.json["nodes"] = json!([{"mesh": 0}]);
        gltf
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, shape: &str, component_type: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": shape, "componentType": component_type, "count": count}),
        )
    }

    pub fn floats(&mut self, shape: &str, numbers: &[f32]) -> usize {
        let width =
            [("SCALAR", 1), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)].iter().find(|known| known.0 == shape).unwrap().1;
        self.accessor(
            shape,
            5126,
            numbers.len() / width,
            &Vec::from_iter(numbers.iter().flat_map(|value| value.to_le_bytes())),
        )
    }

    /// Adds a channel to the first animation, with keys at 0 s and 2 s.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, values: &[f32]) {
        let shape = [("rotation", "VEC4"), ("weights", "SCALAR")]
            .iter()
            .find(|known| known.0 == path)
            .map_or("VEC3", |known| known.1);
        let sampler = json!({"input": self.floats("SCALAR", &[0.0, 2.0]), "output": self.floats(shape, values), "interpolation": interpolation});
        if self.json["animations"].is_null() {
            self.json["animations"] = json!([{"name": "Wave", "channels": [], "samplers": []}]);
        }
        let animation = &mut self.json["animations"][0];
        let channel =
            json!({"sampler": animation["samplers"].as_array().unwrap().len(), "target": {"node": node, "path": path}});
        animation["samplers"].as_array_mut().unwrap().push(sampler);
        animation["channels"].as_array_mut().unwrap().push(channel);
    }

    /// The JSON, with the buffer at `uri`.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"uri": uri, "byteLength": self.buffer.len()}]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}
