//! Derives a baseline from the graph of a healthy robot.

use super::generated_names::GeneratedNames;
use super::ignore::IgnoreRule;
use super::normalized::{Connection, EndpointOwner, normalize_graph};
use super::{Baseline, Entry, Name, NodeConstraints, Properties, SECTIONS, Variables};
use super::{PARTICIPANT_ENTRY_NAME, ignore::NormalizedFinding};
use crate::Observation;
use crate::output::Level;
use rmw_dds_common_rs::inspect::{self, Problem, Role};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// The options of `ros_graph baseline`.
#[derive(Default)]
pub struct ConversionOptions<'a> {
    /// Whether to constrain every QoS policy that discovery reported.
    pub all_qos: bool,
    /// Each segment of a name that equals a variable's value becomes that variable.
    pub variables: &'a Variables,
}

struct Converter<'a> {
    all_qos: bool,
    /// The pattern or the variable that replaces a segment of a name.
    replacements: HashMap<&'a str, String>,
}

/// Sorts `items` into entries, and counts equal ones.
fn merge_entries<T: Ord>(items: impl Iterator<Item = (Name, T)>) -> Vec<Entry<T>> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let entries = counts.into_iter();
    entries
        .map(|((name, constraints), count)| Entry { name, constraints, count, is_optional: false })
        .collect()
}

impl Converter<'_> {
    fn convert_name(&self, name: &str) -> Name {
        if name.starts_with("participant ") {
            return PARTICIPANT_ENTRY_NAME.to_owned().into();
        }
        let segments = name.split('/');
        let segments =
            segments.map(|text| self.replacements.get(text).map_or(text, String::as_str));
        segments.collect::<Vec<_>>().join("/").into()
    }

    /// A subscription's QoS is omitted by default, because best-available QoS resolves by start
    /// order.
    fn select_properties(&self, connection: &Connection<'_>, is_publisher: bool) -> Properties {
        std::array::from_fn(|index| {
            let value = connection.properties[index].as_deref()?;
            let is_non_default = is_publisher && matches!(value, "best_effort" | "transient_local");
            (index == 0 || self.all_qos || is_non_default).then(|| value.to_owned())
        })
    }

    fn convert_owner(&self, owner: &EndpointOwner<'_>) -> (Name, NodeConstraints) {
        let sections = std::array::from_fn(|index| {
            let (_, kind, role) = SECTIONS[index];
            let is_publisher = role == Role::Provider && !kind.has_servers();
            let connections = owner.sections[index].iter();
            merge_entries(connections.filter(|connection| !connection.is_standard).map(
                |connection| {
                    (
                        self.convert_name(&connection.name),
                        self.select_properties(connection, is_publisher),
                    )
                },
            ))
        });
        let has_enclave = !matches!(owner.enclave.as_str(), "" | "/");
        let enclave = has_enclave.then(|| self.convert_name(&owner.enclave));
        (self.convert_name(&owner.name), NodeConstraints { enclave, sections })
    }

    fn collect_processes(&self, owners: &[EndpointOwner<'_>]) -> Vec<Vec<Name>> {
        let groups =
            owners.chunk_by(|left, right| right.is_node && left.participant == right.participant);
        let convert_group = |nodes: &[EndpointOwner<'_>]| {
            let mut names: Vec<_> =
                nodes.iter().map(|node| self.convert_name(&node.name)).collect();
            names.sort();
            names
        };
        let mut processes: Vec<_> =
            groups.filter(|nodes| nodes.len() > 1).map(convert_group).collect();
        processes.sort();
        processes
    }

    /// One rule for each finding. The rule for an error names its nodes, so that it does not accept
    /// the same error between other nodes of the topic.
    fn collect_ignore_rules(
        &self,
        observation: &Observation,
        owners: &[EndpointOwner<'_>],
    ) -> Vec<IgnoreRule> {
        let connections = owners.iter().flat_map(|owner| owner.sections.iter().flatten());
        let listed_names: HashSet<_> = connections
            .filter_map(|connection| (!connection.is_standard).then_some(connection.name.as_str()))
            .collect();
        let mut rules = BTreeMap::<_, BTreeSet<_>>::new();
        for core_finding in inspect::diagnose_graph(&observation.graph) {
            let finding = NormalizedFinding::new(&core_finding);
            let is_unlisted_endpoint = core_finding.problem == Problem::UnclaimedEndpoint
                && core_finding.kind.is_some()
                && !listed_names.contains(finding.subject.as_str());
            if finding.level != Level::Note && !is_unlisted_endpoint {
                let key = (finding.kind, self.convert_name(&finding.subject), finding.policy);
                let nodes = finding.nodes.iter().filter(|_| finding.level == Level::Error);
                rules.entry(key).or_default().extend(nodes.map(|node| self.convert_name(node)));
            }
        }
        let rules = rules.into_iter().map(|((kind, name, policy), nodes)| IgnoreRule {
            finding: Some(kind),
            name: Some(name),
            policy,
            nodes: nodes.into_iter().collect(),
        });
        rules.collect()
    }
}

impl Baseline {
    /// Converts `observation`, which must have no hidden nodes. Also returns the nodes whose names
    /// keep a number that may be a serial number.
    pub fn from_observation(
        observation: &Observation,
        options: &ConversionOptions<'_>,
    ) -> (Self, BTreeSet<String>) {
        let owners = normalize_graph(&observation.graph);
        let GeneratedNames { patterns: mut replacements, numbered_nodes } =
            GeneratedNames::new(&owners);
        let variables = options.variables.iter();
        replacements
            .extend(variables.map(|(name, value)| (value.as_str(), format!("${{{name}}}"))));
        let converter = Converter { all_qos: options.all_qos, replacements };

        let mut types = BTreeMap::<_, BTreeSet<_>>::new();
        let connections = owners.iter().flat_map(|owner| owner.sections.iter().flatten());
        for connection in connections.filter(|connection| !connection.is_standard) {
            for (type_name, hash) in connection.iter_type_hashes(&observation.graph) {
                types.entry(type_name).or_default().insert(hash);
            }
        }
        let baseline = Self {
            nodes: merge_entries(owners.iter().map(|owner| converter.convert_owner(owner))),
            processes: converter.collect_processes(&owners),
            types: types.into_iter().map(|(name, hashes)| (name, Vec::from_iter(hashes))).collect(),
            ignore: converter.collect_ignore_rules(observation, &owners),
        };
        (baseline, numbered_nodes)
    }
}
