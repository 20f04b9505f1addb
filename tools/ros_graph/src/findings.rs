//! Adds levels and near-miss suggestions to the library's diagnosis.

use crate::near_miss::{NearMiss, UnconsumedResourceIndex, get_base_name};
use crate::output::Level;
use crate::{Graph, Observation};
use rmw_dds_common_rs::inspect::{
    self, Problem, ResourceKind, Role, collect_owner_names, format_name_list,
};
use rmw_dds_common_rs::text::escape_text;
use std::collections::HashMap;

/// A finding. Its message includes the near miss, if it has one.
pub struct Finding {
    pub diagnosis: inspect::Finding,
    /// The probably intended name of a subscription or client that has no provider.
    pub near_miss: Option<Vec<u8>>,
}

impl Level {
    pub fn from_problem(problem: Problem) -> Self {
        match problem {
            _ if problem.is_error() => Self::Error,
            _ if problem.is_note() => Self::Note,
            _ => Self::Warning,
        }
    }
}

impl Finding {
    /// A finding is a note if all of its providers or all of its consumers are hidden nodes, such as
    /// those of `ros2 topic`, because it then affects no pair of the robot's nodes.
    pub fn get_level(&self) -> Level {
        let is_hidden = |node: &Vec<u8>| get_base_name(node).starts_with(b"_");
        let mut node_lists = self.diagnosis.affected_nodes.iter().chain([&self.diagnosis.nodes]);
        match node_lists.any(|nodes| !nodes.is_empty() && nodes.iter().all(is_hidden)) {
            true => Level::Note,
            false => Level::from_problem(self.diagnosis.problem),
        }
    }

    pub fn is_missing_provider(&self) -> bool {
        matches!(self.diagnosis.problem, Problem::NoPublisher | Problem::NoServer)
    }

    /// Whether the finding involves the node, topic, service, action or namespace `name`.
    pub fn refers_to(&self, name: &[u8]) -> bool {
        let mut names =
            self.diagnosis.nodes.iter().chain(&self.near_miss).chain([&self.diagnosis.topic]);
        names.any(|other_name| inspect::is_selected(name, other_name))
    }
}

fn format_suggestion(graph: &Graph, kind: ResourceKind, near_miss: NearMiss<'_>) -> String {
    let candidate = near_miss.resource;
    let providers = collect_owner_names(graph, candidate.get_endpoints(Role::Provider));
    let type_clause = match near_miss.is_same_type {
        true => String::new(),
        false => {
            let types = Vec::from_iter(candidate.collect_types(graph));
            format!(", which has another type ({})", format_name_list(&types))
        }
    };
    let hint = match (kind, candidate.kind) {
        (ResourceKind::Topic, ResourceKind::Dds) => ", a plain DDS topic that lacks the prefix rt/",
        (ResourceKind::Dds, ResourceKind::Topic) => ", whose DDS topic has the prefix rt/",
        _ => "",
    };
    format!(
        "; did you mean {}{hint}{type_clause}? It is {} by {}, and has no {}",
        escape_text(candidate.name),
        if kind.has_servers() { "served" } else { "published" },
        format_name_list(&providers),
        kind.get_role_name(Role::Consumer)
    )
}

/// Returns all findings, sorted by level.
pub fn collect_findings(observation: &Observation) -> Vec<Finding> {
    let graph = &observation.graph;
    let findings = inspect::diagnose_with_observer(graph, observation.observer.as_ref());
    let mut findings: Vec<_> =
        findings.into_iter().map(|diagnosis| Finding { diagnosis, near_miss: None }).collect();
    findings.sort_by_cached_key(Finding::get_level);
    if !findings.iter().any(Finding::is_missing_provider) {
        return findings;
    }
    let resources = inspect::collect_resources(graph);
    let unconsumed_resources = UnconsumedResourceIndex::new(graph, &resources);
    // Many findings can share a near miss that has many providers.
    let mut suggestions = HashMap::new();
    for finding in findings.iter_mut().filter(|finding| finding.is_missing_provider()) {
        let key = (&finding.diagnosis.topic[..], finding.diagnosis.kind);
        if let Ok(index) =
            resources.binary_search_by_key(&key, |resource| (resource.name, Some(resource.kind)))
            && let Some(near_miss) = unconsumed_resources.find_near_miss(&resources[index])
        {
            let (kind, candidate) = (resources[index].kind, near_miss.resource);
            finding.diagnosis.message += suggestions
                .entry((kind, candidate.kind, candidate.name, near_miss.is_same_type))
                .or_insert_with(|| format_suggestion(graph, kind, near_miss));
            finding.near_miss = Some(candidate.name.to_vec());
        }
    }
    findings
}
