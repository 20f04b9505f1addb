//! Coordination of timer threads with `fork()` and `exit()`, and signal masks.
//!
//! The C ABI registers the handlers here with `pthread_atfork` and `atexit`. They use no lock: a
//! fork may be waiting in the program's own handler, so no call of this library may wait for a fork.

use nix::sys::signal::{SigSet, SigmaskHow};
use nix::time::ClockId;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

/// The number of forks between the process that loaded the library and this one.
static FORK_DEPTH: AtomicUsize = AtomicUsize::new(0);
static ACTIVE_FORK_COUNT: AtomicUsize = AtomicUsize::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);
static TIMER_PERMIT_COUNT: AtomicUsize = AtomicUsize::new(0);
/// When the last deferred send ended, in microseconds of the monotonic clock.
static LAST_SEND_END_TIME: AtomicU64 = AtomicU64::new(0);

/// The thread that forks or exits may hold a lock that a send needs, so its wait is bounded.
const TIMER_PERMIT_TIMEOUT: Duration = Duration::from_secs(1);
/// After a send, DDS's threads and the RMW's listener process it. Meanwhile a child could inherit
/// their locks, and Fast DDS can crash if its static destructors run.
const POST_SEND_DELAY: Duration = Duration::from_millis(20);

/// Distinguishes the process that created an object from a forked child that has a copy of it.
#[derive(Clone, Copy)]
pub(crate) struct ForkGeneration(usize);

impl ForkGeneration {
    pub fn current() -> Self {
        Self(FORK_DEPTH.load(SeqCst))
    }

    pub fn is_current(self) -> bool {
        self.0 == Self::current().0
    }

    pub fn depth(self) -> usize {
        self.0
    }
}

/// Allows a timer thread to take locks, this library's or DDS's. While one exists, `fork()` does
/// not copy the process and `exit()` does not reach the destructors that tear down DDS.
pub(crate) struct TimerPermit(ForkGeneration);

impl TimerPermit {
    /// Fails during a fork, and once the process has begun to exit.
    pub fn try_acquire() -> Option<Self> {
        TIMER_PERMIT_COUNT.fetch_add(1, SeqCst);
        let permit = Self(ForkGeneration::current());
        can_run_timers().then_some(permit)
    }

    /// Releases the permit after a send, which delays `fork()` and `exit()` by `POST_SEND_DELAY`.
    pub fn release_after_send(self) {
        LAST_SEND_END_TIME.fetch_max(get_monotonic_time().as_micros() as u64, SeqCst);
    }
}

impl Drop for TimerPermit {
    fn drop(&mut self) {
        // If the publish callback forked, the child's count was reset.
        if self.0.is_current() {
            TIMER_PERMIT_COUNT.fetch_sub(1, SeqCst);
        }
    }
}

pub(crate) fn can_run_timers() -> bool {
    ACTIVE_FORK_COUNT.load(SeqCst) == 0 && !is_exiting()
}

pub(crate) fn is_exiting() -> bool {
    IS_EXITING.load(SeqCst)
}

fn get_monotonic_time() -> Duration {
    ClockId::CLOCK_MONOTONIC.now().map_or(Duration::ZERO, Duration::from)
}

fn wait_for_deferred_sends() {
    let deadline = Instant::now() + TIMER_PERMIT_TIMEOUT;
    while TIMER_PERMIT_COUNT.load(SeqCst) != 0 && Instant::now() < deadline {
        thread::sleep(Duration::from_micros(100));
    }
    let last_send_end_time = Duration::from_micros(LAST_SEND_END_TIME.load(SeqCst));
    thread::sleep((last_send_end_time + POST_SEND_DELAY).saturating_sub(get_monotonic_time()));
}

/// Runs in the parent before a fork. Waits for the deferred sends in progress.
pub fn prepare_fork() {
    ACTIVE_FORK_COUNT.fetch_add(1, SeqCst);
    wait_for_deferred_sends();
}

/// Runs in the parent after a fork.
pub extern "C" fn finish_fork_in_parent() {
    ACTIVE_FORK_COUNT.fetch_sub(1, SeqCst);
}

/// Runs in the child, which has none of the parent's other threads.
pub extern "C" fn finish_fork_in_child() {
    FORK_DEPTH.fetch_add(1, SeqCst);
    ACTIVE_FORK_COUNT.store(0, SeqCst);
    TIMER_PERMIT_COUNT.store(0, SeqCst);
    LAST_SEND_END_TIME.store(0, SeqCst);
}

/// Runs in `exit()`. No deferred send starts after it, and none is in progress when it returns.
pub fn prepare_exit() {
    IS_EXITING.store(true, SeqCst);
    wait_for_deferred_sends();
}

/// Runs `body` with `signals` blocked on this thread. A thread that it starts inherits the mask.
pub(crate) fn run_with_sigmask<T>(signals: SigSet, body: impl FnOnce() -> T) -> nix::Result<T> {
    let previous_mask = signals.thread_swap_mask(SigmaskHow::SIG_BLOCK)?;
    let result = body();
    previous_mask.thread_set_mask()?;
    Ok(result)
}
