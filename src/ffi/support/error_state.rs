//! This thread's error message in rcutils.

use super::process;
use crate::ffi::sys::*;
use crate::text;
use std::ffi::{CStr, CString};
use std::panic::Location;

/// rcutils truncates a longer message at its end, where the cause is, and warns on stderr.
const MAX_MESSAGE_BYTES: usize = 740;

/// rcutils needs 7 kB of stack to set a message, and lazy symbol binding needs more.
const MIN_STACK_BYTES: usize = 14 << 10;

pub fn is_set() -> bool {
    // SAFETY: it has no precondition.
    unsafe { rcutils_error_is_set() }
}

fn reset_state() {
    // SAFETY: it has no precondition.
    unsafe { rcutils_reset_error() }
}

/// Replaces the message. rcutils would report the overwritten one on stderr, which can block.
/// Sets no message if less than [`MIN_STACK_BYTES`] of stack remains.
pub fn set_message(message: &str, location: &Location<'_>) {
    let message =
        CString::new(text::truncate_middle(message, MAX_MESSAGE_BYTES)).unwrap_or_default();
    let file = location.file_as_c_str();
    if is_set() {
        reset_state();
    }
    if process::get_remaining_stack_size().is_some_and(|size| size < MIN_STACK_BYTES) {
        return;
    }
    // SAFETY: both strings end in NUL, and rcutils copies them.
    unsafe { rcutils_set_error_state(message.as_ptr(), file.as_ptr(), location.line() as usize) }
}

fn take_state() -> Option<Box<rcutils_error_state_t>> {
    // SAFETY: the state is this thread's own, and it is copied immediately.
    let state = is_set().then(|| Box::new(unsafe { *rcutils_get_error_state() }))?;
    reset_state();
    Some(state)
}

/// Takes the message, if one is set, as one line that is safe to print.
pub fn take_message() -> Option<String> {
    let state = take_state()?;
    // SAFETY: rcutils ended the message in NUL.
    let message = unsafe { CStr::from_ptr(state.message.as_ptr()) };
    Some(message.to_string_lossy().replace(text::needs_escaping, " "))
}

/// Runs `operation`, which may set the error state, and restores the previous state.
pub fn run_preserving_error<T>(operation: impl FnOnce() -> T) -> T {
    let previous_state = take_state();
    let result = operation();
    take_state();
    if let Some(state) = previous_state {
        // SAFETY: rcutils ended both strings in NUL.
        unsafe {
            rcutils_set_error_state(
                state.message.as_ptr(),
                state.file.as_ptr(),
                state.line_number as usize,
            )
        }
    }
    result
}
