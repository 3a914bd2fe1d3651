//! Compares a model with a reference: the unsigned distance from each to the nearest point of the other.
//!
//! Each direction takes two passes. [`sampling`] measures the whole surface at a fixed spacing, which gives the means
//! and the colours. [`maximum`] then searches between the samples, wherever a bound allows a greater distance.

mod cylinder;
mod maximum;
mod mismatch;
mod nearest;
mod polygon;
mod progress;
mod sampling;

use std::sync::{Arc, OnceLock};

use glam::DVec3;
use mismatch::Mismatch;
pub(crate) use mismatch::mismatch;
use nearest::{Index, Target};
pub(crate) use progress::ComparisonProgress;
use progress::Stage;
use sampling::Samples;

use super::geometry::PosedGeometry;
use crate::cores::Cores;
use crate::model::{Comparison, Distances, Format, Instance, LoadError, Model, Peak, PoseState, TotalSize};

/// A distance below this share of the diagonal of the bounds is rounding error. It covers the six decimals of most text
/// files, and is far more than the error of a mesh's fixed point.
const ROUNDING_SHARE: f64 = 1e-6;

/// How the reference is moved before it is compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Alignment {
    #[default]
    None,
    #[value(alias = "centre")]
    Center,
}

/// A model that others are compared with. What they all need of it is built by the first comparison.
pub(crate) struct Reference {
    model: Arc<Model>,
    alignment: Alignment,
    index: OnceLock<Index>,
    still_instances: OnceLock<Vec<Instance>>,
}

/// The result of both passes in both directions, in the space of the reference.
struct Measurement {
    distances: Distances,
    geometry: PosedGeometry,
    samples: Samples,
}

impl Reference {
    pub fn new(model: Arc<Model>, alignment: Alignment) -> Self {
        Self { model, alignment, index: OnceLock::new(), still_instances: OnceLock::new() }
    }

    /// Measures `model` as it is posed in `pose_state`. If there is a `tolerance`, the search goes on for as long as it
    /// takes to prove whether a distance is over it.
    pub fn distances(
        &self,
        model: &Model,
        pose_state: &mut PoseState,
        tolerance: Option<f64>,
        progress: &ComparisonProgress,
    ) -> Result<Distances, LoadError> {
        Ok(self.measure(model, pose_state, tolerance, progress)?.distances)
    }

    /// Measures `model` at rest, and makes all that a picture of the result needs.
    pub fn compare(&self, model: Arc<Model>, progress: &ComparisonProgress) -> Result<Comparison, LoadError> {
        let mut pose_state = PoseState::new(&model);
        let Measurement { distances, geometry, samples } = self.measure(&model, &mut pose_state, None, progress)?;
        let shift = self.shift(&model, &mut pose_state);
        let colored = geometry.placements.iter().map(|placement| {
            let instance = &placement.instance;
            let from_world = (pose_state.world_of(instance) * instance.shape.to_file).inverse();
            let to_mesh = |position: DVec3| from_world.transform_point3(position + shift);
            // New vertices would have nothing to move them, or no place in a mesh that is scaled flat.
            let can_refine = instance.shape.deformer.is_none() && from_world.is_finite();
            let patches = if can_refine { samples.patches_of(placement, to_mesh) } else { Vec::new() };
            instance.with_values(&samples.at_vertices[placement.first_vertex as usize..], &patches)
        });
        let colored = colored.collect();
        let reference = self.still_instances.get_or_init(|| self.model.still_instances());
        Comparison::new(model, colored, self.model.name(), reference, shift, distances)
    }

    /// What is doubtful about the reference, or about comparing `model` with it.
    pub fn warning(&self, model: &Model) -> Option<String> {
        let own = self.model.warning().map(|warning| format!("{}: {warning}", self.model.name()));
        let mismatch = mismatch(model, &self.model).and_then(|mismatch| match mismatch {
            // The warning is shown after the model's name.
            Mismatch::Place([_, reference]) => (self.alignment == Alignment::None)
                .then(|| format!("{}; try --align center", Mismatch::Place(["the model", reference]))),
            Mismatch::Unit { .. } => Some(mismatch.to_string()),
        });
        mismatch.into_iter().chain(own).reduce(|first, second| format!("{first}; {second}"))
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// How far the reference is moved.
    fn shift(&self, model: &Model, pose_state: &mut PoseState) -> DVec3 {
        match self.alignment {
            Alignment::None => DVec3::ZERO,
            Alignment::Center => pose_state.extent(model, &model.instances).middle() - self.model.extent().middle(),
        }
    }

    fn measure(
        &self,
        model: &Model,
        pose_state: &mut PoseState,
        tolerance: Option<f64>,
        progress: &ComparisonProgress,
    ) -> Result<Measurement, LoadError> {
        progress.report(Stage::Indexing, 0.0)?;
        for model in [model, &self.model] {
            model.check_has_no_strokes("--against")?;
            // Every instance is copied, so the limits on one mesh must hold for all of them.
            TotalSize::default().add(model).map_err(|error| error.in_file(model.name().as_ref()))?;
        }
        // The model is moved the opposite way, so that one index of the reference serves every model.
        let shift = self.shift(model, pose_state);
        let mut geometry = PosedGeometry::new(&model.instances, pose_state);
        Cores::all().for_each_mut(&mut geometry.vertices, |vertex| *vertex -= shift);
        let index_reference =
            || Index::new(PosedGeometry::new(&self.model.instances, &mut PoseState::new(&self.model)));
        let (own, other) = Cores::all().both(|| Index::new(geometry), || self.index.get_or_init(index_reference));
        if own.geometry.corners.is_empty() || other.geometry.corners.is_empty() {
            return Err(LoadError::invalid("a model that has nothing to draw cannot be compared"));
        }

        let rounding = rounding_error(model).max(rounding_error(&self.model));
        let [to_own, to_other] = [&own, other].map(|index| Target { index, rounding });
        let reporter = |stage: Stage| move |share| progress.report(stage, share);
        let search = |from: &Index, target, samples: &mut Samples, stage| {
            let peak = maximum::find(&from.geometry, target, samples, tolerance, reporter(stage))?;
            Ok::<_, LoadError>(Peak { at: peak.at + shift, ..peak })
        };
        let mut samples = sampling::sample_for_maximum(&other.geometry, to_own, reporter(Stage::SamplingReference))?;
        let reverse_max = search(other, to_own, &mut samples, Stage::SearchingReference)?;
        samples = sampling::sample(&own.geometry, to_other, reporter(Stage::SamplingModel))?;
        let max = search(&own, to_other, &mut samples, Stage::SearchingModel)?;
        let [mean, rms] = samples.mean_and_rms();
        Ok(Measurement { distances: Distances { mean, rms, max, reverse_max }, geometry: own.geometry, samples })
    }
}

/// How far the rounding of its coordinates may have moved a model's surface.
fn rounding_error(model: &Model) -> f64 {
    let extent = model.extent();
    // Single precision is coarse far from the origin. Other formats can hold map coordinates exactly.
    let is_single = matches!(model.format(), Format::Stl | Format::Gltf);
    let reach = extent.low.abs().max(extent.high.abs()).length();
    let precision = if is_single { f64::from(f32::EPSILON) } else { 16.0 * f64::EPSILON };
    (ROUNDING_SHARE * extent.size().length()).max(precision * reach)
}
