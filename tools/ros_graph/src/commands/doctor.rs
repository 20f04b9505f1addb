//! `doctor`: prints the findings and returns a verdict.

use crate::baseline::ignore::{IgnoreList, IgnoreRule, NormalizedFinding};
use crate::findings::{Finding, collect_findings};
use crate::formatting::format_count;
use crate::output::{Level, Output};
use crate::{Observation, Verdict, cli};
use anyhow::Result;
use rmw_dds_common_rs::inspect::{encode_name, to_json_line};
use serde::Serialize;
use std::borrow::Cow;

#[derive(Serialize)]
struct JsonReport<'a> {
    #[serde(rename = "nodes")]
    node_count: usize,
    #[serde(rename = "errors")]
    error_count: usize,
    #[serde(rename = "warnings")]
    warning_count: usize,
    findings: Vec<JsonFinding<'a>>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    level: &'static str,
    problem: &'static str,
    kind: Option<&'static str>,
    name: Option<Cow<'a, str>>,
    policy: Option<&'static str>,
    nodes: Vec<Cow<'a, str>>,
    near_miss: Option<Cow<'a, str>>,
    message: &'a str,
}

fn to_json_finding(finding: &Finding) -> JsonFinding<'_> {
    let diagnosis = &finding.diagnosis;
    JsonFinding {
        level: finding.get_level().as_str(),
        problem: diagnosis.problem.name(),
        kind: diagnosis.kind.map(|kind| kind.name()),
        name: diagnosis.kind.map(|_| encode_name(&diagnosis.topic)),
        policy: diagnosis.policy.map(|policy| policy.name()),
        nodes: diagnosis.nodes.iter().map(|node| encode_name(node)).collect(),
        near_miss: finding.near_miss.as_deref().map(encode_name),
        message: &diagnosis.message,
    }
}

pub fn run_doctor(
    observation: &Observation,
    options: &cli::DoctorOptions,
    rules: &[IgnoreRule],
    output: &mut Output,
) -> Result<Verdict> {
    let name = options.name.as_ref().map(|name| observation.resolve_name(name)).transpose()?;
    let ignore_list = IgnoreList::new(rules, &options.ignore);
    let mut findings = collect_findings(observation);
    findings.retain(|finding| {
        name.as_ref().is_none_or(|name| finding.refers_to(name))
            && !ignore_list.has_finding(&NormalizedFinding::new(&finding.diagnosis))
    });
    let [error_count, warning_count] = [Level::Error, Level::Warning]
        .map(|level| findings.iter().filter(|finding| finding.get_level() == level).count());
    let node_count = observation.count_nodes();
    if options.json {
        observation.require_usable_graph()?;
        let findings = findings.iter().map(to_json_finding).collect();
        output.write_bytes(&to_json_line(&JsonReport {
            node_count,
            error_count,
            warning_count,
            findings,
        }));
    } else {
        // A finding may explain why the graph has no nodes.
        findings.iter().for_each(|finding| {
            output.write_message(finding.get_level(), &finding.diagnosis.message)
        });
        observation.require_usable_graph()?;
        let counts = [(node_count, "node"), (error_count, "error"), (warning_count, "warning")];
        output.write_line(counts.map(|(count, noun)| format_count(count, noun)).join(", "));
    }
    Ok(if error_count > 0 || (options.strict && warning_count > 0) {
        Verdict::Fail
    } else {
        Verdict::Pass
    })
}
