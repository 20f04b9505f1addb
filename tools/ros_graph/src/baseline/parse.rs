//! Reads and validates the YAML of a baseline.

use super::ignore::{IgnoreRule, list_finding_kinds};
use super::normalized::{escape_name, format_duration};
use super::{Baseline, Entry, FORMAT_VERSION, Name, NodeConstraints, Properties, Variables};
use super::{PARTICIPANT_ENTRY_NAME, PROPERTY_KEYS, SECTIONS};
use anyhow::{Context, Result, anyhow, bail, ensure};
use rmw_dds_common_rs::inspect::ResourceKind;
use rmw_dds_common_rs::qos::Policy;
use rmw_dds_common_rs::text::{escape_text, format_excerpt};
use rmw_dds_common_rs::user_data::TypeHash;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::Spanned;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::num::NonZeroU32;

/// A robot of 10,000 nodes takes about 2 MB.
const MAX_YAML_BYTES: usize = 64 << 20;
/// The maximum bytes shown of the parser's message, which may quote a value of any length.
const MAX_MESSAGE_BYTES: usize = 400;

fn find_keyword(key: &str, text: &str, keywords: &[&'static str]) -> Result<&'static str> {
    let keyword = keywords.iter().copied().find(|&keyword| keyword == text);
    keyword.with_context(|| {
        format!("{key} is '{}'; expected {}", format_excerpt(text.as_bytes()), keywords.join(", "))
    })
}

/// The canonical spelling of `text` as the value of `key`, which is one of [`PROPERTY_KEYS`].
fn parse_property(key: &str, text: &str) -> Result<String> {
    let describe_error =
        |syntax| format!("{key} is '{}'; expected {syntax}", format_excerpt(text.as_bytes()));
    let keywords: &[_] = match key {
        "type" => return check_printable(text).map(|()| text.to_owned()),
        "reliability" => &["reliable", "best_effort", "best_available"],
        "durability" => &["volatile", "transient_local", "best_available"],
        "history" => &["keep_last", "keep_all"],
        "liveliness" => &["automatic", "manual_by_topic", "best_available"],
        "depth" => {
            let depth = text.parse::<usize>().ok().map(|depth| depth.to_string());
            return depth.with_context(|| describe_error("a non-negative integer"));
        }
        _ if text == "none" => &["none"],
        _ => {
            let duration = humantime::parse_duration(text).ok().map(format_duration);
            return duration.with_context(|| describe_error("none, or a duration such as 100ms"));
        }
    };
    find_keyword(key, text, keywords).map(str::to_owned)
}

/// Names are compared in escaped form, so one with a control character could never match.
fn check_printable(text: &str) -> Result<()> {
    ensure!(
        text.split('\\').all(|part| escape_text(part.as_bytes()) == part),
        "'{}' has a control or invisible character",
        format_excerpt(text.as_bytes())
    );
    Ok(())
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Spanned::<String>::deserialize(deserializer)?;
        Ok(Self { line: text.defined.line(), text: text.value })
    }
}

/// A value that is written as a string or as a mapping with a fixed set of keys.
trait Record: Default {
    const DESCRIPTION: &str;

    fn list_keys() -> Vec<&'static str> {
        Vec::new()
    }

    fn from_string(_text: &str) -> Option<Result<Self>> {
        None
    }

    /// Reads the value of `key`, which is one of [`Self::list_keys`].
    fn read_field<'de, M: MapAccess<'de>>(
        &mut self,
        _key: &str,
        _map: &mut M,
    ) -> Result<(), M::Error> {
        Ok(())
    }
}

/// Converts a string while it is deserialized, so that an error has the location of that string.
struct StringSeed<F>(F);

impl<'de, T, F: FnOnce(&str) -> Result<T>> DeserializeSeed<'de> for StringSeed<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        self.0(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Record for Properties {
    const DESCRIPTION: &str = "a type, or a mapping such as {type: std_msgs/msg/String}";

    fn list_keys() -> Vec<&'static str> {
        PROPERTY_KEYS.into()
    }

    fn from_string(text: &str) -> Option<Result<Self>> {
        let type_name = parse_property("type", text);
        Some(type_name.map(|name| std::array::from_fn(|index| (index == 0).then(|| name.clone()))))
    }

    fn read_field<'de, M: MapAccess<'de>>(
        &mut self,
        key: &str,
        map: &mut M,
    ) -> Result<(), M::Error> {
        if let Some(index) = PROPERTY_KEYS.iter().position(|&candidate| candidate == key) {
            self[index] =
                Some(map.next_value_seed(StringSeed(|text: &str| parse_property(key, text)))?);
        }
        Ok(())
    }
}

impl Record for NodeConstraints {
    const DESCRIPTION: &str = "a mapping such as {} or {optional: true}";

    fn list_keys() -> Vec<&'static str> {
        SECTIONS.iter().map(|section| section.0).chain(["enclave"]).collect()
    }

    fn read_field<'de, M: MapAccess<'de>>(
        &mut self,
        key: &str,
        map: &mut M,
    ) -> Result<(), M::Error> {
        match SECTIONS.iter().position(|section| section.0 == key) {
            Some(index) => {
                self.sections[index] =
                    flatten_entries(map.next_value::<Option<_>>()?.unwrap_or_default());
            }
            None => self.enclave = Some(map.next_value()?),
        }
        Ok(())
    }
}

impl<T: Default> Default for Entry<T> {
    fn default() -> Self {
        Self { name: Name::default(), constraints: T::default(), count: 1, is_optional: false }
    }
}

impl<T: Record> Record for Entry<T> {
    const DESCRIPTION: &str = T::DESCRIPTION;

    fn list_keys() -> Vec<&'static str> {
        [T::list_keys(), vec!["count", "optional"]].concat()
    }

    fn from_string(text: &str) -> Option<Result<Self>> {
        Some(T::from_string(text)?.map(|constraints| Self { constraints, ..Self::default() }))
    }

    fn read_field<'de, M: MapAccess<'de>>(
        &mut self,
        key: &str,
        map: &mut M,
    ) -> Result<(), M::Error> {
        match key {
            "count" => self.count = map.next_value::<NonZeroU32>()?.get() as usize,
            "optional" => self.is_optional = map.next_value()?,
            _ => self.constraints.read_field(key, map)?,
        }
        Ok(())
    }
}

#[derive(Default)]
struct HashText(String);

impl Record for HashText {
    const DESCRIPTION: &str = "a type hash: RIHS01_ and 64 hexadecimal digits";

    fn from_string(text: &str) -> Option<Result<Self>> {
        Some(Ok(Self(escape_text(&TypeHash::parse(text.as_bytes())?.to_text()?))))
    }
}

/// One record, or a list of them.
struct Records<T>(Vec<T>);

struct RecordsVisitor<T>(PhantomData<T>);

impl<'de, T: Record> Visitor<'de> for RecordsVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(T::DESCRIPTION)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        let get_excerpt = || format_excerpt(text.as_bytes());
        let record = T::from_string(text).unwrap_or_else(|| {
            bail!("the value is '{}'; expected {}", get_excerpt(), T::DESCRIPTION)
        });
        Ok(vec![record.map_err(E::custom)?])
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Vec<T>, M::Error> {
        let (mut record, keys) = (T::default(), T::list_keys());
        if keys.is_empty() {
            return Err(de::Error::invalid_type(de::Unexpected::Map, &self));
        }
        let find_key = |text: &str| find_keyword("a key", text, &keys);
        while let Some(key) = map.next_key_seed(StringSeed(find_key))? {
            record.read_field(key, &mut map)?;
        }
        Ok(vec![record])
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut sequence: S) -> Result<Vec<T>, S::Error> {
        let mut records = Vec::new();
        while let Some(Records(items)) = sequence.next_element()? {
            records.extend::<Vec<T>>(items);
        }
        if records.is_empty() { Err(de::Error::invalid_length(0, &self)) } else { Ok(records) }
    }
}

impl<'de, T: Record> Deserialize<'de> for Records<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RecordsVisitor(PhantomData)).map(Self)
    }
}

/// A name with no value is an entry with no constraints.
type EntryMap<T> = BTreeMap<Name, Option<Records<Entry<T>>>>;

fn flatten_entries<T: Default>(map: EntryMap<T>) -> Vec<Entry<T>> {
    let entries = map.into_iter().flat_map(|(name, records)| {
        let entries = records.map_or_else(|| vec![Entry::default()], |records| records.0);
        entries.into_iter().map(move |entry| Entry { name: name.clone(), ..entry })
    });
    entries.collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping such as {finding: no_publisher, name: /topic}")]
struct RuleFields {
    finding: Option<String>,
    name: Option<Name>,
    policy: Option<String>,
    #[serde(default)]
    nodes: Vec<Name>,
}

fn parse_ignore_rule(fields: RuleFields) -> Result<IgnoreRule> {
    let RuleFields { finding, name, policy, nodes } = fields;
    ensure!(
        finding.is_some() || name.is_some() && policy.is_none() && nodes.is_empty(),
        "an ignore rule needs `finding`, or else only `name`"
    );
    let finding = finding.map(|text| find_keyword("finding", &text, &list_finding_kinds()));
    let policy = policy.map(|text| find_keyword("policy", &text, &Policy::ALL.map(Policy::name)));
    Ok(IgnoreRule { finding: finding.transpose()?, name, policy: policy.transpose()?, nodes })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a baseline, which starts with `version: 1`")]
struct Document {
    version: Spanned<u64>,
    nodes: EntryMap<NodeConstraints>,
    processes: Option<Vec<Vec<Name>>>,
    types: Option<BTreeMap<String, Records<HashText>>>,
    ignore: Option<Vec<Spanned<RuleFields>>>,
}

#[derive(Deserialize)]
struct VersionHeader {
    version: Spanned<u64>,
}

fn check_version(version: &Spanned<u64>) -> Result<()> {
    let (line, version) = (version.defined.line(), version.value);
    ensure!(
        version == FORMAT_VERSION,
        "line {line}: version is {version}; this ros_graph reads version {FORMAT_VERSION}"
    );
    Ok(())
}

fn deserialize_yaml<T: de::DeserializeOwned>(text: &str) -> Result<T> {
    // MAX_YAML_BYTES bounds these counts. The limits on aliases and depth keep their defaults.
    let budget = serde_saphyr::budget! { max_events: usize::MAX, max_nodes: usize::MAX };
    let options = serde_saphyr::options! {
        budget: budget, with_snippet: false, coerce_quoted_scalars: true,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let message = message.rsplit_once(" at line ").map_or(&*message, |(prefix, _)| prefix);
        let excerpt = &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)];
        let location = error
            .location()
            .map(|location| format!("line {}, column {}: ", location.line(), location.column()));
        anyhow!("{}{}", location.unwrap_or_default(), escape_text(excerpt.as_bytes()))
    })
}

fn expand_variables(text: &str, variables: &Variables) -> Result<String> {
    check_printable(text)?;
    let mut parts = text.split('$');
    let mut expanded_text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let reference = part.strip_prefix('{').and_then(|remainder| remainder.split_once('}'));
        let (name, remainder) = reference.context("`$` must start a variable such as ${robot}")?;
        let Some((_, value)) = variables.iter().rfind(|variable| variable.0 == name) else {
            bail!(
                "the variable {0} is not set: pass --set {0}=VALUE",
                format_excerpt(name.as_bytes())
            );
        };
        expanded_text += &(escape_name(value.as_bytes()) + remainder);
    }
    Ok(expanded_text)
}

/// Expands the variables of `name`. If `is_ros_name`, it must then be fully qualified.
fn resolve_name(name: &mut Name, is_ros_name: bool, variables: &Variables) -> Result<()> {
    let line = std::mem::take(&mut name.line);
    name.text = expand_variables(&name.text, variables).with_context(|| format!("line {line}"))?;
    ensure!(
        !is_ros_name || name.text.contains('/'),
        "line {line}: the name '{}' must start with a slash",
        format_excerpt(name.text.as_bytes())
    );
    Ok(())
}

fn resolve_names(baseline: &mut Baseline, variables: &Variables) -> Result<()> {
    let mut other_names: Vec<_> = baseline.processes.iter_mut().flatten().collect();
    for Entry { name, constraints, .. } in &mut baseline.nodes {
        resolve_name(name, name.text != PARTICIPANT_ENTRY_NAME, variables)?;
        other_names.extend(&mut constraints.enclave);
        for ((_, kind, _), entries) in SECTIONS.iter().zip(&mut constraints.sections) {
            for entry in entries {
                resolve_name(&mut entry.name, *kind != ResourceKind::Dds, variables)?;
            }
        }
    }
    other_names.extend(
        baseline.ignore.iter_mut().flat_map(|rule| rule.name.iter_mut().chain(&mut rule.nodes)),
    );
    other_names.into_iter().try_for_each(|name| resolve_name(name, false, variables))
}

pub fn parse_yaml(text: &str, variables: &Variables) -> Result<Baseline> {
    ensure!(text.len() <= MAX_YAML_BYTES, "the input exceeds the limit of 64 MiB for a baseline");
    ensure!(!text.trim().is_empty(), "the input is empty");
    let document: Document = deserialize_yaml(text).map_err(|error| {
        // Another version of the format may differ in any other key.
        let document = deserialize_yaml::<VersionHeader>(text).ok();
        document.and_then(|document| check_version(&document.version).err()).unwrap_or(error)
    })?;
    check_version(&document.version)?;
    ensure!(!document.nodes.is_empty(), "`nodes` is empty");
    let types = document.types.into_iter().flatten();
    let rules = document.ignore.into_iter().flatten().map(|rule| {
        parse_ignore_rule(rule.value).with_context(|| format!("line {}", rule.defined.line()))
    });
    let mut baseline = Baseline {
        nodes: flatten_entries(document.nodes),
        processes: document.processes.unwrap_or_default(),
        types: types
            .map(|(name, hashes)| (name, hashes.0.into_iter().map(|hash| hash.0).collect()))
            .collect(),
        ignore: rules.collect::<Result<_>>()?,
    };
    resolve_names(&mut baseline, variables)?;
    Ok(baseline)
}
