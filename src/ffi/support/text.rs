//! Borrowed input strings and owned output strings.

use super::allocator::{Allocator, free_memory};
use super::arguments::{Output, borrow_array, borrow_c_string, require_zeroed};
use super::guard::{finalize_output, run_guarded};
use crate::Result;
use crate::ffi::sys::*;
use crate::limits::{self, Limit};
use std::ffi::c_char;
use std::marker::PhantomData;

/// Borrowed bytes, such as a name. They need not be UTF-8, nor end in NUL. `{NULL, 0}` is empty.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rdc_string_t<'a> {
    data: *const c_char,
    size: usize,
    lifetime: PhantomData<&'a [u8]>,
}

impl<'a> rdc_string_t<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let data = if bytes.is_empty() { &0 } else { bytes.as_ptr() };
        Self { data: data.cast(), size: bytes.len(), lifetime: PhantomData }
    }

    pub(crate) fn to_bytes(self, argument_name: &str) -> Result<&'a [u8]> {
        self.to_bytes_with_limit(limits::NAME, argument_name)
    }

    pub(crate) fn to_bytes_with_limit(
        self,
        limit: &'static Limit,
        argument_name: &str,
    ) -> Result<&'a [u8]> {
        // SAFETY: the string was made from a slice, or by C, whose bytes are valid for the call.
        unsafe { borrow_array(self.data.cast(), self.size, limit, argument_name) }
    }
}

/// Makes an rdc_string_t from a C string, with no copy.
///
/// \param string Ends in NUL. It must stay unchanged for as long as the result is used.
/// \return Its bytes without the NUL. For null, a string that every function rejects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_str(string: *const c_char) -> rdc_string_t<'static> {
    // SAFETY: `string` is null or NUL-terminated.
    let bytes = unsafe { borrow_c_string(string) };
    // Null with a size of zero would read as empty.
    let size = bytes.map_or(1, <[u8]>::len);
    rdc_string_t { data: string, size, lifetime: PhantomData }
}

/// Bytes that the caller owns until rdc_text_fini. A NUL follows them, which `size` excludes.
#[repr(C)]
#[derive(Default)]
pub struct rdc_text_t {
    data: *mut c_char,
    size: usize,
    allocator: rcutils_allocator_t,
}

impl rdc_text_t {
    pub(crate) fn new(allocator: Allocator<'_>, bytes: &[u8]) -> Result<Self> {
        Ok(Self {
            data: allocator.copy_string(bytes)?,
            size: bytes.len(),
            allocator: *allocator.c_allocator,
        })
    }

    pub(crate) fn as_string(&self) -> rdc_string_t<'_> {
        rdc_string_t { data: self.data, size: self.size, lifetime: PhantomData }
    }
}

impl Drop for rdc_text_t {
    fn drop(&mut self) {
        // SAFETY: the text owns its data, which came from its allocator.
        unsafe { free_memory(&self.allocator, self.data) }
    }
}

impl Output for rdc_text_t {
    fn is_zero(&self) -> bool {
        self.data.is_null() && self.size == 0
    }
}

/// Implements a C function whose only output is an `rdc_text_t`.
#[track_caller]
pub(crate) fn write_text_result<T: AsRef<[u8]>>(
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
    build_text: impl FnOnce() -> Result<T>,
) -> rmw_ret_t {
    run_guarded(|| {
        let (allocator, text) = (Allocator::new(allocator)?, require_zeroed(text, "text")?);
        *text = rdc_text_t::new(allocator, build_text()?.as_ref())?;
        Ok(())
    })
}

/// Frees a text.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_text_fini(text: Option<&mut rdc_text_t>) -> rmw_ret_t {
    finalize_output(text, "text")
}

/// Makes a name safe for a terminal or a log: each byte of a control character or of invalid UTF-8
/// becomes `\xNN`, and a backslash is doubled.
///
/// \param name Any bytes, up to 1 MiB.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_printable(
    name: rdc_string_t<'_>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || {
        Ok(crate::text::escape_text(name.to_bytes_with_limit(limits::USER_DATA, "name")?))
    })
}
