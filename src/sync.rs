//! Helpers for the standard library's locks, which on Linux are plain futexes.

use crate::{Error, Result};
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

/// Locks a mutex whose value is valid even after a panic.
pub fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Like [`lock_mutex`], but returns `None` if another thread holds the mutex.
pub fn try_lock_mutex<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    match mutex.try_lock() {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(error)) => Some(error.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}

/// Returns a number unique among live threads. Unlike a `ThreadId`, it is available in `exit()`.
fn get_thread_key() -> usize {
    thread_local!(static MARKER: u8 = const { 0 });
    MARKER.with(|marker| std::ptr::from_ref(marker).addr())
}

/// A mutex that is held while a callback runs. A recursive lock from the callback is an
/// error, not a deadlock.
#[derive(Default)]
pub struct CallbackMutex<T> {
    value: Mutex<T>,
    owner_thread: AtomicUsize,
}

pub struct CallbackGuard<'a, T> {
    value: MutexGuard<'a, T>,
    owner_thread: &'a AtomicUsize,
}

impl<T> CallbackMutex<T> {
    /// Fails if this thread holds it.
    pub fn check_not_held(&self) -> Result<()> {
        match self.owner_thread.load(Relaxed) == get_thread_key() {
            true => Err(Error::Reentered),
            false => Ok(()),
        }
    }

    pub fn lock(&self) -> Result<CallbackGuard<'_, T>> {
        self.check_not_held()?;
        Ok(self.create_guard(lock_mutex(&self.value)))
    }

    pub fn try_lock(&self) -> Option<CallbackGuard<'_, T>> {
        try_lock_mutex(&self.value).map(|value| self.create_guard(value))
    }

    fn create_guard<'a>(&'a self, value: MutexGuard<'a, T>) -> CallbackGuard<'a, T> {
        self.owner_thread.store(get_thread_key(), Relaxed);
        CallbackGuard { value, owner_thread: &self.owner_thread }
    }
}

impl<T> Drop for CallbackGuard<'_, T> {
    fn drop(&mut self) {
        self.owner_thread.store(0, Relaxed);
    }
}

impl<T> Deref for CallbackGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for CallbackGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
