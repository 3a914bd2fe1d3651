//! One model in each of many formats, to show how loading grows with size.

use std::f64::consts::TAU;
use std::fmt::Write;

use super::support::clouds::{LAS_STEP, Packing, las, npy, pcd};
use super::support::meshes::Shape;
use super::support::packing::{archive, draco, gzipped};
use super::torus;

/// What LASzip uses unless told otherwise.
const LAZ_CHUNK: u32 = 50_000;

/// An extension and the bytes of each file: a torus of about `size` triangles, or `size` points on one.
pub fn files(size: u32) -> Vec<(&'static str, Vec<u8>)> {
    let (mesh, cloud) = (torus(size), cloud(size));
    let count = cloud.points.len();
    let floats = Vec::from_iter(cloud.points.as_flattened().iter().flat_map(|&value| (value as f32).to_le_bytes()));
    let steps = Vec::from_iter(cloud.points.iter().map(|point| point.map(|value| (value / LAS_STEP) as i32)));
    vec![
        ("3mf", three_mf(&mesh)),
        ("dae", collada(&mesh).into()),
        ("off", mesh.off().into()),
        ("obj.gz", gzipped(mesh.obj().as_bytes())),
        ("draco.glb", draco(&[mesh]).glb()),
        ("xyz", lines(&cloud).into()),
        ("pcd", pcd("FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1", count, "binary", &floats)),
        ("npy", npy("'<f4'", "False", &format!("{count}, 3"), &floats)),
        ("las", las(&steps, 0, Packing::None)),
        ("laz", las(&steps, 6, Packing::Chunks(LAZ_CHUNK))),
    ]
}

/// In no order, and so large that the steps of LAS keep the points apart.
fn cloud(count: u32) -> Shape {
    Shape::cloud(count, |[u, v, _]| {
        let ((sin, cos), (rise, out)) = ((TAU * u).sin_cos(), (TAU * v).sin_cos());
        [(100.0 + 40.0 * out) * cos, (100.0 + 40.0 * out) * sin, 40.0 * rise]
    })
}

/// A line for each point.
fn lines(shape: &Shape) -> String {
    let mut text = String::new();
    shape.points.iter().for_each(|[x, y, z]| writeln!(text, "{x:.6} {y:.6} {z:.6}").unwrap());
    text
}

fn three_mf(shape: &Shape) -> Vec<u8> {
    let mut text = String::from("<model><resources><object id='1'><mesh><vertices>\n");
    shape.points.iter().for_each(|[x, y, z]| writeln!(text, "<vertex x='{x:.6}' y='{y:.6}' z='{z:.6}'/>").unwrap());
    text += "</vertices><triangles>\n";
    shape.triangles().for_each(|[a, b, c]| writeln!(text, "<triangle v1='{a}' v2='{b}' v3='{c}'/>").unwrap());
    text += "</triangles></mesh></object></resources><build><item objectid='1'/></build></model>";
    archive(&[("3D/3dmodel.model", text.as_bytes())])
}

fn collada(shape: &Shape) -> String {
    let (positions, count) = (lines(shape), shape.points.len());
    let corners = String::from_iter(shape.triangles().map(|[a, b, c]| format!("{a} {b} {c}\n")));
    format!(
        "<COLLADA><library_geometries><geometry id='g'><mesh>
<source id='s'><float_array id='a'>{positions}</float_array>
<technique_common><accessor source='#a' count='{count}' stride='3'/></technique_common></source>
<vertices id='v'><input semantic='POSITION' source='#s'/></vertices>
<triangles><input semantic='VERTEX' source='#v' offset='0'/><p>{corners}</p></triangles>
</mesh></geometry></library_geometries></COLLADA>"
    )
}
