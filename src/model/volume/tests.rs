use glam::{DAffine3, DVec3};

use crate::mesh::{Cells, Grid, GridValues, Piece, Value};
use crate::model::{Axis, Field, FieldKind, LoadError, Model, ModelBuilder};
use crate::render::{Role, Section};
use crate::viewer::{ColorBy, Output, Viewer};

fn piece(grid: Grid) -> Piece {
    Piece { grid, values: GridValues::None, is_hidden: Vec::new() }
}

fn build(pieces: Vec<Piece>) -> Result<Model, LoadError> {
    let mut builder = ModelBuilder::new("grid");
    if !pieces[0].values.as_slice().is_empty() {
        builder.metadata.fields.list.push(Field::new("heat", FieldKind::Quantity));
        builder.metadata.fields.kept = Some(0);
    }
    builder.add_grids(pieces)?;
    builder.build()
}

fn unstructured(points: Vec<DVec3>, list: impl IntoIterator<Item = (u8, Vec<u32>)>) -> Grid {
    let mut cells = Cells::default();
    for (cell_type, entries) in list {
        cells.types.push(cell_type);
        cells.connectivity.extend(entries);
        cells.ends.push(cells.connectivity.len() as u32);
    }
    Grid::Unstructured { points, cells }
}

/// A grid of unit cubes with this many points in each direction.
fn lattice(size: [u32; 3], to_world: DAffine3) -> Grid {
    Grid::Rectilinear { coordinates: size.map(|count| (0..count).map(f64::from).collect()), to_world }
}

/// A cube of `side` cells in each direction, as each kind of grid and each type of cell that can fill it.
fn cubes(side: u32) -> Vec<Grid> {
    let voxels = lattice([side + 1; 3], DAffine3::IDENTITY);
    let points: Vec<_> = (0..voxels.point_count() as u32).map(|point| voxels.point(point)).collect();
    let divided = |cell_type: u8, parts: &[&[usize]]| {
        let cells = (0..voxels.cell_count()).flat_map(|cell| {
            let corners = voxels.cell(cell, &mut [0; 8]).entries.to_vec();
            parts.iter().map(move |part| (cell_type, part.iter().map(|&corner| corners[corner]).collect()))
        });
        unstructured(points.clone(), cells)
    };
    vec![
        divided(11, &[&[0, 1, 2, 3, 4, 5, 6, 7]]),
        divided(12, &[&[0, 1, 3, 2, 4, 5, 7, 6]]),
        // Half of these tetrahedra are inside out, and the last hexahedra are wedges that repeat corners.
        divided(10, &[&[0, 1, 3, 7], &[0, 1, 5, 7], &[0, 2, 3, 7], &[0, 2, 6, 7], &[0, 4, 5, 7], &[0, 4, 6, 7]]),
        divided(13, &[&[0, 1, 3, 4, 5, 7], &[0, 2, 3, 4, 6, 7]]),
        divided(12, &[&[0, 1, 3, 3, 4, 5, 7, 7], &[0, 3, 2, 2, 4, 7, 6, 6]]),
        Grid::Curvilinear { size: [side as usize + 1; 3], points: points.clone() },
        lattice([side + 1; 3], DAffine3::IDENTITY),
    ]
}

/// Checks the area, and the volume that the faces enclose, which is right only if all of them are wound outward.
#[track_caller]
fn assert_measures(pieces: Vec<Piece>, area: f64, volume: f64) {
    let model = build(pieces).unwrap();
    let shape = &model.instances[0].shape;
    let mut found = [0.0; 2];
    for triangle in &shape.mesh.elements.triangles {
        let [a, b, c] = triangle.map(|at| shape.to_file.transform_point3(shape.mesh.vertices[at as usize].to_float()));
        found[0] += (b - a).cross(c - a).length() / 2.0;
        found[1] += (a + DVec3::new(0.3, 0.7, 0.0)).dot((b - a).cross(c - a)) / 6.0;
    }
    assert!((found[0] - area).abs() < 1e-5 * area && (found[1] - volume).abs() < 1e-5 * area, "{found:?}");
}

#[test]
fn every_kind_of_grid_shows_only_its_outside() {
    // The larger cube has enough cells for several runs and threads.
    for side in [1, 22] {
        for grid in cubes(side) {
            assert_measures(vec![piece(grid)], 6.0 * f64::from(side).powi(2), f64::from(side).powi(3));
        }
    }
    assert_measures(vec![piece(lattice([3, 4, 5], DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))))], 52.0, 24.0);
}

#[test]
fn single_cells_have_their_areas_and_volumes() {
    let prism = |base: &[[f64; 2]]| -> Vec<DVec3> {
        [0.0, 1.0].into_iter().flat_map(|z| base.iter().map(move |&[x, y]| DVec3::new(x, y, z))).collect()
    };
    let single = |cell_type: u8, points: Vec<DVec3>| {
        let entries = (0..points.len() as u32).collect();
        vec![piece(unstructured(points, [(cell_type, entries)]))]
    };
    let house = prism(&[[0.0, 0.0], [8.0, 0.0], [8.0, 1.0], [4.0, 4.0], [0.0, 1.0]]);
    assert_measures(single(15, house), 60.0, 20.0);
    let hexagon = prism(&[[0.0, 0.0], [4.0, -3.0], [8.0, 0.0], [8.0, 1.0], [4.0, 4.0], [0.0, 1.0]]);
    assert_measures(single(16, hexagon), 86.0, 32.0);
    let mut pyramid = prism(&[[0.0, 0.0], [6.0, 0.0], [6.0, 6.0], [0.0, 6.0]])[..4].to_vec();
    pyramid.push(DVec3::new(3.0, 3.0, 4.0));
    assert_measures(single(14, pyramid.clone()), 96.0, 48.0);
    let mixed_windings = vec![5, 4, 0, 1, 2, 3, 3, 0, 1, 4, 3, 2, 1, 4, 3, 2, 3, 4, 3, 3, 0, 4];
    assert_measures(vec![piece(unstructured(pyramid.clone(), [(42, mixed_windings)]))], 96.0, 48.0);
    pyramid.extend([DVec3::splat(99.0); 8]);
    assert_measures(single(27, pyramid), 96.0, 48.0);
}

#[test]
fn hidden_cells_leave_a_cavity_and_pieces_join() {
    for grid in [0, 6].map(|kind| cubes(3).swap_remove(kind)) {
        assert_measures(vec![Piece { is_hidden: (0..27).map(|cell| cell == 13).collect(), ..piece(grid) }], 60.0, 26.0);
    }
    let beside = lattice([3; 3], DAffine3::from_translation(DVec3::X * 2.0));
    assert_measures(vec![piece(cubes(2).swap_remove(1)), piece(beside)], 40.0, 16.0);
}

#[test]
fn cells_with_their_own_points_show_only_their_outside() {
    for grid in cubes(4) {
        let Grid::Unstructured { points, cells } = grid else { continue };
        let points = cells.connectivity.iter().map(|&point| points[point as usize]).collect();
        let cells = Cells { connectivity: (0..cells.connectivity.len() as u32).collect(), ..cells };
        assert_measures(vec![piece(Grid::Unstructured { points, cells })], 96.0, 64.0);
    }
}

#[test]
fn a_flat_cell_is_left_out_only_if_it_repeats_an_outer_face() {
    let triangles = |flat: &[u32]| {
        let points = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z, DVec3::ONE, DVec3::X];
        let grid = unstructured(points, [(5, flat.to_vec()), (10, vec![0, 1, 2, 3])]);
        build(vec![piece(grid)]).unwrap().counts().triangles
    };
    assert_eq!([[0, 1, 2], [2, 1, 0], [0, 5, 2], [0, 1, 4]].map(|flat| triangles(&flat)), [4, 4, 4, 5]);
}

#[test]
fn structured_grids_may_have_fewer_dimensions() {
    let counts = |size| build(vec![piece(lattice(size, DAffine3::IDENTITY))]).unwrap().counts();
    assert_measures(vec![piece(lattice([4, 3, 1], DAffine3::IDENTITY))], 6.0, 0.0);
    assert_eq!(counts([4, 1, 3]).triangles, 12);
    assert_eq!((counts([1, 5, 1]).edges, counts([1, 5, 1]).triangles), (4, 0));
    assert_eq!(counts([1, 1, 1]).points, 1);
}

#[test]
fn unknown_cells_are_skipped_and_broken_ones_are_refused() {
    let load = |cell_type: u8, entries: &[u32]| {
        let points = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
        build(vec![piece(unstructured(points, [(6, vec![0, 1, 2, 3]), (cell_type, entries.to_vec())]))])
    };
    let model = load(99, &[0, 1]).unwrap();
    assert_eq!((model.counts().triangles, model.warning()), (2, Some("skipped the cells of an unknown type (99)")));
    assert!(load(10, &[0, 1, 2, 4]).unwrap_err().to_string().starts_with("cell 1: index 4 is out of range"));
    assert!(load(10, &[0, 1, 2]).unwrap_err().to_string().contains("too few points"));
    assert!(load(42, &[4, 3, 0, 1, 2, 9, 0]).unwrap_err().to_string().contains("too few points"));
    assert!(build(vec![piece(lattice([9000; 3], DAffine3::IDENTITY))]).unwrap_err().to_string().contains("limit"));
}

fn viewer_cut_at(model: Model, z: f64) -> Viewer {
    let mut viewer = Viewer::new(model);
    viewer.set_color_by(ColorBy::Auto);
    viewer.set_section(Some(Section { axis: Axis::Z, at: Some(z) }));
    viewer.bitmap();
    viewer
}

fn color_at(viewer: &Viewer, point: [f64; 3]) -> Option<[u8; 3]> {
    let (pixel, _) = viewer.project(point, Output::Image)?;
    Some(viewer.colors().fill_at(pixel.x as usize, pixel.y as usize)?.rgb())
}

fn has_hatching(viewer: &Viewer) -> bool {
    let bitmap = viewer.display().front();
    (0..bitmap.height().into()).any(|y| bitmap.lit_in_row(y).any(|x| viewer.colors().role_at(x, y) == Role::Hatching))
}

/// The ends of the colour ramp, in twelve bits.
const COLD: Option<[u8; 3]> = Some([0x44, 0x33, 0x77]);
const HOT: Option<[u8; 3]> = Some([0xff, 0xee, 0x22]);

/// A cube of side 3, in which only the middle cell is hot.
fn hot_core(grid: Grid) -> Model {
    let parts = grid.cell_count() / 27;
    let values = (0..27 * parts).map(|cell| Value::of_number(if cell / parts == 13 { 90.0 } else { 20.0 })).collect();
    build(vec![Piece { values: GridValues::InCells(values), ..piece(grid) }]).unwrap()
}

#[test]
fn a_cut_shows_a_core_that_the_outside_hides() {
    for grid in cubes(3) {
        let mut viewer = viewer_cut_at(hot_core(grid), 1.5);
        assert!(!has_hatching(&viewer));
        // The side with the greater z is removed, and a cut between two layers shows the one that is kept.
        for (z, core) in [(1.5, HOT), (2.0, HOT), (1.0, COLD), (3.0, COLD), (0.0, COLD), (-1.0, None)] {
            viewer.set_section(Some(Section { axis: Axis::Z, at: Some(z) }));
            viewer.bitmap();
            assert_eq!(color_at(&viewer, [1.1, 1.9, z]), core, "{z}");
            assert_eq!(color_at(&viewer, [0.9, 1.9, z]), core.and(COLD), "{z}");
        }
        viewer.set_section(Some(Section::new(Axis::Z)));
        viewer.set_color_by(ColorBy::Height);
        viewer.bitmap();
        assert!(has_hatching(&viewer));
    }
}

#[cfg(feature = "cli")]
#[test]
fn files_that_are_shown_together_each_have_their_cut() {
    let grids = [0.0, 4.0].map(|x| lattice([4; 3], DAffine3::from_translation(DVec3::X * x)));
    let viewer = viewer_cut_at(Model::together(&grids.map(|grid| hot_core(grid).into())).unwrap(), 1.5);
    assert_eq!([0.5, 1.5, 4.5, 5.5].map(|x| color_at(&viewer, [x, 1.5, 1.5])), [COLD, HOT, COLD, HOT]);
}

#[cfg(feature = "cli")]
#[test]
fn a_linear_field_is_read_exactly_on_the_cut() {
    let field = |point: DVec3| point.dot(DVec3::new(1.0, 10.0, 100.0));
    for grid in cubes(3) {
        let values = (0..64).map(|point| Value::of_number(field(grid.point(point)) as f32)).collect();
        let mut viewer =
            viewer_cut_at(build(vec![Piece { values: GridValues::AtPoints(values), ..piece(grid) }]).unwrap(), 0.5);
        for z in [0.0, 1.0, 1.3, 3.0] {
            viewer.set_section(Some(Section { axis: Axis::Z, at: Some(z) }));
            let point = DVec3::new(0.4, 2.25, z);
            let corners = viewer.values_on_cut(point, 1e-6).unwrap();
            let found: f64 = corners.iter().map(|(value, weight)| f64::from(value.number()) * weight).sum();
            assert!((found - field(point)).abs() < 1e-3, "{found} at {point}");
            assert!(viewer.values_on_cut(point - DVec3::Z * 0.1, 1e-6).is_none());
        }
    }
}
