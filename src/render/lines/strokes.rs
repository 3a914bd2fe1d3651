//! Drawing edges and dots with the blitter's lines, whole or only where they can be seen.

use crate::amiga::{Pixel, RastPort};
use crate::mesh::Edge;
use crate::render::context::FrameContext;
use crate::render::depth::surface::Surface;
use crate::render::geometry::clipping::ProjectedMesh;
use crate::render::geometry::screen::{ScreenVertex, WideScreenVertex};

/// The pixels of a dot that is two pixels square, as offsets.
pub(crate) const BLOCK: [(i32, i32); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

pub(crate) struct LinePainter<'a, 'port> {
    pub projected: ProjectedMesh<'a>,
    /// What hides lines, if anything does.
    pub surface: Option<&'a Surface<'a>>,
    /// A scene's lines run the way that its file says. A mesh's run down the screen, whatever its numbering.
    pub directed: bool,
    pub port: &'a mut RastPort<'port>,
}

impl<'a, 'port> LinePainter<'a, 'port> {
    pub fn new(projected: ProjectedMesh<'a>, frame: &'a FrameContext, port: &'a mut RastPort<'port>) -> Self {
        Self { projected, surface: frame.surface.as_ref().filter(|_| frame.hides_lines()), directed: false, port }
    }

    pub fn edges(&mut self, edges: impl Iterator<Item = Edge>) {
        for edge in edges {
            let Some([from, to]) = self.ends(edge) else { continue };
            match self.surface {
                Some(surface) => {
                    draw_line_where(from, to, |screen_vertex| surface.is_visible(screen_vertex), self.port)
                }
                None => draw_whole(from.pixel(), to.pixel(), self.port),
            }
        }
    }

    /// Draws only what has slipped between the surface's samples, and so has no silhouette.
    pub fn unsampled_edges(&mut self, edges: impl Iterator<Item = Edge>) {
        let Some(surface) = self.surface else { return };
        for edge in edges {
            let Some([from, to]) = self.ends(edge) else { continue };
            draw_line_where(from, to, |screen_vertex| surface.is_unsampled(screen_vertex), self.port);
        }
    }

    pub fn dots(&mut self, screen_vertices: impl Iterator<Item = ScreenVertex>, shape: &[(i32, i32)]) {
        screen_vertices.for_each(|screen_vertex| draw_dot(screen_vertex, self.surface, shape, self.port));
    }

    #[inline]
    fn ends(&self, edge: Edge) -> Option<[WideScreenVertex; 2]> {
        let [from, to] = self.projected.segment(edge)?;
        let runs_up = (to.pixel().y, to.pixel().x) < (from.pixel().y, from.pixel().x);
        Some(if runs_up && !self.directed { [to, from] } else { [from, to] })
    }
}

#[inline]
fn draw_whole(start: Pixel, end: Pixel, port: &mut RastPort) {
    if is_only_ends(start, end) && !port.has_pattern() {
        port.write_pixel(start);
        port.write_pixel(end);
    } else {
        port.move_to(start);
        port.draw(end);
    }
}

/// The edges of a fine mesh are mostly no more than their ends.
#[inline]
fn is_only_ends(start: Pixel, end: Pixel) -> bool {
    start.x.abs_diff(end.x) | start.y.abs_diff(end.y) <= 1
}

#[inline]
fn light_if(port: &mut RastPort, pixel: Pixel, is_steep: bool, is_visible: impl FnOnce() -> bool) {
    if !port.is_lit(pixel) && is_visible() {
        port.write_line_pixel(pixel, is_steep);
    }
}

/// Each of the blitter's pixels stands for a point as far along the true line, and is lit if that point shows.
#[inline]
pub(crate) fn draw_line_where(
    from: WideScreenVertex,
    to: WideScreenVertex,
    is_visible: impl Fn(WideScreenVertex) -> bool,
    port: &mut RastPort,
) {
    const FRACTION_BITS: u32 = 16;
    let (start, end) = (from.pixel(), to.pixel());
    let is_steep = (to.0[1] - from.0[1]).abs() > (to.0[0] - from.0[0]).abs();
    if is_only_ends(start, end) {
        light_if(port, start, is_steep, || is_visible(from));
        return light_if(port, end, is_steep, || end != start && is_visible(to));
    }
    let line = port.clipped(start, end);
    let Some((first, last)) = line.progress() else { return };
    let (mut at, mut step) = (from.0.map(|start| start << FRACTION_BITS), [0; 3]);
    for axis in 0..3 {
        let span = (to.0[axis] - from.0[axis]) << FRACTION_BITS;
        step[axis] = span / last.max(1);
        if first > 0 {
            at[axis] += (i128::from(span) * i128::from(first) / i128::from(last)) as i64;
        }
    }
    for pixel in line {
        light_if(port, pixel, is_steep, || is_visible(WideScreenVertex(at.map(|value| value >> FRACTION_BITS))));
        at = [0, 1, 2].map(|axis| at[axis] + step[axis]);
    }
}

/// Draws the pixels of `shape` about a screen vertex, unless `surface` hides that.
#[inline]
pub(crate) fn draw_dot(
    screen_vertex: ScreenVertex,
    surface: Option<&Surface>,
    shape: &[(i32, i32)],
    port: &mut RastPort,
) {
    if surface.is_none_or(|surface| surface.is_visible(screen_vertex.into())) {
        let Pixel { x, y } = WideScreenVertex::from(screen_vertex).pixel();
        shape.iter().for_each(|(right, down)| port.write_pixel((x + right, y + down)));
    }
}
