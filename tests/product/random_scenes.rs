//! Random valid scenes, drawn with every overlay.

use proptest::prelude::*;
use proptest::sample::select;
use wirebird::{Axis, LineStyle, MeshBuilder, Model, ModelBuilder, Resolution, Section, Transform, Viewer};

use crate::support::meshes::Shape;
use crate::support::picture::braille_dots;
use crate::support::samples::block;
use crate::support::{seeded, text};

const STYLES: [LineStyle; 5] =
    [LineStyle::Auto, LineStyle::Wire, LineStyle::Hidden, LineStyle::Outline, LineStyle::Solid];

#[derive(Clone, Copy, Debug)]
enum Geometry {
    Triangle,
    Box,
    OpenBox,
    InvertedBox,
    OpenRing,
    Lines,
    Points,
}

#[derive(Clone, Debug)]
struct Node {
    geometry: Geometry,
    mesh_size: f64,
    scale: [f64; 3],
    degrees: f64,
    offset: [f64; 3],
    /// It has no parent unless this is the index of an earlier node.
    parent: usize,
}

fn node() -> impl Strategy<Value = Node> {
    use Geometry::*;
    let geometry = select(&[Triangle, Box, OpenBox, InvertedBox, OpenRing, Lines, Points][..]);
    let factor = || select(&[1.0, 1.0, 1.0, -1.0, 0.0, 1e-9, 1e-3, -100.0, 1e8][..]);
    let scale = prop_oneof![factor().prop_map(|factor| [factor; 3]), [factor(), factor(), factor()]];
    let distance = || select(&[0.0, 0.0, 0.0, 1.0, -1.0, 1e7][..]);
    let mesh_size = select(&[1.0, 1.0, -100.0, 1e-6, 1e6][..]);
    (geometry, mesh_size, scale, select(&[0.0, 0.0, 90.0, 37.0][..]), [distance(), distance(), distance()], 0..6usize)
        .prop_map(|(geometry, mesh_size, scale, degrees, offset, parent)| Node {
            geometry,
            mesh_size,
            scale,
            degrees,
            offset,
            parent,
        })
}

fn mesh(node: &Node) -> MeshBuilder {
    let mut shape = block([0.0; 3], [1.0; 3]);
    match node.geometry {
        Geometry::Triangle => shape.faces = vec![vec![0, 1, 2]],
        Geometry::Box => {}
        Geometry::OpenBox => shape.faces.truncate(5),
        Geometry::InvertedBox => {
            shape.faces = shape.faces.into_iter().map(|face| face.into_iter().rev().collect()).collect()
        }
        Geometry::OpenRing => {
            shape = Shape::torus(8, 5, 0.4);
            shape.faces.truncate(30);
        }
        Geometry::Lines | Geometry::Points => shape.faces.clear(),
    }
    let mut mesh = MeshBuilder::new();
    for point in &shape.points {
        mesh.add_vertex(point.map(|along| along * node.mesh_size));
    }
    for face in &shape.faces {
        mesh.add_polygon(face);
    }
    if let Geometry::Lines = node.geometry {
        mesh.add_line(&[0, 1, 3, 7]);
    }
    mesh
}

/// Each node is a part whose name is its index.
fn model(nodes: &[Node]) -> Model {
    let mut builder = ModelBuilder::new("random");
    let mut parts = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let part = builder.add_part(index.to_string());
        let mesh = builder.add_mesh(mesh(node)).unwrap();
        builder.attach(part, mesh);
        let rotation = Transform::rotation([1.0, 2.0, 0.0], node.degrees);
        builder
            .set_transform(part, Transform::scale(node.scale).then(rotation).then(Transform::translation(node.offset)));
        if let Some(&parent) = parts.get(node.parent) {
            builder.set_parent(part, parent);
        }
        parts.push(part);
    }
    builder.build().unwrap()
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { max_shrink_iters: 64, ..seeded(48) })]

    #[test]
    fn any_scene_is_drawn_in_every_style_with_every_overlay(
        nodes in prop::collection::vec(node(), 2..6),
        axis in select(&[Axis::X, Axis::Y, Axis::Z][..]),
        picked in 0..6usize,
    ) {
        let name = (picked % nodes.len()).to_string();
        let mut viewer = Viewer::new(model(&nodes));
        let part = viewer.model().part(&name);
        viewer.set_resolution(Resolution::Fixed(80, 64));
        viewer.set_defects(true);
        viewer.set_dimensions(true);
        viewer.set_bones(true);
        viewer.choose_part(part);
        // A section or a lone part hides most of the scene, so the other overlays are also drawn without them.
        for (section, only) in [(None, &[][..]), (Some(Section::new(axis)), &[]), (Some(Section::new(axis)), &[&*name])] {
            viewer.set_section(section);
            viewer.set_only(only);
            for style in STYLES {
                viewer.set_line_style(style);
                viewer.bitmap();
            }
            let first = viewer.bitmap().clone();
            prop_assert!(first == *viewer.bitmap(), "the same frame was drawn differently");
        }
    }
}

#[test]
fn open_triangles_of_different_sizes_that_share_a_vertex_are_marked() {
    let [plain, marked] = ["", "--defects"]
        .map(|flag| braille_dots(&text(&format!("render tests/data/cases/costly/defects-panic.gltf {flag}"))));
    assert!(marked.len() > plain.len());
}
