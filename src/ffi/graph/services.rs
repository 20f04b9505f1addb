//! Client and server info by service.

use super::cache::{get_graph, rdc_graph_cache_t};
use crate::Result;
use crate::ffi::support::allocator::{Allocator, append_element};
use crate::ffi::support::arguments::{
    Output, borrow_c_string, make_argument_error, require_non_null, require_zeroed,
};
use crate::ffi::support::convert;
use crate::ffi::support::guard::run_guarded;
use crate::ffi::sys::*;
use crate::graph::{NodeName, ServiceEndpoint};

impl Output for rmw_service_endpoint_info_array_t {
    fn is_zero(&self) -> bool {
        self.size == 0 && self.info_array.is_null()
    }
}

fn to_service_endpoint(info: &rmw_topic_endpoint_info_t) -> Result<ServiceEndpoint<'_, N>> {
    // SAFETY: each string of `info` is null or NUL-terminated.
    let borrow_string =
        |string, argument_name| require_non_null(unsafe { borrow_c_string(string) }, argument_name);
    let (name, namespace) = (
        borrow_string(info.node_name, "node_name")?,
        borrow_string(info.node_namespace, "node_namespace")?,
    );
    let service_type = borrow_string(info.topic_type, "topic_type")?;
    Ok(ServiceEndpoint {
        gid: &info.endpoint_gid,
        node: NodeName { namespace, name },
        service_type,
    })
}

fn allocate_pair<T>(allocator: Allocator<'_>, values: [T; 2]) -> Result<*mut T> {
    let array = allocator.allocate_array::<[T; 2]>(1)?;
    // SAFETY: the memory is new, and has capacity for the pair.
    unsafe { array.write(values) };
    Ok(array.cast())
}

/// Pairs the readers and writers of a service into its clients or servers.
///
/// \param kind RMW_ENDPOINT_CLIENT or RMW_ENDPOINT_SERVER.
/// \param readers_info,writers_info Their readers and writers, from
///   rdc_graph_cache_get_endpoints_info. The caller keeps ownership.
/// \param[out] endpoints_info One for each reader. A writer that is not discovered yet, and a hash
///   that a peer did not send, are zero. Free with rmw_service_endpoint_info_array_fini and the
///   same allocator.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_graph_cache_get_service_endpoints_info(
    cache: Option<&rdc_graph_cache_t>,
    kind: rmw_endpoint_type_t,
    readers_info: Option<&rmw_topic_endpoint_info_array_t>,
    writers_info: Option<&rmw_topic_endpoint_info_array_t>,
    allocator: Option<&rcutils_allocator_t>,
    endpoints_info: Option<&mut rmw_service_endpoint_info_array_t>,
) -> rmw_ret_t {
    run_guarded(|| {
        let (allocator, output) =
            (Allocator::new(allocator)?, require_zeroed(endpoints_info, "endpoints_info")?);
        if !matches!(kind, RMW_ENDPOINT_CLIENT | RMW_ENDPOINT_SERVER) {
            return Err(make_argument_error(
                "kind",
                "is neither RMW_ENDPOINT_CLIENT nor RMW_ENDPOINT_SERVER",
            ));
        }
        let (readers, writers) = (
            convert::borrow_endpoint_infos(readers_info, "readers_info")?,
            convert::borrow_endpoint_infos(writers_info, "writers_info")?,
        );
        let endpoints =
            readers.iter().chain(writers).map(to_service_endpoint).collect::<Result<Vec<_>>>()?;
        let (reader_endpoints, writer_endpoints) = endpoints.split_at(readers.len());
        let pairings =
            get_graph(cache)?.pair_service_endpoints(reader_endpoints, writer_endpoints)?;

        let mut result = rmw_service_endpoint_info_array_t {
            size: 0,
            info_array: allocator.allocate_array(readers.len())?,
        };
        let status = readers.iter().zip(reader_endpoints).zip(pairings).try_for_each(
            |((reader, endpoint), pairing)| {
                let writer = pairing.writer.map(|index| writers[index]).unwrap_or_default();
                // SAFETY: the array has capacity for each reader.
                let info = unsafe {
                    append_element(result.info_array, &mut result.size, Default::default())
                };
                (info.endpoint_type, info.endpoint_count) = (kind, 2);
                info.service_type_hash = convert::to_rosidl_hash(&pairing.service_hash);
                info.node_name = allocator.copy_string(endpoint.node.name)?;
                info.node_namespace = allocator.copy_string(endpoint.node.namespace)?;
                info.service_type = allocator.copy_string(endpoint.service_type)?;
                info.endpoint_gids =
                    allocate_pair(allocator, [reader.endpoint_gid, writer.endpoint_gid])?;
                info.qos_profiles =
                    allocate_pair(allocator, [reader.qos_profile, writer.qos_profile])?;
                Ok(())
            },
        );
        if status.is_err() {
            // SAFETY: the first `size` elements are initialised, and are from `allocator`.
            unsafe {
                rmw_service_endpoint_info_array_fini(&mut result, &mut { *allocator.c_allocator })
            };
        }
        status.map(|()| *output = result)
    })
}
