//! Builds small graphs from text specifications.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use rmw_dds_common_rs::gid::Gid;
use rmw_dds_common_rs::graph::{
    DiscoveredEndpoint, EndpointAttributes, EndpointKind, Graph, NodeRecord, Snapshot,
};
use rmw_dds_common_rs::qos::{Durability, Reliability};
use rmw_dds_common_rs::time::Duration;
use rmw_dds_common_rs::user_data::TypeHash;
use std::collections::BTreeMap;

pub const FAST_DDS: u8 = 0x0f;
pub const CYCLONE: u8 = 0x10;

/// Runs a test on random cases with a fixed seed, and shrinks a failing case.
pub fn check_property<S: Strategy>(strategy: S, test: impl Fn(S::Value)) {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(2), None);
    let config = ProptestConfig { rng_seed, failure_persistence, ..ProptestConfig::default() };
    let run_case = |value| {
        test(value);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, run_case).unwrap_or_else(|failure| panic!("{failure}"));
}

pub fn to_lossy_string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

/// Returns the GID of a participant on host 0 with the process ID `pid`.
pub fn make_participant_gid(vendor: u8, pid: u8) -> Gid<16> {
    [1, vendor, 0, 0, pid, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0xc1]
}

#[derive(Clone, Debug)]
pub struct EndpointSpec {
    pub kind: EndpointKind,
    pub topic: Vec<u8>,
    pub type_name: Vec<u8>,
    pub attributes: EndpointAttributes,
    pub participant: Gid<16>,
    pub is_keyed: bool,
    /// A fully qualified name. If it is `None`, no node claims the endpoint.
    pub node: Option<Vec<u8>>,
}

impl EndpointSpec {
    /// `W` or `R`, a DDS topic, and then any of: a fully qualified node name, a type, a hash's byte, a
    /// deadline such as `3s`, and the keywords below. The node is `/<index>` unless it is named.
    pub fn parse(index: usize, tokens: &str) -> Self {
        let tokens = Vec::from_iter(tokens.split(' '));
        let mut endpoint = Self {
            kind: if tokens[0] == "W" { EndpointKind::Writer } else { EndpointKind::Reader },
            topic: tokens[1].into(),
            type_name: "T".into(),
            attributes: EndpointAttributes::default(),
            participant: make_participant_gid(FAST_DDS, 0),
            is_keyed: false,
            node: Some(format!("/{index}").into()),
        };
        for &token in &tokens[2..] {
            let qos = &mut endpoint.attributes.qos;
            match (token, token.trim_end_matches('s').parse::<u8>()) {
                ("reliable", _) => qos.reliability = Reliability::RELIABLE,
                ("best_effort", _) => qos.reliability = Reliability::BEST_EFFORT,
                ("latched", _) => qos.durability = Durability::TRANSIENT_LOCAL,
                ("volatile", _) => qos.durability = Durability::VOLATILE,
                ("unknown_durability", _) => qos.durability = Durability::UNKNOWN,
                ("connext", _) => endpoint.participant[1] = 0x01,
                ("secure", _) => endpoint.participant[0] = 0xa7,
                ("keyed", _) => endpoint.is_keyed = true,
                ("unclaimed", _) => endpoint.node = None,
                ("cyclone", _) => endpoint.participant[1] = CYCLONE,
                ("remote", _) => endpoint.participant[4] = 7,
                (_, Ok(seconds)) if token.ends_with('s') => {
                    qos.deadline = Duration::new(seconds.into(), 0)
                }
                (_, Ok(byte)) => {
                    endpoint.attributes.type_hash = TypeHash { version: 1, value: [byte; 32] }
                }
                _ if token.starts_with('/') => endpoint.node = Some(token.into()),
                _ => endpoint.type_name = token.into(),
            }
        }
        endpoint
    }

    fn make_gid(&self, index: usize) -> Gid<16> {
        let entity_kind = match (self.kind, self.is_keyed) {
            (EndpointKind::Writer, true) => 2,
            (EndpointKind::Writer, false) => 3,
            (EndpointKind::Reader, false) => 4,
            (EndpointKind::Reader, true) => 7,
        };
        let mut gid = self.participant;
        gid[12..].copy_from_slice(&((index as u32) << 8 | entity_kind).to_be_bytes());
        gid
    }
}

pub fn make_node(qualified_name: &[u8]) -> NodeRecord<16> {
    let slash_index = qualified_name.iter().rposition(|&byte| byte == b'/').unwrap();
    let (namespace, name) =
        (&qualified_name[..slash_index.max(1)], &qualified_name[slash_index + 1..]);
    NodeRecord { namespace: namespace.into(), name: name.into(), gids: Default::default() }
}

pub fn announce_nodes(graph: &Graph<16>, participant: &Gid<16>, nodes: &[NodeRecord<16>]) {
    graph
        .apply_announcement(participant, &Vec::from_iter(nodes.iter().map(NodeRecord::view)))
        .unwrap();
}

/// Only a participant that has a node is announced.
pub fn build_graph(endpoints: impl IntoIterator<Item = EndpointSpec>) -> Graph<16> {
    let graph = Graph::default();
    let mut announcements = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (index, endpoint) in endpoints.into_iter().enumerate() {
        let (kind, gid) = (endpoint.kind, &endpoint.make_gid(index));
        let EndpointSpec { topic, type_name, attributes, participant, .. } = &endpoint;
        graph
            .add_endpoint(&DiscoveredEndpoint {
                kind,
                gid,
                participant,
                topic,
                type_name,
                attributes,
            })
            .unwrap();
        if let Some(name) = &endpoint.node {
            let nodes = announcements.entry(*participant).or_default();
            nodes.entry(name.clone()).or_insert_with(|| make_node(name)).gids[kind as usize]
                .push(*gid);
        }
    }
    for (participant, nodes) in announcements {
        announce_nodes(&graph, &participant, &Vec::from_iter(nodes.into_values()));
    }
    graph
}

/// Endpoints as [`EndpointSpec::parse`] reads them, separated by commas.
pub fn parse_graph(specification: &str) -> Graph<16> {
    build_graph(
        specification
            .split(", ")
            .enumerate()
            .map(|(index, tokens)| EndpointSpec::parse(index, tokens)),
    )
}

pub fn parse_snapshot(specification: &str) -> Snapshot<16> {
    parse_graph(specification).take_snapshot().unwrap()
}

/// Formats the endpoints of an action's server (`R`) or client (`W`) of type `p/action/<type_name>`.
pub fn format_action(name: &str, request: &str, type_name: &str, options: &str) -> String {
    let reply = if request == "R" { "W" } else { "R" };
    let prefix = format!("p::action::dds_::{type_name}");
    let services = [
        ("send_goal", format!("{prefix}_SendGoal")),
        ("get_result", format!("{prefix}_GetResult")),
        ("cancel_goal", "action_msgs::srv::dds_::CancelGoal".into()),
    ];
    let services = services.map(|(service, service_type)| {
        format!(
            "{request} rq{name}/_action/{service}Request {service_type}_Request_ {options}, \
             {reply} rr{name}/_action/{service}Reply {service_type}_Response_ {options}"
        )
    });
    format!(
        "{}, {reply} rt{name}/_action/feedback {prefix}_FeedbackMessage_ {options}, \
         {reply} rt{name}/_action/status {options}",
        services.join(", ")
    )
}

pub fn generate_name_with_special_characters() -> impl Strategy<Value = Vec<u8>> {
    let fragments = "\" \\ \\n \\N \n \r \0 \x1b[2J \x7f \u{9b} \u{202e} \u{2028} \u{ffff} \u{200b} \u{e0001} \u{efff} &lt; ]; } é a";
    let fragment = select(Vec::from_iter(fragments.split(' ').map(Vec::from)));
    vec(prop_oneof![3 => fragment, 1 => vec(any::<u8>(), 1)], 0..8)
        .prop_map(|fragments| fragments.concat())
}

/// Uses `name` as an enclave, a namespace, two nodes, a topic and a type, with findings on them.
pub fn build_snapshot_with_name(name: &[u8]) -> Snapshot<16> {
    let topic = [b"rt/", name, b"x"].concat();
    let type_name = [b"x", name, b"x"].concat();
    let graph = build_graph([
        EndpointSpec { topic: topic.clone(), type_name, ..EndpointSpec::parse(0, "W _") },
        EndpointSpec { topic, ..EndpointSpec::parse(1, "R _ unclaimed remote") },
    ]);
    let participant = make_participant_gid(FAST_DDS, 0);
    let mut node = graph.take_snapshot().unwrap().participants[0].nodes[0].clone();
    (node.namespace, node.name) = ([b"/", name, b"x"].concat(), [b"x", name].concat());
    graph.add_participant(&participant, name).unwrap();
    announce_nodes(&graph, &participant, &[node.clone(), node]);
    graph.take_snapshot().unwrap()
}
