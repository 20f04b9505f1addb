//! The input and output types of a graph.

use super::store::ParticipantId;
use crate::gid::{Gid, VENDOR_ID_PREFIX};
use crate::qos::Qos;
use crate::user_data::TypeHash;
use crate::{Error, Result, limits, text};

/// The kind of an endpoint. A reader and a writer may have the same GID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EndpointKind {
    /// It subscribes.
    Reader,
    /// It publishes.
    Writer,
}

impl EndpointKind {
    /// Both kinds. Arrays by kind are in this order.
    pub const ALL: [Self; 2] = [Self::Reader, Self::Writer];
}

/// Whether an entity is added or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Action {
    Add,
    Remove,
}

/// The effect of a discovery call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    /// Whether the endpoint or participant was actually added or removed.
    pub applied: bool,
    /// Whether the call triggers the change callback.
    pub notified: bool,
}

impl Effect {
    pub(super) const fn new(applied: bool) -> Self {
        Self { applied, notified: applied }
    }
}

/// The QoS and type hashes of an endpoint. Many endpoints have equal attributes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct EndpointAttributes {
    pub qos: Qos,
    pub type_hash: TypeHash,
    pub service_hash: Option<TypeHash>,
}

/// An endpoint as discovery reports it.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct DiscoveredEndpoint<'a, const N: usize> {
    pub kind: EndpointKind,
    pub gid: &'a Gid<N>,
    pub participant: &'a Gid<N>,
    pub topic: &'a [u8],
    pub type_name: &'a [u8],
    pub attributes: &'a EndpointAttributes,
}

impl<const N: usize> DiscoveredEndpoint<'_, N> {
    /// The GID of its participant. Fast DDS 3 reports zeros for a Cyclone peer's endpoints; the
    /// participant's GUID is then the endpoint's, with a fixed entity id in bytes 12 to 15.
    pub(super) fn derive_participant(&self) -> Gid<N> {
        const PARTICIPANT_ENTITY_ID: [u8; 4] = [0, 0, 1, 0xc1];
        let mut derived_gid = *self.gid;
        match derived_gid.get_mut(12..16) {
            Some(entity_id) if *self.participant == [0; N] && self.gid[0] == VENDOR_ID_PREFIX => {
                entity_id.copy_from_slice(&PARTICIPANT_ENTITY_ID);
                derived_gid
            }
            _ => *self.participant,
        }
    }
}

/// The name of a node. It need not be unique.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub struct NodeName<'a> {
    pub namespace: &'a [u8],
    pub name: &'a [u8],
}

impl NodeName<'_> {
    /// The placeholder when a ROS participant has not announced which of its nodes has an endpoint.
    pub(super) const UNKNOWN: NodeName<'static> =
        NodeName { namespace: b"_NODE_NAMESPACE_UNKNOWN_", name: b"_NODE_NAME_UNKNOWN_" };
    /// The placeholder when an endpoint's participant is not known as a ROS participant.
    pub(super) const BARE_DDS: NodeName<'static> =
        NodeName { namespace: b"_CREATED_BY_BARE_DDS_APP_", name: b"_CREATED_BY_BARE_DDS_APP_" };

    /// The name with its namespace, such as `/robot/camera`.
    pub fn to_qualified_name(&self) -> Vec<u8> {
        let namespace = self.namespace.strip_suffix(b"/").unwrap_or(self.namespace);
        [namespace, b"/", self.name].concat()
    }

    pub(super) fn check_length(&self) -> Result<()> {
        limits::NAME.check(self.namespace.len().max(self.name.len()))
    }

    #[cold]
    pub(super) fn make_not_found_error(&self) -> Error {
        Error::UnknownNode(text::format_excerpt(&self.to_qualified_name()))
    }
}

/// A node as an announcement lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeView<'a, const N: usize> {
    /// Its name.
    pub name: NodeName<'a>,
    /// The endpoints that it claims, by [`EndpointKind`].
    pub gids: [&'a [Gid<N>]; 2],
}

impl<const N: usize> NodeView<'_, N> {
    pub(super) fn gid_count(&self) -> usize {
        self.gids[0].len() + self.gids[1].len()
    }
}

/// A [`NodeView`] that owns its content.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct NodeRecord<const N: usize> {
    pub namespace: Vec<u8>,
    pub name: Vec<u8>,
    pub gids: [Vec<Gid<N>>; 2],
}

impl<const N: usize> NodeRecord<N> {
    /// Borrows the content.
    pub fn view(&self) -> NodeView<'_, N> {
        let name = NodeName { namespace: &self.namespace, name: &self.name };
        NodeView { name, gids: [&self.gids[0], &self.gids[1]] }
    }

    /// Copies `node` into this record, reusing its allocations.
    pub(crate) fn assign(&mut self, node: NodeView<'_, N>) {
        node.name.namespace.clone_into(&mut self.namespace);
        node.name.name.clone_into(&mut self.name);
        for (target, source) in self.gids.iter_mut().zip(node.gids) {
            source.clone_into(target);
        }
    }
}

impl<const N: usize> From<NodeView<'_, N>> for NodeRecord<N> {
    fn from(node: NodeView<'_, N>) -> Self {
        let NodeName { namespace, name } = node.name;
        Self { namespace: namespace.into(), name: name.into(), gids: node.gids.map(<[_]>::to_vec) }
    }
}

/// The item that a local call adds to a participant or removes from it.
#[derive(Clone, Copy, Debug)]
pub enum EditTarget<const N: usize> {
    /// The node itself.
    Node,
    /// The node's claim to an endpoint.
    Endpoint(EndpointKind, Gid<N>),
    /// Its claim to a publisher's writer. Cyclone's RMW removes a subscription as if it were a
    /// publisher, so if the node has no such writer but has such a reader, the reader is removed.
    Publisher(Gid<N>),
}

/// An endpoint as a query reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EndpointInfo<'a, const N: usize> {
    /// Its GID.
    pub gid: &'a Gid<N>,
    /// The node that claims it, or a placeholder.
    pub node: NodeName<'a>,
    /// Its type, demangled.
    pub type_name: &'a [u8],
    /// Its QoS and hashes.
    pub attributes: &'a EndpointAttributes,
}

/// Which participant an endpoint belongs to, and when discovery last reported the endpoint.
#[derive(Clone, Copy)]
pub(super) struct Membership {
    pub participant_id: ParticipantId,
    /// The participant's epoch at that time. The endpoint is fresh while the two are equal.
    pub participant_epoch: u32,
    /// Whether discovery reported a zero participant, which queries and events keep, as stock does.
    pub is_participant_derived: bool,
}
