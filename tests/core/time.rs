//! Durations at the limits of the ranges of rmw and DDS.

use rmw_dds_common_rs::time::Duration;

#[test]
fn clamp_carries_nanoseconds_and_saturates_at_31_bits_of_seconds() {
    let max_duration = (i32::MAX as u64, 999_999_999);
    for ((sec, nsec), expected) in [
        ((0, 0), (0, 0)),
        ((1, 999_999_999), (1, 999_999_999)),
        ((1, 2_000_000_005), (3, 5)),
        ((max_duration.0 - 1, 1_000_000_001), (max_duration.0, 1)),
        ((max_duration.0, 0), (max_duration.0, 0)),
        ((max_duration.0, 1_000_000_000), max_duration),
        ((max_duration.0 + 1, 0), max_duration),
        ((0, u64::MAX), max_duration),
        ((u64::MAX, u64::MAX), max_duration),
    ] {
        assert_eq!(Duration::new(sec, nsec).clamp_to_dds(), Duration::new(expected.0, expected.1));
    }
}

#[test]
fn total_nanoseconds_saturate_at_infinite() {
    assert_eq!(Duration::new(1, 2_000_000_001).as_nanos(), 3_000_000_001);
    for duration in [Duration::INFINITE, Duration::new(u64::MAX, 1), Duration::new(1, u64::MAX)] {
        assert_eq!(duration.as_nanos(), i64::MAX as u64);
    }
}
