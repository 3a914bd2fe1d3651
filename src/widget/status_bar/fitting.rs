//! Sharing the width of the status bar, in order of importance.

use super::items::{ITEM_COUNT, Importance, Item};
use crate::widget::line_writer::width_of;

/// The name gets this many cells before anything but the essentials, and up to a third of a wider bar.
const MIN_NAME_WIDTH: u16 = 14;
const NAME_SHARE: u16 = 3;
/// A message that would be cut shorter than this says nothing, and is left to the help.
const MIN_MESSAGE_WIDTH: u16 = 8;
/// The cells between the last item and the hint.
const HINT_GAP: u16 = 2;

pub(super) struct Fitting<'a> {
    pub name_width: u16,
    /// The cells for each item and its separator, or zero if the item is left out.
    pub item_widths: [u16; ITEM_COUNT],
    pub hint: Option<&'a str>,
    free: u16,
}

impl<'a> Fitting<'a> {
    /// `hints` go from the fullest to the barest.
    pub fn new(width: u16, name: &str, items: &[Option<Item>], hints: &[&'a str], hint_must_stay: bool) -> Self {
        let mut fitting = Self { name_width: 0, item_widths: [0; ITEM_COUNT], hint: None, free: width };
        let barest = |count: usize| &hints[hints.len().saturating_sub(count)..];
        fitting.grow_name(name, MIN_NAME_WIDTH / 2);
        if hint_must_stay {
            fitting.choose_hint(barest(1));
        }
        fitting.add_items(items, Importance::Essential);
        fitting.add_items(items, Importance::Message);
        fitting.grow_name(name, MIN_NAME_WIDTH);
        fitting.add_shortened_message(items);
        fitting.grow_name(name, width / NAME_SHARE);
        fitting.add_items(items, Importance::High);
        fitting.add_items(items, Importance::Normal);
        fitting.grow_name(name, width);
        fitting.choose_hint(barest(2));
        fitting.add_items(items, Importance::Low);
        fitting.choose_hint(hints);
        fitting
    }

    fn grow_name(&mut self, name: &str, max_width: u16) {
        let growth = width_of(name).min(max_width).saturating_sub(self.name_width).min(self.free);
        self.name_width += growth;
        self.free -= growth;
    }

    /// An item is shown whole or not at all, since a size that was cut short would read as another.
    fn add_items(&mut self, items: &[Option<Item>], importance: Importance) {
        for (item, width) in items.iter().zip(&mut self.item_widths) {
            let Some(item) = item.as_ref().filter(|item| item.importance() == importance) else { continue };
            let wanted = width_of(item).saturating_add(width_of(item.separator()));
            if wanted <= self.free {
                *width = wanted;
                self.free -= wanted;
            }
        }
    }

    /// A message that did not fit whole gets all the cells that are left.
    fn add_shortened_message(&mut self, items: &[Option<Item>]) {
        for (item, width) in items.iter().zip(&mut self.item_widths) {
            let is_message = item.as_ref().is_some_and(|item| item.importance() == Importance::Message);
            if is_message && *width == 0 && self.free >= MIN_MESSAGE_WIDTH {
                *width = std::mem::take(&mut self.free);
            }
        }
    }

    /// Takes the first of `hints` that fits, in place of the present one.
    fn choose_hint(&mut self, hints: &[&'a str]) {
        let cells = |hint: &str| width_of(hint).saturating_add(HINT_GAP);
        let available = self.free + self.hint.map_or(0, cells);
        if let Some(&hint) = hints.iter().find(|hint| cells(hint) <= available) {
            self.hint = Some(hint);
            self.free = available - cells(hint);
        }
    }
}
