//! Defines the options that control how a model file is loaded.

use std::path::PathBuf;

use super::columns::Columns;
use crate::model::{FieldRequest, Format, ReadRequest, RobotGeometry};

/// Options for [`Model::load_with`](crate::Model::load_with).
///
/// The default options give the behaviour of [`Model::load`](crate::Model::load).
///
/// ```
/// use wirebird::{Format, LoadOptions};
///
/// let options = LoadOptions::default().with_format(Format::Urdf).with_root("robots");
/// ```
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// The format to read the file as, whatever its name and content suggest.
    pub(crate) format: Option<Format>,
    /// A folder that may contain side files, in addition to the model's own folder.
    pub(crate) root: Option<PathBuf>,
    /// The columns of a table or an array that hold the coordinates.
    pub(crate) columns: Option<Columns>,
    pub(crate) field: FieldRequest,
    #[cfg_attr(not(feature = "urdf"), expect(dead_code, reason = "only robots have collision geometry"))]
    pub(crate) geometry: RobotGeometry,
    /// This and the next two are described in [`ReadRequest`].
    pub(crate) summarises_fields: bool,
    pub(crate) only_counts_points: bool,
    pub(crate) finds_view: bool,
    /// The step of a time series to read, in place of its first.
    #[cfg(feature = "vtk")]
    pub(crate) time: Option<f64>,
}

impl LoadOptions {
    /// Reads the file as `format`, instead of detecting the format from its name and content.
    #[must_use]
    pub fn with_format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// Keeps the file's field of this name, in any letter case, so that a viewer can
    /// [colour the model by it](crate::Viewer::set_color_by). The file's own colours are the field `rgb`.
    ///
    /// By default no field is kept. A file that lacks the field loads without it.
    #[must_use]
    pub fn with_field(mut self, name: impl Into<String>) -> Self {
        self.field = FieldRequest::Named(name.into());
        self
    }

    /// Allows the model to refer to files anywhere in or below `folder`.
    ///
    /// A model may name side files, such as glTF buffers or a robot's meshes. So that an untrusted model cannot read
    /// arbitrary files, they must by default be in or below the model's own folder or, for a robot, in a ROS package.
    /// Relative names are still resolved from the model's folder. Loading fails if `folder` does not exist.
    #[must_use]
    pub fn with_root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.root = Some(folder.into());
        self
    }

    pub(super) fn request(&self) -> ReadRequest {
        let Self { summarises_fields, only_counts_points, finds_view, .. } = *self;
        ReadRequest { field: self.field.clone(), summarises_fields, only_counts_points, finds_view }
    }
}
