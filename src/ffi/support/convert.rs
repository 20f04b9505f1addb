//! Converts between rmw's value types and the core's.

use super::arguments::{borrow_array, make_argument_error, require_non_null};
use super::text::rdc_string_t;
use crate::ffi::sys::*;
use crate::gid::Gid;
use crate::graph::{EndpointKind, NodeName};
use crate::qos::{Durability, History, Liveliness, Qos, Reliability};
use crate::time::Duration;
use crate::user_data::TypeHash;
use crate::{Result, limits};

// The core's policy values equal rmw's, so a conversion is a copy.
const _: () = {
    assert!(History::KEEP_LAST.0 == RMW_QOS_POLICY_HISTORY_KEEP_LAST);
    assert!(History::KEEP_ALL.0 == RMW_QOS_POLICY_HISTORY_KEEP_ALL);
    assert!(Reliability::RELIABLE.0 == RMW_QOS_POLICY_RELIABILITY_RELIABLE);
    assert!(Reliability::BEST_EFFORT.0 == RMW_QOS_POLICY_RELIABILITY_BEST_EFFORT);
    assert!(Reliability::UNKNOWN.0 == RMW_QOS_POLICY_RELIABILITY_UNKNOWN);
    assert!(Durability::TRANSIENT_LOCAL.0 == RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL);
    assert!(Durability::VOLATILE.0 == RMW_QOS_POLICY_DURABILITY_VOLATILE);
    assert!(Durability::UNKNOWN.0 == RMW_QOS_POLICY_DURABILITY_UNKNOWN);
    assert!(Liveliness::AUTOMATIC.0 == RMW_QOS_POLICY_LIVELINESS_AUTOMATIC);
    assert!(Liveliness::MANUAL_BY_TOPIC.0 == RMW_QOS_POLICY_LIVELINESS_MANUAL_BY_TOPIC);
    assert!(Liveliness::UNKNOWN.0 == RMW_QOS_POLICY_LIVELINESS_UNKNOWN);
};
#[cfg(since_jazzy)]
const _: () = {
    use crate::context::startup::DEFAULT_DISCOVERY_RANGE;
    assert!(DEFAULT_DISCOVERY_RANGE == RMW_AUTOMATIC_DISCOVERY_RANGE_LOCALHOST);
    assert!(Reliability::BEST_AVAILABLE.0 == RMW_QOS_POLICY_RELIABILITY_BEST_AVAILABLE);
    assert!(Durability::BEST_AVAILABLE.0 == RMW_QOS_POLICY_DURABILITY_BEST_AVAILABLE);
    assert!(Liveliness::BEST_AVAILABLE.0 == RMW_QOS_POLICY_LIVELINESS_BEST_AVAILABLE);
};

/// Uses only `data`: Connext leaves the identifier null.
pub(crate) fn to_gid<'a>(gid: Option<&'a rmw_gid_t>, argument_name: &str) -> Result<&'a Gid<N>> {
    Ok(&require_non_null(gid, argument_name)?.data)
}

pub(crate) fn to_rmw_gid(data: Gid<N>) -> rmw_gid_t {
    rmw_gid_t { data, ..Default::default() }
}

pub(crate) fn to_kind(kind: rmw_endpoint_type_t) -> Result<EndpointKind> {
    match kind {
        RMW_ENDPOINT_PUBLISHER => Ok(EndpointKind::Writer),
        RMW_ENDPOINT_SUBSCRIPTION => Ok(EndpointKind::Reader),
        _ => Err(make_argument_error(
            "kind",
            "is neither RMW_ENDPOINT_PUBLISHER nor RMW_ENDPOINT_SUBSCRIPTION",
        )),
    }
}

pub(crate) fn to_rmw_kind(kind: EndpointKind) -> rmw_endpoint_type_t {
    match kind {
        EndpointKind::Writer => RMW_ENDPOINT_PUBLISHER,
        EndpointKind::Reader => RMW_ENDPOINT_SUBSCRIPTION,
    }
}

pub(crate) fn to_node_name<'a>(
    name: rdc_string_t<'a>,
    namespace: rdc_string_t<'a>,
) -> Result<NodeName<'a>> {
    Ok(NodeName {
        name: name.to_bytes("node_name")?,
        namespace: namespace.to_bytes("node_namespace")?,
    })
}

pub(crate) fn to_duration(time: rmw_time_t) -> Duration {
    Duration::new(time.sec, time.nsec)
}

pub(crate) fn to_rmw_time(duration: Duration) -> rmw_time_t {
    rmw_time_t { sec: duration.sec, nsec: duration.nsec }
}

pub(crate) fn to_qos(qos: &rmw_qos_profile_t) -> Qos {
    Qos {
        history: History(qos.history),
        depth: qos.depth,
        reliability: Reliability(qos.reliability),
        durability: Durability(qos.durability),
        deadline: to_duration(qos.deadline),
        lifespan: to_duration(qos.lifespan),
        liveliness: Liveliness(qos.liveliness),
        lease: to_duration(qos.liveliness_lease_duration),
        avoid_ros_namespace_conventions: qos.avoid_ros_namespace_conventions,
    }
}

pub(crate) fn to_rmw_qos(qos: &Qos) -> rmw_qos_profile_t {
    rmw_qos_profile_t {
        history: qos.history.0,
        depth: qos.depth,
        reliability: qos.reliability.0,
        durability: qos.durability.0,
        deadline: to_rmw_time(qos.deadline),
        lifespan: to_rmw_time(qos.lifespan),
        liveliness: qos.liveliness.0,
        liveliness_lease_duration: to_rmw_time(qos.lease),
        avoid_ros_namespace_conventions: qos.avoid_ros_namespace_conventions,
    }
}

#[cfg(since_jazzy)]
pub(crate) fn to_type_hash(hash: &rosidl_type_hash_t) -> TypeHash {
    TypeHash { version: hash.version, value: hash.value }
}

#[cfg(not(since_jazzy))]
pub(crate) fn to_type_hash(_: &rosidl_type_hash_t) -> TypeHash {
    TypeHash::default()
}

#[cfg(since_jazzy)]
pub(crate) fn to_rosidl_hash(hash: &TypeHash) -> rosidl_type_hash_t {
    rosidl_type_hash_t { version: hash.version, value: hash.value }
}

/// Borrows the result of an earlier query.
pub(crate) fn borrow_endpoint_infos<'a>(
    infos: Option<&'a rmw_topic_endpoint_info_array_t>,
    argument_name: &str,
) -> Result<&'a [rmw_topic_endpoint_info_t]> {
    let infos = require_non_null(infos, argument_name)?;
    // SAFETY: `info_array` is null or has `size` elements.
    unsafe { borrow_array(infos.info_array, infos.size, limits::ENDPOINTS, argument_name) }
}
