//! A graph's change events, and waiting for a change.

use super::cache::{Cache, get_graph, rdc_graph_cache_t};
use crate::ffi::support::arguments::{
    Output, make_argument_error, require_non_null, require_zeroed,
};
use crate::ffi::support::convert;
use crate::ffi::support::guard::{run_guarded, run_guarded_with_code};
use crate::ffi::support::handle::Handle;
use crate::ffi::support::text::rdc_string_t;
use crate::ffi::sys::*;
use crate::graph::{Change, Event, Subject, Watch};
use crate::sync::lock_mutex;
use std::cell::Cell;
use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// As in rmw_wait, a null `timeout` is infinite.
fn to_timeout(timeout: Option<&rmw_time_t>) -> Duration {
    timeout.map_or(Duration::MAX, |&timeout| {
        Duration::from_nanos(convert::to_duration(timeout).as_nanos())
    })
}

/// Returns the cache's generation, for rdc_graph_cache_wait.
///
/// \param[out] generation How many calls have changed the visible graph.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_get_generation(
    cache: Option<&rdc_graph_cache_t>,
    generation: Option<&mut MaybeUninit<u64>>,
) -> rmw_ret_t {
    run_guarded(|| {
        require_non_null(generation, "generation")?.write(get_graph(cache)?.generation()?);
        Ok(())
    })
}

/// Waits until the cache has changed.
///
/// Thread safety: several threads may wait, and rdc_graph_cache_fini may overlap them.
///
/// \param timeout The maximum time to wait. Null is infinite.
/// \param[in,out] generation The last observed generation. It receives the current generation.
/// \retval RMW_RET_TIMEOUT Nothing changed before `timeout`. No message is set.
/// \retval RDC_RET_FINALIZED `cache` was finalised during the wait, or it is a share of a cache
///   that has been finalised.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_wait(
    cache: Option<&rdc_graph_cache_t>,
    timeout: Option<&rmw_time_t>,
    generation: Option<&mut u64>,
) -> rmw_ret_t {
    run_guarded_with_code(|| {
        let generation = require_non_null(generation, "generation")?;
        let (cache, timeout) = (Cache::clone_from_handle(cache)?, to_timeout(timeout));
        let Some(new_generation) =
            cache.graph.wait_for_change(*generation, timeout, &cache.is_finalized)?
        else {
            return Ok(RMW_RET_TIMEOUT);
        };
        *generation = new_generation;
        Ok(RMW_RET_OK)
    })
}

/// How the subject of an event changed.
#[repr(C)]
#[allow(clippy::enum_variant_names)]
pub enum rdc_change_t {
    RDC_CHANGE_ADDED = 1,
    RDC_CHANGE_REMOVED,
    /// A participant has a different enclave, or an endpoint has gained its service's hash.
    RDC_CHANGE_UPDATED,
}

/// The subject of an event, which determines the fields that are set besides `participant`.
#[repr(C)]
#[allow(clippy::enum_variant_names)]
pub enum rdc_subject_t {
    /// Everything is removed: the backlog exceeded 16 MiB. The entire graph is added next.
    RDC_SUBJECT_GRAPH = 1,
    /// `enclave`.
    RDC_SUBJECT_PARTICIPANT,
    /// `node_name` and `node_namespace`.
    RDC_SUBJECT_NODE,
    /// `kind`, `gid`, `topic`, `type_name`, `qos` and the hashes.
    RDC_SUBJECT_ENDPOINT,
    /// A node lists an endpoint as its own: `node_name`, `node_namespace`, `kind` and `gid`.
    RDC_SUBJECT_CLAIM,
}

/// One change. It borrows from the watch until the next take. Fields that do not apply are empty.
#[repr(C)]
pub struct rdc_event_t<'a> {
    /// The cache's generation after the call that made this change.
    generation: u64,
    change: rdc_change_t,
    subject: rdc_subject_t,
    participant: rmw_gid_t,
    enclave: rdc_string_t<'a>,
    node_name: rdc_string_t<'a>,
    node_namespace: rdc_string_t<'a>,
    kind: rmw_endpoint_type_t,
    gid: rmw_gid_t,
    topic: rdc_string_t<'a>,
    type_name: rdc_string_t<'a>,
    qos: rmw_qos_profile_t,
    /// Null if the endpoint has none.
    type_hash: Option<&'a rosidl_type_hash_t>,
    service_type_hash: Option<&'a rosidl_type_hash_t>,
}

/// The private part of a watch.
pub struct rdc_watch_impl_t {
    watch: Watch<N>,
    last_event: Arc<Mutex<LastEvent>>,
}

thread_local! {
    /// The event that this thread took last. If another thread finalises the watch just as a take
    /// returns, the event's strings must remain valid.
    static LAST_TAKEN_EVENT: Cell<Option<Arc<Mutex<LastEvent>>>> = const { Cell::new(None) };
}

/// The storage that the last returned rdc_event_t points into.
#[derive(Default)]
struct LastEvent {
    event: Option<Event<N>>,
    hashes: [Option<rosidl_type_hash_t>; 2],
}

impl LastEvent {
    fn store_and_convert(&mut self, event: Event<N>) -> rdc_event_t<'_> {
        use {rdc_change_t::*, rdc_subject_t::*};
        let (event, borrow_string) = (self.event.insert(event), rdc_string_t::new);
        let mut output = rdc_event_t {
            generation: event.generation,
            change: match event.change {
                Change::Added => RDC_CHANGE_ADDED,
                Change::Removed => RDC_CHANGE_REMOVED,
                Change::Updated => RDC_CHANGE_UPDATED,
            },
            subject: RDC_SUBJECT_GRAPH,
            participant: convert::to_rmw_gid(event.participant),
            enclave: borrow_string(b""),
            node_name: borrow_string(b""),
            node_namespace: borrow_string(b""),
            kind: RMW_ENDPOINT_INVALID,
            gid: Default::default(),
            topic: borrow_string(b""),
            type_name: borrow_string(b""),
            qos: Default::default(),
            type_hash: None,
            service_type_hash: None,
        };
        if let Subject::Node { namespace, name } | Subject::Claim { namespace, name, .. } =
            &event.subject
        {
            (output.node_namespace, output.node_name) =
                (borrow_string(namespace), borrow_string(name));
        }
        if let Subject::Endpoint { kind, gid, .. } | Subject::Claim { kind, gid, .. } =
            &event.subject
        {
            (output.kind, output.gid) = (convert::to_rmw_kind(*kind), convert::to_rmw_gid(*gid));
        }
        output.subject = match &event.subject {
            Subject::Graph => RDC_SUBJECT_GRAPH,
            Subject::Node { .. } => RDC_SUBJECT_NODE,
            Subject::Claim { .. } => RDC_SUBJECT_CLAIM,
            Subject::Participant { enclave } => {
                output.enclave = borrow_string(enclave);
                RDC_SUBJECT_PARTICIPANT
            }
            Subject::Endpoint { topic, type_name, attributes, .. } => {
                (output.topic, output.type_name) = (borrow_string(topic), borrow_string(type_name));
                output.qos = convert::to_rmw_qos(&attributes.qos);
                #[cfg(since_jazzy)]
                {
                    let hashes =
                        [attributes.type_hash, attributes.service_hash.unwrap_or_default()];
                    self.hashes = hashes
                        .map(|hash| (hash.version != 0).then(|| convert::to_rosidl_hash(&hash)));
                }
                (output.type_hash, output.service_type_hash) =
                    (self.hashes[0].as_ref(), self.hashes[1].as_ref());
                RDC_SUBJECT_ENDPOINT
            }
        };
        output
    }
}

/// A queue of a cache's changes. One thread at a time may use it. It may outlive the cache.
#[repr(C)]
pub struct rdc_watch_t {
    r#impl: Cell<*mut rdc_watch_impl_t>,
}

impl rdc_watch_t {
    fn as_handle(&self) -> Handle<'_, rdc_watch_impl_t> {
        // SAFETY: the field is private, and C only zeroes or moves it.
        unsafe { Handle::new(&self.r#impl) }
    }
}

impl Output for rdc_watch_t {
    fn is_zero(&self) -> bool {
        self.as_handle().get().is_none()
    }
}

/// Starts to watch a cache. The first events add the current graph, so replaying them all
/// rebuilds the graph. While a cache has no watch, it generates no events.
///
/// \param[out] watch Free with rdc_watch_fini, before or after the cache.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_watch_init(
    watch: Option<&mut rdc_watch_t>,
    cache: Option<&rdc_graph_cache_t>,
) -> rmw_ret_t {
    run_guarded(|| {
        let output = require_zeroed(watch, "watch")?;
        let watch = Watch::new(Arc::clone(get_graph(cache)?))?;
        output.as_handle().set(rdc_watch_impl_t { watch, last_event: Arc::default() });
        Ok(())
    })
}

/// Takes the next event, waiting for one if necessary.
///
/// Thread safety: one thread at a time may take from a watch. rdc_watch_fini may overlap it.
///
/// \param watch The watch.
/// \param timeout The maximum time to wait. Null is infinite, and zero does not block.
/// \param[out] event The event. Its pointers are valid until the watch's next take or fini.
///   After a fini on another thread, they are valid until this thread's next take or its exit.
/// \retval RMW_RET_TIMEOUT No event arrived before `timeout`. No message is set.
/// \retval RDC_RET_FINALIZED The watch was finalised during the wait.
/// \retval RMW_RET_ERROR The cache that owns the graph has been finalised, and its last event
///   taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_watch_take(
    watch: *mut rdc_watch_t,
    timeout: Option<&rmw_time_t>,
    event: Option<&mut MaybeUninit<rdc_event_t<'_>>>,
) -> rmw_ret_t {
    run_guarded_with_code(|| {
        // SAFETY: the pointer is null or points to the watch.
        let watch = require_non_null(unsafe { watch.as_ref() }, "watch")?.as_handle().clone_arc();
        let watch = watch.ok_or_else(|| make_argument_error("watch", "is not initialised"))?;
        let output = require_non_null(event, "event")?;
        let Some(event) = watch.watch.next(to_timeout(timeout))? else {
            return Ok(RMW_RET_TIMEOUT);
        };
        // `try_with` fails only during thread exit.
        let _ = LAST_TAKEN_EVENT.try_with(|slot| slot.set(Some(Arc::clone(&watch.last_event))));
        let mut last_event = lock_mutex(&watch.last_event);
        // SAFETY: the cast changes only the lifetime; the header documents the actual lifetime.
        unsafe {
            output.as_mut_ptr().cast::<rdc_event_t<'_>>().write(last_event.store_and_convert(event))
        };
        Ok(RMW_RET_OK)
    })
}

/// Stops watching, and frees the events.
///
/// Thread safety: it may overlap rdc_watch_take, whose thread is woken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_watch_fini(watch: *mut rdc_watch_t) -> rmw_ret_t {
    run_guarded(|| {
        // SAFETY: the pointer is null or points to the watch.
        let watch = require_non_null(unsafe { watch.as_ref() }, "watch")?;
        if let Some(watch) = watch.as_handle().take() {
            watch.watch.interrupt();
            let _ = LAST_TAKEN_EVENT.try_with(|slot| {
                slot.set(slot.take().filter(|event| !Arc::ptr_eq(event, &watch.last_event)))
            });
        }
        Ok(())
    })
}
