//! Assigns the nodes of a graph, or the connections of a node, to the entries of a baseline.
//!
//! Several entries may accept one item, by a pattern or by leaving a policy unconstrained. So this
//! is a maximum bipartite matching, whose size does not depend on the order of the items.

use crate::baseline::normalized::{Connection, EndpointOwner};
use crate::baseline::pattern::{PatternIndex, Wildcard, is_pattern};
use crate::baseline::{Entry, NodeConstraints, Properties};
use std::collections::{HashMap, VecDeque};

/// An index key: a section and a resource name (both unused for a connection), the index of a
/// property, and its value.
type Feature<'a> = ((usize, &'a str), usize, Option<&'a str>);

fn iter_features<'a>(
    resource: (usize, &'a str),
    properties: &'a Properties,
) -> impl Iterator<Item = Feature<'a>> {
    properties.iter().enumerate().map(move |(index, value)| (resource, index, value.as_deref()))
}

/// A node or a connection of the graph.
pub trait Item {
    type Constraints;

    fn get_name(&self) -> &str;
    fn is_accepted_by(&self, constraints: &Self::Constraints) -> bool;
    fn list_features(&self) -> Vec<Feature<'_>>;
    /// An accepted item has each of these, or has `None` instead of its value.
    fn list_required_features(constraints: &Self::Constraints) -> Vec<Feature<'_>>;
}

/// The index, the expected value and the actual value of each property that differs.
pub fn iter_mismatches<'a>(
    expected: &'a Properties,
    actual: &'a Properties,
) -> impl Iterator<Item = (usize, &'a str, &'a str)> {
    expected.iter().zip(actual).enumerate().filter_map(|(index, (expected, actual))| {
        let (expected, actual) = (expected.as_deref()?, actual.as_deref()?);
        (expected != actual).then_some((index, expected, actual))
    })
}

impl Item for Connection<'_> {
    type Constraints = Properties;

    fn get_name(&self) -> &str {
        &self.name
    }

    fn is_accepted_by(&self, constraints: &Properties) -> bool {
        iter_mismatches(constraints, &self.properties).next().is_none()
    }

    fn list_features(&self) -> Vec<Feature<'_>> {
        iter_features((0, ""), &self.properties).collect()
    }

    fn list_required_features(constraints: &Properties) -> Vec<Feature<'_>> {
        iter_features((0, ""), constraints).filter(|feature| feature.2.is_some()).collect()
    }
}

/// The expected enclave, if `owner` is known to be in another.
pub fn find_enclave_mismatch<'a>(
    constraints: &'a NodeConstraints,
    owner: &EndpointOwner<'_>,
) -> Option<&'a str> {
    let expected_enclave = constraints.enclave.as_ref()?.text.as_str();
    let index = PatternIndex::new([expected_enclave], Wildcard::WithinSegment);
    (!owner.enclave.is_empty() && !index.has_match(&owner.enclave)).then_some(expected_enclave)
}

impl Item for EndpointOwner<'_> {
    type Constraints = NodeConstraints;

    fn get_name(&self) -> &str {
        self.get_entry_name()
    }

    fn is_accepted_by(&self, constraints: &NodeConstraints) -> bool {
        let is_section_accepted =
            |(entries, connections): (&Vec<Entry<_>>, &Vec<Connection<'_>>)| {
                let matching = match_entries(entries, connections);
                entries
                    .iter()
                    .zip(&matching.missing_counts)
                    .all(|(entry, &count)| entry.is_optional || count == 0)
                    && connections.iter().zip(matching.entry_indexes).all(|(connection, index)| {
                        index.is_none_or(|index| {
                            connection.is_accepted_by(&entries[index].constraints)
                        })
                    })
            };
        let sections = constraints.sections.iter().zip(&self.sections);
        find_enclave_mismatch(constraints, self).is_none()
            && sections.filter(|(entries, _)| !entries.is_empty()).all(is_section_accepted)
    }

    fn list_features(&self) -> Vec<Feature<'_>> {
        let mut features = Vec::new();
        for (section_index, connections) in self.sections.iter().enumerate() {
            for connection in connections {
                features.extend(iter_features(
                    (section_index, &connection.name),
                    &connection.properties,
                ));
            }
        }
        features
    }

    fn list_required_features(constraints: &NodeConstraints) -> Vec<Feature<'_>> {
        let mut features = Vec::new();
        for (section_index, entries) in constraints.sections.iter().enumerate() {
            for entry in
                entries.iter().filter(|entry| !entry.is_optional && !is_pattern(&entry.name.text))
            {
                features
                    .extend(iter_features((section_index, &entry.name.text), &entry.constraints));
            }
        }
        features.retain(|feature| feature.2.is_some());
        features
    }
}

/// The result of [`match_entries`].
pub struct Matching {
    /// For each item, the index of its entry. That entry may accept only the item's name.
    pub entry_indexes: Vec<Option<usize>>,
    /// For each entry, how many items it lacks.
    pub missing_counts: Vec<usize>,
}

/// Sets `candidates[index]` to the items that the entry accepts, for each index in `entry_indexes`.
/// These entries have one name, which `item_indexes` match.
fn collect_candidates<I: Item>(
    (entries, entry_indexes): (&[Entry<I::Constraints>], &[usize]),
    (items, item_indexes): (&[I], &[usize]),
    candidates: &mut [Vec<usize>],
) {
    // With several entries, each is compared only with the items that have its rarest feature.
    let mut items_by_feature = HashMap::<_, Vec<_>>::new();
    let is_indexed = entry_indexes.len() > 1;
    for &index in item_indexes.iter().filter(|_| is_indexed) {
        for feature in items[index].list_features() {
            items_by_feature.entry(feature).or_default().push(index);
        }
    }
    let get_items = |feature| items_by_feature.get(&feature).map_or(&[][..], Vec::as_slice);
    for &entry_index in entry_indexes {
        let constraints = &entries[entry_index].constraints;
        let features = if is_indexed { I::list_required_features(constraints) } else { Vec::new() };
        let candidate_lists = features
            .into_iter()
            .map(|feature| [feature, (feature.0, feature.1, None)].map(get_items));
        let shortest_lists = candidate_lists
            .min_by_key(|[known_items, unknown_items]| known_items.len() + unknown_items.len());
        let mut indexes = shortest_lists.unwrap_or([item_indexes, &[]]).concat();
        indexes.sort_unstable();
        indexes.dedup();
        indexes.retain(|&index| items[index].is_accepted_by(constraints));
        candidates[entry_index] = indexes;
    }
}

/// The state of a search for augmenting paths.
struct Assignment<'a> {
    candidates: &'a [Vec<usize>],
    entry_indexes: Vec<Option<usize>>,
    /// For each entry, its candidates that may still be unassigned.
    unscanned_candidates: Vec<std::slice::Iter<'a, usize>>,
    /// The entries from which a search has failed. It would fail again.
    is_exhausted: Vec<bool>,
}

impl Assignment<'_> {
    /// Assigns one more item to the entry `root_entry`, moving items between entries if necessary.
    fn assign_item(&mut self, root_entry: usize) -> bool {
        // For each visited entry, the entry that takes one of its items, and that item.
        let (mut parents, mut queue) =
            (HashMap::from([(root_entry, None)]), VecDeque::from([root_entry]));
        while let Some(entry) = queue.pop_front() {
            let unassigned_item =
                self.unscanned_candidates[entry].find(|&&item| self.entry_indexes[item].is_none());
            if let Some(&item) = unassigned_item {
                let path = std::iter::successors(Some((entry, item)), |(entry, _)| parents[entry]);
                path.for_each(|(entry, item)| self.entry_indexes[item] = Some(entry));
                return true;
            }
            for &item in &self.candidates[entry] {
                if let Some(assigned_entry) = self.entry_indexes[item]
                    && !self.is_exhausted[assigned_entry]
                    && !parents.contains_key(&assigned_entry)
                {
                    parents.insert(assigned_entry, Some((entry, item)));
                    queue.push_back(assigned_entry);
                }
            }
        }
        parents.into_keys().for_each(|entry| self.is_exhausted[entry] = true);
        false
    }
}

/// Assigns as many items as possible to entries that accept them, required entries first. Then it
/// pairs the remaining items by name alone, so that their differences can be reported. Earlier items are
/// preferred, and an item whose literal name has an entry is not matched with patterns.
pub fn match_entries<I: Item>(entries: &[Entry<I::Constraints>], items: &[I]) -> Matching {
    let names =
        PatternIndex::new(entries.iter().map(|entry| &*entry.name.text), Wildcard::WithinSegment);
    let mut items_by_group = vec![Vec::new(); names.groups.len()];
    for (index, name) in items.iter().map(I::get_name).enumerate() {
        match names.find_literal_group(name) {
            Some(group) => items_by_group[group].push(index),
            None => names.find_groups(name).for_each(|group| items_by_group[group].push(index)),
        }
    }
    let mut candidates = vec![Vec::new(); entries.len()];
    for (entry_indexes, item_indexes) in names.groups.iter().zip(&items_by_group) {
        // One entry and one item of one name are paired below in any case.
        if entry_indexes.len() + item_indexes.len() > 2
            || is_pattern(&entries[entry_indexes[0]].name.text)
        {
            collect_candidates((entries, entry_indexes), (items, item_indexes), &mut candidates);
        }
    }

    let mut assignment = Assignment {
        candidates: &candidates,
        entry_indexes: vec![None; items.len()],
        unscanned_candidates: candidates.iter().map(|indexes| indexes.iter()).collect(),
        is_exhausted: vec![false; entries.len()],
    };
    let mut missing_counts: Vec<_> = entries.iter().map(|entry| entry.count).collect();
    let mut entry_order = Vec::from_iter(0..entries.len());
    // An entry with few candidates is assigned first, so that items are rarely reassigned.
    entry_order.sort_by_key(|&index| (entries[index].is_optional, candidates[index].len()));
    for index in entry_order.into_iter().filter(|&index| !candidates[index].is_empty()) {
        while missing_counts[index] > 0 && assignment.assign_item(index) {
            missing_counts[index] -= 1;
        }
    }

    let mut entry_indexes = assignment.entry_indexes;
    for (group, item_indexes) in names.groups.iter().zip(items_by_group) {
        let mut remaining_items = item_indexes.into_iter();
        for is_optional in [false, true] {
            // An item that an optional pattern does not accept is unrelated to it.
            let is_eligible = |index: &&usize| {
                let entry = &entries[**index];
                entry.is_optional == is_optional && !(is_optional && is_pattern(&entry.name.text))
            };
            for &index in group.iter().filter(is_eligible) {
                while missing_counts[index] > 0
                    && let Some(item) = remaining_items.find(|&item| entry_indexes[item].is_none())
                {
                    entry_indexes[item] = Some(index);
                    missing_counts[index] -= 1;
                }
            }
        }
    }
    Matching { entry_indexes, missing_counts }
}
