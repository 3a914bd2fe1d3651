//! Finds a model's parts by name, and extracts the instances that show them.
//!
//! The groups of a file are welded into one mesh, so a group is cut out of that mesh when it is needed alone.

use std::collections::BTreeMap;
use std::ops::Range;

use super::shape::triangle_ranges;
use super::{Instance, Model, Shape};
#[cfg(feature = "cli")]
use super::{LoadError, PartKind, Tree};
use crate::mesh::Mesh;

/// A reference to parts by name. Unlike an index, it stays valid when the file is edited and reloaded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PartName {
    pub name: String,
    /// Which of the parts with this name is meant, counted from 0. `None` means all of them.
    pub nth: Option<usize>,
}

impl Instance {
    /// Returns the part of each group of the mesh. The first is the part of the elements that come before any group.
    fn group_parts(&self) -> impl Iterator<Item = usize> {
        let groups = self.shape.mesh.elements.groups.iter();
        [self.part].into_iter().chain(groups.map(|group| self.origin.first_part + group.part))
    }

    /// Returns the part of each group, and its range of triangles in the shape's [file elements](Shape::file_elements).
    pub(super) fn file_groups(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.group_parts().zip(triangle_ranges(self.shape.file_elements()))
    }

    /// Returns whether the whole instance belongs to wanted parts.
    fn is_within(&self, is_wanted: &[bool]) -> bool {
        let mut parts = self.group_parts().skip(self.shape.mesh.elements.first_used_group());
        is_wanted[self.part] || parts.all(|part| is_wanted[part])
    }

    /// Returns the portion of the instance that belongs to wanted parts or is mainly moved by them.
    fn select(&self, is_wanted: &[bool]) -> Option<Self> {
        if self.is_within(is_wanted) {
            return Some(self.clone());
        }
        Some(Self { shape: self.wanted_elements(is_wanted)?.into(), ..*self })
    }

    /// Does what [`select`](Self::select) does, but also keeps what is needed to count, measure and check the result.
    #[cfg(feature = "cli")]
    fn select_for_inspection(&self, is_wanted: &[bool]) -> Option<Self> {
        if self.is_within(is_wanted) {
            return Some(self.clone());
        }
        let shape = if self.shape.deformer.is_some() {
            // With its hips, the selection still stands for the skeleton. A single limb is measured by its surface.
            let skeleton_root = self.shape.skeleton_root.filter(|&root| is_wanted[self.origin.first_part + root]);
            Shape { skeleton_root, ..self.wanted_elements(is_wanted)? }
        } else {
            let wanted = self.group_parts().enumerate().filter(|&(_, part)| is_wanted[part]);
            let groups: Vec<usize> = wanted.map(|(group, _)| group).collect();
            self.shape.with_only_groups(&groups)?
        };
        Some(Self { shape: shape.into(), ..*self })
    }

    /// Makes a shape of the elements that belong to wanted parts or are mainly moved by them, if there are any.
    fn wanted_elements(&self, is_wanted: &[bool]) -> Option<Shape> {
        let parts: Vec<usize> = self.group_parts().collect();
        self.shape.excerpt(|shape| {
            let groups = (0..parts.len()).filter(|&group| is_wanted[parts[group]] || shape.deformer.is_some());
            let is_moved =
                |vertex: u32| shape.part_of(vertex).is_some_and(|part| is_wanted[self.origin.first_part + part]);
            shape.mesh.elements.subset(groups, |group, vertex| is_wanted[parts[group]] || is_moved(vertex))
        })
    }
}

impl Model {
    pub(crate) fn name_of(&self, part: usize) -> PartName {
        PartName { name: self.tree.parts()[part].name.clone(), nth: Some(self.earlier_namesakes(part)) }
    }

    /// Returns whether `name` is what [`name_of`](Self::name_of) gives for `part`, without allocating.
    pub(crate) fn is_name_of(&self, name: &PartName, part: usize) -> bool {
        name.name == self.tree.parts()[part].name && name.nth == Some(self.earlier_namesakes(part))
    }

    fn earlier_namesakes(&self, part: usize) -> usize {
        let parts = self.tree.parts();
        parts[..part].iter().filter(|earlier| earlier.is_listed() && earlier.name == parts[part].name).count()
    }

    /// Returns the first part's name if it merely repeats the model's name.
    pub(crate) fn name_of_unnamed_part(&self) -> Option<&str> {
        self.tree.parts().first().map(|part| part.name.as_str()).filter(|&name| name == self.name())
    }

    /// Finds the parts with a name. Letter case is ignored unless there is an exact match.
    pub(crate) fn parts_named(&self, PartName { name, nth }: &PartName) -> Vec<usize> {
        let find = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
            let parts = self.tree.parts().iter().enumerate();
            let matches = parts.filter(|(_, part)| part.is_listed() && is_match(&part.name)).map(|(index, _)| index);
            match *nth {
                Some(nth) => matches.skip(nth).take(1).collect(),
                None => matches.collect(),
            }
        };
        let exact = find(&|candidate| candidate == name);
        if !exact.is_empty() {
            return exact;
        }
        let lowercase = name.to_lowercase();
        find(&|candidate| candidate.to_lowercase() == lowercase)
    }

    /// Returns, for each part, whether it is one of `parts` or a descendant of one.
    pub(super) fn with_descendants(&self, parts: &[usize]) -> Vec<bool> {
        let mut is_wanted = vec![false; self.tree.parts().len()];
        for &part in parts {
            is_wanted[part] = true;
        }
        for (index, part) in self.tree.depth_first() {
            is_wanted[index] |= part.parent.is_some_and(|parent| is_wanted[parent]);
        }
        is_wanted
    }

    /// Returns the instances that show `parts` and their descendants. From a skinned mesh, it takes the faces on which
    /// those parts have the most influence.
    pub(crate) fn instances_of(&self, parts: &[usize]) -> Vec<Instance> {
        let is_wanted = self.with_descendants(parts);
        self.instances.iter().filter_map(|instance| instance.select(&is_wanted)).collect()
    }

    /// Makes a model of only `parts` and their descendants. The other parts still position them, but are not listed.
    #[cfg(feature = "cli")]
    pub(crate) fn with_only(&self, parts: &[usize]) -> Result<Self, LoadError> {
        let is_wanted = self.with_descendants(parts);
        let instances =
            self.instances.iter().filter_map(|instance| instance.select_for_inspection(&is_wanted)).collect();
        let mut parts = self.tree.parts().to_vec();
        for (index, part) in parts.iter_mut().enumerate() {
            if !is_wanted[index] {
                part.kind = PartKind::Unlisted;
            }
        }
        let mut defaults = self.defaults;
        defaults.follow_target = defaults.follow_target.filter(|&part| is_wanted[part]);
        let tree = Tree::new(parts)?;
        let weights = self.morph_weights.clone();
        Ok(Self::new(
            tree,
            instances,
            weights,
            self.animations.clone(),
            self.joints.clone(),
            self.metadata.clone(),
            defaults,
        ))
    }

    /// Returns the listed part that a vertex of `mesh` moves with. The mesh is one of the instance's levels of detail.
    pub(crate) fn listed_part_at(&self, instance: &Instance, mesh: &Mesh, vertex: usize) -> usize {
        let bound_part = mesh.bindings.get(vertex).and_then(|&binding| instance.shape.part_of_binding(binding));
        self.listed_ancestor(bound_part.map_or(instance.part, |part| instance.origin.first_part + part))
    }

    /// Returns the listed part of an element that has `vertex` as a corner. The shape's triangles, lines and points are
    /// numbered in one series.
    #[cfg(feature = "cli")]
    pub(crate) fn listed_part_of_element(&self, instance: &Instance, element: usize, vertex: usize) -> usize {
        let elements = instance.shape.file_elements();
        let list_starts = [0, elements.triangles.len(), elements.triangles.len() + elements.lines.len()];
        let list = list_starts.partition_point(|&start| start <= element) - 1;
        match elements.groups.partition_point(|group| group.first[list] <= element - list_starts[list]) {
            0 => self.listed_part_at(instance, &instance.shape.mesh, vertex),
            group => self.listed_ancestor(instance.origin.first_part + elements.groups[group - 1].part),
        }
    }

    /// Returns `part` if the user can see it in the tree, and otherwise the nearest such part above it.
    pub(crate) fn listed_ancestor(&self, part: usize) -> usize {
        let parts = self.tree.parts();
        let mut lineage = std::iter::successors(Some(part), |&part| parts[part].parent);
        lineage.find(|&part| parts[part].is_listed()).unwrap_or(part)
    }
}

impl Instance {
    /// Returns `whole`, with each group of a rigid mesh split into its own instance so that it has its own part.
    pub(crate) fn split_by_group(whole: &[Self]) -> Vec<Self> {
        let mut instances = Vec::new();
        for instance in whole {
            let shape = &instance.shape;
            if shape.deformer.is_some() || shape.mesh.elements.groups.is_empty() {
                instances.push(instance.clone());
                continue;
            }
            let mut groups_by_part = BTreeMap::<usize, Vec<usize>>::new();
            for (group, part) in instance.group_parts().enumerate() {
                groups_by_part.entry(part).or_default().push(group);
            }
            for (part, groups) in groups_by_part {
                if let Some(shape) =
                    shape.excerpt(|shape| shape.mesh.elements.subset(groups.iter().copied(), |_, _| true))
                {
                    instances.push(Instance { shape: shape.into(), part, ..*instance });
                }
            }
        }
        instances
    }
}
