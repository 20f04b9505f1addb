//! Durations in rmw's representation.

const NANOS_PER_SEC: u64 = 1_000_000_000;

/// A length of time. The nanoseconds may exceed a second, so compare by [`Duration::as_nanos`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Duration {
    /// Seconds.
    pub sec: u64,
    /// Nanoseconds, added to `sec`.
    pub nsec: u64,
}

impl Duration {
    /// The middleware's default, which is infinite.
    pub const UNSPECIFIED: Self = Self::new(0, 0);
    /// The longest duration.
    pub const INFINITE: Self = Self::new(9_223_372_036, 854_775_807);
    /// To be resolved from the peers.
    pub const BEST_AVAILABLE: Self = Self::new(9_223_372_036, 854_775_806);

    /// A duration from its two fields.
    pub const fn new(sec: u64, nsec: u64) -> Self {
        Self { sec, nsec }
    }

    /// The length in nanoseconds, saturating at that of [`Self::INFINITE`].
    pub fn as_nanos(self) -> u64 {
        let nanoseconds = self.sec.saturating_mul(NANOS_PER_SEC);
        nanoseconds.saturating_add(self.nsec).min(i64::MAX as u64)
    }

    /// Whether the duration equals [`Self::BEST_AVAILABLE`] in length.
    pub(crate) fn is_best_available(self) -> bool {
        self.as_nanos() == Self::BEST_AVAILABLE.as_nanos()
    }

    /// The nearest duration that DDS can represent: `sec` < 2^31, and `nsec` < 10^9.
    pub fn clamp_to_dds(self) -> Self {
        const MAX_SECONDS: u64 = i32::MAX as u64;
        match self.sec.saturating_add(self.nsec / NANOS_PER_SEC) {
            sec @ ..=MAX_SECONDS => Self::new(sec, self.nsec % NANOS_PER_SEC),
            _ => Self::new(MAX_SECONDS, NANOS_PER_SEC - 1),
        }
    }
}
