//! Inspects a ROS 2 graph, diagnoses communication problems, and checks a robot against a baseline.
//!
//! Every command works on an [`Observation`]. It is read from JSON, which comes from a file or from
//! the cache that the user's RMW fills in this process, so saved and live graphs share one parser.
#![deny(unsafe_code)]

mod baseline;
mod check;
mod cli;
mod commands;
mod completeness;
mod findings;
mod formatting;
mod live;
mod near_miss;
mod observation;
#[allow(unsafe_code)]
mod os;
mod output;
mod reader;

pub use baseline::{Baseline, ConversionOptions};
pub use check::{Report, compare_with_baseline};
pub use cli::IgnoreOptions;
pub use observation::{NodeFilter, Observation};

use output::Output;
use rmw_dds_common_rs::{gid, graph, inspect};

/// A GID is a DDS GUID here. Humble pads it with zeros, which are dropped when a graph is read.
const GID_SIZE: usize = 16;
type Gid = gid::Gid<GID_SIZE>;
type Graph = graph::Snapshot<GID_SIZE>;
type Endpoint = graph::EndpointRecord<GID_SIZE>;
type GraphResource<'a> = inspect::GraphResource<'a, GID_SIZE>;

/// The exit status of a command that read the graph successfully.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Pass = 0,
    Fail = 1,
}

/// The exit status for invalid usage, and for a graph that could not be read.
const EXIT_STATUS_ERROR: i32 = 2;

/// Runs the command line, and terminates the process.
pub fn main() -> ! {
    let result = Output::new().and_then(|mut output| {
        let verdict = cli::parse_arguments(&mut output).and_then(|arguments| match arguments {
            Some(arguments) => commands::run_command(&arguments, &mut output),
            None => Ok(Verdict::Pass),
        });
        output.flush().and(verdict)
    });
    os::exit(match result {
        Ok(verdict) => verdict as i32,
        Err(error) => {
            output::print_warning(&format!("{error:#}"));
            EXIT_STATUS_ERROR
        }
    })
}
