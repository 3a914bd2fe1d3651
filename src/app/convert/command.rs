//! Parses `EXT=COMMAND`, and puts paths in place of the command's placeholders.

use std::ffi::OsString;
use std::path::Path;
use std::str::FromStr;

const INPUT: &str = "{in}";
const OUTPUT: &str = "{out}";
/// Words that show that the user expects a shell. The program would take them for names of files.
const SHELL_OPERATORS: [&str; 8] = ["|", "||", "&&", "<", ">", ">>", "2>", "2>&1"];

/// A command, and the extension of the files that it opens.
#[derive(Clone, Debug)]
pub(crate) struct Converter {
    /// It is in lower case, and starts with a dot.
    pub(super) extension: String,
    pub(super) command: Template,
}

impl Converter {
    pub(super) fn applies_to(&self, path: &Path) -> bool {
        path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().ends_with(&self.extension))
    }
}

impl FromStr for Converter {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected EXT=COMMAND, such as fbx=assimp export {in} {out}.glb";
        let (extension, command) = line.split_once('=').ok_or(EXPECTED)?;
        let extension = extension.trim().trim_start_matches('.').to_lowercase();
        if extension.is_empty() || !extension.chars().all(|c| c.is_alphanumeric() || "._-+".contains(c)) {
            return Err(EXPECTED);
        }
        let words = shell_words::split(command).map_err(|_| "a quotation mark in the command is not closed")?;
        Ok(Self { extension: format!(".{extension}"), command: Template::new(words)? })
    }
}

/// A program and its arguments, which may hold placeholders.
#[derive(Clone, Debug)]
pub(super) struct Template(Vec<String>);

impl Template {
    pub fn new(words: Vec<String>) -> Result<Self, &'static str> {
        let program = words.first().ok_or("the command is empty")?;
        if program.contains(INPUT) || program.contains(OUTPUT) {
            return Err("the command must start with a program, not with {in} or {out}");
        }
        if words.iter().any(|word| SHELL_OPERATORS.contains(&word.as_str())) {
            return Err("no shell runs the command, so it cannot have a pipe or a redirection: put those in a script");
        }
        Ok(Self(words))
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    pub fn program(&self) -> &str {
        &self.0[0]
    }

    pub fn names_input(&self) -> bool {
        self.0.iter().any(|word| word.contains(INPUT))
    }

    /// Returns what follows the last `{out}`, such as `.glb`, or `None` if the result goes to standard output.
    pub fn output_suffix(&self) -> Option<&str> {
        let (_, rest) = self.0.iter().rev().find_map(|word| word.rsplit_once(OUTPUT))?;
        rest.split(|c| !is_plain(c)).next()
    }

    /// Returns the program's arguments, with these paths in place of the placeholders.
    ///
    /// A word such as the last of `sh -c "cat {in}"` is a script, in which a file's name could become a command. So
    /// this fails unless either the rest of the word or the path is plain.
    pub fn arguments(&self, input: &Path, output: &Path) -> Result<Vec<OsString>, &'static str> {
        let is_script = |word: &String| {
            word.contains(INPUT) && !word.replace(INPUT, "").chars().all(|c| is_plain(c) || "=:".contains(c))
        };
        if self.0.iter().any(is_script) && !input.to_string_lossy().chars().all(is_plain) {
            return Err("{in} is inside a script, which could take this path for code: make {in} a word of its own");
        }
        Ok(self.0[1..].iter().map(|word| substitute(word, input, output)).collect())
    }
}

/// Returns whether `c` has no special meaning to a shell.
fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || "/._-+".contains(c)
}

/// Replaces the placeholders in one pass, so that a path which itself contains one is left as it is.
fn substitute(word: &str, input: &Path, output: &Path) -> OsString {
    let mut argument = OsString::new();
    for (index, between_inputs) in word.split(INPUT).enumerate() {
        if index > 0 {
            argument.push(input);
        }
        for (index, text) in between_inputs.split(OUTPUT).enumerate() {
            if index > 0 {
                argument.push(output);
            }
            argument.push(text);
        }
    }
    argument
}
