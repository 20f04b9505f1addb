//! Compares the publishers, subscriptions, servers and clients of nodes with their entries.

use super::matching::{find_enclave_mismatch, iter_mismatches, match_entries};
use super::report::{Difference, join_names};
use crate::Graph;
use crate::baseline::ignore::{IgnoreList, NEW_PUBLISHER, NEW_SERVER, NormalizedFinding};
use crate::baseline::normalized::{Connection, EndpointOwner};
use crate::baseline::{
    Baseline, Entry, NodeConstraints, PROPERTY_KEYS, Properties, SECTIONS, get_base_name,
};
use crate::formatting::{format_count, get_role_verb};
use crate::near_miss::{NameIndex, find_closest};
use crate::output::Level;
use rmw_dds_common_rs::inspect::Role;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// The conventional base name and the type of the topics that aggregate messages from any number of
/// publishers. Each message identifies its source, so their publishers do not compete.
const AGGREGATING_TOPICS: [(&str, &str); 7] = [
    ("rosout", "rcl_interfaces/msg/Log"),
    ("parameter_events", "rcl_interfaces/msg/ParameterEvent"),
    ("tf", "tf2_msgs/msg/TFMessage"),
    ("tf_static", "tf2_msgs/msg/TFMessage"),
    ("diagnostics", "diagnostic_msgs/msg/DiagnosticArray"),
    ("statistics", "statistics_msgs/msg/MetricsMessage"),
    ("bond", "bond/msg/Status"),
];

fn is_aggregating_topic(connection: &Connection<'_>) -> bool {
    let base_name = get_base_name(&connection.name);
    base_name == "_service_event"
        || AGGREGATING_TOPICS
            .iter()
            .any(|&(name, type_name)| name == base_name || type_name == connection.get_type())
}

/// The index of a section, and the name of a topic, service or action.
pub type ResourceSide<'a> = (usize, &'a str);

/// A connection that an entry of the baseline lists.
pub struct ListedConnection<'a> {
    pub owner_name: &'a str,
    pub connection: &'a Connection<'a>,
    pub is_optional: bool,
}

/// Accumulates the comparison of each node.
pub struct EndpointComparison<'a> {
    ignore_list: &'a IgnoreList<'a>,
    pub listed_connections: HashMap<ResourceSide<'a>, Vec<ListedConnection<'a>>>,
    /// The required entries that have no connection. A name may be a pattern.
    pub missing_connections: Vec<ResourceSide<'a>>,
    /// The topics, services and actions on which a changed type, hash or policy is reported.
    pub changed_names: HashSet<&'a str>,
    pub differences: Vec<Difference>,
    /// The connections that no entry lists, by owner and section, and whether the owner is listed.
    unlisted_connections: Vec<(&'a EndpointOwner<'a>, bool, usize, Vec<&'a Connection<'a>>)>,
}

/// The start of a message, such as `/ekf subscribes to`.
fn format_subject(owner: &EndpointOwner<'_>, adverb: &str, section_index: usize) -> String {
    format!(
        "{} {adverb}{}",
        owner.name,
        get_role_verb(SECTIONS[section_index].1, SECTIONS[section_index].2)
    )
}

fn describe_change(
    owner: &EndpointOwner<'_>,
    section_index: usize,
    connection: &Connection<'_>,
    expected: &Properties,
) -> Option<Difference> {
    let mismatches: Vec<_> = iter_mismatches(expected, &connection.properties).collect();
    let (kind, change, expected, actual) = match *mismatches.first()? {
        (0, expected, actual) => {
            ("changed_type", format!("as {actual}, was {expected}"), expected.into(), actual.into())
        }
        _ => {
            let [mut changes, mut expected_values, mut actual_values] = [const { Vec::new() }; 3];
            for (index, expected, actual) in mismatches {
                let key = PROPERTY_KEYS[index];
                changes.push(format!("{key} {actual}, was {expected}"));
                expected_values.push(format!("{key}: {expected}"));
                actual_values.push(format!("{key}: {actual}"));
            }
            (
                "changed_qos",
                format!("with {}", changes.join("; ")),
                expected_values.join(", "),
                actual_values.join(", "),
            )
        }
    };
    let message =
        format!("{} {} {change}", format_subject(owner, "", section_index), connection.name);
    Some(
        Difference::new(Level::Error, kind, message)
            .with_names(&[&connection.name])
            .with_values(expected, actual),
    )
}

/// Removes the pairs of a missing entry and a new connection that have one type, and either have
/// similar names or are the only such pair. Returns the expected and the actual name of each.
fn extract_renames<'a>(
    missing_entries: &mut Vec<&'a Entry<Properties>>,
    new_connections: &mut Vec<&'a Connection<'a>>,
) -> Vec<[&'a str; 2]> {
    let mut names_by_type = BTreeMap::<_, [Vec<(&[u8], &str)>; 2]>::new();
    let missing_names =
        missing_entries.iter().map(|&entry| (0, entry.constraints[0].as_deref(), &entry.name.text));
    let added_names = new_connections
        .iter()
        .map(|&connection| (1, Some(connection.get_type()), &connection.name));
    for (side_index, type_name, name) in missing_names.chain(added_names) {
        names_by_type.entry(type_name).or_default()[side_index].push((name.as_bytes(), name));
    }
    let (mut renames, mut renamed_names) = (Vec::new(), HashSet::new());
    for [expected_names, actual_names] in names_by_type.into_values() {
        let sole_candidate =
            (expected_names.len() == 1 && actual_names.len() == 1).then(|| actual_names[0].1);
        let index = NameIndex::new(actual_names);
        for (bytes, expected_name) in expected_names {
            let unused_names =
                index.find_neighbors(bytes).filter(|(_, name)| !renamed_names.contains(name));
            if let Some(actual_name) = find_closest(bytes, unused_names).or(sole_candidate) {
                renamed_names.extend([expected_name, actual_name]);
                renames.push([expected_name, actual_name]);
            }
        }
    }
    missing_entries.retain(|entry| !renamed_names.contains(&*entry.name.text));
    new_connections.retain(|connection| !renamed_names.contains(&*connection.name));
    renames
}

impl<'a> EndpointComparison<'a> {
    pub fn new(ignore_list: &'a IgnoreList<'a>) -> Self {
        Self {
            ignore_list,
            listed_connections: HashMap::new(),
            missing_connections: Vec::new(),
            changed_names: HashSet::new(),
            differences: Vec::new(),
            unlisted_connections: Vec::new(),
        }
    }

    fn add_difference(&mut self, owner: &EndpointOwner<'_>, difference: Difference) {
        self.differences.push(difference.with_nodes(&[&owner.name]));
    }

    pub fn add_new_owner(&mut self, owner: &'a EndpointOwner<'a>) {
        for (section_index, connections) in owner.sections.iter().enumerate() {
            self.unlisted_connections.push((
                owner,
                false,
                section_index,
                connections.iter().collect(),
            ));
        }
    }

    pub fn add_missing_node(&mut self, constraints: &'a NodeConstraints) {
        for (section_index, entries) in constraints.sections.iter().enumerate() {
            self.missing_connections
                .extend(entries.iter().map(|entry| (section_index, &*entry.name.text)));
        }
    }

    pub fn compare_owner(
        &mut self,
        constraints: &'a NodeConstraints,
        owner: &'a EndpointOwner<'a>,
    ) {
        if let Some(expected_enclave) = find_enclave_mismatch(constraints, owner) {
            let message = format!(
                "{} is in the enclave {}, was {expected_enclave}",
                owner.name, owner.enclave
            );
            let difference = Difference::new(Level::Error, "changed_enclave", message);
            self.add_difference(owner, difference.with_values(expected_enclave, &owner.enclave));
        }
        for (section_index, entries) in constraints.sections.iter().enumerate() {
            if !entries.is_empty() || !owner.sections[section_index].is_empty() {
                self.compare_section(owner, section_index, entries);
            }
        }
    }

    fn compare_section(
        &mut self,
        owner: &'a EndpointOwner<'a>,
        section_index: usize,
        entries: &'a [Entry<Properties>],
    ) {
        let (connections, ignore_list) = (&owner.sections[section_index], self.ignore_list);
        let matching = match_entries(entries, connections);
        let (mut new_connections, mut changed_names) = (Vec::new(), HashSet::new());
        let mut present_counts = HashMap::<&str, usize>::new();
        for (connection, entry_index) in connections.iter().zip(matching.entry_indexes) {
            let Some(entry) = entry_index.map(|index| &entries[index]) else {
                new_connections.extend((!connection.is_standard).then_some(connection));
                continue;
            };
            *present_counts.entry(&entry.name.text).or_default() += 1;
            if ignore_list.has_name(&connection.name) {
                continue;
            }
            let listed_connection = ListedConnection {
                owner_name: &owner.name,
                connection,
                is_optional: entry.is_optional,
            };
            self.listed_connections
                .entry((section_index, &connection.name))
                .or_default()
                .push(listed_connection);
            if let Some(difference) =
                describe_change(owner, section_index, connection, &entry.constraints)
                && changed_names.insert(&*connection.name)
            {
                self.add_difference(owner, difference);
            }
        }
        self.changed_names.extend(changed_names);

        let mut missing_counts = BTreeMap::new();
        for (entry, missing_count) in entries.iter().zip(matching.missing_counts) {
            if missing_count > 0 && !entry.is_optional && !ignore_list.has_name(&entry.name.text) {
                missing_counts.entry(&*entry.name.text).or_insert((entry, 0)).1 += missing_count;
                self.missing_connections.push((section_index, &entry.name.text));
            }
        }
        let mut missing_entries = Vec::new();
        for (name, (entry, missing_count)) in missing_counts {
            let Some(&present_count) = present_counts.get(name) else {
                missing_entries.push(entry);
                continue;
            };
            let (_, kind, role) = SECTIONS[section_index];
            let (count_text, expected_count) = (
                format_count(present_count, kind.get_role_name(role)),
                present_count + missing_count,
            );
            let message =
                format!("{} has {count_text} on {name}, was {expected_count}", owner.name);
            let difference = Difference::new(Level::Error, "missing_endpoint", message);
            self.add_difference(
                owner,
                difference.with_names(&[name]).with_values(expected_count, present_count),
            );
        }
        if !missing_entries.is_empty() {
            self.report_missing_entries(
                owner,
                section_index,
                missing_entries,
                &mut new_connections,
            );
        }
        self.unlisted_connections.push((owner, true, section_index, new_connections));
    }

    fn report_missing_entries(
        &mut self,
        owner: &EndpointOwner<'_>,
        section_index: usize,
        mut missing_entries: Vec<&'a Entry<Properties>>,
        new_connections: &mut Vec<&'a Connection<'a>>,
    ) {
        for [expected_name, actual_name] in extract_renames(&mut missing_entries, new_connections) {
            let message = format!(
                "{} {actual_name}, was {expected_name}",
                format_subject(owner, "", section_index)
            );
            let difference = Difference::new(Level::Error, "renamed_endpoint", message);
            self.add_difference(
                owner,
                difference.with_names(&[actual_name]).with_values(expected_name, actual_name),
            );
        }
        let names: Vec<_> = missing_entries.iter().map(|entry| &entry.name.text).collect();
        if !names.is_empty() {
            let message = format!(
                "{} {}",
                format_subject(owner, "no longer ", section_index),
                join_names(&names)
            );
            self.add_difference(
                owner,
                Difference::new(Level::Error, "missing_endpoint", message).with_names(&names),
            );
        }
    }

    /// Reports each type whose hash has changed once, however many endpoints have it.
    pub fn compare_type_hashes(&mut self, baseline: &Baseline, graph: &Graph) {
        let mut changes = BTreeMap::<_, (BTreeSet<_>, BTreeSet<_>)>::new();
        for ListedConnection { owner_name, connection, .. } in
            self.listed_connections.values().flatten()
        {
            let change =
                connection.iter_type_hashes(graph).find_map(|(message_type, actual_hash)| {
                    let expected_hashes = baseline.types.get(&message_type)?;
                    (!expected_hashes.contains(&actual_hash))
                        .then(|| (connection.get_type(), expected_hashes, actual_hash))
                });
            if let Some(change) = change {
                let (nodes, names) = changes.entry(change).or_default();
                nodes.insert(*owner_name);
                names.insert(&*connection.name);
            }
        }
        for ((type_name, expected_hashes, actual_hash), (nodes, names)) in changes {
            self.changed_names.extend(&names);
            let (nodes, names, expected_hashes) =
                (Vec::from_iter(nodes), Vec::from_iter(names), join_names(expected_hashes));
            let message = format!(
                "{type_name} has the type hash {actual_hash} in {}, was {expected_hashes}",
                join_names(&nodes)
            );
            let difference = Difference::new(Level::Error, "changed_type_hash", message);
            self.differences.push(
                difference
                    .with_nodes(&nodes)
                    .with_names(&names)
                    .with_values(expected_hashes, actual_hash),
            );
        }
    }

    /// An unlisted publisher or server is an error if it competes with a listed one. Any other
    /// addition to a listed node is a note. Call it after every owner is added.
    pub fn report_additions(&mut self) {
        for (owner, is_listed, section_index, connections) in
            std::mem::take(&mut self.unlisted_connections)
        {
            let (_, resource_kind, role) = SECTIONS[section_index];
            let kind = if resource_kind.has_servers() { NEW_SERVER } else { NEW_PUBLISHER };
            let (mut competing_names, mut other_names) = (Vec::new(), Vec::new());
            for connection in connections {
                let is_competing = role == Role::Provider
                    && self.listed_connections.contains_key(&(section_index, &*connection.name))
                    && (resource_kind.has_servers() || !is_aggregating_topic(connection))
                    && !self.ignore_list.has_finding(&NormalizedFinding::from_parts(
                        kind,
                        &connection.name,
                        vec![owner.name.clone()],
                    ));
                if is_competing {
                    competing_names.push(&connection.name);
                } else if is_listed && !self.ignore_list.has_name(&connection.name) {
                    other_names.push(&connection.name);
                }
            }
            competing_names.dedup();
            other_names.dedup();
            if !competing_names.is_empty() {
                let role_name = resource_kind.get_role_name(role);
                let message = format!(
                    "{} is a new {role_name} on {}",
                    owner.name,
                    join_names(&competing_names)
                );
                self.add_difference(
                    owner,
                    Difference::new(Level::Error, kind, message).with_names(&competing_names),
                );
            }
            if !other_names.is_empty() {
                let message = format!(
                    "{} {}",
                    format_subject(owner, "also ", section_index),
                    join_names(&other_names)
                );
                self.add_difference(
                    owner,
                    Difference::new(Level::Note, "new_endpoint", message).with_names(&other_names),
                );
            }
        }
    }
}
