//! Exports a graph in Graphviz's DOT language. docs/graph-tools.md describes the drawing.

use super::{Finding, GraphResource, Problem, ResourceKind, Role};
use super::{collect_resources, diagnose_graph, format_owner_name, is_selected};
use crate::gid::{Gid, GidDisplay};
use crate::graph::{EndpointRecord, Owner, Snapshot};
use crate::text::escape_and_truncate;
use std::collections::{BTreeMap, BTreeSet};

/// Without `newrank`, Graphviz fails on some graphs that have clusters.
const PREAMBLE: &str = "digraph ros {
  ranksep=0.3; nodesep=0.3; newrank=true; fontname=\"Helvetica-Bold\";
  node [fontname=\"Helvetica\", style=filled, color=\"#57606a\", fillcolor=\"#ddf4ff\"];
  node [margin=\"0.06,0.04\", width=0.4, height=0.32];
  edge [fontname=\"Helvetica\", fontsize=12, color=\"#57606a\", arrowsize=0.7];
";
const CLUSTER_STYLE: &str = "style=\"filled,rounded\"; color=\"#d0d7de\"; fillcolor=\"#f6f8fa\";";

/// The name prefixes of hidden nodes, and of nodes that libraries create automatically.
const INTERNAL_NODE_PREFIXES: [&[u8]; 3] = [b"_", b"launch_ros_", b"transform_listener_impl_"];

/// Longer names are truncated. Graphviz rejects a string of 16 KiB.
const MAX_LABEL_BYTES: usize = 512;

/// Selects the content of the drawing.
#[derive(Clone, Copy, Debug, Default)]
pub struct DotOptions<'a> {
    /// Restricts the drawing to the names that it [selects](is_selected), and their neighbors.
    pub focus: Option<&'a [u8]>,
    /// Includes infrastructure, and resources that have no consumer.
    pub include_all: bool,
}

/// Escapes `name` for a quoted label, in which Graphviz interprets backslashes and HTML entities.
fn escape_label(name: &[u8]) -> String {
    let text = escape_and_truncate(name, MAX_LABEL_BYTES);
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// Returns the attributes that highlight the most severe of `findings`, if there are any.
fn get_highlight<'a>(findings: impl Iterator<Item = &'a Finding>) -> Option<&'static str> {
    Some(match findings.map(|finding| finding.problem.is_error()).max()? {
        true => "color=\"#cf222e\", fontcolor=\"#cf222e\", penwidth=2",
        false => "color=\"#bf8700\", fontcolor=\"#7d4e00\", penwidth=2",
    })
}

/// Returns the line that `finding` adds to a resource's label, or `None` if it is not drawn.
fn format_caption(finding: &Finding) -> Option<String> {
    Some(match finding.problem {
        Problem::IncompatibleQos => format!("incompatible {}", finding.policy?.name()),
        Problem::TypeMismatch => "incompatible type".into(),
        Problem::TypeHashMismatch => "type hashes differ".into(),
        Problem::KeyMismatch => "incompatible key".into(),
        Problem::DuplicateServer => "several servers".into(),
        Problem::UnclaimedEndpoint => return None,
        problem if problem.is_note() => return None,
        problem => problem.name().replace('_', " "),
    })
}

/// The owner of an endpoint.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Vertex<const N: usize> {
    Node(usize, usize),
    Participant(Gid<N>),
}

impl<const N: usize> Vertex<N> {
    fn from_endpoint(endpoint: &EndpointRecord<N>) -> Self {
        match endpoint.owner {
            Owner::Node(participant_index, node_index) => Self::Node(participant_index, node_index),
            Owner::Unclaimed | Owner::NonRos => Self::Participant(endpoint.participant),
        }
    }

    fn to_id(self) -> String {
        match self {
            Self::Node(participant_index, node_index) => {
                format!("n{participant_index}_{node_index}")
            }
            Self::Participant(gid) => format!("p{}", GidDisplay(&gid)).replace('.', "_"),
        }
    }
}

/// The providers or the consumers of a resource, each with the highlight of its edge.
type EdgeMap<const N: usize> = BTreeMap<Vertex<N>, Option<&'static str>>;

struct DotBuilder<'a, const N: usize> {
    snapshot: &'a Snapshot<N>,
    options: DotOptions<'a>,
    /// The statements that declare shapes, by namespace. The key of the root namespace is empty.
    shape_statements: BTreeMap<&'a [u8], Vec<String>>,
    edges: Vec<String>,
    connected_vertices: BTreeSet<Vertex<N>>,
}

/// Draws nodes as ellipses grouped by namespace, connected by topics, services and actions.
pub fn to_dot<const N: usize>(snapshot: &Snapshot<N>, options: DotOptions<'_>) -> Vec<u8> {
    let findings = diagnose_graph(snapshot);
    let mut findings_by_resource = BTreeMap::<_, Vec<_>>::new();
    for finding in findings.iter().filter(|finding| format_caption(finding).is_some()) {
        findings_by_resource.entry((finding.kind, &finding.topic[..])).or_default().push(finding);
    }
    let (shape_statements, edges, connected_vertices) = Default::default();
    let mut builder = DotBuilder { snapshot, options, shape_statements, edges, connected_vertices };
    for (index, resource) in collect_resources(snapshot).iter().enumerate() {
        let findings = findings_by_resource.remove(&(Some(resource.kind), resource.name));
        builder.add_resource(index, resource, &findings.unwrap_or_default());
    }
    builder.add_nodes();
    builder.into_text().into_bytes()
}

impl<'a, const N: usize> DotBuilder<'a, N> {
    fn get_namespace(&self, vertex: Vertex<N>) -> &'a [u8] {
        let Vertex::Node(participant_index, node_index) = vertex else { return b"" };
        let namespace = &self.snapshot.participants[participant_index].nodes[node_index].namespace;
        namespace.strip_suffix(b"/").unwrap_or(namespace)
    }

    /// Returns the edges to draw for `resource`, indexed by role.
    fn select_edges(
        &self,
        resource: &GraphResource<'_, N>,
        findings: &[&Finding],
    ) -> [EdgeMap<N>; 2] {
        let DotOptions { focus, include_all } = self.options;
        let is_focused_resource = focus == Some(resource.name);
        let mut endpoints = Role::ALL.map(|role| Vec::from_iter(resource.get_endpoints(role)));
        endpoints[Role::Consumer as usize].extend(resource.collect_subscribers());
        let is_hidden = !include_all
            && !is_focused_resource
            && (resource.is_infrastructure() || endpoints[Role::Consumer as usize].is_empty());
        if is_hidden && findings.is_empty() {
            return Default::default();
        }
        let is_in_focus = |endpoint| {
            focus
                .is_none_or(|focus| is_selected(focus, &format_owner_name(self.snapshot, endpoint)))
        };
        Role::ALL.map(|role| {
            let is_adjacent = focus.is_some_and(|focus| is_selected(focus, resource.name))
                || endpoints[role.to_opposite() as usize].iter().copied().any(is_in_focus);
            let create_edge = |endpoint| {
                let name = format_owner_name(self.snapshot, endpoint);
                let highlight = get_highlight(findings.iter().copied().filter(|finding| {
                    finding.affected_nodes[role as usize].binary_search(&name).is_ok()
                }));
                ((is_adjacent || is_in_focus(endpoint)) && (!is_hidden || highlight.is_some()))
                    .then_some((Vertex::from_endpoint(endpoint), highlight))
            };
            endpoints[role as usize].iter().copied().filter_map(create_edge).collect()
        })
    }

    fn add_resource(&mut self, index: usize, resource: &GraphResource<N>, findings: &[&Finding]) {
        let [providers, consumers] = self.select_edges(resource, findings);
        let vertices: Vec<_> = providers.keys().chain(consumers.keys()).copied().collect();
        let Some(&first_vertex) = vertices.first() else { return };
        self.connected_vertices.extend(&vertices);

        // If all its nodes are in one namespace, it is drawn there, with a relative name.
        let mut namespace = self.get_namespace(first_vertex);
        if vertices.iter().any(|&vertex| self.get_namespace(vertex) != namespace) {
            namespace = b"";
        }
        let name = match resource.name.strip_prefix(namespace) {
            Some([b'/', relative_name @ ..]) if !namespace.is_empty() => relative_name,
            _ => resource.name,
        };
        let captions: BTreeSet<_> = findings.iter().copied().filter_map(format_caption).collect();
        let lines: Vec<_> = [escape_label(name)].into_iter().chain(captions).collect();
        let mut attributes = format!("label=\"{}\"", lines.join("\\n"));
        if let Some(highlight) = get_highlight(findings.iter().copied()) {
            attributes += &format!(", {highlight}");
        }

        let has_servers = resource.kind.has_servers();
        let is_one_to_one = Role::ALL.iter().all(|&role| resource.get_endpoints(role).len() == 1);
        if let (false, true, [source, target]) = (has_servers, is_one_to_one, &vertices[..]) {
            return self.edges.push(format!(
                "{} -> {} [{attributes}];",
                source.to_id(),
                target.to_id()
            ));
        }

        let shape = match resource.kind {
            ResourceKind::Topic | ResourceKind::Dds => "shape=box",
            ResourceKind::Service => "shape=box, style=\"filled,rounded\"",
            ResourceKind::Action => "shape=box, style=\"filled,rounded\", peripheries=2",
        };
        let statement = format!("t{index} [{shape}, fillcolor=white, {attributes}];");
        self.shape_statements.entry(namespace).or_default().push(statement);

        // Edges have the direction of messages and requests.
        let subscribers = resource.collect_subscribers().into_iter().map(Vertex::from_endpoint);
        let subscribers = BTreeSet::from_iter(subscribers);
        for (edges, is_source) in [(providers, !has_servers), (consumers, has_servers)] {
            for (vertex, highlight) in edges {
                let edge = match is_source && !subscribers.contains(&vertex) {
                    true => format!("{} -> t{index}", vertex.to_id()),
                    false => format!("t{index} -> {}", vertex.to_id()),
                };
                let style = highlight.map(|attributes| format!(" [{attributes}]"));
                self.edges.push(format!("{edge}{};", style.unwrap_or_default()));
            }
        }
    }

    fn add_nodes(&mut self) {
        let DotOptions { focus, include_all } = self.options;
        for (participant_index, participant) in self.snapshot.participants.iter().enumerate() {
            for (node_index, node) in participant.nodes.iter().enumerate() {
                let vertex = Vertex::Node(participant_index, node_index);
                let qualified_name = node.view().name.to_qualified_name();
                let is_internal =
                    INTERNAL_NODE_PREFIXES.iter().any(|prefix| node.name.starts_with(prefix));
                let is_in_focus = focus.is_none_or(|focus| is_selected(focus, &qualified_name));
                if is_in_focus && (include_all || !is_internal || focus == Some(&qualified_name))
                    || self.connected_vertices.contains(&vertex)
                {
                    let namespace = self.get_namespace(vertex);
                    let name = if namespace.is_empty() { &qualified_name } else { &node.name };
                    let (id, label) = (vertex.to_id(), escape_label(name));
                    let statement = format!("{id} [label=\"{label}\"];");
                    self.shape_statements.entry(namespace).or_default().push(statement);
                }
            }
        }
        for vertex in &self.connected_vertices {
            if let Vertex::Participant(gid) = vertex {
                let (id, gid) = (vertex.to_id(), GidDisplay(gid));
                let statement = format!("{id} [label=\"participant\\n{gid}\", style=dashed];");
                self.shape_statements.entry(b"").or_default().push(statement);
            }
        }
    }

    fn into_text(self) -> String {
        // With infrastructure, each node has many services, which are too wide for one row.
        let mut lines = Vec::from_iter(self.options.include_all.then(|| "rankdir=LR;".to_owned()));
        for (index, (namespace, shape_statements)) in self.shape_statements.into_iter().enumerate()
        {
            if namespace.is_empty() {
                lines.extend(shape_statements);
                continue;
            }
            lines.push(format!("subgraph cluster_{index} {{"));
            lines.push(format!("  label=\"{}\"; {CLUSTER_STYLE}", escape_label(namespace)));
            lines.extend(shape_statements.iter().map(|shape| format!("  {shape}")));
            lines.push("}".to_owned());
        }
        let body = lines.iter().chain(&self.edges).flat_map(|line| ["  ", line, "\n"]);
        [PREAMBLE].into_iter().chain(body).chain(["}\n"]).collect()
    }
}
