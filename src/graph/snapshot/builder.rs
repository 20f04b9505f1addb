//! Builds a validated snapshot from saved data, without a graph.

use super::{EndpointRecord, Owner, ParticipantRecord, Snapshot};
use crate::gid::{Gid, GidDisplay};
use crate::graph::{DiscoveredEndpoint, EndpointAttributes, EndpointKind};
use crate::text::format_excerpt;
use crate::{Error, Result, limits};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

/// Enforces the limits of a graph, that GIDs are unique, and that each claiming node exists.
#[derive(Default)]
pub struct SnapshotBuilder<const N: usize> {
    snapshot: Snapshot<N>,
    /// For each participant, the index of the first node with each fully qualified name.
    node_indexes: Vec<HashMap<Vec<u8>, usize>>,
    attribute_indexes: HashMap<(Arc<[u8]>, EndpointAttributes), usize>,
    endpoint_gids: HashSet<(EndpointKind, Gid<N>)>,
    /// The name and the range in `records` of each run of consecutive endpoints of one topic.
    topic_runs: Vec<(Vec<u8>, Range<usize>)>,
    records: Vec<EndpointRecord<N>>,
}

fn create_duplicate_error(entity_kind: &str, gid: &[u8]) -> Error {
    Error::InvalidArgument(format!("duplicate {entity_kind} GID {}", GidDisplay(gid)))
}

impl<const N: usize> SnapshotBuilder<N> {
    /// The nodes of `participants` must list only the claimed endpoints that will not be added.
    pub fn new(generation: u64, mut participants: Vec<ParticipantRecord<N>>) -> Result<Self> {
        limits::PARTICIPANTS.check(participants.len())?;
        participants.sort_unstable_by_key(|participant| participant.gid);
        if let Some([duplicate, _]) =
            participants.array_windows().find(|[left, right]| left.gid == right.gid)
        {
            return Err(create_duplicate_error("participant", &duplicate.gid));
        }
        let mut node_indexes = Vec::new();
        for participant in &participants {
            limits::NAME.check(participant.enclave.len())?;
            limits::ANNOUNCED_NODES.check(participant.nodes.len())?;
            let indexes = node_indexes.push_mut(HashMap::new());
            for (index, node) in participant.nodes.iter().enumerate() {
                limits::NAME.check(node.namespace.len().max(node.name.len()))?;
                indexes.entry(node.view().name.to_qualified_name()).or_insert(index);
            }
        }
        let snapshot = Snapshot { generation, participants, ..Snapshot::default() };
        Ok(Self { snapshot, node_indexes, ..Self::default() })
    }

    /// Adds `endpoint`. `node_name` is the fully qualified name of the node that claims it.
    pub fn add_endpoint(
        &mut self,
        endpoint: &DiscoveredEndpoint<'_, N>,
        node_name: Option<&[u8]>,
    ) -> Result<()> {
        let &DiscoveredEndpoint {
            kind, gid: &gid, topic, type_name, attributes: &attributes, ..
        } = endpoint;
        limits::NAME.check(topic.len().max(type_name.len()))?;
        if !self.endpoint_gids.insert((kind, gid)) {
            return Err(create_duplicate_error("endpoint", &gid));
        }
        limits::ENDPOINTS.check(self.endpoint_gids.len())?;
        let participant = endpoint.derive_participant();
        let participants = &mut self.snapshot.participants;
        let lookup_result = participants.binary_search_by_key(&participant, |record| record.gid);
        let owner = match (lookup_result, node_name) {
            (Ok(index), Some(node_name))
                if let Some(&node_index) = self.node_indexes[index].get(node_name) =>
            {
                participants[index].nodes[node_index].gids[kind as usize].push(gid);
                Owner::Node(index, node_index)
            }
            (Ok(_), None) => Owner::Unclaimed,
            (Err(_), None) => Owner::NonRos,
            (_, Some(node_name)) => {
                return Err(Error::InvalidArgument(format!(
                    "the node {} of the endpoint {} is not a node of its participant",
                    format_excerpt(node_name),
                    GidDisplay(&gid),
                )));
            }
        };
        let interned_attributes = &mut self.snapshot.interned_attributes;
        let entry = self.attribute_indexes.entry((type_name.into(), attributes));
        let attributes_index = *entry.or_insert_with_key(|key| {
            interned_attributes.push(key.clone());
            interned_attributes.len() - 1
        });
        let record = EndpointRecord { kind, gid, participant, owner, attributes_index };
        match self.topic_runs.last_mut() {
            Some((name, range)) if name == topic => range.end += 1,
            _ => self.topic_runs.push((topic.to_vec(), self.records.len()..self.records.len() + 1)),
        }
        self.records.push(record);
        Ok(())
    }

    /// Returns the snapshot.
    pub fn build(mut self) -> Snapshot<N> {
        let mut snapshot = self.snapshot;
        self.topic_runs.sort_by(|left, right| left.0.cmp(&right.0));
        for topic_runs in self.topic_runs.chunk_by(|left, right| left.0 == right.0) {
            let ranges = EndpointKind::ALL.map(|kind| {
                let start_index = snapshot.endpoints.len();
                let records = topic_runs.iter().flat_map(|(_, range)| &self.records[range.clone()]);
                snapshot.endpoints.extend(records.filter(|record| record.kind == kind).cloned());
                snapshot.endpoints[start_index..].sort_unstable_by_key(|record| record.gid);
                start_index..snapshot.endpoints.len()
            });
            // Copying the names in sorted order makes them adjacent in memory for later passes.
            snapshot.topics.push((topic_runs[0].0.clone(), ranges));
        }
        snapshot
    }
}
