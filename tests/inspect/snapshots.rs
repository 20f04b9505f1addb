//! Deserializes JSON snapshots, and validates them with `SnapshotBuilder`.

use crate::fixtures::*;
use rmw_dds_common_rs::graph::{ParticipantRecord, Snapshot, SnapshotBuilder};
use rmw_dds_common_rs::inspect::json_schema::Document;
use rmw_dds_common_rs::inspect::{diagnose_graph, to_json};
use rmw_dds_common_rs::{Error, limits};
use serde_json::{Value, json};

const ACTION_JSON: &str = include_str!("../fixtures/snapshots/0.1.0-action.json");
const FAULTY_JSON: &str = include_str!("../fixtures/snapshots/0.1.0-faulty.json");
const HEALTHY_JSON: &str = include_str!("../fixtures/snapshots/0.1.0-healthy.json");

fn load_snapshot(text: &str) -> Result<Snapshot<16>, Box<dyn std::error::Error>> {
    Ok(serde_json::from_str::<Document<16>>(text)?.decode_names().into_snapshot()?)
}

fn serialize_snapshot(snapshot: &Snapshot<16>) -> String {
    String::from_utf8(to_json(snapshot, None)).unwrap()
}

fn reserialize_json(text: &str) -> Value {
    serialize_snapshot(&load_snapshot(text).unwrap()).parse().unwrap()
}

#[test]
fn attributes_and_every_kind_of_owner_round_trip() {
    let snapshot = parse_snapshot(
        "W rt/a best_effort latched 3s 1 /n, R rt/a reliable unknown_durability 1s 2 /ns/n, \
         W rt/b unclaimed, R rt/b unclaimed remote, W rr/sReply cyclone, R plain",
    );
    let text = serialize_snapshot(&snapshot);
    let loaded_snapshot = load_snapshot(&text).unwrap();
    assert_eq!(loaded_snapshot.participants, snapshot.participants);
    assert_eq!(diagnose_graph(&loaded_snapshot), diagnose_graph(&snapshot));
    assert_eq!(serialize_snapshot(&loaded_snapshot), text);
}

#[test]
fn arbitrary_names_round_trip() {
    check_property(generate_name_with_special_characters(), |name| {
        let text = serialize_snapshot(&build_snapshot_with_name(&name));
        let loaded_snapshot = load_snapshot(&text).unwrap();
        assert_eq!(loaded_snapshot.participants[0].enclave, name);
        assert_eq!(serialize_snapshot(&loaded_snapshot), text);
    });
}

#[test]
fn a_released_snapshot_loads_completely() {
    for (text, error_count) in [(ACTION_JSON, 0), (FAULTY_JSON, 1), (HEALTHY_JSON, 0)] {
        let mut expected: Value = text.parse().unwrap();
        (expected["version"], expected["time"]) = (json!(1), Value::Null);
        for participant in expected["participants"].as_array_mut().unwrap() {
            participant["announced"] = json!(true);
        }
        assert_eq!(reserialize_json(text), expected);
        let findings = diagnose_graph(&load_snapshot(text).unwrap());
        let errors = findings.iter().filter(|finding| finding.problem.is_error());
        assert_eq!(errors.count(), error_count);
    }
}

#[test]
fn private_use_characters_are_literal_without_escaped_bytes() {
    let text = HEALTHY_JSON.replace("operator", "op\u{efc3}\u{efa9}rator");
    let document = reserialize_json(&text);
    assert_eq!(document["topics"], text.parse::<Value>().unwrap()["topics"]);
    assert_eq!(document.get("escaped_bytes"), None);
}

#[test]
fn equivalent_json_loads_the_same_graph() {
    let mut reversed_document: Value = HEALTHY_JSON.parse().unwrap();
    for pointer in ["/participants", "/topics", "/topics/0/writers"] {
        reversed_document.pointer_mut(pointer).unwrap().as_array_mut().unwrap().reverse();
    }
    let pad_gid = |token: &str| match token.split('.').count() {
        16 => token.to_owned() + &".0".repeat(8),
        _ => token.to_owned(),
    };
    for (variant, text) in [
        ("reversed arrays", reversed_document.to_string()),
        ("escaped slashes", HEALTHY_JSON.replace('/', r"\/")),
        ("Humble's GIDs", Vec::from_iter(HEALTHY_JSON.split('"').map(pad_gid)).join("\"")),
        ("an unknown member", HEALTHY_JSON.replace(r#""gid""#, r#""unknown":[],"gid""#)),
    ] {
        assert!(text != HEALTHY_JSON, "{variant}");
        assert!(reserialize_json(&text) == reserialize_json(HEALTHY_JSON), "{variant}");
    }
}

#[test]
fn an_invalid_value_is_rejected_with_the_cause() {
    let document = serialize_snapshot(&parse_snapshot("W rt/a, W rt/b remote"));
    let document: Value = document.parse().unwrap();
    let endpoint = "/topics/0/writers/0";
    let get_gid = |pointer| document.pointer(pointer).unwrap()["gid"].as_str().unwrap();
    let (participant_gid, endpoint_gid) = (get_gid("/participants/0"), get_gid(endpoint));
    let long_name = &"x".repeat(65_537)[..];
    for (parent, member, value, expected) in [
        (endpoint, "qos/history", "all", "valid history"),
        (endpoint, "qos/reliability", "Reliable", "valid reliability"),
        (endpoint, "qos/durability", "", "valid durability"),
        (endpoint, "qos/liveliness", "manual", "valid liveliness"),
        (endpoint, "type_hash", "RIHS01_1", "valid type hash"),
        (endpoint, "gid", "1.f", "valid GID"),
        (endpoint, "gid", &["g"; 16].join("."), "valid GID"),
        (endpoint, "gid", &["0"; 17].join("."), "valid GID"),
        (endpoint, "gid", &["1"; 24].join("."), "valid GID"),
        (endpoint, "gid", &["0"; 25].join("."), "valid GID"),
        // The node exists, but in the other participant.
        (endpoint, "node", "/1", "/1"),
        (endpoint, "participant", &["1"; 16].join("."), "/0"),
        ("/topics/1/writers/0", "gid", endpoint_gid, endpoint_gid),
        ("/participants/1", "gid", participant_gid, participant_gid),
        ("/participants/0", "enclave", long_name, "65536 bytes"),
        ("/participants/0/nodes/0", "namespace", long_name, "65536 bytes"),
        ("/participants/0/nodes/0", "name", long_name, "65536 bytes"),
        ("/topics/0", "dds_name", long_name, "65536 bytes"),
        (endpoint, "dds_type", long_name, "65536 bytes"),
    ] {
        let (mut invalid_document, pointer) = (document.clone(), format!("{parent}/{member}"));
        *invalid_document.pointer_mut(&pointer).unwrap() = json!(value);
        let error = load_snapshot(&invalid_document.to_string()).expect_err(&pointer);
        assert!(error.to_string().contains(expected), "{pointer}: {error}");
    }
}

#[test]
fn the_participant_count_and_the_node_count_are_limited() {
    let create_builder = |participant_count, node_count| {
        let (gid, enclave, nodes) = ([1; 16], Vec::new(), vec![make_node(b"/n"); node_count]);
        let participant = ParticipantRecord { gid, enclave, nodes, has_announced: true };
        SnapshotBuilder::new(0, vec![participant; participant_count])
    };
    assert!(create_builder(1, 1 << 16).is_ok());
    for (result, expected) in [
        (create_builder(1, (1 << 16) + 1), limits::ANNOUNCED_NODES),
        (create_builder((1 << 20) + 1, 0), limits::PARTICIPANTS),
    ] {
        assert!(matches!(result, Err(Error::LimitExceeded(limit)) if limit == expected));
    }
}
