//! The calls of an RMW's discovery threads.

use super::announcement::rdc_announcement_t;
use super::cache::{get_writable_graph, rdc_graph_cache_t};
use crate::Result;
use crate::ffi::support::arguments::require_non_null;
use crate::ffi::support::convert;
use crate::ffi::support::guard::run_without_cancellation_guard;
use crate::ffi::support::process::CancellationGuard;
use crate::ffi::support::text::rdc_string_t;
use crate::ffi::sys::*;
use crate::graph::{DiscoveredEndpoint, Effect, EndpointAttributes};
use std::mem::MaybeUninit;

/// The effect of a discovery call. The pointer to it may always be null.
#[repr(C)]
pub struct rdc_effect_t {
    /// False if the endpoint or participant already existed, or was already removed.
    applied: bool,
    /// Whether the call triggers the change callback, for a caller with a callback of its own.
    notified: bool,
}

/// A reader or writer as discovery reports it.
#[repr(C)]
pub struct rdc_endpoint_t<'a> {
    /// RMW_ENDPOINT_PUBLISHER for a writer, RMW_ENDPOINT_SUBSCRIPTION for a reader.
    kind: rmw_endpoint_type_t,
    gid: Option<&'a rmw_gid_t>,
    participant: Option<&'a rmw_gid_t>,
    /// The DDS names, not demangled.
    topic: rdc_string_t<'a>,
    type_name: rdc_string_t<'a>,
    qos: Option<&'a rmw_qos_profile_t>,
    /// Either hash may be null.
    type_hash: Option<&'a rosidl_type_hash_t>,
    service_type_hash: Option<&'a rosidl_type_hash_t>,
}

#[track_caller]
fn run_discovery_call(
    output: Option<&mut MaybeUninit<rdc_effect_t>>,
    apply_change: impl FnOnce() -> Result<Effect>,
) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        let Effect { applied, notified } = apply_change()?;
        if let Some(output) = output {
            output.write(rdc_effect_t { applied, notified });
        }
        Ok(())
    })
}

/// Adds a reader or writer. One of that kind and GID that already exists is unchanged, but
/// gains a service type hash that it lacked.
///
/// \param endpoint The discovered endpoint. It is copied. Its participant need not be known.
/// \param[out] effect It may be null. `applied` is whether it is new.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_add_endpoint(
    cache: Option<&rdc_graph_cache_t>,
    endpoint: Option<&rdc_endpoint_t<'_>>,
    effect: Option<&mut MaybeUninit<rdc_effect_t>>,
) -> rmw_ret_t {
    run_discovery_call(effect, || {
        let endpoint = require_non_null(endpoint, "endpoint")?;
        get_writable_graph(cache)?.add_endpoint(&DiscoveredEndpoint {
            kind: convert::to_kind(endpoint.kind)?,
            gid: convert::to_gid(endpoint.gid, "gid")?,
            participant: convert::to_gid(endpoint.participant, "participant")?,
            topic: endpoint.topic.to_bytes("topic")?,
            type_name: endpoint.type_name.to_bytes("type_name")?,
            attributes: &EndpointAttributes {
                qos: convert::to_qos(require_non_null(endpoint.qos, "qos")?),
                type_hash: endpoint.type_hash.map(convert::to_type_hash).unwrap_or_default(),
                service_hash: endpoint.service_type_hash.map(convert::to_type_hash),
            },
        })
    })
}

/// Removes a reader or writer, if it exists.
///
/// \param[out] effect It may be null. `applied` is whether it existed.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_remove_endpoint(
    cache: Option<&rdc_graph_cache_t>,
    kind: rmw_endpoint_type_t,
    gid: Option<&rmw_gid_t>,
    effect: Option<&mut MaybeUninit<rdc_effect_t>>,
) -> rmw_ret_t {
    run_discovery_call(effect, || {
        get_writable_graph(cache)?
            .remove_endpoint(convert::to_kind(kind)?, convert::to_gid(gid, "gid")?)
    })
}

/// Adds a ROS participant, or sets its enclave.
///
/// If it was removed, its retained nodes are restored as rdc_graph_cache_remove_participant
/// describes. Its next announcement is applied immediately.
///
/// \param enclave Its enclave, as from rdc_parse_enclave_from_user_data. It is copied.
/// \param[out] effect It may be null. `applied` is whether it became visible.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_add_participant(
    cache: Option<&rdc_graph_cache_t>,
    participant: Option<&rmw_gid_t>,
    enclave: rdc_string_t<'_>,
    effect: Option<&mut MaybeUninit<rdc_effect_t>>,
) -> rmw_ret_t {
    run_discovery_call(effect, || {
        get_writable_graph(cache)?.add_participant(
            convert::to_gid(participant, "participant")?,
            enclave.to_bytes("enclave")?,
        )
    })
}

/// Removes a participant and its nodes, but not its endpoints.
///
/// Its last announcement is retained, as is one that arrives late. A retained node is visible
/// only while it claims an endpoint that was added, or added again, since that removal.
///
/// \param participant The participant's GID. It need not be known.
/// \param[out] effect It may be null. `applied` is whether it was visible.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_remove_participant(
    cache: Option<&rdc_graph_cache_t>,
    participant: Option<&rmw_gid_t>,
    effect: Option<&mut MaybeUninit<rdc_effect_t>>,
) -> rmw_ret_t {
    run_discovery_call(effect, || {
        get_writable_graph(cache)?.remove_participant(convert::to_gid(participant, "participant")?)
    })
}

/// Applies an announcement from ros_discovery_info, which replaces the participant's nodes.
///
/// An unknown participant is added with an empty enclave. A node whose name is empty, or starts
/// with a NUL, is omitted with a warning.
///
/// \param announcement The content of the message. It is copied.
/// \param[out] effect It may be null. `applied` is false if the participant was removed, so the
///   announcement is only retained.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_announce(
    cache: Option<&rdc_graph_cache_t>,
    announcement: Option<&rdc_announcement_t<'_>>,
    effect: Option<&mut MaybeUninit<rdc_effect_t>>,
) -> rmw_ret_t {
    run_discovery_call(effect, || {
        // The warning about an unnamed node writes to stderr.
        let _cancellation_guard = CancellationGuard::new();
        let announcement = require_non_null(announcement, "announcement")?;
        get_writable_graph(cache)?
            .apply_announcement(&announcement.participant.data, &announcement.to_views()?)
    })
}
