//! `baseline` and `json`: print the graph in a format that is saved to a file.

use crate::Observation;
use crate::baseline::{Baseline, ConversionOptions};
use crate::cli::BaselineOptions;
use crate::formatting::format_count;
use crate::output::{Output, print_warning};
use anyhow::{Result, ensure};
use rmw_dds_common_rs::inspect;
use rmw_dds_common_rs::text::format_excerpt;

/// Prints the counts by which a user notices that the saved graph was not the healthy robot.
fn print_summary(observation: &Observation, output: &mut Output) -> Result<()> {
    output.flush()?;
    let findings = inspect::diagnose_graph(&observation.graph);
    let error_count = findings.iter().filter(|finding| finding.problem.is_error()).count();
    let (node_text, error_text) =
        (format_count(observation.count_nodes(), "node"), format_count(error_count, "error"));
    print_warning(&format!("saved {node_text}; the graph has {error_text}"));
    Ok(())
}

pub fn print_snapshot(observation: &Observation, output: &mut Output) -> Result<()> {
    inspect::write_json(&observation.graph, observation.time.as_deref(), &mut *output)?;
    print_summary(observation, output)
}

pub fn print_baseline(
    observation: &Observation,
    options: &BaselineOptions,
    output: &mut Output,
) -> Result<()> {
    observation.require_usable_graph()?;
    let options = ConversionOptions { all_qos: options.all_qos, variables: &options.variables };
    let (baseline, numbered_nodes) = Baseline::from_observation(observation, &options);
    let yaml = baseline.to_yaml();
    for (name, value) in options.variables {
        ensure!(
            yaml.contains(&format!("${{{name}}}")),
            "--set {name}: no segment of a name (the text between slashes) equals '{}'",
            format_excerpt(value.as_bytes())
        );
    }
    output.write_bytes(yaml.as_bytes());
    if !numbered_nodes.is_empty() {
        print_warning(&format!(
            "these numbers are kept, as they may be serial numbers; replace with * any that changes at each start: {}",
            Vec::from_iter(numbered_nodes).join(", ")
        ));
    }
    print_summary(observation, output)
}
