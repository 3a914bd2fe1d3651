//! Defines the limits on VTK files, which `docs/simulations.md` lists. They count all pieces together.

/// A file is held in memory while it is read.
pub(super) const MAX_FILE_MEGABYTES: u64 = 2048;
/// The limit on one array after it is unpacked.
pub(super) const MAX_ARRAY_BYTES: u64 = 2 << 30;
/// This allows an image of 512 points each way. Points that have coordinates of their own have the limit on vertices.
pub(super) const MAX_GRID_POINTS: u64 = 150_000_000;
/// An image's coordinates are made from its header alone, so this keeps a false size from costing much memory.
pub(super) const MAX_POINTS_ALONG_AXIS: u64 = 1_000_000;
/// The limit on unstructured cells.
pub(super) const MAX_CELLS: u64 = 50_000_000;
/// This allows every cell to be a hexahedron.
pub(super) const MAX_INDICES: u64 = 8 * MAX_CELLS;
/// A parallel run writes a piece for each process.
pub(super) const MAX_PIECES: u64 = 100_000;
/// This allows a series of multiblock files of parallel files, and stops a file that names itself.
pub(super) const MAX_DEPTH: u64 = 4;
