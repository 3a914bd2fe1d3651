//! Collects the positions and fields from the point records of a LAS or LAZ file.

use super::fields::{self, Attribute};
use super::header::Header;
use crate::formats::cloud::Cloud;
use crate::formats::records::HeaderCount;
use crate::model::{LoadError, ModelBuilder};

/// The byte of a record that has the withheld flag, in every point format.
const FLAGS_OFFSET: usize = 15;

/// The points that have been read so far.
pub(super) struct Points<'a> {
    pub header: &'a Header,
    cloud: Cloud,
    /// The number of records read. This includes the withheld points, as the header's count does.
    pub records: u64,
    /// The attribute that each of the recorder's columns stands for.
    attributes: Vec<Attribute>,
}

impl<'a> Points<'a> {
    pub fn new(header: &'a Header, count: HeaderCount, model: &mut ModelBuilder) -> Self {
        let (declarations, attributes) = fields::declare(header);
        let mut cloud = Cloud::new(declarations, model);
        cloud.plan_for(count.0);
        Self { header, cloud, records: 0, attributes }
    }

    /// Counts a record, and adds its point unless it is withheld.
    #[inline]
    pub fn add(&mut self, record: &[u8]) -> Result<(), LoadError> {
        self.records += 1;
        if record[FLAGS_OFFSET] & self.header.withheld_mask != 0 {
            return Ok(());
        }
        self.cloud.add(self.header.position(record), |column| self.attributes[column].value_in(record))
    }

    pub fn finish(self, model: &mut ModelBuilder) -> Result<(), LoadError> {
        if self.cloud.count() == 0 && self.records > 0 {
            return Err(LoadError::invalid("every point is marked as withheld: there is nothing to draw"));
        }
        self.cloud.finish(model)
    }

    /// Returns the layers of a layered LAZ chunk that the recorder needs.
    #[cfg(feature = "laz")]
    pub fn field_layers(&self) -> Vec<usize> {
        self.cloud.recorder().columns().into_iter().map(|column| self.attributes[column].layer()).collect()
    }

    /// Whether any point is outside the header's bounds by more than their longest side. Empty bounds are ignored.
    #[cfg(feature = "laz")]
    pub fn exceed_header_bounds(&self) -> bool {
        let [min, max] = self.header.bounds;
        let size = (max - min).max_element();
        let found = self.cloud.extent();
        size > 0.0 && (min - found.low).max(found.high - max).max_element() > size
    }
}
