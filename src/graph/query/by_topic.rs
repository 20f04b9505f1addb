//! The endpoints of one topic.

use super::demangle::{Demangler, FailurePolicy, NameTable};
use crate::Result;
use crate::gid::Gid;
use crate::graph::endpoints::{Endpoint, Endpoints, Topic};
use crate::graph::participants::{Participants, SharedNodeName};
use crate::graph::store::TypeId;
use crate::graph::types::{EndpointAttributes, EndpointInfo, EndpointKind, NodeName};
use std::sync::Arc;

/// Names are shared with the graph, so a long name is not copied for each endpoint.
struct EndpointRow<const N: usize> {
    gid: Gid<N>,
    owner: Option<SharedNodeName>,
    has_ros_participant: bool,
    type_id: TypeId,
    /// None until it is demangled.
    type_name: Option<Arc<[u8]>>,
    attributes: EndpointAttributes,
}

/// A topic's endpoints of one kind, sorted by GID.
#[derive(Default)]
pub struct EndpointList<const N: usize>(Vec<EndpointRow<N>>);

impl<const N: usize> EndpointList<N> {
    /// Uses the type names that are memoized for the demangler `identity`.
    pub(in crate::graph) fn new(
        (endpoints, participants): (&Endpoints<N>, &Participants<N>),
        (topic, kind): (&Topic, EndpointKind),
        identity: Option<usize>,
    ) -> Self {
        let mut sorted_endpoints = Vec::<&Endpoint<N>>::with_capacity(topic.count_endpoints(kind));
        sorted_endpoints.extend(endpoints.iter_topic(topic, kind));
        sorted_endpoints.sort_unstable_by_key(|endpoint| &endpoint.gid);
        let make_row = |endpoint: &&Endpoint<N>| {
            let (gid, type_id) = (endpoint.gid, endpoints.get_type_id(endpoint));
            let participant = participants.find_reported(endpoint.membership);
            let nodes = participant.map(|participant| &participant.nodes);
            let owner = nodes.and_then(|nodes| Some(&nodes[nodes.find_owner(kind, &gid)?]));
            EndpointRow {
                gid,
                owner: owner.map(|node| node.shared_name.clone()),
                has_ros_participant: participant.is_some(),
                type_id,
                type_name: endpoints.get_type_name(type_id).get_demangled(identity).cloned(),
                attributes: *endpoints.get_attributes(endpoint),
            }
        };
        Self(sorted_endpoints.iter().map(make_row).collect())
    }

    /// The types that are not demangled yet.
    pub(in crate::graph) fn get_mangled_types(&self) -> Vec<TypeId> {
        self.0.iter().filter(|row| row.type_name.is_none()).map(|row| row.type_id).collect()
    }

    pub(in crate::graph) fn demangle_types(
        &mut self,
        names: &mut NameTable<TypeId>,
        demangler: &dyn Demangler,
    ) -> Result<()> {
        for row in self.0.iter_mut().filter(|row| row.type_name.is_none()) {
            row.type_name =
                Some(names.demangle_name(row.type_id, demangler, FailurePolicy::KeepType)?);
        }
        Ok(())
    }

    /// Iterates over the endpoints.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = EndpointInfo<'_, N>> {
        self.0.iter().map(|row| EndpointInfo {
            gid: &row.gid,
            node: match &row.owner {
                Some(owner) => owner.as_name(),
                None if row.has_ros_participant => NodeName::UNKNOWN,
                None => NodeName::BARE_DDS,
            },
            type_name: row.type_name.as_deref().unwrap_or_default(),
            attributes: &row.attributes,
        })
    }
}
