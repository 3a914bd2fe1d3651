//! Replaces a file atomically. Whatever goes wrong, including a signal, the old file stays and no other is left behind.

use std::fs::{self, File, Permissions};
use std::io::{self, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

/// The permissions of a new file before the umask is applied, as for any file that a program creates.
const NEW_FILE_MODE: u32 = 0o666;

/// Lets `write` fill a new file in the folder of `path`, and renames it to `path` once it is complete.
pub(super) fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let is_descriptor = ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|prefix| path.starts_with(prefix));
    if is_descriptor || existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device, a pipe or a descriptor that the shell has opened is appended to, and not replaced.
        return write(&mut File::options().append(true).open(path)?);
    }
    let path = if existing.is_some() {
        // A rename would replace even a write-protected file, so permission is checked by opening it.
        File::options().write(true).open(path)?;
        path.canonicalize()?
    } else {
        std::path::absolute(path)?
    };
    let folder = path.parent().unwrap_or(&path);
    // This reports a missing folder before any work is done.
    fs::metadata(folder)?;
    // Exceeding the limit on file size then gives an error, as a full disk does, and does not end the process.
    ignore_signal(SIGXFSZ)?;
    // An unnamed file vanishes with the process, so signals can keep the handling that `nohup` or a shell gave them.
    let mut unnamed = tempfile::tempfile_in(folder)?;
    write(&mut unnamed)?;

    // From here on there is a named temporary file, which a signal would leave behind.
    for signal in [SIGINT, SIGTERM, SIGQUIT, SIGHUP] {
        ignore_signal(signal)?;
    }
    let mut named = tempfile::Builder::new()
        .prefix(".wirebird-")
        .permissions(Permissions::from_mode(NEW_FILE_MODE))
        .tempfile_in(folder)?;
    unnamed.rewind()?;
    io::copy(&mut unnamed, named.as_file_mut())?;
    if let Some(existing) = existing {
        named.as_file().set_permissions(existing.permissions())?;
    }
    named.as_file().sync_data()?;
    named.persist(&path)?;
    Ok(())
}

/// Installs a handler that only sets a flag, which nothing reads.
fn ignore_signal(signal: i32) -> io::Result<()> {
    signal_hook::flag::register(signal, Default::default())?;
    Ok(())
}
