//! The demanglers that queries take, and the built-in ones.

use super::cache::{Cache, rdc_graph_cache_t};
use crate::ffi::support::arguments::require_non_null;
use crate::ffi::support::guard::run_without_cancellation_guard;
use crate::ffi::support::text::rdc_string_t;
use crate::ffi::sys::*;
use crate::graph::{Demangler, Filter};
use crate::names::{RosDemangler, RosFilter};
use crate::{Error, Result, limits, text};
use std::ffi::c_void;

/// The output buffer of a demangler.
pub struct rdc_buffer_t<'a>(&'a mut Vec<u8>);

/// Appends to a demangler's result.
///
/// Thread safety: one thread at a time may use a buffer.
///
/// \param buffer The demangler's `result`, which is valid only until the demangler returns.
/// \param bytes Up to 1 MiB. They are copied.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_buffer_append(
    buffer: Option<&mut rdc_buffer_t<'_>>,
    bytes: rdc_string_t<'_>,
) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        require_non_null(buffer, "buffer")?
            .0
            .extend_from_slice(bytes.to_bytes_with_limit(limits::USER_DATA, "bytes")?);
        Ok(())
    })
}

/// Appends the name that a query reports for a DDS name. An empty topic name omits the topic.
///
/// It runs with no lock held, and may query the cache. RMW_RET_BAD_ALLOC fails the query. Any other
/// error logs a warning, with what was appended as the reason; the topic is omitted, or the type
/// left unchanged.
pub type rdc_demangle_function_t = Option<
    extern "C" fn(
        state: *mut c_void,
        name: rdc_string_t<'_>,
        result: Option<&mut rdc_buffer_t<'_>>,
    ) -> rmw_ret_t,
>;

/// A demangler and its state.
#[repr(C)]
pub struct rdc_demangler_t {
    function: rdc_demangle_function_t,
    state: *mut c_void,
    /// Null, or an address that only this demangler uses for as long as the cache lives. Its
    /// results are then memoized, which makes queries much faster, so it must be pure.
    identity: *const c_void,
}

/// The demanglers of a listing. `types` receives only the types of topics that are kept.
/// A filter from rdc_filter_* is static: it is never null, and is not freed.
#[repr(C)]
pub struct rdc_filter_t {
    topics: rdc_demangler_t,
    types: rdc_demangler_t,
}

/// A C demangler, borrowed for one query.
pub(super) struct BorrowedDemangler<'a> {
    function:
        extern "C" fn(*mut c_void, rdc_string_t<'_>, Option<&mut rdc_buffer_t<'_>>) -> rmw_ret_t,
    demangler: &'a rdc_demangler_t,
    cache: &'a Cache,
}

impl<'a> BorrowedDemangler<'a> {
    pub(super) fn new(
        cache: Option<&'a rdc_graph_cache_t>,
        demangler: Option<&'a rdc_demangler_t>,
    ) -> Result<Self> {
        let demangler = require_non_null(demangler, "demangler")?;
        Ok(Self {
            function: require_non_null(demangler.function, "demangler")?,
            demangler,
            cache: Cache::from_handle(cache)?,
        })
    }
}

impl Demangler for BorrowedDemangler<'_> {
    fn identity(&self) -> Option<usize> {
        (!self.demangler.identity.is_null()).then_some(self.demangler.identity as usize)
    }

    fn demangle(&self, name: &[u8], output: &mut Vec<u8>) -> Result<()> {
        let (state, name) = (self.demangler.state, rdc_string_t::new(name));
        match self
            .cache
            .run_demangler(|| (self.function)(state, name, Some(&mut rdc_buffer_t(output))))
        {
            RMW_RET_OK => Ok(()),
            RMW_RET_BAD_ALLOC => Err(Error::OutOfMemory),
            code if output.is_empty() => Err(Error::InvalidArgument(format!("error {code}"))),
            _ => Err(Error::InvalidArgument(text::format_excerpt(output))),
        }
    }
}

/// A C filter, borrowed for one query.
pub(super) struct BorrowedFilter<'a>([BorrowedDemangler<'a>; 2]);

impl<'a> BorrowedFilter<'a> {
    pub(super) fn new(
        cache: Option<&'a rdc_graph_cache_t>,
        filter: Option<&'a rdc_filter_t>,
    ) -> Result<Self> {
        let filter = require_non_null(filter, "filter")?;
        Ok(Self([
            BorrowedDemangler::new(cache, Some(&filter.topics))?,
            BorrowedDemangler::new(cache, Some(&filter.types))?,
        ]))
    }

    pub(super) fn as_filter(&self) -> Filter<'_> {
        Filter { topics: &self.0[0], types: &self.0[1] }
    }
}

/// Each element's address is both its state and its identity.
static ROS_DEMANGLERS: [RosDemangler; RosDemangler::ALL.len()] = RosDemangler::ALL;

extern "C" fn run_ros_demangler(
    state: *mut c_void,
    name: rdc_string_t<'_>,
    result: Option<&mut rdc_buffer_t<'_>>,
) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        // SAFETY: `builtin_filter` pairs this function with an address in `ROS_DEMANGLERS`.
        let demangler =
            require_non_null(unsafe { state.cast::<RosDemangler>().as_ref() }, "state")?;
        demangler.demangle(name.to_bytes("name")?, require_non_null(result, "result")?.0);
        Ok(())
    })
}

const fn make_c_demangler(demangler: *const RosDemangler) -> rdc_demangler_t {
    let (state, identity) = (demangler.cast_mut().cast(), demangler.cast());
    rdc_demangler_t { function: Some(run_ros_demangler), state, identity }
}

/// A filter with static storage duration.
struct BuiltinFilter(rdc_filter_t);

// SAFETY: its pointers are to static demanglers, which are never written.
unsafe impl Sync for BuiltinFilter {}

macro_rules! builtin_filter {
    ($filter:expr) => {{
        static FILTER: BuiltinFilter = BuiltinFilter(rdc_filter_t {
            topics: make_c_demangler(&ROS_DEMANGLERS[$filter.0 as usize]),
            types: make_c_demangler(&ROS_DEMANGLERS[$filter.1 as usize]),
        });
        &FILTER.0
    }};
}

/// Returns the filter for ROS topics.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_filter_topics() -> &'static rdc_filter_t {
    builtin_filter!(RosFilter::TOPICS)
}

/// Returns the filter for ROS services, identified by their requests or their replies.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_filter_services() -> &'static rdc_filter_t {
    builtin_filter!(RosFilter::SERVICES)
}

/// Returns the filter for services by their requests. A node's readers yield its servers.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_filter_requests() -> &'static rdc_filter_t {
    builtin_filter!(RosFilter::REQUESTS)
}

/// Returns the filter for services by their replies. A node's readers yield its clients.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_filter_replies() -> &'static rdc_filter_t {
    builtin_filter!(RosFilter::REPLIES)
}

/// Returns the filter for every DDS topic, with names and types as they are on the wire.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_filter_raw() -> &'static rdc_filter_t {
    builtin_filter!(RosFilter::RAW)
}
