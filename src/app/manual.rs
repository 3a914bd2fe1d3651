//! The commands that describe the command: shell completions and the manual page.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::arguments::{Arguments, EXAMPLES, models_help};
use super::failure::Failure;
use super::{keys, output};

pub(super) fn completions(shell: Shell) -> Result<(), Failure> {
    // Into memory first, as the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "wirebird", &mut script);
    output::write_to(None, |out| out.write_all(&script))
}

pub(super) fn man() -> Result<(), Failure> {
    output::write_to(None, write_page)
}

/// One page for all the subcommands, since only one is installed.
fn write_page(out: &mut dyn Write) -> io::Result<()> {
    let command = Arguments::command();
    let page = Man::new(command.clone());
    for section in
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_options_section]
    {
        section(&page, out)?;
    }
    let mut roff = Roff::new();
    roff.control("SH", ["MODELS"]).text([roman(models_help())]).control("SH", ["COMMANDS"]);
    for subcommand in command.get_subcommands() {
        let about = subcommand.get_about().unwrap_or_default().to_string();
        roff.control("SS", [subcommand.get_name()]).text([roman(about)]);
        let is_its_own = |argument: &&clap::Arg| argument.get_help_heading().is_none_or(|heading| heading == "Output");
        for argument in subcommand.get_arguments().filter(is_its_own) {
            let short = argument.get_short().map(|short| format!("-{short},"));
            let long = argument.get_long().map(|long| format!("--{long}"));
            let value = argument
                .get_value_names()
                .filter(|_| argument.get_action().takes_values())
                .map(|names| names[0].to_string());
            let name = [short, long, value].into_iter().flatten().collect::<Vec<_>>().join(" ");
            let choices =
                Vec::from_iter(argument.get_possible_values().iter().map(|value| value.get_name().to_owned()));
            let choices = if choices.len() > 2 { format!(" [one of: {}]", choices.join(", ")) } else { String::new() };
            item(&mut roff, &name, &format!("{}{choices}", argument.get_help().unwrap_or_default()));
        }
    }
    roff.control("SH", ["KEYS"]);
    for (keys, meaning) in keys::help_rows() {
        if keys.is_empty() {
            roff.control("SS", [meaning]);
        } else {
            item(&mut roff, keys, meaning);
        }
    }
    roff.control("SH", ["EXAMPLES"]);
    EXAMPLES.iter().for_each(|(line, meaning)| item(&mut roff, line, meaning));
    roff.control("SH", ["EXIT STATUS"]).text([roman(
        "0 for success, 1 for a fault of a file or the terminal, 2 for wrong usage, 3 if info --check finds no solid.",
    )]);
    roff.to_writer(out)
}

fn item(roff: &mut Roff, term: &str, meaning: &str) {
    roff.control("TP", []).text([bold(term)]).text([roman(meaning)]);
}
