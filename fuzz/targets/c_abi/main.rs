//! Sequences of calls on the exported `rdc_*` functions, compared with the tests' reference model.
//!
//! The input also decides which pointers are null and when the allocator fails.
#![no_main]
#![expect(unsafe_op_in_unsafe_fn, reason = "the entire body of each unsafe function is C calls")]

mod context;
mod discovery;
mod input;
mod local;
mod memory;
mod mock_rmw;
#[path = "../../../tests/core/model/mod.rs"]
#[allow(dead_code, unused_imports)]
mod model;
mod queries;

#[allow(warnings, clippy::all)]
mod c {
    include!(concat!(env!("OUT_DIR"), "/rdc.rs"));
}

use c::*;
use input::Input;
use std::cell::Cell;
use std::ffi::{CStr, c_void};

const GID_SIZE: usize = RMW_GID_STORAGE_SIZE as usize;

/// A cache, and the model of its expected content.
#[derive(Default)]
struct Fixture {
    cache: rdc_graph_cache_t,
    watch: rdc_watch_t,
    /// Additions minus removals among the events taken from `watch`.
    net_event_count: isize,
    /// A read-only handle to the cache, or zero.
    read_only_cache: rdc_graph_cache_t,
    change_count: Cell<usize>,
    model: model::Model<GID_SIZE>,
}

/// Resets the error state, and asserts that only a failure sets it and that no panic occurred.
fn check_error(code: rmw_ret_t) -> rmw_ret_t {
    let message = unsafe {
        let state = rcutils_error_is_set().then(|| *rcutils_get_error_state());
        rcutils_reset_error();
        state.map(|state| CStr::from_ptr(state.message.as_ptr()).to_str().unwrap().to_owned())
    };
    let codes_without_message =
        [RMW_RET_OK, RMW_RET_TIMEOUT, RMW_RET_UNSUPPORTED, RDC_RET_INTERRUPTED];
    assert_eq!(message.is_none(), codes_without_message.contains(&code), "{code}: {message:?}");
    let message = message.unwrap_or_default();
    // Only as a prefix: the fuzzer extracts this string, and uses it as a node name.
    assert!(!message.starts_with("internal error (panic)"), "{message}");
    assert!(!message.contains(char::is_control), "{message:?}");
    code
}

fn assert_ok(code: rmw_ret_t) {
    assert_eq!(check_error(code), RMW_RET_OK);
}

unsafe extern "C" fn increment_counter(state: *mut c_void) {
    let counter = &*state.cast::<Cell<usize>>();
    counter.set(counter.get() + 1);
}

unsafe fn run_calls(input: &mut Input<'_>) {
    let mut fixture = Fixture::default();
    let mut context =
        input.pick_bool().then(|| context::StartedContext::new(input, &mut fixture)).flatten();
    if context.is_none() {
        assert_ok(rdc_graph_cache_init(&mut fixture.cache));
    }
    let (state, block_count) = ((&raw mut fixture.change_count).cast(), memory::get_block_count());
    assert_ok(rdc_graph_cache_set_on_change_callback(
        &fixture.cache,
        Some(increment_counter),
        state,
    ));
    while !input.is_empty() {
        match (input.pick_index(28), &mut context) {
            (0..=7, _) => fixture.apply_discovery_call(input),
            (8..=13, Some(context)) => context.apply_update(input, &mut fixture),
            (8..=16, _) => fixture.apply_update(input),
            (17, _) => fixture.check_announcement(input),
            (18, _) => fixture.check_watch(input),
            (19 | 20, _) => fixture.check_endpoints_info(input),
            (21 | 22, _) => fixture.check_names_and_types(input),
            (23, _) => fixture.check_node_names(input),
            (24, _) => {
                let node = input.pick_node_name();
                fixture.check_read_only_handle(input, node, false);
            }
            (25 | 26, _) => fixture.check_export(input),
            _ => fixture.check_diagnosis(input),
        }
        assert_eq!(fixture.change_count.get(), 0, "the callback ran unexpectedly");
        assert_eq!(memory::get_block_count(), block_count, "the caller's memory leaked");
    }
    assert_eq!(queries::dump_cache(&fixture.cache), fixture.model.state.format_dump());
    match context {
        Some(context) => context.finalize_context(),
        None => assert_ok(rdc_graph_cache_fini(&mut fixture.cache)),
    }
    // A read-only handle outlives the cache, and a wait on it then returns immediately.
    if !fixture.read_only_cache.impl_.is_null() {
        assert_eq!(
            queries::dump_cache(&fixture.read_only_cache),
            fixture.model.state.format_dump()
        );
        let mut generation = 0;
        assert_ok(rdc_graph_cache_get_generation(&fixture.read_only_cache, &mut generation));
        let code =
            rdc_graph_cache_wait(&fixture.read_only_cache, std::ptr::null(), &mut generation);
        assert_eq!(check_error(code), RDC_RET_FINALIZED);
    }
    assert_ok(rdc_graph_cache_fini(&mut fixture.read_only_cache));
    assert_ok(rdc_watch_fini(&mut fixture.watch));
    assert_eq!(memory::get_block_count(), 0, "the caller's memory leaked");
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| unsafe { run_calls(&mut Input::new(data)) });
