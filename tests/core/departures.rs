//! Participants that are removed, added again, or are evicted from the departure table.
//!
//! `against_model` checks which nodes are visible. These are the cases that it does not generate.

use crate::model::{Call, Endpoint};
use crate::support::*;
use rmw_dds_common_rs::graph::{Action, EditTarget, EndpointKind, Graph, NodeRecord};

/// Runs `steps` on participant 0, and returns the visible nodes, each followed by its enclave.
///
/// `announce:a12,b` announces node `a`, which claims endpoints 1 and 2, and node `b`.
fn run_steps(graph: &Graph<16>, steps: &str) -> String {
    for step in steps.split(' ') {
        let (command, argument) = step.split_once(':').unwrap_or((step, ""));
        let parse_id = || argument.parse().unwrap();
        let parse_node = |text: &str| {
            let claims = text[1..].bytes().map(|digit| usize::from(digit - b'0'));
            make_node(&text[..1], &Vec::from_iter(claims))
        };
        let nodes = argument.split_terminator(',').map(parse_node);
        let call = match command {
            "join" => Call::AddParticipant(make_gid(0), argument.into()),
            "leave" => Call::RemoveParticipant(make_gid(0)),
            "announce" => Call::Announce(make_gid(0), nodes.collect()),
            "reader" => make_reader_call(parse_id(), "t"),
            "remove" => Call::RemoveEndpoint(EndpointKind::Reader, make_gid(parse_id())),
            _ => {
                assert_eq!(command, "create");
                graph
                    .edit_node(
                        &make_gid(0),
                        make_node_name(argument),
                        Action::Add,
                        &EditTarget::Node,
                    )
                    .unwrap();
                continue;
            }
        };
        apply_call(graph, &call);
    }
    let nodes = get_node_names(graph);
    Vec::from_iter(nodes.iter().map(|names| to_text(&names[1..].concat()))).join(" ")
}

#[test]
fn an_endpoint_reported_with_a_zero_participant_restores_its_node() {
    let (mut participant, mut reader) = ([1; 16], [1; 16]);
    participant[12..].copy_from_slice(&[0, 0, 1, 0xc1]);
    reader[15] = 4;
    let node = NodeRecord { gids: [vec![reader], vec![]], ..make_node("a", &[]) };
    let endpoint = Endpoint { participant: [0; 16], ..make_endpoint(0, "t") };
    let graph = build_graph([
        Call::Announce(participant, vec![node, make_node("destroyed", &[1])]),
        Call::RemoveParticipant(participant),
        Call::AddEndpoint(EndpointKind::Reader, reader, endpoint.into()),
    ]);
    assert_eq!(run_steps(&graph, "remove:1"), "a");
    let infos = get_endpoint_infos(&graph, EndpointKind::Reader, b"t", &RAW_DEMANGLER);
    assert_eq!(infos[0].names[1], b"_CREATED_BY_BARE_DDS_APP_", "as on stock");
    apply_call(&graph, &Call::RemoveEndpoint(EndpointKind::Reader, reader));
    assert_eq!(graph.node_count().unwrap(), 0);
}

#[test]
fn a_snapshot_reports_whether_a_participant_has_announced() {
    for (steps, expected) in [
        ("join", false),
        ("join announce:a1", true),
        ("join announce:", true),
        ("join create:a", true),
        ("announce:a1 leave join", false),
        ("announce:a1 leave join reader:1", true),
        ("join create:a leave join", false),
    ] {
        let graph = Graph::<16>::default();
        run_steps(&graph, steps);
        assert_eq!(
            graph.take_snapshot().unwrap().participants[0].has_announced,
            expected,
            "{steps}"
        );
    }
}

fn announce_and_remove_participant(
    graph: &Graph<16>,
    participant: usize,
    nodes: Vec<NodeRecord<16>>,
) {
    apply_call(graph, &Call::Announce(make_gid(participant), nodes));
    apply_call(graph, &Call::RemoveParticipant(make_gid(participant)));
}

/// Returns one node that lists GID `id` repeatedly, filling `size_kib` KiB, and at least once.
fn make_nodes(id: usize, size_kib: usize) -> Vec<NodeRecord<16>> {
    vec![make_node("n", &vec![id; 1.max(size_kib * 1024 / 32)])]
}

/// Adds participants `0..participant_count` again, and returns those with no restored nodes.
fn find_evicted_participants(graph: &Graph<16>, participant_count: usize) -> Vec<usize> {
    for id in 0..participant_count {
        apply_call(graph, &Call::AddParticipant(make_gid(id), "/".into()));
        apply_call(graph, &make_add_call(EndpointKind::Reader, id, make_endpoint(id, "t")));
    }
    let participants = get_visible_state(graph).participants;
    (0..participant_count).filter(|&id| participants[&make_gid(id)].nodes.is_empty()).collect()
}

#[test]
fn the_oldest_departure_is_evicted_beyond_1024_participants_or_4_mib() {
    for (participant_count, size_kib, evicted_count) in
        [(1024, 0, 0), (1026, 0, 2), (4, 1000, 0), (6, 1000, 2)]
    {
        let graph = Graph::default();
        (0..participant_count)
            .for_each(|id| announce_and_remove_participant(&graph, id, make_nodes(id, size_kib)));
        assert_eq!(
            find_evicted_participants(&graph, participant_count),
            Vec::from_iter(0..evicted_count)
        );
    }
}

#[test]
fn departures_with_no_nodes_are_evicted_first() {
    let graph = Graph::default();
    (0..1000).for_each(|id| announce_and_remove_participant(&graph, id, make_nodes(id, 0)));
    (1000..3000).for_each(|id| announce_and_remove_participant(&graph, id, Vec::new()));
    let is_recorded = |&id: &_| !apply_call(&graph, &Call::Announce(make_gid(id), vec![])).applied;
    assert!((1000..3000).filter(is_recorded).eq(2976..3000));
    assert!(find_evicted_participants(&graph, 1000).is_empty());
}

#[test]
fn a_late_announcement_is_not_visible_when_the_departure_table_is_full() {
    for (participant_count, size_kib) in [(1024, 0), (4, 1000)] {
        let graph = Graph::default();
        (5000..5016).for_each(|id| announce_and_remove_participant(&graph, id, Vec::new()));
        (0..=participant_count)
            .for_each(|id| announce_and_remove_participant(&graph, id, make_nodes(0, size_kib)));
        for id in 5000..8000 {
            apply_call(&graph, &Call::RemoveParticipant(make_gid(id + 16)));
            apply_call(&graph, &Call::Announce(make_gid(id + 1), make_nodes(0, 0)));
            assert_eq!(graph.node_count().unwrap(), 0, "participant {id}");
        }
    }
}

#[test]
fn a_departure_is_recorded_without_an_announcement_of_over_4_mib() {
    let graph = Graph::default();
    announce_and_remove_participant(&graph, 0, make_nodes(0, 1000));
    announce_and_remove_participant(&graph, 1, make_nodes(1, 4097));
    assert!(!apply_call(&graph, &Call::Announce(make_gid(1), make_nodes(1, 4097))).applied);
    assert_eq!(find_evicted_participants(&graph, 2), [1]);
}

#[test]
fn a_restored_participant_is_not_evicted() {
    let graph = Graph::default();
    run_steps(&graph, "announce:a1,b2 leave reader:1");
    (1..2000).for_each(|id| announce_and_remove_participant(&graph, id, make_nodes(0, 0)));
    assert_eq!(run_steps(&graph, "reader:2"), "a b");
    assert_eq!(run_steps(&graph, "remove:1 remove:2 announce:c1"), "");
}
