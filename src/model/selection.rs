//! The instances that show some of a model's parts. Groups are welded into one mesh, and are cut out of it on demand.

use std::collections::BTreeMap;

use super::{Instance, Model};

impl Model {
    /// All its instances, with each group of a rigid mesh as one of its own, so that its part can move it.
    pub(crate) fn instances_by_group(&self) -> Vec<Instance> {
        let mut instances = Vec::new();
        for instance in &self.instances {
            let (shape, mut groups) = (&instance.shape, BTreeMap::<_, Vec<_>>::new());
            if shape.deformer.is_some() || shape.mesh.elements.groups.is_empty() {
                instances.push(instance.clone());
                continue;
            }
            shape
                .mesh
                .elements
                .group_parts(instance.part)
                .enumerate()
                .for_each(|(group, part)| groups.entry(part).or_default().push(group));
            instances.extend(groups.into_iter().filter_map(|(part, groups)| {
                let shape = shape.excerpt(shape.mesh.elements.subset(groups.into_iter(), |_| true))?.into();
                Some(Instance { shape, part, ..*instance })
            }));
        }
        instances
    }
}
