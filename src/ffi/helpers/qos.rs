//! QoS compatibility checks, and the resolution of best-available policies.

use crate::ffi::support::arguments::{make_argument_error, require_non_null};
use crate::ffi::support::convert;
use crate::ffi::support::guard::run_without_cancellation_guard;
use crate::ffi::sys::*;
use crate::graph::EndpointKind;
use crate::qos::{self, Compatibility};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// Checks whether a publisher and a subscription match, and reports why. It allocates nothing.
///
/// \param publisher,subscription Their profiles.
/// \param[out] compatibility RMW_QOS_COMPATIBILITY_OK, _WARNING or _ERROR. A mismatch is not an
///   error of the call.
/// \param[out] reason The caller's buffer for the reasons, truncated to fit and NUL-terminated.
/// \param reason_size Its size in bytes. If that is zero, `reason` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_qos_check_compatible(
    publisher: Option<&rmw_qos_profile_t>,
    subscription: Option<&rmw_qos_profile_t>,
    compatibility: Option<&mut MaybeUninit<rmw_qos_compatibility_type_t>>,
    reason: *mut c_char,
    reason_size: usize,
) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        let publisher = convert::to_qos(require_non_null(publisher, "publisher")?);
        let subscription = convert::to_qos(require_non_null(subscription, "subscription")?);
        let compatibility = require_non_null(compatibility, "compatibility")?;
        if reason.is_null() && reason_size != 0 {
            return Err(make_argument_error("reason", "is null, but reason_size is not zero"));
        }
        let (capacity, mut offset) = (reason_size.saturating_sub(1), 0);
        let result = qos::check_compatible(&publisher, &subscription, |fragment| {
            let length = fragment.len().min(capacity - offset);
            if length != 0 {
                // SAFETY: `reason` has `reason_size` bytes, and the last is not written here.
                unsafe {
                    reason.add(offset).copy_from_nonoverlapping(fragment.as_ptr().cast(), length)
                };
                offset += length;
            }
        });
        if reason_size != 0 {
            // SAFETY: `offset` is at most the index of the last byte.
            unsafe { reason.add(offset).write(0) };
        }
        compatibility.write(match result {
            Compatibility::Ok => RMW_QOS_COMPATIBILITY_OK,
            Compatibility::Warning => RMW_QOS_COMPATIBILITY_WARNING,
            Compatibility::Error => RMW_QOS_COMPATIBILITY_ERROR,
        });
        Ok(())
    })
}

/// Checks whether the peers of a new publisher or subscription must be looked up.
///
/// \param profile Its profile.
/// \param[out] result Whether any policy of it is best available.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_qos_has_best_available(
    profile: Option<&rmw_qos_profile_t>,
    result: Option<&mut MaybeUninit<bool>>,
) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        require_non_null(result, "result")?
            .write(convert::to_qos(require_non_null(profile, "profile")?).has_best_available());
        Ok(())
    })
}

/// Resolves the best-available policies of a new endpoint so that they match all of its peers.
///
/// \param kind RMW_ENDPOINT_PUBLISHER or RMW_ENDPOINT_SUBSCRIPTION: the new endpoint's kind.
/// \param peers The endpoints of the other kind, from rdc_graph_cache_get_endpoints_info with the
///   new endpoint's own DDS topic name. With avoid_ros_namespace_conventions it has no `rt` prefix.
/// \param[in,out] profile The new endpoint's profile, which must not lie within `peers`. Its other
///   policies are unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_qos_choose_best_available(
    kind: rmw_endpoint_type_t,
    peers: Option<&rmw_topic_endpoint_info_array_t>,
    profile: Option<&mut rmw_qos_profile_t>,
) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        let peers = convert::borrow_endpoint_infos(peers, "peers")?
            .iter()
            .map(|peer| convert::to_qos(&peer.qos_profile));
        let profile = require_non_null(profile, "profile")?;
        *profile = convert::to_rmw_qos(&match convert::to_kind(kind)? {
            EndpointKind::Writer => convert::to_qos(profile).resolve_for_publisher(peers),
            EndpointKind::Reader => convert::to_qos(profile).resolve_for_subscription(peers),
        });
        Ok(())
    })
}

/// Resolves the best-available policies of a client or service, from rmw's profile for services.
///
/// \param[in,out] profile Its profile. The other policies are unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_qos_choose_for_service(profile: Option<&mut rmw_qos_profile_t>) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        require_non_null(profile, "profile").map(|profile| {
            *profile = convert::to_rmw_qos(&convert::to_qos(profile).resolve_for_service())
        })
    })
}
