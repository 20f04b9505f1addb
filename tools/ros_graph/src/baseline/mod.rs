//! The expected graph of a robot, as a file that people edit. docs/baselines.md has the format.

mod convert;
mod generated_names;
pub mod ignore;
pub mod normalized;
mod parse;
pub mod pattern;
mod write;

pub use convert::ConversionOptions;
pub use generated_names::get_base_name;

use crate::{NodeFilter, Observation};
use anyhow::{Context, Result};
use ignore::IgnoreRule;
use rmw_dds_common_rs::inspect::{ResourceKind, Role};
use std::collections::BTreeMap;
use std::path::Path;

/// Incremented when a reader of the previous version would misread a baseline.
const FORMAT_VERSION: u64 = 1;

/// The entry name for the endpoints of a participant that no node claims.
pub const PARTICIPANT_ENTRY_NAME: &str = "participant";

/// The keys under which a node lists its endpoints. Arrays by section are in this order.
pub const SECTIONS: [(&str, ResourceKind, Role); 8] = [
    ("publishes", ResourceKind::Topic, Role::Provider),
    ("subscribes", ResourceKind::Topic, Role::Consumer),
    ("serves", ResourceKind::Service, Role::Provider),
    ("calls", ResourceKind::Service, Role::Consumer),
    ("serves_actions", ResourceKind::Action, Role::Provider),
    ("calls_actions", ResourceKind::Action, Role::Consumer),
    ("dds_writes", ResourceKind::Dds, Role::Provider),
    ("dds_reads", ResourceKind::Dds, Role::Consumer),
];

/// The keys of [`Properties`], in order.
pub const PROPERTY_KEYS: [&str; 9] = [
    "type",
    "reliability",
    "durability",
    "history",
    "depth",
    "liveliness",
    "deadline",
    "lifespan",
    "liveliness_lease_duration",
];

/// The type and the QoS policies of an endpoint, in canonical spelling. A value is `None` if the
/// baseline does not constrain it, or if discovery did not report it.
pub type Properties = [Option<String>; PROPERTY_KEYS.len()];

/// The values of `--set`, as name and value.
pub type Variables = [(String, String)];

/// A name in the form of [`normalized::escape_name`], in which `*` is a wildcard.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    pub text: String,
    /// Its line in the YAML file, until the variables are expanded. Zero afterwards.
    line: u64,
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self { text, line: 0 }
    }
}

/// Expects `count` nodes or endpoints that match `name` and `constraints`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry<T> {
    pub name: Name,
    pub constraints: T,
    pub count: usize,
    pub is_optional: bool,
}

/// The constraints of a node entry.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeConstraints {
    pub enclave: Option<Name>,
    pub sections: [Vec<Entry<Properties>>; SECTIONS.len()],
}

/// The expected graph.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    pub(crate) nodes: Vec<Entry<NodeConstraints>>,
    /// The nodes that share a process. It only groups the messages on missing nodes.
    pub(crate) processes: Vec<Vec<Name>>,
    /// The accepted hashes of each message type.
    pub(crate) types: BTreeMap<String, Vec<String>>,
    pub(crate) ignore: Vec<IgnoreRule>,
}

impl Baseline {
    /// Reads a YAML baseline or a JSON snapshot from `path`, or from standard input for `-`.
    pub(crate) fn load(path: &Path, variables: &Variables) -> Result<Self> {
        crate::observation::read_input(path, |bytes, _| Self::parse(bytes, variables))
    }

    /// Parses a YAML baseline and expands its variables, or converts a JSON snapshot.
    pub fn parse(bytes: &[u8], variables: &Variables) -> Result<Self> {
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        anyhow::ensure!(!is_malformed, "the input is not valid {}", encoding.name());
        // A baseline in JSON syntax starts with a brace too, but has no `generation`.
        if !(text.trim_start().starts_with('{') && text.contains("\"generation\"")) {
            return parse::parse_yaml(&text, variables);
        }
        let observation = Observation::parse(bytes, NodeFilter::Visible)?;
        observation.require_usable_graph().context("cannot use the snapshot as a baseline")?;
        Ok(Self::from_observation(&observation, &ConversionOptions::default()).0)
    }

    /// The number of nodes that the entries expect, optional ones included.
    pub(crate) fn count_nodes(&self) -> usize {
        let nodes = self.nodes.iter().filter(|entry| entry.name.text != PARTICIPANT_ENTRY_NAME);
        nodes.map(|entry| entry.count).sum()
    }
}
