//! The commands and their options.

use crate::baseline::ignore::list_finding_kinds;
use crate::output::Output;
use anyhow::{Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};
use rmw_dds_common_rs::text::escape_text;
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  ros_graph doctor                          Diagnose communication problems
  ros_graph info /cmd_vel                   Show a topic's endpoints and their QoS
  ros_graph baseline > robot.yaml           Save the healthy robot once,
  ros_graph check robot.yaml --wait 60      and then gate each boot on it
  ros_graph dot /ekf | dot -Tsvg > ekf.svg  Draw a node and its neighbours
  ros_graph doctor --from graph.json        Examine a saved graph, with no DDS

It joins the graph as a hidden node on your RMW, so it follows the same variables as your nodes.

Exit status: 0 on success, 1 if doctor or check finds a fault, and 2 for invalid usage or if the
graph cannot be read.";

const DOCTOR_LIMITATIONS: &str = "\
rmw does not carry DDS partitions or ownership, so doctor cannot check them: endpoints that differ
only in those look as if they matched.";

/// Inspects a ROS 2 graph, diagnoses communication problems, and checks a robot against a baseline.
#[derive(Parser)]
#[command(name = "ros_graph", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub source_options: SourceOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Graph source")]
pub struct SourceOptions {
    /// Read a snapshot that `json` saved (- for standard input)
    #[arg(long = "from", global = true, value_name = "FILE")]
    pub snapshot_path: Option<PathBuf>,
    /// Join this domain, overriding ROS_DOMAIN_ID
    #[arg(long, global = true, value_name = "ID", value_parser = clap::value_parser!(u8).range(..=232))]
    pub domain: Option<u8>,
    /// Wait this long after the last new entity; every other discovery wait scales with it
    #[arg(long = "settle", global = true, value_name = "SECONDS", value_parser = parse_seconds, default_value = "1.2")]
    pub settle_time: Duration,
    /// Stop waiting for discovery after this long [default: 20 times --settle]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the nodes
    Nodes,
    /// List the topics and their types
    Topics,
    /// List the services and their types
    Services,
    /// List the actions and their types
    Actions,
    /// Show a node, topic, service or action: endpoints, types, QoS and findings
    Info {
        /// Its full name
        name: String,
    },
    /// Diagnose why nodes do not communicate
    #[command(after_help = DOCTOR_LIMITATIONS)]
    Doctor(DoctorOptions),
    /// Print the graph of a healthy robot as an editable baseline, in YAML
    Baseline(BaselineOptions),
    /// Compare the graph with a baseline
    Check(CheckOptions),
    /// Print the graph for the `check` process that started this one
    #[command(hide = true)]
    Observe,
    /// Print the whole graph as JSON
    Json,
    /// Print the graph for Graphviz, with errors in red
    Dot {
        /// Draw only this node, topic, service or action, and its neighbours
        name: Option<String>,
        /// Also draw infrastructure such as /tf, and names that have no subscription or client
        #[arg(long)]
        all: bool,
    },
    /// Print each change until interrupted
    Watch(WatchOptions),
    /// List this machine's ROS processes, with their RMW and their rmw_dds_common implementation
    Processes,
}

#[derive(Args)]
pub struct DoctorOptions {
    /// Report only on this node, topic, service or action
    pub name: Option<String>,
    /// Print the findings as JSON
    #[arg(long)]
    pub json: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Omit the findings that this baseline's ignore list accepts (- for standard input)
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Set a variable of the baseline (may be repeated)
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_variable, requires = "baseline")]
    pub variables: Vec<(String, String)>,
    #[command(flatten)]
    pub ignore: IgnoreOptions,
}

// A doc comment here would replace the description of each command that includes these options.
#[allow(missing_docs)]
#[derive(Args, Default)]
pub struct IgnoreOptions {
    /// Ignore the nodes, topics, services and actions that match, such as '/debug/*' (may be repeated)
    #[arg(long, value_name = "GLOB")]
    pub ignore: Vec<glob::Pattern>,
    /// Ignore the findings of this kind (may be repeated)
    #[arg(long, value_name = "KIND", value_parser = PossibleValuesParser::new(list_finding_kinds()))]
    pub ignore_finding: Vec<String>,
}

#[derive(Args)]
pub struct BaselineOptions {
    /// Write every QoS policy, so that check enforces it
    #[arg(long)]
    pub all_qos: bool,
    /// Write ${NAME} for each segment of a name that equals VALUE (may be repeated)
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_variable)]
    pub variables: Vec<(String, String)>,
}

#[derive(Args)]
pub struct CheckOptions {
    /// The output of `baseline` or `json` for the healthy robot (- for standard input)
    pub baseline: PathBuf,
    /// Wait up to this long for a booting robot to match
    #[arg(long = "wait", value_name = "SECONDS", value_parser = parse_seconds)]
    pub wait_timeout: Option<Duration>,
    /// Keep running, and print when the verdict or its causes change
    #[arg(long, conflicts_with = "wait_timeout")]
    pub follow: bool,
    /// Print the verdict and the differences as JSON
    #[arg(long)]
    pub json: bool,
    /// Set a variable of the baseline (may be repeated)
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_variable)]
    pub variables: Vec<(String, String)>,
    #[command(flatten)]
    pub ignore: IgnoreOptions,
}

#[derive(Args)]
pub struct WatchOptions {
    /// Start each line with the time, in UTC
    #[arg(long = "times")]
    pub show_timestamps: bool,
    /// Print only nodes
    #[arg(long)]
    pub nodes: bool,
    /// Print only findings, as they appear and disappear (with --nodes, both)
    #[arg(long)]
    pub findings: bool,
}

fn parse_variable(text: &str) -> Result<(String, String), &'static str> {
    let is_valid_variable = |(name, value): &(&str, &str)| {
        let is_identifier = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_identifier && !name.is_empty() && !value.is_empty()
    };
    let variable = text.split_once('=').filter(is_valid_variable);
    variable.map(|(name, value)| (name.into(), value.into())).ok_or("expected a name of letters, digits and underscores, then =, then a value that is not empty")
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|value| (0.001..=3600.0).contains(value));
    seconds.map(Duration::from_secs_f64).ok_or("expected a value from 0.001 to 3600 seconds")
}

/// Returns the process's arguments, or `None` after printing the help or the version.
pub fn parse_arguments(output: &mut Output) -> Result<Option<Arguments>> {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => {
            // The message contains user input.
            let text = error.render().to_string();
            let lines: Vec<_> = text.lines().map(|line| escape_text(line.as_bytes())).collect();
            if error.use_stderr() {
                bail!("{}", lines.join("\n").trim_start_matches("error: "));
            }
            output.write_line(lines.join("\n"));
            return Ok(None);
        }
    };
    if let Some(snapshot_path) = &arguments.source_options.snapshot_path {
        ensure!(
            arguments.source_options.domain.is_none(),
            "--domain needs a live graph, not --from"
        );
        match &arguments.command {
            Command::Watch(_) => bail!("watch needs a live graph, not --from"),
            Command::Processes => {
                bail!("processes inspects this machine and does not accept --from")
            }
            Command::Check(CheckOptions { follow: true, .. }) => {
                bail!("--follow needs a live graph, not --from")
            }
            Command::Check(CheckOptions { wait_timeout: Some(_), .. }) => {
                bail!("--wait needs a live graph, not --from")
            }
            Command::Check(CheckOptions { baseline, .. })
            | Command::Doctor(DoctorOptions { baseline: Some(baseline), .. })
                if baseline == snapshot_path && snapshot_path.as_os_str() == "-" =>
            {
                bail!("the baseline and --from cannot both be standard input")
            }
            _ => {}
        }
    }
    Ok(Some(arguments))
}
