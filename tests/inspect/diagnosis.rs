//! Each kind of finding, and similar healthy graphs.

use crate::fixtures::*;
use rmw_dds_common_rs::graph::{DiscoveredEndpoint, EndpointKind, Snapshot};
use rmw_dds_common_rs::inspect::{Finding, GuidInfo, diagnose_graph, diagnose_with_observer};
use rmw_dds_common_rs::time::Duration;
use std::collections::BTreeSet;

/// Errors start with `!`.
fn summarize_findings(graph: &Snapshot<16>) -> String {
    let format_line = |finding: &Finding| {
        let (topic, nodes) =
            (to_lossy_string(&finding.topic), to_lossy_string(&finding.nodes.join(&b' ')));
        assert!(
            nodes.split(' ').chain([&*topic]).all(|name| finding.message.contains(name)),
            "{finding:?}"
        );
        let level = if finding.problem.is_error() { "!" } else { "" };
        format!("{level}{:?} [{topic}] {nodes}", finding.problem)
    };
    Vec::from_iter(diagnose_graph(graph).iter().map(format_line)).join(", ")
}

#[track_caller]
fn assert_findings(rows: &[(&str, &str)]) {
    for (endpoints, expected) in rows {
        assert_eq!(summarize_findings(&parse_snapshot(endpoints)), *expected, "{endpoints}");
    }
}

fn collect_messages(endpoints: &str) -> Vec<String> {
    diagnose_graph(&parse_snapshot(endpoints)).into_iter().map(|finding| finding.message).collect()
}

const REMOTE_PARTICIPANT: &str = "participant 1.f.0.0.7.0.0.0.0.0.0.0.0.0.1.c1";

#[test]
fn only_incompatible_endpoints_are_reported() {
    assert_findings(&[
        ("W rt/a best_effort, R rt/a reliable", "!IncompatibleQos [/a] /0 /1"),
        ("W rt/a reliable, R rt/a best_effort", ""),
        ("W rt/a, R rt/a reliable", ""),
        (
            "W rt/a best_effort, W rt/a reliable, R rt/a best_effort, R rt/a reliable",
            "!IncompatibleQos [/a] /0 /3",
        ),
        ("W rt/a A, R rt/a B", "!TypeMismatch [/a] /0 /1"),
        ("W rt/a A, W rt/a B", ""),
        ("W rt/a A 1, R rt/a B 2", "!TypeMismatch [/a] /0 /1"),
        ("W rt/a 1, R rt/a 2, R rt/a", "!TypeHashMismatch [/a] /0 /1"),
        ("W rt/a 1, R rt/a 1, R rt/a", ""),
        ("W rt/a 1, W rt/a 2, R rt/a", ""),
        ("W rt/a keyed, R rt/a", "!KeyMismatch [/a] /0 /1"),
        ("W rt/a, R rt/a keyed", "!KeyMismatch [/a] /0 /1"),
        ("W rt/a keyed, R rt/a keyed", ""),
        ("W rt/a keyed secure, R rt/a secure", "!KeyMismatch [/a] /0 /1"),
        ("R rt/a, R rt/a, W rt/b", "NoPublisher [/a] /0 /1"),
        ("R plain", "NoPublisher [plain] /0"),
        ("R ros_discovery_info", ""),
        ("W rq/sRequest /c, R rr/sReply /c", "NoServer [/s] /c"),
        ("R rq/sRequest, W rr/sReply", ""),
        ("W rq/sRequest, R rr/sReply, R rq/sRequest, W rr/sReply", ""),
        ("R rt/a, W rt/b A, R rt/b B", "!TypeMismatch [/b] /1 /2, NoPublisher [/a] /0"),
    ]);
}

#[test]
fn only_incompatible_deadlines_share_a_finding() {
    let reason = "(subscription deadline is less than publisher deadline)";
    assert_eq!(
        collect_messages("W rt/a 10s /p10, W rt/a 3s /p3, R rt/a 5s /s5, R rt/a 1s /s1"),
        [
            format!("/a: incompatible deadline: /p10 cannot reach /s1, /s5 {reason}"),
            format!("/a: incompatible deadline: /p3 cannot reach /s1 {reason}"),
        ]
    );
}

#[test]
fn distinct_deadlines_produce_a_bounded_number_of_findings_that_name_every_node() {
    let graph = build_graph((0..2000).map(|index| {
        let mut endpoint = EndpointSpec::parse(index, ["R rt/a", "W rt/a"][index % 2]);
        endpoint.attributes.qos.deadline = Duration::new(1 + index as u64, 0);
        endpoint
    }));
    let findings = diagnose_graph(&graph.take_snapshot().unwrap());
    assert_eq!(findings.len(), 8);
    assert_eq!(BTreeSet::from_iter(findings.iter().flat_map(|finding| &finding.nodes)).len(), 2000);
    // A node's name is its index, so a pair is incompatible if the writer's index is greater.
    let parse_index = |name: &Vec<u8>| to_lossy_string(&name[1..]).parse::<usize>().unwrap();
    for Finding { affected_nodes: [writers, readers], .. } in &findings {
        assert!(writers.iter().map(parse_index).min() > readers.iter().map(parse_index).max());
    }
}

#[test]
fn the_hash_mismatches_of_all_types_on_a_topic_share_a_finding() {
    assert_findings(&[(
        "W rt/a A 1, R rt/a A 2, W rt/a B 1, R rt/a B 2, R rt/a C 3",
        "!TypeMismatch [/a] /0 /1 /2 /3 /4, !TypeHashMismatch [/a] /0 /1 /2 /3",
    )]);
}

#[test]
fn types_that_differ_only_in_their_hash_are_reported_with_the_effect_on_each_distro() {
    let message = &collect_messages("W rt/a 1, R rt/a 2")[0];
    assert!(
        message.ends_with("except that Fast DDS does not match them from Kilted on)"),
        "{message}"
    );
}

#[test]
fn a_volatile_subscription_is_reported_only_if_all_publishers_are_transient_local() {
    assert_findings(&[
        ("W rt/a latched, R rt/a volatile, R rt/a latched", "MissesLatched [/a] /1"),
        ("W rt/a latched, W rt/a volatile, R rt/a volatile", ""),
        ("W rt/rosout latched, R rt/rosout volatile", ""),
    ]);
}

#[test]
fn duplicate_servers_and_mixed_vendors_are_reported() {
    assert_findings(&[
        ("R rq/sRequest, R rq/sRequest", "DuplicateServer [/s] /0 /1"),
        ("R rq/sRequest /n, R rq/sRequest /n", "DuplicateServer [/s] /n"),
        ("W rq/sRequest, W rq/sRequest, R rq/sRequest", ""),
        ("R rq/sRequest cyclone, W rq/sRequest, W rq/sRequest cyclone", "MixedVendors [/s] /0 /1"),
        ("R rq/sRequest, W rq/sRequest cyclone", "MixedVendors [/s] /0 /1"),
        ("R rq/sRequest cyclone, W rq/sRequest cyclone", ""),
        ("R rt/a cyclone, W rt/a", ""),
        (
            "R rq/n/get_parametersRequest /n, R rq/n/get_parametersRequest /n remote",
            "DuplicateNodeName [] /n",
        ),
    ]);
}

#[test]
fn an_action_has_one_finding_for_each_fault() {
    let format_server = |options| format_action("/dock", "R", "Dock", options);
    let format_client = |type_name, options| format_action("/dock", "W", type_name, options);
    for (endpoints, expected) in [
        (vec![format_server("/s"), format_client("Dock", "/c")], ""),
        (vec![format_client("Dock", "/c")], "NoServer [/dock] /c"),
        (vec![format_server("/s"), format_server("/t")], "DuplicateServer [/dock] /s /t"),
        (vec![format_server("/s"), format_client("Spin", "/c")], "!TypeMismatch [/dock] /c /s"),
        (
            vec![format_server("/s 1"), format_client("Dock", "/c 2")],
            "!TypeHashMismatch [/dock] /c /s",
        ),
        (
            vec![format_server("/s cyclone"), format_client("Dock", "/c")],
            "MixedVendors [/dock] /c /s",
        ),
        (vec![format_server("/s latched"), format_client("Dock", "/c latched")], ""),
    ] {
        assert_findings(&[(&endpoints.join(", "), expected)]);
    }
    assert_eq!(
        collect_messages(&format!("{}, {}", format_server("/s"), format_client("Spin", "/c"))),
        ["/dock: types differ: p/action/Dock in /s; p/action/Spin in /c"]
    );
}

#[test]
fn duplicate_node_names_are_reported_once() {
    for (first_names, second_names, expected) in [
        (&["/a", "/a"][..], &[][..], "DuplicateNodeName [] /a"),
        (&["/a"], &["/a", "/a"], "DuplicateNodeName [] /a"),
        (&["/a"], &["/b", "/x/a"], ""),
    ] {
        let graph = build_graph([]);
        for (pid, names) in [(1, first_names), (2, second_names)] {
            let nodes = Vec::from_iter(names.iter().map(|name| make_node(name.as_bytes())));
            announce_nodes(&graph, &make_participant_gid(FAST_DDS, pid), &nodes);
        }
        assert_eq!(summarize_findings(&graph.take_snapshot().unwrap()), expected);
    }
}

#[test]
fn unclaimed_endpoints_are_reported_unless_internal_or_unrelated_to_ros() {
    for (topic, expected_name) in [
        ("rt/a", Some("/a")),
        ("ros_to_microros_graph", None),
        ("ros_discovery_info", None),
        ("rt/a/_buf_cpu", None),
        ("rt/a/_buf/010f7f01", None),
        ("rt/a/_buffer", Some("/a/_buffer")),
    ] {
        let graph = parse_snapshot(&format!("W {topic} unclaimed remote, W rt/b remote"));
        let expected =
            expected_name.map(|name| format!("UnclaimedEndpoint [{name}] {REMOTE_PARTICIPANT}"));
        assert_eq!(summarize_findings(&graph), expected.unwrap_or_default());
    }
    assert_findings(&[("R rt/a/_buf_cpu unclaimed, R rt/a/_buf/01 unclaimed, W rt/a", "")]);
}

#[test]
fn an_endpoint_that_is_reported_without_its_participant_still_belongs_to_its_node() {
    let graph = parse_graph("W rt/a cyclone /n");
    let gid = &graph.take_snapshot().unwrap().topics().next().unwrap().writers[0].gid.clone();
    let (kind, attributes) = (EndpointKind::Writer, &Default::default());
    graph.remove_endpoint(kind, gid).unwrap();
    let (participant, topic, type_name) = (&[0; 16], b"rt/a", b"T");
    graph
        .add_endpoint(&DiscoveredEndpoint { kind, gid, participant, topic, type_name, attributes })
        .unwrap();
    assert_eq!(summarize_findings(&graph.take_snapshot().unwrap()), "");
}

/// A ROS participant with these endpoints, which has announced no nodes or has not announced.
fn build_nodeless_peer(endpoints: &str, has_announced: bool) -> Snapshot<16> {
    let graph = parse_graph(endpoints);
    for vendor in [FAST_DDS, CYCLONE] {
        graph.add_participant(&make_participant_gid(vendor, 7), b"/").unwrap();
        if has_announced {
            announce_nodes(&graph, &make_participant_gid(vendor, 7), &[]);
        }
    }
    graph.take_snapshot().unwrap()
}

#[test]
fn a_peer_without_nodes_has_one_finding() {
    let two_writers = "W rt/a unclaimed remote, W rt/b unclaimed remote";
    for (endpoints, has_announced, expected) in [
        (two_writers, false, format!("NoAnnouncement [] {REMOTE_PARTICIPANT}")),
        ("W rt/a 1 unclaimed remote", false, format!("NoAnnouncement [] {REMOTE_PARTICIPANT}")),
        (two_writers, true, format!("HumblePeer [] {REMOTE_PARTICIPANT}")),
        ("W rt/a 1 unclaimed remote", true, format!("UnclaimedEndpoint [/a] {REMOTE_PARTICIPANT}")),
        ("W ros_discovery_info unclaimed remote", false, String::new()),
        ("W ros_discovery_info unclaimed remote", true, String::new()),
    ] {
        assert_eq!(
            summarize_findings(&build_nodeless_peer(endpoints, has_announced)),
            expected,
            "{endpoints}"
        );
    }
}

#[test]
fn shared_memory_is_named_only_for_fast_dds_on_the_observers_host() {
    let local_observer = make_participant_gid(FAST_DDS, 1);
    let mut remote_observer = local_observer;
    remote_observer[2] = 9;
    for (peer, observer, has_hint) in [
        ("W rt/a unclaimed remote", Some(local_observer), true),
        ("W rt/a unclaimed remote", None, true),
        ("W rt/a unclaimed remote", Some(remote_observer), false),
        ("W rt/a unclaimed remote", Some(make_participant_gid(CYCLONE, 1)), false),
        ("W rt/a unclaimed remote cyclone", Some(local_observer), false),
        ("W rt/a unclaimed remote", Some([0xa7; 16]), true),
    ] {
        let findings = diagnose_with_observer(&build_nodeless_peer(peer, false), observer.as_ref());
        assert_eq!(findings[0].message.contains("/dev/shm"), has_hint, "{findings:?}");
        assert!(findings[0].message.contains("packet loss"), "{findings:?}");
    }
}

#[test]
fn a_message_is_truncated_but_the_node_list_is_not() {
    let findings = diagnose_graph(&parse_snapshot(&["R rt/a"; 1000].join(", ")));
    assert_eq!((findings.len(), findings[0].nodes.len()), (1, 1000));
    assert!(findings[0].message.ends_with(" and 992 more"), "{}", findings[0].message);
}

#[test]
fn a_plain_dds_participant_has_one_note_and_keeps_its_errors() {
    let topics = (0..25).map(|index| {
        format!(
            "W rt/out{index} latched best_effort unclaimed remote, R rt/out{index} volatile /n, \
             R rt/in{index} unclaimed remote"
        )
    });
    let endpoints = Vec::from_iter(topics).join(", ");
    let note = format!("PlainDdsParticipant [] {REMOTE_PARTICIPANT}");
    let error = format!("!IncompatibleQos [/out0] /strict {REMOTE_PARTICIPANT}, {note}");
    assert_findings(&[
        (&endpoints, &note),
        (&format!("{endpoints}, R rt/out0 reliable /strict"), &error),
        ("W plain unclaimed remote", ""),
    ]);
    assert!(collect_messages(&endpoints)[0].ends_with("50, with no publisher or server: 25)"));
}

#[test]
fn a_participant_that_connext_adds_without_an_enclave_is_a_plain_dds_participant() {
    let graph = parse_graph("W rt/a unclaimed remote");
    graph.add_participant(&make_participant_gid(FAST_DDS, 7), b"").unwrap();
    let expected = format!("PlainDdsParticipant [] {REMOTE_PARTICIPANT}");
    assert_eq!(summarize_findings(&graph.take_snapshot().unwrap()), expected);
}

#[test]
fn an_unknown_policy_is_reported_if_the_compatibility_check_warns() {
    assert_findings(&[
        ("W rt/a volatile, R rt/a unknown_durability, R rt/a volatile", "UnknownQos [/a] /0 /1"),
        ("W rt/a unknown_durability, R rt/a volatile", ""),
    ]);
    assert_eq!(
        collect_messages("W rt/a volatile, R rt/a unknown_durability"),
        ["/a: possibly incompatible durability: /0 may not reach /1 \
          (volatile publisher, but subscription is unknown)"]
    );
}

#[test]
fn mixed_vendors_names_the_compatibility_mode_only_for_connext() {
    for (vendor, has_hint) in [("connext", true), ("remote", false)] {
        let messages = collect_messages(&format!("R rq/sRequest cyclone, W rq/sRequest {vendor}"));
        assert_eq!(messages[0].contains("RMW_CONNEXT_CYCLONE_COMPATIBILITY_MODE"), has_hint);
    }
}

#[test]
fn a_gid_identifies_the_vendor_and_only_for_fast_dds_the_process() {
    for (gid, expected) in [
        (make_participant_gid(FAST_DDS, 7), " (Fast DDS, pid 7 mod 65536)"),
        (make_participant_gid(CYCLONE, 7), " (Cyclone DDS)"),
        (make_participant_gid(0x01, 7), " (Connext)"),
        (make_participant_gid(0x02, 7), " (another DDS)"),
        ([0xa7; 16], ""),
    ] {
        assert_eq!(GuidInfo(&gid).format_suffix(), expected);
    }
}

#[test]
fn only_an_endpoint_gid_is_keyed_or_unkeyed() {
    assert_eq!(GuidInfo(&make_participant_gid(FAST_DDS, 0)).is_keyed(), None);
}
