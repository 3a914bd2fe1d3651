//! Gives each role one of the terminal's own 16 colours, so that the picture suits light and dark themes alike.

use ratatui::style::Color;

use crate::render::Role;

/// Returns `None` for the body, which has the colour of the widget's style unless it is dimmed, and for the
/// current layer, which always has.
pub(crate) fn role_color(role: Role, dims_body: bool) -> Option<Color> {
    Some(match role {
        _ if role.is_body() && dims_body => Color::DarkGray,
        Role::Body | Role::CurrentLayer => return None,
        Role::SecondFile | Role::Hatching => Color::Magenta,
        Role::Dimension | Role::Collision => Color::Cyan,
        Role::ThirdFile | Role::Bone => Color::Yellow,
        Role::FourthFile | Role::AxisZ => Color::LightBlue,
        Role::FifthFile | Role::AxisX => Color::Red,
        Role::Reference => Color::Gray,
        Role::SixthFile | Role::Floor => Color::Blue,
        Role::AxisY => Color::LightGreen,
        Role::Legend | Role::Cursor => Color::Reset,
        Role::Selected => Color::LightMagenta,
        Role::Trail => Color::LightCyan,
        Role::Defect => Color::LightRed,
    })
}
