//! Finds the probably intended name of a subscription or client that has no provider.

use crate::{Graph, GraphResource};
use rmw_dds_common_rs::inspect::{ResourceKind, Role};
use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};

/// The number of candidates that are compared before and after a name, in each sort order.
const NEIGHBOR_COUNT: usize = 4;

/// Names are dissimilar if their differences span more bytes than this.
const MAX_DIFFERENCE_SPAN: usize = 64;

/// Only this many tokens of a name are indexed, so the index is linear in the length of the names.
const MAX_INDEXED_TOKENS: usize = 16;

/// The relation of two similar names, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameSimilarity {
    /// They have this edit distance.
    Typo(usize),
    /// One is the other with a suffix, like `/vehicle_status_v1` and `/vehicle_status`.
    Suffixed,
    /// One is the other with additional namespaces, like `/robot1/base/odom` and `/robot1/odom`.
    Nested,
    /// Their last tokens are equal, like those of `/robot1/odom` and `/base/odom`.
    SameBaseName,
}

/// Returns the text after the last slash.
pub fn get_base_name(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b'/').next().unwrap_or(name)
}

fn get_common_prefix_length(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}

/// Whether removing consecutive namespaces from `long_name` yields `short_name`.
fn is_nested(short_name: &[u8], long_name: &[u8]) -> bool {
    let common_prefix = &short_name[..get_common_prefix_length(short_name, long_name)];
    memchr::memrchr(b'/', common_prefix)
        .is_some_and(|index| long_name.ends_with(&short_name[index..]))
}

/// Returns the optimal string alignment distance, unless it exceeds `max_distance`.
fn compute_edit_distance(left: &[u8], right: &[u8], max_distance: usize) -> Option<usize> {
    let prefix_length = get_common_prefix_length(left, right);
    let (left, right) = (&left[prefix_length..], &right[prefix_length..]);
    let suffix_length =
        left.iter().rev().zip(right.iter().rev()).take_while(|(left, right)| left == right).count();
    let (left, right) =
        (&left[..left.len() - suffix_length], &right[..right.len() - suffix_length]);
    if left.len().abs_diff(right.len()) > max_distance || left.len() > MAX_DIFFERENCE_SPAN {
        return None;
    }
    let distance =
        strsim::osa_distance(&String::from_utf8_lossy(left), &String::from_utf8_lossy(right));
    (distance <= max_distance).then_some(distance)
}

fn compare_names(left: &[u8], right: &[u8]) -> Option<NameSimilarity> {
    let (short_name, long_name) =
        if left.len() <= right.len() { (left, right) } else { (right, left) };
    // Two edits turn almost any short name into another: /imu into /emg.
    let max_distance = match short_name.len() {
        0..=2 => 0,
        3..=7 => 1,
        _ => 2,
    };
    if let Some(distance) = compute_edit_distance(left, right, max_distance) {
        Some(NameSimilarity::Typo(distance))
    } else if let Some([b'_', suffix @ ..]) = long_name.strip_prefix(short_name)
        && !suffix.contains(&b'/')
    {
        Some(NameSimilarity::Suffixed)
    } else if is_nested(short_name, long_name) {
        Some(NameSimilarity::Nested)
    } else {
        (get_base_name(left) == get_base_name(right)).then_some(NameSimilarity::SameBaseName)
    }
}

/// Returns the item of `candidates` whose name is most similar to `name`, if any is similar.
pub fn find_closest<'a, T>(
    name: &[u8],
    candidates: impl Iterator<Item = (&'a [u8], T)>,
) -> Option<T> {
    let matches = candidates.filter_map(|(other_name, item)| {
        Some((
            (
                compare_names(name, other_name)?,
                Reverse(get_common_prefix_length(name, other_name)),
                other_name,
            ),
            item,
        ))
    });
    matches.min_by_key(|&(key, _)| key).map(|(_, item)| item)
}

/// The text before and after a token of a name.
type TokenContext<'a> = [&'a [u8]; 2];

/// Returns the context of each token, and of each position at which a token can be inserted.
fn iter_token_contexts(name: &[u8]) -> impl Iterator<Item = TokenContext<'_>> {
    memchr::memrchr_iter(b'/', name).take(MAX_INDEXED_TOKENS).flat_map(move |slash_index| {
        let (prefix, remainder) = name.split_at(slash_index + 1);
        let token_length = memchr::memchr(b'/', remainder).unwrap_or(remainder.len());
        [[prefix, &remainder[token_length..]], [prefix, &name[slash_index..]]]
    })
}

/// Returns the items around the partition point of `is_before`.
fn get_neighbors<T>(items: &[T], is_before: impl FnMut(&T) -> bool) -> &[T] {
    let index = items.partition_point(is_before);
    &items[index.saturating_sub(NEIGHBOR_COUNT)..items.len().min(index + NEIGHBOR_COUNT)]
}

/// Finds similar names without comparing all of them. A name with one typo shares a prefix or a
/// suffix with the correct name, and usually all tokens but one, so it is near that name in one of
/// three sort orders.
pub struct NameIndex<'a, T> {
    prefix_order: Vec<(&'a [u8], T)>,
    suffix_order: Vec<(&'a [u8], T)>,
    /// The hash of each token context, with an index into `prefix_order`.
    context_order: Vec<(u64, usize)>,
    hasher: RandomState,
}

fn compare_reversed(left: &[u8], right: &[u8]) -> std::cmp::Ordering {
    left.iter().rev().cmp(right.iter().rev())
}

impl<'a, T: Copy> NameIndex<'a, T> {
    pub fn new(mut prefix_order: Vec<(&'a [u8], T)>) -> Self {
        prefix_order.sort_by_key(|&(name, _)| name);
        let mut suffix_order = prefix_order.clone();
        suffix_order.sort_by(|(left, _), (right, _)| compare_reversed(left, right));
        let (mut context_order, hasher) = (Vec::new(), RandomState::new());
        for (index, (name, _)) in prefix_order.iter().enumerate() {
            context_order
                .extend(iter_token_contexts(name).map(|context| (hasher.hash_one(context), index)));
        }
        context_order.sort_unstable();
        Self { prefix_order, suffix_order, context_order, hasher }
    }

    /// Returns a bounded number of entries that may be similar to `name`.
    pub fn find_neighbors(&self, name: &[u8]) -> impl Iterator<Item = (&'a [u8], T)> + use<'a, T> {
        let mut entries =
            get_neighbors(&self.prefix_order, |&(other_name, _)| other_name < name).to_vec();
        entries.extend(get_neighbors(&self.suffix_order, |(other_name, _)| {
            compare_reversed(other_name, name).is_lt()
        }));
        let name_index = self.prefix_order.partition_point(|&(other_name, _)| other_name < name);
        for hash in iter_token_contexts(name).map(|context| self.hasher.hash_one(context)) {
            let neighbors = get_neighbors(&self.context_order, |&entry| entry < (hash, name_index));
            let matches = neighbors.iter().filter(|&&(other_hash, _)| other_hash == hash);
            entries.extend(matches.map(|&(_, index)| self.prefix_order[index]));
        }
        entries.into_iter()
    }
}

/// The kind of a resource, and one of its DDS types or `None` for any type.
type IndexKey<'a> = (ResourceKind, Option<&'a [u8]>);

/// Plain DDS topics count as topics.
fn get_any_type_key(resource: &GraphResource) -> IndexKey<'static> {
    (if resource.kind.has_servers() { resource.kind } else { ResourceKind::Topic }, None)
}

/// Returns a key for each type of the endpoints with `role`.
fn collect_index_keys<'a>(
    graph: &'a Graph,
    resource: &GraphResource,
    role: Role,
) -> BTreeSet<IndexKey<'a>> {
    let ((kind, _), endpoints) = (get_any_type_key(resource), resource.get_endpoints(role));
    endpoints.iter().map(|endpoint| (kind, Some(graph.type_name(endpoint)))).collect()
}

/// The resource that a subscription or client was probably intended for.
#[derive(Clone, Copy)]
pub struct NearMiss<'a> {
    pub resource: &'a GraphResource<'a>,
    pub is_same_type: bool,
}

type Candidate<'a> = (&'a [u8], &'a GraphResource<'a>);

/// Most keys are never looked up, so each index is built on first use.
type LazyIndex<'a> = (Vec<Candidate<'a>>, OnceCell<NameIndex<'a, &'a GraphResource<'a>>>);

/// The resources that have a provider but no consumer.
pub struct UnconsumedResourceIndex<'a> {
    graph: &'a Graph,
    indexes: HashMap<IndexKey<'a>, LazyIndex<'a>>,
}

impl<'a> UnconsumedResourceIndex<'a> {
    pub fn new(graph: &'a Graph, resources: &'a [GraphResource<'a>]) -> Self {
        let mut indexes = HashMap::<_, LazyIndex>::new();
        for resource in resources {
            if resource.get_endpoints(Role::Consumer).is_empty() {
                let mut keys = collect_index_keys(graph, resource, Role::Provider);
                if !keys.is_empty() && !resource.is_infrastructure() {
                    keys.insert(get_any_type_key(resource));
                }
                for key in keys {
                    indexes.entry(key).or_default().0.push((resource.name, resource));
                }
            }
        }
        Self { graph, indexes }
    }

    fn find_candidates(
        &self,
        key: IndexKey<'a>,
        name: &[u8],
    ) -> impl Iterator<Item = Candidate<'a>> {
        self.indexes.get(&key).into_iter().flat_map(move |(candidates, index)| {
            index.get_or_init(|| NameIndex::new(candidates.clone())).find_neighbors(name)
        })
    }

    /// Returns the unconsumed resource whose name is closest to `resource`'s. One of another type
    /// qualifies only if the names are nested.
    pub fn find_near_miss(&self, resource: &GraphResource<'_>) -> Option<NearMiss<'a>> {
        let name = resource.name;
        // Every node has a get_parameters, so an equal base name alone is no evidence.
        let same_type_matches = (collect_index_keys(self.graph, resource, Role::Consumer)
            .into_iter())
        .flat_map(|key| self.find_candidates(key, name))
        .filter(|(other_name, _)| {
            !resource.is_infrastructure()
                || compare_names(name, other_name) != Some(NameSimilarity::SameBaseName)
        })
        .map(|(other_name, resource)| (other_name, NearMiss { resource, is_same_type: true }));
        let any_type_matches = (self.find_candidates(get_any_type_key(resource), name))
            .filter(|(other_name, _)| is_nested(name, other_name) || is_nested(other_name, name))
            .map(|(other_name, resource)| (other_name, NearMiss { resource, is_same_type: false }));
        find_closest(name, same_type_matches).or_else(|| find_closest(name, any_type_matches))
    }
}
