//! The pointer in a C struct through which it owns an `Arc`.
//!
//! `fini` may run while another thread starts to wait on the same struct. So that thread sets the
//! pointer's lowest bit while it clones the `Arc`, and `fini` waits for the bit to clear.

use std::cell::Cell;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering::*};
use std::time::Duration;

pub struct Handle<'a, T>(&'a AtomicPtr<T>);

fn clear_tag<T>(pointer: *mut T) -> *mut T {
    pointer.map_addr(|address| address & !1)
}

impl<'a, T> Handle<'a, T> {
    /// # Safety
    /// The field is null or was set by [`Self::set`] with this `T`, and is used through handles only.
    pub unsafe fn new<U>(field: &'a Cell<*mut U>) -> Self {
        // SAFETY: an atomic pointer has the layout of a pointer.
        Self(unsafe { AtomicPtr::from_ptr(field.as_ptr().cast()) })
    }

    pub fn set(&self, value: T) {
        self.0.store(Arc::into_raw(Arc::new(value)).cast_mut(), Release);
    }

    /// Borrows the value, for a call that `fini` must not overlap.
    pub fn get(&self) -> Option<&'a T> {
        // SAFETY: the pointer is null, or from `set` and alive until `take`.
        unsafe { clear_tag(self.0.load(Acquire)).as_ref() }
    }

    /// Clones the `Arc`. Another thread may call `take` concurrently.
    pub fn clone_arc(&self) -> Option<Arc<T>> {
        let pointer = self.replace_pointer(|pointer| pointer.map_addr(|address| address | 1))?;
        // SAFETY: the pointer is from `set`, and the tag prevents `take` from freeing it.
        unsafe { Arc::increment_strong_count(pointer) };
        self.0.store(pointer, Release);
        // SAFETY: the count was incremented for this `Arc`.
        Some(unsafe { Arc::from_raw(pointer) })
    }

    /// Zeroes the field, and returns the `Arc` that it owned.
    pub fn take(&self) -> Option<Arc<T>> {
        // SAFETY: the pointer is from `set`, and the field no longer has it.
        self.replace_pointer(|_| ptr::null_mut()).map(|pointer| unsafe { Arc::from_raw(pointer) })
    }

    /// Replaces the pointer once it is untagged, unless it is null.
    fn replace_pointer(&self, map_pointer: impl Fn(*mut T) -> *mut T) -> Option<*mut T> {
        loop {
            let pointer = clear_tag(self.0.load(Acquire));
            if pointer.is_null() {
                return None;
            }
            match self.0.compare_exchange(pointer, map_pointer(pointer), AcqRel, Relaxed) {
                Ok(_) => return Some(pointer),
                // A real-time thread that spins or yields could starve the tag's owner.
                Err(_) => std::thread::sleep(Duration::from_micros(1)),
            }
        }
    }
}
