//! Formats that are recognised but not read.
