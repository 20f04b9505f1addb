//! The errors: a writer and a reader of one DDS topic that are incompatible.

use super::{Endpoints, ResourceChecker};
use crate::graph::{EndpointKind, EndpointRecord};
use crate::inspect::finding::join_truncated;
use crate::inspect::{GuidInfo, Problem, ResourceTopic};
use crate::qos::{self, Compatibility, Durability, Liveliness, Policy, Qos, Reliability};
use crate::text::escape_text;
use std::collections::BTreeMap;

/// The maximum number of findings for one DDS topic and QoS policy. Each finding lists its nodes,
/// so without a limit memory would be quadratic in the number of distinct durations.
const MAX_QOS_FINDINGS: usize = 8;

/// Returns the name of the value of `policy` in `qos`, and a profile with only that value. The
/// profile's other policies are compatible with themselves. Durations are never unknown.
fn isolate_policy(policy: Policy, qos: &Qos) -> Option<(&'static str, Qos)> {
    let base_qos = Qos {
        reliability: Reliability::RELIABLE,
        durability: Durability::VOLATILE,
        liveliness: Liveliness::AUTOMATIC,
        ..Qos::default()
    };
    let &Qos { reliability, durability, liveliness, .. } = qos;
    match policy {
        Policy::Reliability => Some((reliability.name(), Qos { reliability, ..base_qos })),
        Policy::Durability => Some((durability.name(), Qos { durability, ..base_qos })),
        Policy::Liveliness => Some((liveliness.name(), Qos { liveliness, ..base_qos })),
        Policy::Deadline | Policy::Lease => None,
    }
}

impl<'a, const N: usize> ResourceChecker<'a, N> {
    pub(super) fn check_matching(&mut self, topic: &ResourceTopic<'a, N>) {
        if topic.dds_topic.readers.is_empty() || topic.dds_topic.writers.is_empty() {
            return;
        }
        let snapshot = self.snapshot;
        for policy in Policy::ALL {
            self.check_qos(topic, policy);
            self.check_unknown_qos(topic, policy);
        }
        self.check_property(topic, Problem::TypeMismatch, |endpoint| {
            Some(((), snapshot.type_name(endpoint)))
        });
        // Hashes are compared within one type name. An endpoint with no hash matches any.
        self.check_property(topic, Problem::TypeHashMismatch, |endpoint| {
            let hash = &snapshot.attributes(endpoint).type_hash;
            (hash.version != 0).then(|| (snapshot.type_name(endpoint), (hash.version, &hash.value)))
        });
        self.check_property(topic, Problem::KeyMismatch, |endpoint| {
            Some(((), GuidInfo(&endpoint.gid).is_keyed()?))
        });
    }

    /// A writer is incompatible with every stricter reader. Writers that are incompatible with the
    /// same readers share a finding, so no finding names a compatible pair: deadlines of 10 s and
    /// 3 s against requests for 5 s and 1 s produce two findings.
    ///
    /// The finding at [`MAX_QOS_FINDINGS`] lists all remaining writers, and the readers that are
    /// incompatible with all of them. Every affected node is still in some finding.
    fn check_qos(&mut self, topic: &ResourceTopic<'a, N>, policy: Policy) {
        let get_qos = |endpoint| &self.snapshot.attributes(endpoint).qos;
        let [mut writers, mut readers] =
            [topic.dds_topic.writers, topic.dds_topic.readers].map(|endpoints| {
                let get_entry =
                    |endpoint| Some((policy.get_strictness(get_qos(endpoint))?, endpoint));
                Vec::from_iter(endpoints.iter().filter_map(get_entry))
            });
        readers.sort_by_key(|&(requested_level, _)| requested_level);
        writers.retain(|(offered_level, _)| {
            readers.last().is_some_and(|reader| *offered_level < reader.0)
        });
        let mut conflicts = Vec::from_iter(writers.into_iter().map(|(offered_level, writer)| {
            let compatible_count =
                readers.partition_point(|&(requested_level, _)| requested_level <= offered_level);
            ((compatible_count, policy.get_error_reason(get_qos(writer))), writer)
        }));
        conflicts.sort_by_key(|&(key, _)| key);
        let mut groups: Vec<_> =
            conflicts.chunk_by(|(left, _), (right, _)| left == right).collect();
        if groups.len() > MAX_QOS_FINDINGS {
            groups.truncate(MAX_QOS_FINDINGS - 1);
            groups.push(&conflicts[groups.iter().map(|group| group.len()).sum()..]);
        }
        for group in groups {
            let ((compatible_count, reason), _) = group[group.len() - 1];
            let writers = Vec::from_iter(group.iter().map(|&(_, writer)| writer));
            let readers =
                Vec::from_iter(readers[compatible_count..].iter().map(|&(_, reader)| reader));
            let description = format!(
                "incompatible {}: {} cannot reach {} ({})",
                policy.name(),
                self.format_node_names(&writers),
                self.format_node_names(&readers),
                reason.to_lowercase(),
            );
            let affected_endpoints = topic.order_by_role(&writers[..], &readers[..]);
            self.add_finding(Problem::IncompatibleQos, affected_endpoints, description).policy =
                Some(policy);
        }
    }

    /// rmw reports a DDS value that it cannot represent, such as TRANSIENT, as unknown.
    fn check_unknown_qos(&mut self, topic: &ResourceTopic<'a, N>, policy: Policy) {
        let snapshot = self.snapshot;
        let get_value = |endpoint| isolate_policy(policy, &snapshot.attributes(endpoint).qos);
        if !topic.dds_topic.endpoints().filter_map(get_value).any(|(name, _)| name == "unknown") {
            return;
        }
        let [offers, requests] =
            [topic.dds_topic.writers, topic.dds_topic.readers].map(|endpoints| {
                let mut groups = BTreeMap::<_, (Qos, Endpoints<N>)>::new();
                for endpoint in endpoints {
                    if let Some((name, qos)) = get_value(endpoint) {
                        groups.entry(name).or_insert((qos, Vec::new())).1.push(endpoint);
                    }
                }
                groups
            });
        for (offered_name, (offered_qos, writers)) in &offers {
            for (requested_name, (requested_qos, readers)) in &requests {
                let mut reason = String::new();
                if [*offered_name, *requested_name].contains(&"unknown")
                    && qos::check_compatible(offered_qos, requested_qos, |text| reason += text)
                        == Compatibility::Warning
                {
                    let description = format!(
                        "possibly incompatible {}: {} may not reach {} ({})",
                        policy.name(),
                        self.format_node_names(writers),
                        self.format_node_names(readers),
                        reason.trim_start_matches("WARNING: ").trim_end_matches(';').to_lowercase(),
                    );
                    let affected_endpoints = topic.order_by_role(&writers[..], &readers[..]);
                    self.add_finding(Problem::UnknownQos, affected_endpoints, description).policy =
                        Some(policy);
                }
            }
        }
    }

    /// Adds one finding if a writer and a reader have the same scope but different values.
    /// `get_property` returns the scope and the value, or `None` to skip an endpoint.
    fn check_property<Scope: Ord, Value: Ord>(
        &mut self,
        topic: &ResourceTopic<'a, N>,
        problem: Problem,
        get_property: impl Fn(&'a EndpointRecord<N>) -> Option<(Scope, Value)>,
    ) {
        let mut entries: Vec<_> = (topic.dds_topic.endpoints())
            .filter_map(|endpoint| Some((get_property(endpoint)?, endpoint)))
            .collect();
        entries.sort_by(|(left, _), (right, _)| left.cmp(right));
        let (mut affected_endpoints, mut groups) = (Endpoints::new(), Vec::<Endpoints<N>>::new());
        for scope in entries.chunk_by(|(left, _), (right, _)| left.0 == right.0) {
            let filter_kind = |kind| scope.iter().filter(move |entry| entry.1.kind == kind);
            let previous_count = affected_endpoints.len();
            for (kind, peer_kind) in [
                (EndpointKind::Writer, EndpointKind::Reader),
                (EndpointKind::Reader, EndpointKind::Writer),
            ] {
                // The values are sorted, so one that equals both bounds equals all of them.
                let bounds = [filter_kind(peer_kind).next(), filter_kind(peer_kind).next_back()];
                let mismatched_entries = filter_kind(kind)
                    .filter(|entry| bounds.iter().flatten().any(|bound| bound.0 != entry.0));
                affected_endpoints.extend(mismatched_entries.map(|&(_, endpoint)| endpoint));
            }
            if affected_endpoints.len() > previous_count {
                let chunks = scope.chunk_by(|(left, _), (right, _)| left == right);
                groups.extend(chunks.map(|chunk| chunk.iter().map(|entry| entry.1).collect()));
            }
        }
        if !affected_endpoints.is_empty() {
            let (writers, readers): (Vec<_>, Vec<_>) = affected_endpoints
                .iter()
                .partition(|endpoint| endpoint.kind == EndpointKind::Writer);
            let description = self.describe_mismatch(topic, problem, &groups);
            let nodes = self.collect_node_names(&groups.concat());
            let affected_endpoints = topic.order_by_role(&writers[..], &readers[..]);
            self.add_finding(problem, affected_endpoints, description).nodes = nodes;
        }
    }

    /// The endpoints of each of `groups` have the same value.
    fn describe_mismatch(
        &self,
        topic: &ResourceTopic<'a, N>,
        problem: Problem,
        groups: &[Endpoints<'a, N>],
    ) -> String {
        let format_groups = |format_value: &dyn Fn(&EndpointRecord<N>) -> String| {
            let format_group = |group: &Endpoints<N>| {
                format!("{} in {}", format_value(group[0]), self.format_node_names(group))
            };
            join_truncated(groups.iter().map(format_group), "; ")
        };
        match problem {
            Problem::TypeHashMismatch => format!(
                "type hashes differ: {} (they match and may misread each other, except that Fast \
                 DDS does not match them from Kilted on)",
                format_groups(&|endpoint| {
                    let hash = self.snapshot.attributes(endpoint).type_hash.to_text();
                    hash.map(|text| escape_text(&text)).unwrap_or_default()
                })
            ),
            Problem::KeyMismatch => format!(
                "keys differ: {} (they cannot match)",
                format_groups(&|endpoint| match GuidInfo(&endpoint.gid).is_keyed() {
                    Some(true) => "keyed".to_owned(),
                    _ => "unkeyed".to_owned(),
                })
            ),
            _ => format!(
                "types differ: {}",
                format_groups(&|endpoint| {
                    escape_text(&topic.get_resource_type(self.snapshot.type_name(endpoint)))
                })
            ),
        }
    }
}
