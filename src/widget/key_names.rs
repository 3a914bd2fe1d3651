//! The host's keys, for the widgets to mention. A widget knows no key of its own.

#[derive(Debug)]
pub(crate) struct KeyNames {
    pub fit: &'static str,
    pub select_part: &'static str,
    pub show_alone: &'static str,
    pub next_field: &'static str,
    pub next_clip: &'static str,
    pub move_joint: &'static str,
}
