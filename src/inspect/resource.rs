//! Groups DDS topics into ROS topics, services and actions.

use crate::graph::{EndpointRecord, Owner, Snapshot, TopicView};
use crate::names::{self, Channel, DISCOVERY_TOPIC};
use std::collections::BTreeSet;

/// The name suffix and the type suffix of each topic and service of an action.
const ACTION_SUFFIXES: [(&[u8], &[u8]); 5] = [
    (b"/_action/send_goal", b"_SendGoal"),
    (b"/_action/get_result", b"_GetResult"),
    (b"/_action/feedback", b"_FeedbackMessage"),
    (b"/_action/cancel_goal", b""),
    (b"/_action/status", b""),
];

/// The topics that client libraries, tf2 and lifecycle managers create automatically.
const INFRASTRUCTURE_TOPICS: [&[u8]; 6] =
    [b"/rosout", b"/parameter_events", b"/tf", b"/tf_static", b"/clock", b"/bond"];

/// The suffixes of the services and topics that they create under each node's name.
const INFRASTRUCTURE_SUFFIXES: [&[u8]; 15] = [
    b"/describe_parameters",
    b"/get_parameter_types",
    b"/get_parameters",
    b"/list_parameters",
    b"/set_parameters",
    b"/set_parameters_atomically",
    b"/get_type_description",
    b"/get_logger_levels",
    b"/set_logger_levels",
    b"/change_state",
    b"/get_available_states",
    b"/get_available_transitions",
    b"/get_state",
    b"/get_transition_graph",
    b"/transition_event",
];

/// The communication pattern of a resource. A topic and a service may have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum ResourceKind {
    Topic,
    Service,
    Action,
    /// A DDS topic without a ROS prefix.
    Dds,
}

impl ResourceKind {
    /// The identifier that reports use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Topic => "topic",
            Self::Service => "service",
            Self::Action => "action",
            Self::Dds => "dds",
        }
    }

    /// Whether it has servers and clients, rather than publishers and subscriptions.
    pub fn has_servers(self) -> bool {
        matches!(self, Self::Service | Self::Action)
    }

    /// Returns the ROS term for an entity with `role`.
    pub fn get_role_name(self, role: Role) -> &'static str {
        match (self.has_servers(), role) {
            (false, Role::Provider) => "publisher",
            (false, Role::Consumer) => "subscription",
            (true, Role::Provider) => "server",
            (true, Role::Consumer) => "client",
        }
    }
}

/// The role of an endpoint in a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// A publisher or a server.
    Provider,
    /// A subscription or a client.
    Consumer,
}

impl Role {
    /// Both roles. Arrays that are indexed by role have this order.
    pub const ALL: [Self; 2] = [Self::Provider, Self::Consumer];

    /// Returns the role of the peers.
    pub fn to_opposite(self) -> Self {
        Self::ALL[1 - self as usize]
    }
}

/// One DDS topic of a resource.
#[derive(Clone, Copy, Debug)]
pub struct ResourceTopic<'a, const N: usize> {
    /// The DDS name and the endpoints.
    pub dds_topic: TopicView<'a, N>,
    /// `None` for a topic without a ROS prefix.
    pub channel: Option<Channel>,
    /// The name of the ROS topic or service, or the DDS name if `channel` is `None`.
    pub ros_name: &'a [u8],
    /// The index in `ACTION_SUFFIXES`, if the topic belongs to an action.
    action_index: Option<usize>,
}

impl<'a, const N: usize> ResourceTopic<'a, N> {
    /// Parses the name of a DDS topic.
    pub fn new(dds_topic: TopicView<'a, N>) -> Self {
        let (channel, ros_name) = Channel::parse_topic(dds_topic.name).unzip();
        let action_index = ros_name.and_then(|name| {
            ACTION_SUFFIXES.iter().position(|(suffix, _)| has_proper_suffix(name, suffix))
        });
        Self { dds_topic, channel, ros_name: ros_name.unwrap_or(dds_topic.name), action_index }
    }

    /// Indexes `writers` and `readers` by role. A server reads requests and writes the rest.
    pub(super) fn order_by_role<T>(&self, writers: T, readers: T) -> [T; 2] {
        if self.channel == Some(Channel::Request) { [readers, writers] } else { [writers, readers] }
    }

    /// Returns the endpoints with `role`.
    pub fn get_endpoints(&self, role: Role) -> &'a [EndpointRecord<N>] {
        self.order_by_role(self.dds_topic.writers, self.dds_topic.readers)[role as usize]
    }

    /// Returns the type of the ROS topic or service, such as `pkg/action/Dock_SendGoal`.
    pub fn get_ros_type(&self, dds_type: &[u8]) -> Vec<u8> {
        match self.channel {
            Some(Channel::Request | Channel::Reply) => names::demangle_service_type(dds_type),
            Some(Channel::Topic) | None => names::demangle_type(dds_type),
        }
    }

    /// Returns the type of the resource, such as `pkg/action/Dock`.
    pub fn get_resource_type(&self, dds_type: &[u8]) -> Vec<u8> {
        let name = self.get_ros_type(dds_type);
        let suffix = self.action_index.map_or(&[][..], |index| ACTION_SUFFIXES[index].1);
        name.strip_suffix(suffix).unwrap_or(&name).to_vec()
    }

    /// Returns the sort key among the topics of a resource, which is the same in every graph.
    fn get_sort_key(&self) -> usize {
        2 * self.action_index.unwrap_or(0) + usize::from(self.channel == Some(Channel::Reply))
    }

    fn get_resource_key(&self) -> (&'a [u8], ResourceKind) {
        match (self.action_index, self.channel) {
            (Some(index), _) => {
                let name_length = self.ros_name.len() - ACTION_SUFFIXES[index].0.len();
                (&self.ros_name[..name_length], ResourceKind::Action)
            }
            (None, Some(Channel::Topic)) => (self.ros_name, ResourceKind::Topic),
            (None, Some(_)) => (self.ros_name, ResourceKind::Service),
            (None, None) => (self.ros_name, ResourceKind::Dds),
        }
    }

    /// Since Lyrical, Fast DDS's RMW creates internal endpoints on `<topic>/_buf_cpu` and
    /// `<topic>/_buf/<gid>`. No node claims them, and they need no peer.
    fn is_buffer_channel(&self) -> bool {
        let mut tokens = self.ros_name.rsplit(|&byte| byte == b'/');
        (tokens.next() == Some(b"_buf_cpu") || tokens.next() == Some(b"_buf"))
            && !self.dds_topic.endpoints().any(|endpoint| matches!(endpoint.owner, Owner::Node(..)))
    }
}

fn has_proper_suffix(name: &[u8], suffix: &[u8]) -> bool {
    name.len() > suffix.len() && name.ends_with(suffix)
}

/// A topic, a service or an action.
#[derive(Clone, Debug)]
pub struct GraphResource<'a, const N: usize> {
    /// The communication pattern.
    pub kind: ResourceKind,
    /// The ROS name, or the DDS name of a topic without a ROS prefix.
    pub name: &'a [u8],
    /// The DDS topics, in the same order in every graph. There is at least one.
    pub topics: Vec<ResourceTopic<'a, N>>,
}

impl<'a, const N: usize> GraphResource<'a, N> {
    /// Returns one endpoint for each publisher, subscription, server or client with `role`.
    pub fn get_endpoints(&self, role: Role) -> &'a [EndpointRecord<N>] {
        let topic = &self.topics[0];
        let has_only_subscribers = self.kind.has_servers() && topic.channel == Some(Channel::Topic);
        if has_only_subscribers && role == Role::Consumer { &[] } else { topic.get_endpoints(role) }
    }

    /// For an action, returns the readers of its feedback and status topics that are not clients.
    pub fn collect_subscribers(&self) -> Vec<&'a EndpointRecord<N>> {
        if self.kind != ResourceKind::Action {
            return Vec::new();
        }
        let get_owner = |endpoint: &EndpointRecord<N>| (endpoint.owner, endpoint.participant);
        let mut owners =
            BTreeSet::from_iter(self.get_endpoints(Role::Consumer).iter().map(get_owner));
        let topics = self.topics.iter().filter(|topic| topic.channel == Some(Channel::Topic));
        let readers = topics.flat_map(|topic| topic.dds_topic.readers);
        readers.filter(|reader| owners.insert(get_owner(reader))).collect()
    }

    /// Iterates over the endpoints of all its DDS topics.
    pub fn iter_endpoints(&self) -> impl Iterator<Item = &'a EndpointRecord<N>> {
        self.topics.iter().flat_map(|topic| topic.dds_topic.endpoints())
    }

    /// Returns the resource's type according to an endpoint from [`Self::get_endpoints`].
    pub fn get_type(&self, snapshot: &Snapshot<N>, endpoint: &EndpointRecord<N>) -> Vec<u8> {
        match self.topics[0].action_index {
            // The status topic and the cancel service have the same type in every action.
            Some(index) if ACTION_SUFFIXES[index].1.is_empty() => b"unknown".to_vec(),
            _ => self.topics[0].get_resource_type(snapshot.type_name(endpoint)),
        }
    }

    /// Returns the distinct types of the resource.
    pub fn collect_types(&self, snapshot: &Snapshot<N>) -> BTreeSet<Vec<u8>> {
        self.topics[0]
            .dds_topic
            .endpoints()
            .map(|endpoint| self.get_type(snapshot, endpoint))
            .collect()
    }

    /// Whether it is the announcement topic, whose endpoints belong to participants, not to nodes.
    pub fn is_discovery(&self) -> bool {
        self.kind == ResourceKind::Dds && self.name == DISCOVERY_TOPIC
    }

    /// Whether libraries create it automatically, so that it is not specific to an application.
    pub fn is_infrastructure(&self) -> bool {
        self.is_discovery()
            || (self.kind == ResourceKind::Topic && INFRASTRUCTURE_TOPICS.contains(&self.name))
            || INFRASTRUCTURE_SUFFIXES.iter().any(|suffix| has_proper_suffix(self.name, suffix))
    }
}

/// Returns the graph's resources, sorted by name and then by kind.
pub fn collect_resources<const N: usize>(snapshot: &Snapshot<N>) -> Vec<GraphResource<'_, N>> {
    let mut topics: Vec<_> = snapshot
        .topics()
        .map(ResourceTopic::new)
        .filter(|topic| !topic.is_buffer_channel())
        .collect();
    // A stable sort merges the sorted runs that a saved snapshot has for each DDS prefix.
    topics.sort_by_key(|topic| {
        (topic.get_resource_key(), topic.get_sort_key(), topic.dds_topic.name)
    });
    (topics.chunk_by(|left, right| left.get_resource_key() == right.get_resource_key()))
        .map(|topics| {
            let (name, kind) = topics[0].get_resource_key();
            GraphResource { kind, name, topics: topics.to_vec() }
        })
        .collect()
}
