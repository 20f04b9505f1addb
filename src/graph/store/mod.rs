//! The containers that store the graph.

mod id;
mod slab;
mod table;

pub use id::{AttributesId, EndpointId, Id, ParticipantId, TopicId, TypeId};
pub use table::{KeyHash, SeededState, Table};

use std::collections::btree_map::{BTreeMap, Entry};

/// Decrements the count of `key`, and removes it at zero. Returns whether it was removed.
pub fn decrement_count<K: Ord>(counts: &mut BTreeMap<K, u32>, key: K) -> bool {
    match counts.entry(key).and_modify(|count| *count -= 1) {
        Entry::Occupied(entry) if *entry.get() == 0 => entry.remove() == 0,
        _ => false,
    }
}
