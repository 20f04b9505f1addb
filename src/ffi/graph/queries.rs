//! The queries of a cache. Results are freed by rmw's and rcutils' own `fini` functions.

use super::cache::{get_graph, rdc_graph_cache_t};
use super::demanglers::{BorrowedDemangler, BorrowedFilter, rdc_demangler_t, rdc_filter_t};
use super::results::{build_endpoint_infos, build_names_and_types};
use crate::ffi::support::allocator::{Allocator, OwnedStringArray};
use crate::ffi::support::arguments::{make_argument_error, require_non_null, require_zeroed};
use crate::ffi::support::convert;
use crate::ffi::support::guard::{run_guarded, run_without_cancellation_guard};
use crate::ffi::support::text::rdc_string_t;
use crate::ffi::sys::*;
use crate::graph::NodeListEntry;
use std::mem::MaybeUninit;

/// Counts the writers or readers of a topic. It allocates nothing.
///
/// \param[out] count The number of endpoints; zero for an unknown topic.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_count_endpoints(
    cache: Option<&rdc_graph_cache_t>,
    kind: rmw_endpoint_type_t,
    topic: rdc_string_t<'_>,
    count: Option<&mut MaybeUninit<usize>>,
) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        require_non_null(count, "count")?.write(
            get_graph(cache)?.count_endpoints(convert::to_kind(kind)?, topic.to_bytes("topic")?)?,
        );
        Ok(())
    })
}

/// Counts the nodes. It allocates nothing.
///
/// \param[out] count The number of nodes, including those with duplicate names.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_count_nodes(
    cache: Option<&rdc_graph_cache_t>,
    count: Option<&mut MaybeUninit<usize>>,
) -> rmw_ret_t {
    run_without_cancellation_guard(|| {
        require_non_null(count, "count")?.write(get_graph(cache)?.node_count()?);
        Ok(())
    })
}

/// Describes the writers or readers of a topic.
///
/// \param type_demangler Demangles their types, as `&rdc_filter_topics()->types` does.
/// \param[out] endpoints_info The endpoints in the order of their GIDs; none for an unknown topic.
///   Free with rmw_topic_endpoint_info_array_fini and the same allocator.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_get_endpoints_info(
    cache: Option<&rdc_graph_cache_t>,
    kind: rmw_endpoint_type_t,
    topic: rdc_string_t<'_>,
    type_demangler: Option<&rdc_demangler_t>,
    allocator: Option<&rcutils_allocator_t>,
    endpoints_info: Option<&mut rmw_topic_endpoint_info_array_t>,
) -> rmw_ret_t {
    run_guarded(|| {
        let (allocator, output) =
            (Allocator::new(allocator)?, require_zeroed(endpoints_info, "endpoints_info")?);
        let (kind, topic, type_demangler) = (
            convert::to_kind(kind)?,
            topic.to_bytes("topic")?,
            BorrowedDemangler::new(cache, type_demangler)?,
        );
        let endpoints = get_graph(cache)?.get_endpoints(kind, topic, &type_demangler)?;
        *output = build_endpoint_infos(allocator, kind, &endpoints)?;
        Ok(())
    })
}

/// Lists topics or services, with their types.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_get_names_and_types(
    cache: Option<&rdc_graph_cache_t>,
    filter: Option<&rdc_filter_t>,
    allocator: Option<&rcutils_allocator_t>,
    names_and_types: Option<&mut rmw_names_and_types_t>,
) -> rmw_ret_t {
    run_guarded(|| {
        let allocator = Allocator::new(allocator)?;
        let output = require_zeroed(names_and_types, "names_and_types")?;
        let filter = BorrowedFilter::new(cache, filter)?;
        *output = build_names_and_types(
            allocator,
            &*get_graph(cache)?.get_names_and_types(filter.as_filter())?,
        )?;
        Ok(())
    })
}

/// Lists the topics or services on which a node has writers, or readers, with their types.
///
/// \param node_name,node_namespace The node. All nodes of that name are used, in any participant.
/// \retval RMW_RET_NODE_NAME_NON_EXISTENT There is no such node.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_get_names_and_types_by_node(
    cache: Option<&rdc_graph_cache_t>,
    kind: rmw_endpoint_type_t,
    node_name: rdc_string_t<'_>,
    node_namespace: rdc_string_t<'_>,
    filter: Option<&rdc_filter_t>,
    allocator: Option<&rcutils_allocator_t>,
    names_and_types: Option<&mut rmw_names_and_types_t>,
) -> rmw_ret_t {
    run_guarded(|| {
        let allocator = Allocator::new(allocator)?;
        let output = require_zeroed(names_and_types, "names_and_types")?;
        let (kind, node) =
            (convert::to_kind(kind)?, convert::to_node_name(node_name, node_namespace)?);
        let filter = BorrowedFilter::new(cache, filter)?;
        *output = build_names_and_types(
            allocator,
            &get_graph(cache)?.get_names_and_types_by_node(kind, node, filter.as_filter())?,
        )?;
        Ok(())
    })
}

/// Lists the nodes, in the order of their participants' GIDs and then as announced.
///
/// \param[out] node_names,node_namespaces,enclaves Separate arrays, with one entry for each node.
///   `enclaves` may be null. Free each with rcutils_string_array_fini.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_graph_cache_get_node_names(
    cache: Option<&rdc_graph_cache_t>,
    allocator: Option<&rcutils_allocator_t>,
    node_names: *mut rcutils_string_array_t,
    node_namespaces: *mut rcutils_string_array_t,
    enclaves: *mut rcutils_string_array_t,
) -> rmw_ret_t {
    run_guarded(|| {
        let is_aliased =
            |left: *mut rcutils_string_array_t, right| !left.is_null() && left == right;
        if is_aliased(node_names, node_namespaces)
            || is_aliased(node_names, enclaves)
            || is_aliased(node_namespaces, enclaves)
        {
            return Err(make_argument_error(
                "node_names, node_namespaces and enclaves",
                "must be distinct; two outputs are equal",
            ));
        }
        // SAFETY: each pointer is null or points to an array, and they are distinct.
        let (names, namespaces, enclaves) =
            unsafe { (node_names.as_mut(), node_namespaces.as_mut(), enclaves.as_mut()) };
        let (names, namespaces) =
            (require_zeroed(names, "node_names")?, require_zeroed(namespaces, "node_namespaces")?);
        let enclaves = enclaves.map(|array| require_zeroed(Some(array), "enclaves")).transpose()?;
        let (allocator, nodes) = (Allocator::new(allocator)?, get_graph(cache)?.get_nodes()?);
        let collect_column = |get_field: fn(&NodeListEntry) -> &[u8]| {
            OwnedStringArray::collect(allocator, nodes.len(), nodes.iter().map(get_field))
        };
        let name_column = collect_column(|(node, _)| node.as_name().name)?;
        let namespace_column = collect_column(|(node, _)| node.as_name().namespace)?;
        if let Some(enclaves) = enclaves {
            *enclaves = collect_column(|(_, enclave)| enclave)?.release();
        }
        (*names, *namespaces) = (name_column.release(), namespace_column.release());
        Ok(())
    })
}
