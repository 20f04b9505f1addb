//! The JSON format of a snapshot, for writing and for reading. docs/graph-tools.md describes it.
//!
//! Members that are derived from others, such as a topic's `name`, are not deserialized.
#![allow(missing_docs)]

use crate::gid::{Gid, GidDisplay};
use crate::graph::EndpointAttributes;
use crate::qos::{Durability, History, Liveliness, Qos, Reliability};
use crate::time::Duration;
use crate::user_data::TypeHash;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use std::borrow::Cow;
use std::ops::RangeInclusive;

/// The format version. It changes when a reader of the previous version would misread a snapshot.
pub const VERSION: u64 = 1;

/// Humble pads a GUID with zeros to this size.
const HUMBLE_GID_SIZE: usize = 24;

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with the members of a snapshot")]
pub struct Document<'a, const N: usize> {
    /// Absent in the snapshots of release 0.1.0.
    pub version: Option<u64>,
    pub time: Option<String>,
    pub generation: u64,
    /// Whether each name is in the form of [`encode_name`]. Otherwise every character is literal.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub escaped_bytes: bool,
    #[serde(borrow)]
    pub participants: Vec<Participant<'a, N>>,
    pub topics: Vec<Topic<'a, N>>,
}

impl<'a, const N: usize> Document<'a, N> {
    fn iter_non_ascii_names(&mut self) -> impl Iterator<Item = &mut Cow<'a, [u8]>> {
        let participant_names = self.participants.iter_mut().flat_map(|participant| {
            let nodes = participant.nodes.iter_mut();
            let node_names = nodes.flat_map(|node| [&mut node.namespace, &mut node.name]);
            node_names.chain([&mut participant.enclave])
        });
        let topic_names = self.topics.iter_mut().flat_map(|topic| {
            let endpoints = topic.writers.iter_mut().chain(&mut topic.readers);
            let endpoint_names =
                endpoints.flat_map(|Endpoint { node, r#type, dds_type, .. }| {
                    node.iter_mut().chain([r#type, dds_type])
                });
            endpoint_names.chain([&mut topic.name, &mut topic.dds_name])
        });
        participant_names.chain(topic_names).map(|name| &mut name.0).filter(|name| !name.is_ascii())
    }

    /// Encodes the names and sets `escaped_bytes`, if any name is invalid UTF-8.
    pub(super) fn encode_names(mut self) -> Self {
        if self.iter_non_ascii_names().any(|name| str::from_utf8(name).is_err()) {
            for name in self.iter_non_ascii_names() {
                *name = encode_name(name).into_owned().into_bytes().into();
            }
            self.escaped_bytes = true;
        }
        self
    }

    /// Decodes the names, if `escaped_bytes` is set.
    pub fn decode_names(mut self) -> Self {
        if std::mem::take(&mut self.escaped_bytes) {
            for name in self.iter_non_ascii_names() {
                *name = decode_name(&String::from_utf8_lossy(name)).into();
            }
        }
        self
    }
}

#[derive(Serialize, Deserialize)]
pub struct Participant<'a, const N: usize> {
    pub gid: JsonGid<N>,
    #[serde(borrow)]
    pub enclave: Name<'a>,
    /// Absent in the snapshots of release 0.1.0.
    pub announced: Option<bool>,
    #[serde(deserialize_with = "deserialize_compact")]
    pub nodes: Vec<Node<'a, N>>,
}

#[derive(Serialize, Deserialize)]
pub struct Node<'a, const N: usize> {
    #[serde(borrow)]
    pub namespace: Name<'a>,
    pub name: Name<'a>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undiscovered_writers: Vec<JsonGid<N>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undiscovered_readers: Vec<JsonGid<N>>,
}

#[derive(Serialize, Deserialize)]
pub struct Topic<'a, const N: usize> {
    #[serde(skip_deserializing)]
    pub name: Name<'a>,
    #[serde(borrow)]
    pub dds_name: Name<'a>,
    #[serde(skip_deserializing)]
    pub kind: &'a str,
    #[serde(deserialize_with = "deserialize_compact")]
    pub writers: Vec<Endpoint<'a, N>>,
    #[serde(deserialize_with = "deserialize_compact")]
    pub readers: Vec<Endpoint<'a, N>>,
}

#[derive(Serialize, Deserialize)]
pub struct Endpoint<'a, const N: usize> {
    pub gid: JsonGid<N>,
    pub participant: JsonGid<N>,
    #[serde(borrow)]
    pub node: Option<Name<'a>>,
    #[serde(skip_deserializing)]
    pub r#type: Name<'a>,
    pub dds_type: Name<'a>,
    pub type_hash: Option<TypeHash>,
    pub service_type_hash: Option<TypeHash>,
    pub qos: QosProfile,
}

/// A duration is `None` if it is infinite or unspecified.
#[derive(Serialize, Deserialize)]
pub struct QosProfile {
    history: History,
    depth: usize,
    reliability: Reliability,
    durability: Durability,
    liveliness: Liveliness,
    deadline_ns: Option<u64>,
    lifespan_ns: Option<u64>,
    liveliness_lease_duration_ns: Option<u64>,
}

impl From<Qos> for QosProfile {
    fn from(qos: Qos) -> Self {
        let Qos { history, depth, reliability, durability, liveliness, .. } = qos;
        let finite_range = 1..Duration::BEST_AVAILABLE.as_nanos();
        let [deadline_ns, lifespan_ns, liveliness_lease_duration_ns] =
            [qos.deadline, qos.lifespan, qos.lease].map(|duration| {
                Some(duration.as_nanos()).filter(|nanoseconds| finite_range.contains(nanoseconds))
            });
        Self {
            history,
            depth,
            reliability,
            durability,
            liveliness,
            deadline_ns,
            lifespan_ns,
            liveliness_lease_duration_ns,
        }
    }
}

impl<const N: usize> Endpoint<'_, N> {
    pub fn to_attributes(&self) -> EndpointAttributes {
        let QosProfile { history, depth, reliability, durability, liveliness, .. } = self.qos;
        let mut qos = Qos { history, depth, reliability, durability, liveliness, ..Qos::default() };
        [qos.deadline, qos.lifespan, qos.lease] =
            [self.qos.deadline_ns, self.qos.lifespan_ns, self.qos.liveliness_lease_duration_ns]
                .map(|nanoseconds| Duration::new(0, nanoseconds.unwrap_or(0)));
        let type_hash = self.type_hash.unwrap_or_default();
        EndpointAttributes { qos, type_hash, service_hash: self.service_type_hash }
    }
}

/// The private-use characters that represent the bytes 0x80 to 0xff, in order.
const BYTE_ESCAPES: RangeInclusive<char> = '\u{ef80}'..='\u{efff}';

/// Converts `name` to text without loss. Each byte of invalid UTF-8, and of a character that is
/// itself in the range, becomes a character from U+EF80 to U+EFFF.
pub fn encode_name(name: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(name)
        && text.is_ascii()
    {
        return text.into();
    }
    let escape_byte = |byte: &u8| char::from_u32(0xef00 + u32::from(*byte));
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        for character in chunk.valid().chars() {
            if BYTE_ESCAPES.contains(&character) {
                text.extend(character.to_string().as_bytes().iter().filter_map(escape_byte));
            } else {
                text.push(character);
            }
        }
        text.extend(chunk.invalid().iter().filter_map(escape_byte));
    }
    text.into()
}

/// The inverse of [`encode_name`].
fn decode_name(text: &str) -> Vec<u8> {
    let mut name = Vec::new();
    for character in text.chars() {
        if BYTE_ESCAPES.contains(&character) {
            name.push(character as u8);
        } else {
            name.extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
    }
    name
}

/// Most lists have one element, for which a growing `Vec` would allocate four.
fn deserialize_compact<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    Box::<[T]>::deserialize(deserializer).map(Vec::from)
}

/// A byte string. It must be valid UTF-8 when it is serialized.
#[derive(Default)]
pub struct Name<'a>(pub Cow<'a, [u8]>);

/// A JSON string that borrows from the input unless it contains an escape sequence.
#[derive(Deserialize)]
#[serde(transparent)]
struct JsonString<'a>(#[serde(borrow)] Cow<'a, str>);

impl Serialize for Name<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&String::from_utf8_lossy(&self.0))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Name<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match JsonString::deserialize(deserializer)?.0 {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        }))
    }
}

/// A GID as dotted hexadecimal bytes.
#[derive(Clone, Copy)]
pub struct JsonGid<const N: usize>(pub Gid<N>);

fn parse_gid<const N: usize>(text: &str) -> Option<JsonGid<N>> {
    let (mut bytes, mut byte_count) = ([0; HUMBLE_GID_SIZE], 0);
    for digits in text.split('.') {
        *bytes.get_mut(byte_count)? = u8::from_str_radix(digits, 16).ok()?;
        byte_count += 1;
    }
    let (gid, padding) = bytes.split_first_chunk()?;
    let is_valid =
        [N, HUMBLE_GID_SIZE].contains(&byte_count) && padding.iter().all(|&byte| byte == 0);
    is_valid.then_some(JsonGid(*gid))
}

/// Implements serde's traits for a type that is a string in JSON.
macro_rules! impl_serde_as_string {
    ($type:ty $(where const $size:ident)?, $expected:literal, $format:expr, $parse:expr) => {
        impl$(<const $size: usize>)? Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $format(self).serialize(serializer)
            }
        }

        impl<'de $(, const $size: usize)?> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let JsonString(text) = JsonString::deserialize(deserializer)?;
                $parse(&*text).ok_or_else(|| {
                    Error::custom(format!("'{text}' is not a valid {}", $expected))
                })
            }
        }
    };
    ($($policy:ident: $expected:literal),*) => {$(
        // rmw numbers the values of each policy from 0, and defines at most 6.
        impl_serde_as_string!($policy, $expected, |value: &Self| value.name(), |text| {
            (0..6).map($policy).find(|value| value.name() == text)
        });
    )*};
}

impl_serde_as_string!(History: "history", Reliability: "reliability");
impl_serde_as_string!(Durability: "durability", Liveliness: "liveliness");
impl_serde_as_string!(
    JsonGid<N> where const N,
    "GID (16 dotted hexadecimal bytes, optionally followed by 8 zeros)",
    |gid: &Self| GidDisplay(&gid.0).to_string(),
    parse_gid
);
impl_serde_as_string!(
    TypeHash,
    "type hash",
    |hash: &Self| hash.to_text().map(|text| Name(text.to_vec().into())),
    |text: &str| TypeHash::parse(text.as_bytes())
);
