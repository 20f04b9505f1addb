//! Pairs the readers and writers of a service into its clients or servers.

use crate::gid::Gid;
use crate::graph::endpoints::Endpoints;
use crate::graph::store::SeededState;
use crate::graph::types::{EndpointKind, NodeName};
use crate::user_data::TypeHash;
use hashbrown::HashMap;

/// A reader or writer of a service, as an earlier query reported it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct ServiceEndpoint<'a, const N: usize> {
    pub gid: &'a Gid<N>,
    pub node: NodeName<'a>,
    pub service_type: &'a [u8],
}

/// The writer and the service hash that belong to one reader of a service.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// The index of its writer, if that has been discovered.
    pub writer: Option<usize>,
    /// The hash of the service's type; zero from a peer that sends none.
    pub service_hash: TypeHash,
}

/// GIDs increase as endpoints are created, so in lists sorted by GID a node's second reader pairs
/// with its second writer.
pub fn pair_service_endpoints<'a, const N: usize>(
    endpoints: &Endpoints<N>,
    readers: &[ServiceEndpoint<'a, N>],
    writers: &[ServiceEndpoint<'a, N>],
) -> Vec<Pairing> {
    let make_key = |kind, &ServiceEndpoint { gid, node, service_type }: &ServiceEndpoint<'a, N>| {
        let participant =
            endpoints.find(kind, gid).map(|endpoint| endpoint.membership.participant_id);
        (participant, node, service_type)
    };
    let mut unpaired_writers = HashMap::<_, Vec<usize>, SeededState>::default();
    for (index, writer) in writers.iter().enumerate().rev() {
        unpaired_writers.entry(make_key(EndpointKind::Writer, writer)).or_default().push(index);
    }
    let pair_reader = |reader: &ServiceEndpoint<'a, N>| {
        let endpoint = endpoints.find(EndpointKind::Reader, reader.gid);
        let hash = endpoint.and_then(|endpoint| endpoints.get_attributes(endpoint).service_hash);
        let writer =
            unpaired_writers.get_mut(&make_key(EndpointKind::Reader, reader)).and_then(Vec::pop);
        Pairing { writer, service_hash: hash.unwrap_or_default() }
    };
    readers.iter().map(pair_reader).collect()
}
