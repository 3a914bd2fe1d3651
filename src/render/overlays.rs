//! The passes that mark things on top of the finished picture.

pub(super) mod caption;
pub(super) mod defects;
pub(super) mod dimensions;
mod font;
pub(super) mod haloed_lines;
pub(super) mod labels;
pub(super) mod legend;
pub(super) mod link_frames;
pub(super) mod markers;
pub(super) mod measurement;
pub(super) mod scale_bar;
pub(super) mod selection;
pub(super) mod trails;
