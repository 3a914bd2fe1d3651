//! Collects the positions and fields from the point records of a LAS or LAZ file.

use glam::DVec3;

use super::fields::{self, Attribute};
use super::header::Header;
use crate::formats::fields::Recorder;
use crate::model::ModelBuilder;

/// The byte of a record that has the withheld flag, in every point format.
const FLAGS_OFFSET: usize = 15;

/// The points that have been read so far.
pub(super) struct Points<'a> {
    pub header: &'a Header,
    pub positions: Vec<DVec3>,
    /// The number of records read. This includes the withheld points, as the header's count does.
    pub records: u64,
    pub recorder: Recorder,
    /// The attribute that each of the recorder's columns stands for.
    attributes: Vec<Attribute>,
}

impl<'a> Points<'a> {
    pub fn new(header: &'a Header, model: &mut ModelBuilder) -> Self {
        let (declarations, attributes) = fields::declare(header);
        Self {
            header,
            positions: Vec::new(),
            records: 0,
            recorder: Recorder::for_cloud(declarations, model),
            attributes,
        }
    }

    /// Counts a record, and keeps its position unless it is withheld.
    #[inline]
    pub fn add(&mut self, record: &[u8]) {
        self.records += 1;
        if record[FLAGS_OFFSET] & self.header.withheld_mask == 0 {
            self.positions.push(self.header.position(record));
            self.recorder.record(true, |column| self.attributes[column].value_in(record));
        }
    }

    /// Returns the layers of a layered LAZ chunk that the recorder needs.
    #[cfg(feature = "laz")]
    pub fn field_layers(&self) -> Vec<usize> {
        self.recorder.columns().into_iter().map(|column| self.attributes[column].layer()).collect()
    }

    /// Whether any point is outside the header's bounds by more than their longest side. Empty bounds are ignored.
    #[cfg(feature = "laz")]
    pub fn exceed_header_bounds(&self) -> bool {
        let [min, max] = self.header.bounds;
        let size = (max - min).max_element();
        size > 0.0 && self.positions.iter().any(|&point| (min - point).max(point - max).max_element() > size)
    }
}
