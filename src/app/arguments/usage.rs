//! Usage errors that are safe to show, as they quote the command line.

use std::ffi::OsString;

use clap::Parser;
use clap::builder::StyledStr;
use clap::error::{ContextKind, ContextValue};

use crate::text::printable;

/// Like [`Parser::parse_from`], but no word of the command line reaches the terminal as a control code.
pub(super) fn parse_or_exit<T: Parser>(mut words: Vec<OsString>) -> T {
    // The usage line begins with the name that the program was run by.
    if let Some(program) = words.first_mut() {
        *program = printable(&program.to_string_lossy()).into();
    }
    T::try_parse_from(words).unwrap_or_else(|error| escaped(error).exit())
}

/// The error of a value parser is shown as it is, so ours never quote their input.
fn escaped(mut error: clap::Error) -> clap::Error {
    let context = Vec::from_iter(error.context().map(|(kind, value)| (kind, value.clone())));
    for (kind, value) in context {
        let ContextValue::String(word) = value else { continue };
        let shown = printable(&word);
        if shown == word {
            continue;
        }
        // A tip repeats the word among clap's own colour codes, which must stay.
        if let Some(ContextValue::StyledStrs(tips)) = error.get(ContextKind::Suggested) {
            let tips = tips.iter().map(|tip| StyledStr::from(tip.ansi().to_string().replace(&word, &shown))).collect();
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(tips));
        }
        error.insert(kind, ContextValue::String(shown));
    }
    error
}
