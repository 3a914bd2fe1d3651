//! Finding the files that a robot names, among ROS packages.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::Element;
use crate::formats::has_known_extension;
use crate::formats::side_files::SideFiles;
use crate::model::{LoadError, LoadErrorKind};
use crate::text::quoted;

/// Each lists prefixes that have packages installed in `share`.
const PREFIX_VARIABLES: [&str; 3] = ["AMENT_PREFIX_PATH", "COLCON_PREFIX_PATH", "CMAKE_PREFIX_PATH"];
/// How far the folders of `ROS_PACKAGE_PATH` are searched.
const MAX_DEPTH: usize = 4;
const MAX_FOLDERS: usize = 20_000;
const MAX_MANIFEST_BYTES: u64 = 1 << 20;

pub(super) struct Packages {
    side_files: SideFiles,
    /// The robot's folder and all above it, the nearest first, with the name of each that is a package.
    around: Vec<(PathBuf, Option<String>)>,
    /// The folders that hold the robot's own files.
    own: Vec<PathBuf>,
    /// Those of `ROS_PACKAGE_PATH`, once it has been searched.
    sourced: Option<HashMap<String, PathBuf>>,
}

impl Packages {
    pub fn new(mut side_files: SideFiles) -> Self {
        let (mut folders, mut around, mut own) = (Vec::from_iter(side_files.folders()), Vec::new(), Vec::new());
        folders.dedup();
        for folder in &folders {
            around.extend(folder.ancestors().map(|above| (above.to_owned(), package_name(above))));
            // Copied out of its package, a robot usually keeps `urdf` beside `meshes`.
            let by_layout = folder.parent().filter(|_| folder.ends_with("urdf"));
            own.extend(folder.ancestors().find(|above| is_package(above)).or(by_layout).map(Path::to_owned));
        }
        own.iter().for_each(|package| side_files.allow(package));
        Self { side_files, around, own, sourced: None }
    }

    /// The side files to open a mesh with, and its name among them.
    pub fn locate(&mut self, name: &str) -> Result<(SideFiles, String), LoadError> {
        let name = name.replace('\\', "/");
        // A `file:` URI may have a single slash.
        let uri = name
            .split_once("://")
            .or_else(|| name.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file")));
        let path = match uri {
            Some((_, encoded)) => percent_decode_str(encoded).decode_utf8_lossy().replace('\\', "/"),
            None => name.clone(),
        };
        if !has_known_extension(&path) {
            return Err(LoadError::unsupported("its extension is of no format that wirebird reads"));
        }
        match uri.map(|(scheme, _)| scheme.to_ascii_lowercase()).as_deref() {
            None => Ok((self.for_path(&path), path)),
            Some("file") => {
                let path = path.strip_prefix("localhost").filter(|rest| rest.starts_with('/')).unwrap_or(&path);
                Ok((self.for_path(path), path.into()))
            }
            Some("package" | "model") => self.in_package(path.trim_start_matches('/')),
            Some(_) => Err(LoadError::unsupported("it is a URL, and nothing is fetched")),
        }
    }

    /// The side files to open a mesh with, if it is named by a path and not by its package.
    fn for_path(&mut self, path: &str) -> SideFiles {
        let Ok(real) = self.side_files.real_path(path) else {
            // Simulators look from the working directory, so many paths start from a folder above the robot's own.
            let mut above = self.around.iter().map(|(folder, _)| self.side_files.named_from(folder));
            return above.find(|side_files| side_files.can_reach(path)).unwrap_or_else(|| self.side_files.clone());
        };
        let mut side_files = self.side_files.clone();
        if Path::new(path).is_absolute() && !side_files.can_reach(path) {
            self.allow_package_of(&real, &mut side_files);
            // As it is written, the path may lead through the links of an installed package.
            if leads_down(path.trim_start_matches('/')) {
                self.allow_package_of(Path::new(path), &mut side_files);
            }
        }
        side_files
    }

    /// Allows the package that `file` is in, if `package://` would find that package.
    ///
    /// A folder that is neither a package nor listed by the environment does not count, even if the robot is in it.
    /// Otherwise a robot anywhere in a home folder could read all of that folder.
    fn allow_package_of(&mut self, file: &Path, side_files: &mut SideFiles) {
        for folder in file.ancestors().skip(1) {
            let Ok(real_folder) = folder.canonicalize() else { continue };
            let is_this_folder = |other: &PathBuf| other.canonicalize().is_ok_and(|other| other == real_folder);
            let folder_name = folder.file_name().map(|name| name.to_string_lossy().into_owned());
            for package in folder_name.into_iter().chain(package_name(folder)) {
                if self.in_environment(&package).iter().any(is_this_folder) {
                    side_files.allow(folder);
                    allow_link_target(file, side_files);
                } else if is_package(folder)
                    && self.around.iter().any(|(above, _)| is_this_folder(&above.join(&package)))
                {
                    side_files.allow(folder);
                }
            }
        }
    }

    fn in_package(&mut self, uri: &str) -> Result<(SideFiles, String), LoadError> {
        let (package, name) = uri.split_once('/').unwrap_or((".", uri));
        let name = name.trim_start_matches('/');
        let (mut side_files, holds_it) = (self.side_files.clone(), |folder: &PathBuf| folder.join(name).exists());
        // A package may be read. So may a folder that the robot is in and calls its package, unless it is as wide as /home.
        let is_named = |(folder, known): &&(PathBuf, Option<String>)| match known {
            Some(known) => known == package || folder.ends_with(package),
            None => folder.ends_with(package) && folder.components().count() > 2,
        };
        let beside = Vec::from_iter(self.around.iter().map(|(folder, _)| folder.join(package)).filter(holds_it));
        let above = self.around.iter().filter(is_named).map(|(folder, _)| folder.clone()).find(holds_it);
        let named = self.around.iter().find(is_named).map(|(folder, _)| folder.clone());
        let folder = if let Some(folder) = above.or_else(|| beside.iter().find(|folder| is_package(folder)).cloned()) {
            side_files.allow(&folder);
            folder
        } else if let Some(folder) = self.in_environment(package).into_iter().find(holds_it) {
            side_files.allow(&folder);
            if leads_down(package) && leads_down(name) {
                allow_link_target(&folder.join(name), &mut side_files);
            }
            folder
        } else {
            // Any folder of that name, or the robot's own under another name, if it may be read already.
            let own = self.own.iter().cloned().chain(self.side_files.folders());
            let found = beside.into_iter().chain(own).find(holds_it);
            found.ok_or_else(|| self.not_found(package, name, named))?
        };
        Ok((side_files.named_from(&folder), name.into()))
    }

    /// Whether it is the package or the file that is missing. `above` is the package, if the robot is in it.
    ///
    /// The file may yet appear, in the package or else wherever that was looked for.
    fn not_found(&mut self, package: &str, name: &str, above: Option<PathBuf>) -> LoadError {
        let beside = Vec::from_iter(self.around.iter().map(|(folder, _)| folder.join(package)));
        let installed = self.in_environment(package);
        let is_found = above.is_some()
            || beside.iter().any(|folder| is_package(folder))
            || installed.iter().any(|folder| folder.is_dir());
        let own = self.own.iter().cloned().chain(self.side_files.folders());
        let tried = above.into_iter().chain(own).chain(beside).chain(installed);
        tried
            .filter(|folder| !is_found || folder.is_dir())
            .for_each(|folder| self.side_files.note_missing(folder.join(name)));
        let package = quoted(package);
        let cause = match is_found {
            true => format!("the package {package} was found, but has no file {}", quoted(name)),
            false => {
                format!("found no package {package}, around the file or by ROS_PACKAGE_PATH and AMENT_PREFIX_PATH")
            }
        };
        LoadError::new(LoadErrorKind::NotFound, cause)
    }

    /// Where the environment says that a package may be.
    fn in_environment(&mut self, package: &str) -> Vec<PathBuf> {
        if self.around.is_empty() || !leads_down(package) {
            return Vec::new();
        }
        let searched = self.sourced.get_or_insert_with(|| search(folders_in("ROS_PACKAGE_PATH"))).get(package).cloned();
        let listed = folders_in("ROS_PACKAGE_PATH").into_iter().map(|folder| match folder.ends_with(package) {
            true => folder,
            false => folder.join(package),
        });
        let prefixes = PREFIX_VARIABLES.into_iter().flat_map(folders_in);
        let installed = prefixes.flat_map(|prefix| [prefix.join("share"), prefix.join(package).join("share")]);
        searched.into_iter().chain(listed).chain(installed.map(|share| share.join(package))).collect()
    }
}

/// What the user has installed is trusted with its links, which `colcon build --symlink-install` makes.
fn allow_link_target(installed_file: &Path, side_files: &mut SideFiles) {
    if let Some(folder) = installed_file.canonicalize().ok().as_deref().and_then(Path::parent) {
        side_files.allow(folder);
    }
}

fn leads_down(name: &str) -> bool {
    Path::new(name).components().all(|step| matches!(step, Component::Normal(_)))
}

fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&list).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

fn is_package(folder: &Path) -> bool {
    ["package.xml", "manifest.xml"].iter().any(|manifest| folder.join(manifest).is_file())
}

/// As its manifest has it, or else its folder's.
fn package_name(folder: &Path) -> Option<String> {
    let declared = || {
        let manifest = Some(folder.join("package.xml")).filter(|manifest| manifest.is_file())?;
        let manifest = Element::read(File::open(manifest).ok()?.take(MAX_MANIFEST_BYTES)).ok()?;
        Some(manifest.child("name")?.text().to_owned())
    };
    is_package(folder).then(|| declared().or_else(|| Some(folder.file_name()?.to_string_lossy().into())))?
}

/// The packages in and below `roots`, by name. Of two with one name, that of the earlier root wins.
fn search(roots: Vec<PathBuf>) -> HashMap<String, PathBuf> {
    let (mut found, mut open) = (HashMap::new(), Vec::from_iter(roots.into_iter().rev().map(|root| (root, 0))));
    for _ in 0..MAX_FOLDERS {
        let Some((folder, depth)) = open.pop() else { break };
        if let Some(name) = package_name(&folder) {
            found.entry(name).or_insert(folder);
        } else if depth < MAX_DEPTH {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            open.extend(shown.map(|entry| (entry.path(), depth + 1)).filter(|(path, _)| path.is_dir()));
        }
    }
    found
}
