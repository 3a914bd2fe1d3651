//! Computes when each video field begins under the PAL and NTSC standards.

use std::time::Duration;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// The television standard, which sets how often a field begins.
///
/// Times are computed from the field's number, never added up, so they do not drift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VideoStandard {
    /// 49.920 fields a second.
    #[default]
    Pal,
    /// 59.826 fields a second.
    Ntsc,
}

impl VideoStandard {
    /// The field rate.
    pub fn fields_per_second(self) -> f64 {
        let (per_second, per_field) = self.clocks();
        per_second as f64 / per_field as f64
    }

    /// When field number `field` begins, if field 0 began at zero.
    pub fn top_of_field(self, field: u64) -> Duration {
        let (per_second, per_field) = self.clocks();
        let nanos = (u128::from(field) * per_field * NANOS_PER_SECOND).div_ceil(per_second);
        Duration::new((nanos / NANOS_PER_SECOND) as u64, (nanos % NANOS_PER_SECOND) as u32)
    }

    /// The number of the field under way at `time`.
    pub fn field_at(self, time: Duration) -> u64 {
        let (per_second, per_field) = self.clocks();
        (time.as_nanos() * per_second / (per_field * NANOS_PER_SECOND)).try_into().unwrap_or(u64::MAX)
    }

    /// Returns the number of half colour clocks in a second and in a field. Halves are counted because an NTSC line is
    /// 227½ clocks long.
    fn clocks(self) -> (u128, u128) {
        match self {
            Self::Pal => (2 * 3_546_895, 454 * 313),
            Self::Ntsc => (2 * 3_579_545, 455 * 263),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_the_amigas() {
        assert_eq!(format!("{:.3}", VideoStandard::Pal.fields_per_second()), "49.920");
        assert_eq!(format!("{:.3}", VideoStandard::Ntsc.fields_per_second()), "59.826");
    }

    #[test]
    fn a_field_begins_at_its_top_even_after_years() {
        for field in [1, 50, 5_000_000_000] {
            let top = VideoStandard::Pal.top_of_field(field);
            assert_eq!(VideoStandard::Pal.field_at(top), field);
            assert_eq!(VideoStandard::Pal.field_at(top - Duration::from_nanos(1)), field - 1);
        }
    }
}
