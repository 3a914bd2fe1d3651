//! Recognises G-code from the start of a file.

use crate::formats::source::Source;

/// In G-code, most lines that are not comments consist of G-code words. The others may be messages or firmware macros.
pub(in crate::formats) fn has_signature(source: &Source) -> bool {
    /// A table may have a line of names such as `M1 M2 M3`, and a line of units, so two commands prove nothing.
    const MIN_COMMANDS: usize = 3;
    const SLICER_COMMENTS: [&str; 4] = ["thumbnail begin", "thumbnail_block_start", "header_block_start", ";flavor:"];

    let without_comments = source.statements().map(|line| line.split([';', '(', '%']).next().unwrap_or("").trim());
    let lines: Vec<_> = without_comments.filter(|line| !line.is_empty()).collect();
    if lines.is_empty() {
        // A slicer's thumbnails can fill the whole head of the file with comments.
        return SLICER_COMMENTS.iter().any(|comment| source.head_text().contains(comment));
    }
    let blocks: Vec<_> = lines.iter().filter(|line| line.split_whitespace().all(is_gcode_word)).collect();
    let has_move = blocks.iter().any(|block| block.contains('g') && block.contains(['x', 'y', 'z']));
    let commands = blocks.iter().filter(|block| block.contains(['g', 'm'])).count();
    2 * blocks.len() > lines.len() && (has_move || commands >= MIN_COMMANDS)
}

/// Returns whether `word` is a letter and a number, as in `x-1.5`, or several of these with no space between them.
fn is_gcode_word(word: &str) -> bool {
    let is_letter = |letter: char| letter.is_ascii_lowercase();
    word.strip_prefix(is_letter).is_some_and(|rest| rest.split(is_letter).all(|number| number.parse::<f64>().is_ok()))
}
