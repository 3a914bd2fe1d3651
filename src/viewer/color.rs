//! Colouring a model by data, and telling overlays apart by colour.

use super::Viewer;
use crate::model::ValueRange;
use crate::render::{ColorSource, FillOptions, LineStyle};

/// What the surface or the points of a model are coloured by.
///
/// ```
/// use ratatui::{buffer::Buffer, layout::Rect, style::Color, widgets::Widget};
/// use wirebird::{ColorBy, MeshBuilder, ModelBuilder, Viewer};
///
/// let mut mesh = MeshBuilder::new();
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|at| mesh.add_vertex(at));
/// mesh.add_triangle(corners);
/// for (corner, temperature) in corners.into_iter().zip([20.0, 35.0, 90.0]) {
///     mesh.set_value(corner, temperature);
/// }
/// let mut builder = ModelBuilder::new("plate");
/// let (part, mesh) = (builder.add_part("plate"), builder.add_mesh(mesh)?);
/// builder.attach(part, mesh);
///
/// let mut viewer = Viewer::new(builder.build()?);
/// viewer.set_color_by(ColorBy::Auto);
/// let mut buffer = Buffer::empty(Rect::new(0, 0, 40, 12));
/// viewer.widget().render(buffer.area, &mut buffer);
/// assert!(buffer.content.iter().any(|cell| matches!(cell.bg, Color::Rgb(..))));
/// # Ok::<(), wirebird::LoadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorBy {
    /// The model is a line drawing.
    #[default]
    None,
    /// The colours or values that the model holds, if it has any and the line style is `Auto`.
    Auto,
    /// The height along the up axis.
    Height,
    /// Each part has a colour of its own.
    Part,
    /// Faces that look down at more than 45 degrees from the vertical stand out, except those on the bed.
    Overhang,
    /// The field with this name, in any letter case, if the model [holds it](crate::LoadOptions::with_field).
    /// If the file has no such field, `height`, `part` and `overhang` stand for the variants of those names.
    Field(String),
}

impl ColorBy {
    /// What can be worked out from any model's geometry, with the name of each.
    pub(crate) const BUILT_IN: &[(&str, Self)] =
        &[("height", Self::Height), ("part", Self::Part), ("overhang", Self::Overhang)];

    pub(crate) fn built_in(name: &str) -> Option<&'static Self> {
        Self::BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, color_by)| color_by)
    }
}

impl Viewer {
    /// Sets what the widget colours the model by. It then draws in block characters, with a legend in its last row.
    pub fn set_color_by(&mut self, color_by: ColorBy) {
        self.settings.color_by = color_by;
    }

    /// Fixes the values at the two ends of the colour ramp. With `None`, they follow from the model's values.
    pub fn set_color_range(&mut self, range: Option<[f64; 2]>) {
        let range = range.filter(|ends| ends.iter().all(|end| end.is_finite()));
        self.settings.color_range = range.map(|[low, high]| ValueRange { low, high });
    }

    /// Sets whether the widget gives defects, bones, the selected part and other overlays colours of their own, from
    /// the terminal's 16. By default every line has the colour of the widget's style.
    pub fn set_overlay_colors(&mut self, are_colored: bool) {
        self.settings.draw.colors_roles = are_colored;
    }

    pub(crate) fn color_by(&self) -> &ColorBy {
        &self.settings.color_by
    }

    /// The setting, with a built-in name resolved unless this model has a field of that name.
    fn resolved_color_by(&self) -> &ColorBy {
        match self.color_by() {
            field @ ColorBy::Field(name) if self.model.metadata.fields.find(name).is_none() => {
                ColorBy::built_in(name).unwrap_or(field)
            }
            color_by => color_by,
        }
    }

    /// What this model is really coloured by, as it may lack what the settings ask for.
    pub(crate) fn color_source(&self) -> Option<ColorSource> {
        let kept_field = self.model.metadata.fields.kept_field();
        match self.resolved_color_by() {
            ColorBy::None => None,
            ColorBy::Auto if self.line_style() != LineStyle::Auto => None,
            ColorBy::Auto if kept_field.is_some() => Some(ColorSource::Field),
            ColorBy::Auto => self.model.defaults.is_terrain_or_room.then_some(ColorSource::Height),
            ColorBy::Height => Some(ColorSource::Height),
            ColorBy::Part => Some(ColorSource::Part),
            ColorBy::Overhang => Some(ColorSource::Overhang),
            ColorBy::Field(name) => kept_field.filter(|field| field.is_named(name)).map(|_| ColorSource::Field),
        }
    }

    /// The name of what the model is coloured by, as `--color-by` takes it.
    pub(crate) fn color_name(&self) -> Option<&str> {
        Some(match self.color_source()? {
            ColorSource::Field => &self.model.metadata.fields.kept_field()?.name,
            ColorSource::Height => "height",
            ColorSource::Part => "part",
            ColorSource::Overhang => "overhang",
        })
    }

    pub(super) fn fill_options(&self) -> Option<FillOptions> {
        let source = self.color_source()?;
        let kept_field = self.model.metadata.fields.kept_field();
        let shared = self.selection.shared_distribution.as_ref();
        let shared = shared.filter(|shared| kept_field.is_some_and(|field| field.is_named(&shared.field)));
        let distribution = shared.map(|shared| shared.distribution.clone());
        Some(FillOptions { source, range: self.settings.color_range, distribution })
    }
}

#[cfg(feature = "cli")]
impl ColorBy {
    /// The field that a model must be loaded with.
    pub(crate) fn field_request(&self) -> crate::model::FieldRequest {
        use crate::model::FieldRequest;
        match self {
            Self::Auto => FieldRequest::Auto,
            Self::Field(name) => FieldRequest::Named(name.clone()),
            Self::None | Self::Height | Self::Part | Self::Overhang => FieldRequest::None,
        }
    }
}

#[cfg(feature = "cli")]
impl Viewer {
    /// Gives all the frames of a sequence the same range or classes.
    pub(crate) fn share_distribution(&mut self, shared: Option<crate::model::SharedDistribution>) {
        self.selection.shared_distribution = shared;
    }

    /// What this model can be coloured by: its own fields, and then what can be worked out from its geometry.
    pub(crate) fn color_choices(&self) -> Vec<ColorBy> {
        let fields = self.model.metadata.fields.list.iter();
        let mut choices: Vec<_> = fields.map(|field| ColorBy::Field(field.name.clone())).collect();
        choices.push(ColorBy::Height);
        choices.extend((self.model.tree.rows().len() > 1).then_some(ColorBy::Part));
        choices.extend(self.model.has_faces().then_some(ColorBy::Overhang));
        choices
    }

    /// The choices after the present one. The line drawing comes after them all.
    pub(crate) fn later_color_choices(&self) -> impl Iterator<Item = ColorBy> {
        let choices = self.color_choices();
        let fields = &self.model.metadata.fields;
        let present = match (self.resolved_color_by(), self.color_source()) {
            (ColorBy::Field(name), _) => fields.find(name),
            (ColorBy::Auto, Some(ColorSource::Field)) => fields.kept,
            (ColorBy::Auto, Some(_)) => choices.iter().position(|choice| *choice == ColorBy::Height),
            (color_by, _) => choices.iter().position(|choice| choice == color_by),
        };
        choices.into_iter().skip(present.map_or(0, |index| index + 1))
    }

    /// Whether the file would have to be read again for this choice.
    pub(crate) fn must_load_for(&self, color_by: &ColorBy) -> bool {
        let fields = &self.model.metadata.fields;
        matches!(color_by, ColorBy::Field(name) if fields.find(name).is_some_and(|index| fields.kept != Some(index)))
    }

    /// Stops the turntable of a coloured model, unless the user started it. A turning fill is costly to send.
    pub(crate) fn rest_if_colored(&mut self) {
        if self.settings.spin.is_none()
            && (self.color_source().is_some() || matches!(self.color_by(), ColorBy::Field(_)))
        {
            self.set_spin(0.0);
            self.settings.spin = None;
            self.selection.default_spin = 0.0;
        }
    }
}
