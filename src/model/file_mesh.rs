//! Adds the only mesh of a file to a model. If it is a cloud, this notes any thinning and chooses how it is first seen.

use super::scan_view::{Sample, colors_barely_vary};
use super::{DroppedPoints, FieldKind, FieldRequest, LoadError, MeshBuilder, ModelBuilder, PointShare, ViewDefaults};
use crate::mesh::Value;

impl ModelBuilder {
    /// Adds the only mesh of a file, and fails if that mesh is empty.
    pub(crate) fn add_file_mesh(&mut self, mut mesh: MeshBuilder) -> Result<(), LoadError> {
        if mesh.positions.is_empty() {
            return Err(LoadError::invalid("the file is empty of vertices: there is nothing to draw"));
        }
        let sample = (self.request.finds_view && mesh.elements.is_empty()).then(|| Sample::of(&mesh.positions));
        if sample.as_ref().is_some_and(|sample| self.prefers_height(sample, &mesh.values)) {
            mesh.values = Vec::new();
            self.metadata.fields.kept = None;
        }
        let dropped = mesh.dropped;
        self.add_at_root(mesh)?;
        if let Some(dropped) = dropped {
            self.note_thinning(dropped);
        }
        if let Some(view) = sample.and_then(|sample| self.scan_view(&sample)) {
            self.defaults = view;
        }
        Ok(())
    }

    fn note_thinning(&mut self, dropped: DroppedPoints) {
        let held = self.shapes.iter().flatten().map(|shape| shape.counts.points).sum();
        let total = held as u64 + dropped.finite;
        self.metadata.sampled_from = Some(total);
        if !self.request.only_counts_points {
            let share = PointShare { held, total };
            self.warn(format_args!("thinned to {share} of its {total} points, which are all that is measured"));
        }
    }

    /// Whether to colour a terrain or a room by height, because the file's own colours barely vary.
    fn prefers_height(&self, sample: &Sample, values: &[Value]) -> bool {
        self.request.field == FieldRequest::Auto
            && self.metadata.fields.kept_field().is_some_and(|field| field.kind == FieldKind::Color)
            && colors_barely_vary(values)
            && self.scan_view(sample).is_some_and(|view| view.is_terrain_or_room)
    }

    /// Returns the view that suits the file's cloud, if it is a depth image or a terrain or a room.
    fn scan_view(&self, sample: &Sample) -> Option<ViewDefaults> {
        let is_trajectory = self.shapes.iter().flatten().any(|shape| shape.mesh.is_trajectory);
        let from_sensor = self.is_organised_cloud.then(|| sample.sensor_view(self.viewpoint, self.defaults)).flatten();
        from_sensor.or_else(|| sample.survey_view(self.defaults).filter(|_| !is_trajectory))
    }
}
