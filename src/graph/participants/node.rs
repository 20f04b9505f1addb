//! A node as its participant stores it.

use crate::gid::Gid;
use crate::graph::types::{EndpointKind, NodeName, NodeView};
use std::sync::Arc;

/// A longer list of claims is also stored deduplicated. A faulty peer may list one GID a million
/// times, and the time of a query by node must not be proportional to that.
const DEDUPLICATION_THRESHOLD: usize = 1024;

/// A node's name, which query results share with the graph.
#[derive(Clone)]
pub struct SharedNodeName {
    /// The namespace followed by the name.
    bytes: Arc<[u8]>,
    namespace_len: usize,
}

impl SharedNodeName {
    /// Borrows the namespace and the name.
    pub fn as_name(&self) -> NodeName<'_> {
        let (namespace, name) = self.bytes.split_at(self.namespace_len);
        NodeName { namespace, name }
    }
}

pub struct Node<const N: usize> {
    pub(in crate::graph) shared_name: SharedNodeName,
    gids: [Vec<Gid<N>>; 2],
    /// `gids` without duplicates, if an announcement exceeded the threshold.
    distinct_gids: Option<Box<[Vec<Gid<N>>; 2]>>,
}

impl<const N: usize> Node<N> {
    /// A node that claims no endpoint.
    pub(super) fn new(NodeName { namespace, name }: NodeName<'_>) -> Self {
        let bytes = namespace.iter().chain(name).copied().collect();
        let shared_name = SharedNodeName { bytes, namespace_len: namespace.len() };
        Self { shared_name, gids: Default::default(), distinct_gids: None }
    }

    pub fn name(&self) -> NodeName<'_> {
        self.shared_name.as_name()
    }

    pub fn view(&self) -> NodeView<'_, N> {
        NodeView { name: self.name(), gids: [&self.gids[0], &self.gids[1]] }
    }

    /// Its readers or writers, in unspecified order and possibly without duplicates.
    pub fn get_claims(&self, kind: EndpointKind) -> &[Gid<N>] {
        &self.distinct_gids.as_deref().unwrap_or(&self.gids)[kind as usize]
    }

    pub(super) fn gids_mut(&mut self) -> &mut [Vec<Gid<N>>; 2] {
        self.distinct_gids = None;
        &mut self.gids
    }

    /// Replaces the readers and writers. Returns whether they differed.
    pub(super) fn set_gids(&mut self, new_gids: &[&[Gid<N>]; 2]) -> bool {
        let mut has_changed = false;
        for (gids, &source) in self.gids.iter_mut().zip(new_gids) {
            if gids != source {
                gids.clear();
                gids.shrink_to(64 + 4 * source.len());
                gids.extend_from_slice(source);
                has_changed = true;
            }
        }
        if has_changed {
            let is_large = new_gids[0].len().max(new_gids[1].len()) > DEDUPLICATION_THRESHOLD;
            self.distinct_gids = is_large.then(|| Box::new(new_gids.map(deduplicate_gids)));
        }
        has_changed
    }
}

fn deduplicate_gids<const N: usize>(gids: &[Gid<N>]) -> Vec<Gid<N>> {
    let mut gids = gids.to_vec();
    gids.sort_unstable();
    gids.dedup();
    gids.shrink_to_fit();
    gids
}
