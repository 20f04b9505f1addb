//! The errors of a diagnosis equal those of a pairwise comparison of the endpoints.

use crate::fixtures::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rmw_dds_common_rs::graph::EndpointKind;
use rmw_dds_common_rs::inspect::{Problem, diagnose_graph};
use rmw_dds_common_rs::qos::{self, Durability, Liveliness, Policy, Qos, Reliability};
use rmw_dds_common_rs::time::Duration;
use std::collections::BTreeSet;

fn generate_qos() -> impl Strategy<Value = Qos> {
    let special_durations = [Duration::UNSPECIFIED, Duration::INFINITE, Duration::BEST_AVAILABLE];
    let durations =
        Vec::from_iter((1..5).map(|seconds| Duration::new(seconds, 0)).chain(special_durations));
    (0..5u32, 0..5u32, 0..6u32, select(durations.clone()), select(durations)).prop_map(
        |(reliability, durability, liveliness, deadline, lease)| Qos {
            reliability: Reliability(reliability),
            durability: Durability(durability),
            liveliness: Liveliness(liveliness),
            deadline,
            lease,
            ..Qos::default()
        },
    )
}

/// Endpoints on one topic, each in a node of its own.
fn generate_endpoints() -> impl Strategy<Value = Vec<EndpointSpec>> {
    let tokens = (select(&["W", "R"][..]), select(&["A", "A 1", "A 2", "B 1", "A keyed"][..]));
    vec((tokens, generate_qos()), 0..14).prop_map(|endpoints| {
        let make_endpoint = |(index, ((kind, options), qos))| {
            let mut endpoint = EndpointSpec::parse(index, &format!("{kind} rt/a {options}"));
            endpoint.attributes.qos = qos;
            endpoint
        };
        endpoints.into_iter().enumerate().map(make_endpoint).collect()
    })
}

fn iter_pairs(endpoints: &[EndpointSpec]) -> impl Iterator<Item = (&EndpointSpec, &EndpointSpec)> {
    let filter_kind = move |kind| endpoints.iter().filter(move |endpoint| endpoint.kind == kind);
    filter_kind(EndpointKind::Writer).flat_map(move |writer| {
        filter_kind(EndpointKind::Reader).map(move |reader| (writer, reader))
    })
}

fn get_node_name(endpoint: &EndpointSpec) -> String {
    to_lossy_string(endpoint.node.as_ref().unwrap())
}

#[test]
fn exactly_the_incompatible_qos_pairs_are_reported() {
    check_property(generate_endpoints(), |endpoints| {
        let mut expected = Vec::new();
        for (writer, reader) in iter_pairs(&endpoints) {
            let mut reasons = String::new();
            qos::check_compatible(&writer.attributes.qos, &reader.attributes.qos, |fragment| {
                reasons += fragment
            });
            for reason in reasons.split(';').filter_map(|reason| reason.strip_prefix("ERROR: ")) {
                expected.push((
                    get_node_name(writer),
                    get_node_name(reader),
                    reason.to_lowercase(),
                ));
            }
        }
        let mut actual = Vec::new();
        for finding in diagnose_graph(&build_graph(endpoints).take_snapshot().unwrap()) {
            let (Problem::IncompatibleQos, Some(policy)) =
                (finding.problem, finding.policy.map(Policy::name))
            else {
                continue;
            };
            let [writers, readers] = finding
                .affected_nodes
                .map(|nodes| Vec::from_iter(nodes.iter().map(|node| to_lossy_string(node))));
            let (description, reason) =
                finding.message.trim_end_matches(')').split_once(" (").unwrap();
            if writers.len().max(readers.len()) <= 8 {
                let [writer_list, reader_list] = [&writers, &readers].map(|nodes| nodes.join(", "));
                assert_eq!(
                    description,
                    format!("/a: incompatible {policy}: {writer_list} cannot reach {reader_list}")
                );
            }
            for writer in writers {
                actual.extend(
                    readers
                        .iter()
                        .map(|reader| (writer.clone(), reader.clone(), reason.to_owned())),
                );
            }
        }
        expected.sort();
        actual.sort();
        assert_eq!(actual, expected);
    });
}

#[test]
fn the_nodes_affected_by_types_hashes_and_keys_are_those_of_a_failing_pair() {
    check_property(generate_endpoints(), |endpoints| {
        let mut expected = BTreeSet::new();
        for (writer, reader) in iter_pairs(&endpoints) {
            let hashes = [writer, reader].map(|endpoint| endpoint.attributes.type_hash.to_text());
            let is_same_type = writer.type_name == reader.type_name;
            let is_other_hash = hashes[0].zip(hashes[1]).is_some_and(|(left, right)| left != right);
            for (problem, is_mismatch) in [
                (Problem::TypeMismatch, !is_same_type),
                (Problem::TypeHashMismatch, is_same_type && is_other_hash),
                (Problem::KeyMismatch, writer.is_keyed != reader.is_keyed),
            ] {
                expected.extend(
                    [writer, reader]
                        .iter()
                        .filter(|_| is_mismatch)
                        .map(|endpoint| (problem, get_node_name(endpoint))),
                );
            }
        }
        let mut affected_nodes = BTreeSet::new();
        for finding in diagnose_graph(&build_graph(endpoints).take_snapshot().unwrap()) {
            if finding.problem.is_error() && finding.policy.is_none() {
                affected_nodes.extend(
                    finding
                        .affected_nodes
                        .concat()
                        .iter()
                        .map(|node| (finding.problem, to_lossy_string(node))),
                );
            }
        }
        assert_eq!(affected_nodes, expected);
    });
}
