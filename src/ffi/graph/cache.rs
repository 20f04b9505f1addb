//! The lifecycle of a graph cache, and its change callback.

use crate::ffi::support::arguments::{
    Output, UserState, make_argument_error, require_non_null, require_zeroed,
};
use crate::ffi::support::convert;
use crate::ffi::support::guard::run_guarded;
use crate::ffi::support::handle::Handle;
use crate::ffi::support::process::CancellationGuard;
use crate::ffi::support::text::{rdc_string_t, rdc_text_t, write_text_result};
use crate::ffi::sys::*;
use crate::graph::{Callback, Graph, Registry};
use crate::{Error, Result};
use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// cbindgen:ignore
static GRAPH_REGISTRY: Registry<N> = Registry::new();

/// The participants, nodes and endpoints of a ROS graph. It may be moved, but not copied.
#[repr(C)]
#[derive(Default)]
pub struct rdc_graph_cache_t {
    r#impl: Cell<*mut c_void>,
}

/// The target of `rdc_graph_cache_t::impl`.
pub(crate) struct Cache {
    pub(crate) graph: Arc<Graph<N>>,
    /// If false, it is a read-only share of another cache's graph.
    is_owner: bool,
    /// Set by `fini`, for the threads that wait.
    pub(crate) is_finalized: AtomicBool,
    running_demangler_count: AtomicUsize,
    /// Set once the graph is in `GRAPH_REGISTRY`.
    registration: OnceLock<()>,
}

impl Cache {
    pub(crate) fn from_handle(cache: Option<&rdc_graph_cache_t>) -> Result<&Self> {
        require_non_null(cache, "cache")?.as_handle().get().ok_or_else(make_uninitialised_error)
    }

    /// Clones the `Arc` of `cache`, for a call that `fini` may overlap.
    pub(crate) fn clone_from_handle(cache: Option<&rdc_graph_cache_t>) -> Result<Arc<Self>> {
        require_non_null(cache, "cache")?
            .as_handle()
            .clone_arc()
            .ok_or_else(make_uninitialised_error)
    }

    /// Runs a demangler. The query continues after it, so `fini` is rejected meanwhile.
    pub(crate) fn run_demangler<T>(&self, demangle_name: impl FnOnce() -> T) -> T {
        self.running_demangler_count.fetch_add(1, Relaxed);
        let result = demangle_name();
        self.running_demangler_count.fetch_sub(1, Relaxed);
        result
    }
}

fn make_uninitialised_error() -> Error {
    make_argument_error("cache", "is not initialised")
}

impl rdc_graph_cache_t {
    pub(crate) fn new() -> Self {
        Self::from_graph(Arc::default(), true)
    }

    pub(crate) fn new_read_only(graph: Arc<Graph<N>>) -> Self {
        Self::from_graph(graph, false)
    }

    fn from_graph(graph: Arc<Graph<N>>, is_owner: bool) -> Self {
        let (is_finalized, running_demangler_count, registration) = Default::default();
        let cache = Self::default();
        let state = Cache { graph, is_owner, is_finalized, running_demangler_count, registration };
        cache.as_handle().set(state);
        cache
    }

    fn as_handle(&self) -> Handle<'_, Cache> {
        // SAFETY: the field is private, and C only zeroes or moves it.
        unsafe { Handle::new(&self.r#impl) }
    }

    /// Fails inside a demangler or the change callback.
    pub(crate) fn check_not_in_callback(&self) -> Result<()> {
        match self.as_handle().get() {
            Some(cache) if cache.running_demangler_count.load(Relaxed) != 0 => {
                Err(Error::Reentered)
            }
            Some(cache) if cache.is_owner => cache.graph.check_not_in_callback(),
            _ => Ok(()),
        }
    }

    /// Frees the graph once nothing else holds it. Fails inside a callback.
    pub(crate) fn close(&self) -> Result<()> {
        self.check_not_in_callback()?;
        if let Some(cache) = self.as_handle().get().filter(|cache| cache.is_owner) {
            cache.graph.close()?;
            if cache.registration.get().is_some() {
                GRAPH_REGISTRY.remove(&cache.graph);
            }
        }
        if let Some(cache) = self.as_handle().take() {
            cache.graph.interrupt(&cache.is_finalized);
        }
        Ok(())
    }
}

impl Output for rdc_graph_cache_t {
    fn is_zero(&self) -> bool {
        self.as_handle().get().is_none()
    }
}

pub(crate) fn get_graph(cache: Option<&rdc_graph_cache_t>) -> Result<&Arc<Graph<N>>> {
    Ok(&Cache::from_handle(cache)?.graph)
}

pub(crate) fn get_writable_graph(cache: Option<&rdc_graph_cache_t>) -> Result<&Arc<Graph<N>>> {
    let cache = Cache::from_handle(cache)?;
    cache
        .is_owner
        .then_some(&cache.graph)
        .ok_or_else(|| make_argument_error("cache", "is read-only"))
}

/// For a call that may add a local node. Only such graphs are registered, so that any other cache
/// is created and freed without the registry's lock.
pub(crate) fn register_graph(cache: Option<&rdc_graph_cache_t>) -> Result<&Arc<Graph<N>>> {
    let graph = get_writable_graph(cache)?;
    Cache::from_handle(cache)?.registration.get_or_init(|| GRAPH_REGISTRY.add(graph));
    Ok(graph)
}

/// Creates an empty cache.
///
/// \param[out] cache Free with rdc_graph_cache_fini.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_init(cache: Option<&mut rdc_graph_cache_t>) -> rmw_ret_t {
    run_guarded(|| require_zeroed(cache, "cache").map(|cache| *cache = rdc_graph_cache_t::new()))
}

/// Serializes the cache's graph, including retained participants, but not its callback.
///
/// \param[out] data Bytes in a format private to this library version. Free with rdc_text_fini.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_serialize(
    cache: Option<&rdc_graph_cache_t>,
    allocator: Option<&rcutils_allocator_t>,
    data: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, data, || get_graph(cache)?.serialize())
}

/// Creates a cache from the result of rdc_graph_cache_serialize.
///
/// \param[out] cache Free with rdc_graph_cache_fini.
/// \param data,size The serialized graph. It is copied.
/// \retval RMW_RET_INVALID_ARGUMENT `data` is truncated, or is from another library version.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_graph_cache_init_from_serialized(
    cache: Option<&mut rdc_graph_cache_t>,
    data: *const c_char,
    size: usize,
) -> rmw_ret_t {
    run_guarded(|| {
        let (output, data) =
            (require_zeroed(cache, "cache")?, ptr::slice_from_raw_parts(data.cast(), size));
        // SAFETY: `data` is null or points to `size` bytes.
        let data = require_non_null(unsafe { data.as_ref() }, "data")?;
        *output = rdc_graph_cache_t::from_graph(Arc::new(Graph::deserialize(data)?), true);
        register_graph(Some(output)).map(drop)
    })
}

/// Returns a read-only share of the live graph that an RMW updates in this process.
///
/// Queries, watches and rdc_graph_cache_wait work on it; a change, or setting a callback, returns
/// RMW_RET_INVALID_ARGUMENT. When the RMW's context ends, the share keeps the last graph.
///
/// \param[out] cache The share. Free with rdc_graph_cache_fini, before or after that context ends.
/// \param node_name,node_namespace A node of this process, after remapping. It selects the context.
/// \retval RMW_RET_NODE_NAME_NON_EXISTENT No context has created such a node, or the RMW does not
///   use this library. A forked child does not find its parent's.
/// \retval RMW_RET_ERROR Several contexts have such a node.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_init_from_node(
    cache: Option<&mut rdc_graph_cache_t>,
    node_name: rdc_string_t<'_>,
    node_namespace: rdc_string_t<'_>,
) -> rmw_ret_t {
    run_guarded(|| {
        let output = require_zeroed(cache, "cache")?;
        *output = rdc_graph_cache_t::new_read_only(
            GRAPH_REGISTRY.find(convert::to_node_name(node_name, node_namespace)?)?,
        );
        Ok(())
    })
}

/// Frees a cache or a share. Its watches and other shares stay valid. A cache's change callback
/// does not run again.
///
/// Thread safety: it may overlap rdc_graph_cache_wait, whose thread is woken, but no other call
/// on `cache`.
///
/// \retval RMW_RET_ERROR It was called inside the cache's change callback or a demangler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_graph_cache_fini(cache: *mut rdc_graph_cache_t) -> rmw_ret_t {
    // SAFETY: the pointer is null or points to the cache.
    run_guarded(|| require_non_null(unsafe { cache.as_ref() }, "cache")?.close())
}

/// Sets the function that is called after each change, on the thread that made the change.
///
/// Calls of it never overlap. It may query the cache. If it changes the cache, it is called again
/// once it has returned. When this returns, the previous callback is not running and will not run
/// again, so its state can be freed.
///
/// \param callback The function, or null to clear it.
/// \param state Passed to `callback`. The caller owns it. It must live while that is set, and may
///   be null.
/// \retval RMW_RET_ERROR It was called inside the callback.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_set_on_change_callback(
    cache: Option<&rdc_graph_cache_t>,
    callback: Option<extern "C" fn(state: *mut c_void)>,
    state: *mut c_void,
) -> rmw_ret_t {
    let state = UserState::new(state);
    run_guarded(|| {
        get_writable_graph(cache)?.set_callback(callback.map(|callback| {
            Box::new(move || {
                let _cancellation_guard = CancellationGuard::new();
                callback(state.as_ptr())
            }) as Callback
        }))
    })
}
