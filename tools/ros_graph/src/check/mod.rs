//! `check`: compares the graph with a baseline once, until it matches, or continuously.

mod compare;
mod confirmation;
mod endpoints;
mod findings;
mod matching;
mod nodes;
mod report;

pub use compare::compare_with_baseline;
pub use confirmation::write_observation;
pub use report::Report;

use crate::baseline::Baseline;
use crate::cli::{CheckOptions, SourceOptions};
use crate::live::{LiveGraph, POLL_PERIOD};
use crate::output::{Level, Output};
use crate::{NodeFilter, Observation, Verdict, os};
use anyhow::{Result, bail};
use std::time::Instant;

struct Checker<'a> {
    baseline: Baseline,
    source_options: &'a SourceOptions,
    options: &'a CheckOptions,
}

impl Checker<'_> {
    fn compare_observation(&self, observation: &Observation) -> Report {
        compare_with_baseline(&self.baseline, observation, &self.options.ignore)
    }

    fn compare_from_new_participant(&self, live_graph: &LiveGraph) -> Result<Report> {
        let observation = confirmation::observe_from_new_participant(
            self.source_options,
            &live_graph.observation,
        )?;
        Ok(self.compare_observation(&observation))
    }

    /// The long-lived participant only decides when to check. The result is always that of a new
    /// one, so a crashed process neither passes nor counts as a duplicate of its replacement.
    fn wait_for_match(&self, live_graph: &mut LiveGraph, deadline: Instant) -> Result<Report> {
        loop {
            live_graph.wait_for_discovery()?;
            if self.compare_observation(&live_graph.observation).is_pass()
                || !live_graph.wait_for_change(deadline)?
            {
                let report = self.compare_from_new_participant(live_graph)?;
                if report.is_pass() || Instant::now() >= deadline {
                    return Ok(report);
                }
            }
        }
    }

    /// Prints a report whenever the verdict or its causes change, until `output` is closed.
    fn follow_graph(&self, live_graph: &mut LiveGraph, output: &mut Output) -> Result<()> {
        let mut printed_report: Option<Report> = None;
        while !output.is_closed() && !os::is_stop_requested() {
            live_graph.wait_for_discovery()?;
            let is_printed = |report: &Report| {
                printed_report.iter().any(|last_report| last_report.has_same_causes(report))
            };
            let mut is_outdated = !is_printed(&self.compare_observation(&live_graph.observation));
            if is_outdated
                && let report = self.compare_from_new_participant(live_graph)?
                && !is_printed(&report)
            {
                report.write_report(output, self.options.json);
                if let Some(reason) = report.unknown_reason.as_ref().filter(|_| !self.options.json)
                {
                    output.write_message(Level::Failed, reason);
                }
                output.flush()?;
                printed_report = Some(report);
            }
            // A process that exits passes through several states, so the next comparison waits for
            // one settle time after the first change.
            let mut next_check_time = Instant::now() + self.source_options.settle_time;
            while !(is_outdated && Instant::now() >= next_check_time)
                && !output.is_closed()
                && !os::is_stop_requested()
            {
                if !is_outdated && live_graph.refresh_observation()? {
                    (is_outdated, next_check_time) =
                        (true, Instant::now() + self.source_options.settle_time);
                }
                std::thread::sleep(POLL_PERIOD);
            }
        }
        Ok(())
    }

    fn write_verdict(&self, report: Report, output: &mut Output) -> Result<Verdict> {
        report.write_report(output, self.options.json);
        // The result does not wait for the participant to leave the domain.
        output.flush()?;
        match &report.unknown_reason {
            Some(reason) => bail!("{reason}"),
            None => Ok(if report.is_pass() { Verdict::Pass } else { Verdict::Fail }),
        }
    }
}

pub fn run_check(
    source_options: &SourceOptions,
    options: &CheckOptions,
    output: &mut Output,
) -> Result<Verdict> {
    let start_time = Instant::now();
    let checker = Checker {
        baseline: Baseline::load(&options.baseline, &options.variables)?,
        source_options,
        options,
    };
    if let Some(path) = &source_options.snapshot_path {
        let report = checker.compare_observation(&Observation::load(path, NodeFilter::All)?);
        return checker.write_verdict(report, output);
    }
    let mut live_graph = LiveGraph::join_domain(source_options, NodeFilter::All)?;
    if options.follow {
        return match checker.follow_graph(&mut live_graph, output) {
            Err(error) if !os::is_stop_requested() => Err(error),
            _ => Ok(Verdict::Pass),
        };
    }
    let report = match options.wait_timeout {
        Some(timeout) => checker.wait_for_match(&mut live_graph, start_time + timeout)?,
        None => {
            live_graph.wait_for_discovery()?;
            checker.compare_observation(&live_graph.observation)
        }
    };
    checker.write_verdict(report, output)
}
