//! Calls into libc for forks, exit, thread cancellation, scheduling and stacks.

use crate::context::pacing::ThreadScheduling;
use crate::process::{self, finish_fork_in_child, finish_fork_in_parent};
use std::cell::OnceCell;
use std::ffi::c_int;
use std::mem::{MaybeUninit, transmute};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

unsafe extern "C" {
    fn pthread_setcancelstate(state: c_int, previous_state: *mut c_int) -> c_int;
}

/// `pthread_cancel` unwinds the stack, which aborts the process if it reaches Rust frames. This
/// guard postpones a cancellation to the thread's first cancellation point after it is dropped.
pub struct CancellationGuard(c_int);

impl CancellationGuard {
    pub fn new() -> Self {
        const PTHREAD_CANCEL_DISABLE: c_int = 1;
        let mut previous_state = 0;
        // SAFETY: the pointer is to a live integer.
        unsafe { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &mut previous_state) };
        Self(previous_state)
    }
}

impl Drop for CancellationGuard {
    fn drop(&mut self) {
        // SAFETY: the pointer is to a live integer.
        unsafe { pthread_setcancelstate(self.0, &mut 0) };
    }
}

#[used]
#[unsafe(link_section = ".init_array")]
static LOAD_HOOK: extern "C" fn() = initialize_library;

static STACK_OVERHEAD: AtomicUsize = AtomicUsize::new(0);

extern "C" fn initialize_library() {
    register_fork_handlers();
    // Queried at load time, since `dlsym` takes the loader's lock.
    STACK_OVERHEAD.store(query_stack_overhead().unwrap_or(0), Relaxed);
}

fn register_fork_handlers() {
    extern "C" fn prepare_fork() {
        // Sleeping is a cancellation point, and `fork()` must not be one.
        let _cancellation_guard = CancellationGuard::new();
        process::prepare_fork();
    }
    // SAFETY: the library is linked with `-z nodelete`, so the handlers stay loaded.
    unsafe {
        libc::pthread_atfork(
            Some(prepare_fork),
            Some(finish_fork_in_parent),
            Some(finish_fork_in_child),
        )
    };
}

/// Exit handlers run in reverse order. This one is registered as late as possible, so that it runs
/// before the static destructors of the RMW and of DDS.
pub fn register_exit_handler() {
    extern "C" fn prepare_exit() {
        let _cancellation_guard = CancellationGuard::new();
        process::prepare_exit();
    }
    static IS_REGISTERED: AtomicBool = AtomicBool::new(false);
    if !IS_REGISTERED.swap(true, Relaxed) {
        // SAFETY: the library is linked with `-z nodelete`, so the handler stays loaded.
        unsafe { libc::atexit(prepare_exit) };
    }
}

/// Returns how many bytes of a new thread's stack glibc reserves, mostly for thread-local data.
pub fn get_stack_overhead() -> usize {
    STACK_OVERHEAD.load(Relaxed)
}

fn query_stack_overhead() -> Option<usize> {
    type GetMinStackSize = unsafe extern "C" fn(*const libc::pthread_attr_t) -> usize;
    let mut attributes = MaybeUninit::uninit();
    // SAFETY: the name ends in NUL, glibc's function has that type, and the attributes are
    // initialised before it reads them. Default attributes own no memory.
    unsafe {
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, c"__pthread_get_minstack".as_ptr());
        let get_min_stack_size = transmute::<*mut libc::c_void, Option<GetMinStackSize>>(symbol)?;
        (libc::pthread_attr_init(attributes.as_mut_ptr()) == 0)
            .then(|| get_min_stack_size(attributes.as_ptr()))
    }
}

pub fn get_thread_scheduling() -> ThreadScheduling {
    // SAFETY: a zeroed CPU set is valid, and stays empty if the call, which gets its size, fails.
    unsafe {
        let mut cpu_set: libc::cpu_set_t = std::mem::zeroed();
        libc::sched_getaffinity(0, size_of_val(&cpu_set), &mut cpu_set);
        let cpu_count = libc::CPU_COUNT(&cpu_set) as usize;
        ThreadScheduling { policy: libc::sched_getscheduler(0), cpu_count }
    }
}

/// Returns how many bytes of this thread's stack are unused, if that is known.
pub fn get_remaining_stack_size() -> Option<usize> {
    thread_local!(static STACK_LIMIT: OnceCell<Option<usize>> = const { OnceCell::new() });
    let stack_limit =
        STACK_LIMIT.with(|stack_limit| *stack_limit.get_or_init(query_stack_limit))?;
    (&raw const stack_limit).addr().checked_sub(stack_limit)
}

fn query_stack_limit() -> Option<usize> {
    let (mut attributes, mut stack_limit, mut stack_size) =
        (MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only once they are initialised.
    unsafe {
        // The main thread's stack grows, and querying it would read a file.
        let is_main_thread = libc::syscall(libc::SYS_gettid) == libc::c_long::from(libc::getpid());
        if is_main_thread
            || libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) != 0
        {
            return None;
        }
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut stack_limit, &mut stack_size);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    Some(stack_limit.addr())
}
