//! Collects the points of a cloud with their fields, and thins them evenly if there are too many to hold.

use glam::DVec3;

use super::fields::{Declaration, Recorder};
use crate::math::{Extent, golden_fraction};
use crate::mesh::Positions;
use crate::model::limits::{MAX_CLOUD_POINTS, MAX_VERTICES, check_limit};
use crate::model::{DroppedPoints, LoadError, MeshBuilder, ModelBuilder};

/// How many points are kept of a cloud that is over the limit. They take about 250 MB, and are still hundreds for each
/// dot of a large terminal.
const THINNED_POINTS: u64 = 10_000_000;
/// The same, when the cloud is only counted and measured.
const THINNED_POINTS_FOR_COUNTING: u64 = 10_000;

/// A share of a list's items that is spread evenly over the list.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct KeptFraction(u64);

impl KeptFraction {
    const ALL: Self = Self(u64::MAX);

    fn of(part: u64, whole: u64) -> Self {
        Self((part as f64 / whole as f64 * u64::MAX as f64) as u64)
    }

    #[inline]
    fn includes(self, index: u64) -> bool {
        golden_fraction(index) <= self.0
    }
}

pub(super) struct Cloud {
    positions: Positions,
    recorder: Recorder,
    /// The number of points that have been added, whether or not they were kept.
    count: u64,
    dropped: DroppedPoints,
    /// The share of the points that is kept.
    share: KeptFraction,
    /// The cloud is thinned if it would hold more points than this.
    capacity: u64,
    /// About this many points are left by thinning.
    thinned_size: u64,
}

impl Cloud {
    /// Starts the cloud of a file that holds nothing else, and lists its fields in `model`.
    pub fn new(fields: Vec<Declaration>, model: &mut ModelBuilder) -> Self {
        Self::with_recorder(Recorder::for_cloud(fields, model), model)
    }

    pub fn with_recorder(recorder: Recorder, model: &ModelBuilder) -> Self {
        Self {
            positions: Positions::default(),
            recorder,
            count: 0,
            dropped: DroppedPoints::NONE,
            share: KeptFraction::ALL,
            capacity: MAX_VERTICES,
            thinned_size: if model.request.only_counts_points { THINNED_POINTS_FOR_COUNTING } else { THINNED_POINTS },
        }
    }

    pub fn recorder(&self) -> &Recorder {
        &self.recorder
    }

    /// Returns the number of points that have been added.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Returns the bounding box of all the finite points that have been added.
    pub fn extent(&self) -> Extent {
        self.positions.finite_extent().0.union(self.dropped.extent)
    }

    /// Prepares for `count` points in all. If they are too many, thinning starts now and not when memory is full.
    pub fn plan_for(&mut self, count: u64) {
        if count > self.capacity {
            self.thin_to(KeptFraction::of(self.thinned_size, count));
        }
    }

    /// Adds a point. `decode` returns the number in one of its columns, as for [`Recorder::record`].
    #[inline]
    pub fn add(&mut self, position: DVec3, decode: impl Fn(usize) -> f64) -> Result<(), LoadError> {
        if self.share.includes(self.count) {
            self.positions.push(position);
            self.recorder.record(position.is_finite(), decode);
        } else {
            self.dropped.add(position);
            if position.is_finite() {
                self.recorder.summarise(decode);
            }
        }
        self.count += 1;
        if self.positions.len() as u64 > self.capacity {
            self.thin_to(KeptFraction::of(self.thinned_size, self.count));
        }
        check_limit(self.count, MAX_CLOUD_POINTS, "points")
    }

    /// Forgets the points that have been added.
    pub fn clear(&mut self) {
        self.positions = Positions::default();
        self.recorder.retain(|_| false);
        self.dropped = DroppedPoints::NONE;
    }

    #[cold]
    fn thin_to(&mut self, share: KeptFraction) {
        if share >= self.share {
            return;
        }
        let survivors = KeptFraction::of(share.0, self.share.0);
        self.positions.retain(|index, position| {
            let survives = survivors.includes(index as u64);
            if !survives {
                self.dropped.add(position);
            }
            survives
        });
        self.recorder.retain(|index| survivors.includes(index as u64));
        self.share = share;
        // Growing by half before thinning again keeps the total cost linear.
        self.capacity = self.thinned_size * 3 / 2;
    }

    /// Gives `model` the summaries of the fields, and makes the points the vertices of `mesh`.
    pub fn move_into(self, mesh: &mut MeshBuilder, model: &mut ModelBuilder) {
        mesh.positions = self.positions;
        mesh.values = self.recorder.finish(model);
        mesh.dropped = (self.share < KeptFraction::ALL).then_some(self.dropped);
    }

    /// Adds the cloud to `model` as the file's only mesh, and fails if it has no points.
    pub fn finish(self, model: &mut ModelBuilder) -> Result<(), LoadError> {
        let mut mesh = MeshBuilder::new();
        self.move_into(&mut mesh, model);
        model.add_file_mesh(mesh)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{FieldKind, FieldRequest, Model};

    const COUNT: u64 = 100_000;
    const BEAMS: u64 = 64;

    /// Reads a lidar's sweep with a limit of 5,000 points. A point's x and its field are its index, and y is its beam.
    fn sweep(expected: u64) -> (Vec<(DVec3, f32)>, Model) {
        let mut model = ModelBuilder::new("sweep");
        model.request.field = FieldRequest::Named("index".into());
        model.request.summarises_fields = true;
        let fields = vec![Declaration::number("index", FieldKind::Quantity, 0)];
        let mut cloud = Cloud { capacity: 5000, thinned_size: 2000, ..Cloud::new(fields, &mut model) };
        cloud.plan_for(expected);
        for index in 0..COUNT {
            cloud.add(DVec3::new(index as f64, (index % BEAMS) as f64, 0.0), |_| index as f64).unwrap();
        }
        cloud.add(DVec3::NAN, |_| -1.0).unwrap();
        let mut mesh = MeshBuilder::new();
        cloud.move_into(&mut mesh, &mut model);
        let points = mesh.positions.iter().zip(mesh.values.iter().map(|value| value.number()));
        let points = points.filter(|(position, _)| position.is_finite()).collect();
        model.add_file_mesh(mesh).unwrap();
        (points, model.build().unwrap())
    }

    #[test]
    fn a_cloud_is_thinned_evenly_whether_or_not_its_size_is_known() {
        for expected in [0, COUNT] {
            let (points, _) = sweep(expected);
            assert!((1990..=3000).contains(&points.len()), "{}", points.len());
            for tenth in 0..10 {
                let count = points.iter().filter(|(point, _)| point.x as u64 * 10 / COUNT == tenth).count();
                assert!(count.abs_diff(points.len() / 10) <= 5, "tenth {tenth} has {count} of {}", points.len());
            }
            for beam in 0..BEAMS {
                let count = points.iter().filter(|(point, _)| point.y as u64 == beam).count();
                assert!(count >= points.len() / BEAMS as usize / 2, "beam {beam} has {count} of {}", points.len());
            }
            assert!(points.iter().all(|&(point, value)| point.x == f64::from(value)));
        }
    }

    #[test]
    fn a_thinned_cloud_keeps_the_count_the_bounds_and_the_ranges_of_the_whole() {
        for expected in [0, COUNT] {
            let (_, model) = sweep(expected);
            assert_eq!(model.metadata.sampled_from, Some(COUNT));
            assert_eq!([model.bounds().min, model.bounds().max], [[0.0; 3], [99_999.0, 63.0, 0.0]]);
            let range = model.metadata.fields.list[0].summary.unwrap().range;
            assert_eq!([range.low, range.high], [0.0, 99_999.0]);
            let warning = model.warning().unwrap();
            assert!(warning.contains("of its 100000 points") && warning.contains("skipped 1 point"), "{warning}");
        }
    }
}
