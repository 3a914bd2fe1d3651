/// Something a person asks of a [`Viewer`](super::Viewer). All of them act while paused too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Adds degrees to the camera's [`yaw`](crate::Camera::yaw).
    Yaw(f64),
    /// Adds degrees to its [`pitch`](crate::Camera::pitch).
    Pitch(f64),
    /// Adds degrees to its [`roll`](crate::Camera::roll).
    Roll(f64),
    /// Multiplies its [`zoom`](crate::Camera::zoom).
    Zoom(f64),
    /// Moves the picture right and up, by fractions of its height.
    Pan(f64, f64),
    /// Takes the camera back to where it started.
    ResetCamera,
    /// Pauses, or plays on.
    TogglePause,
    /// Pauses, and goes this many frames on or back.
    Step(i32),
    /// Doubles the speed, up to 8.
    Faster,
    /// Halves the speed, down to 1/8.
    Slower,
    /// Switches to the next [`View`](crate::View).
    NextView,
    /// Switches to the next [`Glyphs`](crate::Glyphs).
    NextGlyphs,
    /// Switches to the next [`LineStyle`](crate::LineStyle).
    NextLineStyle,
    /// Starts the model's next [`Animation`](crate::Animation).
    NextAnimation,
}
