//! Meshes made to order, and writers for them, from the formats' own descriptions.

use std::f64::consts::TAU;
use std::fmt::Write;

#[derive(Clone, Default)]
pub struct Shape {
    pub points: Vec<[f64; 3]>,
    pub faces: Vec<Vec<u32>>,
}

impl Shape {
    /// From -1 to 1. Its faces are wound at random.
    pub fn cube() -> Self {
        let points = (0..8).map(|at| [1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 })).collect();
        let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
        Self { points, faces: faces.map(Vec::from).into() }
    }

    /// Quads over two parameters that each go round once, from 0 to tau.
    pub fn wrapped(around: u32, across: u32, place: impl Fn(f64, f64) -> [f64; 3]) -> Self {
        let steps = || (0..around).flat_map(|u| (0..across).map(move |v| (u, v)));
        let angle = |step: u32, count: u32| TAU * f64::from(step) / f64::from(count);
        let quad =
            |(u, v)| [(u, v), (u + 1, v), (u + 1, v + 1), (u, v + 1)].map(|(u, v)| u % around * across + v % across);
        Self {
            points: steps().map(|(u, v)| place(angle(u, around), angle(v, across))).collect(),
            faces: steps().map(|step| quad(step).into()).collect(),
        }
    }

    /// A ring of radius 1 about the y axis, made of a tube of radius `tube`.
    pub fn torus(around: u32, across: u32, tube: f64) -> Self {
        Self::wrapped(around, across, |u, v| {
            let reach = 1.0 + tube * v.cos();
            [reach * u.cos(), tube * v.sin(), reach * u.sin()]
        })
    }

    /// About the origin, with its radius at each height from -1 to 1.
    pub fn ball(steps: u32, radius: impl Fn(f64) -> f64) -> Self {
        let mut ball = Self::wrapped(2 * steps, steps + 1, |u, v| {
            let (sin, cos) = (v / 2.0 * f64::from(steps + 1) / f64::from(steps)).sin_cos();
            [sin * u.cos(), cos, sin * u.sin()].map(|along| along * radius(cos))
        });
        ball.faces.retain(|face| face[0] % (steps + 1) != steps);
        ball
    }

    /// Points with no faces. `place` is given three numbers from 0 to 1 that are as good as random.
    pub fn cloud(count: u32, place: impl Fn([f64; 3]) -> [f64; 3]) -> Self {
        let mut state = 1991u64;
        let mut random = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 11) as f64 / (1u64 << 53) as f64
        };
        Self { points: (0..count).map(|_| place([random(), random(), random()])).collect(), faces: Vec::new() }
    }

    pub fn moved(mut self, place: impl Fn([f64; 3]) -> [f64; 3]) -> Self {
        self.points.iter_mut().for_each(|point| *point = place(*point));
        self
    }

    pub fn and(mut self, other: Self) -> Self {
        let first = self.points.len() as u32;
        self.faces.extend(other.faces.iter().map(|face| face.iter().map(|corner| first + corner).collect()));
        self.points.extend(other.points);
        self
    }

    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.faces.iter().flat_map(|face| face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]))
    }

    fn as_text(&self, mut text: String, [vertex, face]: [&str; 2], first: u32) -> String {
        for [x, y, z] in &self.points {
            writeln!(text, "{vertex}{x:.6} {y:.6} {z:.6}").unwrap();
        }
        for corners in &self.faces {
            if face.is_empty() { write!(text, "{}", corners.len()) } else { write!(text, "{face}") }.unwrap();
            corners.iter().for_each(|corner| write!(text, " {}", corner + first).unwrap());
            text.push('\n');
        }
        text
    }

    pub fn obj(&self) -> String {
        self.as_text(String::new(), ["v ", "f"], 1)
    }

    pub fn off(&self) -> String {
        self.as_text(format!("OFF\n{} {} 0\n", self.points.len(), self.faces.len()), ["", ""], 0)
    }

    pub fn text_stl(&self) -> String {
        let mut text = "solid shape\n".to_owned();
        for triangle in self.triangles() {
            text += "facet normal 0 0 0\n outer loop\n";
            for [x, y, z] in triangle.map(|corner| self.points[corner as usize]) {
                writeln!(text, "  vertex {x:e} {y:e} {z:e}").unwrap();
            }
            text += " endloop\nendfacet\n";
        }
        text + "endsolid shape\n"
    }

    /// Its header begins with `solid`, as many do.
    pub fn binary_stl(&self) -> Vec<u8> {
        let mut bytes = format!("{:80}", "solid shape").into_bytes();
        bytes.extend((self.triangles().count() as u32).to_le_bytes());
        for triangle in self.triangles() {
            bytes.extend([0; 12]);
            let corners = triangle.map(|corner| self.points[corner as usize]);
            bytes.extend(corners.as_flattened().iter().flat_map(|&value| (value as f32).to_le_bytes()));
            bytes.extend([0; 2]);
        }
        bytes
    }

    fn ply_header(&self, format: &str) -> String {
        format!(
            "ply\nformat {format} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n\
             element face {}\nproperty list uchar int vertex_indices\nend_header\n",
            self.points.len(),
            self.faces.len()
        )
    }

    pub fn text_ply(&self) -> String {
        self.as_text(self.ply_header("ascii"), ["", ""], 0)
    }

    pub fn binary_ply(&self, big_endian: bool) -> Vec<u8> {
        let order = if big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
        let mut bytes =
            self.ply_header(if big_endian { "binary_big_endian" } else { "binary_little_endian" }).into_bytes();
        bytes.extend(self.points.as_flattened().iter().flat_map(|&value| order((value as f32).to_bits())));
        for face in &self.faces {
            bytes.push(face.len() as u8);
            bytes.extend(face.iter().flat_map(|&corner| order(corner)));
        }
        bytes
    }

    /// A file name and its content, for each way of saving a mesh.
    pub fn in_every_format(&self) -> Vec<(&'static str, Vec<u8>)> {
        vec![
            ("a.obj", self.obj().into()),
            ("text.stl", self.text_stl().into()),
            ("binary.stl", self.binary_stl()),
            ("text.ply", self.text_ply().into()),
            ("little.ply", self.binary_ply(false)),
            ("big.ply", self.binary_ply(true)),
        ]
    }
}
