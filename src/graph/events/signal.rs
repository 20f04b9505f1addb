//! Wakes the threads that wait for a change.

use crate::sync::lock_mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct ChangeSignal {
    /// Avoids a system call per change while no thread waits. A waiter increments it, then polls;
    /// a change is made and then reads it. The lock on the changed state orders the two, so one of
    /// them observes the other.
    waiter_count: AtomicUsize,
    mutex: Mutex<()>,
    condition_variable: Condvar,
}

impl ChangeSignal {
    /// Call it after a change that was made under a lock which the waiters' `poll_state` takes.
    pub fn notify_if_waiting(&self) {
        if self.waiter_count.load(Relaxed) != 0 {
            self.notify_all();
        }
    }

    /// Call it after any other change, such as setting a flag.
    pub fn notify_all(&self) {
        drop(lock_mutex(&self.mutex));
        self.condition_variable.notify_all();
    }

    /// Calls `poll_state` after each change, until it returns a value or `timeout` expires.
    pub fn wait_until<T>(
        &self,
        timeout: Duration,
        mut poll_state: impl FnMut() -> Option<T>,
    ) -> Option<T> {
        let mut result = poll_state();
        if result.is_some() || timeout.is_zero() {
            return result;
        }
        let start_time = Instant::now();
        self.waiter_count.fetch_add(1, Relaxed);
        let mut guard = lock_mutex(&self.mutex);
        result = poll_state();
        while let (None, Some(remaining_time)) =
            (&result, timeout.checked_sub(start_time.elapsed()))
        {
            let wait_result = self.condition_variable.wait_timeout(guard, remaining_time);
            guard = wait_result.unwrap_or_else(PoisonError::into_inner).0;
            result = poll_state();
        }
        self.waiter_count.fetch_sub(1, Relaxed);
        result
    }
}
