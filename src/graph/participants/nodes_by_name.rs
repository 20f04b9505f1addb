//! An index from node names to participants.

use super::node::SharedNodeName;
use crate::graph::store::{Id, ParticipantId, SeededState, decrement_count};
use crate::graph::types::NodeName;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

/// A node's name, and its participant's enclave.
pub type NodeListEntry = (SharedNodeName, Arc<[u8]>);
/// Every node, sorted by participant GID and then in announced order.
pub type NodeList = Vec<NodeListEntry>;

#[derive(Default)]
pub struct NodesByName {
    hash_state: SeededState,
    /// For the hash of a name and a participant, how many of its nodes have such a name.
    node_counts: BTreeMap<(u64, ParticipantId), u32>,
    len: usize,
    /// Built by the first query after a node was added or removed, or an enclave changed.
    pub cached_list: OnceLock<Arc<NodeList>>,
}

impl NodesByName {
    pub fn len(&self) -> usize {
        self.len
    }

    /// The participants that have nodes whose name has the hash of `name`, each with their count.
    pub fn find_participants(
        &self,
        name: NodeName<'_>,
    ) -> impl Iterator<Item = (ParticipantId, u32)> {
        let hash = self.hash_state.hash_one(name);
        let entries = self.node_counts.range((hash, ParticipantId::from_index(0))..);
        entries.map_while(move |(&(key_hash, id), &node_count)| {
            (key_hash == hash).then_some((id, node_count))
        })
    }

    pub fn insert(&mut self, name: NodeName<'_>, participant_id: ParticipantId) {
        *self.node_counts.entry((self.hash_state.hash_one(name), participant_id)).or_default() += 1;
        self.len += 1;
        self.cached_list.take();
    }

    pub fn remove(&mut self, name: NodeName<'_>, participant_id: ParticipantId) {
        decrement_count(&mut self.node_counts, (self.hash_state.hash_one(name), participant_id));
        self.len -= 1;
        self.cached_list.take();
    }
}
