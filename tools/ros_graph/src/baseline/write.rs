//! Writes a baseline as YAML, with one line for each endpoint.

use super::ignore::IgnoreRule;
use super::{
    Baseline, Entry, FORMAT_VERSION, NodeConstraints, PROPERTY_KEYS, Properties, SECTIONS,
};
use serde_saphyr::quote_scalar;

/// YAML limits a key to 1,024 characters, unless `?` introduces it.
const MAX_IMPLICIT_KEY_LENGTH: usize = 1000;

/// Always in quotes, so that a variable can be edited into it: `{` may not appear unquoted in a
/// flow collection.
fn quote_name(name: &str) -> String {
    format!("'{}'", name.replace('\'', "''"))
}

fn format_key(name: &str) -> String {
    let is_plain_scalar = name.contains('/')
        && name.starts_with(|character: char| character == '/' || character.is_ascii_alphabetic())
        && name
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "/_*${}".contains(character));
    let key = if is_plain_scalar { name.to_owned() } else { quote_name(name) };
    match key.len() > MAX_IMPLICIT_KEY_LENGTH {
        true => format!("? {key}\n:"),
        false => format!("{key}:"),
    }
}

/// `count` and `optional`, where they are not the default.
fn format_cardinality<T>(entry: &Entry<T>) -> Vec<String> {
    let count = (entry.count != 1).then(|| format!("count: {}", entry.count));
    count.into_iter().chain(entry.is_optional.then(|| "optional: true".to_owned())).collect()
}

/// The YAML of an entry's value.
enum YamlValue {
    Inline(String),
    /// Lines that are indented relative to one another.
    Block(Vec<String>),
}

fn format_flow_mapping(fields: &[String]) -> YamlValue {
    YamlValue::Inline(format!("{{{}}}", fields.join(", ")))
}

fn format_endpoint(entry: &Entry<Properties>) -> YamlValue {
    let properties = PROPERTY_KEYS.iter().zip(&entry.constraints);
    let fields = properties.filter_map(|(key, value)| Some((key, value.as_deref()?)));
    let fields = fields.map(|(&key, value)| match key {
        "type" => format!("type: {}", quote_scalar(value)),
        _ => format!("{key}: {value}"),
    });
    let fields: Vec<_> = fields.chain(format_cardinality(entry)).collect();
    match &entry.constraints[0] {
        Some(type_name) if fields.len() == 1 => YamlValue::Inline(quote_scalar(type_name).into()),
        _ => format_flow_mapping(&fields),
    }
}

fn format_node(entry: &Entry<NodeConstraints>) -> YamlValue {
    let NodeConstraints { enclave, sections } = &entry.constraints;
    let mut lines = format_cardinality(entry);
    lines.extend(enclave.iter().map(|name| format!("enclave: {}", quote_name(&name.text))));
    if sections.iter().all(Vec::is_empty) {
        return format_flow_mapping(&lines);
    }
    for ((key, ..), entries) in SECTIONS.iter().zip(sections) {
        lines.extend(format_section(key, format_entries(entries, format_endpoint)));
    }
    YamlValue::Block(lines)
}

/// The lines of a mapping. Entries of one name become a list.
fn format_entries<T>(
    entries: &[Entry<T>],
    format_value: fn(&Entry<T>) -> YamlValue,
) -> Vec<String> {
    let mut lines = Vec::new();
    for group in entries.chunk_by(|left, right| left.name == right.name) {
        let mut text = format_key(&group[0].name.text);
        for entry in group {
            text += &match (format_value(entry), group.len()) {
                (YamlValue::Inline(value), 1) => format!(" {value}"),
                (YamlValue::Inline(value), _) => format!("\n  - {value}"),
                (YamlValue::Block(block), 1) => format!("\n  {}", block.join("\n  ")),
                (YamlValue::Block(block), _) => format!("\n  - {}", block.join("\n    ")),
            };
        }
        lines.extend(text.lines().map(str::to_owned));
    }
    lines
}

/// `key` with `lines` indented under it, or nothing if there are none.
fn format_section(key: &str, lines: Vec<String>) -> impl Iterator<Item = String> {
    let header = (!lines.is_empty()).then(|| format!("{key}:"));
    header.into_iter().chain(lines.into_iter().map(|line| format!("  {line}")))
}

fn format_name_list(names: &[super::Name]) -> String {
    format!("[{}]", names.iter().map(|name| quote_name(&name.text)).collect::<Vec<_>>().join(", "))
}

fn format_ignore_rule(rule: &IgnoreRule) -> String {
    let fields = [
        rule.finding.map(|kind| format!("finding: {kind}")),
        rule.name.as_ref().map(|name| format!("name: {}", quote_name(&name.text))),
        rule.policy.map(|policy| format!("policy: {policy}")),
        (!rule.nodes.is_empty()).then(|| format!("nodes: {}", format_name_list(&rule.nodes))),
    ];
    format!("- {{{}}}", fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

impl Baseline {
    /// The text that [`Self::parse`] reads.
    pub fn to_yaml(&self) -> String {
        let processes = self.processes.iter().map(|names| format!("- {}", format_name_list(names)));
        let types = self.types.iter().map(|(name, hashes)| match &hashes[..] {
            [hash] => format!("{} {hash}", format_key(name)),
            _ => format!("{} [{}]", format_key(name), hashes.join(", ")),
        });
        let types = types.flat_map(|text| text.lines().map(str::to_owned).collect::<Vec<_>>());
        let sections = [
            ("nodes", format_entries(&self.nodes, format_node)),
            ("processes", processes.collect()),
            ("types", types.collect()),
            ("ignore", self.ignore.iter().map(format_ignore_rule).collect()),
        ];
        let lines = sections.into_iter().flat_map(|(key, lines)| format_section(key, lines));
        lines.fold(format!("version: {FORMAT_VERSION}\n"), |text, line| text + &line + "\n")
    }
}
