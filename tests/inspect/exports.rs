//! JSON, DOT and messages represent the graph correctly for arbitrary names.

use crate::fixtures::*;
use rmw_dds_common_rs::graph::{EndpointKind, NodeRecord, Snapshot};
use rmw_dds_common_rs::inspect::{
    DotOptions, diagnose_graph, encode_name, to_dot, to_json, write_json,
};
use rmw_dds_common_rs::qos::History;
use rmw_dds_common_rs::text::{escape_text, format_excerpt};
use rmw_dds_common_rs::time::Duration;
use serde_json::{Value, json};

#[track_caller]
fn assert_printable(line: &str) {
    assert!(
        !line.contains(|character: char| character.is_control()
            || "\u{202e}\u{2028}\u{ffff}\u{200b}\u{e0001}".contains(character)),
        "{line:?}"
    );
}

/// Returns a DOT `line` with empty string literals, and those strings as Graphviz renders them.
fn split_strings(line: &str) -> (String, Vec<String>) {
    assert_printable(line);
    let (mut chars, mut structure, mut strings) = (line.chars(), String::new(), Vec::new());
    while let Some(character) = chars.next() {
        structure.push(character);
        if character == '"' {
            let string = std::iter::from_fn(|| match chars.next().expect("the string ends") {
                '"' => None,
                '\\' => match chars.next().unwrap() {
                    'n' => Some('\n'),
                    escaped_char @ ('"' | '\\') => Some(escaped_char),
                    other_char => panic!("Graphviz interprets \\{other_char}"),
                },
                literal_char => Some(literal_char),
            });
            let string = String::from_iter(string);
            assert_eq!(string.matches('&').count(), string.matches("&amp;").count());
            strings.push(string.replace("&amp;", "&"));
        }
    }
    (structure, strings)
}

fn parse_dot(graph: &Snapshot<16>) -> (Vec<String>, Vec<Vec<String>>) {
    String::from_utf8(to_dot(graph, DotOptions::default()))
        .unwrap()
        .split('\n')
        .map(split_strings)
        .unzip()
}

#[test]
fn json_is_printable_and_parses_back_to_the_name() {
    check_property(generate_name_with_special_characters(), |name| {
        let document = String::from_utf8(to_json(&build_snapshot_with_name(&name), None)).unwrap();
        assert_printable(document.strip_suffix('\n').unwrap());
        let document: Value = document.parse().unwrap();
        let name = str::from_utf8(&name).map_or_else(|_| encode_name(&name), Into::into);
        for (pointer, expected) in [
            ("/participants/0/enclave", name.to_string()),
            ("/participants/0/nodes/1/name", format!("x{name}")),
            ("/topics/0/name", format!("/{name}x")),
            ("/topics/0/writers/0/node", format!("/{name}x/x{name}")),
            ("/topics/0/writers/0/type", format!("x{name}x")),
        ] {
            assert_eq!(document.pointer(pointer), Some(&json!(expected)));
        }
    });
}

#[test]
fn a_name_affects_only_the_labels_in_dot() {
    let (expected_structure, _) = parse_dot(&build_snapshot_with_name(b"plain"));
    check_property(generate_name_with_special_characters(), |name| {
        let (structure, strings) = parse_dot(&build_snapshot_with_name(&name));
        assert_eq!(structure, expected_structure);
        for label in
            ["", "\nincompatible type"].map(|caption| format!("/{}x{caption}", escape_text(&name)))
        {
            assert!(strings.concat().contains(&label), "{strings:?}");
        }
    });
    let (structure, strings) = parse_dot(&build_snapshot_with_name(&[0; 65_000]));
    assert_eq!(structure, expected_structure);
    assert!(
        strings.concat().iter().all(|string| string.len() < 8192),
        "Graphviz rejects long strings"
    );
}

#[test]
fn messages_are_printable() {
    check_property(generate_name_with_special_characters(), |name| {
        let findings = diagnose_graph(&build_snapshot_with_name(&name));
        assert_eq!(findings.len(), 3);
        findings.iter().for_each(|finding| assert_printable(&finding.message));
    });
}

#[test]
fn escaping_keeps_different_names_distinct() {
    for (name, expected) in [
        ("/é \"a\"".as_bytes(), "/é \"a\""),
        (b"\n\x1b\xff", r"\x0a\x1b\xff"),
        ("\u{200b}\u{ffff}\u{fe0f}".as_bytes(), r"\xe2\x80\x8b\xef\xbf\xbf\xef\xb8\x8f"),
        ("e\u{301}日本".as_bytes(), "e\u{301}日本"),
        (br"\x0a", r"\\x0a"),
        ("\u{9b}\u{202e}".as_bytes(), r"\xc2\x9b\xe2\x80\xae"),
    ] {
        assert_eq!([escape_text(name), format_excerpt(name)], [expected; 2]);
    }
    assert_eq!(format_excerpt(&[b'a'; 161]), "a".repeat(160) + "...");
}

#[test]
fn json_contains_every_attribute_of_an_endpoint() {
    let specification = "W rq/sRequest p::srv::dds_::S_Request_ reliable 17 unclaimed";
    let mut client = EndpointSpec::parse(0, specification);
    let qos = &mut client.attributes.qos;
    (qos.history, qos.depth) = (History::KEEP_LAST, 10);
    (qos.deadline, qos.lease) = (Duration::new(1, 5), Duration::INFINITE);
    let format_gid = |suffix| format!("1.f.0.0.0.0.0.0.0.0.0.0.0.0.{suffix}");
    let writer = json!({
        "gid": format_gid("0.3"), "participant": format_gid("1.c1"), "node": null,
        "type": "p/srv/S", "dds_type": "p::srv::dds_::S_Request_",
        "type_hash": format!("RIHS01_{}", "1".repeat(64)), "service_type_hash": null,
        "qos": {
            "history": "keep_last", "depth": 10, "reliability": "reliable",
            "durability": "system_default", "liveliness": "system_default",
            "deadline_ns": 1_000_000_005, "lifespan_ns": null, "liveliness_lease_duration_ns": null,
        },
    });
    let topic = json!({
        "name": "/s", "dds_name": "rq/sRequest", "kind": "request", "writers": [writer], "readers": [],
    });
    let time = "2027-01-02T03:04:05Z";
    let document = to_json(&build_graph([client]).take_snapshot().unwrap(), Some(time));
    assert_eq!(
        serde_json::from_slice::<Value>(&document).unwrap(),
        json!({"version": 1, "time": time, "generation": 1, "participants": [], "topics": [topic]})
    );
}

#[test]
fn json_lists_undiscovered_claims() {
    let graph = parse_graph("W rt/a");
    let mut node: NodeRecord<16> = graph.take_snapshot().unwrap().participants[0].nodes[0].clone();
    node.gids[EndpointKind::Reader as usize].push([1; 16]);
    announce_nodes(&graph, &make_participant_gid(FAST_DDS, 0), &[node]);
    let document: Value =
        serde_json::from_slice(&to_json(&graph.take_snapshot().unwrap(), None)).unwrap();
    let gid = ["1"; 16].join(".");
    assert_eq!(
        document["participants"][0]["nodes"],
        json!([{"namespace": "/", "name": "0", "undiscovered_readers": [gid]}])
    );
}

#[test]
fn write_json_writes_the_output_of_to_json_and_returns_write_errors() {
    let (graph, mut output) = (parse_snapshot("W rt/a"), Vec::new());
    write_json(&graph, Some("time"), &mut output).unwrap();
    assert_eq!(output, to_json(&graph, Some("time")));
    let error = write_json(&graph, None, &mut output[..100]).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::WriteZero);
}
