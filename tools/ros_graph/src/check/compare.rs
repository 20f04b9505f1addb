//! Compares one observation with a baseline.

use super::endpoints::EndpointComparison;
use super::findings::FindingClassifier;
use super::matching::match_entries;
use super::nodes::{self, MissingNodes};
use super::report::Report;
use crate::Observation;
use crate::baseline::Baseline;
use crate::baseline::ignore::IgnoreList;
use crate::baseline::normalized::{EndpointOwner, normalize_graph};
use crate::cli::IgnoreOptions;
use crate::output::Level;
use std::collections::HashSet;

/// Sorts the processes that have a node of `baseline` first. A pattern then matches the robot's own
/// nodes, such as its transform listeners, in preference to those of a viewer.
fn sort_owners(baseline: &Baseline, owners: &mut [EndpointOwner<'_>]) {
    let names: HashSet<_> = baseline.nodes.iter().map(|entry| &entry.name.text).collect();
    let listed_owners = owners.iter().filter(|owner| names.contains(&owner.name));
    let participants: HashSet<_> = listed_owners.map(|owner| owner.participant).collect();
    owners.sort_by_cached_key(|owner| !participants.contains(&owner.participant));
}

/// The differences between `observation` and `baseline`, causes first.
pub fn compare_with_baseline(
    baseline: &Baseline,
    observation: &Observation,
    options: &IgnoreOptions,
) -> Report {
    let ignore_list = IgnoreList::new(&baseline.ignore, options);
    let mut owners = normalize_graph(&observation.graph);
    sort_owners(baseline, &mut owners);
    let matching = match_entries(&baseline.nodes, &owners);

    let mut comparison = EndpointComparison::new(&ignore_list);
    let mut pairs: Vec<_> = owners.iter().zip(matching.entry_indexes).collect();
    pairs.retain(|(owner, _)| !ignore_list.has_name(&owner.name));
    pairs.sort_by_key(|(owner, _)| &owner.name);
    let mut new_owners = Vec::new();
    for (owner, entry_index) in pairs {
        match entry_index {
            Some(index) => comparison.compare_owner(&baseline.nodes[index].constraints, owner),
            None => new_owners.push(owner),
        }
    }
    let mut missing_nodes: MissingNodes<'_> =
        baseline.nodes.iter().zip(matching.missing_counts).collect();
    missing_nodes.retain(|(entry, missing_count)| {
        *missing_count > 0 && !entry.is_optional && !ignore_list.has_name(&entry.name.text)
    });
    missing_nodes.iter().for_each(|(entry, _)| comparison.add_missing_node(&entry.constraints));

    // These become the hidden, duplicated and moved nodes.
    let mut unreported_nodes: HashSet<_> =
        new_owners.iter().map(|owner| owner.name.as_str()).collect();
    let duplicates = nodes::extract_duplicates(baseline, &mut new_owners);
    let moves = nodes::extract_moves(&mut missing_nodes, &mut new_owners);
    for owner in &new_owners {
        comparison.add_new_owner(owner);
        if !owner.is_hidden {
            unreported_nodes.remove(owner.name.as_str());
        }
    }
    comparison.compare_type_hashes(baseline, &observation.graph);
    comparison.report_additions();
    let classifier =
        FindingClassifier::new(baseline, &observation.graph, &comparison, &ignore_list);
    let findings = classifier.classify_findings(observation, &unreported_nodes);

    let node_errors = nodes::describe_missing_nodes(baseline, &missing_nodes, &owners);
    let unknown_reason = observation.require_usable_graph().err().map(|error| error.to_string());
    let mut differences = findings.unidentified_participants;
    if unknown_reason.is_none() {
        if node_errors.is_empty() {
            differences.iter_mut().for_each(|difference| difference.level = Level::Note);
        }
        let new_nodes = nodes::describe_new_owners(&new_owners);
        let groups = [
            node_errors,
            moves,
            duplicates,
            comparison.differences,
            findings.differences,
            new_nodes,
        ];
        differences.extend(groups.into_iter().flatten());
        differences.sort_by_key(|difference| difference.level == Level::Note);
    }
    Report {
        unknown_reason,
        baseline_node_count: baseline.count_nodes(),
        accepted_error_count: findings.accepted_error_count,
        differences,
    }
}
