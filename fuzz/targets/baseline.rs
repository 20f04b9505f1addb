//! Any bytes are rejected with a printable reason, or parse as a baseline that round-trips
//! through YAML and can be compared with a graph. A graph passes the baseline derived from it.
#![no_main]

use ros_graph::{
    Baseline, ConversionOptions, IgnoreOptions, NodeFilter, Observation, compare_with_baseline,
};
use serde_json::{Value, json};

const BASELINE_YAML: &[u8] = include_bytes!("../../tests/tool/baseline_v1.yaml");

fn assert_printable(text: &str) {
    assert!(!text.contains(char::is_control), "{text:?}");
}

/// A graph with one node and one endpoint for each line of `text`, named after that line.
fn create_observation(text: &str) -> Observation {
    let format_gid =
        |entity_id: usize, kind: u8| format!("1.f.0.0.7.0.0.0.0.0.0.0.0.0.{entity_id:x}.{kind:x}");
    let (mut nodes, mut topics) = (Vec::new(), Vec::<Value>::new());
    for (index, line) in text.lines().take(16).enumerate() {
        let (name, topic) = line.split_once(':').unwrap_or((line, "t"));
        let [name, topic] = [name, topic].map(|text| &text[..text.floor_char_boundary(200)]);
        let name = format!("n{name}");
        let endpoint = json!({
            "gid": format_gid(index + 2, 3), "participant": format_gid(1, 0xc1),
            "node": format!("/{name}"), "dds_type": topic,
            "qos": {
                "history": "keep_last", "depth": index % 2, "liveliness": "automatic",
                "reliability": if line.len() % 2 == 0 { "reliable" } else { "best_effort" },
                "durability": "volatile", "deadline_ns": line.len() % 3,
            },
        });
        let [writers, readers] =
            [0, 1].map(|parity| Vec::from_iter((index % 2 == parity).then_some(&endpoint)));
        topics.push(
            json!({"dds_name": format!("rt/{topic}"), "writers": writers, "readers": readers}),
        );
        nodes.push(json!({"namespace": "/", "name": name}));
    }
    nodes.push(json!({"namespace": "/amr07", "name": "ekf"}));
    let participants = [json!({"gid": format_gid(1, 0xc1), "enclave": "/", "nodes": nodes})];
    let snapshot = json!({"generation": 1, "participants": participants, "topics": topics});
    Observation::parse(snapshot.to_string().as_bytes(), NodeFilter::All).unwrap()
}

fn check_document(bytes: &[u8], observation: &Observation) {
    match Baseline::parse(bytes, &[("robot".into(), "amr07".into())]) {
        Ok(baseline) => {
            let yaml = baseline.to_yaml();
            yaml.lines().for_each(assert_printable);
            Baseline::parse(yaml.as_bytes(), &[]).unwrap();
            compare_with_baseline(&baseline, observation, &IgnoreOptions::default())
                .iter_messages()
                .for_each(assert_printable);
        }
        Err(error) => assert_printable(&format!("{error:#}")),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let observation = create_observation(&String::from_utf8_lossy(bytes).replace('\0', ""));
    let options = ConversionOptions { all_qos: bytes.len().is_multiple_of(2), variables: &[] };
    let (baseline, _) = Baseline::from_observation(&observation, &options);
    let parsed_baseline = Baseline::parse(baseline.to_yaml().as_bytes(), &[]).unwrap();
    assert_eq!(parsed_baseline, baseline);
    assert!(
        compare_with_baseline(&parsed_baseline, &observation, &IgnoreOptions::default()).is_pass()
    );

    check_document(bytes, &observation);
    // Random bytes are rarely a baseline, so they also replace a range of a valid one.
    if let [high_byte, low_byte, length, patch @ ..] = bytes {
        let start_index =
            usize::from(u16::from_be_bytes([*high_byte, *low_byte])) % BASELINE_YAML.len();
        let end_index = BASELINE_YAML.len().min(start_index + usize::from(*length % 16));
        let patch = &patch[..patch.len().min(usize::from(*length / 16))];
        check_document(
            &[&BASELINE_YAML[..start_index], patch, &BASELINE_YAML[end_index..]].concat(),
            &observation,
        );
    }
});
