//! The warnings about nodes and participants.

use crate::gid::Gid;
use crate::graph::Snapshot;
use crate::inspect::{
    Finding, GraphResource, GuidInfo, Problem, ResourceKind, Role, Vendor, format_participant_name,
    is_plain_dds_participant, is_unclaimed,
};
use crate::text::escape_text;
use std::collections::BTreeMap;

/// The ROS participants that have endpoints on ROS topics but no known node, each with the cause.
pub type NodelessParticipants<const N: usize> = BTreeMap<Gid<N>, Problem>;

fn create_finding(problem: Problem, name: Vec<u8>, message: String) -> Finding {
    let (topic, affected_nodes) = Default::default();
    Finding { problem, kind: None, topic, policy: None, nodes: vec![name], affected_nodes, message }
}

pub fn find_duplicate_node_names<const N: usize>(snapshot: &Snapshot<N>) -> Vec<Finding> {
    let nodes = snapshot.participants.iter().flat_map(|participant| &participant.nodes);
    let mut names: Vec<_> = nodes.map(|node| node.view().name.to_qualified_name()).collect();
    names.sort_unstable();
    let describe_group = |group: &[Vec<u8>]| {
        let message = format!("{} nodes are named {}", group.len(), escape_text(&group[0]));
        create_finding(Problem::DuplicateNodeName, group[0].clone(), message)
    };
    names.chunk_by(PartialEq::eq).filter(|group| group.len() > 1).map(describe_group).collect()
}

/// A Humble announcement has 24-byte GIDs. A later distro deserializes the trailing zeros of the
/// first GID as the node count, so it receives an empty announcement.
pub fn find_nodeless_participants<const N: usize>(
    snapshot: &Snapshot<N>,
    resources: &[GraphResource<'_, N>],
) -> NodelessParticipants<N> {
    let mut has_hash_by_gid = BTreeMap::<_, bool>::new();
    let ros_resources = resources.iter().filter(|resource| resource.kind != ResourceKind::Dds);
    for endpoint in ros_resources.flat_map(GraphResource::iter_endpoints) {
        if is_unclaimed(snapshot, endpoint) {
            let has_hash = snapshot.attributes(endpoint).type_hash.version != 0;
            *has_hash_by_gid.entry(endpoint.participant).or_default() |= has_hash;
        }
    }
    (snapshot.participants.iter())
        .filter(|participant| participant.nodes.is_empty())
        .filter_map(|peer| match (peer.has_announced, has_hash_by_gid.get(&peer.gid)?) {
            (false, _) => Some((peer.gid, Problem::NoAnnouncement)),
            (true, false) => Some((peer.gid, Problem::HumblePeer)),
            (true, true) => None,
        })
        .collect()
}

pub fn describe_nodeless_participant<const N: usize>(
    gid: &Gid<N>,
    problem: Problem,
    observer: Option<&Gid<N>>,
) -> Finding {
    let name = format_participant_name(gid);
    let mut message = format!("{}{} ", escape_text(&name), GuidInfo(gid).format_suffix());
    if problem == Problem::HumblePeer {
        message += "looks like Humble: it is on ROS topics, but its announcement has no nodes, and \
                    it sends no type hashes";
        return create_finding(problem, name, message);
    }
    message += "has endpoints, but its announcement was not received. Look for packet loss, or a \
                firewall that blocks its UDP data";
    if may_share_memory(GuidInfo(gid), observer.map(|observer| GuidInfo(observer))) {
        message += ". On one host Fast DDS uses shared memory instead: look for a container with \
                    its own /dev/shm, or another user";
    }
    create_finding(problem, name, message)
}

/// Whether the GIDs allow that both participants use Fast DDS on the same host.
fn may_share_memory(peer: GuidInfo<'_>, observer: Option<GuidInfo<'_>>) -> bool {
    let may_use_fast_dds =
        |guid: GuidInfo| guid.is_secure() || guid.get_vendor() == Some(Vendor::FastDds);
    let host_ids = peer.get_host_id().zip(observer.and_then(GuidInfo::get_host_id));
    may_use_fast_dds(peer)
        && observer.is_none_or(may_use_fast_dds)
        && host_ids.is_none_or(|(peer_host, observer_host)| peer_host == observer_host)
}

/// Returns one note for each plain DDS application that is on ROS topics, such as an autopilot.
pub fn find_plain_dds_participants<const N: usize>(
    snapshot: &Snapshot<N>,
    resources: &[GraphResource<'_, N>],
) -> Vec<Finding> {
    // The number of its endpoints, and of those among them that lack a provider.
    let mut endpoint_counts = BTreeMap::<_, [usize; 2]>::new();
    for resource in resources.iter().filter(|resource| resource.kind != ResourceKind::Dds) {
        let has_provider = !resource.get_endpoints(Role::Provider).is_empty();
        for endpoint in resource.iter_endpoints() {
            if is_plain_dds_participant(snapshot, &endpoint.participant) {
                let [endpoint_count, unmatched_count] =
                    endpoint_counts.entry(endpoint.participant).or_default();
                *endpoint_count += 1;
                *unmatched_count += usize::from(!has_provider);
            }
        }
    }
    let describe_participant = |(gid, [endpoint_count, unmatched_count]): (Gid<N>, [usize; 2])| {
        let name = format_participant_name(&gid);
        let message = format!(
            "{}{} is a plain DDS application (endpoints on ROS topics: {endpoint_count}, with no \
             publisher or server: {unmatched_count})",
            escape_text(&name),
            GuidInfo(&gid).format_suffix(),
        );
        create_finding(Problem::PlainDdsParticipant, name, message)
    };
    endpoint_counts.into_iter().map(describe_participant).collect()
}
