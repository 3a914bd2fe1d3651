//! Whose work the program is built on.

pub(crate) const CREDITS: &str = "The bird and its arithmetic are from T. Landspurg's Amiga program. Clipping by \
                                  bisection is Jérôme Étienne's method.";
