//! Parses the values of flags. The errors never quote the input, because clap shows it in an escaped form.

use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use ratatui::layout::Size;
use ratatui::style::Color;

use crate::app::terminal::Environment;
use crate::formats;
use crate::model::{Axis, Format};
use crate::render::Section;
use crate::viewer::{ColorBy, Resolution};

/// The largest magnitude of a joint's value. It is beyond any real value, yet leaves room to multiply without overflow.
const MAX_JOINT_VALUE: f64 = 1e100;
/// The frame rates that a sequence may have. The range is generous, and only keeps frame times finite and above zero.
const FRAME_RATES: RangeInclusive<f64> = 1e-3..=1e4;

/// Makes a parser that selects one of `all` by name. The library's enums cannot derive one without clap.
pub(super) fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).map(move |given| {
        *all.iter().find(|&&value| name(value).eq_ignore_ascii_case(&given)).expect("clap has checked the name")
    })
}

pub(super) fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number, such as 30 or -1.5")
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&number| number > 0.0).ok_or("expected a number above 0, such as 2 or 0.5")
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = finite(text).ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected seconds, such as 10 or 0.5")
}

pub(super) fn color(text: &str) -> Result<Color, &'static str> {
    text.trim().parse().map_err(|_| "expected #rrggbb, or a name such as red, yellow, cyan, white or lightblue")
}

/// A name such as `height` is taken for a field too, so that a file's own field of that name wins.
pub(super) fn color_by(text: &str) -> Result<ColorBy, &'static str> {
    Ok(match text.trim().to_ascii_lowercase().as_str() {
        "" => return Err("expected auto, none, rgb, height, part, overhang or the name of a field"),
        "auto" => ColorBy::Auto,
        "none" => ColorBy::None,
        _ => ColorBy::Field(text.trim().into()),
    })
}

/// Parses `LOW,HIGH`.
pub(super) fn range(text: &str) -> Result<[f64; 2], &'static str> {
    let ends = text.split_once(',').and_then(|(low, high)| Some([finite(low.trim()).ok()?, finite(high.trim()).ok()?]));
    ends.filter(|[low, high]| low < high).ok_or("expected LOW,HIGH with LOW below HIGH, such as 0,2.5")
}

pub(super) fn cells(text: &str) -> Result<Size, String> {
    let max = Environment::MAX_CELLS;
    size(text, max).ok_or_else(|| format!("expected COLSxROWS, from 1x1 to {max}"))
}

pub(super) fn resolution(text: &str) -> Result<Resolution, String> {
    let max = Size::new(Resolution::MOST, Resolution::MOST);
    let fixed = size(text, max).map(|size| Resolution::Fixed(size.width, size.height));
    let native = text.eq_ignore_ascii_case("native").then_some(Resolution::Native);
    fixed.or(native).ok_or_else(|| format!("expected native or WxH, from 1x1 to {max}"))
}

/// Parses `WIDTHxHEIGHT`, where each side is at least 1 and at most that of `max`.
fn size(text: &str, max: Size) -> Option<Size> {
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    let side = |text: &str, max: u16| text.trim().parse().ok().filter(|side| (1..=max).contains(side));
    Some(Size::new(side(width, max.width)?, side(height, max.height)?))
}

pub(super) fn format(text: &str) -> Result<Format, String> {
    formats::format_named(text)
        .ok_or_else(|| format!("expected one of {}", formats::names().collect::<Vec<_>>().join(", ")))
}

/// Parses `AXIS` or `AXIS=POSITION`.
pub(super) fn section(text: &str) -> Result<Section, &'static str> {
    let (name, position) = match text.split_once('=') {
        Some((name, position)) => (name, Some(position)),
        None => (text, None),
    };
    let axis = Axis::ALL.into_iter().find(|axis| axis.name().eq_ignore_ascii_case(name.trim()));
    let axis = axis.ok_or("expected x, y or z, or such as z=1.5")?;
    let at = position.map(|position| finite(position.trim())).transpose()?;
    Ok(Section { axis, at })
}

/// The value of one `--joint` flag.
#[derive(Clone, Debug)]
pub(super) struct JointSetting {
    pub name: String,
    /// The joint's position, in radians or metres.
    pub value: f64,
    pub was_in_degrees: bool,
}

pub(super) fn joint(text: &str) -> Result<JointSetting, &'static str> {
    const EXPECTED: &str = "expected NAME=VALUE in radians or metres, such as elbow=1.2, or elbow=90deg";
    let (name, value) = text.rsplit_once('=').ok_or(EXPECTED)?;
    let value = value.trim().to_ascii_lowercase();
    let degrees = value.strip_suffix("deg").or(value.strip_suffix('°'));
    let number = finite(degrees.unwrap_or(&value).trim())
        .ok()
        .filter(|number| number.abs() <= MAX_JOINT_VALUE)
        .ok_or(EXPECTED)?;
    let value = if degrees.is_some() { number.to_radians() } else { number };
    Ok(JointSetting { name: name.trim().into(), value, was_in_degrees: degrees.is_some() })
}

pub(super) fn frame_rate(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|rate| FRAME_RATES.contains(rate)).ok_or("expected frames a second, from 0.001 to 10000")
}
