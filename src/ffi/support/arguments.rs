//! Checks of the pointers that C passes.

use crate::limits::Limit;
use crate::{Error, Result};
use std::ffi::{CStr, c_char, c_void};

pub(crate) fn make_argument_error(argument_name: &str, reason: &str) -> Error {
    Error::InvalidArgument(format!("{argument_name} {reason}"))
}

pub(crate) fn require_non_null<T>(pointer: Option<T>, argument_name: &str) -> Result<T> {
    pointer.ok_or_else(|| make_argument_error(argument_name, "is null"))
}

/// A struct that owns memory once it is filled.
pub(crate) trait Output {
    fn is_zero(&self) -> bool;
}

/// Checks that `output` is zero-initialised, so that overwriting it leaks nothing.
pub(crate) fn require_zeroed<'a, T: Output>(
    output: Option<&'a mut T>,
    argument_name: &str,
) -> Result<&'a mut T> {
    let output = require_non_null(output, argument_name)?;
    match output.is_zero() {
        true => Ok(output),
        false => Err(make_argument_error(argument_name, "is not zero-initialised")),
    }
}

/// Borrows a C array. `limit` is checked first, so an excessive `item_count` reads no memory.
///
/// # Safety
/// Unless it is null, `items` points to `item_count` values that stay unchanged for `'a`.
pub(crate) unsafe fn borrow_array<'a, T>(
    items: *const T,
    item_count: usize,
    limit: &'static Limit,
    argument_name: &str,
) -> Result<&'a [T]> {
    limit.check(item_count)?;
    match (item_count, items.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(make_argument_error(argument_name, "is null")),
        // SAFETY: `items` is non-null, so it points to `item_count` values.
        (_, false) => Ok(unsafe { std::slice::from_raw_parts(items, item_count) }),
    }
}

/// Borrows a C string, unless it is null.
///
/// # Safety
/// Unless it is null, `string` ends in NUL and stays unchanged for `'a`.
pub(crate) unsafe fn borrow_c_string<'a>(string: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: `string` is non-null and NUL-terminated.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_bytes())
}

/// The `state` argument of a C callback. The header documents on which threads the callback runs.
#[derive(Clone, Copy)]
pub(crate) struct UserState(*mut c_void);

// SAFETY: Rust never reads through the pointer.
unsafe impl Send for UserState {}
// SAFETY: Rust never reads through the pointer.
unsafe impl Sync for UserState {}

impl UserState {
    pub(crate) fn new(state: *mut c_void) -> Self {
        Self(state)
    }

    pub(crate) fn as_ptr(self) -> *mut c_void {
        self.0
    }
}
