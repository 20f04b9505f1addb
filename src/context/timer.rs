//! The thread that sends deferred changes. It runs only while a change is pending.

use super::outgoing::{OutgoingAnnouncement, Transport};
use super::pacing::SendSequenceNumber;
use super::state::SharedState;
use crate::process::{self, TimerPermit};
use crate::sync::CallbackGuard;
use crate::warning;
use nix::sys::signal::SigSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Under `mlockall` the entire stack is resident, and the default is 2 MiB.
const STACK_SIZE: usize = 256 << 10;
/// How long the timer sleeps when an update or a fork is in progress.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Starts the thread with all signals blocked, since they belong to the program.
pub fn spawn_timer<const N: usize, T: Transport<N>>(
    shared_state: &Arc<SharedState<N, T>>,
) -> Option<JoinHandle<()>> {
    let stack_size = STACK_SIZE + shared_state.transport.prepare_timer()?;
    let shared_state = Arc::clone(shared_state);
    let builder = thread::Builder::new().name("rmw_dds_pacing".into()).stack_size(stack_size);
    let spawn_thread = || builder.spawn(move || run_timer(&shared_state));
    process::run_with_sigmask(SigSet::all(), spawn_thread).ok()?.ok()
}

enum TimerAction<'a> {
    Sleep(Duration),
    Send(SendSequenceNumber, CallbackGuard<'a, ()>, TimerPermit),
    Warn(String),
    Stop,
}

/// The result of a send that the pacer has not recorded yet.
type UnrecordedSend = Option<(SendSequenceNumber, Result<(), String>)>;

fn run_timer<const N: usize, T: Transport<N>>(shared_state: &SharedState<N, T>) {
    let (mut announcement, mut unrecorded_send) = (OutgoingAnnouncement::default(), None);
    // `close` joins this thread and must not wait for a fork, so stopping needs no permit.
    while !shared_state.is_timer_cancelled.load(Relaxed) && !process::is_exiting() {
        match select_action(shared_state, &mut announcement, &mut unrecorded_send) {
            TimerAction::Sleep(duration) => thread::park_timeout(duration),
            TimerAction::Send(sequence_number, send_guard, permit) => {
                let result = shared_state.transport.publish_deferred(announcement.nodes());
                unrecorded_send = Some((sequence_number, result));
                drop(send_guard);
                permit.release_after_send();
            }
            TimerAction::Warn(cause) => warning::log_warning(&format!(
                "failed to publish the participant's announcement ({cause}); retrying"
            )),
            TimerAction::Stop => return,
        }
    }
}

fn select_action<'a, const N: usize, T: Transport<N>>(
    shared_state: &'a SharedState<N, T>,
    announcement: &mut OutgoingAnnouncement<N>,
    unrecorded_send: &mut UnrecordedSend,
) -> TimerAction<'a> {
    let Some(permit) = TimerPermit::try_acquire() else {
        return TimerAction::Sleep(POLL_INTERVAL);
    };
    // Blocking here would delay a fork for as long as an update's callbacks take.
    let Some(mut state) = shared_state.send_state.try_lock() else {
        return TimerAction::Sleep(POLL_INTERVAL);
    };
    match unrecorded_send.take() {
        Some((sequence_number, Ok(()))) => state.pacer.record_success(sequence_number),
        Some((sequence_number, Err(cause))) if state.pacer.record_failure(sequence_number) => {
            return TimerAction::Warn(cause);
        }
        _ => {}
    }
    if let Some(deadline) = state.pacer.get_deadline() {
        let now = Instant::now();
        if now < deadline {
            return TimerAction::Sleep(deadline - now);
        }
        // The RMW may have destroyed its publisher if the participant is removed or has no node.
        if announcement.copy_from(&shared_state.graph, &shared_state.participant).is_ok()
            && !announcement.nodes().is_empty()
            && let Ok(send_guard) = shared_state.deferred_send_mutex.lock()
        {
            return TimerAction::Send(state.pacer.begin_send(now), send_guard, permit);
        }
    }
    state.pacer.cancel_pending();
    state.is_timer_running = false;
    TimerAction::Stop
}
