//! `info`: the details of every node, topic, service and action with a given name.

use crate::findings::collect_findings;
use crate::formatting::{UNLIMITED_TEXT, format_policies, format_typed_name, get_role_verb};
use crate::output::Output;
use crate::{Endpoint, Graph, GraphResource, Observation};
use anyhow::Result;
use rmw_dds_common_rs::gid::GidDisplay;
use rmw_dds_common_rs::graph::Owner;
use rmw_dds_common_rs::inspect::{
    GuidInfo, Role, collect_owner_names, collect_resources, format_name_list, format_owner_name,
    is_selected,
};
use rmw_dds_common_rs::text::escape_text;
use std::collections::{BTreeMap, BTreeSet};

fn format_qos(graph: &Graph, endpoint: &Endpoint) -> String {
    let policies = format_policies(&graph.attributes(endpoint).qos).into_iter();
    let policies = policies.filter_map(|(name, value)| {
        value.filter(|value| value != UNLIMITED_TEXT).map(|value| format!("{name} {value}"))
    });
    format!("    {}", Vec::from_iter(policies).join(", "))
}

fn print_resource(graph: &Graph, resource: &GraphResource<'_>, output: &mut Output) {
    let types = resource.collect_types(graph);
    let has_single_type = types.len() == 1;
    output.write_line(format!(
        "{} {}",
        resource.kind.name(),
        format_typed_name(resource.name, types)
    ));
    for role in Role::ALL {
        let role_name = resource.kind.get_role_name(role);
        let mut endpoints = Vec::from_iter(resource.get_endpoints(role));
        endpoints.sort_by_cached_key(|endpoint| format_owner_name(graph, endpoint));
        if endpoints.is_empty() {
            output.write_line(format!("  no {role_name}"));
        }
        for endpoint in endpoints {
            let node = format_owner_name(graph, endpoint);
            let node = match has_single_type {
                true => escape_text(&node),
                false => format_typed_name(&node, [resource.get_type(graph, endpoint)]),
            };
            let suffix = GuidInfo(&endpoint.participant).format_suffix();
            output.write_line(format!("  {role_name} {node}{suffix}"));
            output.write_line(format_qos(graph, endpoint));
        }
    }
    for node in collect_owner_names(graph, resource.collect_subscribers()) {
        output.write_line(format!("  subscriber {}", escape_text(&node)));
    }
}

/// Returns the lines for the endpoints of each of `nodes`. Infrastructure is last, without details.
fn format_connections(
    graph: &Graph,
    resources: &[GraphResource<'_>],
    nodes: impl Iterator<Item = Owner>,
) -> BTreeMap<Owner, (Vec<String>, BTreeSet<String>)> {
    let mut lines_by_node: BTreeMap<_, (Vec<_>, BTreeSet<_>)> =
        nodes.map(|node| (node, Default::default())).collect();
    for role in Role::ALL {
        for resource in resources {
            let peer_line = std::cell::LazyCell::new(|| {
                let peers = collect_owner_names(graph, resource.get_endpoints(role.to_opposite()));
                let peer_role = resource.kind.get_role_name(role.to_opposite());
                match peers.len() {
                    0 => format!("    no {peer_role}"),
                    1 => format!("    {peer_role} in {}", format_name_list(&peers)),
                    _ => format!("    {peer_role}s in {}", format_name_list(&peers)),
                }
            });
            for endpoint in resource.get_endpoints(role) {
                let Some((lines, infrastructure_lines)) = lines_by_node.get_mut(&endpoint.owner)
                else {
                    continue;
                };
                let name = format_typed_name(resource.name, [resource.get_type(graph, endpoint)]);
                let line = format!("  {} {name}", get_role_verb(resource.kind, role));
                if resource.is_infrastructure() {
                    infrastructure_lines.insert(line);
                } else {
                    lines.extend([line, format_qos(graph, endpoint), String::clone(&peer_line)]);
                }
            }
        }
    }
    for resource in resources {
        for endpoint in resource.collect_subscribers() {
            if let Some((lines, _)) = lines_by_node.get_mut(&endpoint.owner) {
                lines.push(format!("  subscribes to the action {}", escape_text(resource.name)));
            }
        }
    }
    lines_by_node
}

fn print_node(graph: &Graph, participant_index: usize, node_index: usize, output: &mut Output) {
    let participant = &graph.participants[participant_index];
    let mut names =
        Vec::from_iter(participant.nodes.iter().map(|node| node.view().name.to_qualified_name()));
    let suffix = GuidInfo(&participant.gid).format_suffix();
    output.write_line(format!("node {}{suffix}", escape_text(&names.remove(node_index))));
    let (gid, enclave) = (GidDisplay(&participant.gid), escape_text(&participant.enclave));
    output.write_line(format!("  participant {gid}, in the enclave {enclave}"));
    if !names.is_empty() {
        output.write_line(format!("  shares its process with {}", format_name_list(&names)));
    }
}

pub fn print_info(observation: &Observation, name: &str, output: &mut Output) -> Result<()> {
    let (graph, name) = (&observation.graph, observation.resolve_name(name)?);
    let resources = collect_resources(graph);
    let mut nodes = Vec::new();
    for (participant_index, participant) in graph.participants.iter().enumerate() {
        for (node_index, node) in participant.nodes.iter().enumerate() {
            if is_selected(&name, &node.view().name.to_qualified_name()) {
                nodes.push(Owner::Node(participant_index, node_index));
            }
        }
    }
    for (node, (lines, infrastructure_lines)) in
        format_connections(graph, &resources, nodes.into_iter())
    {
        if let Owner::Node(participant_index, node_index) = node {
            print_node(graph, participant_index, node_index, output);
        }
        lines.iter().chain(&infrastructure_lines).for_each(|line| output.write_line(line));
    }
    for resource in resources.iter().filter(|resource| {
        resource.name == name
            || (is_selected(&name, resource.name) && !resource.is_infrastructure())
    }) {
        print_resource(graph, resource, output);
    }
    for finding in collect_findings(observation).iter().filter(|finding| finding.refers_to(&name)) {
        output.write_message(finding.get_level(), &finding.diagnosis.message);
    }
    Ok(())
}
