//! The commands that describe the command: shell completions and the manual page.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::arguments::{Arguments, EXAMPLES, models_help};
use super::credits::CREDITS;
use super::failure::Failure;
use super::{keys, output};

pub(super) fn completions(shell: Shell) -> Result<(), Failure> {
    // The script goes into memory first, because the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "wirebird", &mut script);
    output::write_to(None, |out| out.write_all(&script))
}

pub(super) fn man() -> Result<(), Failure> {
    output::write_to(None, write_page)
}

const DESCRIPTION: [&str; 3] = [
    "wirebird shows a 3D model in the terminal, in Braille characters or in pixels, and stays quick over SSH. Use it to \
     check a part, to watch the meshes and point clouds that a job writes, or to study an animation or a robot, \
     without copying the file to your own machine.",
    "With no model named it flies a wireframe bird, and the key E explains how that is drawn. Name files or folders to \
     open your own. A model reloads when its file is saved. The key ? lists the keys, and q quits.",
    "The command render writes pictures and animations without a terminal, and the command info prints a model's size \
     and health.",
];
const EXIT_STATUS: [(&str, &str); 4] = [
    ("0", "Success."),
    ("1", "A file could not be read or written, or the terminal failed."),
    ("2", "The command line is wrong."),
    ("3", "info --check could not call a model a closed solid, or a distance is over --tolerance."),
];
/// A flag's values are listed if it has more than this many. Two would be a switch's true and false.
const MAX_UNLISTED_VALUES: usize = 2;

/// There is one page for all the subcommands, since only one is installed.
fn write_page(out: &mut dyn Write) -> io::Result<()> {
    let command = Arguments::command();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;

    let mut roff = Roff::new();
    roff.control("SH", ["DESCRIPTION"]);
    for paragraph in DESCRIPTION {
        roff.control("PP", []).text([roman(paragraph)]);
    }
    roff.control("SH", ["EXAMPLES"]);
    for (line, meaning) in EXAMPLES {
        item(&mut roff, line, &format!("{meaning}."));
    }
    roff.to_writer(out)?;
    page.render_options_section(out)?;

    let mut roff = Roff::new();
    roff.control("SH", ["MODELS"]).text([roman(models_help())]).control("SH", ["COMMANDS"]);
    for subcommand in command.get_subcommands() {
        add_subcommand(&mut roff, subcommand, &command);
    }
    roff.control("SH", ["KEYS"]);
    for (keys, meaning) in keys::help_rows(|_| true) {
        if keys.is_empty() {
            roff.control("SS", [meaning]);
        } else {
            item(&mut roff, keys, meaning);
        }
    }
    roff.control("SH", ["EXIT STATUS"]);
    for (status, meaning) in EXIT_STATUS {
        item(&mut roff, status, meaning);
    }
    roff.control("SH", ["CREDITS"]).text([roman(CREDITS)]);
    roff.to_writer(out)
}

/// Lists only the flags that the main command does not have too.
fn add_subcommand(roff: &mut Roff, subcommand: &clap::Command, main: &clap::Command) {
    let about = subcommand.get_about().unwrap_or_default().to_string();
    roff.control("SS", [subcommand.get_name()]).text([roman(about)]);
    let is_its_own = |argument: &&clap::Arg| {
        let is_shared = main.get_arguments().any(|other| other.get_id() == argument.get_id());
        // A shared flag with no heading has help of its own, as `info --section` does.
        !is_shared || argument.get_help_heading().is_none()
    };
    for argument in subcommand.get_arguments().filter(is_its_own) {
        let short = argument.get_short().map(|short| format!("-{short},"));
        let long = argument.get_long().map(|long| format!("--{long}"));
        let value_names = argument.get_value_names().filter(|_| argument.get_action().takes_values());
        let value = value_names.map(|names| names[0].to_string());
        let name = [short, long, value].into_iter().flatten().collect::<Vec<_>>().join(" ");

        let mut meaning = argument.get_help().unwrap_or_default().to_string();
        let values: Vec<_> = argument.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
        if values.len() > MAX_UNLISTED_VALUES {
            meaning += &format!(" [one of: {}]", values.join(", "));
        }
        item(roff, &name, &meaning);
    }
}

fn item(roff: &mut Roff, term: &str, meaning: &str) {
    roff.control("TP", []).text([bold(term)]).text([roman(meaning)]);
}
