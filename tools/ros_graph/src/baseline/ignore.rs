//! What `doctor` and `check` accept: a baseline's `ignore` list, `--ignore` and `--ignore-finding`.

use super::normalized::escape_name;
use super::pattern::{PatternIndex, Wildcard};
use super::{Name, PARTICIPANT_ENTRY_NAME};
use crate::cli::IgnoreOptions;
use crate::output::Level;
use rmw_dds_common_rs::inspect::{Finding, Problem};

/// The differences of `check` that can be ignored like a finding.
pub const NEW_PUBLISHER: &str = "new_publisher";
pub const NEW_SERVER: &str = "new_server";

/// The valid values of `--ignore-finding` and of a rule's `finding`.
pub fn list_finding_kinds() -> Vec<&'static str> {
    Problem::ALL.iter().map(|problem| problem.name()).chain([NEW_PUBLISHER, NEW_SERVER]).collect()
}

/// One item of a baseline's `ignore` list. A field that is absent matches anything.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct IgnoreRule {
    pub finding: Option<&'static str>,
    pub name: Option<Name>,
    pub policy: Option<&'static str>,
    pub nodes: Vec<Name>,
}

/// A finding, with its names in the form that a baseline has.
pub struct NormalizedFinding {
    pub level: Level,
    pub kind: &'static str,
    /// Its topic, service or action, or else its node.
    pub subject: String,
    pub policy: Option<&'static str>,
    pub nodes: Vec<String>,
    /// The affected providers and consumers.
    pub affected_nodes: [Vec<String>; 2],
}

impl NormalizedFinding {
    /// A finding that the diagnosis did not report, to test whether it would be ignored.
    pub fn from_parts(kind: &'static str, subject: &str, nodes: Vec<String>) -> Self {
        let (subject, affected_nodes) = (subject.to_owned(), Default::default());
        Self { level: Level::Error, kind, subject, policy: None, nodes, affected_nodes }
    }

    pub fn new(finding: &Finding) -> Self {
        let escape_names =
            |names: &Vec<Vec<u8>>| names.iter().map(|name| escape_name(name)).collect();
        let subject = finding.kind.map_or(finding.nodes.first(), |_| Some(&finding.topic));
        Self {
            level: Level::from_problem(finding.problem),
            kind: finding.problem.name(),
            subject: subject.map(|name| escape_name(name)).unwrap_or_default(),
            policy: finding.policy.map(|policy| policy.name()),
            nodes: escape_names(&finding.nodes),
            affected_nodes: finding.affected_nodes.each_ref().map(escape_names),
        }
    }
}

/// Whether `name` matches in `index`, where `participant` represents any participant.
fn find_groups<'a>(index: &PatternIndex<'a>, name: &'a str) -> impl Iterator<Item = usize> {
    index.find_groups(if name.starts_with("participant ") { PARTICIPANT_ENTRY_NAME } else { name })
}

fn index_names<'a>(names: impl IntoIterator<Item = &'a str>) -> PatternIndex<'a> {
    PatternIndex::new(names, Wildcard::AcrossSegments)
}

/// The rules of a baseline and of the command line, indexed.
pub struct IgnoreList<'a> {
    options: &'a IgnoreOptions,
    /// The names of the rules that have only a name.
    ignored_names: PatternIndex<'a>,
    /// The other rules, each with its nodes.
    finding_rules: Vec<(&'a IgnoreRule, PatternIndex<'a>)>,
    finding_rule_names: PatternIndex<'a>,
}

impl<'a> IgnoreList<'a> {
    pub fn new(rules: &'a [IgnoreRule], options: &'a IgnoreOptions) -> Self {
        let get_name = |rule: &&'a IgnoreRule| rule.name.as_ref().map_or("*", |name| &name.text);
        let (finding_rules, name_rules): (Vec<_>, Vec<_>) =
            rules.iter().partition(|rule| rule.finding.is_some());
        let index_nodes = |rule: &'a IgnoreRule| {
            (rule, index_names(rule.nodes.iter().map(|node| node.text.as_str())))
        };
        Self {
            options,
            ignored_names: index_names(name_rules.iter().map(get_name)),
            finding_rule_names: index_names(finding_rules.iter().map(get_name)),
            finding_rules: finding_rules.into_iter().map(index_nodes).collect(),
        }
    }

    /// Whether everything about this node, topic, service or action is ignored.
    pub fn has_name(&self, name: &str) -> bool {
        find_groups(&self.ignored_names, name).next().is_some()
            || self.options.ignore.iter().any(|glob| glob.matches(name))
    }

    /// A finding is also ignored if every node on one of its sides is.
    pub fn has_finding(&self, finding: &NormalizedFinding) -> bool {
        let is_side_ignored =
            |nodes: &Vec<String>| !nodes.is_empty() && nodes.iter().all(|node| self.has_name(node));
        let is_rule_match = |&index: &usize| {
            let (rule, nodes) = &self.finding_rules[index];
            rule.finding == Some(finding.kind)
                && (rule.policy.is_none() || rule.policy == finding.policy)
                && (rule.nodes.is_empty()
                    || finding.nodes.iter().all(|node| find_groups(nodes, node).next().is_some()))
        };
        let rule_names = &self.finding_rule_names;
        self.options.ignore_finding.iter().any(|kind| kind == finding.kind)
            || self.has_name(&finding.subject)
            || finding.affected_nodes.iter().chain([&finding.nodes]).any(is_side_ignored)
            || find_groups(rule_names, &finding.subject)
                .any(|group_index| rule_names.groups[group_index].iter().any(is_rule_match))
    }
}
