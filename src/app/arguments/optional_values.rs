//! Accepting `--pixels sixel` and `--sequence 24`. Where a value is optional, clap would take it for a model.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::ValueEnum;

use crate::app::explain::Page;
use crate::app::terminal::Protocol;

/// Joins each such value to its flag with `=`, unless a file has that name.
pub(super) fn joined(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut line: Vec<OsString> = Vec::new();
    let mut is_past_flags = false;
    for word in words {
        is_past_flags |= word == "--";
        match line.last_mut() {
            Some(flag) if !is_past_flags && is_value_of(flag, &word) && !Path::new(&word).exists() => {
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
        (Some("--explain"), Some(word)) => Page::from_str(word, true).is_ok(),
        (Some("--sequence"), Some(word)) => word.parse::<f64>().is_ok(),
        _ => false,
    }
}
