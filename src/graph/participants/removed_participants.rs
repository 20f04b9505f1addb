//! Removed participants, each with its last announcement.
//!
//! A peer that reconnects after a network outage does not announce itself again, so its nodes are
//! retained here. A peer that exited is stored too, so that an announcement which arrives
//! after its removal does not list its nodes again.

use crate::gid::Gid;
use crate::graph::store::SeededState;
use crate::graph::types::NodeRecord;
use hashbrown::HashMap;
use std::collections::BTreeMap;

const MAX_ENTRIES: usize = 1024;
const MAX_RETAINED_BYTES: usize = 4 << 20;
/// Entries with no nodes are evicted first, but this many are always kept. If the table
/// were full and an entry evicted immediately, a late announcement from that participant
/// would list its nodes again.
const MIN_EMPTY_ENTRIES: usize = 16;

/// The nodes that a participant announced, if it ever did.
type AnnouncedNodes<const N: usize> = Option<Vec<NodeRecord<N>>>;

struct RemovedParticipant<const N: usize> {
    nodes: AnnouncedNodes<N>,
    /// Zero if it has no nodes.
    byte_count: usize,
    sequence_number: u64,
}

#[derive(Default)]
pub struct RemovedParticipants<const N: usize> {
    entries: HashMap<Gid<N>, RemovedParticipant<N>, SeededState>,
    /// The entries without nodes and those with nodes, each oldest first.
    queues: [BTreeMap<u64, Gid<N>>; 2],
    byte_count: usize,
    sequence_number: u64,
}

impl<const N: usize> RemovedParticipants<N> {
    pub fn contains(&self, gid: &Gid<N>) -> bool {
        self.entries.contains_key(gid)
    }

    /// The entries without nodes and then those with, each oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (&Gid<N>, &AnnouncedNodes<N>)> {
        self.queues.iter().flat_map(BTreeMap::values).map(|gid| (gid, &self.entries[gid].nodes))
    }

    pub fn has_announcement(&self, gid: &Gid<N>) -> bool {
        self.entries.get(gid).is_some_and(|entry| entry.nodes.is_some())
    }

    /// Removes a participant's entry, and returns its announcement.
    pub fn take(&mut self, gid: &Gid<N>) -> AnnouncedNodes<N> {
        let entry = self.entries.remove(gid)?;
        self.queues[usize::from(entry.byte_count != 0)].remove(&entry.sequence_number);
        self.byte_count -= entry.byte_count;
        entry.nodes
    }

    /// Records a removal, or replaces its announcement. Either makes it the newest.
    pub fn insert(&mut self, gid: &Gid<N>, mut nodes: AnnouncedNodes<N>) {
        self.sequence_number += 1;
        let sequence_number = self.sequence_number;
        self.take(gid);
        let mut byte_count = nodes.iter().flatten().map(estimate_size).sum();
        if byte_count > MAX_RETAINED_BYTES {
            // It would not fit even after evicting every other entry.
            (nodes, byte_count) = (None, 0);
        }
        self.entries.insert(*gid, RemovedParticipant { nodes, byte_count, sequence_number });
        self.queues[usize::from(byte_count != 0)].insert(sequence_number, *gid);
        self.byte_count += byte_count;
        while let Some(oldest_gid) = self.find_eviction_candidate() {
            self.take(&oldest_gid);
        }
    }

    /// The participant to evict next, if a limit is exceeded.
    fn find_eviction_candidate(&self) -> Option<Gid<N>> {
        let [empty_queue, non_empty_queue] = &self.queues;
        let candidates =
            if non_empty_queue.len() > MAX_ENTRIES || self.byte_count > MAX_RETAINED_BYTES {
                non_empty_queue
            } else if self.entries.len() > MAX_ENTRIES && empty_queue.len() > MIN_EMPTY_ENTRIES {
                empty_queue
            } else {
                return None;
            };
        candidates.values().next().copied()
    }
}

fn estimate_size<const N: usize>(node: &NodeRecord<N>) -> usize {
    size_of::<NodeRecord<N>>()
        + node.namespace.len()
        + node.name.len()
        + N * node.view().gid_count()
}
