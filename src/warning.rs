//! Warnings from calls that cannot return an error.
//!
//! They are written to stderr, because rcutils' logging takes rclcpp's global mutex and can
//! deadlock a discovery thread. A peer can trigger them at any rate, so they are rate-limited. A
//! warning is dropped if writing it would block.

use crate::process::run_with_sigmask;
use crate::sync::try_lock_mutex;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{SigSet, Signal, raise};
use std::os::fd::AsFd;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const WINDOW_DURATION: Duration = Duration::from_secs(10);
const LINES_PER_WINDOW: u64 = 10;

struct RateLimiter {
    window_start: Option<Instant>,
    warning_count: u64,
}

impl RateLimiter {
    const INITIAL_STATE: Self = Self { window_start: None, warning_count: 0 };

    /// Whether a line may be written now, and if so how many were dropped before it.
    fn try_acquire(&mut self, now: Instant) -> Option<u64> {
        let mut dropped_count = 0;
        if !self.window_start.is_some_and(|start_time| now - start_time < WINDOW_DURATION) {
            dropped_count = self.warning_count.saturating_sub(LINES_PER_WINDOW);
            *self = Self { window_start: Some(now), warning_count: 0 };
        }
        self.warning_count += 1;
        (self.warning_count <= LINES_PER_WINDOW).then_some(dropped_count)
    }
}

/// Writes one line, unless the rate limit is exceeded. Escape users' text first.
pub fn log_warning(message: &str) {
    static RATE_LIMITER: Mutex<RateLimiter> = Mutex::new(RateLimiter::INITIAL_STATE);
    // In a forked child, the thread that holds the lock may not exist.
    let Some(dropped_count) =
        try_lock_mutex(&RATE_LIMITER).and_then(|mut limiter| limiter.try_acquire(Instant::now()))
    else {
        return;
    };
    match dropped_count {
        0 => log_unthrottled_warning(message),
        _ => log_unthrottled_warning(&format!(
            "{message} ({dropped_count} earlier warnings not shown)"
        )),
    }
}

/// Writes one line that is exempt from the rate limit.
pub fn log_unthrottled_warning(message: &str) {
    // A writable pipe accepts PIPE_BUF bytes without blocking.
    let message = crate::text::truncate_middle(message, libc::PIPE_BUF - 64);
    // A failed write to stderr cannot be reported.
    let _ = write_line_if_ready(format!("[WARN] [rmw_dds_common]: {message}\n").as_bytes());
}

/// Writes to stderr, but neither waits for a full pipe nor receives SIGPIPE from a closed one.
fn write_line_if_ready(line: &[u8]) -> nix::Result<()> {
    let stderr = std::io::stderr();
    let mut poll_fds = [PollFd::new(stderr.as_fd(), PollFlags::POLLOUT)];
    poll(&mut poll_fds, PollTimeout::ZERO)?;
    if poll_fds[0].revents() != Some(PollFlags::POLLOUT) {
        return Ok(());
    }
    // The reader may still close the pipe before the write.
    let sigpipe = SigSet::from(Signal::SIGPIPE);
    run_with_sigmask(sigpipe, || match nix::unistd::write(&stderr, line) {
        // Consumes the pending signal. Raising it first ensures that `wait` returns.
        Err(Errno::EPIPE) => raise(Signal::SIGPIPE).and_then(|()| sigpipe.wait()).map(drop),
        result => result.map(drop),
    })?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rate_limiter_allows_ten_lines_per_window_and_counts_dropped_lines() {
        let (mut limiter, start_time) = (RateLimiter::INITIAL_STATE, Instant::now());
        assert_eq!((0..25).filter_map(|_| limiter.try_acquire(start_time)).count(), 10);
        assert_eq!(limiter.try_acquire(start_time + WINDOW_DURATION), Some(15));
        assert_eq!(limiter.try_acquire(start_time + WINDOW_DURATION), Some(0));
    }
}
