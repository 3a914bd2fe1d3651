//! Describes a model that is made of strokes in layers, as a print is, and makes the shapes that show a range of them.
//!
//! Thousands of strokes would be drawn as a solid patch. So several layers are shown by a stand-in, which is a coarse
//! surface around their strokes, and only a single layer is shown by the strokes themselves.

mod shell;
mod voxels;

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::limits::check_limit;
use super::mesh_builder::Skipped;
use super::{Counts, LoadError, MeshBuilder, Model, ModelBuilder, Part, PartKind, Shape};
use crate::cores::Cores;
use crate::math::Extent;
use crate::mesh::Value;

/// This is a print of 50 m in the thinnest layers.
const MAX_LAYERS: u64 = 1_000_000;
/// A stroke of the first layer belongs to the subject if it is within this share of the subject's size from it. That
/// takes in a brim and most skirts, but not a purge line at the edge of the bed.
const MAX_BRIM_SHARE: f64 = 0.3;
/// A purge line has fewer strokes than this, even with the corners of an arc or a zigzag.
const MAX_PURGE_STROKES: usize = 200;
/// At most this many strokes outside the subject are drawn beside a stand-in. Purge lines have a few dozen.
const MAX_OUTLYING_STROKES: usize = 10_000;

/// A straight line of material.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub from: Vec3,
    pub to: Vec3,
}

/// The indices of the first and the last of some layers. The last is the current one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LayerRange {
    pub first: usize,
    pub last: usize,
}

/// The strokes of a model in the order in which they are made. Layers are stacked along z.
pub(crate) struct Layers {
    strokes: Vec<Stroke>,
    /// Each stroke's value of the kept field. It is empty if no field is kept.
    pub(super) values: Vec<Value>,
    /// The strokes before the first layer, such as purge lines, are in none.
    layers: Vec<Layer>,
    /// The box around the strokes, without those that lie apart from the subject.
    subject: Extent,
}

struct Layer {
    strokes: Range<usize>,
    extent: Extent,
}

impl Stroke {
    fn ends(&self) -> [DVec3; 2] {
        [self.from.as_dvec3(), self.to.as_dvec3()]
    }

    fn is_within(&self, extent: Extent) -> bool {
        self.ends().into_iter().all(|end| extent.contains(end))
    }
}

impl Layers {
    /// `starts` has the index of each layer's first stroke, in ascending order. There must be at least one.
    pub fn new(strokes: Vec<Stroke>, values: Vec<Value>, starts: &[usize]) -> Result<Self, LoadError> {
        check_limit(starts.len() as u64, MAX_LAYERS, "layers")?;
        let ends = starts[1..].iter().copied().chain([strokes.len()]);
        let layer = |(&start, end)| Layer { strokes: start..end, extent: extent_of(&strokes[start..end]) };
        let layers: Vec<Layer> = starts.iter().zip(ends).map(layer).collect();
        let subject = find_subject(&strokes, &layers);
        Ok(Self { strokes, values, layers, subject })
    }

    pub fn count(&self) -> usize {
        self.layers.len()
    }

    /// The height of the top of a layer.
    pub fn height(&self, layer: usize) -> f64 {
        self.layers[layer].extent.high.z
    }

    /// The strokes of some layers or, with `None`, all the strokes.
    #[cfg(feature = "cli")]
    pub fn strokes(&self, range: Option<LayerRange>) -> &[Stroke] {
        &self.strokes[range.map_or(0..self.strokes.len(), |range| self.indices(range))]
    }

    /// The box around the subject, if some strokes lie outside it.
    pub fn inlier_bounds(&self) -> Option<Extent> {
        let is_inside = |stroke: &Stroke| stroke.is_within(self.subject);
        (!self.strokes[..self.layers[0].strokes.end].iter().all(is_inside)).then_some(self.subject)
    }

    /// Makes the shape that shows these layers.
    pub fn shape(&self, range: LayerRange) -> Option<Shape> {
        let indices = self.indices(range);
        let mesh = if range.first == range.last { self.lines(indices) } else { self.stand_in(indices) };
        let mut shape = mesh.into_shape(&mut Skipped::default(), Cores::all()).ok()??;
        shape.is_stand_in = true;
        Some(shape)
    }

    fn indices(&self, range: LayerRange) -> Range<usize> {
        self.layers[range.first].strokes.start..self.layers[range.last].strokes.end
    }

    fn lines(&self, indices: Range<usize>) -> MeshBuilder {
        let mut mesh = MeshBuilder::new();
        self.add_lines(indices, &mut mesh);
        mesh
    }

    fn add_lines(&self, indices: impl Iterator<Item = usize>, mesh: &mut MeshBuilder) {
        for index in indices {
            let ends = self.strokes[index].ends().map(|end| mesh.add_vertex(end.into()));
            mesh.add_line(&ends);
            if let Some(&value) = self.values.get(index) {
                mesh.values.extend([value; 2]);
            }
        }
    }

    /// Makes a surface around the subject's strokes, and lines for the others.
    fn stand_in(&self, indices: Range<usize>) -> MeshBuilder {
        let is_in_subject =
            |&index: &usize| index >= self.layers[0].strokes.end || self.strokes[index].is_within(self.subject);
        let inside = indices.clone().filter(is_in_subject);
        let strokes = inside.map(|index| (self.strokes[index], self.values.get(index).copied()));
        let mut mesh = shell::around(strokes, self.subject, self.typical_layer_height());
        let outside = indices.filter(|index| !is_in_subject(index));
        self.add_lines(outside.take(MAX_OUTLYING_STROKES), &mut mesh);
        mesh
    }

    /// The median rise from one layer to the next.
    fn typical_layer_height(&self) -> f64 {
        let mut rises: Vec<f64> = (1..self.count()).map(|layer| self.height(layer) - self.height(layer - 1)).collect();
        rises.sort_unstable_by(f64::total_cmp);
        rises.get(rises.len() / 2).copied().unwrap_or(0.0)
    }
}

impl std::fmt::Debug for Layers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Layers").field("count", &self.count()).finish_non_exhaustive()
    }
}

pub(crate) fn extent_of(strokes: &[Stroke]) -> Extent {
    let (low, high) = strokes.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), stroke| {
        (low.min(stroke.from).min(stroke.to), high.max(stroke.from).max(stroke.to))
    });
    Extent { low: low.as_dvec3(), high: high.as_dvec3() }
}

/// Counts strokes as edges. One that begins where the last ended shares that vertex.
pub(crate) fn counts_of(strokes: &[Stroke]) -> Counts {
    let shared = strokes.windows(2).filter(|pair| pair[0].to == pair[1].from).count();
    Counts { vertices: 2 * strokes.len() - shared, edges: strokes.len(), ..Counts::default() }
}

/// Returns the box around the layers after the first, and the strokes of the first that are near them.
fn find_subject(strokes: &[Stroke], layers: &[Layer]) -> Extent {
    let first = &layers[0];
    let Some(upper) = layers[1..].iter().map(|layer| layer.extent).reduce(Extent::union) else { return first.extent };
    let margin = DVec3::splat(MAX_BRIM_SHARE * upper.size().max_element()).with_z(f64::INFINITY);
    let surroundings = Extent { low: upper.low - margin, high: upper.high + margin };
    let (near, far): (Vec<Stroke>, Vec<Stroke>) =
        strokes[first.strokes.clone()].iter().partition(|stroke| stroke.is_within(surroundings));
    // A plate with raised letters has most of its strokes far from the layers above, and they are no purge line.
    upper.union(if far.len() > near.len().max(MAX_PURGE_STROKES) { first.extent } else { extent_of(&near) })
}

impl Model {
    /// Whether any of the model is made of strokes, and so has no surface that could be measured.
    pub(crate) fn has_strokes(&self) -> bool {
        self.instances.iter().any(|instance| instance.shape.is_stand_in)
    }

    /// Fails if the model has strokes, because `flag` would measure their stand-in.
    #[cfg(feature = "cli")]
    pub(crate) fn check_has_no_strokes(&self, flag: &str) -> Result<(), LoadError> {
        if !self.has_strokes() {
            return Ok(());
        }
        let cause = format!("{flag} cannot measure G-code, which has a printer's moves and no surface");
        Err(LoadError::unsupported(cause).in_file(self.name().as_ref()))
    }
}

impl ModelBuilder {
    /// Makes these layers the whole of the model. Its bounds and counts are those of the strokes.
    pub(crate) fn add_layers(&mut self, layers: Layers) -> Result<(), LoadError> {
        let all = 0..layers.strokes.len();
        let mesh = self.add_mesh(if layers.count() == 1 { layers.lines(all) } else { layers.stand_in(all) })?;
        if let Some(shape) = &mut self.shapes[mesh.0] {
            shape.is_stand_in = true;
            shape.extent = extent_of(&layers.strokes);
            shape.counts = counts_of(&layers.strokes);
        }
        let root = self.push_part(Part::new("", None, PartKind::Unlisted));
        self.attach(root, mesh);
        self.metadata.layers = Some(layers.into());
        Ok(())
    }
}
