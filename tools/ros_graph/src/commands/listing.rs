//! `nodes`, `topics`, `services` and `actions`.

use crate::Observation;
use crate::formatting::format_typed_name;
use crate::output::Output;
use anyhow::Result;
use rmw_dds_common_rs::inspect::{ResourceKind, ResourceTopic, collect_resources};
use rmw_dds_common_rs::names::Channel;
use rmw_dds_common_rs::text::escape_text;
use std::collections::{BTreeMap, BTreeSet};

pub fn list_nodes(Observation { graph, .. }: &Observation, output: &mut Output) -> Result<()> {
    let nodes = graph.participants.iter().flat_map(|participant| &participant.nodes);
    let mut names: Vec<_> = nodes.map(|node| node.view().name).collect();
    names.sort_unstable();
    names.iter().for_each(|name| output.write_line(escape_text(&name.to_qualified_name())));
    Ok(())
}

/// Like ROS, includes hidden names, and therefore the topics and services of actions.
pub fn list_channels(
    Observation { graph, .. }: &Observation,
    channels: &[Channel],
    output: &mut Output,
) -> Result<()> {
    let mut types_by_name = BTreeMap::<_, BTreeSet<_>>::new();
    for topic in graph.topics().map(ResourceTopic::new) {
        if topic.channel.is_some_and(|channel| channels.contains(&channel)) {
            let dds_types = topic.dds_topic.endpoints().map(|endpoint| graph.type_name(endpoint));
            let types = dds_types.map(|dds_type| topic.get_ros_type(dds_type));
            types_by_name.entry(topic.ros_name).or_default().extend(types);
        }
    }
    for (name, types) in types_by_name {
        output.write_line(format_typed_name(name, types));
    }
    Ok(())
}

pub fn list_actions(Observation { graph, .. }: &Observation, output: &mut Output) -> Result<()> {
    for resource in collect_resources(graph) {
        if resource.kind == ResourceKind::Action {
            output.write_line(format_typed_name(resource.name, resource.collect_types(graph)));
        }
    }
    Ok(())
}
