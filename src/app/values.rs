//! Parsers for the values of flags. Their errors never quote the input, which clap shows in an escaped form.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use ratatui::layout::Size;
use ratatui::style::Color;

use crate::app::terminal::Environment;
use crate::formats;
use crate::model::{Axis, Format};
use crate::render::Section;
use crate::viewer::Resolution;

/// A choice among the library's values, which know nothing of clap.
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

pub(super) fn cells(text: &str) -> Result<Size, String> {
    let most = Environment::MAX_CELLS;
    size(text, most).ok_or_else(|| format!("expected COLSxROWS, from 1x1 to {most}"))
}

pub(super) fn resolution(text: &str) -> Result<Resolution, String> {
    let most = Size::new(Resolution::MOST, Resolution::MOST);
    let fixed = size(text, most).map(|size| Resolution::Fixed(size.width, size.height));
    let native = text.eq_ignore_ascii_case("native").then_some(Resolution::Native);
    fixed.or(native).ok_or_else(|| format!("expected native or WxH, from 1x1 to {most}"))
}

fn size(text: &str, most: Size) -> Option<Size> {
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    let side = |text: &str, most: u16| text.trim().parse().ok().filter(|side| (1..=most).contains(side));
    Some(Size::new(side(width, most.width)?, side(height, most.height)?))
}

pub(super) fn format(text: &str) -> Result<Format, String> {
    formats::named(text).ok_or_else(|| format!("expected one of {}", Vec::from_iter(formats::names()).join(", ")))
}

pub(super) fn section(text: &str) -> Result<Section, &'static str> {
    let (name, at) = text.split_once('=').map_or((text, None), |(name, at)| (name, Some(finite(at.trim()))));
    let axis = Axis::ALL.into_iter().find(|axis| axis.name().eq_ignore_ascii_case(name.trim()));
    Ok(Section { axis: axis.ok_or("expected x, y or z, or such as z=1.5")?, at: at.transpose()? })
}

/// What `--joint` asks for.
#[derive(Clone, Debug)]
pub(super) struct JointSetting {
    pub name: String,
    /// In radians or metres.
    pub value: f64,
    pub was_in_degrees: bool,
}

pub(super) fn joint(text: &str) -> Result<JointSetting, &'static str> {
    const EXPECTED: &str = "expected NAME=VALUE in radians or metres, such as elbow=1.2, or elbow=90deg";
    let (name, value) = text.rsplit_once('=').ok_or(EXPECTED)?;
    let value = value.trim().to_ascii_lowercase();
    let degrees = value.strip_suffix("deg").or(value.strip_suffix('°'));
    let number =
        finite(degrees.unwrap_or(&value).trim()).ok().filter(|number| number.abs() <= 1e100).ok_or(EXPECTED)?;
    let value = if degrees.is_some() { number.to_radians() } else { number };
    Ok(JointSetting { name: name.trim().into(), value, was_in_degrees: degrees.is_some() })
}

pub(super) fn frame_rate(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|rate| (1e-3..=1e4).contains(rate)).ok_or("expected frames a second, from 0.001 to 10000")
}
