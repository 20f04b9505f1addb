//! A graph at one point in time, live or from a file.

use crate::completeness::{MissingData, collect_participant_status, describe_missing_data};
use crate::reader::{self, Document};
use crate::{Gid, Graph, near_miss};
use anyhow::{Context, Result, bail, ensure};
use rmw_dds_common_rs::inspect::{collect_resources, is_plain_dds_participant, is_selected};
use rmw_dds_common_rs::names::Channel;
use rmw_dds_common_rs::text::escape_text;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// A graph of 10,000 nodes with 25 endpoints each takes about 150 MB.
const MAX_SNAPSHOT_BYTES: u64 = 1 << 30;

/// The name prefix of the tool's own node.
pub(crate) const TOOL_NODE_PREFIX: &str = "_ros_graph_";

/// Selects the nodes of an observation. The nodes of `ros_graph` itself are always excluded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeFilter {
    /// All other nodes.
    All,
    /// Excludes hidden nodes, whose names start with an underscore, such as those of `ros2 topic`.
    Visible,
}

/// A graph, and metadata on how it was observed.
pub struct Observation {
    /// The graph.
    pub graph: Graph,
    /// The RFC 3339 timestamp, if known.
    pub time: Option<String>,
    /// The participant that discovered the graph, if it is live.
    pub(crate) observer: Option<Gid>,
    /// The file or the domain, as a phrase that follows "no node is seen".
    pub(crate) location: String,
    /// The data that is known to be missing, unless a finding reports it.
    pub(crate) incomplete_reason: Option<String>,
}

/// Calls `parse` with the content and the printable name of the file `path`, or of standard input if
/// `path` is `-`.
pub(crate) fn read_input<T>(
    path: &Path,
    parse: impl FnOnce(&[u8], &str) -> Result<T>,
) -> Result<T> {
    let (name, input): (_, io::Result<Box<dyn Read>>) = match path.as_os_str().as_bytes() {
        b"-" => ("standard input".into(), Ok(Box::new(io::stdin()))),
        name => (escape_text(name), File::open(path).map(|file| Box::new(file) as _)),
    };
    let parse_input = || {
        let mut bytes = Vec::new();
        input?.take(MAX_SNAPSHOT_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_SNAPSHOT_BYTES, "the input is over the limit of 1 GiB");
        parse(&bytes, &name)
    };
    parse_input().with_context(|| format!("cannot read {name}"))
}

impl Observation {
    pub(crate) fn from_document(mut document: Document<'_>, filter: NodeFilter) -> Result<Self> {
        let prefix = if filter == NodeFilter::Visible { "_" } else { TOOL_NODE_PREFIX };
        reader::remove_nodes(&mut document, prefix);
        let (time, location) = (document.time.take(), "in the snapshot".to_owned());
        let graph = reader::build_graph(document)?;
        Ok(Self { graph, time, observer: None, location, incomplete_reason: None })
    }

    /// Parses a snapshot in UTF-8, or in UTF-16 with a byte order mark, which PowerShell writes.
    pub fn parse(bytes: &[u8], filter: NodeFilter) -> Result<Self> {
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        ensure!(!is_malformed, "the input is not valid {}", encoding.name());
        let observation = Self::from_document(reader::parse_document(&text)?, filter)?;
        let incomplete_reason = (collect_participant_status(&observation.graph).iter())
            .find(|(_, status)| status.missing_data == Some(MissingData::Endpoint))
            .map(|(gid, status)| describe_missing_data(&observation.graph, gid, status))
            .map(|description| format!("the snapshot was saved while {description}"));
        Ok(Self { incomplete_reason, ..observation })
    }

    /// Reads the file `path`, or standard input if `path` is `-`.
    pub(crate) fn load(path: &Path, filter: NodeFilter) -> Result<Self> {
        read_input(path, |bytes, name| {
            Ok(Self { location: format!("in {name}"), ..Self::parse(bytes, filter)? })
        })
    }

    /// Iterates over the fully qualified node names.
    pub(crate) fn iter_node_names(&self) -> impl Iterator<Item = Vec<u8>> {
        let nodes = self.graph.participants.iter().flat_map(|participant| &participant.nodes);
        nodes.map(|node| node.view().name.to_qualified_name())
    }

    pub(crate) fn count_nodes(&self) -> usize {
        self.graph.participants.iter().map(|participant| participant.nodes.len()).sum()
    }

    pub(crate) fn require_complete_graph(&self) -> Result<()> {
        match &self.incomplete_reason {
            Some(reason) => bail!("the graph is incomplete: {reason}"),
            None => Ok(()),
        }
    }

    /// A plain DDS application on ROS topics counts as a node: it shows that discovery works.
    pub(crate) fn require_nodes(&self) -> Result<()> {
        let ros_topics =
            self.graph.topics().filter(|topic| Channel::parse_topic(topic.name).is_some());
        let mut participants =
            ros_topics.flat_map(|topic| topic.endpoints()).map(|endpoint| &endpoint.participant);
        ensure!(
            self.count_nodes() > 0
                || participants.any(|gid| is_plain_dds_participant(&self.graph, gid)),
            "no node is seen {}",
            self.location
        );
        Ok(())
    }

    /// Fails if the graph is incomplete or empty, because no verdict on it would be reliable.
    pub(crate) fn require_usable_graph(&self) -> Result<()> {
        self.require_complete_graph().and_then(|()| self.require_nodes())
    }

    /// Returns the name of the node or resource that `name` refers to. The leading slash is
    /// optional, and a topic or service of an action resolves to that action. A namespace
    /// resolves to its name and a slash.
    pub(crate) fn resolve_name(&self, name: &str) -> Result<Vec<u8>> {
        let resources = collect_resources(&self.graph);
        let resource_names = resources.iter().map(|resource| resource.name.to_vec());
        let known_names: Vec<_> = self.iter_node_names().chain(resource_names).collect();
        let absolute_name = format!("/{}", name.trim_start_matches('/'));
        for name in [name, &absolute_name].map(str::as_bytes) {
            if known_names.iter().any(|known_name| known_name == name) {
                return Ok(name.to_vec());
            }
            for resource in &resources {
                if resource.topics.iter().any(|topic| topic.ros_name == name) {
                    return Ok(resource.name.to_vec());
                }
            }
        }
        let namespace = format!("{}/", absolute_name.trim_end_matches('/')).into_bytes();
        if known_names.iter().any(|known_name| is_selected(&namespace, known_name)) {
            return Ok(namespace);
        }
        self.require_complete_graph()?;
        if known_names.is_empty() {
            self.require_nodes()?;
        }
        let candidates = known_names.iter().map(|name| (&name[..], name));
        let hint = near_miss::find_closest(absolute_name.as_bytes(), candidates)
            .map(|closest_name| format!("; did you mean {}?", escape_text(closest_name)))
            .unwrap_or_default();
        bail!("no node, topic, service or action is named {}{hint}", escape_text(name.as_bytes()))
    }
}
