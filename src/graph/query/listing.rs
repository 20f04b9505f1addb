//! Demangled names with their types, in the order in which queries report them.

use crate::graph::store::TopicId;
use std::sync::Arc;

/// One type of one DDS topic. Several topics can have the same demangled name and type, as the
/// request and the reply of a service do.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListingRow {
    pub name: Arc<[u8]>,
    pub type_name: Arc<[u8]>,
    pub topic_id: TopicId,
}

/// Demangled names with their types, sorted.
#[derive(Default)]
pub struct Listing {
    rows: Vec<ListingRow>,
    /// For each name, how many rows have it.
    group_sizes: Vec<usize>,
}

impl Listing {
    pub(in crate::graph) fn new(mut rows: Vec<ListingRow>) -> Self {
        // The stable sort takes linear time if only a few rows at the end are out of order.
        rows.sort();
        let groups = rows.chunk_by(|left, right| left.name == right.name);
        Self { group_sizes: groups.map(<[_]>::len).collect(), rows }
    }

    /// A copy in which `new_rows` replace the rows of `changed_topics`, which is sorted.
    pub(in crate::graph) fn replace_topics(
        &self,
        changed_topics: &[TopicId],
        new_rows: Vec<ListingRow>,
    ) -> Self {
        let is_unchanged = |row: &&ListingRow| changed_topics.binary_search(&row.topic_id).is_err();
        Self::new(self.rows.iter().filter(is_unchanged).cloned().chain(new_rows).collect())
    }

    /// The number of distinct names.
    pub fn name_count(&self) -> usize {
        self.group_sizes.len()
    }

    /// Each distinct name, with its distinct types.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], impl Iterator<Item = &[u8]> + Clone)> {
        self.group_sizes.iter().scan(&self.rows[..], |remaining_rows, &size| {
            let rows = remaining_rows.split_off(..size)?;
            let types = rows.chunk_by(|left, right| left.type_name == right.type_name);
            Some((&*rows[0].name, types.map(|rows| &*rows[0].type_name)))
        })
    }
}
