//! Finds the mesh files that a robot names, by searching the ROS packages around it and in the environment.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::Element;
use crate::formats::side_files::SideFiles;
use crate::model::{LoadError, LoadErrorKind};
use crate::text::quoted;

/// Each of these environment variables lists install prefixes, which have packages in their `share` folder.
const PREFIX_VARIABLES: [&str; 3] = ["AMENT_PREFIX_PATH", "COLCON_PREFIX_PATH", "CMAKE_PREFIX_PATH"];
/// How deep the folders of `ROS_PACKAGE_PATH` are searched. A deeper search finds more nested packages, but is slower.
const MAX_DEPTH: usize = 4;
/// How many folders that search visits, so that it stays quick even if the variable names a huge tree.
const MAX_FOLDERS: usize = 20_000;
/// How much of a `package.xml` is read. Real manifests have a few kilobytes.
const MAX_MANIFEST_BYTES: u64 = 1 << 20;

/// Where a mesh file was found.
pub(super) struct MeshLocation {
    /// The side files through which the mesh may be opened.
    pub side_files: SideFiles,
    /// The path of the mesh, to be resolved by `side_files`.
    pub path: String,
}

/// The robot's folder, or a folder above it.
struct Ancestor {
    folder: PathBuf,
    /// The name of the package, if the folder is one.
    package: Option<String>,
}

impl Ancestor {
    /// Returns whether this folder counts as `package`. A folder without a manifest counts if it has that name, unless
    /// it is a top-level folder such as `/home`, which would expose too much.
    fn is_named(&self, package: &str) -> bool {
        match &self.package {
            Some(name) => name == package || self.folder.ends_with(package),
            None => self.folder.ends_with(package) && self.folder.components().count() > 2,
        }
    }
}

/// Resolves the mesh names of one robot.
pub(super) struct Packages {
    side_files: SideFiles,
    /// The robot's folder and all the folders above it, nearest first.
    ancestors: Vec<Ancestor>,
    /// The root folders of the robot's own package.
    own_packages: Vec<PathBuf>,
    /// The packages below `ROS_PACKAGE_PATH` by name. The search runs when they are first needed.
    ros_path_packages: Option<HashMap<String, PathBuf>>,
}

impl Packages {
    pub fn new(mut side_files: SideFiles) -> Self {
        let mut folders: Vec<_> = side_files.folders().collect();
        folders.dedup();
        let mut ancestors = Vec::new();
        let mut own_packages = Vec::new();
        for folder in &folders {
            for ancestor in folder.ancestors() {
                ancestors.push(Ancestor { folder: ancestor.to_owned(), package: package_name(ancestor) });
            }
            // A robot that was copied out of its package usually keeps `urdf` beside `meshes`.
            let by_layout = folder.parent().filter(|_| folder.ends_with("urdf"));
            if let Some(package) = folder.ancestors().find(|ancestor| is_package(ancestor)).or(by_layout) {
                side_files.allow(package);
                own_packages.push(package.to_owned());
            }
        }
        Self { side_files, ancestors, own_packages, ros_path_packages: None }
    }

    /// Finds the mesh `name`, which is a path or a URI. A name that fails `has_known_extension` is refused.
    pub fn locate(&mut self, name: &str, has_known_extension: fn(&str) -> bool) -> Result<MeshLocation, LoadError> {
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
            None => Ok(MeshLocation { side_files: self.side_files_for(&path), path }),
            Some("file") => {
                let path = path.strip_prefix("localhost").filter(|rest| rest.starts_with('/')).unwrap_or(&path);
                Ok(MeshLocation { side_files: self.side_files_for(path), path: path.into() })
            }
            Some("package" | "model") => self.in_package(path.trim_start_matches('/')),
            Some(_) => Err(LoadError::unsupported("it is a URL, and nothing is fetched")),
        }
    }

    /// Returns the side files through which to open a mesh that is named by a path rather than by its package.
    fn side_files_for(&mut self, path: &str) -> SideFiles {
        let Ok(real) = self.side_files.real_path(path) else {
            // Simulators look from the working directory, so many paths start from a folder above the robot's own.
            let mut candidates = self.ancestors.iter().map(|ancestor| self.side_files.relative_to(&ancestor.folder));
            return candidates.find(|side_files| side_files.can_reach(path)).unwrap_or_else(|| self.side_files.clone());
        };
        let mut side_files = self.side_files.clone();
        if Path::new(path).is_absolute() && !side_files.can_reach(path) {
            self.allow_package_of(&real, &mut side_files);
            // An installed package may consist of symbolic links, so the unresolved path is checked for one too.
            if is_plain_relative_path(path.trim_start_matches('/')) {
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
                    && self.ancestors.iter().any(|ancestor| is_this_folder(&ancestor.folder.join(&package)))
                {
                    side_files.allow(folder);
                }
            }
        }
    }

    /// Finds the mesh of a `package://` URI, given the part after the scheme.
    ///
    /// A package around the robot is preferred, then one that the environment lists. Either is added to the allowed
    /// folders. Any other folder that has the file is a last resort, and works only if it is already allowed.
    fn in_package(&mut self, uri: &str) -> Result<MeshLocation, LoadError> {
        let (package, name) = uri.split_once('/').unwrap_or((".", uri));
        let name = name.trim_start_matches('/');
        let mut side_files = self.side_files.clone();
        let has_file = |folder: &PathBuf| folder.join(name).exists();
        let sibling_folders: Vec<_> =
            self.ancestors.iter().map(|ancestor| ancestor.folder.join(package)).filter(has_file).collect();
        let matching_ancestors = self.ancestors.iter().filter(|ancestor| ancestor.is_named(package));
        let mut matching_folders = matching_ancestors.map(|ancestor| ancestor.folder.clone());
        let enclosing_package = matching_folders.clone().next();
        let ancestor_with_file = matching_folders.find(has_file);
        let folder = if let Some(folder) =
            ancestor_with_file.or_else(|| sibling_folders.iter().find(|folder| is_package(folder)).cloned())
        {
            side_files.allow(&folder);
            folder
        } else if let Some(folder) = self.in_environment(package).into_iter().find(has_file) {
            side_files.allow(&folder);
            if is_plain_relative_path(package) && is_plain_relative_path(name) {
                allow_link_target(&folder.join(name), &mut side_files);
            }
            folder
        } else {
            // Try any folder with the package's name, and then the robot's own package, which may have been renamed.
            let own = self.own_packages.iter().cloned().chain(self.side_files.folders());
            let found = sibling_folders.into_iter().chain(own).find(has_file);
            found.ok_or_else(|| self.not_found(package, name, enclosing_package))?
        };
        Ok(MeshLocation { side_files: side_files.relative_to(&folder), path: name.into() })
    }

    /// Returns an error that says whether the package or only the file is missing. `enclosing_package` is the
    /// package's folder, if the robot is inside it.
    ///
    /// The places where the file may still appear are recorded for watching: inside the package if it was found, and
    /// otherwise everywhere that the package was looked for.
    fn not_found(&mut self, package: &str, name: &str, enclosing_package: Option<PathBuf>) -> LoadError {
        let sibling_folders: Vec<_> = self.ancestors.iter().map(|ancestor| ancestor.folder.join(package)).collect();
        let installed = self.in_environment(package);
        let is_found = enclosing_package.is_some()
            || sibling_folders.iter().any(|folder| is_package(folder))
            || installed.iter().any(|folder| folder.is_dir());
        let own = self.own_packages.iter().cloned().chain(self.side_files.folders());
        let tried = enclosing_package.into_iter().chain(own).chain(sibling_folders).chain(installed);
        for folder in tried {
            if !is_found || folder.is_dir() {
                self.side_files.note_missing(folder.join(name));
            }
        }
        let package = quoted(package);
        let cause = if is_found {
            format!("the package {package} was found, but has no file {}", quoted(name))
        } else {
            format!("found no package {package} near the file, in ROS_PACKAGE_PATH or in AMENT_PREFIX_PATH")
        };
        LoadError::new(LoadErrorKind::NotFound, cause)
    }

    /// Returns the folders where `package` may be, according to the ROS environment variables.
    fn in_environment(&mut self, package: &str) -> Vec<PathBuf> {
        if self.ancestors.is_empty() || !is_plain_relative_path(package) {
            return Vec::new();
        }
        let packages = self.ros_path_packages.get_or_insert_with(|| find_packages(folders_in("ROS_PACKAGE_PATH")));
        let searched = packages.get(package).cloned();
        let listed = folders_in("ROS_PACKAGE_PATH")
            .into_iter()
            .map(|folder| if folder.ends_with(package) { folder } else { folder.join(package) });
        let prefixes = PREFIX_VARIABLES.into_iter().flat_map(folders_in);
        let installed = prefixes.flat_map(|prefix| [prefix.join("share"), prefix.join(package).join("share")]);
        searched.into_iter().chain(listed).chain(installed.map(|share| share.join(package))).collect()
    }
}

/// Allows the folder that an installed file links to. The user installed the package, so its links are trusted, and
/// `colcon build --symlink-install` makes such links.
fn allow_link_target(installed_file: &Path, side_files: &mut SideFiles) {
    if let Some(folder) = installed_file.canonicalize().ok().as_deref().and_then(Path::parent) {
        side_files.allow(folder);
    }
}

/// Returns whether `name` is a relative path made only of plain file and folder names.
fn is_plain_relative_path(name: &str) -> bool {
    Path::new(name).components().all(|component| matches!(component, Component::Normal(_)))
}

fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&list).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

fn is_package(folder: &Path) -> bool {
    ["package.xml", "manifest.xml"].iter().any(|manifest| folder.join(manifest).is_file())
}

/// Returns the name of the package in `folder`, if it is one. The manifest's name is preferred to the folder's.
fn package_name(folder: &Path) -> Option<String> {
    if !is_package(folder) {
        return None;
    }
    let declared = || {
        let manifest = Some(folder.join("package.xml")).filter(|manifest| manifest.is_file())?;
        let manifest = Element::read(File::open(manifest).ok()?.take(MAX_MANIFEST_BYTES)).ok()?;
        Some(manifest.child("name")?.text().to_owned())
    };
    declared().or_else(|| Some(folder.file_name()?.to_string_lossy().into()))
}

/// Finds the packages in and below `roots` by a depth-first search. If two have the same name, the earlier root wins.
fn find_packages(roots: Vec<PathBuf>) -> HashMap<String, PathBuf> {
    let mut found = HashMap::new();
    let mut stack: Vec<_> = roots.into_iter().rev().map(|root| (root, 0)).collect();
    for _ in 0..MAX_FOLDERS {
        let Some((folder, depth)) = stack.pop() else { break };
        if let Some(name) = package_name(&folder) {
            found.entry(name).or_insert(folder);
        } else if depth < MAX_DEPTH {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            stack.extend(visible.map(|entry| (entry.path(), depth + 1)).filter(|(path, _)| path.is_dir()));
        }
    }
    found
}
