//! Formats text and lengths for display, and escapes text that is unsafe to send to a terminal.

/// Replaces control characters, line separators and bidirectional overrides with escapes such as `\u{1b}`, so that a
/// terminal displays them rather than acting on them.
pub(crate) fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders_text = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders_text {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Puts a value from a file in backticks for a message, and truncates it if it is long. It does not escape the value.
pub(crate) fn quoted(value: impl AsRef<[u8]>) -> String {
    // This is enough to recognise a value, and is shorter than a line of an 80-column terminal.
    const MAX_BYTES: usize = 60;
    let value = value.as_ref();
    let ellipsis = if value.len() > MAX_BYTES { "..." } else { "" };
    format!("`{}{ellipsis}`", String::from_utf8_lossy(&value[..value.len().min(MAX_BYTES)]))
}

/// Displays a length to four significant digits, without trailing zeros.
///
/// Lengths below 1,000 keep at least two decimal places, and larger ones keep one. Very small and very large lengths
/// use scientific notation.
pub(crate) struct Rounded(pub f64);

impl std::fmt::Display for Rounded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // Adding zero turns negative zero into zero.
        let value = self.0 + 0.0;
        let magnitude = self.0.abs().log10().floor();
        if value != 0.0 && !(-5.0..9.0).contains(&magnitude) {
            return write!(f, "{value:.2e}");
        }
        let min_decimals = if magnitude < 3.0 { 2.0 } else { 1.0 };
        let decimals = (3.0 - magnitude).clamp(min_decimals, 9.0);
        let scale = 10f64.powf(decimals);
        write!(f, "{}", (value * scale).round() / scale)
    }
}

/// Displays a [`Rounded`] length and its unit, if it has one.
pub(crate) struct Length(pub f64, pub Option<&'static str>);

impl std::fmt::Display for Length {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", Rounded(self.0))?;
        self.1.map_or(Ok(()), |unit| write!(f, " {unit}"))
    }
}

/// A length near `ideal` that is 1, 2 or 5 times a power of ten, so that its multiples are round numbers.
pub(crate) fn round_step(ideal: f64) -> f64 {
    // This is about the geometric mean of the ratios between such lengths.
    const MAX_RATIO: f64 = 1.5;
    let power = 10f64.powf(ideal.log10().floor());
    [5.0 * power, 2.0 * power].into_iter().find(|&step| step <= MAX_RATIO * ideal).unwrap_or(power)
}

/// Displays three lengths and an optional unit, such as `120 × 80 × 3 mm`.
pub(crate) struct Dimensions(pub [f64; 3], pub Option<&'static str>);

impl std::fmt::Display for Dimensions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [x, y, z] = self.0.map(Rounded);
        write!(f, "{x} × {y} × {z}")?;
        if let Some(unit) = self.1 {
            write!(f, " {unit}")?;
        }
        Ok(())
    }
}
