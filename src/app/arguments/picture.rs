//! The flags that playing and rendering share, and the viewer that they ask for.

use std::time::Duration;

use clap::Args;
use ratatui::style::{Color, Style};

use crate::amiga::{ColorMap, Copper, Pen, VideoStandard};
use crate::app::explain::Page;
use crate::app::feed::Opening;
use crate::app::keys;
use crate::app::layers::LayerFlag;
use crate::app::terminal::Environment;
use crate::app::{lookup, palette, values};
use crate::model::{LoadError, Model, UpAxis};
use crate::render::{Camera, Fit, LineStyle, Projection, Section, Side, View};
use crate::viewer::{ColorBy, Glyphs, Resolution, Viewer};

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Picture")]
pub(crate) struct PictureFlags {
    /// As large as the window allows (fit), or the original's camera and its whole screen (amiga)
    #[arg(long, default_value = "fit", ignore_case = true, value_parser = values::one_of(&View::ALL, View::name))]
    pub view: View,
    /// All edges (wire), the visible ones (hidden), silhouettes and creases (outline), shaded faces (solid), or the most that can be read (auto)
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = values::one_of(&LineStyle::ALL, LineStyle::name))]
    pub style: LineStyle,
    /// The characters to draw with [default: braille; the player takes ascii if the terminal needs it]
    #[arg(long, ignore_case = true, value_parser = values::one_of(&Glyphs::ALL, Glyphs::name))]
    pub glyphs: Option<Glyphs>,
    /// The colour of the lines: a name or #rrggbb [default: green]
    #[arg(long, value_parser = values::color)]
    pub color: Option<Color>,
    /// A gradient down the screen in place of one colour, such as red,yellow,#00ffff
    #[arg(long, value_name = "COLOR,COLOR...", value_delimiter = ',', value_parser = values::color, conflicts_with = "color")]
    copper: Vec<Color>,
    /// Colour by the file's colours (rgb), height, part, overhang, distance or a field that `info` lists, or not at all (none) [default: auto, which colours scans and simulations]
    #[arg(long, value_name = "NAME", value_parser = values::color_by)]
    color_by: Option<ColorBy>,
    /// The values at the two ends of the colour ramp
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = values::range)]
    range: Option<[f64; 2]>,
    /// The size of the bitmap; native matches the window's dots [default: 320x256, or larger for a model in a larger window]
    #[arg(long, value_name = "WxH|native", value_parser = values::resolution)]
    resolution: Option<Resolution>,
    /// Show how a scene is drawn, beside its picture; name a page as in --explain=clipping
    #[arg(long, value_name = "PAGE", num_args = 0..=1, require_equals = true, default_missing_value = "tree", ignore_case = true)]
    pub explain: Option<Page>,

    /// Frame the subject without outliers and ground planes, or everything
    #[arg(long, default_value = "subject", help_heading = "Camera", ignore_case = true, value_parser = values::one_of(&Fit::ALL, Fit::name))]
    pub fit: Fit,
    /// Look at a side: square on, orthographic and still
    #[arg(long, value_name = "SIDE", help_heading = "Camera", ignore_case = true, value_parser = values::one_of(&Side::ALL, Side::name))]
    from: Option<Side>,
    /// With ortho, parallel lines stay parallel [default: perspective]
    #[arg(long, help_heading = "Camera", ignore_case = true, value_parser = values::one_of(&Projection::ALL, Projection::name))]
    pub projection: Option<Projection>,
    /// Turn the model's near side to the right
    #[arg(long, value_name = "DEG", help_heading = "Camera", allow_negative_numbers = true, value_parser = values::finite)]
    pub yaw: Option<f64>,
    /// Tip its top toward the eye
    #[arg(long, value_name = "DEG", help_heading = "Camera", allow_negative_numbers = true, value_parser = values::finite)]
    pub pitch: Option<f64>,
    /// Turn the picture anticlockwise
    #[arg(long, value_name = "DEG", help_heading = "Camera", allow_negative_numbers = true, value_parser = values::finite)]
    pub roll: Option<f64>,
    /// Magnify; past 3 the eye moves into the model
    #[arg(long, value_name = "X", help_heading = "Camera", allow_negative_numbers = true, value_parser = values::positive)]
    pub zoom: Option<f64>,
    /// The file's up axis [default: z for STL, 3MF, URDF, STEP, G-code, VTK and lidar, the one found in a scan of a place, else y]
    #[arg(long, value_name = "AXIS", help_heading = "Camera", allow_hyphen_values = true, ignore_case = true, value_parser = values::one_of(&UpAxis::ALL, UpAxis::name))]
    pub up: Option<UpAxis>,

    /// Draw dimension lines with their figures, and the axes
    #[arg(long, help_heading = "Inspection")]
    pub dimensions: bool,
    /// Cut at this coordinate [default: the middle], and take away the camera's side
    #[arg(long, value_name = "AXIS[=VALUE]", help_heading = "Inspection", value_parser = values::section)]
    section: Option<Section>,
    /// Mark open, non-manifold and flipped edges, hidden or not
    #[arg(long, help_heading = "Inspection")]
    defects: bool,
    /// Draw only this part and those below it; repeatable
    #[arg(long, value_name = "PART", help_heading = "Inspection")]
    only: Vec<String>,
    /// Draw this layer of G-code alone, or these layers with the last one bright; the first is 1
    #[arg(long, value_name = "N|FIRST..LAST", help_heading = "Inspection", value_parser = LayerFlag::parse)]
    layer: Option<LayerFlag>,

    /// The animation to play [default: the first; none for a robot]
    #[arg(long, value_name = "NAME|INDEX|all", help_heading = "Motion")]
    pub animation: Option<String>,
    /// Set a robot's joint, in radians or metres, or such as 90deg; repeatable
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Motion", value_parser = values::joint)]
    pub joint: Vec<values::JointSetting>,
    /// The turntable's speed [default: 30; 0 for scenes, depth images and, in the player, coloured models]
    #[arg(long, value_name = "DEG_PER_S", help_heading = "Motion", allow_negative_numbers = true, value_parser = values::finite)]
    pub spin: Option<f64>,
    /// The frame to start at
    #[arg(long, value_name = "N", help_heading = "Motion", default_value_t = 0)]
    pub start: u64,
    /// Where in the clip or the sequence to start
    #[arg(long, value_name = "SECONDS", help_heading = "Motion", value_parser = values::seconds, conflicts_with = "start")]
    time: Option<Duration>,
    /// Show the skeleton through the skin, or a robot's link frames and joint axes
    #[arg(long, help_heading = "Motion")]
    bones: bool,
    /// Travel with the root, to keep a character large
    #[arg(long, help_heading = "Motion")]
    follow: bool,
    /// Draw the path of this part's origin over the clip, with a tick for each frame; repeatable
    #[arg(long, value_name = "PART", help_heading = "Motion")]
    trail: Vec<String>,
    /// Write the names of the model and the clip, and the frame's number, on the picture
    #[arg(long, help_heading = "Motion")]
    caption: bool,
    /// How many frames [default: endless; render: 1, or one loop for gif and cast]
    #[arg(long, value_name = "COUNT", help_heading = "Motion", value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// 59.826 frames a second in place of PAL's 49.920
    #[arg(long, help_heading = "Motion")]
    pub ntsc: bool,
}

impl PictureFlags {
    pub fn standard(&self) -> VideoStandard {
        if self.ntsc { VideoStandard::Ntsc } else { VideoStandard::Pal }
    }

    pub fn resolution(&self) -> Resolution {
        self.resolution.unwrap_or(Resolution::Growing)
    }

    pub fn copper(&self) -> Option<Copper> {
        (!self.copper.is_empty())
            .then(|| Copper::gradient(&Vec::from_iter(self.copper.iter().copied().map(palette::rgb))))
    }

    /// A colour given on the command line outranks `NO_COLOR`, as that convention asks.
    pub fn colors(&self, view: View, environment: &Environment) -> Style {
        let amiga = |pen| ColorMap::default().rgb(pen).into();
        let default = match view {
            _ if !environment.wants_color() => Style::new(),
            View::Fit => Style::new().fg(Color::Green),
            View::Amiga => Style::new().fg(amiga(Pen::Foreground)).bg(amiga(Pen::Background)),
        };
        self.color.map_or(default, |color| default.fg(color))
    }

    /// A flag that asks for a certain line drawing turns the automatic colouring off, as `NO_COLOR` does.
    pub fn color_by(&self) -> ColorBy {
        let wants_lines = self.style != LineStyle::Auto || self.color.is_some() || !self.copper.is_empty();
        let allows_auto = !wants_lines && Environment::of_process().wants_color();
        self.color_by.clone().unwrap_or(if allows_auto { ColorBy::Auto } else { ColorBy::None })
    }

    /// Where in a clip or a sequence play starts.
    pub fn start_seconds(&self) -> f64 {
        self.time.map_or(self.start as f64 / self.standard().fields_per_second(), |time| time.as_secs_f64())
    }

    /// Where the camera starts for `model`. `up` is the axis that the user has chosen, if any. A reset comes back to it.
    pub fn start_camera(&self, model: &Model, up: Option<UpAxis>) -> Camera {
        let mut camera = self.from.map_or(Camera::default_for(model), Side::camera);
        let broadside_yaw = || self.from.is_none().then(|| model.broadside_yaw(up.unwrap_or(model.defaults.up)))?;
        camera.yaw = self.yaw.or_else(broadside_yaw).unwrap_or(camera.yaw);
        camera.pitch = self.pitch.unwrap_or(camera.pitch);
        camera.roll = self.roll.unwrap_or(camera.roll);
        camera.zoom = self.zoom.unwrap_or(camera.zoom);
        camera
    }

    /// Applies the flags that belong to each model: its clip, time, joints and parts. It fails if a name is not found.
    pub fn apply_to_model(&self, viewer: &mut Viewer) -> Result<(), LoadError> {
        let clip = lookup::find_clip(viewer.model(), self.animation.as_deref());
        if let Ok(Some(clip)) = clip {
            viewer.play(clip);
        }
        viewer.seek(self.start);
        if let Some(time) = self.time {
            viewer.set_time(time);
        }
        clip?;
        for (joint, value) in lookup::find_joints(viewer.model(), &self.joint)? {
            viewer.set_joint_at(joint, value);
        }
        viewer.set_trails(&self.trail);
        for name in &self.trail {
            lookup::check_trail(viewer.model(), name)?;
        }
        for name in &self.only {
            lookup::check_part(viewer.model(), name)?;
        }
        viewer.set_only(&self.only.iter().map(String::as_str).collect::<Vec<_>>());
        if let Some(layer) = self.layer {
            viewer.choose_layers(layer.choice_for(viewer.model())?);
        }
        match viewer.color_by() {
            ColorBy::Field(name) => lookup::check_field(viewer.model(), name),
            _ => Ok(()),
        }
    }

    /// What is doubtful about these flags for `model`, although it can be shown. `is_live` says that a stream drives it.
    pub fn warnings(&self, model: &Model, is_live: bool) -> Vec<String> {
        let clip = lookup::find_clip(model, self.animation.as_deref()).ok().flatten().unwrap_or(model.default_clip());
        let mut warnings = lookup::joint_warnings(model, &self.joint, clip);
        if !matches!(self.style, LineStyle::Auto | LineStyle::Wire) && !model.has_surfaces() {
            warnings.push(format!("--style {} has no effect, as the model has no faces", self.style.name()));
        }
        let moves =
            self.animation.is_some() || model.default_clip().seconds(model) > 0.0 || model.tree.loop_frames() > 1;
        if !self.trail.is_empty() && is_live && !model.joints().is_empty() {
            warnings.push(keys::TRAIL_NEEDS_A_LOG.into());
        } else if !self.trail.is_empty() && !moves {
            let advice = if model.animations().is_empty() { "" } else { ": --animation plays a clip" };
            warnings.push(format!("--trail draws only a point, as nothing moves{advice}"));
        }
        warnings
    }

    /// A viewer of the first model, with the settings that outlive it. Call `apply_to_model` next.
    pub fn viewer(&self, opening: &Opening, default_glyphs: Glyphs) -> Viewer {
        let mut viewer = Viewer::new(opening.model.clone());
        viewer.set_camera(self.start_camera(&opening.model, self.up));
        if let Some(projection) = self.projection.or(self.from.map(|_| Projection::Orthographic)) {
            viewer.set_projection(projection);
        }
        if let Some(spin) = self.spin.or(self.from.map(|_| 0.0)) {
            viewer.set_spin(spin);
        }
        if let Some(up) = self.up {
            viewer.set_up(up);
        }
        if self.follow {
            viewer.set_follow(true);
        }
        viewer.set_view(self.view);
        viewer.set_fit(self.fit);
        viewer.set_line_style(self.style);
        viewer.set_glyphs(self.glyphs.unwrap_or(default_glyphs));
        viewer.set_resolution(self.resolution());
        viewer.set_copper(self.copper());
        viewer.set_color_by(self.color_by());
        viewer.set_color_range(self.range);
        viewer.set_overlay_colors(Environment::of_process().wants_color());
        viewer.set_standard(self.standard());
        viewer.set_dimensions(self.dimensions);
        viewer.set_caption(self.caption);
        viewer.set_section(self.section);
        viewer.set_defects(self.defects);
        viewer.set_bones(self.bones);
        if let Some(sequence) = &opening.sequence {
            viewer.set_sequence(sequence.frames, sequence.framed.clone());
            viewer.set_step_times(&sequence.times);
            viewer.share_distribution(sequence.distribution.clone());
        }
        viewer
    }
}
