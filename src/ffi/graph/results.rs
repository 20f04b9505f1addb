//! Builds the results of queries in rmw's own structs.
//!
//! A result is built separately from the output, and rmw's `fini` can free it at every step. So a
//! failing allocator leaves the output unchanged, and leaks nothing.

use crate::Result;
use crate::ffi::support::allocator::{Allocator, OwnedStringArray, append_element};
use crate::ffi::support::arguments::Output;
use crate::ffi::support::convert;
use crate::ffi::sys::*;
use crate::graph::{EndpointKind, EndpointList, Listing};

impl Output for rmw_names_and_types_t {
    fn is_zero(&self) -> bool {
        self.names.is_zero() && self.types.is_null()
    }
}

impl Output for rmw_topic_endpoint_info_array_t {
    fn is_zero(&self) -> bool {
        self.size == 0 && self.info_array.is_null()
    }
}

pub(super) fn build_names_and_types(
    allocator: Allocator<'_>,
    listing: &Listing,
) -> Result<rmw_names_and_types_t> {
    let (name_count, mut result) = (listing.name_count(), rmw_names_and_types_t::default());
    if name_count == 0 {
        return Ok(result);
    }
    let mut fill_result = || {
        result.names = allocator.allocate_string_array(name_count)?;
        result.types = allocator.allocate_array(name_count)?;
        for (name, types) in listing.iter().take(name_count) {
            let types = OwnedStringArray::collect(allocator, types.clone().count(), types)?;
            let (name, names) = (allocator.copy_string(name)?, &mut result.names);
            // SAFETY: both arrays have capacity `name_count` and length `names.size`.
            unsafe {
                result.types.add(names.size).write(types.release());
                append_element(names.data, &mut names.size, name);
            }
        }
        Ok(())
    };
    let status = fill_result();
    if status.is_err() && !result.is_zero() {
        // SAFETY: the sizes count only initialised elements.
        unsafe { rmw_names_and_types_fini(&mut result) };
    }
    status.map(|()| result)
}

pub(super) fn build_endpoint_infos(
    allocator: Allocator<'_>,
    kind: EndpointKind,
    endpoints: &EndpointList<N>,
) -> Result<rmw_topic_endpoint_info_array_t> {
    let mut endpoints = endpoints.iter();
    let mut result = rmw_topic_endpoint_info_array_t {
        size: 0,
        info_array: allocator.allocate_array(endpoints.len())?,
    };
    let status = endpoints.try_for_each(|endpoint| {
        let info = rmw_topic_endpoint_info_t {
            #[cfg(since_jazzy)]
            topic_type_hash: convert::to_rosidl_hash(&endpoint.attributes.type_hash),
            endpoint_type: convert::to_rmw_kind(kind),
            endpoint_gid: *endpoint.gid,
            qos_profile: convert::to_rmw_qos(&endpoint.attributes.qos),
            ..Default::default()
        };
        // SAFETY: the array has capacity for each endpoint.
        let info = unsafe { append_element(result.info_array, &mut result.size, info) };
        info.node_name = allocator.copy_string(endpoint.node.name)?;
        info.node_namespace = allocator.copy_string(endpoint.node.namespace)?;
        info.topic_type = allocator.copy_string(endpoint.type_name)?;
        Ok(())
    });
    if status.is_err() {
        // SAFETY: the first `size` elements are initialised, and are from `allocator`.
        unsafe { rmw_topic_endpoint_info_array_fini(&mut result, &mut { *allocator.c_allocator }) };
    }
    status.map(|()| result)
}
