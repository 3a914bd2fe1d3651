//! Linear blend skinning and morph targets. Floats compose each bone's transform, once a frame; integers move vertices.
//!
//! A skinned mesh's vertices are in one fixed-point space, assembled as in some reference pose, so that welding, creases
//! and simplification need know nothing of motion. A bone leads from that space to its part's own.

use glam::{DAffine3, DVec3, Vec3};

use crate::math::{FixedTransform, Point};
use crate::mesh::{HALF_SIZE, Mesh};

/// Morph weights have this many fraction bits.
const MORPH_BITS: u32 = 14;
/// How far from the middle a bone may take the mesh's cube. What is left is for morph targets.
const ROOM: f64 = (Point::LIMIT / 16) as f64;

/// The bits of a shift's three `f32`, in the file's units, which can be hashed.
pub(crate) type ShiftBits = [u32; 3];

pub(crate) struct Skin<Shift = Point> {
    pub bones: Vec<Bone>,
    /// What [`Mesh::bindings`] are indices of.
    pub bindings: Vec<Binding<Shift>>,
}

pub(crate) struct Bone {
    pub part: usize,
    /// From the reference pose, in the file's units, to the part's own space.
    pub from_reference: DAffine3,
}

/// All that moves a vertex. Vertices in the same place are welded only if their bindings are the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Binding<Shift> {
    pub weights: Box<[JointWeight]>,
    /// The index of a morph weight, and the vertex's shift when that is 1.
    pub morphs: Box<[(u32, Shift)]>,
}

impl<Shift> Binding<Shift> {
    pub fn strongest_bone(&self) -> u32 {
        self.weights.iter().max_by_key(|weight| weight.share).map_or(0, |weight| weight.bone)
    }

    pub fn rigid(bone: usize) -> Self {
        Self { weights: [JointWeight { bone: bone as u32, share: JointWeight::WHOLE }].into(), morphs: [].into() }
    }
}

/// One bone's say in where a vertex goes. A binding's shares add up to [`JointWeight::WHOLE`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct JointWeight {
    pub bone: u32,
    pub share: u32,
}

impl JointWeight {
    pub const BITS: u32 = 12;
    pub const WHOLE: u32 = 1 << Self::BITS;
}

impl Skin<ShiftBits> {
    /// How large the mesh's cube must be, in the file's units, for all morph targets together to fit in fixed point.
    /// A vertex can go 7.5 such sizes beyond the cube, which leaves room for weights of more than 1.
    pub(super) fn least_mesh_size(&self) -> f64 {
        let length =
            |&(_, bits): &(u32, ShiftBits)| f64::from(Vec3::from(bits.map(f32::from_bits)).abs().max_element());
        let travel = self.bindings.iter().map(|binding| binding.morphs.iter().map(length).sum());
        travel.fold(0.0, f64::max).min(1e100) / 2.0
    }

    pub(super) fn in_mesh_units(self, to_mesh: DAffine3) -> Skin {
        let shift = |bits: ShiftBits| Point::nearest(to_mesh.matrix3 * Vec3::from(bits.map(f32::from_bits)).as_dvec3());
        let convert = |Binding { weights, morphs }: Binding<ShiftBits>| Binding {
            weights,
            morphs: morphs.iter().map(|&(morph, bits)| (morph, shift(bits))).collect(),
        };
        Skin { bones: self.bones, bindings: self.bindings.into_iter().map(convert).collect() }
    }
}

/// A frame's bones and morph weights in fixed point, kept for their memory.
#[derive(Default)]
pub(super) struct Skinner {
    bones: Vec<DAffine3>,
    transforms: Vec<FixedTransform>,
    morph_weights: Vec<i64>,
}

impl Skinner {
    /// Takes up a pose of `skin`. Returns the map to the world from the vertices that it will then place.
    pub fn pose(&mut self, skin: &Skin, to_file: DAffine3, worlds: &[DAffine3], morph_weights: &[f64]) -> DAffine3 {
        self.bones.clear();
        self.bones.extend(skin.bones.iter().map(|bone| worlds[bone.part] * bone.from_reference * to_file));
        // A space of the frame's own, so that there is room however far the motion goes.
        let middle = self.bones[0].translation;
        let corner = |map: &DAffine3| (map.translation - middle).abs() + map.matrix3.abs() * DVec3::splat(HALF_SIZE);
        let unit = self.bones.iter().map(|map| corner(map).max_element()).fold(1e-90, f64::max) / ROOM;
        let to_placed = DAffine3::from_scale(DVec3::splat(unit.recip())) * DAffine3::from_translation(-middle);

        self.transforms.clear();
        self.transforms.extend(self.bones.iter().map(|&bone| FixedTransform::narrow(to_placed * bone)));
        self.morph_weights.clear();
        let narrow = |weight: &f64| (weight.clamp(-1024.0, 1024.0) * f64::from(1 << MORPH_BITS)).round() as i64;
        self.morph_weights.extend(morph_weights.iter().map(narrow));
        DAffine3::from_translation(middle) * DAffine3::from_scale(DVec3::splat(unit))
    }

    pub fn place(&self, skin: &Skin, mesh: &Mesh, placed: &mut Vec<Point>) {
        let add =
            |sum: [i64; 3], point: Point, times: i64| [0, 1, 2].map(|axis| sum[axis] + point.wide()[axis] * times);
        placed.extend(mesh.vertices.iter().zip(&mesh.bindings).map(|(&vertex, &binding)| {
            let (binding, mut vertex) = (&skin.bindings[binding as usize], vertex);
            for &(morph, shift) in &binding.morphs {
                let moved = add([0; 3], shift, self.morph_weights[morph as usize]).map(|moved| moved >> MORPH_BITS);
                vertex = Point::saturating(add(moved, vertex, 1));
            }
            let blend = |sum, weight: &JointWeight| {
                add(sum, self.transforms[weight.bone as usize].apply(vertex), weight.share.into())
            };
            Point::saturating(binding.weights.iter().fold([0; 3], blend).map(|sum| sum >> JointWeight::BITS))
        }));
    }
}
