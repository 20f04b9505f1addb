//! The nodes that are missing, moved, duplicated or new. Those with one cause share a line.

use super::report::{Difference, join_names};
use crate::baseline::normalized::EndpointOwner;
use crate::baseline::pattern::{PatternIndex, Wildcard, is_pattern};
use crate::baseline::{Baseline, Entry, NodeConstraints, PARTICIPANT_ENTRY_NAME, get_base_name};
use crate::formatting::format_count;
use crate::output::Level;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The required entries that lack nodes, each with how many it lacks.
pub type MissingNodes<'a> = Vec<(&'a Entry<NodeConstraints>, usize)>;
type Owners<'a> = Vec<&'a EndpointOwner<'a>>;

fn get_namespace(name: &str) -> &str {
    name.rsplit_once('/')
        .map(|(namespace, _)| namespace)
        .filter(|text| !text.is_empty())
        .unwrap_or("/")
}

/// Removes from `new_owners` the surplus nodes whose literal names are in `baseline`, and the other
/// new owners of their processes. Returns one difference for each process.
pub fn extract_duplicates(baseline: &Baseline, new_owners: &mut Owners<'_>) -> Vec<Difference> {
    let names: HashSet<_> = baseline.nodes.iter().map(|entry| &entry.name.text).collect();
    let mut duplicates = BTreeMap::<_, Vec<_>>::new();
    for owner in new_owners.iter().filter(|owner| names.contains(&owner.name)) {
        duplicates.entry(owner.participant).or_default().push(owner.name.clone());
    }
    new_owners.retain(|owner| !duplicates.contains_key(&owner.participant));
    let mut processes = Vec::from_iter(duplicates.into_values());
    processes.sort();
    let describe_process = |nodes: Vec<String>| {
        let message = format!("a process runs another copy of {}", join_names(&nodes));
        Difference::new(Level::Error, "duplicate_node", message).with_nodes(&nodes)
    };
    processes.into_iter().map(describe_process).collect()
}

/// Pairs missing nodes with new ones of the same base name, and removes both. Returns one
/// difference for each pair of namespaces.
pub fn extract_moves(
    missing_nodes: &mut MissingNodes<'_>,
    new_owners: &mut Owners<'_>,
) -> Vec<Difference> {
    let base_names = missing_nodes.iter().map(|&(entry, _)| get_base_name(&entry.name.text));
    let index = PatternIndex::new(base_names, Wildcard::WithinSegment);
    let mut groups = index.groups.clone();
    let mut moves = BTreeMap::<_, Vec<_>>::new();
    new_owners.retain(|&owner| {
        let mut matches = index.find_groups(get_base_name(&owner.name));
        let Some(group_index) = matches.find(|&group_index| !groups[group_index].is_empty()) else {
            return true;
        };
        let (entry, node_count) =
            &mut missing_nodes[groups[group_index][groups[group_index].len() - 1]];
        moves
            .entry([&entry.name.text, &owner.name].map(|name| get_namespace(name)))
            .or_default()
            .push(&owner.name);
        *node_count -= 1;
        groups[group_index].pop_if(|_| *node_count == 0);
        false
    });
    let describe_move = |([expected_namespace, namespace], nodes): ([&str; 2], Vec<&String>)| {
        let message = match (nodes.len(), join_names(&nodes)) {
            (1, node) => {
                format!("{node} is in the namespace {namespace}, was {expected_namespace}")
            }
            (node_count, names) => {
                format!(
                    "{node_count} nodes are in the namespace {namespace}, were in {expected_namespace}: {names}"
                )
            }
        };
        Difference::new(Level::Error, "moved_node", message)
            .with_nodes(&nodes)
            .with_values(expected_namespace, namespace)
    };
    moves.into_iter().map(describe_move).collect()
}

fn describe_missing_in_process(nodes: &[&str], is_running: bool) -> String {
    match (nodes.len(), is_running, join_names(nodes)) {
        (1, false, node) => format!("{node} is gone, with its process"),
        (1, true, node) => format!("{node} is gone from a process that still runs"),
        (node_count, false, names) => {
            format!("{node_count} nodes of one process are gone: {names}")
        }
        (node_count, true, names) => {
            format!("{node_count} nodes are gone from a process that still runs: {names}")
        }
    }
}

/// One difference for each process with missing nodes, in descending order of their number.
pub fn describe_missing_nodes(
    baseline: &Baseline,
    missing_nodes: &MissingNodes<'_>,
    owners: &[EndpointOwner<'_>],
) -> Vec<Difference> {
    let create_difference = |message| Difference::new(Level::Error, "missing_node", message);
    let mut differences = Vec::new();
    let mut missing_counts = BTreeMap::<&str, usize>::new();
    for &(entry, node_count) in missing_nodes.iter().filter(|(_, node_count)| *node_count > 0) {
        if entry.name.text != PARTICIPANT_ENTRY_NAME {
            *missing_counts.entry(&entry.name.text).or_default() += node_count;
            continue;
        }
        let endpoints = entry.constraints.sections.iter().flatten();
        let names: Vec<_> = endpoints.map(|endpoint| &endpoint.name.text).collect();
        let message = format!("a participant is gone from {}", join_names(&names));
        differences.push(
            create_difference(message).with_nodes(&[PARTICIPANT_ENTRY_NAME]).with_names(&names),
        );
    }
    let present_names: HashSet<_> = owners.iter().map(|owner| owner.name.as_str()).collect();
    for process in &baseline.processes {
        let iter_names = || process.iter().map(|name| name.text.as_str());
        let is_missing =
            |name: &str| missing_counts.get(name).is_some_and(|&node_count| node_count > 0);
        let is_running = iter_names().any(|name| !is_missing(name) && present_names.contains(name));
        // A pattern may also match nodes of other processes, so it alone does not identify one.
        if !iter_names().any(|name| !is_pattern(name) && is_missing(name))
            && !iter_names().all(is_missing)
        {
            continue;
        }
        let nodes: Vec<_> = iter_names()
            .filter(|name| !(is_running && is_pattern(name)))
            .filter(|name| {
                let node_count = missing_counts.get_mut(name).filter(|node_count| **node_count > 0);
                node_count.map(|node_count| *node_count -= 1).is_some()
            })
            .collect();
        if !nodes.is_empty() {
            differences.push(
                create_difference(describe_missing_in_process(&nodes, is_running))
                    .with_nodes(&nodes),
            );
        }
    }
    let mut expected_counts = HashMap::<&str, usize>::new();
    for entry in baseline.nodes.iter().filter(|entry| !entry.is_optional) {
        *expected_counts.entry(&entry.name.text).or_default() += entry.count;
    }
    for (name, missing_count) in
        missing_counts.into_iter().filter(|&(_, missing_count)| missing_count > 0)
    {
        let message = match (missing_count, expected_counts[name]) {
            (_, 1) => format!("{name} is gone"),
            (1, total_count) => format!("1 of the {total_count} nodes named {name} is gone"),
            (_, total_count) => {
                format!("{missing_count} of the {total_count} nodes named {name} are gone")
            }
        };
        differences.push(create_difference(message).with_nodes(&[name]));
    }
    differences.sort_by_key(|difference| std::cmp::Reverse(difference.nodes.len()));
    differences
}

/// The notes on the visible nodes and the participants that the baseline does not list.
pub fn describe_new_owners(new_owners: &Owners<'_>) -> Vec<Difference> {
    let groups = [(true, "new_node", "new node"), (false, "new_participant", "new participant")];
    let differences = groups.into_iter().filter_map(|(is_node, kind, noun)| {
        let owners = new_owners.iter().filter(|owner| owner.is_node == is_node && !owner.is_hidden);
        let mut names: Vec<_> = owners.map(|owner| &owner.name).collect();
        names.sort();
        let message = format!("{}: {}", format_count(names.len(), noun), join_names(&names));
        (!names.is_empty()).then(|| Difference::new(Level::Note, kind, message).with_nodes(&names))
    });
    differences.collect()
}
