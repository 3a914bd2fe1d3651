//! Damaging valid files at random.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use wirebird::{Action, Format, Model, Viewer};

/// A place, how many bytes go, and what comes instead.
pub type Mutation = (Index, usize, Vec<u8>);

pub fn mutations() -> impl Strategy<Value = Vec<Mutation>> {
    let words =
        ["", "0", "1", "2", "-", "-1", "99", "4294967295", "1e30", "1e300", "nan", " ", "\n", "\\", "/", "\x7f"];
    let insert = prop_oneof![select(words.to_vec()).prop_map(Vec::from), any::<u8>().prop_map(|byte| vec![byte])];
    prop::collection::vec((any::<Index>(), select(&[0, 1, 1, 1, 1, 4, 100_000][..]), insert), 1..4)
}

pub fn mutated(mut bytes: Vec<u8>, changes: &[Mutation]) -> Vec<u8> {
    for (place, removed, inserted) in changes {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + removed), inserted.iter().copied());
    }
    bytes
}

/// Checks that the changed file is either refused in plain words, or drawn in every style, from outside and in.
pub fn survives(bytes: Vec<u8>, format: Format, changes: &[Mutation]) {
    let mut viewer = match Model::from_bytes(&mutated(bytes, changes), format) {
        Ok(model) => Viewer::new(model),
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    };
    let mut buffer = Buffer::empty(Rect::new(0, 0, 30, 10));
    for _ in 0..8 {
        viewer.widget().render(buffer.area, &mut buffer);
        viewer.apply(Action::NextLineStyle);
        viewer.apply(Action::Zoom(2.0));
        viewer.advance(std::time::Duration::from_millis(700));
    }
}
