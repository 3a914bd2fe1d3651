//! Finds the models among files named `.bin` or `.txt`, most of which are something else.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::formats::{KITTI_RECORD_BYTES, is_plausible_kitti_scan};

/// This much of a file holds 256 points, which is enough to judge it, and costs one read.
const SAMPLE_BYTES: u64 = 4096;
const COLMAP_NAMES: [&str; 2] = ["points3D.txt", "points3D.bin"];

/// Returns whether this regular file is COLMAP's points, by its name, or a KITTI scan, by its content.
pub(super) fn is_scan(path: &Path) -> bool {
    let is_kitti = || -> std::io::Result<bool> {
        let file = File::open(path)?;
        let mut head = Vec::new();
        (&file).take(SAMPLE_BYTES).read_to_end(&mut head)?;
        Ok(file.metadata()?.len().is_multiple_of(KITTI_RECORD_BYTES as u64) && is_plausible_kitti_scan(&head))
    };
    is_colmap(path) || has_extension(path, "bin") && is_kitti().unwrap_or(false)
}

/// Removes each `.bin` file in or below the folder of a `.gltf` file, because a buffer can hold any numbers at all.
pub(super) fn remove_buffers(models: &mut Vec<PathBuf>) {
    let is_gltf = |path: &&PathBuf| has_extension(path, "gltf") || has_extension(&path.with_extension(""), "gltf");
    let folders: HashSet<PathBuf> =
        models.iter().filter(is_gltf).filter_map(|path| Some(path.parent()?.into())).collect();
    let may_be_buffer = |path: &Path| has_extension(path, "bin") && path.ancestors().any(|it| folders.contains(it));
    models.retain(|path| is_colmap(path) || !may_be_buffer(path));
}

fn is_colmap(path: &Path) -> bool {
    path.file_name().is_some_and(|name| COLMAP_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
