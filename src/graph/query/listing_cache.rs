//! The listings of the entire graph that are cached between queries, one for each pure filter.
//!
//! Discovery only records which topics changed. The next query demangles and merges those.

use super::listing::Listing;
use crate::graph::store::TopicId;
use std::collections::VecDeque;
use std::sync::Arc;

/// An RMW has three filters. This bounds the memory for a caller that has many more.
const MAX_LISTINGS: usize = 8;
/// A listing with more pending changes than this is dropped, and rebuilt by the next query.
const MAX_CHANGES: usize = 1024;

/// The identities of a filter's two demanglers.
type FilterIdentity = (usize, usize);

struct CachedListing {
    filter_identity: FilterIdentity,
    listing: Arc<Listing>,
    /// The value of `change_count` when the query that built it read the graph.
    version: u64,
}

#[derive(Default)]
pub struct ListingCache {
    listings: Vec<CachedListing>,
    change_count: u64,
    /// The topics of the latest changes, newest first. They cover every cached listing.
    changed_topic_ids: VecDeque<TopicId>,
}

impl ListingCache {
    pub fn change_count(&self) -> u64 {
        self.change_count
    }

    /// Records that a topic was added or removed, or that its types changed.
    pub fn invalidate_topic(&mut self, topic_id: TopicId) {
        self.change_count += 1;
        self.changed_topic_ids.truncate(MAX_CHANGES - 1);
        self.changed_topic_ids.push_front(topic_id);
        self.listings.retain(|entry| self.change_count - entry.version <= MAX_CHANGES as u64);
    }

    /// The listing of a filter, with the topics that have changed since it was made.
    pub fn get(&self, filter_identity: FilterIdentity) -> Option<(Arc<Listing>, Vec<TopicId>)> {
        let entry = self.listings.iter().find(|entry| entry.filter_identity == filter_identity)?;
        let changed_topics =
            self.changed_topic_ids.iter().take((self.change_count - entry.version) as usize);
        Some((Arc::clone(&entry.listing), changed_topics.copied().collect()))
    }

    /// Caches a listing, unless over `MAX_CHANGES` changes occurred while it was built.
    pub fn insert(&mut self, filter_identity: FilterIdentity, listing: Arc<Listing>, version: u64) {
        if self.change_count - version <= MAX_CHANGES as u64 {
            self.listings.retain(|entry| entry.filter_identity != filter_identity);
            self.listings.truncate(MAX_LISTINGS - 1);
            self.listings.insert(0, CachedListing { filter_identity, listing, version });
        }
    }
}
