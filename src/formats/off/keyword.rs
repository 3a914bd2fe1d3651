//! Parses the keyword at the start of an OFF file, which declares what each vertex holds.

use crate::formats::source::Source;

/// The keyword `[ST][C][N][4][n]OFF`, which may be followed by `BINARY`. A file without a keyword is plain OFF.
#[derive(Default)]
pub(super) struct Keyword {
    /// The length in bytes, not including `BINARY`.
    pub length: usize,
    pub has_texture: bool,
    pub has_colour: bool,
    pub has_normal: bool,
    /// Whether each vertex has an extra coordinate by which the others are divided.
    pub is_homogeneous: bool,
    /// Whether the number of dimensions comes before the counts.
    pub has_dimension: bool,
    pub is_binary: bool,
    pub is_upper_case: bool,
    /// Whether counts or binary data follow the keyword. If not, it is more likely the first word of a title.
    pub is_before_data: bool,
}

impl Keyword {
    pub fn parse(source: &Source) -> Option<Self> {
        let (prefix, rest) = source.statements().next()?.split_once("off")?;
        let rest = rest.trim_start();
        let is_binary = rest.starts_with("binary");
        // ModelNet files have no space between the keyword and the first count.
        let has_valid_suffix = is_binary || rest.chars().next().is_none_or(|next| next == '#' || next.is_ascii_digit());
        let letters = prefix.strip_prefix("st").unwrap_or(prefix);
        if !has_valid_suffix || letters.len() > 4 || letters.contains(|letter| !"cn4".contains(letter)) {
            return None;
        }
        // Letter case matters only here: `NOFF` has normals, and `nOFF` has a dimension. A file that is all in lower
        // case has a dimension if a single number follows the keyword.
        let original_text = encoding_rs::UTF_8.decode(source.head()).0;
        // `prefix` is a slice of the lower-case copy, in which the keyword has the same offset.
        let start = prefix.as_ptr() as usize - source.head_text().as_ptr() as usize;
        let as_written = &original_text[start..][..prefix.len() + "off".len()];
        let lines = || std::iter::once(rest).chain(source.statements().skip(1));
        let has_dimension = letters.ends_with('n')
            && (as_written.ends_with("nOFF")
                || letters.ends_with("4n")
                || lines().map(word_count).find(|&words| words > 0) == Some(1));
        // A long comment may push the counts beyond the text that is available here, so their absence is accepted.
        let is_count = |word: &str| word.parse::<f64>().is_ok_and(|number| number >= 0.0 && number.fract() == 0.0);
        let has_counts = lines().flat_map(words).take(2).all(is_count);
        Some(Self {
            is_upper_case: as_written.ends_with("OFF"),
            is_before_data: if is_binary { word_count(rest) == 1 } else { has_counts },
            length: as_written.len(),
            has_texture: letters != prefix,
            has_colour: letters.contains('c'),
            has_normal: letters.matches('n').count() > has_dimension.into(),
            is_homogeneous: letters.contains('4'),
            has_dimension,
            is_binary,
        })
    }
}

/// Splits a line into words, ignoring any `#` comment.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split('#').next().unwrap_or("").split_whitespace()
}

pub(super) fn word_count(line: &str) -> u64 {
    words(line).count() as u64
}
