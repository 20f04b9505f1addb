//! Runs demanglers, which may use the graph and so never run under its lock.
//!
//! A query collects the names that it needs, unlocks, and demangles each name once. The results of
//! pure demanglers are then memoized in the graph, for the next query.

use super::listing::ListingRow;
use crate::graph::endpoints::{Endpoints, Name};
use crate::graph::store::{Id, TopicId, TypeId};
use crate::text::format_excerpt;
use crate::{Error, Result, warning};
use std::sync::Arc;

/// Converts a DDS name to the name that a query reports.
pub trait Demangler {
    /// A value unique to this demangler, if it is pure. Its results are then memoized.
    fn identity(&self) -> Option<usize>;

    /// Appends the demangled `name` to `output`. An empty topic name omits the topic.
    ///
    /// [`Error::OutOfMemory`] fails the query. Any other error is a warning: the topic is omitted,
    /// or the type name is left unchanged.
    fn demangle(&self, name: &[u8], output: &mut Vec<u8>) -> Result<()>;
}

/// The demanglers of a listing.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    /// For topic names.
    pub topics: &'a dyn Demangler,
    /// For type names. It is called only for the types of topics that are not omitted.
    pub types: &'a dyn Demangler,
}

/// The fallback for a name whose demangler fails.
#[derive(Clone, Copy)]
pub enum FailurePolicy {
    SkipTopic,
    KeepType,
}

struct NameEntry<I> {
    id: I,
    /// None if the result was memoized.
    mangled_name: Option<Arc<[u8]>>,
    demangled_name: Option<Arc<[u8]>>,
}

/// The topic names, or the type names, that one query needs.
pub struct NameTable<I> {
    /// Sorted by id.
    entries: Vec<NameEntry<I>>,
    buffer: Vec<u8>,
}

impl<I: Id> NameTable<I> {
    /// Collects the name of each id once, or its result memoized for the demangler `identity`.
    pub fn new<'a>(
        mut ids: Vec<I>,
        identity: Option<usize>,
        get_name: impl Fn(I) -> &'a Name,
    ) -> Self {
        ids.sort_unstable();
        ids.dedup();
        let make_entry = |id| {
            let demangled_name = get_name(id).get_demangled(identity).cloned();
            let mangled_name = demangled_name.is_none().then(|| get_name(id).bytes().clone());
            NameEntry { id, mangled_name, demangled_name }
        };
        Self { entries: ids.into_iter().map(make_entry).collect(), buffer: Vec::new() }
    }

    /// Returns the demangled name of `id`. `demangler` runs only if that is not known yet.
    pub fn demangle_name(
        &mut self,
        id: I,
        demangler: &dyn Demangler,
        failure_policy: FailurePolicy,
    ) -> Result<Arc<[u8]>> {
        let index = self.entries.partition_point(|entry| entry.id < id);
        let entry = &mut self.entries[index];
        if let Some(demangled_name) = &entry.demangled_name {
            return Ok(demangled_name.clone());
        }
        let mangled_name = entry.mangled_name.clone().unwrap_or_default();
        self.buffer.clear();
        let demangled_name = match demangler.demangle(&mangled_name, &mut self.buffer) {
            Ok(()) if self.buffer.is_empty() => Arc::default(),
            Ok(()) => self.buffer[..].into(),
            Err(error @ Error::OutOfMemory) => return Err(error),
            Err(error) => {
                let name = format_excerpt(&mangled_name);
                let (fallback, consequence) = match failure_policy {
                    FailurePolicy::SkipTopic => (Arc::default(), "the topic is skipped"),
                    FailurePolicy::KeepType => (mangled_name, "the type name is unchanged"),
                };
                warning::log_warning(&format!("cannot demangle '{name}' ({error}); {consequence}"));
                fallback
            }
        };
        Ok(entry.demangled_name.insert(demangled_name).clone())
    }

    /// Each name that was passed to a demangler, with its result.
    pub fn iter_new_results(&self) -> impl Iterator<Item = (&[u8], &Arc<[u8]>)> {
        self.entries
            .iter()
            .filter_map(|entry| entry.mangled_name.as_deref().zip(entry.demangled_name.as_ref()))
    }
}

/// The rows that a filter keeps of `pairs`, if the graph has memoized all of their names.
pub fn get_memoized_rows<const N: usize>(
    endpoints: &Endpoints<N>,
    pairs: &[(TopicId, TypeId)],
    [topic_identity, type_identity]: [Option<usize>; 2],
) -> Option<Vec<ListingRow>> {
    let mut rows = Vec::with_capacity(pairs.len());
    for &(topic_id, type_id) in pairs {
        let name = endpoints.topics()[topic_id].name.get_demangled(topic_identity)?;
        if !name.is_empty() {
            let type_name = endpoints.get_type_name(type_id).get_demangled(type_identity)?.clone();
            rows.push(ListingRow { name: name.clone(), type_name, topic_id });
        }
    }
    Some(rows)
}

/// Topics with their types, to be demangled into the rows of a listing.
pub struct TopicsAndTypes {
    pub(in crate::graph) topics: NameTable<TopicId>,
    pub(in crate::graph) types: NameTable<TypeId>,
    pairs: Vec<(TopicId, TypeId)>,
}

impl TopicsAndTypes {
    pub fn new<const N: usize>(
        endpoints: &Endpoints<N>,
        pairs: Vec<(TopicId, TypeId)>,
        [topic_identity, type_identity]: [Option<usize>; 2],
    ) -> Self {
        let (topic_ids, type_ids) = pairs.iter().copied().unzip();
        let topics = NameTable::new(topic_ids, topic_identity, |id| &endpoints.topics()[id].name);
        let types = NameTable::new(type_ids, type_identity, |id| endpoints.get_type_name(id));
        Self { topics, types, pairs }
    }

    pub fn demangle_rows(&mut self, filter: Filter<'_>) -> Result<Vec<ListingRow>> {
        let mut rows = Vec::new();
        for &(topic_id, type_id) in &self.pairs {
            let name =
                self.topics.demangle_name(topic_id, filter.topics, FailurePolicy::SkipTopic)?;
            if !name.is_empty() {
                let type_name =
                    self.types.demangle_name(type_id, filter.types, FailurePolicy::KeepType)?;
                rows.push(ListingRow { name, type_name, topic_id });
            }
        }
        Ok(rows)
    }
}
