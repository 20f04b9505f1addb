//! The expected result of each query, computed by a linear scan.

use super::{Endpoint, VisibleState};
use rmw_dds_common_rs::gid::Gid;
use rmw_dds_common_rs::graph::{EndpointAttributes, EndpointKind, NodeName, NodeRecord};
use std::collections::{BTreeMap, BTreeSet};

pub type Listing = Vec<(Vec<u8>, Vec<Vec<u8>>)>;
type DemangleFn<'a> = &'a dyn Fn(&[u8]) -> Vec<u8>;

#[derive(Debug, PartialEq)]
pub struct EndpointRow<const N: usize> {
    pub gid: Gid<N>,
    /// The namespace and name of its node, and its type.
    pub names: [Vec<u8>; 3],
    pub attributes: EndpointAttributes,
}

fn build_listing<'a, const N: usize>(
    endpoints: impl Iterator<Item = &'a Endpoint<N>>,
    demangle_topic: DemangleFn<'_>,
    demangle_type: DemangleFn<'_>,
) -> Listing {
    let mut listing = BTreeMap::<_, BTreeSet<_>>::new();
    for endpoint in endpoints {
        listing
            .entry(demangle_topic(&endpoint.topic))
            .or_default()
            .insert(demangle_type(&endpoint.type_name));
    }
    listing.remove(&Vec::new());
    listing.into_iter().map(|(name, types)| (name, Vec::from_iter(types))).collect()
}

impl<const N: usize> VisibleState<N> {
    /// The namespace, name and enclave of each node.
    pub fn get_node_names(&self) -> Vec<[Vec<u8>; 3]> {
        let nodes = self.participants.values().flat_map(|participant| {
            participant.nodes.iter().map(|node| [&node.namespace, &node.name, &participant.enclave])
        });
        nodes.map(|names| names.map(Vec::clone)).collect()
    }

    pub fn get_endpoints_on_topic(
        &self,
        kind: EndpointKind,
        topic: &[u8],
        demangle_type: DemangleFn<'_>,
    ) -> Vec<EndpointRow<N>> {
        let make_info = |gid: &Gid<N>, endpoint: &Endpoint<N>| {
            let claims_gid = |node: &&NodeRecord<N>| node.gids[kind as usize].contains(gid);
            let participant = self.participants.get(&endpoint.participant);
            let [namespace, name] = match participant
                .map(|owner| owner.nodes.iter().find(claims_gid))
            {
                Some(Some(node)) => [node.namespace.clone(), node.name.clone()],
                Some(None) => ["_NODE_NAMESPACE_UNKNOWN_", "_NODE_NAME_UNKNOWN_"].map(Vec::from),
                None => ["_CREATED_BY_BARE_DDS_APP_"; 2].map(Vec::from),
            };
            let names = [namespace, name, demangle_type(&endpoint.type_name)];
            EndpointRow { gid: *gid, names, attributes: endpoint.attributes }
        };
        let topic_endpoints = self
            .endpoints
            .iter()
            .filter(|(key, endpoint)| key.0 == kind && endpoint.topic == topic);
        topic_endpoints.map(|((_, gid), endpoint)| make_info(gid, endpoint)).collect()
    }

    pub fn get_names_and_types(
        &self,
        demangle_topic: DemangleFn<'_>,
        demangle_type: DemangleFn<'_>,
    ) -> Listing {
        build_listing(self.endpoints.values(), demangle_topic, demangle_type)
    }

    pub fn get_names_and_types_by_node(
        &self,
        kind: EndpointKind,
        node: NodeName<'_>,
        demangle_topic: DemangleFn<'_>,
        demangle_type: DemangleFn<'_>,
    ) -> Option<Listing> {
        let nodes = self.participants.values().flat_map(|participant| &participant.nodes);
        let mut matching_nodes = nodes.filter(|record| record.view().name == node).peekable();
        matching_nodes.peek()?;
        let gids = matching_nodes.flat_map(|node| &node.gids[kind as usize]);
        Some(build_listing(
            gids.filter_map(|gid| self.endpoints.get(&(kind, *gid))),
            demangle_topic,
            demangle_type,
        ))
    }

    /// Returns the text that stock's `operator<<` writes.
    pub fn format_dump(&self) -> Vec<u8> {
        // One character for each byte, so that any name can be passed to `format!`.
        let to_latin1 = |name: &[u8]| name.iter().map(|&byte| char::from(byte)).collect::<String>();
        let format_gid = |gid: &Gid<N>| gid.map(|byte| format!("{byte:x}")).join(".");
        let mut lines = vec!["-".repeat(33), "Graph cache:".into()];
        for (kind, kind_label) in
            [(EndpointKind::Writer, "writers"), (EndpointKind::Reader, "readers")]
        {
            lines.push(format!("  Discovered data {kind_label}:"));
            for ((_, gid), endpoint) in self.endpoints.iter().filter(|(key, _)| key.0 == kind) {
                let (gid, topic, name) =
                    (format_gid(gid), to_latin1(&endpoint.topic), to_latin1(&endpoint.type_name));
                lines
                    .push(format!("    gid: '{gid}', topic name: '{topic}', topic_type: '{name}'"));
            }
        }
        lines.push("  Discovered participants:".into());
        for (gid, participant) in &self.participants {
            lines.push(format!("    gid: '{}", format_gid(gid)));
            lines
                .push(format!("    enclave name '{}\n    nodes:", to_latin1(&participant.enclave)));
            for NodeRecord { namespace, name, gids } in &participant.nodes {
                lines.push(format!(
                    "      namespace: '{}' name: '{}'",
                    to_latin1(namespace),
                    to_latin1(name)
                ));
                for (gids, kind_label) in gids.iter().zip(["readers", "writers"]) {
                    lines.push(format!("      associated data {kind_label} gids:"));
                    lines.extend(gids.iter().map(|gid| format!("        {}", format_gid(gid))));
                }
            }
        }
        lines.push("-".repeat(33) + "\n");
        lines.join("\n").chars().map(|character| character as u8).collect()
    }
}
