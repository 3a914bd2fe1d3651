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

impl Rounded {
    /// The power of ten of the first digit.
    fn magnitude(&self) -> f64 {
        self.0.abs().log10().floor()
    }

    fn is_scientific(&self) -> bool {
        self.0 != 0.0 && !(-5.0..9.0).contains(&self.magnitude())
    }

    /// The decimal place of the last digit, which is negative before the point.
    fn decimals(&self) -> f64 {
        let magnitude = self.magnitude();
        let min_decimals = if magnitude < 3.0 { 2.0 } else { 1.0 };
        if self.is_scientific() { 2.0 - magnitude } else { (3.0 - magnitude).clamp(min_decimals, 9.0) }
    }
}

impl std::fmt::Display for Rounded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_scientific() {
            write!(f, "{:.2e}", self.0)
        } else {
            write!(f, "{}", round_to(self.0, self.decimals()))
        }
    }
}

fn round_to(value: f64, decimals: f64) -> f64 {
    let scale = 10f64.powf(decimals);
    // Adding zero turns negative zero into zero.
    (value * scale).round() / scale + 0.0
}

/// Displays a number as [`Rounded`] does, with more digits if they are needed to show three of its range's width.
pub(crate) struct RoundedInRange {
    pub number: f64,
    pub width: f64,
}

impl std::fmt::Display for RoundedInRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rounded = Rounded(self.number);
        let magnitude = rounded.magnitude();
        let decimals = (2.0 - Rounded(self.width).magnitude()).min(f64::from(f64::DIGITS - 1) - magnitude);
        if self.width == 0.0 || self.number == 0.0 || decimals <= rounded.decimals() {
            rounded.fmt(f)
        } else if magnitude >= -5.0 && decimals >= 0.0 {
            write!(f, "{}", round_to(self.number, decimals))
        } else {
            write!(f, "{:.*e}", (magnitude + decimals) as usize, self.number)
        }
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
