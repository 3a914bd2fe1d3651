//! Implements linear blend skinning and morph targets.
//!
//! Each bone's transform is composed in floating point once a frame, and the vertices are then moved in fixed point.
//! A skinned mesh stores all its vertices in one fixed-point space, in a reference pose, so that welding, crease
//! detection and simplification need not know about motion. Each bone maps that pose to the space of its part.

use glam::{DAffine3, DVec3, Vec3};

use super::limits::MAX_COORDINATE;
use crate::math::{FixedTransform, Point};
use crate::mesh::{HALF_SIZE, Mesh};

/// Morph weights have this many fraction bits.
const MORPH_BITS: u32 = 14;
/// How far from the origin a bone may take the mesh's fixed-point cube. The rest of the range is left for morph
/// targets.
const MAX_POSED_COORDINATE: f64 = (Point::LIMIT / 16) as f64;
/// This prevents a division by zero when every bone is scaled to nothing.
const MIN_POSED_SIZE: f64 = 1e-90;
/// Morph weights are clamped to this, which is far above any real weight, so that products fit in 64 bits.
const MAX_MORPH_WEIGHT: f64 = 1024.0;

/// A morph target's displacement of one vertex in the file's units, stored as the bits of three `f32` so that it can be
/// hashed.
pub(crate) type ShiftBits = [u32; 3];

/// The bones and vertex bindings of a mesh. `Shift` is the type of a morph target's displacement.
pub(crate) struct Skin<Shift = Point> {
    pub bones: Vec<Bone>,
    /// The table that [`Mesh::bindings`] index.
    pub bindings: Vec<Binding<Shift>>,
}

pub(crate) struct Bone {
    pub part: usize,
    /// The transform from the reference pose, in the file's units, to the part's space. glTF calls it the inverse bind
    /// matrix.
    pub from_reference: DAffine3,
}

/// Everything that moves a vertex. Coincident vertices are welded only if their bindings are equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Binding<Shift> {
    pub weights: Box<[JointWeight]>,
    /// Pairs of the index of a morph weight and the displacement of the vertex when that weight is 1.
    pub morphs: Box<[(u32, Shift)]>,
}

impl<Shift> Binding<Shift> {
    pub fn strongest_bone(&self) -> u32 {
        self.weights.iter().max_by_key(|weight| weight.share).map_or(0, |weight| weight.bone)
    }

    /// Makes a binding that follows a single bone.
    pub fn rigid(bone: usize) -> Self {
        Self { weights: [JointWeight { bone: bone as u32, share: JointWeight::WHOLE }].into(), morphs: [].into() }
    }
}

/// The influence of one bone on a vertex. The shares in a binding add up to [`JointWeight::WHOLE`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct JointWeight {
    pub bone: u32,
    pub share: u32,
}

impl JointWeight {
    /// The number of fraction bits in a share.
    pub const BITS: u32 = 12;
    pub const WHOLE: u32 = 1 << Self::BITS;
}

impl Skin<ShiftBits> {
    /// Returns how large the mesh's cube must be, in the file's units, for all morph targets together to fit in fixed
    /// point. A vertex can go 7.5 times that size beyond the cube, which leaves room for weights above 1.
    pub(super) fn min_mesh_size(&self) -> f64 {
        let length =
            |&(_, bits): &(u32, ShiftBits)| f64::from(Vec3::from(bits.map(f32::from_bits)).abs().max_element());
        let displacements = self.bindings.iter().map(|binding| binding.morphs.iter().map(length).sum());
        displacements.fold(0.0, f64::max).min(MAX_COORDINATE) / 2.0
    }

    /// Converts the morph displacements from the file's units to the mesh's fixed-point space.
    pub(super) fn in_mesh_units(self, to_mesh: DAffine3) -> Skin {
        let shift = |bits: ShiftBits| Point::nearest(to_mesh.matrix3 * Vec3::from(bits.map(f32::from_bits)).as_dvec3());
        let convert = |Binding { weights, morphs }: Binding<ShiftBits>| Binding {
            weights,
            morphs: morphs.iter().map(|&(morph, bits)| (morph, shift(bits))).collect(),
        };
        Skin { bones: self.bones, bindings: self.bindings.into_iter().map(convert).collect() }
    }
}

/// The bone transforms and morph weights of one frame, in fixed point. The buffers are reused between frames.
#[derive(Default)]
pub(super) struct Skinner {
    bones: Vec<DAffine3>,
    transforms: Vec<FixedTransform>,
    morph_weights: Vec<i64>,
}

impl Skinner {
    /// Prepares a pose of `skin`. Returns the transform to the world from the vertices that [`place`](Self::place) will
    /// then produce.
    pub fn pose(&mut self, skin: &Skin, to_file: DAffine3, worlds: &[DAffine3], morph_weights: &[f64]) -> DAffine3 {
        self.bones.clear();
        self.bones.extend(skin.bones.iter().map(|bone| worlds[bone.part] * bone.from_reference * to_file));
        // Each frame gets its own fixed-point space around the posed mesh, so that no motion can overflow it.
        let centre = self.bones[0].translation;
        let corner = |map: &DAffine3| (map.translation - centre).abs() + map.matrix3.abs() * DVec3::splat(HALF_SIZE);
        let unit = self.bones.iter().map(|map| corner(map).max_element()).fold(MIN_POSED_SIZE, f64::max)
            / MAX_POSED_COORDINATE;
        let to_placed = DAffine3::from_scale(DVec3::splat(unit.recip())) * DAffine3::from_translation(-centre);

        self.transforms.clear();
        self.transforms.extend(self.bones.iter().map(|&bone| FixedTransform::from_affine(to_placed * bone)));
        self.morph_weights.clear();
        let to_fixed = |weight: &f64| {
            (weight.clamp(-MAX_MORPH_WEIGHT, MAX_MORPH_WEIGHT) * f64::from(1 << MORPH_BITS)).round() as i64
        };
        self.morph_weights.extend(morph_weights.iter().map(to_fixed));
        DAffine3::from_translation(centre) * DAffine3::from_scale(DVec3::splat(unit))
    }

    /// Appends the posed vertices of `mesh` to `placed`. Morph targets are applied first, and then the bones are
    /// blended.
    pub fn place(&self, skin: &Skin, mesh: &Mesh, placed: &mut Vec<Point>) {
        let add_scaled =
            |sum: [i64; 3], point: Point, factor: i64| [0, 1, 2].map(|axis| sum[axis] + point.wide()[axis] * factor);
        placed.extend(mesh.vertices.iter().zip(&mesh.bindings).map(|(&vertex, &binding)| {
            let binding = &skin.bindings[binding as usize];
            let mut vertex = vertex;
            for &(morph, shift) in &binding.morphs {
                let moved =
                    add_scaled([0; 3], shift, self.morph_weights[morph as usize]).map(|moved| moved >> MORPH_BITS);
                vertex = Point::saturating(add_scaled(moved, vertex, 1));
            }
            let blend = |sum, weight: &JointWeight| {
                add_scaled(sum, self.transforms[weight.bone as usize].apply(vertex), weight.share.into())
            };
            Point::saturating(binding.weights.iter().fold([0; 3], blend).map(|sum| sum >> JointWeight::BITS))
        }));
    }
}
