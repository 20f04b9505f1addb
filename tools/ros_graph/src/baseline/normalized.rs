//! A graph in the terms of a baseline: nodes and their connections, with no endpoint GIDs.

use super::{PARTICIPANT_ENTRY_NAME, Properties, SECTIONS};
use crate::{Endpoint, GID_SIZE, Gid, Graph, GraphResource};
use rmw_dds_common_rs::graph::{EndpointAttributes, EndpointKind, Owner};
use rmw_dds_common_rs::inspect::{self, ResourceKind, ResourceTopic, Role};
use rmw_dds_common_rs::names::{self, Channel};
use rmw_dds_common_rs::qos::History;
use rmw_dds_common_rs::text::escape_text;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::time::Duration;

/// The packages of the endpoints that client libraries create for every node or lifecycle node.
const STANDARD_TYPE_PACKAGES: [&str; 3] =
    ["rcl_interfaces/", "type_description_interfaces/", "lifecycle_msgs/"];

/// Printable text for `name`, in which `*` and `$` are escaped too. Distinct names stay distinct.
pub fn escape_name(name: &[u8]) -> String {
    escape_text(name).replace('*', "\\x2a").replace('$', "\\x24")
}

/// The canonical spelling of a duration policy. Zero means that there is no limit.
pub fn format_duration(duration: Duration) -> String {
    match duration.is_zero() {
        true => "none".to_owned(),
        false => humantime::format_duration(duration).to_string(),
    }
}

/// One publisher, subscription, server or client.
pub struct Connection<'a> {
    pub name: String,
    pub properties: Rc<Properties>,
    /// Whether the client library created it, as it does for every node.
    pub is_standard: bool,
    /// One endpoint for a topic, two for a service and eight for an action.
    endpoints: Vec<&'a Endpoint>,
}

impl Connection<'_> {
    pub fn get_type(&self) -> &str {
        self.properties[0].as_deref().unwrap_or_default()
    }

    /// The name and the hash of each of its message types whose hash is known.
    pub fn iter_type_hashes(&self, graph: &Graph) -> impl Iterator<Item = (String, String)> {
        self.endpoints.iter().filter_map(|endpoint| {
            let hash = graph.attributes(endpoint).type_hash.to_text()?;
            Some((
                escape_text(&names::demangle_type(graph.type_name(endpoint))),
                escape_text(&hash),
            ))
        })
    }
}

/// A node, or the endpoints of one participant that no node claims.
#[derive(Default)]
pub struct EndpointOwner<'a> {
    /// The name by which findings refer to it.
    pub name: String,
    pub is_node: bool,
    pub is_hidden: bool,
    pub participant: Gid,
    pub enclave: String,
    pub sections: [Vec<Connection<'a>>; SECTIONS.len()],
}

impl EndpointOwner<'_> {
    /// The name that a baseline's entries are matched with.
    pub fn get_entry_name(&self) -> &str {
        if self.is_node { &self.name } else { PARTICIPANT_ENTRY_NAME }
    }
}

pub fn get_section_index(kind: ResourceKind, role: Role) -> usize {
    let index = SECTIONS.iter().position(|section| (section.1, section.2) == (kind, role));
    index.expect("SECTIONS has every kind and role")
}

fn format_properties(
    type_name: &[u8],
    kind: EndpointKind,
    attributes: &EndpointAttributes,
) -> Properties {
    let qos = &attributes.qos;
    let format_policy_value =
        |name: &str| (!["unknown", "system_default"].contains(&name)).then(|| name.to_owned());
    let [deadline, lifespan, lease] = [qos.deadline, qos.lifespan, qos.lease]
        .map(|duration| Some(format_duration(Duration::from_nanos(duration.as_nanos()))));
    [
        Some(escape_text(type_name)),
        format_policy_value(qos.reliability.name()),
        format_policy_value(qos.durability.name()),
        format_policy_value(qos.history.name()),
        (qos.history == History::KEEP_LAST).then(|| qos.depth.to_string()),
        format_policy_value(qos.liveliness.name()),
        deadline,
        // A DDS reader has no lifespan, and vendors differ in what they report for it.
        lifespan.filter(|_| kind == EndpointKind::Writer),
        lease,
    ]
}

struct Normalizer<'a> {
    graph: &'a Graph,
    owners: Vec<EndpointOwner<'a>>,
    /// For each participant of the graph, the index in `owners` of its first node.
    first_node_indexes: Vec<usize>,
    unclaimed_owner_indexes: HashMap<Gid, usize>,
    interned_properties: HashMap<(Vec<u8>, EndpointKind, &'a EndpointAttributes), Rc<Properties>>,
}

impl<'a> Normalizer<'a> {
    fn get_owner_index(&mut self, endpoint: &Endpoint) -> usize {
        if let Owner::Node(participant, node) = endpoint.owner {
            return self.first_node_indexes[participant] + node;
        }
        let (participant, participants) = (endpoint.participant, &self.graph.participants);
        *self.unclaimed_owner_indexes.entry(participant).or_insert_with(|| {
            let index = participants.binary_search_by_key(&participant, |record| record.gid);
            let nodes = index.map_or(&[][..], |index| &participants[index].nodes);
            self.owners.push(EndpointOwner {
                name: escape_name(&inspect::format_participant_name(&participant)),
                is_hidden: !nodes.is_empty()
                    && nodes.iter().all(|node| node.name.starts_with(b"_")),
                participant,
                ..EndpointOwner::default()
            });
            self.owners.len() - 1
        })
    }

    fn intern_properties(&mut self, type_name: Vec<u8>, endpoint: &Endpoint) -> Rc<Properties> {
        let key = (type_name, endpoint.kind, self.graph.attributes(endpoint));
        let entry = self.interned_properties.entry(key);
        Rc::clone(entry.or_insert_with_key(|(type_name, kind, attributes)| {
            Rc::new(format_properties(type_name, *kind, attributes))
        }))
    }

    /// Adds a connection of `resource` that consists of `endpoints`. If they are too few for its
    /// kind, such as a subscription to an action's status alone, each is a connection of its own.
    fn add_connection(
        &mut self,
        owner_index: usize,
        resource: &GraphResource<'_>,
        role: Role,
        endpoints: &[(&ResourceTopic<'_, GID_SIZE>, &'a Endpoint)],
    ) {
        let is_complete = match resource.kind {
            ResourceKind::Topic | ResourceKind::Dds => true,
            ResourceKind::Service => endpoints.len() == 2,
            ResourceKind::Action => endpoints.len() == 8,
        };
        for chunk in endpoints.chunks(if is_complete { endpoints.len() } else { 1 }) {
            let (topic, endpoint) = chunk[0];
            let dds_type = self.graph.type_name(endpoint);
            let (kind, name, type_name) = match topic.channel {
                _ if is_complete => {
                    (resource.kind, resource.name, topic.get_resource_type(dds_type))
                }
                Some(Channel::Topic) => {
                    (ResourceKind::Topic, topic.ros_name, names::demangle_type(dds_type))
                }
                _ => (ResourceKind::Dds, topic.dds_topic.name, names::demangle_type(dds_type)),
            };
            let is_standard = resource.is_infrastructure()
                && (role == Role::Provider || resource.name == b"/parameter_events")
                && STANDARD_TYPE_PACKAGES.iter().any(|name| type_name.starts_with(name.as_bytes()));
            let role = match endpoint.kind {
                _ if is_complete => role,
                EndpointKind::Writer => Role::Provider,
                EndpointKind::Reader => Role::Consumer,
            };
            let connection = Connection {
                name: escape_name(name),
                properties: self.intern_properties(type_name, endpoint),
                is_standard,
                endpoints: chunk.iter().map(|&(_, endpoint)| endpoint).collect(),
            };
            self.owners[owner_index].sections[get_section_index(kind, role)].push(connection);
        }
    }

    /// An owner's n-th endpoints on the DDS topics of `resource` form its n-th connection.
    fn add_resource(&mut self, resource: &GraphResource<'a>, role: Role) {
        let mut connections = BTreeMap::<_, Vec<_>>::new();
        for topic in &resource.topics {
            let mut endpoints: Vec<_> = (topic.get_endpoints(role).iter())
                .map(|endpoint| (self.get_owner_index(endpoint), endpoint))
                .collect();
            endpoints.sort_by_key(|&(owner_index, _)| owner_index);
            for group in endpoints.chunk_by(|left, right| left.0 == right.0) {
                for (ordinal, &(owner_index, endpoint)) in group.iter().enumerate() {
                    connections.entry((owner_index, ordinal)).or_default().push((topic, endpoint));
                }
            }
        }
        for ((owner_index, _), endpoints) in connections {
            self.add_connection(owner_index, resource, role, &endpoints);
        }
    }
}

/// The nodes of `graph` by participant, and then the owners of its unclaimed endpoints.
pub fn normalize_graph(graph: &Graph) -> Vec<EndpointOwner<'_>> {
    let (mut owners, mut first_node_indexes) = (Vec::new(), Vec::new());
    for participant in &graph.participants {
        first_node_indexes.push(owners.len());
        owners.extend(participant.nodes.iter().map(|node| EndpointOwner {
            name: escape_name(&node.view().name.to_qualified_name()),
            is_node: true,
            is_hidden: node.name.starts_with(b"_"),
            participant: participant.gid,
            enclave: escape_name(&participant.enclave),
            sections: Default::default(),
        }));
    }
    let (unclaimed_owner_indexes, interned_properties) = Default::default();
    let mut normalizer = Normalizer {
        graph,
        owners,
        first_node_indexes,
        unclaimed_owner_indexes,
        interned_properties,
    };
    for resource in inspect::collect_resources(graph) {
        if !resource.is_discovery() {
            Role::ALL.into_iter().for_each(|role| normalizer.add_resource(&resource, role));
        }
    }
    // rclpy does not destroy a node's get_type_description service, which becomes unclaimed.
    normalizer.owners.retain(|owner| {
        owner.is_node || owner.sections.iter().flatten().any(|connection| !connection.is_standard)
    });
    normalizer.owners
}
