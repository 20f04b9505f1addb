//! Helpers that build a graph.

mod process;
mod queries;

pub use process::*;
pub use queries::*;

use crate::model::{Call, Endpoint};
use rmw_dds_common_rs::Result;
use rmw_dds_common_rs::gid::Gid;
use rmw_dds_common_rs::graph::{
    DiscoveredEndpoint, Effect, EndpointKind, Graph, NodeName, NodeRecord,
};
use rmw_dds_common_rs::user_data::TypeHash;

/// Returns a GID that has `id` in its last four bytes, so that GIDs sort by `id`.
pub fn make_gid<const N: usize>(id: usize) -> Gid<N> {
    let mut gid = [0x1f; N];
    gid[N - 4..].copy_from_slice(&(id as u32).to_be_bytes());
    gid
}

pub fn make_type_hash(byte: u8) -> TypeHash {
    TypeHash { version: 1, value: [byte; 32] }
}

pub fn to_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

pub fn make_node_name(name: &(impl AsRef<[u8]> + ?Sized)) -> NodeName<'_> {
    NodeName { namespace: b"/", name: name.as_ref() }
}

/// Returns a node that lists the GIDs in `claims` both as readers and as writers.
pub fn make_node<const N: usize>(name: impl AsRef<[u8]>, claims: &[usize]) -> NodeRecord<N> {
    let gids = EndpointKind::ALL.map(|_| claims.iter().map(|&id| make_gid(id)).collect());
    NodeRecord { namespace: "/".into(), name: name.as_ref().into(), gids }
}

pub fn make_endpoint<const N: usize>(participant: usize, topic: impl AsRef<[u8]>) -> Endpoint<N> {
    let (participant, topic) = (make_gid(participant), topic.as_ref().into());
    Endpoint { participant, topic, type_name: "T".into(), attributes: Default::default() }
}

pub fn make_add_call<const N: usize>(
    kind: EndpointKind,
    id: usize,
    endpoint: Endpoint<N>,
) -> Call<N> {
    Call::AddEndpoint(kind, make_gid(id), endpoint.into())
}

/// Returns a call that adds reader `id` on `topic` to participant 0.
pub fn make_reader_call<const N: usize>(id: usize, topic: impl AsRef<[u8]>) -> Call<N> {
    make_add_call(EndpointKind::Reader, id, make_endpoint(0, topic))
}

/// Returns a call that announces `name` as the only node of `participant`.
pub fn make_announce_call<const N: usize>(
    participant: usize,
    name: impl AsRef<[u8]>,
    claims: &[usize],
) -> Call<N> {
    Call::Announce(make_gid(participant), vec![make_node(name, claims)])
}

pub fn add_reader<const N: usize>(graph: &Graph<N>, id: usize, topic: impl AsRef<[u8]>) {
    apply_call(graph, &make_reader_call(id, topic));
}

pub fn try_apply_call<const N: usize>(graph: &Graph<N>, call: &Call<N>) -> Result<Effect> {
    match call {
        Call::AddEndpoint(kind, gid, endpoint) => {
            let Endpoint { participant, topic, type_name, attributes } = &**endpoint;
            let kind = *kind;
            graph.add_endpoint(&DiscoveredEndpoint {
                kind,
                gid,
                participant,
                topic,
                type_name,
                attributes,
            })
        }
        Call::RemoveEndpoint(kind, gid) => graph.remove_endpoint(*kind, gid),
        Call::AddParticipant(gid, enclave) => graph.add_participant(gid, enclave),
        Call::RemoveParticipant(gid) => graph.remove_participant(gid),
        Call::Announce(gid, nodes) => {
            graph.apply_announcement(gid, &Vec::from_iter(nodes.iter().map(NodeRecord::view)))
        }
    }
}

pub fn apply_call<const N: usize>(graph: &Graph<N>, call: &Call<N>) -> Effect {
    try_apply_call(graph, call).unwrap()
}

pub fn build_graph<const N: usize>(calls: impl IntoIterator<Item = Call<N>>) -> Graph<N> {
    let graph = Graph::default();
    for call in calls {
        apply_call(&graph, &call);
    }
    graph
}
