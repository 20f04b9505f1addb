//! Any input is either rejected with a printable error, or parses to a graph that round-trips
//! through JSON and in which `check` finds no difference from itself.
#![no_main]

use rmw_dds_common_rs::inspect::{DotOptions, to_dot, to_json};
use ros_graph::{
    Baseline, ConversionOptions, IgnoreOptions, NodeFilter, Observation, Report,
    compare_with_baseline,
};
use serde_json::{Value, json};

const NAMES: [&str; 8] = ["a", "ab", "_hidden", "launch_ros_1", "n_55d0c8", "", "\u{1b}\"", "x/y"];
const NAMESPACES: [&str; 4] = ["/", "/robot", "", "/\n/"];
const TOPICS: [&str; 10] = [
    "rt/a",
    "rt/ab",
    "a",
    "rq/aRequest",
    "rr/aReply",
    "rq/a/_action/send_goalRequest",
    "rt/a/_action/feedback",
    "rt/n_55d0c8/_buf_cpu",
    "rt/",
    "ros_discovery_info",
];

fn choose_item<T: Copy>(choices: &[T], byte: u8) -> T {
    choices[usize::from(byte) % choices.len()]
}

fn format_gid(process_index: u8, entity_id: usize, kind: u8) -> String {
    format!(
        "1.{:x}.0.0.{process_index:x}.0.0.0.0.0.0.0.0.0.{entity_id:x}.{kind:x}",
        15 + process_index % 2
    )
}

/// Random bytes are almost never JSON, so they also select the content of a valid snapshot.
fn generate_snapshot(choices: &[u8]) -> Vec<u8> {
    let (mut nodes, mut topics) = (vec![Vec::<Value>::new(); 4], Vec::new());
    for (entity_id, bytes) in choices.as_chunks::<6>().0.iter().take(64).enumerate() {
        let (process_index, namespace, name) =
            (bytes[0] % 5, choose_item(&NAMESPACES, bytes[1] >> 4), choose_item(&NAMES, bytes[1]));
        let node = json!({"namespace": namespace, "name": name});
        let owner =
            nodes.get_mut(usize::from(process_index)).filter(|_| bytes[0] < 200).map(|nodes| {
                if !nodes.contains(&node) || bytes[0] < 5 {
                    nodes.push(node);
                }
                format!("{}/{name}", namespace.strip_suffix('/').unwrap_or(namespace))
            });
        let endpoint = json!({
            "gid": format_gid(process_index, entity_id, bytes[3] % 8), "participant": format_gid(process_index, 1, 0xc1),
            "node": owner, "dds_type": choose_item(&["p::msg::dds_::A_", "p::dds_::_SendGoal_Request_", ""], bytes[3] >> 3),
            "type_hash": (bytes[4] >= 128).then(|| format!("RIHS01_{:064x}", bytes[4] % 2)),
            "qos": {
                "history": choose_item(&["unknown", "keep_last"], bytes[4] >> 1), "depth": bytes[4] % 3,
                "reliability": choose_item(&["reliable", "best_effort", "unknown"], bytes[5]),
                "durability": choose_item(&["volatile", "transient_local"], bytes[5] >> 2),
                "liveliness": "automatic",
                "deadline_ns": choose_item(&[None, Some(1), Some(2), Some(u64::MAX >> 2)], bytes[5] >> 3),
            },
        });
        let mut topic =
            json!({"dds_name": choose_item(&TOPICS, bytes[2] >> 1), "readers": [], "writers": []});
        topic[choose_item(&["readers", "writers"], bytes[2])] = json!([endpoint]);
        topics.push(topic);
    }
    let make_participant = |(nodes, process_index): (_, u8)| json!({"gid": format_gid(process_index, 1, 0xc1), "enclave": "/", "announced": process_index < 2, "nodes": nodes});
    let participants = Vec::from_iter(nodes.into_iter().zip(0..).map(make_participant));
    json!({"generation": 1, "participants": participants, "topics": topics}).to_string().into()
}

fn assert_printable(text: &str) {
    assert!(!text.contains(char::is_control), "{text:?}");
}

fn compare_graphs(expected: &Observation, actual: &Observation) -> Report {
    let (baseline, _) = Baseline::from_observation(expected, &ConversionOptions::default());
    compare_with_baseline(&baseline, actual, &IgnoreOptions::default())
}

fn check_round_trip(bytes: &[u8]) -> Option<Observation> {
    let result = Observation::parse(bytes, NodeFilter::Visible);
    let observation = result.map_err(|error| assert_printable(&format!("{error:#}"))).ok()?;
    let json_bytes = to_json(&observation.graph, observation.time.as_deref());
    let reparsed_observation = Observation::parse(&json_bytes, NodeFilter::All).unwrap();
    assert!(!compare_graphs(&observation, &reparsed_observation).has_failures());
    assert_eq!(
        to_json(&reparsed_observation.graph, reparsed_observation.time.as_deref()),
        json_bytes
    );
    String::from_utf8(to_dot(&observation.graph, DotOptions::default()))
        .unwrap()
        .lines()
        .for_each(assert_printable);
    Some(observation)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_round_trip(bytes);
    let (first_half, second_half) = bytes.split_at(bytes.len() / 2);
    let [baseline, observation] =
        [first_half, second_half].map(|bytes| check_round_trip(&generate_snapshot(bytes)).unwrap());
    compare_graphs(&baseline, &observation).iter_messages().for_each(assert_printable);

    // Also corrupts a valid snapshot at one offset.
    if let [high_byte, low_byte, patch @ ..] = second_half {
        let mut corrupted_json = generate_snapshot(first_half);
        let offset =
            usize::from(u16::from_be_bytes([*high_byte, *low_byte])) % corrupted_json.len();
        corrupted_json
            .iter_mut()
            .skip(offset)
            .zip(patch.iter().take(4))
            .for_each(|(old_byte, new_byte)| *old_byte = *new_byte);
        check_round_trip(&corrupted_json);
    }
});
