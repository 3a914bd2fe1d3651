//! Which comment, if any, names the columns of a table.
