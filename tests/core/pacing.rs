//! The pacing policy, on a simulated clock.

use crate::arbitrary::check_property;
use crate::support::with_pacing_variable;
use proptest::collection::vec;
use proptest::prelude::*;
use rmw_dds_common_rs::context::pacing::{ChangeKind, Pacer, PacingRequest, ThreadScheduling};
use std::time::{Duration, Instant};

/// An endpoint change in a large participant.
const ENDPOINT_CHANGE: ChangeKind = ChangeKind::Endpoint { endpoint_count: 2500 };

/// Simulates a context and its timer. Times are milliseconds since the start.
struct Simulation {
    pacer: Pacer,
    start_time: Instant,
    current_time_ms: u64,
    /// The delay between a deadline and the timer's send.
    timer_latency_ms: u64,
    /// Sends fail before this time.
    failure_end_ms: u64,
    send_times: Vec<u64>,
    warning_count: usize,
}

impl Simulation {
    /// Starts with a participant that has used all of its credit at time 0.
    fn without_credit() -> Self {
        let mut simulation = Self {
            pacer: Pacer::default(),
            start_time: Instant::now(),
            current_time_ms: 0,
            timer_latency_ms: 0,
            failure_end_ms: 0,
            send_times: Vec::new(),
            warning_count: 0,
        };
        assert!((0..180).all(|_| simulation.apply_change(0, ENDPOINT_CHANGE)));
        simulation.send_times.clear();
        simulation
    }

    /// Starts with a change that is deferred until 3 ms.
    fn with_pending_change(failure_end_ms: u64) -> Self {
        let mut simulation = Self::without_credit();
        assert!(!simulation.apply_change(0, ENDPOINT_CHANGE));
        Self { failure_end_ms, ..simulation }
    }

    fn get_instant(&self) -> Instant {
        self.start_time + Duration::from_millis(self.current_time_ms)
    }

    fn send_announcement(&mut self, is_deferred: bool) {
        let sequence_number = self.pacer.begin_send(self.get_instant());
        self.send_times.push(self.current_time_ms);
        if self.current_time_ms >= self.failure_end_ms {
            self.pacer.record_success(sequence_number);
        } else if is_deferred {
            self.warning_count += usize::from(self.pacer.record_failure(sequence_number));
        }
    }

    fn advance_clock(&mut self, time_ms: u64) {
        while let Some(deadline) = self.pacer.get_deadline() {
            let wake_time_ms =
                (deadline - self.start_time).as_millis() as u64 + self.timer_latency_ms;
            if wake_time_ms > time_ms {
                break;
            }
            self.current_time_ms = wake_time_ms.max(self.current_time_ms);
            self.send_announcement(true);
        }
        self.current_time_ms = time_ms;
    }

    /// Returns whether the change was sent immediately.
    fn apply_change(&mut self, time_ms: u64, change: ChangeKind) -> bool {
        self.advance_clock(time_ms);
        let is_deferred = self.pacer.record_change(self.get_instant(), change);
        match is_deferred {
            true => self.pacer.defer_change(),
            false => self.send_announcement(false),
        }
        !is_deferred
    }

    fn count_immediate_changes(&mut self, time_ms: u64) -> usize {
        (0..).take_while(|_| self.apply_change(time_ms, ENDPOINT_CHANGE)).count()
    }
}

/// Generates changes, each with the interval that precedes it.
fn generate_changes() -> impl Strategy<Value = Vec<(u64, ChangeKind)>> {
    let interval = prop_oneof![40 => 0..4u64, 4 => 0..60u64, 1 => 0..300u64];
    let change = prop_oneof![
        20 => Just(ENDPOINT_CHANGE),
        1 => Just(ChangeKind::Node),
        1 => (250..260usize).prop_map(|endpoint_count| ChangeKind::Endpoint { endpoint_count }),
    ];
    vec((interval, change), 1..400)
}

#[test]
fn every_change_is_sent_within_100_ms_with_up_to_20_ms_of_timer_latency() {
    check_property((generate_changes(), 0..=20u64), |(changes, timer_latency_ms)| {
        let mut simulation = Simulation { timer_latency_ms, ..Simulation::without_credit() };
        // The time of each change, and the index of the first send that includes it.
        let mut history = Vec::new();
        for (interval, change) in changes {
            let is_sent = simulation.apply_change(simulation.current_time_ms + interval, change);
            history.push((
                simulation.current_time_ms,
                simulation.send_times.len() - usize::from(is_sent),
            ));
        }
        simulation.advance_clock(simulation.current_time_ms + 10_000);
        assert!(
            history.iter().all(|&(time_ms, index)| simulation.send_times[index] - time_ms <= 100)
        );
        assert_eq!(simulation.send_times.len(), history[history.len() - 1].1 + 1);
    });
}

#[test]
fn nodes_and_participants_with_up_to_256_endpoints_are_sent_immediately() {
    check_property(generate_changes(), |changes| {
        let mut simulation = Simulation::without_credit();
        for (interval, change) in changes {
            let is_sent = simulation.apply_change(simulation.current_time_ms + interval, change);
            assert!(is_sent || matches!(change, ChangeKind::Endpoint { endpoint_count: 257.. }));
            assert_eq!(simulation.pacer.get_deadline().is_none(), is_sent);
        }
    });
    let change = ChangeKind::Endpoint { endpoint_count: 257 };
    assert!(!Simulation::without_credit().apply_change(0, change));
}

#[test]
fn idle_time_of_30_ms_or_more_restores_one_credit_per_15_ms_up_to_180() {
    for (idle_time_ms, expected_count) in [(0, 0), (29, 0), (30, 2), (200, 13), (60_000, 180)] {
        assert_eq!(
            Simulation::without_credit().count_immediate_changes(idle_time_ms),
            expected_count
        );
    }
}

#[test]
fn a_continuous_burst_is_sent_every_80_ms_and_3_ms_after_it_ends() {
    let mut simulation = Simulation::without_credit();
    (0..=50).for_each(|time_ms| assert!(!simulation.apply_change(time_ms, ENDPOINT_CHANGE)));
    simulation.advance_clock(60);
    assert_eq!(simulation.send_times, [53]);

    let mut simulation = Simulation::without_credit();
    (0..400).for_each(|time_ms| _ = simulation.apply_change(time_ms, ENDPOINT_CHANGE));
    simulation.advance_clock(10_000);
    assert_eq!(simulation.send_times, [80, 160, 240, 320, 400]);
}

#[test]
fn the_idle_timeout_doubles_up_to_24_ms_while_the_burst_continues() {
    let mut simulation = Simulation::without_credit();
    // The last three changes are a new burst, with two credits.
    for time_ms in [0, 25, 50, 75, 100, 130, 130, 130] {
        simulation.apply_change(time_ms, ENDPOINT_CHANGE);
    }
    simulation.advance_clock(10_000);
    assert_eq!(simulation.send_times, [3, 31, 62, 99, 124, 130, 130, 133]);
}

#[test]
fn a_failed_send_is_retried_with_exponential_backoff_and_one_warning() {
    let mut simulation = Simulation::with_pending_change(4000);
    simulation.advance_clock(60_000);
    let delays = Vec::from_iter(simulation.send_times.windows(2).map(|pair| pair[1] - pair[0]));
    assert_eq!(delays, [160, 320, 640, 1280, 1280, 1280]);
    assert_eq!((simulation.warning_count, simulation.pacer.get_deadline()), (1, None));

    // The backoff restarts for the next failure.
    simulation.count_immediate_changes(60_000);
    (simulation.failure_end_ms, simulation.send_times) = (60_100, Vec::new());
    simulation.advance_clock(70_000);
    assert_eq!((simulation.send_times, simulation.warning_count), (vec![60_003, 60_163], 2));
}

#[test]
fn while_sends_fail_each_change_is_sent_immediately_until_one_succeeds() {
    let mut simulation = Simulation::with_pending_change(10);
    assert!(
        simulation.apply_change(4, ENDPOINT_CHANGE) && simulation.apply_change(5, ENDPOINT_CHANGE)
    );
    assert!(simulation.pacer.get_deadline().is_some());
    assert!(simulation.apply_change(10, ENDPOINT_CHANGE));
    assert_eq!(simulation.pacer.get_deadline(), None);
    assert!(!simulation.apply_change(11, ENDPOINT_CHANGE));
}

#[test]
fn a_change_during_a_send_remains_pending() {
    let mut simulation = Simulation::with_pending_change(0);
    let sequence_number = simulation.pacer.begin_send(simulation.get_instant());
    assert!(!simulation.apply_change(0, ENDPOINT_CHANGE));
    simulation.pacer.record_success(sequence_number);
    simulation.advance_clock(10_000);
    assert_eq!(simulation.send_times, [3]);
}

#[test]
fn the_failure_of_a_superseded_or_cancelled_send_is_ignored() {
    let supersede_send: fn(&mut Simulation) =
        |simulation| assert!(simulation.apply_change(1, ChangeKind::Node));
    for end_pending_send in [supersede_send, |simulation| simulation.pacer.cancel_pending()] {
        let mut simulation = Simulation::with_pending_change(0);
        let sequence_number = simulation.pacer.begin_send(simulation.get_instant());
        end_pending_send(&mut simulation);
        assert!(!simulation.pacer.record_failure(sequence_number));
        assert_eq!(simulation.pacer.get_deadline(), None);
        assert!(!simulation.apply_change(2, ENDPOINT_CHANGE));
    }
}

#[test]
fn only_a_time_shared_thread_with_several_cpus_defers() {
    use libc::{SCHED_BATCH, SCHED_DEADLINE, SCHED_FIFO, SCHED_IDLE, SCHED_OTHER, SCHED_RR};
    for policy in [SCHED_OTHER, SCHED_BATCH, SCHED_IDLE, SCHED_FIFO, SCHED_RR, SCHED_DEADLINE] {
        for (flags, cpu_count) in [(0, 0), (0, 1), (0, 2), (libc::SCHED_RESET_ON_FORK, 2)] {
            let scheduling = ThreadScheduling { policy: policy | flags, cpu_count };
            let expected = [SCHED_OTHER, SCHED_BATCH].contains(&policy) && cpu_count == 2;
            assert_eq!(scheduling.allows_deferral(), expected, "{scheduling:?}");
        }
    }
}

#[test]
fn fast_dds_and_cyclone_are_paced_unless_the_environment_overrides_it() {
    let requests = [
        PacingRequest::Explicit,
        PacingRequest::Rmw(b"rmw_fastrtps_cpp"),
        PacingRequest::Rmw(b"rmw_fastrtps_dynamic_cpp"),
        PacingRequest::Rmw(b"rmw_cyclonedds_cpp"),
        PacingRequest::Rmw(b"rmw_connextdds"),
        PacingRequest::Rmw(b"rmw_fastrtps_cpp2"),
        PacingRequest::Rmw(b""),
    ];
    let default_results = [true, true, true, true, false, false, false];
    for (setting, expected) in [
        (None, default_results),
        (Some(""), default_results),
        (Some("sometimes"), default_results),
        (Some("on"), [true; 7]),
        (Some("off"), [false; 7]),
    ] {
        let actual = with_pacing_variable(setting, || requests.map(PacingRequest::is_granted));
        assert_eq!(actual, expected, "{setting:?}");
    }
}
