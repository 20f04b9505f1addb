//! The content of the DOT export.

use crate::fixtures::*;
use rmw_dds_common_rs::inspect::{DotOptions, to_dot};
use std::collections::BTreeMap;

fn export_dot(endpoints: &str, options: DotOptions<'_>) -> String {
    to_lossy_string(&to_dot(&parse_snapshot(endpoints), options))
}

/// Returns each edge as `from -> to` or `from -label-> to`, with `!` after each red element.
fn list_selected_edges(endpoints: &str, options: DotOptions<'_>) -> Vec<String> {
    let source = export_dot(endpoints, options);
    let parse_label =
        |line: &str| line.split("label=\"").nth(1)?.split(['"', '\\']).next().map(String::from);
    let get_marker = |line: &str| if line.contains("#cf222e") { "!" } else { "" };
    let lines = source.lines().map(|line| (Vec::from_iter(line.trim().split([' ', ';'])), line));
    let (edges, shapes): (Vec<_>, Vec<_>) = lines.partition(|(_, line)| line.contains("->"));
    let names = BTreeMap::from_iter(
        shapes
            .iter()
            .filter_map(|(tokens, line)| Some((tokens[0], parse_label(line)? + get_marker(line)))),
    );
    let mut edges = Vec::from_iter(edges.iter().map(|(tokens, line)| {
        let label = parse_label(line).map(|label| format!("-{label}")).unwrap_or_default();
        format!("{} {label}->{} {}", names[tokens[0]], get_marker(line), names[tokens[2]])
    }));
    edges.sort();
    edges
}

fn list_edges(endpoints: &str) -> Vec<String> {
    list_selected_edges(endpoints, DotOptions::default())
}

#[test]
fn a_topic_between_two_nodes_is_an_edge_and_any_other_a_box() {
    assert_eq!(list_edges("W rt/a, R rt/a"), ["/0 -/a-> /1"]);
    assert_eq!(list_edges("W rt/a, R rt/a, R rt/a"), ["/0 -> /a", "/a -> /1", "/a -> /2"]);
}

#[test]
fn an_action_is_one_shape() {
    let endpoints = [
        format_action("/dock", "R", "Dock", "/server"),
        format_action("/dock", "W", "Dock", "/client"),
    ];
    assert_eq!(list_edges(&endpoints.join(", ")), ["/client -> /dock", "/dock -> /server"]);
}

#[test]
fn a_subscriber_to_an_action_is_not_drawn_as_a_client() {
    let server = format_action("/dock", "R", "Dock", "/server");
    let edges = list_edges(&format!("{server}, R rt/dock/_action/status /dashboard"));
    assert_eq!(edges, ["/dock -> /dashboard", "/dock -> /server"]);
}

#[test]
fn only_the_incompatible_edges_are_red() {
    assert_eq!(list_edges("W rt/a best_effort, R rt/a reliable"), ["/0 -/a->! /1"]);
    for endpoints in
        ["W rt/a best_effort, R rt/a reliable, R rt/a best_effort", "W rt/a A, R rt/a B, R rt/a A"]
    {
        assert_eq!(list_edges(endpoints), ["/0 ->! /a!", "/a! -> /2", "/a! ->! /1"]);
    }
}

#[test]
fn a_service_error_does_not_highlight_a_topic_with_the_same_name() {
    assert_eq!(
        list_edges("W rt/a, R rt/a, W rq/aRequest A, R rq/aRequest B"),
        ["/0 -/a-> /1", "/2 ->! /a!", "/a! ->! /3"]
    );
}

#[test]
fn infrastructure_and_unconsumed_topics_are_drawn_only_with_findings_or_on_request() {
    let hidden_endpoints = "W rt/tf, R rt/tf, W rt/unconsumed, W rq/n/change_stateRequest, \
                   R rq/n/change_stateRequest, R rq/n/get_parametersRequest";
    assert_eq!(list_edges(hidden_endpoints), [""; 0]);
    assert_eq!(
        list_selected_edges(hidden_endpoints, DotOptions { include_all: true, focus: None }).len(),
        5
    );
    let faulty_endpoints = "W rt/tf best_effort, W rt/tf reliable, R rt/tf reliable";
    assert_eq!(list_edges(faulty_endpoints), ["/0 ->! /tf!", "/tf! ->! /2"]);
}

#[test]
fn a_focus_restricts_the_drawing_to_its_neighbors() {
    let endpoints =
        "W rt/a /x, R rt/a /y, R rt/a /other, W rt/b /y, R rt/b /z, W rt/c /z, R rt/c /unrelated";
    let make_focus_options =
        |name: &'static str| DotOptions { focus: Some(name.as_bytes()), include_all: false };
    assert_eq!(
        list_selected_edges(endpoints, make_focus_options("/y")),
        ["/a -> /y", "/x -> /a", "/y -/b-> /z"]
    );
    assert_eq!(list_selected_edges(endpoints, make_focus_options("/c")), ["/z -/c-> /unrelated"]);
    assert!(!export_dot(endpoints, make_focus_options("/y")).contains("/unrelated"));
}

#[test]
fn nodes_are_grouped_by_namespace() {
    let source = export_dot(
        "W rt/arm/grip /arm/base, R rt/arm/grip /arm/hand, W rt/b /root_node",
        DotOptions::default(),
    );
    let (top_level, cluster) = source.split_once("subgraph cluster").unwrap();
    assert!(top_level.contains("label=\"/root_node\""));
    assert!(
        ["/arm", "base", "hand", "grip"]
            .iter()
            .all(|name| cluster.contains(&format!("label=\"{name}\"")))
    );
}

#[test]
fn the_label_of_a_resource_names_its_errors_and_warnings() {
    for (endpoints, label) in [
        ("W rt/a 1, R rt/a 2", r"/a\ntype hashes differ"),
        ("W rt/a keyed, R rt/a", r"/a\nincompatible key"),
        ("R rq/aRequest, R rq/aRequest", r"/a\nseveral servers"),
        ("R rt/a", r"/a\nno publisher"),
        ("W rt/a latched, R rt/a volatile", "/a"),
    ] {
        let source = export_dot(endpoints, DotOptions::default());
        assert!(source.contains(&format!("label=\"{label}\"")), "{source}");
    }
}

#[test]
fn a_warning_is_amber_instead_of_red() {
    let source = export_dot("R rt/a", DotOptions::default());
    assert!(source.contains("#bf8700") && !source.contains("#cf222e"), "{source}");
}
