//! Query results, converted to the model's types.

use crate::model::{Endpoint, EndpointRow, Listing, Participant, VisibleState};
use rmw_dds_common_rs::graph::{
    self, Demangler, EndpointInfo, EndpointKind, Filter, Graph, NodeName,
};
use rmw_dds_common_rs::graph::{EndpointRecord, ParticipantRecord};
use rmw_dds_common_rs::{Error, Result};

/// A demangler, which fails where `transform` returns `None`.
#[derive(Clone, Copy, Debug)]
pub struct TestDemangler {
    pub identity: Option<usize>,
    pub transform: fn(&[u8]) -> Option<Vec<u8>>,
}

pub const RAW_DEMANGLER: TestDemangler =
    TestDemangler { identity: Some(0), transform: |name| Some(name.into()) };

pub const UPPERCASE_DEMANGLER: TestDemangler =
    TestDemangler { identity: Some(1), transform: |name| Some(name.to_ascii_uppercase()) };

impl TestDemangler {
    pub fn demangle_topic(&self, name: &[u8]) -> Vec<u8> {
        (self.transform)(name).unwrap_or_default()
    }

    pub fn demangle_type(&self, name: &[u8]) -> Vec<u8> {
        (self.transform)(name).unwrap_or_else(|| name.into())
    }
}

impl Demangler for TestDemangler {
    fn identity(&self) -> Option<usize> {
        self.identity
    }

    fn demangle(&self, name: &[u8], output: &mut Vec<u8>) -> Result<()> {
        let result = (self.transform)(name);
        output.extend(result.as_deref().unwrap_or(b"partial result"));
        result.map(drop).ok_or_else(|| Error::InvalidArgument("injected failure".into()))
    }
}

/// Demangles as `UPPERCASE_DEMANGLER` does, after running a side effect.
pub struct SideEffectDemangler<F>(pub F);

impl<F: Fn()> Demangler for SideEffectDemangler<F> {
    fn identity(&self) -> Option<usize> {
        UPPERCASE_DEMANGLER.identity
    }

    fn demangle(&self, name: &[u8], output: &mut Vec<u8>) -> Result<()> {
        self.0();
        UPPERCASE_DEMANGLER.demangle(name, output)
    }
}

/// Returns the rows of `listing`, and asserts that there are `listing.name_count()` of them.
pub fn collect_rows(listing: &graph::Listing) -> Listing {
    let rows = listing.iter().map(|(name, types)| (name.into(), types.map(Vec::from).collect()));
    let rows = Vec::from_iter(rows);
    assert_eq!(listing.name_count(), rows.len());
    rows
}

/// Returns the names and types for the kind and node in `scope`, or for all endpoints if `None`.
pub fn try_get_listing<const N: usize>(
    graph: &Graph<N>,
    scope: Option<(EndpointKind, NodeName<'_>)>,
    topic_demangler: &dyn Demangler,
    type_demangler: &dyn Demangler,
) -> Result<Listing> {
    let filter = Filter { topics: topic_demangler, types: type_demangler };
    Ok(match scope {
        Some((kind, node)) => collect_rows(&graph.get_names_and_types_by_node(kind, node, filter)?),
        None => collect_rows(&*graph.get_names_and_types(filter)?),
    })
}

/// Returns the expected result of [`try_get_listing`] for `state`.
pub fn get_expected_listing<const N: usize>(
    state: &VisibleState<N>,
    scope: Option<(EndpointKind, NodeName<'_>)>,
    topic_demangler: TestDemangler,
    type_demangler: TestDemangler,
) -> Option<Listing> {
    let demangle_topic = &|name: &[u8]| topic_demangler.demangle_topic(name);
    let demangle_type = &|name: &[u8]| type_demangler.demangle_type(name);
    match scope {
        Some((kind, node)) => {
            state.get_names_and_types_by_node(kind, node, demangle_topic, demangle_type)
        }
        None => Some(state.get_names_and_types(demangle_topic, demangle_type)),
    }
}

pub fn get_listing<const N: usize>(graph: &Graph<N>, topic_demangler: &dyn Demangler) -> Listing {
    try_get_listing(graph, None, topic_demangler, &RAW_DEMANGLER).unwrap()
}

pub fn get_node_names<const N: usize>(graph: &Graph<N>) -> Vec<[Vec<u8>; 3]> {
    let copy_names = |(node, enclave): &graph::NodeListEntry| {
        [node.as_name().namespace, node.as_name().name, enclave].map(Vec::from)
    };
    graph.get_nodes().unwrap().iter().map(copy_names).collect()
}

pub fn get_endpoint_infos<const N: usize>(
    graph: &Graph<N>,
    kind: EndpointKind,
    topic: &[u8],
    type_demangler: &dyn Demangler,
) -> Vec<EndpointRow<N>> {
    let copy_info = |info: EndpointInfo<'_, N>| EndpointRow {
        gid: *info.gid,
        names: [info.node.namespace, info.node.name, info.type_name].map(Vec::from),
        attributes: *info.attributes,
    };
    graph.get_endpoints(kind, topic, type_demangler).unwrap().iter().map(copy_info).collect()
}

/// Converts a snapshot of `graph` to the model's state.
pub fn get_visible_state<const N: usize>(graph: &Graph<N>) -> VisibleState<N> {
    let (snapshot, mut state) = (graph.take_snapshot().unwrap(), VisibleState::default());
    for topic in snapshot.topics() {
        for record @ &EndpointRecord { kind, gid, participant, .. } in topic.endpoints() {
            let (topic, type_name) = (topic.name.into(), snapshot.type_name(record).into());
            let attributes = *snapshot.attributes(record);
            let endpoint = Endpoint { participant, topic, type_name, attributes };
            assert_eq!(state.endpoints.insert((kind, gid), endpoint), None);
        }
    }
    for ParticipantRecord { gid, enclave, nodes, .. } in snapshot.participants {
        state.participants.insert(gid, Participant { enclave, nodes });
    }
    state
}
