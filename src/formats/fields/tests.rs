//! Tests which values the readers keep. The summaries are tested through `info`.

use crate::formats::{LoadOptions, Progress};
use crate::mesh::Value;
use crate::model::{FieldRequest, Model};

fn load(name: &str, text: &str, field: FieldRequest) -> Model {
    let options = LoadOptions { field, ..LoadOptions::default() };
    Model::from_reader(text.as_bytes(), name, &options, &Progress::default()).unwrap()
}

fn named(name: &str) -> FieldRequest {
    FieldRequest::Named(name.into())
}

/// The kept values from the least x to the greatest.
fn values(model: &Model) -> Vec<Value> {
    let shape = &model.instances[0].shape;
    let mesh = &shape.with_seams.as_ref().unwrap_or(shape).mesh;
    let mut pairs: Vec<_> = mesh.vertices.iter().map(|vertex| vertex.x).zip(mesh.values.iter().copied()).collect();
    pairs.sort_unstable();
    pairs.into_iter().map(|(_, value)| value).collect()
}

fn numbers(model: &Model) -> Vec<f64> {
    values(model).into_iter().map(|value| model.metadata.fields.number(value)).collect()
}

#[test]
fn colours_are_kept_automatically_only_if_they_vary() {
    let varied = "x,y,z,r,g,b\n0,0,0,1,0,1\n1,0,0,200,100,0\n";
    assert_eq!(values(&load("a.csv", varied, FieldRequest::Auto)), [[1, 0, 1], [200, 100, 0]].map(Value::of_color));
    assert_eq!(values(&load("a.csv", varied, FieldRequest::None)), []);
    let grey = load("a.csv", "x,y,z,r,g,b\n0,0,0,9,9,9\n1,0,0,9,9,9\n", FieldRequest::Auto);
    assert_eq!((values(&grey), grey.metadata.fields.kept), (vec![], None));
}

#[test]
fn large_numbers_keep_their_detail_and_a_marker_costs_small_ones_none() {
    let table = "x,y,z,Time,t\n0,0,0,1700000000.25,-99999999\n1,0,0,1700000001.5,0.125\n";
    assert_eq!(numbers(&load("a.csv", table, named("time"))), [1_700_000_000.25, 1_700_000_001.5]);
    assert_eq!(numbers(&load("a.csv", table, named("t")))[1], 0.125);
}

#[test]
fn each_face_keeps_its_own_value() {
    let ply = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
        element face 2\nproperty list uchar int vertex_indices\nproperty float stress\nend_header\n\
        0 0 0\n1 1 0\n2 -1 0\n3 0 0\n3 0 2 1 5\n3 1 2 3 7\n";
    let model = load("a.ply", ply, named("stress"));
    assert_eq!(numbers(&model), [5.0, 5.0, 7.0, 5.0, 7.0, 7.0]);
    assert_eq!(model.counts().vertices, 4);
}

#[test]
fn faint_splats_are_left_out_of_a_coloured_picture() {
    let properties =
        ["x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2", "opacity"].map(|it| format!("property float {it}\n"));
    let rows = "0 0 0 9 -9 0 3\n1 0 0 9 9 9 -6\n2 0 0 -9 1 9 0\n";
    let ply = format!("ply\nformat ascii 1.0\nelement vertex 3\n{}end_header\n{rows}", properties.concat());
    assert_eq!(values(&load("a.ply", &ply, FieldRequest::Auto)), [[255, 0, 128], [0, 199, 255]].map(Value::of_color));
    assert_eq!(load("a.ply", &ply, FieldRequest::None).counts().points, 3);
}
