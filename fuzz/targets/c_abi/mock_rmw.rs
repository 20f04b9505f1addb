//! A mock RMW: the callbacks of a context, and a record of what they published.

use crate::GID_SIZE;
use crate::c::*;
use crate::memory::as_slice;
use crate::model::PublishOutcome;
use rmw_dds_common_rs::graph::NodeRecord;
use std::cell::Cell;
use std::ffi::c_void;

pub type NodeRecords = Vec<NodeRecord<GID_SIZE>>;

pub unsafe fn copy_nodes(announcement: &rdc_announcement_t) -> NodeRecords {
    let copy_node = |node: &rdc_node_entities_t| {
        let [namespace, name] = [node.node_namespace, node.node_name]
            .map(|name| as_slice(name.data.cast(), name.size).to_vec());
        let gids = [(node.reader_gids, node.reader_count), (node.writer_gids, node.writer_count)]
            .map(|(gids, gid_count)| as_slice(gids.cast(), gid_count).to_vec());
        NodeRecord { namespace, name, gids }
    };
    as_slice(announcement.nodes, announcement.node_count).iter().map(copy_node).collect()
}

pub struct MockRmw {
    pub outcome: Cell<PublishOutcome>,
    /// The announcement that the last update tried to publish.
    pub published_nodes: Cell<Option<NodeRecords>>,
}

impl MockRmw {
    pub fn new(outcome: PublishOutcome) -> Self {
        Self { outcome: Cell::new(outcome), published_nodes: Cell::new(None) }
    }

    pub fn as_state(&self) -> *mut c_void {
        std::ptr::from_ref(self).cast_mut().cast()
    }
}

pub unsafe extern "C" fn on_changed(rmw: *mut c_void) -> rmw_ret_t {
    match (*rmw.cast::<MockRmw>()).outcome.get() {
        PublishOutcome::InterruptedAtChange => RDC_RET_INTERRUPTED,
        _ => RMW_RET_OK,
    }
}

pub unsafe extern "C" fn on_publish(
    rmw: *mut c_void,
    announcement: *const rdc_announcement_t,
) -> rmw_ret_t {
    let rmw = &*rmw.cast::<MockRmw>();
    assert_eq!(rmw.published_nodes.replace(Some(copy_nodes(&*announcement))), None);
    match rmw.outcome.get() {
        PublishOutcome::Published => RMW_RET_OK,
        PublishOutcome::PublishFails => RMW_RET_ERROR,
        _ => RDC_RET_INTERRUPTED,
    }
}
