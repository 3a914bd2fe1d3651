//! Arranges instances for drawing, so that neither repeats nor many files multiply the cost of a frame.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;

use crate::mesh::HALF_SIZE;
use crate::model::{Instance, PoseState, Shape};
use crate::render::line_patterns::LINE_PATTERNS;

/// A list of at most this many instances is quick to draw even if they all coincide, and is not searched for repeats.
const MAX_UNSEARCHED_INSTANCES: usize = 256;
/// Instances coincide if they agree to about this fraction of their size, which is the precision of a mesh's vertices.
const PLACEMENT_PRECISION: f64 = 1.0 / (1 << 20) as f64;
/// Each group of files costs a run of the full-screen passes. A dozen is more files than can be told apart by eye. It
/// is a multiple of the number of line patterns, so that the files of a group have the same one.
const MAX_FILE_GROUPS: usize = 2 * LINE_PATTERNS.len();

/// Which instances count as repeats of each other.
#[derive(Clone, Copy)]
pub(super) enum Repeats<'a> {
    /// Those at the same place on the same part, which coincide however the parts move.
    WithinParts,
    /// Those at the same place in this pose, which must be the only one that is drawn.
    InPose(&'a PoseState),
}

/// Two instances with equal placements give the same picture.
#[derive(Hash, PartialEq)]
struct Placement {
    shape: *const Shape,
    file: usize,
    /// The part that `transform` is relative to, unless it is relative to the world.
    part: Option<usize>,
    /// The bits of the rounded entries.
    transform: [u64; 12],
}

impl Placement {
    fn of(instance: &Instance, repeats: Repeats) -> Self {
        let (part, transform) = match repeats {
            Repeats::WithinParts => (Some(instance.part), instance.offset),
            Repeats::InPose(pose_state) => (None, pose_state.world_of(instance)),
        };
        let transform = rounded(transform * instance.shape.to_file);
        Self { shape: Arc::as_ptr(&instance.shape), file: instance.origin.file, part, transform }
    }
}

/// The bits of a transform from a mesh's fixed-point space, without the noise that composing transforms leaves.
fn rounded(transform: DAffine3) -> [u64; 12] {
    const EXPONENT_BITS: u64 = 0x7ff << 52;
    // This lower limit avoids a division by zero for an instance that is scaled to nothing.
    const MIN_SIZE: f64 = 1e-100;
    let axes = transform.matrix3 * HALF_SIZE;
    let size = axes.to_cols_array().into_iter().map(f64::abs).fold(MIN_SIZE, f64::max);
    // The step is a power of two, so that nearly equal sizes have the same one.
    let step = f64::from_bits(size.to_bits() & EXPONENT_BITS) * PLACEMENT_PRECISION;
    // Adding zero turns a negative zero into a positive one.
    let round = |entry: f64| ((entry / step).round() * step + 0.0).to_bits();
    DAffine3::from_mat3_translation(axes, transform.translation).to_cols_array().map(round)
}

/// The instances in their order, without those that only repeat an earlier one.
pub(super) fn without_repeats(instances: &[Instance], repeats: Repeats) -> Vec<Instance> {
    if instances.len() <= MAX_UNSEARCHED_INSTANCES {
        return instances.to_vec();
    }
    // Placements are large, so the table holds only their hashes.
    let hasher = RandomState::new();
    let mut first_with_hash = HashMap::new();
    let mut kept = Vec::new();
    for (index, instance) in instances.iter().enumerate() {
        let placement = Placement::of(instance, repeats);
        let first = *first_with_hash.entry(hasher.hash_one(&placement)).or_insert(index);
        if first == index || Placement::of(&instances[first], repeats) != placement {
            kept.push(index);
        }
    }
    drop(first_with_hash);
    kept.into_iter().map(|index| instances[index].clone()).collect()
}

/// Sorts `body` into the groups that are each drawn with a depth buffer of their own, and returns their ranges. Each
/// file is a group, unless there are more than [`MAX_FILE_GROUPS`], in which case they are distributed among that many.
pub(super) fn group_by_file(body: &mut [Instance]) -> Vec<Range<usize>> {
    let is_crowded = body.chunk_by(|a, b| a.origin.file == b.origin.file).count() > MAX_FILE_GROUPS;
    let group = |instance: &Instance| {
        if is_crowded { instance.origin.file % MAX_FILE_GROUPS } else { instance.origin.file }
    };
    if is_crowded {
        body.sort_by_cached_key(group);
    }
    let mut ranges = Vec::new();
    let mut start = 0;
    for members in body.chunk_by(|a, b| group(a) == group(b)) {
        ranges.push(start..start + members.len());
        start += members.len();
    }
    ranges
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::model::{MeshBuilder, Model, ModelBuilder, Transform};
    use crate::render::subject::Layer;
    use crate::render::{Subject, SubjectOptions};

    /// One triangle, shown once on a part at each of these distances along x.
    fn triangles_at(distances: impl Iterator<Item = f64>) -> Model {
        let mut mesh = MeshBuilder::new();
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|at| mesh.add_vertex(at));
        mesh.add_triangle(corners);
        let mut builder = ModelBuilder::new("triangles");
        let mesh = builder.add_mesh(mesh).unwrap();
        for distance in distances {
            let part = builder.add_part("triangle");
            builder.set_transform(part, Transform(DAffine3::from_translation(DVec3::X * distance)));
            builder.attach(part, mesh);
        }
        builder.build().unwrap()
    }

    fn subject_of(model: Model) -> Subject {
        let options = SubjectOptions::default_for(&model);
        Subject::new(model.into(), options, &[])
    }

    #[test]
    fn coincident_instances_are_drawn_once_until_a_part_is_moved() {
        let distances = (0..900).map(|n| f64::from(n % 3) * 0.001 + f64::from(n) * 1e-15);
        let mut subject = subject_of(triangles_at(distances));
        assert_eq!(subject.layers[Layer::Body as usize].len(), 3);
        assert_eq!(subject.model.counts().triangles, 900);
        subject.set_transform(500, DAffine3::from_translation(DVec3::Y));
        assert_eq!(subject.layers[Layer::Body as usize].len(), 900);
    }

    #[test]
    #[cfg(feature = "cli")]
    fn any_number_of_files_are_drawn_in_a_few_groups_that_keep_their_patterns() {
        let model = Arc::new(triangles_at([0.0].into_iter()));
        for (files, groups) in [(2, 2), (12, 12), (13, 12), (1000, 12)] {
            let subject = subject_of(Model::together(&vec![model.clone(); files]).unwrap());
            assert_eq!(subject.file_groups.len(), groups);
            assert_eq!(subject.file_groups.iter().map(Range::len).sum::<usize>(), files);
            for group in &subject.file_groups {
                let members = &subject.layers[Layer::Body as usize][group.clone()];
                let pattern = crate::render::line_pattern(members[0].origin.file);
                assert!(members.iter().all(|member| crate::render::line_pattern(member.origin.file) == pattern));
            }
        }
    }
}
