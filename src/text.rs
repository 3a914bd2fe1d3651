//! Making users' text safe to show.

/// `text` with everything that a terminal would obey, rather than show, written as an escape such as `\u{1b}`.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders_text = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders_text { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// The start of a value from a file, in backticks, for a message.
pub(crate) fn quoted(value: impl AsRef<[u8]>) -> String {
    const MOST: usize = 60;
    let value = value.as_ref();
    let more = if value.len() > MOST { "..." } else { "" };
    format!("`{}{more}`", String::from_utf8_lossy(&value[..value.len().min(MOST)]))
}
