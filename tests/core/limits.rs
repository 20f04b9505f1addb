//! Input at each limit is accepted. Above it, a call changes nothing and returns an error.

use crate::model::{Call, Endpoint};
use crate::support::*;
use rmw_dds_common_rs::context::{Entity, Update};
use rmw_dds_common_rs::graph::{Action, EditTarget, EndpointKind, Graph, NodeName, NodeRecord};
use rmw_dds_common_rs::security::parse_p11;
use rmw_dds_common_rs::user_data::{HashField, encode_enclave, parse_enclave};
use rmw_dds_common_rs::{Error, Result};

#[track_caller]
fn assert_limit_error<T>(graph: &Graph<16>, limit: usize, call: impl FnOnce() -> Result<T>) {
    let initial_counters = (graph.generation().unwrap(), graph.node_count().unwrap());
    let Err(error @ Error::LimitExceeded(_)) = call() else {
        panic!("expected Error::LimitExceeded")
    };
    assert!(error.to_string().contains(&format!(" {limit} ")), "{error}");
    assert_eq!((graph.generation().unwrap(), graph.node_count().unwrap()), initial_counters);
}

fn try_call(graph: &Graph<16>, call: Call<16>) -> Result<()> {
    try_apply_call(graph, &call).map(drop)
}

fn announce_nodes(graph: &Graph<16>, nodes: Vec<NodeRecord<16>>) -> Result<()> {
    try_call(graph, Call::Announce(make_gid(0), nodes))
}

fn add_entity(graph: &Graph<16>, node: NodeName<'_>, edit_target: EditTarget<16>) -> Result<()> {
    graph.edit_node(&make_gid(0), node, Action::Add, &edit_target).map(drop)
}

#[test]
fn each_input_is_accepted_at_its_limit_and_rejected_above_it() {
    type Operation = fn(&Graph<16>, Vec<u8>) -> Result<()>;
    let cases: [(usize, Operation); 17] = [
        (65_536, |graph, name| try_call(graph, make_reader_call(1, name))),
        (65_536, |graph, type_name| {
            let endpoint = Endpoint { type_name, ..make_endpoint(0, "t") };
            try_call(graph, make_add_call(EndpointKind::Writer, 1, endpoint))
        }),
        (65_536, |graph, name| try_call(graph, Call::AddParticipant(make_gid(0), name))),
        (65_536, |graph, name| {
            announce_nodes(graph, vec![make_node("a", &[]), make_node(name, &[])])
        }),
        (65_536, |graph, namespace| {
            announce_nodes(graph, vec![NodeRecord { namespace, ..make_node("a", &[]) }])
        }),
        (65_536, |graph, name| add_entity(graph, make_node_name(&name), EditTarget::Node)),
        (65_536, |graph, name| {
            add_entity(graph, NodeName { namespace: &name, name: b"a" }, EditTarget::Node)
        }),
        (65_536, |graph, name| graph.count_endpoints(EndpointKind::Reader, &name).map(drop)),
        (65_536, |graph, name| {
            graph.get_endpoints(EndpointKind::Reader, &name, &RAW_DEMANGLER).map(drop)
        }),
        (65_536, |graph, name| {
            let _ = add_entity(graph, make_node_name(&name), EditTarget::Node);
            try_get_listing(
                graph,
                Some((EndpointKind::Reader, make_node_name(&name))),
                &RAW_DEMANGLER,
                &RAW_DEMANGLER,
            )
            .map(drop)
        }),
        (65_536, |graph, elements| {
            announce_nodes(graph, vec![make_node("a", &[]); elements.len()])
        }),
        (1_048_576, |graph, elements| {
            let gids = [vec![make_gid(1); elements.len() - 3], vec![make_gid(1)]];
            announce_nodes(
                graph,
                vec![make_node("a", &[1]), NodeRecord { gids, ..make_node("b", &[]) }],
            )
        }),
        (1_048_576, |_, data| HashField::Message.parse(&data).map(drop)),
        (1_048_576, |_, data| HashField::Service.parse(&data).map(drop)),
        (1_048_576, |_, data| parse_enclave(&data).map(drop)),
        (65_536, |_, name| encode_enclave(&name).map(drop)),
        (65_536, |_, content| parse_p11(&content).map(drop)),
    ];
    for (row_index, (limit, operation)) in cases.into_iter().enumerate() {
        println!("row {row_index}");
        let graph = build_graph([make_announce_call(0, "old", &[1])]);
        let initial_state = get_visible_state(&graph);
        assert_limit_error(&graph, limit, || operation(&graph, vec![b'x'; limit + 1]));
        assert_eq!(get_visible_state(&graph), initial_state);
        operation(&graph, vec![b'x'; limit]).unwrap();
    }
}

#[test]
fn local_edits_enforce_the_announcement_limits() {
    for (limit, nodes, edit_target) in [
        (65_536, vec![make_node("a", &[]); 65_536], EditTarget::Node),
        (1_048_576, vec![make_node("a", &vec![1; 524_288])], EditTarget::Publisher(make_gid(1))),
    ] {
        let graph = build_graph([Call::Announce(make_gid(0), nodes)]);
        assert_limit_error(&graph, limit, || add_entity(&graph, make_node_name("a"), edit_target));
        graph.edit_node(&make_gid(0), make_node_name("a"), Action::Remove, &edit_target).unwrap();
        add_entity(&graph, make_node_name("a"), edit_target).unwrap();
        assert_limit_error(&graph, limit, || add_entity(&graph, make_node_name("a"), edit_target));
    }
}

#[test]
fn the_endpoint_limit_is_4_194_304() {
    const LIMIT: usize = 4_194_304;
    let (graph, mut call) = (Graph::default(), make_reader_call(0, "t"));
    let mut add_endpoint = |id: usize| {
        let Call::AddEndpoint(kind, gid, _) = &mut call else { unreachable!() };
        (*kind, *gid) = (EndpointKind::ALL[id % 2], make_gid(id));
        try_apply_call(&graph, &call).map(|effect| effect.applied)
    };
    assert!((0..LIMIT).all(|id| add_endpoint(id).unwrap()));
    assert_limit_error(&graph, LIMIT, || add_endpoint(LIMIT));
    assert_limit_error(&graph, LIMIT, || add_endpoint(LIMIT + 1));
    assert!(!add_endpoint(0).unwrap(), "a repeated add needs no capacity");
    apply_call(&graph, &Call::RemoveEndpoint(EndpointKind::Writer, make_gid(1)));
    assert!(add_endpoint(LIMIT).unwrap());
    assert_eq!(graph.count_endpoints(EndpointKind::Reader, b"t").unwrap(), LIMIT / 2 + 1);
}

#[test]
fn the_limit_of_1_048_576_participants_applies_to_every_call() {
    const LIMIT: usize = 1_048_576;
    let make_participant_call = |id| Call::AddParticipant(make_gid(id), Vec::new());
    let make_node_call = |id| make_announce_call(id, "a", &[1]);
    let departure_calls = [make_node_call(LIMIT), Call::RemoveParticipant(make_gid(LIMIT))];
    let graph =
        build_graph(departure_calls.into_iter().chain((0..LIMIT).map(make_participant_call)));
    let add_endpoint_call = make_add_call(EndpointKind::Reader, 1, make_endpoint(LIMIT, "t"));
    for call in [
        make_participant_call(LIMIT + 1),
        make_node_call(LIMIT + 1),
        make_participant_call(LIMIT),
        add_endpoint_call,
    ] {
        assert_limit_error(&graph, LIMIT, || try_call(&graph, call));
    }
    let add_bare_dds_call = make_add_call(EndpointKind::Reader, 2, make_endpoint(LIMIT + 1, "t"));
    for call in [
        make_participant_call(0),
        make_node_call(0),
        make_node_call(LIMIT),
        add_bare_dds_call,
        Call::RemoveParticipant(make_gid(1)),
        make_participant_call(LIMIT),
    ] {
        try_call(&graph, call).unwrap();
    }
    try_call(&graph, make_add_call(EndpointKind::Reader, 1, make_endpoint(LIMIT, "t"))).unwrap();
    assert_eq!(graph.node_count().unwrap(), 2);
}

#[test]
fn a_rejected_call_does_not_restore_a_departed_participant() {
    let oversized_name = vec![b'n'; 65_537];
    let graph = build_graph::<16>([
        Call::Announce(make_gid(0), vec![make_node("hidden", &[1])]),
        Call::RemoveParticipant(make_gid(0)),
    ]);
    for call in [
        make_add_call(EndpointKind::Writer, 1, make_endpoint(0, &oversized_name)),
        Call::AddParticipant(make_gid(0), oversized_name.clone()),
        Call::Announce(make_gid(0), vec![make_node(&oversized_name, &[])]),
    ] {
        assert!(matches!(try_apply_call(&graph, &call), Err(Error::LimitExceeded(_))));
        assert!(get_visible_state(&graph).participants.is_empty());
    }
    apply_call(&graph, &make_add_call(EndpointKind::Writer, 1, make_endpoint(0, "t")));
    assert_eq!(get_node_names(&graph), [["/", "hidden", ""].map(Vec::from)]);
}

#[test]
fn a_client_whose_second_endpoint_exceeds_the_gid_limit_is_rolled_back() {
    let gids = [Vec::new(), vec![make_gid(1); 1_048_575]];
    let nodes = vec![NodeRecord { gids, ..make_node("n", &[]) }];
    let graph = build_graph::<16>([Call::Announce(make_gid(0), nodes)]);
    let add_entity = |entity| {
        let update = Update { action: Action::Add, node: make_node_name("n"), entity };
        update.apply(&graph, &make_gid(0))
    };
    let result = add_entity(Entity::Client { writer: make_gid(2), reader: make_gid(3) });
    assert!(matches!(result, Err(Error::LimitExceeded(_))));
    add_entity(Entity::Publisher { writer: make_gid(2) }).unwrap();
}
