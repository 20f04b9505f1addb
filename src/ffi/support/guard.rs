//! Converts the errors and panics of every C function to a return code and rcutils' error state.

use super::arguments::require_non_null;
use super::error_state;
use super::process::CancellationGuard;
use crate::ffi::sys::*;
use crate::{Error, Result, text};
use std::any::Any;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};

/// An enclave lacks a required file. A file that exists but is unusable is RMW_RET_ERROR.
pub const RDC_RET_FILE_ABSENT: rmw_ret_t = 1001;
/// A callback of a context returns this to stop an update with no rollback and no error message.
pub const RDC_RET_INTERRUPTED: rmw_ret_t = 1002;
/// A call names a participant that is not visible in the cache.
pub const RDC_RET_UNKNOWN_PARTICIPANT: rmw_ret_t = 1003;
/// The cache or watch that a thread waited on was finalised.
pub const RDC_RET_FINALIZED: rmw_ret_t = 1004;

/// Runs the body of a C function.
#[track_caller]
pub(crate) fn run_guarded(body: impl FnOnce() -> Result<()>) -> rmw_ret_t {
    run_guarded_with_code(|| body().map(|()| RMW_RET_OK))
}

/// Runs a `body` with an outcome, such as a timeout, that is neither success nor an error.
#[track_caller]
pub(crate) fn run_guarded_with_code(body: impl FnOnce() -> Result<rmw_ret_t>) -> rmw_ret_t {
    let _cancellation_guard = CancellationGuard::new();
    catch_panic(body)
}

/// For a `body` that runs no allocator or demangler and reads no file. The change callback and the
/// warning about an announcement may run under it, because each defers cancellation itself.
#[track_caller]
pub(crate) fn run_without_cancellation_guard(body: impl FnOnce() -> Result<()>) -> rmw_ret_t {
    catch_panic(|| body().map(|()| RMW_RET_OK))
}

/// Drops the contents of `output`, and zeroes it.
#[track_caller]
pub(crate) fn finalize_output<T: Default>(
    output: Option<&mut T>,
    argument_name: &str,
) -> rmw_ret_t {
    run_guarded(|| require_non_null(output, argument_name).map(|output| *output = T::default()))
}

/// [`run_guarded_with_code`] for a body that reaches no cancellation point.
#[track_caller]
pub(crate) fn catch_panic(body: impl FnOnce() -> Result<rmw_ret_t>) -> rmw_ret_t {
    let location = Location::caller();
    catch_unwind(AssertUnwindSafe(|| body().unwrap_or_else(|error| report_error(error, location))))
        .unwrap_or_else(|payload| report_panic(payload, location))
}

#[cold]
fn report_error(error: Error, location: &Location<'_>) -> rmw_ret_t {
    let code = match error {
        Error::Interrupted => return RDC_RET_INTERRUPTED,
        // The callback's own message is more specific.
        Error::PublishFailed if error_state::is_set() => return RMW_RET_ERROR,
        Error::InvalidArgument(_) | Error::LimitExceeded(_) => RMW_RET_INVALID_ARGUMENT,
        Error::UnknownNode(_) => RMW_RET_NODE_NAME_NON_EXISTENT,
        Error::UnknownParticipant(_) => RDC_RET_UNKNOWN_PARTICIPANT,
        Error::Finalized => RDC_RET_FINALIZED,
        Error::OutOfMemory => RMW_RET_BAD_ALLOC,
        Error::FileAbsent(_) => RDC_RET_FILE_ABSENT,
        Error::IncorrectImplementation(_) => RMW_RET_INCORRECT_RMW_IMPLEMENTATION,
        _ => RMW_RET_ERROR,
    };
    error_state::set_message(&error.to_string(), location);
    code
}

#[cold]
fn report_panic(payload: Box<dyn Any + Send>, location: &Location<'_>) -> rmw_ret_t {
    let string_payload = payload.downcast_ref::<String>().map(String::as_str);
    let reason = string_payload.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let reason = text::format_excerpt(reason.as_bytes());
    error_state::set_message(&format!("internal error (panic): {reason}"), location);
    RMW_RET_ERROR
}
