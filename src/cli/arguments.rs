use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use ratatui::layout::Size;
use ratatui::style::Color;

use super::{loading, values};
use crate::amiga::VideoStandard;
use crate::{Glyphs, LineStyle, LoadError, Model, Resolution, UpAxis, View, Viewer};

/// Moving 3D models in the terminal, drawn the way an Amiga drew its wireframe bird
#[derive(Debug, Parser)]
#[command(name = "wirebird", version, args_conflicts_with_subcommands = true, after_help = after_help())]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: Play,
}

fn after_help() -> String {
    let scenes = Model::built_in_names().collect::<Vec<_>>().join(", ");
    format!(
        "Built-in scenes: {scenes}

Examples:
  wirebird                          Fly the bird; ? lists the keys
  wirebird --view amiga             The original's screen, pixel for pixel
  wirebird render walker            Print one frame"
    )
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Draw frames without a terminal or a clock
    Render(Render),
    /// Print a model's counts, bounds and animations
    Info(Info),
}

#[derive(Debug, Args)]
pub(super) struct Info {
    /// A model file, or the name of a built-in scene [default: bird]
    pub model: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// The animation that --time is in [default: the first]
    #[arg(long, value_name = "NAME|INDEX")]
    pub animation: Option<String>,
    /// Give the bounds as posed at this time, and not at rest
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub time: Option<Duration>,
}

#[derive(Debug, Args)]
pub(super) struct Play {
    /// Model files, or names of built-in scenes; n and p go through them [default: bird]
    #[arg(value_name = "MODEL")]
    pub models: Vec<PathBuf>,
    #[command(flatten)]
    pub picture: Picture,
    #[command(flatten)]
    pub player: Player,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Player")]
pub(super) struct Player {
    /// Start paused
    #[arg(long)]
    pub paused: bool,
    /// Send at most this many frames a second; the motion keeps its speed
    #[arg(long, value_name = "N", value_parser = values::positive)]
    pub fps: Option<f64>,
    /// Send at most this many bytes a second, for a slow link behind tmux or screen
    #[arg(long, value_name = "BYTES_PER_S", value_parser = values::positive)]
    pub max_rate: Option<f64>,
    /// Quit after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub duration: Option<Duration>,
    /// Hide the status bar, and quit on any key
    #[arg(long)]
    pub screensaver: bool,
    /// Leave the mouse to the terminal
    #[arg(long)]
    pub no_mouse: bool,
}

#[derive(Debug, Args)]
pub(super) struct Render {
    /// A model file, or the name of a built-in scene [default: bird]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub picture: Picture,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
pub(super) struct Output {
    /// The file to write [default: standard output]
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// What to write [default: by FILE's extension, else text]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// The size of text, in cells
    #[arg(long, value_name = "COLSxROWS", default_value = "80x24", value_parser = values::cells)]
    pub size: Size,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(super) enum Format {
    Text,
    Pbm,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Picture")]
pub(super) struct Picture {
    /// As large as the window allows, or the original's camera and its whole screen
    #[arg(long, default_value = "fit", ignore_case = true, value_parser = values::one_of(&View::ALL, View::name))]
    pub view: View,
    /// All edges (wire), the visible ones (hidden), silhouettes and creases (outline), or the most that can be read
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = values::one_of(&LineStyle::ALL, LineStyle::name))]
    pub style: LineStyle,
    /// The characters to draw with [default: braille, or ascii where the terminal cannot show it]
    #[arg(long, ignore_case = true, value_parser = values::one_of(&Glyphs::ALL, Glyphs::name))]
    pub glyphs: Option<Glyphs>,
    /// The colour of the lines: a name or #rrggbb [default: green]
    #[arg(long, value_parser = values::color)]
    pub color: Option<Color>,
    /// The size of the bitmap; native matches the window's dots
    #[arg(long, value_name = "WxH|native", default_value = "320x256", value_parser = values::resolution)]
    pub resolution: Resolution,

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
    /// The file's up axis [default: z for STL, else y]
    #[arg(long, value_name = "AXIS", help_heading = "Camera", ignore_case = true, value_parser = values::up_axis())]
    pub up: Option<UpAxis>,

    /// The animation to play [default: the first]
    #[arg(long, value_name = "NAME|INDEX", help_heading = "Motion")]
    pub animation: Option<String>,
    /// The turntable's speed [default: 30; 0 for scenes]
    #[arg(long, value_name = "DEG_PER_S", help_heading = "Motion", allow_negative_numbers = true, value_parser = values::finite)]
    pub spin: Option<f64>,
    /// The first frame
    #[arg(long, value_name = "N", help_heading = "Motion", default_value_t = 0)]
    pub start: u64,
    /// How many frames [default: endless; render: 1]
    #[arg(long, value_name = "COUNT", help_heading = "Motion", value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// 59.826 frames a second in place of PAL's 49.920
    #[arg(long, help_heading = "Motion")]
    pub ntsc: bool,
}

impl Picture {
    pub fn standard(&self) -> VideoStandard {
        if self.ntsc { VideoStandard::Ntsc } else { VideoStandard::Pal }
    }

    pub fn viewer(&self, model: Model, usual_glyphs: Glyphs) -> Result<Viewer, LoadError> {
        let animation = loading::find_animation(&model, self.animation.as_deref())?;
        let mut viewer = Viewer::new(model);
        animation.inspect(|&index| viewer.set_animation(index));
        let mut camera = viewer.camera();
        camera.yaw = self.yaw.unwrap_or(camera.yaw);
        camera.pitch = self.pitch.unwrap_or(camera.pitch);
        camera.roll = self.roll.unwrap_or(camera.roll);
        camera.zoom = self.zoom.unwrap_or(camera.zoom);
        viewer.set_camera(camera);
        viewer.set_view(self.view);
        viewer.set_line_style(self.style);
        if let Some(up) = self.up {
            viewer.set_up(up);
        }
        if let Some(spin) = self.spin {
            viewer.set_spin(spin);
        }
        viewer.set_glyphs(self.glyphs.unwrap_or(usual_glyphs));
        viewer.set_resolution(self.resolution);
        viewer.set_standard(self.standard());
        viewer.seek(self.start);
        Ok(viewer)
    }
}
