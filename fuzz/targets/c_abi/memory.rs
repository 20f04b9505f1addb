//! The caller's allocator, which counts its blocks and injects failures, and C memory accessors.

use crate::c::*;
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};

thread_local! {
    static BLOCK_COUNT: Cell<usize> = const { Cell::new(0) };
    /// The number of allocations that may still succeed. It is negative after a failure.
    static REMAINING_ALLOCATION_COUNT: Cell<isize> = const { Cell::new(0) };
}

pub fn get_block_count() -> usize {
    BLOCK_COUNT.get()
}

pub fn has_allocation_failed() -> bool {
    REMAINING_ALLOCATION_COUNT.get() < 0
}

unsafe extern "C" fn allocate(size: usize, state: *mut c_void) -> *mut c_void {
    REMAINING_ALLOCATION_COUNT.set(REMAINING_ALLOCATION_COUNT.get() - 1);
    if has_allocation_failed() {
        return std::ptr::null_mut();
    }
    BLOCK_COUNT.set(get_block_count() + 1);
    rcutils_get_default_allocator().allocate.unwrap()(size, state)
}

unsafe extern "C" fn deallocate(block: *mut c_void, state: *mut c_void) {
    BLOCK_COUNT.set(get_block_count() - usize::from(!block.is_null()));
    rcutils_get_default_allocator().deallocate.unwrap()(block, state)
}

pub unsafe fn make_allocator(max_allocations: isize) -> rcutils_allocator_t {
    REMAINING_ALLOCATION_COUNT.set(max_allocations);
    let base_allocator = rcutils_get_default_allocator();
    rcutils_allocator_t { allocate: Some(allocate), deallocate: Some(deallocate), ..base_allocator }
}

pub unsafe fn as_slice<'a, T>(items: *const T, item_count: usize) -> &'a [T] {
    if item_count == 0 { &[] } else { std::slice::from_raw_parts(items, item_count) }
}

pub unsafe fn copy_bytes(string: *const c_char) -> Vec<u8> {
    CStr::from_ptr(string).to_bytes().into()
}

pub unsafe fn copy_strings(array: &rcutils_string_array_t) -> Vec<Vec<u8>> {
    as_slice(array.data, array.size).iter().map(|&string| copy_bytes(string)).collect()
}

/// Returns the bytes of `name` before its first NUL.
pub fn truncate_at_nul(name: &[u8]) -> Vec<u8> {
    name.iter().copied().take_while(|&byte| byte != 0).collect()
}

/// Returns the content of `text`, and frees `text`.
pub unsafe fn take_text(mut text: rdc_text_t) -> Vec<u8> {
    let (terminator, content) =
        as_slice(text.data.cast::<u8>(), text.size + 1).split_last().unwrap();
    assert_eq!(*terminator, 0);
    let content = content.to_vec();
    crate::assert_ok(rdc_text_fini(&mut text));
    content
}
