//! Memory for results, from the caller's allocator.

use super::arguments::{Output, make_argument_error, require_non_null};
use crate::ffi::sys::*;
use crate::{Error, Result};
use std::ffi::{c_char, c_void};
use std::ptr;

/// An allocator that has all of its functions.
#[derive(Clone, Copy)]
pub(crate) struct Allocator<'a> {
    allocate: unsafe extern "C" fn(usize, *mut c_void) -> *mut c_void,
    pub(crate) c_allocator: &'a rcutils_allocator_t,
}

impl<'a> Allocator<'a> {
    pub(crate) fn new(c_allocator: Option<&'a rcutils_allocator_t>) -> Result<Self> {
        let c_allocator = require_non_null(c_allocator, "allocator")?;
        let has_other_functions = c_allocator.deallocate.is_some()
            && c_allocator.reallocate.is_some()
            && c_allocator.zero_allocate.is_some();
        match c_allocator.allocate {
            Some(allocate) if has_other_functions => Ok(Self { allocate, c_allocator }),
            _ => Err(make_argument_error("allocator", "is invalid")),
        }
    }

    /// Allocates `element_count` uninitialised values. Returns null if `element_count` is zero.
    pub(crate) fn allocate_array<T>(self, element_count: usize) -> Result<*mut T> {
        if element_count == 0 {
            return Ok(ptr::null_mut());
        }
        // SAFETY: `allocate` is called with the `state` of its own allocator.
        let memory = unsafe {
            (self.allocate)(element_count.saturating_mul(size_of::<T>()), self.c_allocator.state)
        };
        match memory.is_null() {
            true => Err(Error::OutOfMemory),
            false => Ok(memory.cast()),
        }
    }

    /// Returns a NUL-terminated copy of `bytes`.
    pub(crate) fn copy_string(self, bytes: &[u8]) -> Result<*mut c_char> {
        let buffer = self.allocate_array::<u8>(bytes.len() + 1)?;
        // SAFETY: `buffer` is a new allocation of `bytes.len() + 1` bytes.
        unsafe {
            ptr::copy_nonoverlapping(bytes.as_ptr(), buffer, bytes.len());
            buffer.add(bytes.len()).write(0);
        }
        Ok(buffer.cast())
    }

    /// Returns an empty string array that can hold `capacity` strings.
    pub(crate) fn allocate_string_array(self, capacity: usize) -> Result<rcutils_string_array_t> {
        Ok(rcutils_string_array_t {
            size: 0,
            data: self.allocate_array(capacity)?,
            allocator: *self.c_allocator,
        })
    }
}

/// Deallocates `memory`.
///
/// # Safety
/// Unless it is null, `memory` came from this allocator and is not used again.
pub(crate) unsafe fn free_memory<T>(allocator: &rcutils_allocator_t, memory: *mut T) {
    if let Some(deallocate) = allocator.deallocate.filter(|_| !memory.is_null()) {
        // SAFETY: `memory` is from `allocator`, by this function's precondition.
        unsafe { deallocate(memory.cast(), allocator.state) }
    }
}

/// Appends to a C array. `size` counts only initialised elements, so the array can be passed to
/// its `fini` at any point.
///
/// # Safety
/// `items` has capacity for `*size + 1` elements.
pub(crate) unsafe fn append_element<'a, T>(items: *mut T, size: &mut usize, value: T) -> &'a mut T {
    // SAFETY: `items` has capacity for `*size + 1` elements.
    unsafe {
        let slot = items.add(*size);
        slot.write(value);
        *size += 1;
        &mut *slot
    }
}

/// Implements ownership for an `rdc_*` struct with the members `$items`, `size` and `allocator`.
macro_rules! impl_array_owner {
    ($owner:ident.$items:ident: $item:ty) => {
        impl $owner {
            pub(crate) fn collect(
                allocator: Allocator<'_>,
                items: impl ExactSizeIterator<Item = Result<$item>>,
            ) -> Result<Self> {
                let item_count = items.len();
                let mut owner = Self {
                    $items: allocator.allocate_array(item_count)?,
                    size: 0,
                    allocator: *allocator.c_allocator,
                };
                for item in items.take(item_count) {
                    // SAFETY: the array has capacity for `item_count` elements.
                    unsafe {
                        $crate::ffi::support::allocator::append_element(
                            owner.$items,
                            &mut owner.size,
                            item?,
                        )
                    };
                }
                Ok(owner)
            }
        }

        impl Default for $owner {
            fn default() -> Self {
                Self { $items: std::ptr::null_mut(), size: 0, allocator: Default::default() }
            }
        }

        impl Drop for $owner {
            fn drop(&mut self) {
                if !self.$items.is_null() {
                    // SAFETY: `self` owns `size` items, in memory from its allocator.
                    unsafe {
                        std::ptr::slice_from_raw_parts_mut(self.$items, self.size).drop_in_place();
                        $crate::ffi::support::allocator::free_memory(&self.allocator, self.$items);
                    }
                }
            }
        }

        impl $crate::ffi::support::arguments::Output for $owner {
            fn is_zero(&self) -> bool {
                self.$items.is_null() && self.size == 0
            }
        }
    };
}
pub(crate) use impl_array_owner;

/// An array of strings, which is freed unless it is released.
#[derive(Default)]
pub(crate) struct OwnedStringArray {
    array: rcutils_string_array_t,
}

impl OwnedStringArray {
    /// Copies the strings into memory from the allocator.
    pub(crate) fn collect<'a>(
        allocator: Allocator<'_>,
        item_count: usize,
        strings: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Self> {
        let mut owner = Self { array: allocator.allocate_string_array(item_count)? };
        for bytes in strings.take(item_count) {
            // SAFETY: the array has capacity for `item_count` elements.
            unsafe {
                append_element(
                    owner.array.data,
                    &mut owner.array.size,
                    allocator.copy_string(bytes)?,
                )
            };
        }
        Ok(owner)
    }

    pub(crate) fn release(mut self) -> rcutils_string_array_t {
        std::mem::take(&mut self.array)
    }
}

impl Drop for OwnedStringArray {
    fn drop(&mut self) {
        if !self.array.data.is_null() {
            // SAFETY: the array and its first `size` strings came from its allocator.
            unsafe { rcutils_string_array_fini(&mut self.array) };
        }
    }
}

impl Output for rcutils_string_array_t {
    fn is_zero(&self) -> bool {
        self.size == 0 && self.data.is_null()
    }
}
