//! The policy that decides when a participant's announcement is sent.
//!
//! Every announcement lists every endpoint, so a container that sends one for each new
//! endpoint sends data that grows with the square of its size. But programs rely on stock's order,
//! in which an announcement precedes the reply to the service call that caused it. So only the
//! endpoint changes of a long burst in a large participant are merged.
//!
//! This module reads no clock: the caller passes `now`.

use crate::text::format_excerpt;
use crate::warning;
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, Instant};

/// A participant with at most this many endpoints (about ten nodes) never defers a change.
pub const MAX_UNPACED_ENDPOINTS: usize = 256;
/// The number of consecutive endpoint changes (about ten nodes) that are sent immediately.
pub const MAX_CREDIT: u32 = 180;
/// A burst ends after this long without a change. Shorter gaps occur when its thread is preempted.
pub const BURST_END_TIMEOUT: Duration = Duration::from_millis(30);
/// The idle time after a burst restores one credit for each multiple of this duration.
pub const CREDIT_INTERVAL: Duration = Duration::from_millis(15);
/// Deferred changes are sent once no change has occurred for this long. If the burst then
/// continues, that send was premature, and the timeout doubles for the rest of the burst.
pub const INITIAL_IDLE_TIMEOUT: Duration = Duration::from_millis(3);
const MAX_IDLE_TIMEOUT_EXPONENT: u32 = 3;
/// Deferred changes are sent at most this long after the previous send.
pub const MAX_SEND_INTERVAL: Duration = Duration::from_millis(80);
/// How many times the retry interval doubles while deferred sends fail.
const MAX_BACKOFF_EXPONENT: u32 = 4;

const PACING_VARIABLE: &str = "RMW_DDS_COMMON_PACING";
/// These RMWs accept a publish from another thread. Connext's logs through rcutils when a publish
/// fails, which could deadlock with a thread that creates a publisher.
const RMWS_PACED_BY_DEFAULT: [&[u8]; 3] =
    [b"rmw_fastrtps_cpp", b"rmw_fastrtps_dynamic_cpp", b"rmw_cyclonedds_cpp"];

/// The source of a request for pacing.
#[derive(Clone, Copy, Debug)]
pub enum PacingRequest<'a> {
    /// An RMW that enables pacing itself.
    Explicit,
    /// An RMW that was written for stock, by its implementation identifier.
    Rmw(&'a [u8]),
}

impl PacingRequest<'_> {
    /// Whether the request enables pacing, given `RMW_DDS_COMMON_PACING`.
    pub fn is_granted(self) -> bool {
        let setting = std::env::var_os(PACING_VARIABLE).unwrap_or_default();
        match setting.as_bytes() {
            b"on" => return true,
            b"off" => return false,
            b"" => {}
            invalid_value => warning::log_warning(&format!(
                "{PACING_VARIABLE} is '{}'; expected 'on' or 'off'; using the default",
                format_excerpt(invalid_value)
            )),
        }
        match self {
            Self::Explicit => true,
            Self::Rmw(identifier) => RMWS_PACED_BY_DEFAULT.contains(&identifier),
        }
    }
}

/// The scheduling of a thread that makes a change. A timer thread inherits it from its creator.
#[derive(Clone, Copy, Debug)]
pub struct ThreadScheduling {
    /// The result of `sched_getscheduler`.
    pub policy: i32,
    /// The number of CPUs in the thread's affinity mask, or 0 if that is unknown.
    pub cpu_count: usize,
}

impl ThreadScheduling {
    /// Whether this thread may defer a send to a timer thread. One that is real-time, or pinned to
    /// one CPU and able to become real-time, could starve the timer by spinning.
    pub fn allows_deferral(self) -> bool {
        let policy = self.policy & !libc::SCHED_RESET_ON_FORK;
        matches!(policy, libc::SCHED_OTHER | libc::SCHED_BATCH) && self.cpu_count > 1
    }
}

/// The properties of a change that affect pacing.
#[derive(Clone, Copy, Debug)]
pub enum ChangeKind {
    /// A node was added or removed.
    Node,
    /// A publisher, subscription, client or service was added or removed.
    Endpoint {
        /// The number of endpoints that the participant has after the change.
        endpoint_count: usize,
    },
}

/// Identifies the deferred changes that one send includes.
#[derive(Clone, Copy, Debug)]
pub struct SendSequenceNumber(u64);

/// The pacing state of one participant.
#[derive(Debug, Default)]
pub struct Pacer {
    last_change_time: Option<Instant>,
    last_send_time: Option<Instant>,
    /// At most `MAX_CREDIT`.
    used_credit: u32,
    idle_timeout_exponent: u32,
    /// How many changes were deferred, and how many of those were since sent or cancelled.
    deferred_count: u64,
    completed_count: u64,
    consecutive_failure_count: u32,
}

impl Pacer {
    /// Records a change at `now`, and returns whether it may be deferred.
    ///
    /// A node's change is never deferred, so nothing is pending once the last node is removed. No
    /// change is deferred while sends fail, so that its caller receives the error.
    pub fn record_change(&mut self, now: Instant, change_kind: ChangeKind) -> bool {
        let idle_time = self.last_change_time.map_or(Duration::ZERO, |time| now - time);
        if idle_time >= BURST_END_TIMEOUT {
            let restored_credit = idle_time.as_nanos() / CREDIT_INTERVAL.as_nanos();
            self.used_credit -= restored_credit.min(self.used_credit.into()) as u32;
            self.idle_timeout_exponent = 0;
        } else if self.last_send_time > self.last_change_time {
            self.idle_timeout_exponent =
                MAX_IDLE_TIMEOUT_EXPONENT.min(self.idle_timeout_exponent + 1);
        }
        self.last_change_time = Some(now);

        let ChangeKind::Endpoint { endpoint_count } = change_kind else {
            return false;
        };
        if self.used_credit < MAX_CREDIT {
            self.used_credit += 1;
            return false;
        }
        endpoint_count > MAX_UNPACED_ENDPOINTS
            && self.consecutive_failure_count == 0
            && self.last_send_time.is_some_and(|time| now - time < MAX_SEND_INTERVAL)
    }

    /// Records that the last change was deferred.
    pub fn defer_change(&mut self) {
        self.deferred_count += 1;
    }

    /// When the deferred changes must be sent, if there are any.
    pub fn get_deadline(&self) -> Option<Instant> {
        if self.completed_count == self.deferred_count {
            return None;
        }
        let backoff_factor = 1 << self.consecutive_failure_count.min(MAX_BACKOFF_EXPONENT);
        let interval_deadline = self.last_send_time? + MAX_SEND_INTERVAL * backoff_factor;
        let idle_timeout = INITIAL_IDLE_TIMEOUT * (1 << self.idle_timeout_exponent);
        match self.consecutive_failure_count {
            0 => Some(interval_deadline.min(self.last_change_time? + idle_timeout)),
            _ => Some(interval_deadline),
        }
    }

    /// Records that a send of the current announcement begins at `now`.
    pub fn begin_send(&mut self, now: Instant) -> SendSequenceNumber {
        self.last_send_time = Some(now);
        SendSequenceNumber(self.deferred_count)
    }

    /// Records that the thread that made the last change was publishing until `now`. This excludes
    /// publish time from the idle interval, so a slow writer does not end the burst.
    pub(super) fn exclude_publish_time(&mut self, now: Instant) {
        (self.last_change_time, self.last_send_time) = (Some(now), Some(now));
    }

    /// Records that a send succeeded. Changes that were deferred while it ran stay pending.
    pub fn record_success(&mut self, sequence_number: SendSequenceNumber) {
        self.completed_count = self.completed_count.max(sequence_number.0);
        self.consecutive_failure_count = 0;
    }

    /// Records that a deferred send failed, and returns whether it is the first consecutive failure.
    pub fn record_failure(&mut self, sequence_number: SendSequenceNumber) -> bool {
        let is_pending = self.completed_count < sequence_number.0;
        self.consecutive_failure_count =
            self.consecutive_failure_count.saturating_add(is_pending.into());
        is_pending && self.consecutive_failure_count == 1
    }

    /// Discards the deferred changes.
    pub fn cancel_pending(&mut self) {
        self.record_success(SendSequenceNumber(self.deferred_count));
    }
}
