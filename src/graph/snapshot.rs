//! A copy of an entire graph at one moment, to examine with no lock held.

pub mod builder;

use super::cache::Graph;
use super::endpoints::Endpoint;
use super::store::{AttributesId, SeededState};
use super::types::{EndpointAttributes, EndpointKind, NodeName, NodeRecord};
use crate::Result;
use crate::gid::Gid;
use hashbrown::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// A visible participant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct ParticipantRecord<const N: usize> {
    pub gid: Gid<N>,
    pub enclave: Vec<u8>,
    pub nodes: Vec<NodeRecord<N>>,
    /// Whether its nodes are known. If not, its announcement has not arrived.
    pub has_announced: bool,
}

/// The node that claims an endpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    /// The index of a participant in the snapshot, and of a node in that participant.
    Node(usize, usize),
    /// No node of its participant claims it.
    Unclaimed,
    /// Its participant is not known as a ROS participant.
    NonRos,
}

/// A reader or writer.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct EndpointRecord<const N: usize> {
    pub kind: EndpointKind,
    pub gid: Gid<N>,
    pub participant: Gid<N>,
    pub owner: Owner,
    attributes_index: usize,
}

/// A topic with its endpoints, each list sorted by GID.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct TopicView<'a, const N: usize> {
    pub name: &'a [u8],
    pub readers: &'a [EndpointRecord<N>],
    pub writers: &'a [EndpointRecord<N>],
}

impl<'a, const N: usize> TopicView<'a, N> {
    /// The writers, then the readers.
    pub fn endpoints(&self) -> impl Iterator<Item = &'a EndpointRecord<N>> + Clone + use<'a, N> {
        self.writers.iter().chain(self.readers)
    }
}

/// The visible content of a graph.
#[derive(Debug, Default)]
pub struct Snapshot<const N: usize> {
    /// The graph's generation.
    pub generation: u64,
    /// The participants, sorted by GID.
    pub participants: Vec<ParticipantRecord<N>>,
    /// Each topic's name, and the ranges of its readers and its writers in `endpoints`.
    topics: Vec<(Vec<u8>, [Range<usize>; 2])>,
    endpoints: Vec<EndpointRecord<N>>,
    interned_attributes: Vec<(Arc<[u8]>, EndpointAttributes)>,
}

impl<const N: usize> Snapshot<N> {
    /// The topics, in unspecified order.
    pub fn topics(&self) -> impl Iterator<Item = TopicView<'_, N>> {
        self.topics.iter().map(|(name, [readers, writers])| TopicView {
            name,
            readers: &self.endpoints[readers.clone()],
            writers: &self.endpoints[writers.clone()],
        })
    }

    /// The topics, sorted by name.
    pub(crate) fn get_sorted_topics(&self) -> Vec<TopicView<'_, N>> {
        let mut topics: Vec<_> = self.topics().collect();
        topics.sort_unstable_by_key(|topic| topic.name);
        topics
    }

    /// An endpoint's DDS type.
    pub fn type_name(&self, endpoint: &EndpointRecord<N>) -> &[u8] {
        &self.interned_attributes[endpoint.attributes_index].0
    }

    /// An endpoint's QoS and hashes.
    pub fn attributes(&self, endpoint: &EndpointRecord<N>) -> &EndpointAttributes {
        &self.interned_attributes[endpoint.attributes_index].1
    }

    /// The name of an owner, if it is a node.
    pub(crate) fn node_name(&self, owner: Owner) -> Option<NodeName<'_>> {
        match owner {
            Owner::Node(participant_index, node_index) => {
                Some(self.participants[participant_index].nodes[node_index].view().name)
            }
            _ => None,
        }
    }
}

impl<const N: usize> Graph<N> {
    /// Copies the graph.
    pub fn take_snapshot(&self) -> Result<Snapshot<N>> {
        let state = self.read_state()?;
        let (endpoints, participants) = (&state.endpoints, &state.participants);
        let visible_participants = Vec::from_iter(participants.iter_visible());
        let mut snapshot =
            Snapshot { generation: state.journal.generation(), ..Snapshot::default() };
        for participant in &visible_participants {
            snapshot.participants.push(ParticipantRecord {
                gid: participant.gid,
                enclave: participant.enclave.to_vec(),
                nodes: participant.nodes.to_records(),
                has_announced: participant.has_announced(),
            });
        }
        let mut attribute_indexes = HashMap::<AttributesId, usize, SeededState>::default();
        let mut copy_endpoint = |kind, endpoint: &Endpoint<N>| {
            let attributes_index =
                *attribute_indexes.entry(endpoint.attributes_id).or_insert_with(|| {
                    let type_name =
                        endpoints.get_type_name(endpoints.get_type_id(endpoint)).bytes();
                    snapshot
                        .interned_attributes
                        .push((type_name.clone(), *endpoints.get_attributes(endpoint)));
                    snapshot.interned_attributes.len() - 1
                });
            let gid = endpoint.gid;
            let participant = participants.get(endpoint.membership.participant_id).gid;
            let owner =
                match visible_participants.binary_search_by_key(&participant, |entry| entry.gid) {
                    Ok(index) => (visible_participants[index].nodes.find_owner(kind, &gid))
                        .map_or(Owner::Unclaimed, |node_index| Owner::Node(index, node_index)),
                    Err(_) => Owner::NonRos,
                };
            EndpointRecord { kind, gid, participant, owner, attributes_index }
        };
        snapshot.endpoints.reserve(endpoints.len());
        for (_, topic) in endpoints.topics().iter() {
            let ranges = EndpointKind::ALL.map(|kind| {
                let (start_index, entries) =
                    (snapshot.endpoints.len(), endpoints.iter_topic(topic, kind));
                snapshot.endpoints.extend(entries.map(|endpoint| copy_endpoint(kind, endpoint)));
                start_index..snapshot.endpoints.len()
            });
            snapshot.topics.push((topic.name.bytes().to_vec(), ranges));
        }
        drop(state);
        for range in snapshot.topics.iter().flat_map(|(_, ranges)| ranges) {
            snapshot.endpoints[range.clone()].sort_unstable_by_key(|endpoint| endpoint.gid);
        }
        Ok(snapshot)
    }
}
