//! Reads the G-code in a package that a slicer has made for a printer.

use super::package::Package;
use crate::formats::gcode;
use crate::model::{LoadError, ModelBuilder};

/// Whether the file's name says that it is for a printer. Such a package may hold the meshes as well.
pub(super) fn has_sliced_name(model: &ModelBuilder) -> bool {
    model.metadata.name.to_ascii_lowercase().contains(".gcode.3mf")
}

/// Reads the first plate. The package must have G-code.
pub(super) fn read(mut package: Package, model: &mut ModelBuilder) -> Result<(), LoadError> {
    let mut paths: Vec<String> = package.gcode_paths().map(str::to_owned).collect();
    // Shorter names come first, so that plate 2 is before plate 10.
    paths.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    if paths.len() > 1 {
        model.warn(format_args!("only the first of its {} sliced plates is shown", paths.len()));
    }
    package.unpack(&paths[0], |text| {
        gcode::read_text(
            encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(text),
            model,
        )
    })
}
