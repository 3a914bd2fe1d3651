//! Making sure that an export does not destroy a model.

use std::fs::{File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::app::failure::Failure;
use crate::formats;
use crate::model::Model;

/// Identifies a regular file, whichever name or link leads to it.
#[derive(Clone, Copy, PartialEq)]
struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    fn of(metadata: io::Result<Metadata>) -> Option<Self> {
        let file = metadata.ok().filter(Metadata::is_file)?;
        Some(Self { device: file.dev(), inode: file.ino() })
    }

    fn of_stream(stream: impl AsFd) -> Option<Self> {
        Self::of(stream.as_fd().try_clone_to_owned().and_then(|copy| File::from(copy).metadata()))
    }
}

/// The file that an export is going to write, or standard output.
pub(crate) struct Destination<'a> {
    path: Option<&'a Path>,
    /// The file that is already there, if there is one.
    existing: Option<FileId>,
}

impl<'a> Destination<'a> {
    /// With no `path`, the destination is standard output, which the shell may have opened on a file.
    pub fn new(path: Option<&'a Path>) -> Self {
        let existing = match path {
            Some(path) => FileId::of(path.metadata()),
            None => FileId::of_stream(io::stdout()),
        };
        Self { path, existing }
    }

    /// Fails if the destination is one of `inputs`. The input `-` is standard input.
    pub fn check_is_none_of(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Failure> {
        let Some(existing) = self.existing else { return Ok(()) };
        for input in inputs {
            let input = input.as_ref();
            let id =
                if input.as_os_str() == "-" { FileId::of_stream(io::stdin()) } else { FileId::of(input.metadata()) };
            if id == Some(existing) {
                let output = self.path.unwrap_or(Path::new("standard output")).display();
                return Err(Failure::Usage(format!(
                    "{output}: this file is an input, and the picture would overwrite it. \
                     wirebird is not a converter: choose another name, such as picture.png"
                )));
            }
        }
        Ok(())
    }

    /// Fails if the destination is one of the other files that belong to `model`.
    pub fn check_is_not_part_of(&self, model: &Model) -> Result<(), Failure> {
        self.check_is_none_of(model.metadata.side_files.iter().chain(&model.metadata.unread_files))
    }

    /// Fails if the destination, or the file that it links to, is named like a model.
    pub fn check_is_not_a_model_name(&self) -> Result<(), Failure> {
        let Some(path) = self.path else { return Ok(()) };
        let is_model_name =
            |path: &Path| path.file_name().is_some_and(|name| formats::is_model_name(&name.to_string_lossy()));
        if is_model_name(path) || path.canonicalize().is_ok_and(|target| is_model_name(&target)) {
            return Err(Failure::Usage(format!(
                "{}: this is the name of a model file, but render writes pictures. \
                 wirebird is not a converter: choose a name that ends in .txt, .png or .gif",
                path.display()
            )));
        }
        Ok(())
    }
}
