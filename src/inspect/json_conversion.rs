//! Converts a deserialized JSON document to a snapshot.

use super::json_schema::{Document, Node, Participant};
use crate::Result;
use crate::graph::{
    DiscoveredEndpoint, EndpointKind, NodeRecord, ParticipantRecord, Snapshot, SnapshotBuilder,
};

fn convert_participant<const N: usize>(participant: Participant<'_, N>) -> ParticipantRecord<N> {
    let convert_node = |node: Node<N>| NodeRecord {
        namespace: node.namespace.0.into(),
        name: node.name.0.into(),
        gids: [node.undiscovered_readers, node.undiscovered_writers]
            .map(|gids| gids.into_iter().map(|gid| gid.0).collect()),
    };
    ParticipantRecord {
        gid: participant.gid.0,
        enclave: participant.enclave.0.into(),
        has_announced: participant.announced != Some(false) || !participant.nodes.is_empty(),
        nodes: participant.nodes.into_iter().map(convert_node).collect(),
    }
}

impl<const N: usize> Document<'_, N> {
    /// Validates the document and converts it.
    pub fn into_snapshot(self) -> Result<Snapshot<N>> {
        let participants = self.participants.into_iter().map(convert_participant).collect();
        let mut builder = SnapshotBuilder::new(self.generation, participants)?;
        for topic in &self.topics {
            for (kind, endpoints) in
                [(EndpointKind::Reader, &topic.readers), (EndpointKind::Writer, &topic.writers)]
            {
                for endpoint in endpoints {
                    let discovered_endpoint = DiscoveredEndpoint {
                        kind,
                        gid: &endpoint.gid.0,
                        participant: &endpoint.participant.0,
                        topic: &topic.dds_name.0,
                        type_name: &endpoint.dds_type.0,
                        attributes: &endpoint.to_attributes(),
                    };
                    builder.add_endpoint(
                        &discovered_endpoint,
                        endpoint.node.as_ref().map(|node| &*node.0),
                    )?;
                }
            }
        }
        Ok(builder.build())
    }
}
