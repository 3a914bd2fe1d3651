//! Help, the manual page and completions.

use crate::support::text;

#[test]
fn the_manual_page_and_the_completions_have_every_flag_in_the_help() {
    let help = text("--help") + &text("render --help") + &text("info --help");
    let flags: Vec<_> = help
        .split_whitespace()
        .filter_map(|word| {
            word.strip_prefix("--")?.split(|letter: char| !letter.is_alphanumeric() && letter != '-').next()
        })
        .collect();
    assert!(flags.len() > 40);
    // fish names a long flag as `-l name`.
    for (line, prefix) in
        [("man", "--"), ("completions bash", "--"), ("completions zsh", "--"), ("completions fish", "-l ")]
    {
        let output = text(line).replace("\\-", "-");
        assert_eq!(flags.iter().find(|flag| !output.contains(&format!("{prefix}{flag}"))), None, "{line}");
    }
}
