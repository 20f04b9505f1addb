//! The result types of a diagnosis.

use super::ResourceKind;
use crate::qos::Policy;
use crate::text::escape_and_truncate;

/// The maximum number of items in each list of a message. [`Finding::nodes`] is not truncated.
const MAX_LIST_ITEMS: usize = 8;

/// The maximum length of each name in a list.
const MAX_NAME_BYTES: usize = 512;

/// Defines [`Problem`] with the name of each variant.
macro_rules! define_problems {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// The kind of a finding, in report order: errors first, then causes before their effects.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Problem {
            $($(#[$doc])* $variant,)*
        }

        impl Problem {
            /// Every kind, in report order.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The identifier that JSON reports use.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

define_problems! {
    /// A publisher does not offer the QoS that a subscription requests.
    IncompatibleQos = "incompatible_qos",
    /// A publisher and a subscription have different types.
    TypeMismatch = "type_mismatch",
    /// They have the same type name but different definitions.
    TypeHashMismatch = "type_hash_mismatch",
    /// The type of one is keyed, and the type of the other is not.
    KeyMismatch = "key_mismatch",
    /// A participant has endpoints on ROS topics, but its announcement was not received.
    NoAnnouncement = "no_announcement",
    /// A participant announces no nodes and sends no type hashes, as Humble appears to later distros.
    HumblePeer = "humble_peer",
    /// A publisher and a subscription may be incompatible in a policy whose value is unknown.
    UnknownQos = "unknown_qos",
    /// A subscription has no publisher.
    NoPublisher = "no_publisher",
    /// A client of a service or action has no server.
    NoServer = "no_server",
    /// Several nodes have the same fully qualified name.
    DuplicateNodeName = "duplicate_node_name",
    /// A service or action has several servers.
    DuplicateServer = "duplicate_server",
    /// Either the server or the client of a service or action uses Cyclone DDS, but not both.
    MixedVendors = "mixed_vendors",
    /// No node claims an endpoint that a ROS participant has on a ROS topic.
    UnclaimedEndpoint = "unclaimed_endpoint",
    /// A volatile subscription has only transient local publishers.
    MissesLatched = "misses_latched",
    /// A participant that is not a ROS participant has endpoints on ROS topics.
    PlainDdsParticipant = "plain_dds_participant",
}

impl Problem {
    /// Whether existing endpoints cannot exchange data safely. Other problems may be intentional.
    pub fn is_error(self) -> bool {
        self <= Self::KeyMismatch
    }

    /// Whether it is informational, because it is common in a healthy graph.
    pub fn is_note(self) -> bool {
        self >= Self::MissesLatched
    }
}

/// One problem in a graph.
///
/// Its lists contain fully qualified node names, sorted. An endpoint that no node claims is listed
/// as `participant <GID>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The kind of finding.
    pub problem: Problem,
    /// The kind of resource that `topic` names, or `None` for a finding on a node or participant.
    pub kind: Option<ResourceKind>,
    /// The name of the topic, service or action, or empty.
    pub topic: Vec<u8>,
    /// The policy, for incompatible or unknown QoS.
    pub policy: Option<Policy>,
    /// Every node that the message refers to.
    pub nodes: Vec<Vec<u8>>,
    /// The affected nodes, indexed by [`super::Role`]. For incompatible QoS, each node of one list
    /// conflicts with each node of the other.
    pub affected_nodes: [Vec<Vec<u8>>; 2],
    /// A single-line description, escaped for printing.
    pub message: String,
}

/// Joins the first `MAX_LIST_ITEMS` of `items`, and appends the number of omitted ones.
pub fn join_truncated(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let omitted_count = items.len().saturating_sub(MAX_LIST_ITEMS);
    let list = items.take(MAX_LIST_ITEMS).collect::<Vec<_>>().join(separator);
    if omitted_count == 0 { list } else { format!("{list} and {omitted_count} more") }
}

/// Returns the first few `names`, escaped, and the number of omitted ones.
pub fn format_name_list(names: &[impl AsRef<[u8]>]) -> String {
    join_truncated(
        names.iter().map(|name| escape_and_truncate(name.as_ref(), MAX_NAME_BYTES)),
        ", ",
    )
}
