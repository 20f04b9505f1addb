//! Lyrical's pairing of readers and writers into clients and servers.

use crate::support::*;
use rmw_dds_common_rs::graph::{EndpointKind, Graph, ServiceEndpoint};

/// The participant, node and type of an endpoint, and its service hash unless that is zero.
type EndpointSpec = (usize, &'static str, &'static str, u8);

/// Returns for each of `readers` the index in `writers` and the first byte of the service hash.
fn pair_endpoints(readers: &[EndpointSpec], writers: &[EndpointSpec]) -> Vec<(Option<usize>, u8)> {
    let specs_by_kind = [(EndpointKind::Reader, readers), (EndpointKind::Writer, writers)];
    let graph = build_graph::<16>(specs_by_kind.iter().flat_map(|&(kind, specs)| {
        specs.iter().enumerate().map(move |(id, &(participant, _, _, hash_byte))| {
            let mut endpoint = make_endpoint(participant, "t");
            endpoint.attributes.service_hash = (hash_byte != 0).then(|| make_type_hash(hash_byte));
            make_add_call(kind, id, endpoint)
        })
    }));
    let gids = Vec::from_iter((0..readers.len().max(writers.len())).map(make_gid));
    let [readers, writers] = [readers, writers].map(|specs| {
        let specs = specs.iter().zip(&gids);
        Vec::from_iter(specs.map(|(spec, gid)| ServiceEndpoint {
            gid,
            node: make_node_name(spec.1),
            service_type: spec.2.as_bytes(),
        }))
    });
    let pairings = graph.pair_service_endpoints(&readers, &writers).unwrap();
    pairings.iter().map(|pairing| (pairing.writer, pairing.service_hash.value[0])).collect()
}

const CLIENT_SPEC: EndpointSpec = (0, "a", "S", 7);

#[test]
fn clients_of_one_node_are_paired_with_distinct_writers() {
    assert_eq!(
        pair_endpoints(&[CLIENT_SPEC; 3], &[CLIENT_SPEC; 2]),
        [(Some(0), 7), (Some(1), 7), (None, 7)]
    );
}

#[test]
fn pairing_requires_equal_participant_node_and_type() {
    let writers = [(1, "a", "S", 7), (0, "b", "S", 7), (0, "a", "T", 7), CLIENT_SPEC];
    assert_eq!(pair_endpoints(&[CLIENT_SPEC; 2], &writers), [(Some(3), 7), (None, 7)]);
}

#[test]
fn an_absent_service_hash_is_reported_as_zero() {
    let specs = [(1, "jazzy", "S", 0), CLIENT_SPEC];
    assert_eq!(pair_endpoints(&specs, &specs), [(Some(0), 0), (Some(1), 7)]);
}

#[test]
fn a_removed_reader_has_a_zero_service_hash() {
    let gid = &make_gid(1);
    let reader = ServiceEndpoint { gid, node: make_node_name("n"), service_type: b"S" };
    let pairings = Graph::<16>::default().pair_service_endpoints(&[reader], &[]).unwrap();
    assert_eq!(pairings.len(), 1);
    assert_eq!((pairings[0].writer, pairings[0].service_hash.version), (None, 0));
}
