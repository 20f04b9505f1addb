//! Reads the JSON snapshots of every release and distro.

use crate::{GID_SIZE, Gid, Graph};
use anyhow::{Result, anyhow, ensure};
use rmw_dds_common_rs::graph::NodeName;
use rmw_dds_common_rs::inspect::json_schema::{self, Node, Participant, VERSION};
use rmw_dds_common_rs::text::escape_text;
use serde_json::error::Category;
use std::collections::HashSet;

/// Bounds the memory of a parsed document. 1 GiB of `ros_graph json` output has under 12 million.
const MAX_JSON_CONTAINERS: usize = 1 << 24;
/// Bounds the memory of the commands. 1 GiB of `ros_graph json` output has about 100,000.
const MAX_NODES: usize = 1 << 20;
/// An error message quotes this many bytes from the start and from the end of the parser's message.
const EXCERPT_BYTES: usize = 120;

pub type Document<'a> = json_schema::Document<'a, GID_SIZE>;

fn check_version(version: Option<u64>) -> Result<()> {
    let version = version.unwrap_or_default();
    ensure!(
        version <= VERSION,
        "the snapshot has format version {version}, but this ros_graph reads only up to {VERSION}: use a \
         later ros_graph"
    );
    Ok(())
}

/// The parser's message quotes the invalid value, which can be of any size, and ends in its position.
fn format_parse_error(error: &serde_json::Error) -> String {
    let mut message = error.to_string();
    if message.len() > 2 * EXCERPT_BYTES {
        let start_index = message.ceil_char_boundary(EXCERPT_BYTES);
        let end_index = message.ceil_char_boundary(message.len() - EXCERPT_BYTES);
        message.replace_range(start_index..end_index, "...");
    }
    escape_text(message.as_bytes())
}

pub fn parse_document(text: &str) -> Result<Document<'_>> {
    #[derive(serde::Deserialize)]
    struct VersionHeader {
        version: Option<u64>,
    }
    ensure!(
        memchr::memchr2_iter(b'{', b'[', text.as_bytes()).count() <= MAX_JSON_CONTAINERS,
        "the input is over the limit of {MAX_JSON_CONTAINERS} JSON objects and arrays"
    );
    let error = match serde_json::from_str::<Document>(text) {
        Ok(document) => return check_version(document.version).map(|()| document.decode_names()),
        Err(error) => error,
    };
    // A later format version may differ in any other member.
    check_version(
        serde_json::from_str::<VersionHeader>(text).ok().and_then(|header| header.version),
    )?;
    let detail = format_parse_error(&error);
    Err(match error.classify() {
        Category::Eof if text.trim().is_empty() => anyhow!("the input is empty"),
        Category::Eof => anyhow!("the input is truncated ({detail})"),
        Category::Syntax | Category::Io => anyhow!("the input is not JSON ({detail})"),
        Category::Data => {
            anyhow!("the input is not a snapshot that `ros_graph json` wrote ({detail})")
        }
    })
}

/// Returns the participant that has a node named `node_name`.
pub fn find_participant(document: &Document<'_>, node_name: &str) -> Option<Gid> {
    let has_name = |node: &Node<GID_SIZE>| node.name.0 == node_name.as_bytes();
    let mut participants = document.participants.iter();
    Some(participants.find(|participant| participant.nodes.iter().any(has_name))?.gid.0)
}

/// Removes the nodes whose names start with `prefix`, their endpoints, and the participants that
/// have no other nodes.
pub fn remove_nodes(document: &mut Document<'_>, prefix: &str) {
    let (mut removed_nodes, mut removed_participants) = (HashSet::new(), HashSet::new());
    document.participants.retain_mut(|Participant { gid, nodes, .. }| {
        let mut has_removed_node = false;
        for node in nodes.extract_if(.., |node| node.name.0.starts_with(prefix.as_bytes())) {
            let name = NodeName { namespace: &node.namespace.0, name: &node.name.0 };
            removed_nodes.insert(name.to_qualified_name());
            has_removed_node = true;
        }
        let is_removed = has_removed_node && nodes.is_empty();
        removed_participants.extend(is_removed.then_some(gid.0));
        !is_removed
    });
    for topic in &mut document.topics {
        for endpoints in [&mut topic.readers, &mut topic.writers] {
            endpoints.retain(|endpoint| {
                !removed_participants.contains(&endpoint.participant.0)
                    && endpoint.node.as_ref().is_none_or(|node| !removed_nodes.contains(&*node.0))
            });
        }
    }
}

/// Validates `document` and converts it.
pub fn build_graph(document: Document<'_>) -> Result<Graph> {
    let node_count: usize =
        document.participants.iter().map(|participant| participant.nodes.len()).sum();
    ensure!(node_count <= MAX_NODES, "the input is over the limit of {MAX_NODES} nodes");
    Ok(document.into_snapshot()?)
}
