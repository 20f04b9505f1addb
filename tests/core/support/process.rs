//! Timeouts and environment variables for tests that share one process.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{env, panic, thread};

pub const TEST_TIMEOUT: Duration = Duration::from_secs(60);

/// Runs `test` on a new thread, and panics if it does not return within `TEST_TIMEOUT`.
pub fn run_with_timeout(test: impl FnOnce() + Send + 'static) {
    let (sender, receiver) = mpsc::channel::<()>();
    let thread = thread::spawn(move || {
        let _sender = sender;
        test();
    });
    assert_eq!(receiver.recv_timeout(TEST_TIMEOUT), Err(RecvTimeoutError::Disconnected));
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
}

/// Runs `operation` with `RMW_DDS_COMMON_PACING` set or unset, while no other test changes it.
pub fn with_pacing_variable<T>(value: Option<&str>, operation: impl FnOnce() -> T) -> T {
    const VARIABLE_NAME: &str = "RMW_DDS_COMMON_PACING";
    static ENVIRONMENT_LOCK: Mutex<()> = Mutex::new(());
    let _guard = ENVIRONMENT_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: the tests read the environment only through std, which locks it.
    match value {
        Some(value) => unsafe { env::set_var(VARIABLE_NAME, value) },
        None => unsafe { env::remove_var(VARIABLE_NAME) },
    }
    operation()
}
