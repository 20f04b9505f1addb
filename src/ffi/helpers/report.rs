//! Reports errors that the caller cannot return.

use crate::ffi::support::error_state;
use crate::ffi::support::guard::run_guarded;
use crate::ffi::support::text::rdc_string_t;
use crate::ffi::sys::*;
use crate::{text, warning};

/// Writes this thread's error message to stderr, and resets the error state. With no error set it
/// writes nothing.
///
/// It is for discovery threads, where rcutils' logging can deadlock. A process writes at most ten
/// lines in ten seconds, and a line is dropped if writing it would block.
///
/// \param call The name of the failed operation. It is written before the message.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_report_error(call: rdc_string_t<'_>) -> rmw_ret_t {
    run_guarded(|| {
        let message = error_state::take_message();
        let call = text::format_excerpt(call.to_bytes("call")?);
        if let Some(message) = message {
            warning::log_warning(&format!("{call}: {message}"));
        }
        Ok(())
    })
}
