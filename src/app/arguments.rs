//! The command line, and its help.

mod against;
mod optional_values;
mod picture;
mod usage;

use std::path::PathBuf;
use std::time::Duration;

use against::Against;
use clap::{Args, Parser, Subcommand, ValueEnum};
pub(super) use picture::PictureFlags;
use ratatui::layout::Size;

use super::convert::Converter;
use super::credits::CREDITS;
use super::feed::Arrangement;
use super::joints::JointsFlag;
use super::layers::LayerFlag;
use super::terminal::Protocol;
use super::values;
use crate::formats::{Columns, LoadOptions};
use crate::model::{self, Model, RobotGeometry};
use crate::render::Section;

/// Moving 3D models in the terminal, drawn the way an Amiga drew its wireframe bird
#[derive(Debug, Parser)]
#[command(name = "wirebird", version, args_conflicts_with_subcommands = true, after_help = after_help())]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: Play,
}

impl Arguments {
    /// Parses the command line. If it is wrong or asks for help, this prints the message and exits.
    pub fn of_process() -> Self {
        let arguments: Self = usage::parse_or_exit(optional_values::joined(std::env::args_os()));
        // With no model given, the number after --sequence is a folder name and not a rate.
        if arguments.is_sequence_without_models() {
            usage::parse_or_exit(std::env::args_os().collect())
        } else {
            arguments
        }
    }

    /// The flags that say how models are read, if the command reads any.
    pub fn input(&self) -> Option<&Input> {
        match &self.command {
            None => Some(&self.play.input),
            Some(Command::Render(render)) => Some(&render.input),
            Some(Command::Info(info)) => Some(&info.input),
            Some(Command::Completions { .. } | Command::Man) => None,
        }
    }

    fn is_sequence_without_models(&self) -> bool {
        let (models, several) = match &self.command {
            Some(Command::Render(render)) => (&render.models, &render.several),
            _ => (&self.play.models, &self.play.several),
        };
        models.is_empty() && matches!(several.arrangement(), Arrangement::Sequence { .. })
    }
}

pub(super) const EXAMPLES: [(&str, &str); 9] = [
    ("wirebird", "Fly the bird; ? lists the keys"),
    ("wirebird --explain", "See how the bird is drawn"),
    ("wirebird --view amiga", "Show the original's screen"),
    ("wirebird part.stl", "Look at a part; it reloads when saved"),
    ("wirebird --watch meshes", "Follow the newest file of a job"),
    ("wirebird Fox.glb --animation Run", "Play an animation"),
    ("wirebird render walker -o walk.gif", "Save one loop"),
    ("wirebird render --format ansi", "Print a banner in colour"),
    ("wirebird info --check part.stl", "Check that a part is a closed solid"),
];

pub(super) fn models_help() -> String {
    let scenes = Model::built_in_names().collect::<Vec<_>>().join(", ");
    let extensions = Vec::from_iter(crate::formats::extensions()).join(", .");
    format!("Files, gzipped too: .{extensions}.\nBuilt-in scenes: {scenes}.")
}

fn after_help() -> String {
    let examples = EXAMPLES.map(|(line, meaning)| format!("\n  {line:36}{meaning}")).concat();
    format!("{}\n\nExamples:{examples}\n\n{CREDITS}", models_help())
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Draw frames without a terminal or a clock
    Render(Box<Render>),
    /// Print a model's size, counts, parts and animations, or check its health
    Info(Box<Info>),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

#[derive(Debug, Args)]
pub(super) struct Input {
    /// The format of the models, whatever their extensions and content
    #[arg(long, value_name = "NAME", help_heading = "Input", value_parser = values::format)]
    input_format: Option<model::Format>,
    /// Open files with this extension through a program, as in 'fbx=assimp export {in} {out}.glb'; repeatable [default: the lines of ~/.config/wirebird/converters]
    #[arg(long, value_name = "EXT=COMMAND", help_heading = "Input")]
    pub convert: Vec<Converter>,
    /// Let side files lie anywhere below this folder [default: the model's own, or a robot's package]
    #[arg(long, value_name = "DIR", help_heading = "Input")]
    root: Option<PathBuf>,
    /// The columns of a table or an array that hold the coordinates: names, or numbers from 1
    #[arg(long, value_name = "X,Y,Z", help_heading = "Input")]
    columns: Option<Columns>,
    /// Which of a robot's geometry to load; both draws the collision geometry over the visual
    #[arg(long, value_name = "KIND", help_heading = "Input", default_value = "visual", ignore_case = true)]
    #[arg(value_parser = values::one_of(&RobotGeometry::ALL, RobotGeometry::name))]
    pub geometry: RobotGeometry,
    #[command(flatten)]
    pub against: Against,
    #[command(flatten)]
    pub joints: JointsFlag,
}

impl Input {
    pub fn options(&self) -> LoadOptions {
        LoadOptions {
            format: self.input_format,
            root: self.root.clone(),
            columns: self.columns.clone(),
            geometry: self.geometry,
            finds_view: true,
            ..LoadOptions::default()
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct Several {
    /// Play the models as the frames of one animation: 10 a second, or as in --sequence=24
    #[arg(long, value_name = "FPS", help_heading = "Input", num_args = 0..=1, require_equals = true, default_missing_value = "10")]
    #[arg(value_parser = values::frame_rate, conflicts_with = "together")]
    sequence: Option<f64>,
    /// Put the models in one space, each in a line pattern of its own
    #[arg(long, help_heading = "Input", conflicts_with = "against")]
    together: bool,
}

impl Several {
    pub fn arrangement(&self) -> Arrangement {
        match self.sequence {
            Some(frames_per_second) => Arrangement::Sequence { frames_per_second },
            None if self.together => Arrangement::Together,
            None => Arrangement::List,
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct Info {
    /// Model files or folders, - for standard input, or names of built-in scenes [default: bird]
    #[arg(value_name = "MODEL")]
    pub models: Vec<PathBuf>,
    #[command(flatten)]
    pub input: Input,
    /// Print JSON, a line for each model
    #[arg(long)]
    pub json: bool,
    /// Say whether it is a closed solid; if it is not, say why and exit 3
    #[arg(long)]
    pub check: bool,
    /// List the loops of a cut across x, y or z, with each hole's centre and diameter [default VALUE: the middle]
    #[arg(long, value_name = "AXIS[=VALUE]", value_parser = values::section)]
    pub section: Option<Section>,
    /// With --against, exit 3 if the largest distance either way is over this
    #[arg(long, value_name = "D", help_heading = "Comparison", requires = "against", value_parser = against::tolerance)]
    pub tolerance: Option<f64>,
    /// Report on this part and those below it alone; repeatable
    #[arg(long, value_name = "PART")]
    pub only: Vec<String>,
    /// Report on this layer of G-code alone, or on these layers; the first is 1
    #[arg(long, value_name = "N|FIRST..LAST", value_parser = LayerFlag::parse)]
    pub layer: Option<LayerFlag>,
    /// The animation that --time is in [default: the first]
    #[arg(long, value_name = "NAME|INDEX|all")]
    pub animation: Option<String>,
    /// Give the bounds as posed at this time, and not at rest
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub time: Option<Duration>,
    /// Give the bounds with a robot's joint at this value, in radians or metres, or such as 90deg; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::joint)]
    pub joint: Vec<values::JointSetting>,
}

#[derive(Debug, Args)]
pub(super) struct Play {
    /// Model files or folders, - for standard input, or names of built-in scenes; n and p go through them [default: the built-in scenes]
    #[arg(value_name = "MODEL")]
    pub models: Vec<PathBuf>,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub several: Several,
    #[command(flatten)]
    pub picture: PictureFlags,
    #[command(flatten)]
    pub player: Player,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Player")]
pub(super) struct Player {
    /// Show the newest file of a folder or a sequence, and each new one; wait for a path that does not exist yet
    #[arg(long, requires = "models")]
    pub watch: bool,
    /// Start paused
    #[arg(long)]
    pub paused: bool,
    /// Send at most this many frames a second; the motion keeps its speed
    #[arg(long, value_name = "N", value_parser = values::positive)]
    pub fps: Option<f64>,
    /// Send at most this many bytes a second, for a slow link that cannot be seen, as behind GNU screen
    #[arg(long, value_name = "BYTES_PER_S", value_parser = values::positive)]
    pub max_rate: Option<f64>,
    /// Quit after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub duration: Option<Duration>,
    /// Hide the status bar, show each model for 30 s, and quit on any key
    #[arg(long)]
    pub screensaver: bool,
    /// Show every pixel, as an image, where the terminal can; name a protocol as in --pixels=sixel
    #[arg(long, value_name = "PROTOCOL", num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    #[arg(ignore_case = true)]
    pub pixels: Option<Protocol>,
    /// Leave the mouse to the terminal
    #[arg(long)]
    pub no_mouse: bool,
}

#[derive(Debug, Args)]
pub(super) struct Render {
    /// Model files or folders, - for standard input, or names of built-in scenes [default: bird]
    #[arg(value_name = "MODEL")]
    pub models: Vec<PathBuf>,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub several: Several,
    #[command(flatten)]
    pub picture: PictureFlags,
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
    /// The size of text, ansi and cast, in cells
    #[arg(long, value_name = "COLSxROWS", default_value = "80x24", value_parser = values::cells)]
    pub size: Size,
    /// Image pixels for each of the bitmap's, in all but text, ansi, pbm and cast
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    pub scale: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(super) enum Format {
    Text,
    #[value(alias = "ans")]
    Ansi,
    Pbm,
    Png,
    Gif,
    Cast,
    Sixel,
    Kitty,
}
