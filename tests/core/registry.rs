//! Finding the graph of the context that created a node.

use crate::model::Call;
use crate::support::*;
use rmw_dds_common_rs::Error;
use rmw_dds_common_rs::graph::{Action, EditTarget, Graph, NodeName, Registry};
use std::sync::Arc;

/// Registers a graph that has one local node and one remote node.
fn register_graph(registry: &Registry<16>, local_node: &str, remote_node: &str) -> Arc<Graph<16>> {
    let graph = Arc::new(build_graph([
        Call::AddParticipant(make_gid(0), "/".into()),
        Call::Announce(make_gid(1), vec![make_node(remote_node, &[])]),
    ]));
    graph
        .edit_node(&make_gid(0), make_node_name(local_node), Action::Add, &EditTarget::Node)
        .unwrap();
    registry.add(&graph);
    graph
}

#[track_caller]
fn assert_unknown_node(registry: &Registry<16>, node: NodeName<'_>) {
    assert!(matches!(registry.find(node), Err(Error::UnknownNode(_))));
}

#[test]
fn lookup_matches_only_local_nodes() {
    let registry = Registry::new();
    let graphs = [("a", "b"), ("b", "a"), ("c", "remote")]
        .map(|names| register_graph(&registry, names.0, names.1));
    for (name, graph) in ["a", "b", "c"].into_iter().zip(&graphs) {
        assert!(Arc::ptr_eq(&registry.find(make_node_name(name)).unwrap(), graph));
    }
    assert_unknown_node(&registry, make_node_name("remote"));
    assert_unknown_node(&registry, NodeName { namespace: b"/other", name: b"a" });
}

#[test]
fn a_name_in_two_contexts_is_ambiguous_until_one_is_unregistered() {
    let registry = Registry::new();
    let [first_graph, second_graph] =
        [(); 2].map(|()| register_graph(&registry, "duplicate", "peer"));
    let Err(error @ Error::AmbiguousNode(_)) = registry.find(make_node_name("duplicate")) else {
        panic!()
    };
    assert!(error.to_string().contains("'/duplicate'"), "{error}");
    registry.remove(&first_graph);
    assert!(Arc::ptr_eq(&registry.find(make_node_name("duplicate")).unwrap(), &second_graph));
}

#[test]
fn duplicate_names_in_one_context_are_not_ambiguous() {
    let registry = Registry::new();
    let graph = register_graph(&registry, "duplicate", "duplicate");
    graph
        .edit_node(&make_gid(0), make_node_name("duplicate"), Action::Add, &EditTarget::Node)
        .unwrap();
    assert!(Arc::ptr_eq(&registry.find(make_node_name("duplicate")).unwrap(), &graph));
}

#[test]
fn lookup_fails_after_node_participant_or_graph_removal() {
    let registry = Registry::new();
    let [graph_a, graph_b, graph_c] =
        ["a", "b", "c"].map(|name| register_graph(&registry, name, name));
    graph_a
        .edit_node(&make_gid(0), make_node_name("a"), Action::Remove, &EditTarget::Node)
        .unwrap();
    apply_call(&graph_b, &Call::RemoveParticipant(make_gid(0)));
    drop(graph_c);
    ["a", "b", "c"]
        .into_iter()
        .for_each(|name| assert_unknown_node(&registry, make_node_name(name)));
}
