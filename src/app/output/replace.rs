//! Writing a file so that whatever goes wrong, a signal included, the old one stays and nothing else is left.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

/// Lets `write` fill a new file beside `path`, which takes its place once it is complete.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe is written to, not replaced.
        return write(&mut File::create(path)?);
    }
    let path = if old.is_some() {
        // Renaming would override a file that is protected from writing.
        File::options().write(true).open(path)?;
        path.canonicalize()?
    } else {
        std::path::absolute(path)?
    };
    // SIGXFSZ is caught so that a file size limit is an error like a full disk.
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGXFSZ])?;
    let folder = path.parent().unwrap_or(&path);
    fs::metadata(folder)?;
    let mut new =
        tempfile::Builder::new().prefix(".wirebird-").permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    let unfinished = new.path().to_owned();
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _ = fs::remove_file(unfinished);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;

    write(new.as_file_mut())?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_data()?;
    new.persist(&path)?;
    Ok(())
}
