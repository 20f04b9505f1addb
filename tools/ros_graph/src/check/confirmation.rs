//! Observes the graph from a new participant.
//!
//! A participant lists a crashed peer until that peer's lease expires, but a new one never discovers
//! it. The new participant is in a child process, because Cyclone DDS shares what it has discovered
//! among the participants of one process.

use crate::cli::SourceOptions;
use crate::live::{LiveGraph, POLL_PERIOD};
use crate::output::Output;
use crate::{NodeFilter, Observation, os};
use anyhow::{Context, Result, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rmw_dds_common_rs::inspect;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

/// Runs in the child process. Writes a line with the reason why the graph is incomplete, if it is, and then
/// the snapshot.
pub fn write_observation(source_options: &SourceOptions, output: &mut Output) -> Result<()> {
    let mut live_graph = LiveGraph::join_domain(source_options, NodeFilter::All)?;
    live_graph.wait_for_discovery()?;
    output.write_line(live_graph.observation.incomplete_reason.as_deref().unwrap_or_default());
    output.write_bytes(&inspect::to_json(&live_graph.observation.graph, None));
    output.flush()
}

fn run_child_process(source_options: &SourceOptions) -> Result<Vec<u8>> {
    // This path stays valid if the package is upgraded while the tool runs.
    let mut command = Command::new("/proc/self/exe");
    command
        .arg0("ros_graph")
        .arg("observe")
        .arg(format!("--settle={}", source_options.settle_time.as_secs_f64()));
    command
        .args(source_options.timeout.map(|timeout| format!("--timeout={}", timeout.as_secs_f64())));
    command.args(source_options.domain.map(|domain| format!("--domain={domain}")));
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
    let process_id = Pid::from_raw(child.id().cast_signed());
    let wait_thread = std::thread::spawn(move || child.wait_with_output());
    while !wait_thread.is_finished() && !os::is_stop_requested() {
        std::thread::sleep(POLL_PERIOD);
    }
    if !wait_thread.is_finished() {
        // `kill` fails only if the child has just exited.
        let _ = kill(process_id, Signal::SIGTERM);
    }
    let child_output =
        wait_thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
    ensure!(!os::is_stop_requested(), "interrupted");
    ensure!(
        child_output.status.success(),
        "the child process terminated with {}",
        child_output.status
    );
    Ok(child_output.stdout)
}

/// The graph that a new participant discovers with the settings of `parent_observation`.
pub fn observe_from_new_participant(
    source_options: &SourceOptions,
    parent_observation: &Observation,
) -> Result<Observation> {
    let bytes = run_child_process(source_options)
        .context("cannot observe the graph from a new participant")?;
    let (reason, snapshot) = bytes.split_at(memchr::memchr(b'\n', &bytes).unwrap_or(0));
    Ok(Observation {
        incomplete_reason: (!reason.is_empty()).then(|| String::from_utf8_lossy(reason).into()),
        observer: parent_observation.observer,
        location: parent_observation.location.clone(),
        ..Observation::parse(snapshot, NodeFilter::All)?
    })
}
