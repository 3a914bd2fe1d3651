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

/// A length as people read it: four digits, or down to hundredths, without trailing zeros.
pub(crate) struct Rounded(pub f64);

impl std::fmt::Display for Rounded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (value, magnitude) = (self.0 + 0.0, self.0.abs().log10().floor());
        if value != 0.0 && !(-5.0..9.0).contains(&magnitude) {
            return write!(f, "{value:.2e}");
        }
        let steps = 10f64.powf((3.0 - magnitude).clamp(if magnitude < 3.0 { 2.0 } else { 1.0 }, 9.0));
        write!(f, "{}", (value * steps).round() / steps)
    }
}

/// Such as `120 × 80 × 3 mm`.
pub(crate) struct Dimensions(pub [f64; 3], pub Option<&'static str>);

impl std::fmt::Display for Dimensions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [x, y, z] = self.0.map(Rounded);
        write!(f, "{x} × {y} × {z}")?;
        self.1.map_or(Ok(()), |unit| write!(f, " {unit}"))
    }
}
