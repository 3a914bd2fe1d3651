//! Placing a rig. Floats compose each bone's transform, once a frame; integers move the points.

use glam::{DAffine3, DMat3, DVec3};

use crate::math::{Point, Transform};
use crate::model::{HALF_SIZE, Mesh, Pose, Pull, Rig};
use crate::render::UpAxis;

/// Morph weights have this many fraction bits.
const MORPH_BITS: u32 = 14;
/// How many times an animation's reach is looked at, and how far it may then be, which leaves room for what is missed.
const REACH_SAMPLES: u32 = 48;
const ROOM: f64 = (Point::LIMIT / 8) as f64;

#[derive(Default)]
pub(super) struct Composer {
    animation: Option<usize>,
    /// Placed points are halved this often, so that all of the animation has room.
    halvings: i32,
    /// 1 on the axes along which the camera follows.
    level: DVec3,
    pub travelled: DVec3,
    poses: Vec<Pose>,
    morph_weights: Vec<f64>,
    worlds: Vec<DAffine3>,
    transforms: Vec<Transform>,
    narrow_weights: Vec<i64>,
}

impl Composer {
    pub fn new(rig: &Rig, animation: Option<usize>, up: UpAxis) -> Self {
        let level = if up == UpAxis::Y { DVec3::ONE - DVec3::Y } else { DVec3::ONE - DVec3::Z };
        let mut composer = Self { animation, level, ..Self::default() };
        let (seconds, mut reach) = (animation.map_or(0.0, |index| rig.animations[index].seconds), 0.0f64);
        for sample in 0..=if seconds > 0.0 { REACH_SAMPLES } else { 0 } {
            composer.pose(rig, seconds * f64::from(sample) / f64::from(REACH_SAMPLES));
            let corner =
                |map: DAffine3| (map.translation.abs() + map.matrix3.abs() * DVec3::splat(HALF_SIZE)).max_element();
            reach = composer.bones(rig).map(corner).fold(reach, f64::max);
        }
        Self { halvings: (reach / ROOM).log2().ceil().clamp(0.0, 200.0) as i32, ..composer }
    }

    pub fn unit(&self) -> f64 {
        0.5f64.powi(self.halvings)
    }

    fn pose(&mut self, rig: &Rig, seconds: f64) {
        self.poses.clear();
        self.poses.extend(rig.tree.rest());
        self.morph_weights.clone_from(&rig.morph_weights);
        let animation = self.animation.map(|index| &rig.animations[index]);
        let seconds = animation.map_or(0.0, |animation| animation.looped(seconds));
        animation.inspect(|animation| animation.apply(seconds, &mut self.poses, &mut self.morph_weights));
        rig.tree.compose(&self.poses, &mut self.worlds);
        let way = rig.travel.as_ref().map_or(DVec3::ZERO, |path| path.vector(seconds) - path.vector(0.0));
        self.travelled = rig.to_mesh.matrix3 * (way * self.level) * self.unit();
    }

    /// From the file's units to placed ones.
    fn to_placed(&self, rig: &Rig) -> DAffine3 {
        DAffine3::from_mat3_translation(DMat3::IDENTITY * self.unit(), -self.travelled) * rig.to_mesh
    }

    /// Each bone's transform from the mesh's points to placed ones.
    fn bones(&self, rig: &Rig) -> impl Iterator<Item = DAffine3> {
        let (to_placed, from_mesh) = (self.to_placed(rig), rig.to_mesh.inverse());
        rig.bones.iter().map(move |bone| to_placed * (self.worlds[bone.part] * bone.from_reference) * from_mesh)
    }

    pub fn place(&mut self, rig: &Rig, mesh: &Mesh, seconds: f64, placed: &mut Vec<Point>) {
        self.pose(rig, seconds);
        let mut transforms = std::mem::take(&mut self.transforms);
        transforms.clear();
        transforms.extend(self.bones(rig).map(Transform::narrow));
        self.narrow_weights.clear();
        let narrow = |weight: &f64| (weight.clamp(-1024.0, 1024.0) * f64::from(1 << MORPH_BITS)).round() as i64;
        self.narrow_weights.extend(self.morph_weights.iter().map(narrow));

        let add =
            |sum: [i64; 3], point: Point, times: i64| [0, 1, 2].map(|axis| sum[axis] + point.wide()[axis] * times);
        placed.extend(mesh.points.iter().zip(&mesh.bonds).map(|(&point, &bond)| {
            let (bond, mut point) = (&rig.bonds[bond as usize], point);
            for &(morph, shift) in &bond.morphs {
                let moved = add([0; 3], shift, self.narrow_weights[morph as usize]).map(|moved| moved >> MORPH_BITS);
                point = Point::saturating(add(moved, point, 1));
            }
            let pulled = |sum, pull: &Pull| add(sum, transforms[pull.bone as usize].apply(point), pull.share.into());
            Point::saturating(bond.pulls.iter().fold([0; 3], pulled).map(|sum| sum >> Pull::BITS))
        }));
        self.transforms = transforms;
    }

    /// Rounded to the digits that have survived.
    #[cfg(feature = "cli")]
    pub fn bounds_in_file(&self, rig: &Rig, placed: [DVec3; 2]) -> [DVec3; 2] {
        let [low, high] = match rig.travel {
            Some(_) => crate::math::extent(self.worlds.iter().map(|world| world.translation)),
            None => placed.map(|corner| self.to_placed(rig).inverse().transform_point3(corner)),
        };
        let steps = 10f64.powf(6.0 - (high - low).max_element().max(1e-30).log10().ceil());
        [low, high].map(|corner| (corner * steps).round() / steps)
    }
}
