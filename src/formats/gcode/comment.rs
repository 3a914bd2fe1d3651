//! Recognises the comments in which slicers mark layers and name the kind of line that is being printed.

/// PrusaSlicer and its forks write the first, and Bambu Studio the second.
const LAYER_WORDS: [&str; 2] = ["layer_change", "change_layer"];
/// Cura and ideaMaker write the first and Simplify3D the second, each followed by a number.
const LAYER_PREFIXES: [&str; 2] = ["layer:", "layer "];
/// These are written by Cura and PrusaSlicer, by Bambu Studio, and by Simplify3D.
const FEATURE_PREFIXES: [&str; 3] = ["type:", "feature:", "feature "];

pub(super) enum Comment<'a> {
    /// A layer begins.
    Layer,
    /// The moves that follow are of this kind, such as an outer wall.
    Feature(&'a [u8]),
}

impl<'a> Comment<'a> {
    /// Parses the text after the semicolon of a line that is only a comment.
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let text = text.trim_ascii();
        let after = |prefix: &str| {
            let (start, rest) = text.split_at_checked(prefix.len())?;
            let is_same = |(found, wanted): (&u8, u8)| {
                found.to_ascii_lowercase() == wanted || (*found == b'\t' && wanted == b' ')
            };
            start.iter().zip(prefix.bytes()).all(is_same).then(|| rest.trim_ascii_start())
        };
        if LAYER_WORDS.into_iter().filter_map(after).any(<[u8]>::is_empty)
            || LAYER_PREFIXES.into_iter().filter_map(after).any(is_layer_number)
        {
            return Some(Self::Layer);
        }
        FEATURE_PREFIXES.into_iter().find_map(after).map(Self::Feature)
    }
}

/// Whether `text` begins with a number that no word follows, as one would in a person's remark.
fn is_layer_number(text: &[u8]) -> bool {
    // Cura gives the layers of a raft negative numbers.
    let text = text.strip_prefix(b"-").unwrap_or(text);
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0 && !text[digits..].trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic)
}
