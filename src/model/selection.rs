//! The instances that show some of a model's parts. Groups are welded into one mesh, and are cut out of it on demand.

use std::collections::BTreeMap;
use std::ops::Range;

use super::shape::triangle_ranges;
use super::{Instance, LoadError, Model, PartKind, Tree};

/// A way to name parts that holds for the next version of a file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PartName {
    pub name: String,
    /// Which of those that have the name, or else all of them.
    pub nth: Option<usize>,
}

impl Instance {
    /// The part of each group of its mesh. The first is that of the elements before any group.
    fn group_parts(&self) -> impl Iterator<Item = usize> {
        let groups = self.shape.mesh.elements.groups.iter();
        [self.part].into_iter().chain(groups.map(|group| self.origin.first_part + group.part))
    }

    /// The part of each group, and its triangles among the shape's [file elements](super::Shape::file_elements).
    pub(super) fn file_groups(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.group_parts().zip(triangle_ranges(self.shape.file_elements()))
    }

    /// Whether all of it belongs to wanted parts.
    fn is_within(&self, is_wanted: &[bool]) -> bool {
        let mut parts = self.group_parts().skip(self.shape.mesh.elements.empty_groups());
        is_wanted[self.part] || parts.all(|part| is_wanted[part])
    }

    /// As much of it as belongs to wanted parts or is moved most by them.
    fn select(&self, is_wanted: &[bool]) -> Option<Self> {
        if self.is_within(is_wanted) {
            return Some(self.clone());
        }
        let shape = &self.shape;
        let parts = Vec::from_iter(self.group_parts());
        let groups = (0..parts.len()).filter(|&group| is_wanted[parts[group]] || shape.deformer.is_some());
        let is_moved = |vertex: u32| shape.part_of(vertex).is_some_and(|part| is_wanted[self.origin.first_part + part]);
        let subset = shape.mesh.elements.subset(groups, |group, vertex| is_wanted[parts[group]] || is_moved(vertex));
        Some(Self { shape: shape.excerpt(subset)?.into(), ..*self })
    }
}

impl Model {
    pub(crate) fn name_of(&self, part: usize) -> PartName {
        let (parts, name) = (self.tree.parts(), self.tree.parts()[part].name.clone());
        PartName {
            nth: Some(parts[..part].iter().filter(|before| before.is_listed() && before.name == name).count()),
            name,
        }
    }

    /// The first part's name, if it is only the model's own.
    pub(crate) fn name_of_unnamed_part(&self) -> Option<&str> {
        self.tree.parts().first().map(|part| part.name.as_str()).filter(|&name| name == self.name())
    }

    /// Letter case counts only if some part has the very name.
    pub(crate) fn parts_named(&self, PartName { name, nth }: &PartName) -> Vec<usize> {
        let find = |is_it: &dyn Fn(&str) -> bool| {
            let parts = (0..).zip(self.tree.parts()).filter(|(_, part)| part.is_listed() && is_it(&part.name));
            Vec::from_iter(parts.map(|(index, _)| index).skip(nth.unwrap_or(0)).take(nth.map_or(usize::MAX, |_| 1)))
        };
        let (exact, lower) = (find(&|own| own == name), name.to_lowercase());
        if exact.is_empty() { find(&|own| own.to_lowercase() == lower) } else { exact }
    }

    /// For each part, whether it is one of `parts` or below one.
    fn with_descendants(&self, parts: &[usize]) -> Vec<bool> {
        let mut is_wanted = vec![false; self.tree.parts().len()];
        for &part in parts {
            is_wanted[part] = true;
        }
        for (index, part) in self.tree.depth_first() {
            is_wanted[index] |= part.parent.is_some_and(|parent| is_wanted[parent]);
        }
        is_wanted
    }

    /// What shows `parts` and those below them. Of a skin, that is the faces that they move most.
    pub(crate) fn instances_of(&self, parts: &[usize]) -> Vec<Instance> {
        let is_wanted = self.with_descendants(parts);
        self.instances.iter().filter_map(|instance| instance.select(&is_wanted)).collect()
    }

    /// A model of only `parts` and those below them. The other parts still place them, but are not listed.
    pub(crate) fn with_only(&self, parts: &[usize]) -> Result<Self, LoadError> {
        let is_wanted = self.with_descendants(parts);
        let instances = Vec::from_iter(self.instances.iter().filter_map(|instance| {
            if instance.shape.deformer.is_some() || instance.is_within(&is_wanted) {
                return instance.select(&is_wanted);
            }
            let groups = instance.group_parts().enumerate().filter(|&(_, part)| is_wanted[part]);
            let shape = instance.shape.with_only_groups(&Vec::from_iter(groups.map(|(group, _)| group)))?;
            Some(Instance { shape: shape.into(), ..*instance })
        }));
        let mut parts = self.tree.parts().to_vec();
        for (part, _) in parts.iter_mut().zip(&is_wanted).filter(|(_, is_wanted)| !**is_wanted) {
            part.kind = PartKind::Inner;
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

    /// All its instances, with each group of a rigid mesh as one of its own, so that its part can move it.
    pub(crate) fn instances_by_group(&self) -> Vec<Instance> {
        let mut instances = Vec::new();
        for instance in &self.instances {
            let (shape, mut groups) = (&instance.shape, BTreeMap::<_, Vec<_>>::new());
            if shape.deformer.is_some() || shape.mesh.elements.groups.is_empty() {
                instances.push(instance.clone());
                continue;
            }
            instance.group_parts().enumerate().for_each(|(group, part)| groups.entry(part).or_default().push(group));
            instances.extend(groups.into_iter().filter_map(|(part, groups)| {
                let shape = shape.excerpt(shape.mesh.elements.subset(groups.into_iter(), |_, _| true))?.into();
                Some(Instance { shape, part, ..*instance })
            }));
        }
        instances
    }
}
