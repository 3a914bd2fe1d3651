//! Builds the meshes of nodes that have no skin or morph targets. Each is read once, and shared by its instances.

use glam::DAffine3;

use super::buffers::Buffers;
use super::colors::Colors;
use super::instances;
use super::primitives::Batch;
use super::schema::Unsigned;
use super::warnings::Warnings;
use crate::model::{LoadError, MeshBuilder, ModelBuilder, PartId};

/// One use of a mesh by a part.
struct Instance {
    part: PartId,
    mesh: usize,
    /// The transform of the mesh relative to the part.
    offset: DAffine3,
}

/// Meshes that have been decoded, but not yet added to the model.
pub(super) struct RigidMeshes {
    /// There is an entry for each mesh in the file. It is `None` if no rigid node uses that mesh.
    meshes: Vec<Option<MeshBuilder>>,
    instances: Vec<Instance>,
}

impl RigidMeshes {
    /// Decodes the meshes that `nodes` use. `batches` holds the batches of each mesh in the file.
    pub fn read(
        buffers: &Buffers,
        nodes: &[usize],
        batches: &[Vec<Batch>],
        colors: &mut Colors,
        warnings: &mut Warnings,
    ) -> Result<Self, LoadError> {
        let mut meshes: Vec<_> = batches.iter().map(|_| None).collect();
        let mut instances = Vec::new();
        for &index in nodes {
            let node = &buffers.document.nodes[index];
            let Some(Unsigned(mesh)) = node.mesh else { continue };
            if meshes[mesh].is_none() {
                meshes[mesh] = Some(read_mesh(&batches[mesh], buffers, colors, warnings)?);
            }
            let offsets = instances::offsets(node, buffers)?;
            instances.extend(offsets.map(|offset| Instance { part: PartId(index), mesh, offset }));
        }
        Ok(Self { meshes, instances })
    }

    /// Returns whether no mesh has any vertices.
    pub fn is_empty(&self) -> bool {
        self.meshes.iter().flatten().all(|mesh| mesh.positions.is_empty())
    }

    pub fn meshes_mut(&mut self) -> impl Iterator<Item = &mut MeshBuilder> {
        self.meshes.iter_mut().flatten()
    }

    pub fn add_to(self, model: &mut ModelBuilder) -> Result<(), LoadError> {
        let add_mesh = |mesh: Option<MeshBuilder>| model.add_mesh(mesh.unwrap_or_default());
        let mesh_ids = self.meshes.into_iter().map(add_mesh).collect::<Result<Vec<_>, _>>()?;
        for Instance { part, mesh, offset } in self.instances {
            model.attach_at(part, mesh_ids[mesh], offset);
        }
        Ok(())
    }
}

fn read_mesh(
    batches: &[Batch],
    buffers: &Buffers,
    colors: &mut Colors,
    warnings: &mut Warnings,
) -> Result<MeshBuilder, LoadError> {
    let mut mesh = MeshBuilder::new();
    for batch in batches {
        if let Some(positions) = batch.read_positions(buffers, warnings)? {
            batch.add_to(&mut mesh, &positions, DAffine3::IDENTITY, buffers, colors, warnings)?;
        }
    }
    Ok(mesh)
}
