use std::io::{self, Write};

use serde::Serialize;

use super::arguments::Info;
use super::{Failure, loading, output};
use crate::amiga::VideoStandard;
use crate::model::{Clip, Moment};

/// Its keys are a promise to scripts: add to them, but change none.
#[derive(Serialize)]
struct Report<'a> {
    name: &'a str,
    format: &'static str,
    parts: usize,
    vertices: usize,
    edges: usize,
    triangles: usize,
    bounds: Bounds,
    animations: Vec<Animation<'a>>,
}

#[derive(Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Serialize)]
struct Animation<'a> {
    name: &'a str,
    duration: f64,
}

pub(super) fn run(Info { model, input, json, animation, time }: Info) -> Result<(), Failure> {
    let model = loading::load_or_bird(model.as_deref(), &input.options())?;
    let animation = loading::find_animation(&model, animation.as_deref())?.filter(|_| time.is_some());
    let time = time.unwrap_or_default();
    let clip = animation.map_or(Clip::Rest, Clip::One);
    let moment = Moment { frame: VideoStandard::Pal.field_at(time).into(), clip, seconds: time.as_secs_f64() };
    let (extent, counts) = (model.extent_at(moment), model.counts());
    let [min, max] = [extent.low, extent.high].map(|corner| corner.to_array().map(tidy));
    let report = Report {
        name: model.name(),
        format: model.format().name(),
        parts: counts.parts,
        vertices: counts.vertices,
        edges: counts.edges,
        triangles: counts.triangles,
        bounds: Bounds { min, max },
        animations: Vec::from_iter(
            model.animations().iter().map(|each| Animation { name: each.name(), duration: tidy(each.seconds) }),
        ),
    };
    output::write_to(None, |out| {
        if json { writeln!(out, "{}", serde_json::to_string(&report)?) } else { report.describe(out) }
    })
}

/// A number that came as single precision gets its short spelling back: 0.1 rather than 0.10000000149011612.
fn tidy(value: f64) -> f64 {
    let single = value as f32;
    (if f64::from(single) == value { single.to_string().parse().unwrap_or(value) } else { value }) + 0.0
}

impl Report<'_> {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let Bounds { min, max } = self.bounds;
        let size = [0, 1, 2].map(|axis| ((max[axis] - min[axis]) as f32).to_string());
        let mut row = |label: &str, value: &dyn std::fmt::Display| writeln!(out, "{label:<11}{value}");
        row("name", &self.name)?;
        row("format", &self.format)?;
        row("parts", &self.parts)?;
        row("vertices", &self.vertices)?;
        row("edges", &self.edges)?;
        row("triangles", &self.triangles)?;
        row("size", &size.join(" x "))?;
        row("bounds", &format_args!("{min:?} to {max:?}"))?;
        for (index, Animation { name, duration }) in self.animations.iter().enumerate() {
            row("animation", &format_args!("{index}: {name}, {duration:.3} s"))?;
        }
        Ok(())
    }
}
