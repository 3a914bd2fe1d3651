//! Writing a file so that whatever goes wrong, a signal included, the old one stays and nothing else is left.

use std::fs::{self, File, Permissions};
use std::io::{self, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

/// Lets `write` fill a new file beside `path`, which takes its place once it is complete.
pub(super) fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let is_descriptor = ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|start| path.starts_with(start));
    if is_descriptor || old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device, a pipe or what the shell has opened is written to, not replaced.
        return write(&mut File::options().append(true).open(path)?);
    }
    let path = if old.is_some() {
        // Renaming would override a file that is protected from writing.
        File::options().write(true).open(path)?;
        path.canonicalize()?
    } else {
        std::path::absolute(path)?
    };
    let folder = path.parent().unwrap_or(&path);
    fs::metadata(folder)?;
    // So that a limit on file size is an error like a full disk.
    disregard(SIGXFSZ)?;
    // It has no name, so it goes with the process, and signals can keep the meaning that `nohup` or a shell gave them.
    let mut unnamed = tempfile::tempfile_in(folder)?;
    write(&mut unnamed)?;

    [SIGINT, SIGTERM, SIGQUIT, SIGHUP].into_iter().try_for_each(disregard)?;
    let mut new =
        tempfile::Builder::new().prefix(".wirebird-").permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    unnamed.rewind()?;
    io::copy(&mut unnamed, new.as_file_mut())?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_data()?;
    new.persist(&path)?;
    Ok(())
}

fn disregard(signal: i32) -> io::Result<()> {
    signal_hook::flag::register(signal, Default::default()).map(drop)
}
