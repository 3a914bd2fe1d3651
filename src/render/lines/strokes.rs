//! Draws edges and dots with the blitter's line algorithm, either whole or only where they are visible.

use crate::amiga::{Pixel, RastPort};
use crate::mesh::Edge;
use crate::render::context::FrameContext;
use crate::render::depth::surface::Surface;
use crate::render::geometry::clipping::ProjectedMesh;
use crate::render::geometry::screen::{ScreenVertex, WideScreenVertex};

/// The pixel offsets of a dot that is two pixels square.
pub(crate) const BLOCK: [(i32, i32); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

/// Draws the edges and points of one projected mesh.
pub(crate) struct LinePainter<'a, 'port> {
    pub projected: ProjectedMesh<'a>,
    /// The surface that hides lines, or `None` in a wireframe.
    pub surface: Option<&'a Surface<'a>>,
    /// Whether each line runs from its first vertex to its second, as a scene's file specifies. Otherwise lines run
    /// down the screen, so that their pixels do not depend on how the vertices are numbered.
    pub directed: bool,
    pub port: &'a mut RastPort<'port>,
}

impl<'a, 'port> LinePainter<'a, 'port> {
    pub fn new(projected: ProjectedMesh<'a>, frame: &'a FrameContext, port: &'a mut RastPort<'port>) -> Self {
        Self { projected, surface: frame.surface.as_ref().filter(|_| frame.hides_lines()), directed: false, port }
    }

    /// Draws the visible parts of the edges.
    pub fn edges(&mut self, edges: impl Iterator<Item = Edge>) {
        for edge in edges {
            let Some([from, to]) = self.endpoints(edge) else { continue };
            match self.surface {
                Some(surface) => {
                    draw_line_where(from, to, |screen_vertex| surface.is_visible(screen_vertex), self.port)
                }
                None => draw_whole(from.pixel(), to.pixel(), self.port),
            }
        }
    }

    /// Draws the edges only where the geometry is so thin that it falls between depth samples and has no silhouette.
    pub fn unsampled_edges(&mut self, edges: impl Iterator<Item = Edge>) {
        let Some(surface) = self.surface else { return };
        for edge in edges {
            let Some([from, to]) = self.endpoints(edge) else { continue };
            draw_line_where(from, to, |screen_vertex| surface.is_unsampled(screen_vertex), self.port);
        }
    }

    /// Draws `shape` at each visible vertex.
    pub fn dots(&mut self, screen_vertices: impl Iterator<Item = ScreenVertex>, shape: &[(i32, i32)]) {
        // Callers pass nested `flat_map`s, which `for_each` compiles to plain nested loops.
        screen_vertices.for_each(|screen_vertex| draw_dot(screen_vertex, self.surface, shape, self.port));
    }

    /// Returns the ends of an edge in drawing order, or `None` if it is clipped away.
    #[inline]
    fn endpoints(&self, edge: Edge) -> Option<[WideScreenVertex; 2]> {
        let [from, to] = self.projected.segment(edge)?;
        let runs_up = (to.pixel().y, to.pixel().x) < (from.pixel().y, from.pixel().x);
        Some(if runs_up && !self.directed { [to, from] } else { [from, to] })
    }
}

#[inline]
fn draw_whole(start: Pixel, end: Pixel, port: &mut RastPort) {
    if has_no_interior(start, end) && !port.has_pattern() {
        port.write_pixel(start);
        port.write_pixel(end);
    } else {
        port.move_to(start);
        port.draw(end);
    }
}

/// Tests whether a line has no pixels between its ends. Most edges of a fine mesh have none, so they get a fast path.
#[inline]
fn has_no_interior(start: Pixel, end: Pixel) -> bool {
    start.x.abs_diff(end.x) | start.y.abs_diff(end.y) <= 1
}

/// Lights a pixel if it is visible. The costly visibility test is skipped if the pixel is already lit.
#[inline]
fn light_if(port: &mut RastPort, pixel: Pixel, is_steep: bool, is_visible: impl FnOnce() -> bool) {
    if !port.is_lit(pixel) && is_visible() {
        port.write_line_pixel(pixel, is_steep);
    }
}

/// Draws the parts of a line that pass `is_visible`. Each pixel is tested at the point that is equally far along the
/// true line, which is interpolated in fixed point.
#[inline]
pub(crate) fn draw_line_where(
    from: WideScreenVertex,
    to: WideScreenVertex,
    is_visible: impl Fn(WideScreenVertex) -> bool,
    port: &mut RastPort,
) {
    const FRACTION_BITS: u32 = 16;
    let start = from.pixel();
    let end = to.pixel();
    let is_steep = (to.0[1] - from.0[1]).abs() > (to.0[0] - from.0[0]).abs();
    if has_no_interior(start, end) {
        light_if(port, start, is_steep, || is_visible(from));
        light_if(port, end, is_steep, || end != start && is_visible(to));
        return;
    }
    let line = port.clipped(start, end);
    let Some((first, last)) = line.progress() else { return };
    let mut position = from.0.map(|start| start << FRACTION_BITS);
    let mut step = [0; 3];
    for axis in 0..3 {
        let span = (to.0[axis] - from.0[axis]) << FRACTION_BITS;
        step[axis] = span / last.max(1);
        // Skip the part of the line that was clipped off.
        if first > 0 {
            position[axis] += (i128::from(span) * i128::from(first) / i128::from(last)) as i64;
        }
    }
    for pixel in line {
        light_if(port, pixel, is_steep, || is_visible(WideScreenVertex(position.map(|value| value >> FRACTION_BITS))));
        position = [0, 1, 2].map(|axis| position[axis] + step[axis]);
    }
}

/// Draws the pixels of `shape` around a screen vertex, unless `surface` hides the vertex.
#[inline]
pub(crate) fn draw_dot(
    screen_vertex: ScreenVertex,
    surface: Option<&Surface>,
    shape: &[(i32, i32)],
    port: &mut RastPort,
) {
    if surface.is_none_or(|surface| surface.is_visible(screen_vertex.into())) {
        let Pixel { x, y } = WideScreenVertex::from(screen_vertex).pixel();
        for (right, down) in shape {
            port.write_pixel((x + right, y + down));
        }
    }
}
