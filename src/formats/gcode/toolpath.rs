//! Collects the moves that extrude, with their fields, and divides them into layers.

use glam::DVec3;

use crate::formats::fields::{Declaration, Recorder};
use crate::mesh::Value;
use crate::model::limits::{MAX_TRIANGLES, check_limit};
use crate::model::{FieldKind, Layers, LoadError, ModelBuilder, Stroke};
use crate::text::printable;

/// The limit on a coordinate, in millimetres. It is a kilometre, where single precision still resolves 0.1 mm.
const MAX_COORDINATE: f64 = 1e6;
/// Slicers have about twenty kinds of feature. Moves of any kind after this many have none.
const MAX_FEATURES: usize = 64;
/// The name of a feature is cut to this length, which is more than a legend has room for.
const MAX_FEATURE_NAME_BYTES: usize = 64;
/// A smaller change of height than this many millimetres is no new layer. The thinnest real layers are twice as thick.
const MIN_LAYER_HEIGHT: f32 = 0.02;
/// Heights are written with three decimals, so a smaller difference than this is only rounding.
const HEIGHT_ROUNDING: f32 = 0.0005;
/// The usual height of a layer, which is assumed for a spiral that has no flat layers below it.
const DEFAULT_LAYER_HEIGHT: f32 = 0.2;

/// The values of the fields. Each is NaN until the file gives it, except that a printer starts with tool 0.
#[derive(Clone, Copy)]
struct Settings {
    feature: f32,
    speed: f32,
    tool: f32,
}

pub(super) struct Toolpath {
    strokes: Vec<Stroke>,
    /// The index of the first stroke after each comment that marks a layer.
    marked_starts: Vec<usize>,
    feature_names: Vec<String>,
    settings: Settings,
    /// The index of each stroke at which the settings may have changed, with its settings.
    runs: Vec<(usize, Settings)>,
    have_settings_changed: bool,
}

impl Default for Toolpath {
    fn default() -> Self {
        Self {
            strokes: Vec::new(),
            marked_starts: Vec::new(),
            feature_names: Vec::new(),
            settings: Settings { feature: f32::NAN, speed: f32::NAN, tool: 0.0 },
            runs: Vec::new(),
            have_settings_changed: true,
        }
    }
}

impl Toolpath {
    pub fn mark_layer(&mut self) {
        if self.marked_starts.last() != Some(&self.strokes.len()) {
            self.marked_starts.push(self.strokes.len());
        }
    }

    pub fn set_feature(&mut self, name: &[u8]) {
        let name = String::from_utf8_lossy(&name[..name.len().min(MAX_FEATURE_NAME_BYTES)]);
        let name = printable(&name.replace('\t', " "));
        let names = &mut self.feature_names;
        let index = names.iter().position(|known| known.eq_ignore_ascii_case(&name)).unwrap_or(names.len());
        if index == names.len() && index < MAX_FEATURES {
            names.push(name);
        }
        self.settings.feature = if index < MAX_FEATURES { index as f32 } else { f32::NAN };
        self.have_settings_changed = true;
    }

    pub fn set_speed(&mut self, millimetres_per_second: f64) {
        self.settings.speed = millimetres_per_second as f32;
        self.have_settings_changed = true;
    }

    pub fn set_tool(&mut self, tool: u32) {
        self.settings.tool = tool as f32;
        self.have_settings_changed = true;
    }

    /// Adds a line from `from` through `points`. Filament that is fed without motion in x or y draws nothing.
    #[inline]
    pub fn extrude(&mut self, mut from: DVec3, points: impl IntoIterator<Item = DVec3>) -> Result<(), LoadError> {
        for to in points {
            if from.abs().max(to.abs()).max_element() > MAX_COORDINATE {
                return Err(LoadError::too_large("a move goes beyond the limit of 1 km from the origin"));
            }
            if from.truncate() != to.truncate() {
                if std::mem::take(&mut self.have_settings_changed) {
                    self.runs.push((self.strokes.len(), self.settings));
                }
                self.strokes.push(Stroke { from: from.as_vec3(), to: to.as_vec3() });
            }
            from = to;
        }
        check_limit(self.strokes.len() as u64, MAX_TRIANGLES, "moves")
    }

    pub fn finish(mut self, model: &mut ModelBuilder) -> Result<(), LoadError> {
        if self.strokes.is_empty() {
            return Err(LoadError::invalid("this G-code has no printing moves"));
        }
        let values = self.record_fields(model);
        self.marked_starts.retain(|&start| start < self.strokes.len());
        let starts = match self.marked_starts[..] {
            [] => starts_by_height(&self.strokes),
            // A single mark may be a remark, so it only says where the print begins.
            [first] => starts_by_height(&self.strokes[first..]).into_iter().map(|start| first + start).collect(),
            _ => self.marked_starts,
        };
        model.add_layers(Layers::new(self.strokes, values, &starts)?)
    }

    /// Lists the fields, and returns each stroke's value of the one that is kept, if one is.
    fn record_fields(&mut self, model: &mut ModelBuilder) -> Vec<Value> {
        let mut declarations = Vec::new();
        if !self.feature_names.is_empty() {
            let names = std::mem::take(&mut self.feature_names);
            declarations.push(Declaration::number("feature", FieldKind::Class(names), 0));
        }
        declarations.push(Declaration::number("speed", FieldKind::Quantity, 1));
        declarations.push(Declaration::number("tool", FieldKind::Class(Vec::new()), 2));
        let [mut recorder] = Recorder::for_each_kind([declarations], false, model);
        for &(_, Settings { feature, speed, tool }) in &self.runs {
            recorder.record(true, |column| [feature, speed, tool][column].into());
        }
        let run_ends = self.runs.iter().skip(1).map(|&(start, _)| start).chain([self.strokes.len()]);
        let mut values = Vec::new();
        for (value, end) in recorder.finish(model).into_iter().zip(run_ends) {
            values.resize(end, value);
        }
        values
    }
}

/// Finds the first stroke of each layer in a file that does not mark them. A layer begins where the nozzle has changed
/// height between two strokes, or where a spiral has risen by as much as the last such change.
fn starts_by_height(strokes: &[Stroke]) -> Vec<usize> {
    let mut starts = vec![0];
    let mut base = strokes[0].from.z;
    let mut layer_height = DEFAULT_LAYER_HEIGHT;
    for (index, [before, stroke]) in (1..).zip(strokes.windows(2).map(|pair| [pair[0], pair[1]])) {
        let rise = stroke.from.z - base;
        let has_jumped = (stroke.from.z - before.to.z).abs() >= MIN_LAYER_HEIGHT && rise.abs() >= MIN_LAYER_HEIGHT;
        if has_jumped && rise > 0.0 {
            layer_height = rise;
        }
        // A print does not go down after its first layer, so what came before was a purge line.
        if has_jumped && rise < 0.0 && starts == [0] {
            starts.clear();
        }
        if has_jumped || rise > layer_height - HEIGHT_ROUNDING {
            starts.push(index);
            base = stroke.from.z;
        }
    }
    starts
}
