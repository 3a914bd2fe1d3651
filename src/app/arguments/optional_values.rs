//! `--pixels sixel` and `--sequence 24`. Where a flag's value may be left out, clap takes the next word for a model.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::ValueEnum;

use crate::app::terminal::Protocol;

/// The words of a command line, with such a value joined to its flag by `=`, unless a file has its name.
pub(super) fn joined(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let (mut line, mut has_flags) = (Vec::<OsString>::new(), true);
    for word in words {
        has_flags &= word != "--";
        match line.last_mut() {
            Some(flag) if has_flags && is_value_of(flag, &word) && !Path::new(&word).exists() => {
                flag.extend([OsStr::new("="), &word]);
            }
            _ => line.push(word),
        }
    }
    line
}

fn is_value_of(flag: &OsStr, word: &OsStr) -> bool {
    match (flag.to_str(), word.to_str()) {
        (Some("--pixels"), Some(word)) => Protocol::from_str(word, true).is_ok(),
        (Some("--sequence"), Some(word)) => word.parse::<f64>().is_ok(),
        _ => false,
    }
}
