//! Compares and formats GIDs, and clamps durations to the range of DDS.

use crate::ffi::support::arguments::require_non_null;
use crate::ffi::support::convert;
use crate::ffi::support::guard::run_without_cancellation_guard;
use crate::ffi::support::text::{rdc_text_t, write_text_result};
use crate::ffi::sys::*;
use crate::gid::GidDisplay;
use std::ffi::c_int;
use std::mem::MaybeUninit;

/// Compares two GIDs by their data. Their implementation identifiers are ignored.
///
/// \param left,right The GIDs.
/// \param[out] order -1, 0 or 1 as `left` sorts before, with or after `right`.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_gid_compare(
    left: Option<&rmw_gid_t>,
    right: Option<&rmw_gid_t>,
    order: Option<&mut MaybeUninit<c_int>>,
) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        let ordering = convert::to_gid(left, "left")?.cmp(convert::to_gid(right, "right")?);
        require_non_null(order, "order")?.write(ordering as c_int);
        Ok(())
    })
}

/// Formats a GID as dotted hexadecimal bytes, such as `1.f.a0`.
///
/// \param gid The GID.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_gid_to_text(
    gid: Option<&rmw_gid_t>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || Ok(GidDisplay(convert::to_gid(gid, "gid")?).to_bytes()))
}

/// Clamps a duration to the range of DDS.
///
/// \param time Any duration. Its nanoseconds may exceed a second.
/// \return The nearest one with at most INT32_MAX seconds, and under a second of nanoseconds.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_clamp_time_to_dds(time: rmw_time_t) -> rmw_time_t {
    convert::to_rmw_time(convert::to_duration(time).clamp_to_dds())
}
