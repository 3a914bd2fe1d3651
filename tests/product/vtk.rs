//! VTK.
