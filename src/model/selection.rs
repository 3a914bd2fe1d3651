//! The instances that show some of a model's parts. Groups are welded into one mesh, and are cut out of it on demand.

use std::collections::BTreeMap;

use super::{Instance, Model};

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

    /// What shows `parts` and those below them. Of a skin, that is the faces that they move most.
    pub(crate) fn instances_of(&self, parts: &[usize]) -> Vec<Instance> {
        let mut is_wanted = vec![false; self.tree.parts().len()];
        parts.iter().for_each(|&part| is_wanted[part] = true);
        self.tree
            .depth_first()
            .for_each(|(index, part)| is_wanted[index] |= part.parent.is_some_and(|parent| is_wanted[parent]));
        let select = |instance: &Instance| {
            let (shape, elements) = (&instance.shape, &instance.shape.mesh.elements);
            let is_whole = |group_part: usize| is_wanted[instance.part] || is_wanted[group_part];
            if instance.group_parts().skip(elements.empty_groups()).all(is_whole) {
                return Some(instance.clone());
            }
            let groups =
                instance.group_parts().enumerate().filter(|&(_, part)| is_whole(part) || shape.deformer.is_some());
            let is_moved =
                |vertex: u32| shape.part_of(vertex).is_some_and(|part| is_wanted[instance.origin.first_part + part]);
            let parts = Vec::from_iter(instance.group_parts());
            let subset = elements
                .subset(groups.map(|group| group.0), |group, vertex| is_whole(parts[group]) || is_moved(vertex));
            Some(Instance { shape: shape.excerpt(subset)?.into(), ..*instance })
        };
        self.instances.iter().filter_map(select).collect()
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
