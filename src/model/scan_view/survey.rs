//! Recognises a terrain, a room or a street, and finds which way is up in it.
//!
//! Sizes are taken to be in metres. An object that was scanned in millimetres has such sizes too, so each rule also
//! asks for a shape that objects do not have. The limits are estimates, checked on a few public scans and on the
//! made-up rooms and objects of the tests.

use glam::{DVec2, DVec3};

use crate::math::Extent;
use crate::model::UpAxis;

/// This share of the points at each end of each axis is left out, so that outliers do not count toward the size.
const OUTLIER_SHARE: f64 = 0.01;
/// Map coordinates are enough evidence from this many points, and a shape is from the second number.
const MIN_MAP_POINTS: usize = 50;
const MIN_SHAPE_POINTS: usize = 400;
/// Eastings and northings are at least this large, and this many times the size of the survey.
const MIN_MAP_COORDINATE: f64 = 1e4;
const MIN_MAP_OFFSET_IN_LENGTHS: f64 = 10.0;
/// No ground is further than this from sea level, even in feet.
const MAX_ELEVATION: f64 = 3e4;
/// A cloud that is lower than this share of its length is a plot in a plane.
const MIN_RELIEF: f64 = 1e-3;

/// The footprint is divided into cells of about this many points, so that the lowest of each is on the ground.
const POINTS_PER_CELL: usize = 28;
/// A survey occupies this share of the cells. A corner of a street does, and a single curve does not.
const MIN_FOOTPRINT: f64 = 0.35;
/// A point is on a sheet if it is within this share of the height from the lowest point of its cell.
const SHEET_THICKNESS: f64 = 0.04;
/// A floor holds this share of the points. It is three times what a volume of noise would put there.
const MIN_SHEET_SHARE: f64 = 0.12;
/// Ground is level if it is within this share of the length from its median height, which allows for a gentle slope.
const LEVEL_TOLERANCE: f64 = 0.025;
/// Level ground lies under this share of the occupied cells, and in this lowest share of the height.
const MIN_LEVEL_SHARE: f64 = 0.45;
const MAX_GROUND_HEIGHT: f64 = 0.35;

/// The heights of rooms, from a low cellar to a hall.
const ROOM_HEIGHTS: std::ops::Range<f64> = 1.8..7.0;
/// A room is longer than this, and longer than this many times its height, which a cube is not.
const MIN_ROOM_LENGTH: f64 = 3.0;
const MIN_ROOM_ASPECT: f64 = 1.2;
/// Furniture stands on the floor. A room is upside down if the mean height of its contents is above this share.
const MAX_CONTENTS_HEIGHT: f64 = 0.56;
/// An outdoor scan is longer than this, and longer than this many times its height.
const MIN_OUTDOOR_LENGTH: f64 = 10.0;
const MIN_OUTDOOR_ASPECT: f64 = 2.5;
/// Outdoors this share of the cells has nothing over the ground, whereas an object covers its own base.
const MIN_BARE_SHARE: f64 = 0.2;
/// A terrain is cut out as a tile, so it fills more of its rectangle than the rounded outline of an object does.
const MIN_TILE_FOOTPRINT: f64 = 0.97;
/// In a typical cell of a terrain, the points span less than this share of the whole height.
const MAX_TERRAIN_THICKNESS: f64 = 0.4;

/// Returns the up axis if `points` are plainly a survey. If the format has a `known_up`, no other is considered.
pub(super) fn find_up(points: &[DVec3], known_up: Option<UpAxis>) -> Option<UpAxis> {
    if points.len() < MIN_MAP_POINTS {
        return None;
    }
    let extent = inlier_extent(points);
    if has_map_coordinates(extent) {
        return Some(UpAxis::Z);
    }
    let candidates = match known_up {
        Some(up) => vec![up],
        // Hardly any program puts x up.
        None if extent.size().y < extent.size().z => vec![UpAxis::Y, UpAxis::MinusY],
        None => vec![UpAxis::Z, UpAxis::MinusZ],
    };
    let inliers: Vec<DVec3> = points.iter().copied().filter(|&point| extent.contains(point)).collect();
    let sites: Vec<Site> = candidates.into_iter().filter_map(|up| Site::measure(&inliers, up)).collect();
    // A terrain looks much the same from below, so it is taken to be the usual way up.
    let terrain = sites.first().filter(|site| site.is_terrain());
    terrain.or_else(|| sites.iter().find(|site| site.is_room() || site.is_street())).map(|site| site.up)
}

/// Whether `points` are as large as a room. A depth camera sees too little of the floor for a test of the shape.
pub(super) fn has_size_of_room(points: &[DVec3], up: UpAxis) -> bool {
    let size = inlier_extent(points).size();
    ROOM_HEIGHTS.contains(&size.dot(up.right_and_up().1).abs()) && size.max_element() > MIN_ROOM_LENGTH
}

fn inlier_extent(points: &[DVec3]) -> Extent {
    let ranges = [0, 1, 2].map(|axis| {
        let values = sorted(points.iter().map(|point| point[axis]));
        let outliers = (OUTLIER_SHARE * values.len() as f64) as usize;
        [values[outliers], values[values.len() - 1 - outliers]]
    });
    Extent::of([0, 1].map(|end| DVec3::from(ranges.map(|range| range[end]))))
}

fn has_map_coordinates(extent: Extent) -> bool {
    let (middle, size) = (extent.middle().abs(), extent.size());
    let length = size.truncate().max_element();
    middle.truncate().min_element() > MIN_MAP_COORDINATE.max(MIN_MAP_OFFSET_IN_LENGTHS * length)
        && middle.z < MAX_ELEVATION
        && length > MIN_ROOM_LENGTH
        && size.z > MIN_RELIEF * length
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// A cloud as seen with one axis up.
struct Site {
    up: UpAxis,
    length: f64,
    height: f64,
    /// The share of the cells that hold any points.
    footprint: f64,
    /// The heights of the points of each occupied cell, in ascending order, as shares of the whole height.
    columns: Vec<Vec<f64>>,
}

impl Site {
    /// Returns `None` if the points are too few, too flat or too thinly spread to be any kind of survey.
    fn measure(points: &[DVec3], up: UpAxis) -> Option<Self> {
        let (right, upward) = up.right_and_up();
        let upright = |point: &DVec3| DVec3::new(point.dot(right), point.dot(upward.cross(right)), point.dot(upward));
        let extent = Extent::of(points.iter().map(upright));
        let size = extent.size();
        let length = size.truncate().max_element();
        if points.len() < MIN_SHAPE_POINTS || size.min_element() <= MIN_RELIEF * length {
            return None;
        }
        let side = (points.len() / POINTS_PER_CELL).isqrt();
        let mut cells = vec![Vec::new(); side * side];
        for point in points {
            let place = (upright(point) - extent.low) / size;
            let cell = (place.truncate() * side as f64).min(DVec2::splat(side as f64 - 1.0));
            cells[cell.y as usize * side + cell.x as usize].push(place.z);
        }
        let columns: Vec<_> =
            cells.into_iter().filter(|cell| !cell.is_empty()).map(|cell| sorted(cell.into_iter())).collect();
        let footprint = columns.len() as f64 / (side * side) as f64;
        (footprint >= MIN_FOOTPRINT).then_some(Self { up, length, height: size.z, footprint, columns })
    }

    fn is_room(&self) -> bool {
        // The floor and the ceiling are left out of the contents.
        let is_inside = |height: &f64| (2.0 * SHEET_THICKNESS..1.0 - 2.0 * SHEET_THICKNESS).contains(height);
        let contents: Vec<f64> = self.columns.iter().flatten().copied().filter(is_inside).collect();
        ROOM_HEIGHTS.contains(&self.height)
            && self.length > MIN_ROOM_LENGTH.max(MIN_ROOM_ASPECT * self.height)
            && contents.iter().sum::<f64>() < MAX_CONTENTS_HEIGHT * contents.len() as f64
            && self.ground().is_some()
    }

    fn is_street(&self) -> bool {
        let has_bare = |ground| self.share(|column| self.is_level(top(column), ground)) >= MIN_BARE_SHARE;
        self.is_outdoor_size() && self.ground().is_some_and(has_bare)
    }

    fn is_terrain(&self) -> bool {
        self.is_outdoor_size()
            && self.footprint >= MIN_TILE_FOOTPRINT
            && self.share(|column| top(column) - column[0] < MAX_TERRAIN_THICKNESS) > 0.5
            && !self.hangs_from_sheet()
    }

    fn is_outdoor_size(&self) -> bool {
        self.length > MIN_OUTDOOR_LENGTH.max(MIN_OUTDOOR_ASPECT * self.height)
    }

    /// Whether most of the cells reach the very top, as they do when flat ground is upside down.
    fn hangs_from_sheet(&self) -> bool {
        self.share(|column| top(column) > 1.0 - SHEET_THICKNESS) > 0.5
    }

    /// Returns the height of the ground, if there is a level sheet under most of the cloud.
    fn ground(&self) -> Option<f64> {
        let ground = sorted(self.columns.iter().map(|column| column[0]))[self.columns.len() / 2];
        let on_sheet = |column: &Vec<f64>| column.partition_point(|height| height - column[0] < SHEET_THICKNESS) - 1;
        let sheet_points: usize = self.columns.iter().map(on_sheet).sum();
        let all_points: usize = self.columns.iter().map(Vec::len).sum();
        let is_ground = ground < MAX_GROUND_HEIGHT
            && sheet_points as f64 >= MIN_SHEET_SHARE * all_points as f64
            && self.share(|column| self.is_level(column[0], ground)) >= MIN_LEVEL_SHARE;
        is_ground.then_some(ground)
    }

    fn is_level(&self, height: f64, ground: f64) -> bool {
        (height - ground).abs() * self.height < LEVEL_TOLERANCE * self.length
    }

    /// The share of the occupied cells that pass `test`.
    fn share(&self, test: impl Fn(&[f64]) -> bool) -> f64 {
        self.columns.iter().filter(|column| test(column)).count() as f64 / self.columns.len() as f64
    }
}

fn top(column: &[f64]) -> f64 {
    column[column.len() - 1]
}
