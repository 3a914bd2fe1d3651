//! Suggests a converter for a format that cannot be read. `docs/converters.md` lists the same commands.

/// The extensions of each format, and the command that converts it.
const COMMANDS: &[(&[&str], &str)] = &[
    (&["fbx"], "assimp export {in} {out}.glb"),
    (&["usd", "usda", "usdc", "usdz"], "usd2gltf -i {in} -o {out}.glb"),
    (&["iges", "igs"], "gmsh {in} -2 -o {out}.stl"),
    (&["msh"], "gmsh {in} -save -o {out}.vtk"),
    (&["scad"], "openscad -o {out}.stl {in}"),
    (&["xacro"], "xacrodoc {in}"),
    // This program can only write beside its input, so it is given a copy.
    (&["bgcode"], r#"sh -c "cp \"$0\" \"$1.bgcode\" && bgcode \"$1.bgcode\"" {in} {out}"#),
];

/// Returns the advice to open files with this lower-case `extension` through a converter, if one is known.
pub(super) fn advice(extension: &str) -> Option<String> {
    let (_, command) = COMMANDS.iter().find(|(extensions, _)| extensions.contains(&extension))?;
    Some(format!("open it with --convert '{extension}={command}'"))
}
