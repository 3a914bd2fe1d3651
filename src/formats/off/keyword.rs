//! The word that an OFF file begins with.

use crate::formats::source::Source;

/// `[ST][C][N][4][n]OFF`, and perhaps `BINARY`. A file without one is plain OFF.
#[derive(Default)]
pub(super) struct Keyword {
    pub length: usize,
    pub has_texture: bool,
    pub has_colour: bool,
    pub has_normal: bool,
    pub is_homogeneous: bool,
    pub has_dimension: bool,
    pub is_binary: bool,
    pub is_in_capitals: bool,
    /// Whether counts follow it, or binary data. If not, it is more likely the first word of a title.
    pub is_before_data: bool,
}

impl Keyword {
    pub fn of(source: &Source) -> Option<Self> {
        let (prefix, rest) = source.statements().next()?.split_once("off")?;
        let rest = rest.trim_start();
        let is_binary = rest.starts_with("binary");
        // ModelNet runs the first count into the keyword.
        let ends_well = is_binary || rest.chars().next().is_none_or(|next| next == '#' || next.is_ascii_digit());
        let letters = prefix.strip_prefix("st").unwrap_or(prefix);
        if !ends_well || letters.len() > 4 || letters.contains(|letter| !"cn4".contains(letter)) {
            return None;
        }
        // Only here does letter case count: `NOFF` has normals and `nOFF` a dimension. A file that is all in lower case
        // has a dimension if a lone number follows.
        let text = encoding_rs::UTF_8.decode(source.head()).0;
        let as_written = &text[prefix.as_ptr() as usize - source.opening().as_ptr() as usize..][..prefix.len() + 3];
        let lines = || std::iter::once(rest).chain(source.statements().skip(1));
        let has_dimension = letters.ends_with('n')
            && (as_written.ends_with("nOFF")
                || letters.ends_with("4n")
                || lines().map(word_count).find(|&words| words > 0) == Some(1));
        // A long comment may put them out of sight.
        let is_count = |word: &str| word.parse::<f64>().is_ok_and(|number| number >= 0.0 && number.fract() == 0.0);
        let has_counts = lines().flat_map(words).take(2).all(is_count);
        Some(Self {
            is_in_capitals: as_written.ends_with("OFF"),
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

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split('#').next().unwrap_or("").split_whitespace()
}

pub(super) fn word_count(line: &str) -> u64 {
    words(line).count() as u64
}
