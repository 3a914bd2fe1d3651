//! Groups the items of a Bambu Studio or OrcaSlicer project by build plate. The model has the plates side by side.

use std::collections::{BTreeMap, HashMap};

use glam::DAffine3;

use super::metadata::metadata;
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
    plate_numbers: HashMap<Instance, u32>,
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
                    self.plate_numbers.insert(Instance { object, index }, number);
                }
            }
        }
    }

    /// Returns the root links of the model: one for each plate that has items, then the items that are on no plate.
    ///
    /// A project with a single plate is not grouped. With more plates, a warning that explains them is also returned.
    pub fn group(&self, items: Vec<(Instance, Link)>, assembly: &mut Assembly) -> (Vec<Link>, Option<String>) {
        let mut plates = BTreeMap::<u32, Vec<Link>>::new();
        let mut unassigned = Vec::new();
        for (instance, link) in items {
            match self.plate_numbers.get(&instance) {
                Some(&number) if self.count > 1 => plates.entry(number).or_default().push(link),
                _ => unassigned.push(link),
            }
        }
        // The example is the second plate that has items, or the first if there is only one.
        let warning = plates.keys().take(2).next_back().map(|example| {
            let count = self.count;
            format!("the project has {count} plates, side by side: to see one, use --only 'plate {example}'")
        });
        let mut roots = Vec::new();
        for (number, links) in plates {
            roots.push(Link { node: assembly.nodes.len(), transform: DAffine3::IDENTITY, name: String::new() });
            assembly.nodes.push(Node { name: format!("plate {number}"), links, ..Node::default() });
        }
        roots.append(&mut unassigned);
        (roots, warning)
    }
}
