//! Whether a model is a closed solid.
