//! Checks the tessellation of a STEP file, and builds the model from the faces that pass.

use std::time::Duration;

use glam::DAffine3;

use super::tessellator::{self, Body, MAX_MEGABYTES, Placement, Product, Tessellation};
use crate::formats::assembly::{Assembly, Link, Node};
use crate::formats::source::Source;
use crate::isolation::{self, Interruption};
use crate::model::{LoadError, MeshBuilder, ModelBuilder};

/// The time that any file is allowed, and what each megabyte adds. The slowest public sample takes about a second for
/// each megabyte, so this leaves room for a much slower machine.
const BASE_SECONDS: u64 = 30;
const SECONDS_PER_MEGABYTE: u64 = 20;
/// A face may pass its envelope by this share of the envelope's size. An exact face never does, but the edges in a
/// file can lie a little off their surfaces.
const ENVELOPE_MARGIN: f64 = 0.1;
/// More than this many examples would not fit a few lines of a terminal, so the rest are only counted.
const MAX_LISTED: usize = 3;

/// The faces that are not drawn, each as `#` and its entity number.
#[derive(Default)]
struct LostFaces {
    misplaced: Vec<String>,
    missing: Vec<String>,
}

pub(in crate::formats) fn read(source: Source, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let Tessellation { products, roots, dropped_faces, warnings, names_other_files } = tessellate(source)?;
    model.metadata.unit = Some("mm");
    model.metadata.is_approximate = true;
    let is_empty = |product: &Product| product.bodies.is_empty() && product.components.is_empty();
    if names_other_files && products.iter().any(is_empty) {
        model.warn("some parts are empty, and may be in other files, which are not read");
    }

    let mut assembly = Assembly::default();
    let missing = dropped_faces.iter().map(|id| format!("#{id}")).collect();
    let mut lost = LostFaces { missing, ..LostFaces::default() };
    for (index, Product { name, bodies, components }) in products.into_iter().enumerate() {
        let mut meshes = Vec::new();
        for mesh in bodies.into_iter().filter_map(|body| checked_mesh(body, &mut lost)) {
            meshes.push(assembly.add_shared_mesh(mesh, model)?);
        }
        let fallback_name = if name.is_empty() { format!("part {}", index + 1) } else { name.clone() };
        let links = links(components)?;
        assembly.nodes.push(Node {
            name,
            fallback_name,
            transform: DAffine3::IDENTITY,
            meshes,
            links,
            is_wrapper: false,
        });
    }
    if !lost.misplaced.is_empty() {
        let faces = listed(&lost.misplaced, ", ");
        model.warn(format_args!("faces were left out because their triangles were misplaced ({faces})"));
    }
    if !lost.missing.is_empty() {
        let faces = listed(&lost.missing, ", ");
        model.warn(format_args!("the surface is incomplete: some faces could not be tessellated ({faces})"));
    }
    if !warnings.is_empty() {
        model.warn(format_args!("the tessellator reports: {}", listed(&warnings, "; ")));
    }
    assembly.instantiate(links(roots)?, model)
}

fn tessellate(source: Source) -> Result<Tessellation, LoadError> {
    let bytes = source.read_all(MAX_MEGABYTES)?;
    let seconds = BASE_SECONDS + ((SECONDS_PER_MEGABYTE * bytes.len() as u64) >> 20);
    let work = move || {
        // The standard asks for ASCII or UTF-8, but older programs write names in Latin-1. A BOM overrides both.
        let encoding = if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
        tessellator::tessellate(&encoding.decode(&bytes).0)
    };
    isolation::run(Duration::from_secs(seconds), work).map_err(|interruption| match interruption {
        Interruption::NoThread => LoadError::unsupported("no thread could be started to tessellate the file"),
        Interruption::Panicked => LoadError::invalid("the tessellator failed on this file"),
        Interruption::TimedOut => {
            LoadError::too_large(format!("tessellating took longer than the limit of {seconds} s for this size"))
        }
    })?
}

/// Returns a mesh of the faces that lie where the file says, if there are any, and records the others in `lost`.
fn checked_mesh(Body { positions, faces }: Body, lost: &mut LostFaces) -> Option<MeshBuilder> {
    let mut mesh = MeshBuilder::new();
    for (id, face) in faces {
        let envelope = face.envelope.map(|envelope| envelope.padded(ENVELOPE_MARGIN));
        let is_in_place = |&corner: &u32| {
            let position = positions.get(corner as usize).filter(|position| position.is_finite());
            position.is_some_and(|&position| envelope.is_none_or(|envelope| envelope.contains(position)))
        };
        if face.triangles.is_empty() {
            lost.missing.push(format!("#{id}"));
        } else if face.triangles.as_flattened().iter().all(is_in_place) {
            face.triangles.into_iter().for_each(|triangle| mesh.add_triangle(triangle));
        } else {
            lost.misplaced.push(format!("#{id}"));
        }
    }
    // Vertices that no face uses would still set the precision of the mesh, so only the used ones are copied.
    let mut new_indices = vec![None; positions.len()];
    for corner in mesh.elements.triangles.as_flattened_mut() {
        let old_index = *corner as usize;
        *corner = *new_indices[old_index].get_or_insert_with(|| {
            mesh.positions.push(positions[old_index]);
            mesh.positions.len() as u32 - 1
        });
    }
    (!mesh.positions.is_empty()).then_some(mesh)
}

/// The links take their products' names, because a file's names for them are mostly numbers such as `NAUO7`.
fn links(placements: Vec<Placement>) -> Result<Vec<Link>, LoadError> {
    if placements.iter().any(|placement| !placement.transform.is_finite()) {
        return Err(LoadError::invalid("the placement of a part is not finite"));
    }
    let link = |Placement { product, transform }| Link { node: product, transform, name: String::new() };
    Ok(placements.into_iter().map(link).collect())
}

fn listed(items: &[String], separator: &str) -> String {
    match items.split_at_checked(MAX_LISTED) {
        Some((first, rest @ [_, ..])) => format!("{}{separator}and {} more", first.join(separator), rest.len()),
        _ => items.join(separator),
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::formats::step::tessellator::Face;
    use crate::math::Extent;

    #[test]
    fn a_face_that_strays_from_its_envelope_is_left_out() {
        let envelope = Some(Extent { low: DVec3::ZERO, high: DVec3::ONE });
        let face = |corners| Face { triangles: vec![corners], envelope };
        let positions = vec![DVec3::splat(2.0), DVec3::X, DVec3::Y, DVec3::Z];
        let body = Body { positions, faces: [(7, face([0, 1, 2])), (8, face([1, 2, 3]))].into() };
        let mut lost = LostFaces::default();
        let mesh = checked_mesh(body, &mut lost).unwrap();
        assert_eq!(Vec::from_iter(mesh.positions.iter()), [DVec3::X, DVec3::Y, DVec3::Z]);
        assert_eq!(lost.misplaced, ["#7"]);
    }
}
