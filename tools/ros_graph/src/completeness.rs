//! Finds the data that discovery has not delivered. Participants, nodes and endpoints refer to one
//! another, so a reference to an absent entity shows that the graph is incomplete.

use crate::formatting::format_count;
use crate::{Gid, Graph};
use rmw_dds_common_rs::gid::GidDisplay;
use rmw_dds_common_rs::graph::{EndpointKind, Owner};
use rmw_dds_common_rs::inspect::{
    GraphResource, GuidInfo, ResourceKind, Vendor, collect_resources, format_name_list,
    is_plain_dds_participant,
};
use std::collections::{BTreeMap, HashSet};

/// What is missing for one participant. If several variants apply, the last takes precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MissingData {
    /// No node claims one of its endpoints on a ROS topic. It may be a plain DDS application.
    Claim,
    /// The participant uses Cyclone and claims an undiscovered reader. Stock keeps announcing a subscription
    /// that Cyclone's RMW has destroyed, so a saved snapshot that has one is not incomplete.
    CycloneReader,
    /// The participant has an enclave, but no announcement and no ROS topic. It may have no nodes, like the
    /// micro-ROS agent.
    Nodes,
    /// The participant has endpoints on ROS topics, but its announcement was not received.
    Announcement,
    /// The participant claims an undiscovered endpoint.
    Endpoint,
}

impl MissingData {
    /// Whether the data can be permanently missing in a healthy graph. The micro-ROS agent, for
    /// example, keeps announcing deleted endpoints.
    pub fn can_be_permanent(self) -> bool {
        self != Self::Announcement
    }

    /// Whether `doctor` has a finding for it.
    pub fn has_finding(self) -> bool {
        matches!(self, Self::Claim | Self::Announcement)
    }
}

/// The discovery status of one participant.
#[derive(Clone, Copy, Debug, Default)]
pub struct ParticipantStatus {
    /// The number of its nodes and discovered endpoints, plus 1 if it has announced.
    pub entity_count: usize,
    pub missing_data: Option<MissingData>,
    pub undiscovered_count: usize,
}

/// Returns the status of every participant that is listed or has an endpoint.
pub fn collect_participant_status(graph: &Graph) -> BTreeMap<Gid, ParticipantStatus> {
    let mut statuses = BTreeMap::<_, ParticipantStatus>::new();
    let mut discovered_gids = HashSet::new();
    for endpoint in graph.topics().flat_map(|topic| topic.endpoints()) {
        statuses.entry(endpoint.participant).or_default().entity_count += 1;
        discovered_gids.insert((endpoint.kind, &endpoint.gid));
    }
    let resources = collect_resources(graph);
    let ros_resources = resources.iter().filter(|resource| resource.kind != ResourceKind::Dds);
    for endpoint in ros_resources.flat_map(GraphResource::iter_endpoints) {
        if !matches!(endpoint.owner, Owner::Node(..)) {
            statuses.entry(endpoint.participant).or_default().missing_data =
                Some(MissingData::Claim);
        }
    }
    for participant in &graph.participants {
        let status = statuses.entry(participant.gid).or_default();
        status.entity_count += usize::from(participant.has_announced) + participant.nodes.len();
        if !participant.has_announced && !is_plain_dds_participant(graph, &participant.gid) {
            let has_ros_topic = status.missing_data.is_some();
            status.missing_data =
                Some(if has_ros_topic { MissingData::Announcement } else { MissingData::Nodes });
        }
        let is_cyclone = GuidInfo(&participant.gid).get_vendor() == Some(Vendor::Cyclone);
        for kind in EndpointKind::ALL {
            let claims = participant.nodes.iter().flat_map(|node| &node.gids[kind as usize]);
            for _ in claims.filter(|&gid| !discovered_gids.contains(&(kind, gid))) {
                status.undiscovered_count += 1;
                status.missing_data = status.missing_data.max(Some(match kind {
                    EndpointKind::Reader if is_cyclone => MissingData::CycloneReader,
                    _ => MissingData::Endpoint,
                }));
            }
        }
    }
    statuses
}

/// Removes the claims to undiscovered endpoints, once these are known to be deleted.
pub fn remove_stale_claims(graph: &mut Graph) {
    let endpoints = graph.topics().flat_map(|topic| topic.endpoints());
    let discovered_gids: HashSet<_> =
        endpoints.map(|endpoint| (endpoint.kind, endpoint.gid)).collect();
    for node in graph.participants.iter_mut().flat_map(|participant| &mut participant.nodes) {
        for kind in EndpointKind::ALL {
            node.gids[kind as usize].retain(|&gid| discovered_gids.contains(&(kind, gid)));
        }
    }
}

/// Describes the missing data of the participant `gid`, if no finding reports it.
pub fn describe_missing_data(graph: &Graph, gid: &Gid, status: &ParticipantStatus) -> String {
    let participants = graph.participants.iter().filter(|participant| participant.gid == *gid);
    let nodes = participants.flat_map(|participant| &participant.nodes);
    match status.undiscovered_count {
        0 => format!("participant {} had not announced its nodes", GidDisplay(gid)),
        endpoint_count => format!(
            "discovery had not delivered {} that the process of {} announces",
            format_count(endpoint_count, "endpoint"),
            format_name_list(&Vec::from_iter(
                nodes.map(|node| node.view().name.to_qualified_name())
            ))
        ),
    }
}
