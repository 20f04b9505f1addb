//! Serializes a snapshot as JSON.

use super::ResourceTopic;
use super::json_schema::{Document, Endpoint, JsonGid, Name, Node, Participant, Topic, VERSION};
use crate::gid::Gid;
use crate::graph::{
    EndpointKind, EndpointRecord, NodeRecord, ParticipantRecord, Snapshot, TopicView,
};
use crate::names::Channel;
use crate::text;
use serde::Serialize;
use std::collections::HashSet;
use std::io;

/// Also escapes the control and invisible characters that JSON allows, so that the output is safe to print.
struct EscapingFormatter;

impl serde_json::ser::Formatter for EscapingFormatter {
    fn write_string_fragment<W: ?Sized + io::Write>(
        &mut self,
        writer: &mut W,
        mut fragment: &str,
    ) -> io::Result<()> {
        // serde_json has already escaped the characters below U+0020.
        if fragment.bytes().any(|byte| byte >= 0x7f) {
            while let Some((index, character)) =
                fragment.char_indices().find(|&(_, character)| text::needs_escaping(character))
            {
                writer.write_all(&fragment.as_bytes()[..index])?;
                for code_unit in character.encode_utf16(&mut [0; 2]) {
                    write!(writer, "\\u{code_unit:04x}")?;
                }
                fragment = &fragment[index + character.len_utf8()..];
            }
        }
        writer.write_all(fragment.as_bytes())
    }
}

fn convert_participant<'a, const N: usize>(
    participant: &'a ParticipantRecord<N>,
    discovered_gids: &HashSet<(EndpointKind, &Gid<N>)>,
) -> Participant<'a, N> {
    let convert_node = |node: &'a NodeRecord<N>| {
        let [undiscovered_readers, undiscovered_writers] = EndpointKind::ALL.map(|kind| {
            let claims = node.gids[kind as usize].iter().copied();
            claims.filter(|gid| !discovered_gids.contains(&(kind, gid))).map(JsonGid).collect()
        });
        let [namespace, name] = [&node.namespace, &node.name].map(|name| Name(name.into()));
        Node { namespace, name, undiscovered_writers, undiscovered_readers }
    };
    Participant {
        gid: JsonGid(participant.gid),
        enclave: Name((&participant.enclave).into()),
        announced: Some(participant.has_announced),
        nodes: participant.nodes.iter().map(convert_node).collect(),
    }
}

fn convert_topic<'a, const N: usize>(
    snapshot: &'a Snapshot<N>,
    dds_topic: TopicView<'a, N>,
) -> Topic<'a, N> {
    let topic = ResourceTopic::new(dds_topic);
    let convert_endpoint = |endpoint: &'a EndpointRecord<N>| {
        let (dds_type, attributes) = (snapshot.type_name(endpoint), snapshot.attributes(endpoint));
        Endpoint {
            gid: JsonGid(endpoint.gid),
            participant: JsonGid(endpoint.participant),
            node: snapshot
                .node_name(endpoint.owner)
                .map(|node| Name(node.to_qualified_name().into())),
            r#type: Name(topic.get_ros_type(dds_type).into()),
            dds_type: Name(dds_type.into()),
            type_hash: Some(attributes.type_hash),
            service_type_hash: attributes.service_hash,
            qos: attributes.qos.into(),
        }
    };
    Topic {
        name: Name(topic.ros_name.into()),
        dds_name: Name(dds_topic.name.into()),
        kind: match topic.channel {
            Some(Channel::Topic) => "topic",
            Some(Channel::Request) => "request",
            Some(Channel::Reply) => "reply",
            None => "dds",
        },
        writers: dds_topic.writers.iter().map(convert_endpoint).collect(),
        readers: dds_topic.readers.iter().map(convert_endpoint).collect(),
    }
}

/// Returns `snapshot` as one line of JSON. `timestamp` is its RFC 3339 timestamp.
pub fn to_json<const N: usize>(snapshot: &Snapshot<N>, timestamp: Option<&str>) -> Vec<u8> {
    to_json_line(&convert_graph(snapshot, timestamp))
}

/// Like [`to_json`], but does not hold the text in memory.
pub fn write_json<const N: usize>(
    snapshot: &Snapshot<N>,
    timestamp: Option<&str>,
    writer: impl io::Write,
) -> io::Result<()> {
    write_json_line(&convert_graph(snapshot, timestamp), writer)
}

fn convert_graph<'a, const N: usize>(
    snapshot: &'a Snapshot<N>,
    timestamp: Option<&str>,
) -> Document<'a, N> {
    let endpoints = snapshot.topics().flat_map(|topic| topic.endpoints());
    let discovered_gids = endpoints.map(|endpoint| (endpoint.kind, &endpoint.gid)).collect();
    let participants = snapshot.participants.iter();
    let topics = snapshot.get_sorted_topics().into_iter();
    Document {
        version: Some(VERSION),
        time: timestamp.map(String::from),
        generation: snapshot.generation,
        escaped_bytes: false,
        participants: participants
            .map(|record| convert_participant(record, &discovered_gids))
            .collect(),
        topics: topics.map(|topic| convert_topic(snapshot, topic)).collect(),
    }
    .encode_names()
}

fn write_json_line(value: &impl Serialize, mut writer: impl io::Write) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut writer, EscapingFormatter))?;
    writer.write_all(b"\n")
}

/// Returns `value` as one line of JSON that is safe to print. Its map keys must be strings.
pub fn to_json_line(value: &impl Serialize) -> Vec<u8> {
    let mut output = Vec::new();
    write_json_line(value, &mut output).expect("serializing into memory cannot fail");
    output
}
