//! Where a command writes: a file, or standard output.

mod destination;
mod replace;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

pub(super) use destination::Destination;

use super::failure::Failure;

/// Lets `write` fill `file`, or standard output.
pub(super) fn write_to(
    file: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        write(&mut out).and_then(|()| out.flush())
    };
    match file {
        None => buffered(&mut io::stdout().lock()).map_err(|error| Failure::Io("standard output".into(), error)),
        Some(file) => {
            replace::replace_file(file, buffered).map_err(|error| Failure::Io(file.display().to_string(), error))
        }
    }
}

/// Whether `path` is `-`, or another name for standard output such as `/dev/stdout`.
pub(super) fn is_standard_output(path: &Path) -> bool {
    let stream = io::stdout().as_fd().try_clone_to_owned().and_then(|copy| File::from(copy).metadata());
    match (stream, path.metadata()) {
        (Ok(stream), Ok(file)) if stream.dev() == file.dev() && stream.ino() == file.ino() => true,
        _ => path.as_os_str() == "-",
    }
}
