//! The result of a comparison, as text and as JSON.

use crate::formatting::format_count;
use crate::output::{Level, Output};
use rmw_dds_common_rs::inspect::{join_truncated, to_json_line};
use serde::Serialize;

/// Like `format_name_list`, for `names` that are already escaped.
pub fn join_names(names: &[impl AsRef<str>]) -> String {
    join_truncated(names.iter().map(|name| name.as_ref().to_owned()), ", ")
}

/// One line of a report. It fails the check unless it is a note.
#[derive(PartialEq, Eq, Serialize)]
pub struct Difference {
    pub level: Level,
    pub kind: &'static str,
    pub nodes: Vec<String>,
    /// The topics, services and actions.
    pub names: Vec<String>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub message: String,
}

impl Difference {
    pub fn new(level: Level, kind: &'static str, message: String) -> Self {
        Self { level, kind, nodes: vec![], names: vec![], expected: None, actual: None, message }
    }

    pub fn with_nodes(self, nodes: &[impl ToString]) -> Self {
        Self { nodes: nodes.iter().map(ToString::to_string).collect(), ..self }
    }

    pub fn with_names(self, names: &[impl ToString]) -> Self {
        Self { names: names.iter().map(ToString::to_string).collect(), ..self }
    }

    pub fn with_values(self, expected: impl ToString, actual: impl ToString) -> Self {
        Self { expected: Some(expected.to_string()), actual: Some(actual.to_string()), ..self }
    }
}

/// The differences between a graph and a baseline, causes first.
#[derive(Default, Serialize)]
pub struct Report {
    /// Why there is no verdict: the graph is incomplete or empty.
    #[serde(rename = "reason")]
    pub(super) unknown_reason: Option<String>,
    #[serde(rename = "nodes")]
    pub(super) baseline_node_count: usize,
    #[serde(rename = "accepted_errors")]
    pub(super) accepted_error_count: usize,
    pub(super) differences: Vec<Difference>,
}

#[derive(Serialize)]
struct JsonReport<'a> {
    verdict: &'static str,
    #[serde(flatten)]
    report: &'a Report,
}

impl Report {
    /// The message of each difference.
    pub fn iter_messages(&self) -> impl Iterator<Item = &str> {
        self.differences.iter().map(|difference| difference.message.as_str())
    }

    fn iter_failures(&self) -> impl Iterator<Item = &Difference> {
        self.differences.iter().filter(|difference| difference.level != Level::Note)
    }

    /// Whether any difference is more than a note.
    pub fn has_failures(&self) -> bool {
        self.iter_failures().next().is_some()
    }

    /// Whether the graph is complete and matches the baseline.
    pub fn is_pass(&self) -> bool {
        self.unknown_reason.is_none() && !self.has_failures()
    }

    /// Whether the two reports differ only in their notes.
    pub(super) fn has_same_causes(&self, other: &Self) -> bool {
        self.unknown_reason == other.unknown_reason
            && self.iter_failures().eq(other.iter_failures())
    }

    /// As text, a report with no verdict has no last line: the caller prints the reason.
    pub(super) fn write_report(&self, output: &mut Output, is_json: bool) {
        let level = if self.is_pass() { Level::Ok } else { Level::Failed };
        if is_json {
            let verdict = if self.unknown_reason.is_some() { "unknown" } else { level.as_str() };
            return output.write_bytes(&to_json_line(&JsonReport { verdict, report: self }));
        }
        for difference in &self.differences {
            output.write_message(difference.level, &difference.message);
        }
        let mut counts_text = format_count(self.baseline_node_count, "node");
        if self.accepted_error_count > 0 {
            counts_text +=
                &format!(", {}", format_count(self.accepted_error_count, "accepted error"));
        }
        let summary = match self.iter_failures().count() {
            _ if self.unknown_reason.is_some() => return,
            0 => "the graph matches".to_owned(),
            failure_count => format!("{} from", format_count(failure_count, "difference")),
        };
        output.write_message(level, &format!("{summary} the baseline ({counts_text})"));
    }
}
