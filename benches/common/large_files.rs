//! Writers of large files, which stream them so that they need not fit in memory.

use std::f64::consts::TAU;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use super::support::Folder;
use super::support::meshes::Shape;

fn create(folder: &Folder, name: &str) -> (PathBuf, BufWriter<File>) {
    (folder.path(name), BufWriter::new(File::create(folder.path(name)).unwrap()))
}

/// A binary PLY file of points and triangles. If it `has_colors`, they follow the position.
fn ply(
    (path, mut out): (PathBuf, BufWriter<File>),
    (count, points): (u64, impl Iterator<Item = [f64; 3]>),
    triangles: &[[u32; 3]],
    has_colors: bool,
) -> PathBuf {
    let colors = if has_colors { "property uchar red\nproperty uchar green\nproperty uchar blue\n" } else { "" };
    write!(
        out,
        "ply\nformat binary_little_endian 1.0\nelement vertex {count}\n\
         property float x\nproperty float y\nproperty float z\n{colors}\
         element face {}\nproperty list uchar int vertex_indices\nend_header\n",
        triangles.len()
    )
    .unwrap();
    for point in points {
        out.write_all(point.map(|along| (along as f32).to_le_bytes()).as_flattened()).unwrap();
        if has_colors {
            out.write_all(&point.map(|along| (128.0 + 90.0 * along) as u8)).unwrap();
        }
    }
    for triangle in triangles {
        out.write_all(&[3]).unwrap();
        out.write_all(triangle.map(u32::to_le_bytes).as_flattened()).unwrap();
    }
    path
}

/// Points on a torus, in no order.
pub fn cloud(folder: &Folder, count: u64, has_colors: bool) -> PathBuf {
    let mut state = 1991u64;
    let mut random_angle = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (TAU * (state >> 11) as f64 / (1u64 << 53) as f64).sin_cos()
    };
    let points = (0..count).map(|_| {
        let ((sin, cos), (rise, out)) = (random_angle(), random_angle());
        [(1.0 + 0.4 * out) * cos, (1.0 + 0.4 * out) * sin, 0.4 * rise]
    });
    ply(create(folder, &format!("cloud-{count}-{has_colors}.ply")), (count, points), &[], has_colors)
}

pub fn colored_mesh(folder: &Folder, shape: &Shape) -> PathBuf {
    let points = (shape.points.len() as u64, shape.points.iter().copied());
    ply(create(folder, "colored.ply"), points, &Vec::from_iter(shape.triangles()), true)
}

/// About 100 MB of G-code, which prints a fluted vase with six walls.
pub fn gcode(folder: &Folder) -> PathBuf {
    const LAYERS: u32 = 600;
    const MOVES_PER_WALL: u32 = 1000;
    let (path, mut out) = create(folder, "vase.gcode");
    writeln!(out, "G21\nG90\nM83\nG28").unwrap();
    for layer in 1..=LAYERS {
        let z = 0.2 * f64::from(layer);
        writeln!(out, ";LAYER_CHANGE\nG1 Z{z:.1} F720\n;TYPE:Perimeter").unwrap();
        for (wall, step) in (0..6).flat_map(|wall| (0..=MOVES_PER_WALL).map(move |step| (wall, step))) {
            let angle = TAU * f64::from(step) / f64::from(MOVES_PER_WALL);
            let radius = 50.0 + 15.0 * (z / 20.0).sin() + 4.0 * (7.0 * angle).sin() - 0.45 * f64::from(wall);
            let [x, y] = [angle.cos(), angle.sin()].map(|along| 175.0 + radius * along);
            writeln!(out, "G1 X{x:.3} Y{y:.3} {}", if step == 0 { "F9000" } else { "E.01068" }).unwrap();
        }
    }
    path
}

/// A robot of five limbs, whose links are each a mesh of their own. Joint `jN` moves link N, from 1.
pub fn robot(folder: &Folder, links: u32, triangles_per_link: u32) -> PathBuf {
    let (path, mut out) = create(folder, "robot.urdf");
    writeln!(out, "<robot name='limbs'>").unwrap();
    for link in 0..links {
        let size = 0.035 + 0.0001 * f64::from(link);
        let shape = super::torus(triangles_per_link).moved(|point| point.map(|along| along * size));
        folder.write(&format!("{link}.stl"), shape.binary_stl());
        writeln!(out, "<link name='{link}'><visual><geometry><mesh filename='{link}.stl'/></geometry></visual></link>")
            .unwrap();
        if link > 0 {
            let rpy = if link <= 5 { format!("0 1.1 {}", TAU * f64::from(link) / 5.0) } else { "0 0 0".into() };
            writeln!(
                out,
                "<joint name='j{link}' type='revolute'><parent link='{}'/><child link='{link}'/>\
                 <origin xyz='0 0 0.1' rpy='{rpy}'/><axis xyz='{} {} 0'/><limit lower='-0.5' upper='0.5'/></joint>",
                link.saturating_sub(5),
                link % 2,
                1 - link % 2
            )
            .unwrap();
        }
    }
    writeln!(out, "</robot>").unwrap();
    path
}
