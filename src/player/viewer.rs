use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Size;

use super::orbit::Orbit;
use super::playhead::Playhead;
use super::{Action, Resolution, ViewerWidget};
use crate::amiga::{BitMap, Display, VideoStandard, Window};
use crate::render::{Renderer, Shot, Time};
use crate::{BitMapWidget, Camera, Format, Glyphs, LineStyle, Model, UpAxis, View};

/// Degrees a second: a turn in 12 s.
const USUAL_SPIN: f64 = 30.0;

/// A model, a camera and a clock: the state behind the widget.
///
/// It has no thread and reads no clock. Give it [actions](Self::apply) and [time](Self::advance), and render its
/// [`widget`](Self::widget).
///
/// ```
/// use std::time::Duration;
/// use wirebird::{Action, Model, Viewer};
///
/// let mut viewer = Viewer::new(Model::built_in("walker")?);
/// let before = viewer.bitmap().clone();
/// viewer.apply(Action::Yaw(45.0));
/// viewer.advance(Duration::from_millis(500));
/// assert_eq!(viewer.camera().yaw, 45.0);
/// assert_ne!(*viewer.bitmap(), before);
/// # Ok::<(), wirebird::LoadError>(())
/// ```
pub struct Viewer {
    renderer: Renderer,
    display: Display,
    /// The part of the bitmap that the last picture was drawn for.
    window: Window,
    pub(super) orbit: Orbit,
    pub(super) playhead: Playhead,
    pub(super) standard: VideoStandard,
    view: View,
    glyphs: Glyphs,
    pub(super) line_style: LineStyle,
    /// What `line_style` came to in the last picture.
    pub(super) drawn_style: LineStyle,
    animation: Option<usize>,
    /// The frame at which it was started.
    animation_start: f64,
    up: UpAxis,
    spin: f64,
    resolution: Resolution,
    clock: Duration,
}

impl Viewer {
    /// A viewer at the model's first frame, playing. Pass an [`Arc`] to share a model between viewers.
    pub fn new(model: impl Into<Arc<Model>>) -> Self {
        let model = model.into();
        let is_scene = model.format() == Format::Scene;
        let up = if model.format() == Format::Stl { UpAxis::Z } else { UpAxis::Y };
        let animation = model.animations().first().map(|_| 0);
        Self {
            renderer: Renderer::new(model, animation, up),
            animation,
            animation_start: 0.0,
            line_style: LineStyle::default(),
            drawn_style: LineStyle::default(),
            up,
            spin: if is_scene { 0.0 } else { USUAL_SPIN },
            display: Display::default(),
            window: Window::default(),
            orbit: Orbit::at(if is_scene { Camera::default() } else { Camera::THREE_QUARTER }),
            playhead: Playhead::default(),
            standard: VideoStandard::default(),
            view: View::default(),
            glyphs: Glyphs::default(),
            resolution: Resolution::default(),
            clock: Duration::ZERO,
        }
    }

    /// The model on show.
    pub fn model(&self) -> &Model {
        self.renderer.model()
    }

    /// Carries out an action. The camera glides to its new place as time [advances](Self::advance).
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Yaw(degrees) => self.orbit.steer(|camera| camera.yaw += degrees),
            Action::Pitch(degrees) => self.orbit.steer(|camera| camera.pitch += degrees),
            Action::Roll(degrees) => self.orbit.steer(|camera| camera.roll += degrees),
            Action::Zoom(factor) => self.orbit.steer(|camera| camera.zoom *= factor),
            Action::Pan(right, up) => self.orbit.steer(|camera| {
                camera.pan = [camera.pan[0] + right / camera.zoom, camera.pan[1] + up / camera.zoom];
            }),
            Action::ResetCamera => self.orbit.reset(),
            Action::TogglePause => self.playhead.paused ^= true,
            Action::Step(frames) => {
                self.playhead.paused = true;
                self.playhead.seek(self.playhead.frame() + i128::from(frames));
            }
            Action::Faster => self.playhead.faster(),
            Action::Slower => self.playhead.slower(),
            Action::NextView => self.view = after(self.view, &View::ALL),
            Action::NextLineStyle => self.line_style = after(self.line_style, &LineStyle::ALL),
            Action::NextAnimation => {
                let count = self.model().animations().len().max(1);
                self.set_animation(self.animation.map_or(0, |index| (index + 1) % count));
            }
            Action::NextGlyphs => self.glyphs = after(self.glyphs, &Glyphs::ALL),
        }
    }

    /// Lets `elapsed` pass. The motion keeps its speed however seldom this is called.
    pub fn advance(&mut self, elapsed: Duration) {
        let before = self.standard.field_at(self.clock);
        self.clock = self.clock.saturating_add(elapsed);
        self.advance_fields(self.standard.field_at(self.clock) - before);
    }

    pub(super) fn advance_fields(&mut self, fields: u64) {
        self.playhead.advance(fields);
        self.orbit.glide(fields);
    }

    /// Whether time changes the picture. While it does not, there is no need to draw again.
    pub fn is_moving(&self) -> bool {
        self.orbit.is_gliding() || !self.playhead.paused && (self.spin != 0.0 || self.motion_frames() > 1.0)
    }

    /// The frames after which the model's own motion repeats.
    pub(crate) fn motion_frames(&self) -> f64 {
        let animated = |index: usize| self.model().animations()[index].seconds * self.standard.fields_per_second();
        self.animation.map_or(self.model().loop_frames() as f64, animated)
    }

    /// The index of the animation on show, among the [model's](Model::animations).
    pub fn animation(&self) -> Option<usize> {
        self.animation
    }

    /// Plays the model's animation with this index from its start, if it has one.
    pub fn set_animation(&mut self, index: usize) {
        if index < self.model().animations().len() {
            self.animation_start = self.playhead.frames();
            self.restage(Some(index), self.up);
        }
    }

    /// The seconds since the animation was started.
    pub(super) fn animation_seconds(&self) -> f64 {
        (self.playhead.frames() - self.animation_start) / self.standard.fields_per_second()
    }

    #[cfg(all(test, feature = "cli"))]
    pub(crate) fn replace_model(&mut self, model: Model) {
        self.renderer.replace_model(model);
    }

    fn restage(&mut self, animation: Option<usize>, up: UpAxis) {
        if (animation, up) != (self.animation, self.up) {
            (self.animation, self.up) = (animation, up);
            self.renderer = Renderer::new(self.renderer.model().clone(), animation, up);
        }
    }

    /// Goes to a frame, at once however far it is.
    pub fn seek(&mut self, frame: u64) {
        self.playhead.seek(frame.into());
        self.animation_start = 0.0;
    }

    /// Whether the motion is paused.
    pub fn is_paused(&self) -> bool {
        self.playhead.paused
    }

    /// Where the camera is, or is gliding to.
    pub fn camera(&self) -> Camera {
        self.orbit.target
    }

    /// Puts the camera somewhere at once. The picture is fitted for it, and [`Action::ResetCamera`] returns to it.
    pub fn set_camera(&mut self, camera: Camera) {
        self.orbit = Orbit::at(camera);
    }

    /// How the picture is framed.
    pub fn view(&self) -> View {
        self.view
    }

    /// Sets how the picture is framed.
    pub fn set_view(&mut self, view: View) {
        self.view = view;
    }

    /// The characters that the widget draws with.
    pub fn glyphs(&self) -> Glyphs {
        self.glyphs
    }

    /// Sets the characters that the widget draws with.
    pub fn set_glyphs(&mut self, glyphs: Glyphs) {
        self.glyphs = glyphs;
    }

    /// Which edges are drawn.
    pub fn line_style(&self) -> LineStyle {
        self.line_style
    }

    /// Sets which edges are drawn.
    pub fn set_line_style(&mut self, style: LineStyle) {
        self.line_style = style;
    }

    /// The speed of the turntable, in degrees a second.
    pub fn spin(&self) -> f64 {
        self.spin
    }

    /// Sets the speed of the turntable. It starts at 30 degrees a second, and at 0 for a scene.
    pub fn set_spin(&mut self, degrees_per_second: f64) {
        self.spin = if degrees_per_second.is_finite() { degrees_per_second.clamp(-1e6, 1e6) } else { 0.0 };
    }

    /// Says which of the file's axes points up.
    pub fn set_up(&mut self, up: UpAxis) {
        self.restage(self.animation, up);
    }

    /// Takes over the choices made in `previous` and, for a new version of the `same_model`, its camera and time too.
    #[cfg(feature = "cli")]
    pub(super) fn succeed(&mut self, previous: &Self, same_model: bool) {
        let start = self.playhead.frame();
        (self.view, self.glyphs, self.line_style) = (previous.view, previous.glyphs, previous.line_style);
        self.playhead = previous.playhead;
        if same_model {
            previous.animation.inspect(|&index| self.set_animation(index));
            (self.orbit, self.animation_start) = (previous.orbit, previous.animation_start);
        } else {
            self.playhead.seek(start);
        }
    }

    /// Sets the size of the bitmap.
    pub fn set_resolution(&mut self, resolution: Resolution) {
        self.resolution = resolution;
    }

    /// Sets the frame rate: a frame lasts one field.
    pub fn set_standard(&mut self, standard: VideoStandard) {
        self.standard = standard;
    }

    /// The widget that draws the present frame into whatever area it is given.
    pub fn widget(&mut self) -> ViewerWidget<'_> {
        ViewerWidget::new(self)
    }

    /// Draws the present frame to fill the whole bitmap, with square pixels.
    pub fn bitmap(&mut self) -> &BitMap {
        let window = self.size_display(None);
        self.draw(window, 1.0, None, |_| {});
        self.wait_tof();
        self.display.front()
    }

    /// Draws the present frame into the back bitmap, for an area of `cells`.
    pub(super) fn draw_for(&mut self, cells: Size) {
        self.draw_in_stages(cells, |_| {});
    }

    pub(crate) fn draw_in_stages(&mut self, cells: Size, lap: impl FnMut(&'static str)) {
        let (across, down) = self.glyphs.dots();
        let dots = (cells.width.saturating_mul(across), cells.height.saturating_mul(down));
        let whole = self.size_display(Some(dots));
        match self.view {
            View::Fit => self.draw(whole.middle(dots.0, dots.1), self.glyphs.dot_aspect(), None, lap),
            View::Amiga => {
                let height_to_fit_width = f64::from(dots.0) * f64::from(whole.height) / f64::from(whole.width);
                self.draw(whole, 1.0, Some(height_to_fit_width.min(dots.1.into())), lap);
            }
        }
    }

    #[cfg(feature = "cli")]
    pub(super) fn has_drawn(&self) -> bool {
        self.drawn_style != LineStyle::Auto
    }

    pub(crate) fn wait_tof(&mut self) {
        self.display.wait_tof();
    }

    /// The front bitmap, as cells.
    pub(crate) fn front(&self) -> BitMapWidget<'_> {
        let widget = BitMapWidget::new(self.display.front()).window(self.window).glyphs(self.glyphs);
        if self.view == View::Fit { widget.dot_shaped_pixels() } else { widget }
    }

    fn size_display(&mut self, dots: Option<(u16, u16)>) -> Window {
        let (width, height) = self.resolution.pixels(dots);
        let whole = Window::new(0, 0, width, height);
        if self.display.front().window() != whole {
            self.display = Display::new(whole.width, whole.height);
        }
        whole
    }

    fn draw(&mut self, window: Window, pixel_aspect: f64, shown_height: Option<f64>, lap: impl FnMut(&'static str)) {
        let seconds = self.playhead.frames() / self.standard.fields_per_second();
        let shot = Shot {
            time: Time { frame: self.playhead.frame(), seconds: self.animation_seconds() },
            view: self.view,
            camera: self.orbit.current,
            home: self.orbit.home,
            style: self.line_style,
            shown_height,
            turntable: (self.spin != 0.0).then_some(self.spin * seconds),
            window,
            pixel_aspect,
        };
        self.drawn_style = self.renderer.draw(&shot, &mut self.display.rast_port(), lap);
        self.display.load_view();
        self.window = window;
    }
}

impl std::fmt::Debug for Viewer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Viewer").field("model", self.model()).field("camera", &self.camera()).finish_non_exhaustive()
    }
}

fn after<T: Copy + PartialEq>(current: T, cycle: &[T]) -> T {
    cycle[cycle.iter().position(|&item| item == current).map_or(0, |index| (index + 1) % cycle.len())]
}
