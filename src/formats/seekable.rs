//! Reads the fixed-size records of a regular file out of order, to make a preview or to turn columns into rows.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::time::{Duration, Instant};

use super::progress::Progress;
use super::records::HeaderCount;
use crate::math::golden_index;
use crate::model::{LoadError, ModelBuilder};

/// A cloud with fewer points loads too quickly for a preview to be of use.
const MIN_POINTS_FOR_PREVIEW: u64 = 2_000_000;
/// This is about three points for each dot of an 80x24 terminal.
const PREVIEW_POINTS: u64 = 50_000;
/// Fewer points than this would not show the shape.
const MIN_PREVIEW_POINTS: usize = 2000;
/// The time allowed for sampling, as every seek is slow on a hard disk or a network file system.
const SAMPLING_TIME: Duration = Duration::from_millis(500);
/// The sample is held in memory, so a file with larger records gets no preview.
const MAX_PREVIEW_RECORD_BYTES: u64 = 1024;

/// A second handle to the file that is being read.
pub(super) struct SeekableFile<'a> {
    pub file: File,
    /// The length of a byte order mark that the reader does not see, and so does not count in its offsets.
    pub bom_length: u64,
    pub progress: &'a Progress,
}

/// Where a file's records are.
#[derive(Clone, Copy)]
pub(super) struct RecordTable {
    /// The offset of the first record.
    pub start: u64,
    /// The size of a record in bytes.
    pub size: u64,
    pub count: u64,
}

impl SeekableFile<'_> {
    /// Fills `buffer` from `offset`. This moves the position that the two handles share.
    pub fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        (&self.file).seek(SeekFrom::Start(self.bom_length + offset))?;
        (&self.file).read_exact(buffer)
    }

    /// Returns whether the file is long enough to hold all of `table`.
    pub fn holds(&self, table: RecordTable) -> io::Result<bool> {
        let end = table.count.saturating_mul(table.size).saturating_add(table.start + self.bom_length);
        Ok(end <= self.file.metadata()?.len())
    }

    /// Posts a model made of an even sample of `table`, if a preview is wanted and the file is large enough for one.
    ///
    /// `read` adds the sampled records to a builder that has the settings of `model`. If it fails there is no preview,
    /// and the error is left for the reading of the whole file to report.
    pub fn post_preview(
        &self,
        table: RecordTable,
        model: &ModelBuilder,
        read: impl FnOnce(&[u8], HeaderCount, &mut ModelBuilder) -> Result<(), LoadError>,
    ) -> io::Result<()> {
        let is_worthwhile =
            table.count >= MIN_POINTS_FOR_PREVIEW && (1..=MAX_PREVIEW_RECORD_BYTES).contains(&table.size);
        if !self.progress.wants_preview() || !is_worthwhile || !self.holds(table)? {
            return Ok(());
        }
        let position = (&self.file).stream_position()?;
        let sample = self.sample(table);
        (&self.file).seek(SeekFrom::Start(position))?;
        let Some(sample) = sample.ok().filter(|sample| sample.len() >= MIN_PREVIEW_POINTS) else { return Ok(()) };

        let mut preview = model.with_same_settings();
        let outcome = read(&sample.concat(), HeaderCount(sample.len() as u64), &mut preview);
        if let Ok(mut preview) = outcome.and_then(|()| preview.build()) {
            // Any warning would count only the sample.
            preview.metadata.warning = None;
            preview.metadata.sampled_from = Some(table.count);
            preview.metadata.is_preview = true;
            self.progress.post_preview(preview);
        }
        Ok(())
    }

    /// Reads records in golden-ratio order, so that stopping early still gives an even sample, and returns them in
    /// the file's order.
    fn sample(&self, table: RecordTable) -> io::Result<Vec<Vec<u8>>> {
        let deadline = Instant::now() + SAMPLING_TIME;
        let mut records = Vec::new();
        for step in (0..PREVIEW_POINTS).take_while(|_| Instant::now() < deadline) {
            let index = golden_index(step, table.count);
            let mut record = vec![0; table.size as usize];
            self.read_exact_at(&mut record, table.start + index * table.size)?;
            records.push((index, record));
        }
        records.sort_unstable_by_key(|&(index, _)| index);
        Ok(records.into_iter().map(|(_, record)| record).collect())
    }
}
