//! A participant's announcement, in its C representation.

use crate::ffi::support::arguments::borrow_array;
use crate::ffi::support::convert;
use crate::ffi::support::text::rdc_string_t;
use crate::ffi::sys::*;
use crate::graph::NodeView;
use crate::{Result, limits};
use std::ffi::c_void;

/// One node of an announcement. All of its pointers are borrowed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rdc_node_entities_t<'a> {
    node_name: rdc_string_t<'a>,
    node_namespace: rdc_string_t<'a>,
    /// Contiguous GIDs, RMW_GID_STORAGE_SIZE bytes each, as in a sequence of Gid messages.
    reader_gids: *const u8,
    reader_count: usize,
    writer_gids: *const u8,
    writer_count: usize,
}

impl<'a> rdc_node_entities_t<'a> {
    fn new(node: NodeView<'a, N>) -> Self {
        let [readers, writers] = node.gids;
        Self {
            node_name: rdc_string_t::new(node.name.name),
            node_namespace: rdc_string_t::new(node.name.namespace),
            reader_gids: readers.as_ptr().cast(),
            reader_count: readers.len(),
            writer_gids: writers.as_ptr().cast(),
            writer_count: writers.len(),
        }
    }

    fn to_view(self) -> Result<NodeView<'a, N>> {
        // SAFETY: the caller provides `gid_count` GIDs for `'a`, and a GID has no alignment.
        let borrow_gids = |gids: *const u8, gid_count, argument_name| unsafe {
            borrow_array(gids.cast(), gid_count, limits::ANNOUNCED_GIDS, argument_name)
        };
        let name = convert::to_node_name(self.node_name, self.node_namespace)?;
        let readers = borrow_gids(self.reader_gids, self.reader_count, "reader_gids")?;
        let writers = borrow_gids(self.writer_gids, self.writer_count, "writer_gids")?;
        Ok(NodeView { name, gids: [readers, writers] })
    }
}

/// A participant's nodes and their endpoints: the content of a ParticipantEntitiesInfo message.
#[repr(C)]
pub struct rdc_announcement_t<'a> {
    pub(crate) participant: rmw_gid_t,
    nodes: *const rdc_node_entities_t<'a>,
    node_count: usize,
}

/// Receives an announcement, which is valid until it returns. In a context it publishes the
/// announcement on ros_discovery_info, and may query the cache.
pub type rdc_publish_function_t =
    Option<extern "C" fn(state: *mut c_void, announcement: &rdc_announcement_t<'_>) -> rmw_ret_t>;

impl<'a> rdc_announcement_t<'a> {
    pub(super) fn to_views(&self) -> Result<Vec<NodeView<'a, N>>> {
        // SAFETY: `nodes` points to `node_count` elements.
        let nodes =
            unsafe { borrow_array(self.nodes, self.node_count, limits::ANNOUNCED_NODES, "nodes") }?;
        let mut views = Vec::with_capacity(nodes.len());
        for node in nodes {
            views.push(node.to_view()?);
        }
        Ok(views)
    }

    /// Calls `callback` with an announcement that borrows `nodes`.
    pub(crate) fn call_with_nodes<T>(
        participant: rmw_gid_t,
        nodes: impl Iterator<Item = NodeView<'a, N>>,
        callback: impl FnOnce(&rdc_announcement_t<'_>) -> T,
    ) -> T {
        let entities = Vec::from_iter(nodes.map(rdc_node_entities_t::new));
        callback(&Self { participant, nodes: entities.as_ptr(), node_count: entities.len() })
    }
}
