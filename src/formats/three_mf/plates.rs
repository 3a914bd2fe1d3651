//! The build plates of a Bambu Studio or OrcaSlicer project, which its model lays out side by side.

use std::collections::{BTreeMap, HashMap};

use glam::DAffine3;

use super::slicer::metadata;
use crate::formats::assembly::{Assembly, Link, Node};
use crate::formats::xml::{Element, whole_number};

/// One item of the build, as the slicer refers to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub object: u32,
    /// How many earlier items place the same object.
    pub index: u32,
}

/// Which plate each item is on.
#[derive(Default)]
pub(super) struct Plates {
    count: usize,
    numbers: HashMap<Instance, u32>,
}

impl Plates {
    /// Adds the plates that a slicer's settings list.
    pub fn read(&mut self, config: &Element) {
        let number_of = |element: &Element, key: &str| whole_number(metadata(element, key)?).ok();
        for (plate, position) in config.all("plate").zip(1..) {
            self.count += 1;
            let number = number_of(plate, "plater_id").unwrap_or(position);
            for instance in plate.all("model_instance") {
                if let Some(object) = number_of(instance, "object_id") {
                    let index = number_of(instance, "instance_id").unwrap_or(0);
                    self.numbers.insert(Instance { object, index }, number);
                }
            }
        }
    }

    /// The top nodes of the model: one for each plate that has items, then the items that are on no plate.
    ///
    /// With a single plate they are just the items. With more, there is also a warning for the user.
    pub fn group(&self, items: Vec<(Instance, Link)>, assembly: &mut Assembly) -> (Vec<Link>, Option<String>) {
        let mut plates = BTreeMap::<u32, Vec<Link>>::new();
        let mut loose = Vec::new();
        for (instance, link) in items {
            match self.numbers.get(&instance) {
                Some(&number) if self.count > 1 => plates.entry(number).or_default().push(link),
                _ => loose.push(link),
            }
        }
        let warning = plates.keys().take(2).next_back().map(|example| {
            let count = self.count;
            format!("the project has {count} plates, side by side: to see one, use --only 'plate {example}'")
        });
        let mut roots = Vec::new();
        for (number, links) in plates {
            roots.push(Link { node: assembly.nodes.len(), transform: DAffine3::IDENTITY, name: String::new() });
            assembly.nodes.push(Node { name: format!("plate {number}"), links, ..Node::default() });
        }
        roots.append(&mut loose);
        (roots, warning)
    }
}
