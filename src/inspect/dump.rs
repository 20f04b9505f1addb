//! The output of stock's `operator<<` for a graph, byte for byte.

use crate::gid::GidDisplay;
use crate::graph::{EndpointKind, Snapshot};

const SEPARATOR: &[u8] = b"---------------------------------\n";

/// Formats the graph as stock does. Names are not escaped.
pub fn format_dump<const N: usize>(snapshot: &Snapshot<N>) -> Vec<u8> {
    let mut output = Vec::new();
    let mut append_parts =
        |parts: &[&[u8]]| parts.iter().for_each(|part| output.extend_from_slice(part));
    let format_gid = |gid: &[u8]| GidDisplay(gid).to_bytes();

    append_parts(&[SEPARATOR, b"Graph cache:\n"]);
    let endpoints = snapshot
        .topics()
        .flat_map(|topic| topic.endpoints().map(move |endpoint| (endpoint, topic.name)));
    let mut endpoints: Vec<_> = endpoints.collect();
    endpoints.sort_unstable_by_key(|(endpoint, _)| endpoint.gid);
    for (kind, kind_name) in
        [(EndpointKind::Writer, b"writers"), (EndpointKind::Reader, b"readers")]
    {
        append_parts(&[b"  Discovered data ", kind_name, b":\n"]);
        for (endpoint, topic) in endpoints.iter().filter(|(endpoint, _)| endpoint.kind == kind) {
            append_parts(&[b"    gid: '", &format_gid(&endpoint.gid), b"', topic name: '", topic]);
            append_parts(&[b"', topic_type: '", snapshot.type_name(endpoint), b"'\n"]);
        }
    }
    append_parts(&[b"  Discovered participants:\n"]);
    for participant in &snapshot.participants {
        append_parts(&[b"    gid: '", &format_gid(&participant.gid), b"\n"]);
        append_parts(&[b"    enclave name '", &participant.enclave, b"\n    nodes:\n"]);
        for node in &participant.nodes {
            append_parts(&[
                b"      namespace: '",
                &node.namespace,
                b"' name: '",
                &node.name,
                b"'\n",
            ]);
            for (gids, kind_name) in node.gids.iter().zip([b"readers", b"writers"]) {
                append_parts(&[b"      associated data ", kind_name, b" gids:\n"]);
                gids.iter().for_each(|gid| append_parts(&[b"        ", &format_gid(gid), b"\n"]));
            }
        }
    }
    append_parts(&[SEPARATOR]);
    output
}
