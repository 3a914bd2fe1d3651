//! Follows a printer's position and modes through its commands. Lengths are in millimetres.

use glam::DVec3;

use super::arc::{Arc, Centre, Plane};
use super::toolpath::Toolpath;
use super::words::{Word, Words};
use crate::model::LoadError;

const MILLIMETRES_PER_INCH: f64 = 25.4;
const SECONDS_PER_MINUTE: f64 = 60.0;
/// Bambu Lab's printers use this number and higher ones as commands, and not as tools.
const FIRST_RESERVED_TOOL: u32 = 255;

pub(super) struct Machine {
    /// The nozzle's position on the printer.
    position: DVec3,
    /// The position on the printer of the origin of the file's coordinates, which `G92` moves.
    origin: DVec3,
    /// The extruder's coordinate.
    filament: f64,
    is_relative: bool,
    /// Whether `M83` is in force. As in Klipper and RepRapFirmware, `G90` does not cancel it.
    prefers_relative_filament: bool,
    is_filament_relative: bool,
    millimetres_per_unit: f64,
    plane: Plane,
    /// The number of arcs that extrude and have no usable centre.
    pub unusable_arcs: u64,
}

/// The parameters of a command, in millimetres.
#[derive(Default)]
struct Parameters {
    axes: [Option<f64>; 3],
    /// Which axes are named, with or without a number.
    named_axes: [bool; 3],
    filament: Option<f64>,
    feed_rate: Option<f64>,
    centre_offset: DVec3,
    radius: Option<f64>,
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            position: DVec3::ZERO,
            origin: DVec3::ZERO,
            filament: 0.0,
            is_relative: false,
            prefers_relative_filament: false,
            is_filament_relative: false,
            millimetres_per_unit: 1.0,
            plane: Plane::XY,
            unusable_arcs: 0,
        }
    }
}

impl Machine {
    /// Runs one line. Modes may come before a move on the same line, and an unknown command ends it.
    #[inline]
    pub fn run(&mut self, line: &[u8], toolpath: &mut Toolpath) -> Result<(), LoadError> {
        let mut words = Words(line);
        while let Some(Word { letter, number: Some(number) }) = words.next() {
            let code = number as u32;
            if f64::from(code) != number {
                break;
            }
            match (letter, code) {
                (b'G', 0..=3) => return self.travel(code, &self.parameters(words), toolpath),
                (b'G', 17) => self.plane = Plane::XY,
                (b'G', 18) => self.plane = Plane::ZX,
                (b'G', 19) => self.plane = Plane::YZ,
                (b'G', 20) => self.millimetres_per_unit = MILLIMETRES_PER_INCH,
                (b'G', 21) => self.millimetres_per_unit = 1.0,
                (b'G', 28) => self.home(&self.parameters(words.by_ref())),
                (b'G', 90 | 91) => {
                    self.is_relative = code == 91;
                    self.is_filament_relative = self.is_relative || self.prefers_relative_filament;
                }
                (b'G', 92) => self.set_position(&self.parameters(words.by_ref())),
                (b'M', 82 | 83) => {
                    self.prefers_relative_filament = code == 83;
                    self.is_filament_relative = self.prefers_relative_filament;
                }
                (b'T', ..FIRST_RESERVED_TOOL) => toolpath.set_tool(code),
                (b'N', _) => {}
                _ => break,
            }
        }
        Ok(())
    }

    #[inline]
    fn parameters(&self, words: impl Iterator<Item = Word>) -> Parameters {
        let mut parameters = Parameters::default();
        for Word { letter, number } in words {
            let length = number.map(|number| number * self.millimetres_per_unit);
            match letter {
                b'X'..=b'Z' => {
                    parameters.axes[usize::from(letter - b'X')] = length;
                    parameters.named_axes[usize::from(letter - b'X')] = true;
                }
                b'I'..=b'K' => parameters.centre_offset[usize::from(letter - b'I')] = length.unwrap_or(0.0),
                b'E' => parameters.filament = length,
                b'F' => parameters.feed_rate = length,
                b'R' => parameters.radius = length,
                _ => {}
            }
        }
        parameters
    }

    /// Runs `G0`, `G1`, `G2` or `G3`.
    #[inline]
    fn travel(&mut self, code: u32, parameters: &Parameters, toolpath: &mut Toolpath) -> Result<(), LoadError> {
        let from = self.position;
        let base = if self.is_relative { from } else { self.origin };
        for (axis, value) in parameters.axes.iter().enumerate() {
            if let Some(value) = value {
                self.position[axis] = base[axis] + value;
            }
        }
        if let Some(feed_rate) = parameters.feed_rate.filter(|&feed_rate| feed_rate > 0.0) {
            toolpath.set_speed(feed_rate / SECONDS_PER_MINUTE);
        }
        let Some(filament) = parameters.filament else { return Ok(()) };
        let filament_before = self.filament;
        self.filament = if self.is_filament_relative { filament_before + filament } else { filament };
        if self.filament <= filament_before {
            return Ok(());
        }
        if code < 2 {
            return toolpath.extrude(from, [self.position]);
        }
        let centre = parameters.radius.map_or(Centre::Offset(parameters.centre_offset), Centre::Radius);
        match (Arc { from, to: self.position, plane: self.plane, centre, is_clockwise: code == 2 }).points() {
            Some(points) => toolpath.extrude(from, points),
            None => {
                self.unusable_arcs += 1;
                toolpath.extrude(from, [self.position])
            }
        }
    }

    /// Runs `G28`. The file does not say where the end stops are, so they are taken to be at zero.
    fn home(&mut self, parameters: &Parameters) {
        let homes_all = parameters.named_axes == [false; 3];
        for axis in (0..3).filter(|&axis| homes_all || parameters.named_axes[axis]) {
            self.position[axis] = 0.0;
            self.origin[axis] = 0.0;
        }
    }

    /// Runs `G92`, which gives the present position new coordinates. With no parameters they are all zero.
    fn set_position(&mut self, parameters: &Parameters) {
        let default = (parameters.named_axes == [false; 3] && parameters.filament.is_none()).then_some(0.0);
        for (axis, value) in parameters.axes.iter().enumerate() {
            if let Some(value) = value.or(default) {
                self.origin[axis] = self.position[axis] - value;
            }
        }
        self.filament = parameters.filament.or(default).unwrap_or(self.filament);
    }
}
