//! Serializes a graph's entire state, including removed participants, and deserializes it.

use super::cache::Graph;
use super::codec::Codec;
use super::events::Journal;
use super::participants::Participants;
use super::state::State;
use super::types::{DiscoveredEndpoint, EndpointKind};
use crate::{Error, Result};

/// The format is private to one version of the library, and to one GID size.
fn make_header<const N: usize>() -> String {
    format!("rmw_dds_common_rs {} graph, {N}-byte GIDs\n", env!("CARGO_PKG_VERSION"))
}

impl<const N: usize> Graph<N> {
    /// Serializes everything but the change callback and the watches.
    pub fn serialize(&self) -> Result<Vec<u8>> {
        let (state, mut bytes) = (self.read_state()?, make_header::<N>().into_bytes());
        let (State { endpoints, participants, journal, .. }, output) = (&*state, &mut bytes);
        journal.generation().encode(output);
        participants.encode(output);
        endpoints.topics().len().encode(output);
        for (_, topic) in endpoints.topics().iter() {
            topic.name.bytes().to_vec().encode(output);
            for kind in EndpointKind::ALL {
                topic.count_endpoints(kind).encode(output);
                for endpoint in endpoints.iter_topic(topic, kind) {
                    let type_name = endpoints.get_type_name(endpoints.get_type_id(endpoint));
                    endpoint.gid.encode(output);
                    participants.get_reported_gid(endpoint.membership).encode(output);
                    type_name.bytes().to_vec().encode(output);
                    endpoints.get_attributes(endpoint).encode(output);
                    participants.is_fresh(endpoint.membership).encode(output);
                }
            }
        }
        Ok(bytes)
    }

    /// Rebuilds a graph from the result of [`Self::serialize`].
    pub fn deserialize(data: &[u8]) -> Result<Self> {
        let state = data.strip_prefix(make_header::<N>().as_bytes()).and_then(decode_state);
        state.map(Self::from_state).ok_or_else(|| {
            Error::InvalidArgument("data is not a graph serialized by this library version".into())
        })
    }
}

fn decode_state<const N: usize>(mut data: &[u8]) -> Option<State<N>> {
    let input = &mut data;
    let generation = u64::decode(input)?;
    let mut state = State { participants: Participants::decode(input)?, ..State::default() };
    for _ in 0..usize::decode(input)? {
        let topic = &Vec::decode(input)?;
        for kind in EndpointKind::ALL {
            for _ in 0..usize::decode(input)? {
                let (gid, participant) = (&Codec::decode(input)?, &Codec::decode(input)?);
                let (type_name, attributes) = (&Vec::decode(input)?, &Codec::decode(input)?);
                let endpoint =
                    DiscoveredEndpoint { kind, gid, participant, topic, type_name, attributes };
                state.add_endpoint(&endpoint, bool::decode(input)?).ok()?;
            }
        }
    }
    state.journal = Journal::new(generation);
    input.is_empty().then_some(state)
}
