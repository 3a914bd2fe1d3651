//! Lists the files that are named by a time series (`.pvd`), a multiblock file (`.vtm`) or a parallel file (`.pvtu`
//! and its kin).

#[cfg(feature = "cli")]
pub(crate) use on_disk::{pieces_named_by, pvd_steps};

use crate::formats::xml::{Element, numbers};
use crate::model::LoadError;

pub(super) struct Member {
    /// It is zero unless the file is a time series.
    pub time: f64,
    /// The path from the folder of the file that names it, with forward slashes.
    pub name: String,
}

/// Returns the files that the document names, in order of time, or `None` if it holds a dataset of its own.
pub(super) fn members(root: &Element) -> Result<Option<Vec<Member>>, LoadError> {
    let kind = root.required("type")?;
    let attribute = match kind {
        "Collection" | "vtkMultiBlockDataSet" | "vtkPartitionedDataSet" | "vtkPartitionedDataSetCollection" => "file",
        "PUnstructuredGrid" | "PPolyData" | "PImageData" | "PStructuredGrid" | "PRectilinearGrid" => "Source",
        _ => return Ok(None),
    };
    let mut members = Vec::new();
    find_members(root, attribute, &mut members)?;
    members.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok(Some(members))
}

fn find_members(parent: &Element, attribute: &str, members: &mut Vec<Member>) -> Result<(), LoadError> {
    for element in parent.children() {
        if let Some(name) = element.attribute(attribute).filter(|name| !name.is_empty()) {
            let time = element.attribute("timestep").filter(|time| !time.is_empty()).unwrap_or("0");
            let [time] = numbers(time).map_err(|error| element.add_context(error))?;
            members.push(Member { time, name: name.replace('\\', "/") });
        }
        find_members(element, attribute, members)?;
    }
    Ok(())
}

/// What the command needs to know about such a file without loading it.
#[cfg(feature = "cli")]
mod on_disk {
    use std::collections::HashMap;
    use std::fs::File;
    use std::path::{Path, PathBuf};

    use super::{Element, LoadError, Member, members};

    const EXTENSIONS: [&str; 7] = ["pvd", "vtm", "pvtu", "pvtp", "pvti", "pvts", "pvtr"];

    /// Returns each time of a `.pvd` file in ascending order, with a file that stands for that step. Of a step's
    /// several parts, this is the one that the fewest other steps share.
    pub(crate) fn pvd_steps(path: &Path) -> Result<Vec<(f64, PathBuf)>, LoadError> {
        let members = members_of(path).map_err(|error| error.in_file(path))?;
        let mut uses = HashMap::<&str, usize>::new();
        for member in &members {
            *uses.entry(&member.name).or_default() += 1;
        }
        let steps = members.chunk_by(|a, b| a.time == b.time);
        let chosen = steps.filter_map(|parts| parts.iter().min_by_key(|part| uses[part.name.as_str()]));
        Ok(chosen.map(|member| (member.time, beside(path, member))).collect())
    }

    /// Returns the files that `path` names. There are none if it is another kind of file, or cannot be read.
    pub(crate) fn pieces_named_by(path: &Path) -> Vec<PathBuf> {
        let extension = path.extension().unwrap_or_default();
        if !EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            return Vec::new();
        }
        members_of(path).unwrap_or_default().iter().map(|member| beside(path, member)).collect()
    }

    fn members_of(path: &Path) -> Result<Vec<Member>, LoadError> {
        // Opening a named pipe would block, and would use up its content.
        if !path.metadata()?.is_file() {
            return Err(LoadError::invalid("it is not a regular file"));
        }
        Ok(members(&Element::read(File::open(path)?)?)?.unwrap_or_default())
    }

    fn beside(path: &Path, member: &Member) -> PathBuf {
        path.parent().unwrap_or(path).join(&member.name)
    }
}
