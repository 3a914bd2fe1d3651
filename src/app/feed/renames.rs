//! Knowing which files arrived by a rename, and so were whole from the start.
//!
//! Timestamps cannot tell a quick write and rename from the first write to a new file, but inotify can. It is only a
//! shortcut: without it, such a file is shown a second later.

pub(super) use platform::Renames;

#[cfg(target_os = "linux")]
mod platform {
    use std::collections::{HashMap, HashSet};
    use std::ffi::{OsStr, OsString};
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::os::unix::ffi::OsStrExt;
    use std::path::{Path, PathBuf};

    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

    /// Watches come from an allowance that all of a user's programs share, so only a few are taken.
    const MAX_FOLDERS: usize = 64;

    type WatchId = i32;

    #[derive(Default)]
    pub(in crate::app::feed) struct Renames {
        inotify: Option<OwnedFd>,
        folders: HashMap<PathBuf, WatchId>,
        /// The files whose last event was to be given their name.
        renamed: HashSet<(WatchId, OsString)>,
    }

    impl Renames {
        /// Starts to notice renames in the folder of `file`.
        pub fn watch_folder_of(&mut self, file: &Path) {
            let folder = folder_of(file);
            if self.folders.len() >= MAX_FOLDERS || self.folders.contains_key(folder) {
                return;
            }
            if self.inotify.is_none() {
                self.inotify = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok();
            }
            let events = WatchFlags::MOVE | WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MODIFY;
            if let Some(id) = self.inotify.as_ref().and_then(|inotify| inotify::add_watch(inotify, folder, events).ok())
            {
                self.folders.insert(folder.to_owned(), id);
            }
        }

        /// Whether `file` got its name by a rename, and has not been written since.
        pub fn was_renamed(&mut self, file: &Path) -> bool {
            self.read_events();
            let key = self.folders.get(folder_of(file)).copied().zip(file.file_name().map(OsStr::to_owned));
            key.is_some_and(|key| self.renamed.contains(&key))
        }

        /// Empties the kernel's queue of events, which would otherwise overflow in a busy folder.
        pub fn read_events(&mut self) {
            let Some(inotify) = &self.inotify else { return };
            let mut buffer = [MaybeUninit::uninit(); 4096];
            let mut events = inotify::Reader::new(inotify, &mut buffer);
            while let Ok(event) = events.next() {
                let Some(name) = event.file_name() else {
                    // Events have been lost, or a folder has gone, so nothing is known any more.
                    self.renamed.clear();
                    self.folders.retain(|_, id| *id != event.wd());
                    continue;
                };
                let key = (event.wd(), OsStr::from_bytes(name.to_bytes()).to_owned());
                if event.events().contains(ReadFlags::MOVED_TO) {
                    self.renamed.insert(key);
                } else {
                    self.renamed.remove(&key);
                }
            }
        }
    }

    fn folder_of(file: &Path) -> &Path {
        file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use std::path::Path;

    #[derive(Default)]
    pub(in crate::app::feed) struct Renames {}

    impl Renames {
        pub fn watch_folder_of(&mut self, _file: &Path) {}

        pub fn was_renamed(&mut self, _file: &Path) -> bool {
            false
        }

        pub fn read_events(&mut self) {}
    }
}
