mod replace;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::Failure;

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
