//! Signals, file descriptors and process exit.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// `timeout` sends its signal twice: to its child, and to its process group.
const SIGNAL_REPEAT_INTERVAL: Duration = Duration::from_secs(1);

static START_TIME: LazyLock<Instant> = LazyLock::new(Instant::now);
/// The milliseconds from [`START_TIME`] to the first stop signal, plus 1. Zero before that signal.
static STOP_TIME_MS: AtomicU64 = AtomicU64::new(0);

/// Makes SIGINT and SIGTERM request a stop, so that the hidden node can leave its domain first.
/// A later signal terminates the process, unless it follows within [`SIGNAL_REPEAT_INTERVAL`].
pub fn install_stop_handlers() {
    extern "C" fn handle_signal(signal: libc::c_int) {
        let elapsed_ms = START_TIME.elapsed().as_millis() as u64 + 1;
        if let Err(first_signal_ms) = STOP_TIME_MS.compare_exchange(0, elapsed_ms, Relaxed, Relaxed)
            && Duration::from_millis(elapsed_ms.saturating_sub(first_signal_ms))
                > SIGNAL_REPEAT_INTERVAL
        {
            // SAFETY: both functions are async-signal-safe.
            unsafe {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
        }
    }
    LazyLock::force(&START_TIME);
    // SAFETY: zero is a valid sigaction, and the handler is async-signal-safe.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handle_signal as extern "C" fn(libc::c_int) as libc::sighandler_t;
        for signal in [libc::SIGINT, libc::SIGTERM] {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

pub fn is_stop_requested() -> bool {
    STOP_TIME_MS.load(Relaxed) != 0
}

pub fn is_root() -> bool {
    // SAFETY: the call has no precondition.
    unsafe { libc::geteuid() == 0 }
}

/// Sets an environment variable. Call it only while the process is single-threaded.
pub fn set_environment_variable(name: &str, value: impl AsRef<std::ffi::OsStr>) {
    // SAFETY: no other thread can read the environment yet.
    unsafe { std::env::set_var(name, value) };
}

/// Whether the read end of the pipe `file` is closed. Unlike a write, this needs no data.
pub fn is_closed(file: &File) -> bool {
    let mut poll_entry = libc::pollfd { fd: file.as_raw_fd(), events: 0, revents: 0 };
    // SAFETY: the pointer is to one valid entry.
    unsafe { libc::poll(&mut poll_entry, 1, 0) > 0 }
}

/// Redirects the middleware's stdout to stderr. If it calls `exit(1)`, as rcl does for an unknown
/// RMW, replaces that status, which would indicate a fault in the graph.
pub fn isolate_middleware() {
    extern "C" fn handle_exit() {
        crate::output::print_warning("the middleware called exit() before the graph was read");
        exit(crate::EXIT_STATUS_ERROR);
    }
    // SAFETY: neither call accesses Rust memory. `Output` writes to a duplicate of stdout.
    unsafe {
        libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO);
        libc::atexit(handle_exit);
    }
}

/// Terminates the process without exit handlers, which DDS's threads could race with.
pub fn exit(status: i32) -> ! {
    // SAFETY: flushing C's streams and terminating the process are allowed at any time.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(status)
    }
}
