//! Decides which findings fail a check: those that break a connection that the baseline lists.

use super::endpoints::{EndpointComparison, ListedConnection, ResourceSide};
use super::report::{Difference, join_names};
use crate::baseline::ignore::{IgnoreList, NormalizedFinding};
use crate::baseline::normalized::get_section_index;
use crate::baseline::pattern::{PatternIndex, Wildcard};
use crate::baseline::{Baseline, SECTIONS};
use crate::findings::collect_findings;
use crate::output::Level;
use crate::{Graph, Observation};
use rmw_dds_common_rs::inspect::{Problem, ResourceKind, Role};
use std::collections::{HashMap, HashSet};

/// What a finding means for the verdict.
enum Impact {
    Failure,
    /// The finding results from a missing publisher or server, which is reported.
    Consequence,
    Note,
    /// Another difference covers it, or `check` does not report its kind.
    Omitted,
}

/// The findings of a graph, by their position in a report.
#[derive(Default)]
pub struct ClassifiedFindings {
    /// The participants whose nodes cannot be identified. They may explain missing nodes.
    pub unidentified_participants: Vec<Difference>,
    pub differences: Vec<Difference>,
    pub accepted_error_count: usize,
}

fn index_by_section<'a>(
    sides: impl Iterator<Item = ResourceSide<'a>>,
) -> [PatternIndex<'a>; SECTIONS.len()] {
    let mut names = [const { Vec::new() }; SECTIONS.len()];
    sides.for_each(|(section_index, name)| names[section_index].push(name));
    names.map(|names| PatternIndex::new(names, Wildcard::WithinSegment))
}

pub struct FindingClassifier<'a> {
    graph: &'a Graph,
    comparison: &'a EndpointComparison<'a>,
    ignore_list: &'a IgnoreList<'a>,
    /// The entries that may be absent, because they or their nodes are optional or ignored.
    optional_names: [PatternIndex<'a>; SECTIONS.len()],
    missing_names: [PatternIndex<'a>; SECTIONS.len()],
    /// For each owner on each side that the baseline lists, whether it is required there.
    listed_owners: HashMap<(ResourceSide<'a>, &'a str), bool>,
    /// Memoizes [`Self::has_listed_type_conflict`].
    type_conflicts: HashMap<([usize; 2], String), bool>,
}

impl<'a> FindingClassifier<'a> {
    pub fn new(
        baseline: &'a Baseline,
        graph: &'a Graph,
        comparison: &'a EndpointComparison<'a>,
        ignore_list: &'a IgnoreList<'a>,
    ) -> Self {
        let mut optional_sides = Vec::new();
        for node in &baseline.nodes {
            let is_node_optional = node.is_optional || ignore_list.has_name(&node.name.text);
            for (section_index, entries) in node.constraints.sections.iter().enumerate() {
                let entries = entries.iter().filter(|entry| is_node_optional || entry.is_optional);
                optional_sides.extend(entries.map(|entry| (section_index, &*entry.name.text)));
            }
        }
        let mut listed_owners = HashMap::new();
        for (&side, connections) in &comparison.listed_connections {
            for listed_connection in connections {
                *listed_owners.entry((side, listed_connection.owner_name)).or_default() |=
                    !listed_connection.is_optional;
            }
        }
        Self {
            graph,
            comparison,
            ignore_list,
            optional_names: index_by_section(optional_sides.into_iter()),
            missing_names: index_by_section(comparison.missing_connections.iter().copied()),
            listed_owners,
            type_conflicts: HashMap::new(),
        }
    }

    /// Whether the listed connections on `name` differ in type or hash among themselves. A new node
    /// that both publishes and subscribes with another type makes all of them count as affected.
    fn has_listed_type_conflict(&mut self, sections: [usize; 2], name: &str) -> bool {
        *self.type_conflicts.entry((sections, name.to_owned())).or_insert_with(|| {
            let sides = sections.map(|section_index| {
                self.comparison.listed_connections.get(&(section_index, name))
            });
            let (mut type_names, mut hashes) = (HashSet::new(), HashMap::new());
            sides.into_iter().flatten().flatten().any(|ListedConnection { connection, .. }| {
                type_names.insert(connection.get_type());
                let mut type_hashes = connection.iter_type_hashes(self.graph);
                type_names.len() > 1
                    || type_hashes
                        .any(|(name, hash)| *hashes.entry(name).or_insert(hash.clone()) != hash)
            })
        })
    }

    /// For a failure, it also reduces `finding.nodes` to the listed ones, which an ignore rule names.
    fn classify_impact(
        &mut self,
        problem: Problem,
        kind: ResourceKind,
        finding: &mut NormalizedFinding,
    ) -> Impact {
        let name = finding.subject.as_str();
        let sections @ [provider_section, consumer_section] =
            Role::ALL.map(|role| get_section_index(kind, role));
        let find_requirement = |section_index, node: &str| {
            self.listed_owners.get(&((section_index, name), node)).copied()
        };
        let [provider_requirement, consumer_requirement] = [0, 1].map(|side| {
            finding.affected_nodes[side]
                .iter()
                .filter_map(|node| find_requirement(sections[side], node))
                .max()
        });
        let is_listed = |node: &&String| {
            find_requirement(provider_section, node)
                .or(find_requirement(consumer_section, node))
                .is_some()
        };
        let listed_nodes: Vec<_> = finding.nodes.iter().filter(is_listed).cloned().collect();
        let is_provider_missing = self.missing_names[provider_section].has_match(name);
        // A required pattern that matches `name` may be satisfied by a provider of another name.
        let has_baseline_provider = is_provider_missing
            || self.optional_names[provider_section].has_match(name)
            || self.comparison.listed_connections.contains_key(&(provider_section, name));
        let is_failure = match problem {
            Problem::UnclaimedEndpoint | Problem::MissesLatched => return Impact::Omitted,
            Problem::NoPublisher | Problem::NoServer => {
                if is_provider_missing {
                    return Impact::Consequence;
                }
                !has_baseline_provider && consumer_requirement == Some(true)
            }
            Problem::DuplicateServer => {
                match self.comparison.listed_connections.get(&(provider_section, name)) {
                    Some(servers) if servers.len() > 1 => true,
                    _ => return Impact::Omitted,
                }
            }
            _ if self.comparison.changed_names.contains(name) => return Impact::Omitted,
            _ if consumer_requirement.is_none()
                || !(problem.is_error() || problem == Problem::MixedVendors) =>
            {
                false
            }
            // An unlisted provider matters only if the baseline relies on there being one.
            _ if !has_baseline_provider => {
                let problem =
                    if kind.has_servers() { Problem::NoServer } else { Problem::NoPublisher };
                let no_provider_finding =
                    NormalizedFinding::from_parts(problem.name(), name, listed_nodes.clone());
                consumer_requirement == Some(true)
                    && !self.ignore_list.has_finding(&no_provider_finding)
            }
            Problem::TypeMismatch | Problem::TypeHashMismatch => {
                provider_requirement.is_some() && self.has_listed_type_conflict(sections, name)
            }
            _ => provider_requirement.is_some(),
        };
        if !is_failure {
            return Impact::Note;
        }
        finding.nodes = listed_nodes;
        Impact::Failure
    }

    /// There is no note on a finding that involves one of `unreported_nodes`.
    pub fn classify_findings(
        mut self,
        observation: &Observation,
        unreported_nodes: &HashSet<&str>,
    ) -> ClassifiedFindings {
        let (mut result, mut names_without_provider) = (ClassifiedFindings::default(), Vec::new());
        for core_finding in
            collect_findings(observation).into_iter().map(|finding| finding.diagnosis)
        {
            let mut finding = NormalizedFinding::new(&core_finding);
            let impact = match core_finding.kind {
                Some(kind) => self.classify_impact(core_finding.problem, kind, &mut finding),
                None if core_finding.problem.is_note() => Impact::Omitted,
                None => Impact::Note,
            };
            if self.ignore_list.has_finding(&finding) {
                result.accepted_error_count += usize::from(core_finding.problem.is_error());
                continue;
            }
            let names = Vec::from_iter(core_finding.kind.map(|_| &finding.subject));
            let difference = Difference::new(finding.level, finding.kind, core_finding.message)
                .with_nodes(&finding.nodes)
                .with_names(&names);
            match impact {
                _ if matches!(
                    core_finding.problem,
                    Problem::NoAnnouncement | Problem::HumblePeer
                ) =>
                {
                    result.unidentified_participants.push(difference);
                }
                Impact::Failure => result.differences.push(difference),
                Impact::Consequence => names_without_provider.push(finding.subject),
                Impact::Note
                    if !finding.nodes.iter().any(|node| unreported_nodes.contains(&**node)) =>
                {
                    result.differences.push(Difference { level: Level::Note, ..difference });
                }
                Impact::Note | Impact::Omitted => {}
            }
        }
        if !names_without_provider.is_empty() {
            let message = format!(
                "as a result, nothing publishes or serves {}",
                join_names(&names_without_provider)
            );
            result.differences.insert(
                0,
                Difference::new(Level::Note, "consequence", message)
                    .with_names(&names_without_provider),
            );
        }
        result
    }
}
