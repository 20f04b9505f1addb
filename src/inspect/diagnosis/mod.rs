//! Finds the reasons why nodes do not communicate.
//!
//! Endpoints are sorted into groups with equal properties. They are never compared pairwise.

mod matching;
mod participants;
mod topology;

use super::{
    Finding, GraphResource, Problem, collect_owner_names, collect_resources, format_name_list,
};
use crate::gid::Gid;
use crate::graph::{EndpointRecord, Snapshot};
use crate::text::escape_text;

type Endpoints<'a, const N: usize> = Vec<&'a EndpointRecord<N>>;

/// Returns all findings, sorted by problem and then by topic.
pub fn diagnose_graph<const N: usize>(snapshot: &Snapshot<N>) -> Vec<Finding> {
    diagnose_with_observer(snapshot, None)
}

/// Like [`diagnose_graph`], where `observer` is the participant that discovered the graph.
pub fn diagnose_with_observer<const N: usize>(
    snapshot: &Snapshot<N>,
    observer: Option<&Gid<N>>,
) -> Vec<Finding> {
    let resources = collect_resources(snapshot);
    let nodeless_participants = participants::find_nodeless_participants(snapshot, &resources);
    let mut findings = participants::find_duplicate_node_names(snapshot);
    for (gid, &problem) in &nodeless_participants {
        findings.push(participants::describe_nodeless_participant(gid, problem, observer));
    }
    findings.extend(participants::find_plain_dds_participants(snapshot, &resources));
    for resource in &resources {
        let mut checker = ResourceChecker { snapshot, resource, findings: Vec::new() };
        resource.topics.iter().for_each(|topic| checker.check_matching(topic));
        if !resource.is_discovery() {
            checker.check_provider_exists();
            checker.check_duplicate_servers();
            checker.check_mixed_vendors();
            checker.check_volatile_subscriptions();
            checker.check_unclaimed_endpoints(&nodeless_participants);
        }
        findings.append(&mut checker.into_distinct_findings());
    }
    findings.sort_by(|left, right| {
        (left.problem, &left.topic, &left.message).cmp(&(
            right.problem,
            &right.topic,
            &right.message,
        ))
    });
    findings
}

/// Collects the findings on one topic, service or action.
struct ResourceChecker<'a, const N: usize> {
    snapshot: &'a Snapshot<N>,
    resource: &'a GraphResource<'a, N>,
    findings: Vec<Finding>,
}

impl<const N: usize> ResourceChecker<'_, N> {
    fn collect_node_names(&self, endpoints: &[&EndpointRecord<N>]) -> Vec<Vec<u8>> {
        collect_owner_names(self.snapshot, endpoints.iter().copied())
    }

    fn format_node_names(&self, endpoints: &[&EndpointRecord<N>]) -> String {
        format_name_list(&self.collect_node_names(endpoints))
    }

    /// `affected_endpoints` is indexed by role.
    fn add_finding(
        &mut self,
        problem: Problem,
        affected_endpoints: [&[&EndpointRecord<N>]; 2],
        description: String,
    ) -> &mut Finding {
        let finding = Finding {
            problem,
            kind: Some(self.resource.kind),
            topic: self.resource.name.to_vec(),
            policy: None,
            nodes: self.collect_node_names(&affected_endpoints.concat()),
            affected_nodes: affected_endpoints.map(|endpoints| self.collect_node_names(endpoints)),
            message: format!("{}: {description}", escape_text(self.resource.name)),
        };
        self.findings.push_mut(finding)
    }

    /// Keeps one finding for a fault that several DDS topics of a service or action share.
    fn into_distinct_findings(mut self) -> Vec<Finding> {
        fn get_key(finding: &Finding) -> impl Ord + '_ {
            // For QoS the direction also matters, and only the message contains it.
            (finding.problem, &finding.affected_nodes, finding.policy.map(|_| &finding.message))
        }
        self.findings.sort_by(|left, right| get_key(left).cmp(&get_key(right)));
        self.findings.dedup_by(|left, right| get_key(left) == get_key(right));
        self.findings
    }
}
