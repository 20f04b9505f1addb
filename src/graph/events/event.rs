//! The events that a watch reports.

use crate::gid::Gid;
use crate::graph::types::{EndpointAttributes, EndpointKind, NodeName};
use std::sync::Arc;

/// How a subject changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It was added.
    Added,
    /// It was removed.
    Removed,
    /// A participant has a different enclave, or an endpoint has gained its service's hash.
    Updated,
}

/// The entity that an event describes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Subject<const N: usize> {
    /// The entire graph. It is removed when the watch's queue overflows, and then added again.
    Graph,
    Participant {
        enclave: Vec<u8>,
    },
    Node {
        namespace: Arc<[u8]>,
        name: Arc<[u8]>,
    },
    Endpoint {
        kind: EndpointKind,
        gid: Gid<N>,
        topic: Arc<[u8]>,
        type_name: Arc<[u8]>,
        attributes: Box<EndpointAttributes>,
    },
    /// A node lists an endpoint as its own, before or after that endpoint is discovered. The claims
    /// of one node share one copy of its name, since there may be a million of them.
    Claim {
        namespace: Arc<[u8]>,
        name: Arc<[u8]>,
        kind: EndpointKind,
        gid: Gid<N>,
    },
}

/// One change to a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event<const N: usize> {
    /// The graph's generation after the call that made this change.
    pub generation: u64,
    /// The kind of change.
    pub change: Change,
    /// The participant of the subject; zero for [`Subject::Graph`].
    pub participant: Gid<N>,
    /// The entity that changed.
    pub subject: Subject<N>,
}

impl<const N: usize> Subject<N> {
    pub(in crate::graph) fn for_participant(enclave: &[u8]) -> Self {
        Self::Participant { enclave: enclave.into() }
    }

    pub(in crate::graph) fn for_node(node: NodeName<'_>) -> Self {
        Self::Node { namespace: node.namespace.into(), name: node.name.into() }
    }

    pub(in crate::graph) fn for_claim(
        node: NodeName<'_>,
        kind: EndpointKind,
        gid: &Gid<N>,
    ) -> Self {
        Self::Claim { namespace: node.namespace.into(), name: node.name.into(), kind, gid: *gid }
    }

    /// The approximate size in bytes of an event on this subject.
    pub(in crate::graph) fn estimate_size(&self) -> usize {
        size_of::<Event<N>>()
            + match self {
                Self::Graph => 0,
                Self::Participant { enclave } => enclave.len(),
                Self::Node { namespace, name } | Self::Claim { namespace, name, .. } => {
                    namespace.len() + name.len()
                }
                Self::Endpoint { topic, type_name, .. } => {
                    topic.len() + type_name.len() + size_of::<EndpointAttributes>()
                }
            }
    }
}
