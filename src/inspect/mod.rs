//! Diagnoses a graph snapshot, and exports it as text, JSON or DOT.

mod diagnosis;
mod dot;
mod dump;
mod finding;
mod guid_info;
mod json;
mod json_conversion;
pub mod json_schema;
mod resource;

pub use diagnosis::{diagnose_graph, diagnose_with_observer};
pub use dot::{DotOptions, to_dot};
pub use dump::format_dump;
pub use finding::{Finding, Problem, format_name_list, join_truncated};
pub use guid_info::{GuidInfo, Vendor};
pub use json::{to_json, to_json_line, write_json};
pub use json_schema::encode_name;
pub use resource::{GraphResource, ResourceKind, ResourceTopic, Role, collect_resources};

use crate::gid::{Gid, GidDisplay};
use crate::graph::{EndpointRecord, Owner, Snapshot};

/// Returns the fully qualified name of the node that claims `endpoint`, or else the name of its
/// participant.
pub fn format_owner_name<const N: usize>(
    snapshot: &Snapshot<N>,
    endpoint: &EndpointRecord<N>,
) -> Vec<u8> {
    match snapshot.node_name(endpoint.owner) {
        Some(node) => node.to_qualified_name(),
        None => format_participant_name(&endpoint.participant),
    }
}

/// Returns the sorted, distinct owner names of `endpoints`. Each name is allocated once.
pub fn collect_owner_names<'a, const N: usize>(
    snapshot: &Snapshot<N>,
    endpoints: impl IntoIterator<Item = &'a EndpointRecord<N>>,
) -> Vec<Vec<u8>> {
    let mut endpoints = Vec::from_iter(endpoints);
    endpoints.sort_unstable_by_key(|endpoint| (endpoint.owner, endpoint.participant));
    endpoints.dedup_by_key(|endpoint| (endpoint.owner, endpoint.participant));
    let mut names: Vec<_> =
        endpoints.iter().map(|endpoint| format_owner_name(snapshot, endpoint)).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Returns `participant <GID>`.
pub fn format_participant_name<const N: usize>(gid: &Gid<N>) -> Vec<u8> {
    format!("participant {}", GidDisplay(gid)).into_bytes()
}

/// Whether the participant `gid` is a plain DDS application. Connext's RMW adds these to the graph
/// too, but only a ROS participant has an enclave or an announcement.
pub fn is_plain_dds_participant<const N: usize>(snapshot: &Snapshot<N>, gid: &Gid<N>) -> bool {
    let index = snapshot.participants.binary_search_by_key(&gid, |participant| &participant.gid);
    index.ok().map(|index| &snapshot.participants[index]).is_none_or(|participant| {
        participant.enclave.is_empty() && !participant.has_announced && participant.nodes.is_empty()
    })
}

/// Whether `endpoint` belongs to a ROS participant, and no node claims it.
fn is_unclaimed<const N: usize>(snapshot: &Snapshot<N>, endpoint: &EndpointRecord<N>) -> bool {
    endpoint.owner == Owner::Unclaimed && !is_plain_dds_participant(snapshot, &endpoint.participant)
}

/// Whether `name` equals `selector`, or is in the namespace `selector`, which ends in a slash.
pub fn is_selected(selector: &[u8], name: &[u8]) -> bool {
    name == selector || (selector.ends_with(b"/") && name.starts_with(selector))
}
