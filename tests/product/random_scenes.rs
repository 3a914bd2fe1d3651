//! Random valid scenes, drawn with every overlay.
