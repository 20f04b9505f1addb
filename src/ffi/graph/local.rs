//! Changes to this process's own participant, and its outgoing announcement.

use super::announcement::{rdc_announcement_t, rdc_publish_function_t};
use super::cache::{get_graph, rdc_graph_cache_t, register_graph};
use crate::Result;
use crate::context::{Entity, Update};
use crate::ffi::support::arguments::{make_argument_error, require_non_null};
use crate::ffi::support::convert;
use crate::ffi::support::guard::{run_guarded_with_code, run_without_cancellation_guard};
use crate::ffi::support::text::rdc_string_t;
use crate::ffi::sys::*;
use crate::graph::Action;
use std::ffi::c_void;

/// RDC_ADD or RDC_REMOVE.
pub type rdc_action_t = u32;
pub const RDC_ADD: rdc_action_t = 1;
pub const RDC_REMOVE: rdc_action_t = 2;

/// One of RDC_ENTITY_*.
pub type rdc_entity_t = u32;
pub const RDC_ENTITY_NODE: rdc_entity_t = 1;
pub const RDC_ENTITY_PUBLISHER: rdc_entity_t = 2;
pub const RDC_ENTITY_SUBSCRIPTION: rdc_entity_t = 3;
pub const RDC_ENTITY_CLIENT: rdc_entity_t = 4;
pub const RDC_ENTITY_SERVICE: rdc_entity_t = 5;

/// The addition or removal of a node, or of a publisher, subscription, client or service of it.
#[repr(C)]
pub struct rdc_update_t<'a> {
    action: rdc_action_t,
    entity: rdc_entity_t,
    node_name: rdc_string_t<'a>,
    node_namespace: rdc_string_t<'a>,
    /// The entity's DDS endpoints. One that it does not have may be null.
    writer: Option<&'a rmw_gid_t>,
    reader: Option<&'a rmw_gid_t>,
}

pub(crate) fn convert_update<'a>(update: Option<&rdc_update_t<'a>>) -> Result<Update<'a, N>> {
    let update = require_non_null(update, "update")?;
    let get_writer = || convert::to_gid(update.writer, "writer").copied();
    let get_reader = || convert::to_gid(update.reader, "reader").copied();
    let action = match update.action {
        RDC_ADD => Action::Add,
        RDC_REMOVE => Action::Remove,
        _ => return Err(make_argument_error("action", "is neither RDC_ADD nor RDC_REMOVE")),
    };
    let entity = match update.entity {
        RDC_ENTITY_NODE => Entity::Node,
        RDC_ENTITY_PUBLISHER => Entity::Publisher { writer: get_writer()? },
        RDC_ENTITY_SUBSCRIPTION => Entity::Subscription { reader: get_reader()? },
        RDC_ENTITY_CLIENT => Entity::Client { writer: get_writer()?, reader: get_reader()? },
        RDC_ENTITY_SERVICE => Entity::Service { reader: get_reader()?, writer: get_writer()? },
        _ => return Err(make_argument_error("entity", "is none of RDC_ENTITY_*")),
    };
    Ok(Update {
        action,
        node: convert::to_node_name(update.node_name, update.node_namespace)?,
        entity,
    })
}

/// Changes a participant's nodes, and publishes nothing. The change callback runs once for the
/// node, or for each endpoint.
///
/// Removing an endpoint that the node never had is not an error. Removing a publisher whose GID the
/// node has only as a reader removes that reader. If node names are equal, the first node changes.
///
/// \param participant The GID of the participant that has the node.
/// \param update The change. It is copied.
/// \retval RDC_RET_UNKNOWN_PARTICIPANT That participant is not visible in the cache.
/// \retval RMW_RET_NODE_NAME_NON_EXISTENT The participant has no such node.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_update(
    cache: Option<&rdc_graph_cache_t>,
    participant: Option<&rmw_gid_t>,
    update: Option<&rdc_update_t<'_>>,
) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        convert_update(update)?
            .apply(register_graph(cache)?, convert::to_gid(participant, "participant")?)
    })
}

/// Passes a participant's announcement to `receive`, for a caller that publishes it separately.
///
/// \param receive Called once, on this thread and under the cache's lock: it must only copy the
///   announcement, and not call this library.
/// \param state Passed to `receive`. It may be null.
/// \return What `receive` returned, a common error, or:
/// \retval RDC_RET_UNKNOWN_PARTICIPANT That participant is not visible in the cache.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_get_announcement(
    cache: Option<&rdc_graph_cache_t>,
    participant: Option<&rmw_gid_t>,
    receive: rdc_publish_function_t,
    state: *mut c_void,
) -> rmw_ret_t {
    run_guarded_with_code(|| {
        let (&participant, receive) =
            (require_non_null(participant, "participant")?, require_non_null(receive, "receive")?);
        get_graph(cache)?.copy_announcement(&participant.data, |nodes| {
            rdc_announcement_t::call_with_nodes(
                participant,
                nodes.iter().map(|node| node.view()),
                |announcement| receive(state, announcement),
            )
        })
    })
}
