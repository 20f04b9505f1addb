//! A participant's outgoing announcement, and the transport that sends it.

use super::pacing::ThreadScheduling;
use crate::Result;
use crate::gid::Gid;
use crate::graph::{Graph, NodeRecord};

/// The callbacks that an RMW provides to a context. No method is called under a lock of the graph.
pub trait Transport<const N: usize>: Send + Sync + 'static {
    /// Called after each edit of the graph. An error aborts the update, with no rollback.
    fn notify_change(&self) -> Result<()>;

    /// Sends an announcement, on the thread that made the change.
    /// [`Error::Interrupted`](crate::Error::Interrupted) aborts the update, with no rollback.
    fn publish(&self, nodes: &[NodeRecord<N>]) -> Result<()>;

    /// Sends an announcement from the timer thread. The error is the escaped cause.
    fn publish_deferred(&self, nodes: &[NodeRecord<N>]) -> Result<(), String>;

    /// Returns the scheduling of the calling thread. The default is unknown, which prevents deferral.
    fn get_caller_scheduling(&self) -> ThreadScheduling {
        ThreadScheduling { policy: -1, cpu_count: 0 }
    }

    /// Called before a timer thread starts. Returns how many bytes of a new thread's stack libc
    /// reserves for thread-local data, or `None` if no thread may be started.
    fn prepare_timer(&self) -> Option<usize> {
        Some(0)
    }
}

/// A copy of a participant's nodes, so that the graph is not locked while they are sent.
#[derive(Default)]
pub struct OutgoingAnnouncement<const N: usize>(Vec<NodeRecord<N>>);

impl<const N: usize> OutgoingAnnouncement<N> {
    /// Copies the participant's current nodes, reusing the allocations of the last copy.
    pub fn copy_from(&mut self, graph: &Graph<N>, participant: &Gid<N>) -> Result<()> {
        graph.copy_announcement(participant, |nodes| {
            self.0.resize_with(nodes.len(), NodeRecord::default);
            self.0.iter_mut().zip(nodes).for_each(|(record, node)| record.assign(node.view()));
        })
    }

    pub fn nodes(&self) -> &[NodeRecord<N>] {
        &self.0
    }
}
