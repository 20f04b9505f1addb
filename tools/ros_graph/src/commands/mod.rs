//! Runs a command on the graph that the options select.

mod doctor;
mod info;
mod listing;
mod processes;
mod save;
mod watch;

use crate::baseline::Baseline;
use crate::cli::{Arguments, Command, SourceOptions};
use crate::live::LiveGraph;
use crate::output::{self, Output};
use crate::{NodeFilter, Observation, Verdict, check};
use anyhow::Result;
use rmw_dds_common_rs::inspect::{self, DotOptions};
use rmw_dds_common_rs::names::Channel;

pub fn run_command(arguments: &Arguments, output: &mut Output) -> Result<Verdict> {
    let source_options = &arguments.source_options;
    match &arguments.command {
        Command::Nodes => print_graph(source_options, output, listing::list_nodes),
        Command::Topics => print_graph(source_options, output, |observation, output| {
            listing::list_channels(observation, &[Channel::Topic], output)
        }),
        Command::Services => print_graph(source_options, output, |observation, output| {
            listing::list_channels(observation, &[Channel::Request, Channel::Reply], output)
        }),
        Command::Actions => print_graph(source_options, output, listing::list_actions),
        Command::Info { name } => print_graph(source_options, output, |observation, output| {
            info::print_info(observation, name, output)
        }),
        Command::Json => print_graph(source_options, output, save::print_snapshot),
        Command::Baseline(options) => {
            observe_graph(source_options, NodeFilter::Visible, output, |observation, output| {
                save::print_baseline(observation, options, output).map(|()| Verdict::Pass)
            })
        }
        Command::Dot { name, all } => print_graph(source_options, output, |observation, output| {
            let focus = name.as_ref().map(|name| observation.resolve_name(name)).transpose()?;
            let options = DotOptions { focus: focus.as_deref(), include_all: *all };
            output.write_bytes(&inspect::to_dot(&observation.graph, options));
            Ok(())
        }),
        Command::Doctor(options) => {
            let baseline =
                options.baseline.as_ref().map(|path| Baseline::load(path, &options.variables));
            let rules = baseline.transpose()?.unwrap_or_default().ignore;
            observe_graph(source_options, NodeFilter::All, output, |observation, output| {
                doctor::run_doctor(observation, options, &rules, output)
            })
        }
        Command::Check(options) => check::run_check(source_options, options, output),
        Command::Observe => {
            check::write_observation(source_options, output).map(|()| Verdict::Pass)
        }
        Command::Watch(options) => {
            watch::run_watch(source_options, options, output).map(|()| Verdict::Pass)
        }
        Command::Processes => processes::list_processes(output).map(|()| Verdict::Pass),
    }
}

/// Runs `command` on the snapshot, or else on the live graph once discovery is complete.
fn observe_graph(
    source_options: &SourceOptions,
    filter: NodeFilter,
    output: &mut Output,
    command: impl FnOnce(&Observation, &mut Output) -> Result<Verdict>,
) -> Result<Verdict> {
    if let Some(path) = &source_options.snapshot_path {
        return command(&Observation::load(path, filter)?, output);
    }
    let mut live_graph = LiveGraph::join_domain(source_options, filter)?;
    live_graph.wait_for_discovery()?;
    let verdict = command(&live_graph.observation, output);
    // Flushes before the node's shutdown, which can be slow.
    output.flush().and(verdict)
}

/// Runs a command that has no verdict. An empty graph is a valid result.
fn print_graph(
    source_options: &SourceOptions,
    output: &mut Output,
    command: impl FnOnce(&Observation, &mut Output) -> Result<()>,
) -> Result<Verdict> {
    observe_graph(source_options, NodeFilter::All, output, |observation, output| {
        command(observation, output)?;
        observation.require_complete_graph()?;
        if let Err(error) = observation.require_nodes() {
            output::print_warning(&error.to_string());
        }
        Ok(Verdict::Pass)
    })
}
