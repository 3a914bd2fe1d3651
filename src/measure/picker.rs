//! Finds what a cursor points at, and snaps to the corner, circle or edge that is nearest.

mod cap;
mod creases;
mod features;
mod ray;
mod scene;
mod sight;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, PoisonError};

use cap::Cap;
use features::Features;
use glam::DVec3;
pub(crate) use ray::PickRay;
use scene::Scene;
use sight::{RimHit, Sight, Spot};

use super::geometry::PosedGeometry;
use super::section::Cut;

/// A point is in the plane of a circle within this share of its radius, which allows for the error of the fitted plane.
const IN_PLANE_SHARE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pick {
    pub position: DVec3,
    pub snap: Snap,
    /// The primitive that it is on or, for a centre or a cut, one that borders on it.
    pub primitive: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Snap {
    Corner,
    /// The centre of a round hole or boss.
    Center {
        diameter: f64,
        /// The thickness under the cursor, as for a surface, if it is on a face or a cut in the circle's plane.
        thickness: Option<f64>,
    },
    Edge,
    /// A face or a cut, with the thickness of the material behind the face, or across the wall that is cut.
    Surface {
        thickness: Option<f64>,
    },
    /// A point of a cloud.
    Point,
}

pub(crate) struct Picker {
    scene: Scene,
    features: Features,
    last_cap: Mutex<Option<Arc<Cap>>>,
}

impl Picker {
    /// Builds the indices, which takes about twice as long as loading the model.
    pub fn new(geometry: PosedGeometry) -> Self {
        let scene = Scene::new(geometry);
        let features = creases::features_of(&scene.geometry, scene.tolerance);
        Self { scene, features, last_cap: Mutex::default() }
    }

    pub fn geometry(&self) -> &PosedGeometry {
        &self.scene.geometry
    }

    /// Snaps to the first of these that can be seen near the ray: a corner, the centre of a circle, an edge, a loose
    /// point, or the surface.
    pub fn pick(&self, ray: PickRay, cut: Option<Cut>) -> Option<Pick> {
        let cap = cut.map(|cut| self.cap(cut));
        let sight = self.sight(ray, cap.as_deref());
        if let Some(corner) = sight.corner() {
            return Some(snapped(corner, Snap::Corner));
        }
        let edge = sight.edge();
        if let Some(RimHit { circle, primitive, is_on_rim }) = sight.rim() {
            let is_in_plane = |spot: &Spot| circle.height(spot.position).abs() <= IN_PLANE_SHARE * circle.radius;
            // Without this exception, the edge of a slot in a round plate could never be picked.
            if is_on_rim || !edge.as_ref().is_some_and(is_in_plane) {
                let thickness = sight.surface().filter(|(spot, _)| is_in_plane(spot)).and_then(|(_, behind)| behind);
                let snap = Snap::Center { diameter: 2.0 * circle.radius, thickness };
                return Some(Pick { position: circle.center, snap, primitive });
            }
        }
        edge.map(|edge| snapped(edge, Snap::Edge)).or_else(|| self.unsnapped(&sight))
    }

    /// The nearest thing along the ray that can be seen, with no snapping except to lines and points.
    pub fn first_hit(&self, ray: PickRay, cut: Option<Cut>) -> Option<Pick> {
        let cap = cut.map(|cut| self.cap(cut));
        self.unsnapped(&self.sight(ray, cap.as_deref()))
    }

    fn unsnapped(&self, sight: &Sight) -> Option<Pick> {
        if let Some(spot) = sight.loose_element() {
            let [from, to, _] = self.geometry().corners[spot.primitive];
            return Some(snapped(spot, if from == to { Snap::Point } else { Snap::Edge }));
        }
        sight.surface().map(|(spot, thickness)| snapped(spot, Snap::Surface { thickness }))
    }

    fn sight<'a>(&'a self, ray: PickRay, cap: Option<&'a Cap>) -> Sight<'a> {
        Sight { scene: &self.scene, features: &self.features, cap, ray }
    }

    /// Returns the cap of a cut, which is built only if the cut has changed.
    fn cap(&self, cut: Cut) -> Arc<Cap> {
        let mut last = self.last_cap.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|cap| cap.cut != cut);
        last.get_or_insert_with(|| Arc::new(Cap::new(&self.scene, cut))).clone()
    }
}

fn snapped(Spot { position, primitive }: Spot, snap: Snap) -> Pick {
    Pick { position, snap, primitive }
}
