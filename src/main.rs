//! The `wirebird` command.

fn main() -> std::process::ExitCode {
    wirebird::run_command()
}
