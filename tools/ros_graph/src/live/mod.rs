//! The graph that the user's RMW discovers.

#[allow(unsafe_code)]
mod abi;
mod discovery;
pub mod local_domains;
#[allow(unsafe_code)]
mod rcl;

pub use abi::{Event, Subject};

use crate::completeness::{collect_participant_status, describe_missing_data, remove_stale_claims};
use crate::formatting::format_count;
use crate::observation::{NodeFilter, Observation, TOOL_NODE_PREFIX};
use crate::output::Progress;
use crate::{cli, os, reader};
use anyhow::{Context, Result, ensure};
use discovery::{DiscoveryTracker, TimeoutCause};
use rcl::HiddenNode;
use rmw_dds_common_rs::inspect::Vendor;
use rmw_dds_common_rs::text::escape_text;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::ffi::OsStringExt;
use std::time::{Duration, Instant, SystemTime};

/// The interval between reads of the graph's generation.
pub const POLL_PERIOD: Duration = Duration::from_millis(20);

/// The environment variables that affect discovery, other than the domain and the RMW.
const DISCOVERY_VARIABLES: &[&str] = &[
    "ROS_AUTOMATIC_DISCOVERY_RANGE",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS2_EASY_MODE",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTDDS_BUILTIN_TRANSPORTS",
    "FASTDDS_ENVIRONMENT_FILE",
    "CYCLONEDDS_URI",
    "RMW_CONNEXT_INITIAL_PEERS",
    "NDDS_DISCOVERY_PEERS",
    "NDDS_QOS_PROFILES",
    "ROS_SECURITY_ENABLE",
    "ROS_SECURITY_STRATEGY",
    "ROS_SECURITY_KEYSTORE",
    "ROS_SECURITY_ENCLAVE_OVERRIDE",
];

/// Precedes the user's CYCLONEDDS_URI. By default Cyclone announces a new participant twice and then
/// waits for 8 s, so at 10% packet loss 1% of the peers would not respond in time.
const CYCLONE_CONFIG_PREFIX: &str = "<Discovery><SPDPInterval>1s</SPDPInterval></Discovery>,";

/// Returns the value that the user has set, also in a child process of the tool.
fn read_user_variable(name: &str) -> Vec<u8> {
    let value = std::env::var_os(name).unwrap_or_default().into_vec();
    value.strip_prefix(CYCLONE_CONFIG_PREFIX.as_bytes()).unwrap_or(&value).to_vec()
}

/// With DDS Security, the GID does not contain the vendor.
fn get_vendor(rmw: &str) -> Vendor {
    [("fastrtps", Vendor::FastDds), ("cyclonedds", Vendor::Cyclone), ("connext", Vendor::Connext)]
        .into_iter()
        .find_map(|(name, vendor)| rmw.contains(name).then_some(vendor))
        .unwrap_or(Vendor::Other)
}

fn format_discovery_settings() -> String {
    let format_variable = |name: &&str| {
        let value = read_user_variable(name);
        (!value.is_empty()).then(|| format!("{name}={}", escape_text(&value)))
    };
    let settings: Vec<_> = DISCOVERY_VARIABLES.iter().filter_map(format_variable).collect();
    if settings.is_empty() { "the default discovery settings".into() } else { settings.join(", ") }
}

fn format_location(node: &HiddenNode) -> String {
    format!("on domain {} with {} and {}", node.domain, node.rmw, format_discovery_settings())
}

/// A hidden node, and the graph that it has discovered.
pub struct LiveGraph {
    node: HiddenNode,
    node_name: String,
    filter: NodeFilter,
    /// The maximum time to wait for discovery.
    pub timeout: Duration,
    tracker: DiscoveryTracker,
    /// The graph as of the last refresh.
    pub observation: Observation,
    /// Limits reading to half of the time, so that reading a large graph does not starve discovery.
    next_read_time: Instant,
}

fn read_graph(node: &mut HiddenNode, node_name: &str, filter: NodeFilter) -> Result<Observation> {
    let location = format_location(node);
    let document = reader::parse_document(str::from_utf8(node.get_json()?)?)?;
    let observer = reader::find_participant(&document, node_name);
    Ok(Observation { observer, location, ..Observation::from_document(document, filter)? })
}

impl LiveGraph {
    /// Joins the graph. Call it once, while the process is single-threaded.
    pub fn join_domain(source_options: &cli::SourceOptions, filter: NodeFilter) -> Result<Self> {
        // A discovery server sends an ordinary client only the endpoints that match its own.
        os::set_environment_variable("ROS_SUPER_CLIENT", "TRUE");
        let cyclone_config = [CYCLONE_CONFIG_PREFIX.into(), read_user_variable("CYCLONEDDS_URI")];
        os::set_environment_variable("CYCLONEDDS_URI", OsString::from_vec(cyclone_config.concat()));
        os::isolate_middleware();
        os::install_stop_handlers();
        // Process IDs are not unique across containers.
        let node_name = format!("{TOOL_NODE_PREFIX}{:016x}", RandomState::new().hash_one(()));
        let mut node = HiddenNode::new(&node_name, source_options.domain)?;
        let observation =
            read_graph(&mut node, &node_name, filter).context("cannot read the live graph")?;
        let now = Instant::now();
        let mut tracker =
            DiscoveryTracker::new(source_options.settle_time, get_vendor(&node.rmw), now);
        tracker.update_statuses(collect_participant_status(&observation.graph), now);
        let timeout = source_options.timeout.unwrap_or(20 * source_options.settle_time);
        Ok(Self { node, node_name, filter, timeout, tracker, observation, next_read_time: now })
    }

    /// Reads the graph if it has changed, and returns whether it did so.
    pub fn refresh_observation(&mut self) -> Result<bool> {
        let start_time = Instant::now();
        if start_time < self.next_read_time || self.is_current()? {
            return Ok(false);
        }
        self.observation = read_graph(&mut self.node, &self.node_name, self.filter)
            .context("cannot read the live graph")?;
        self.tracker
            .update_statuses(collect_participant_status(&self.observation.graph), start_time);
        self.next_read_time = Instant::now() + start_time.elapsed();
        Ok(true)
    }

    fn is_current(&self) -> Result<bool> {
        Ok(self.node.get_generation()? == self.observation.graph.generation)
    }

    /// Sleeps for [`POLL_PERIOD`]. Fails if a stop signal was received.
    fn sleep_with_progress(&self, progress: &mut Progress, label: &str) -> Result<()> {
        let node_count_text = format_count(self.observation.count_nodes(), "node");
        progress.set_text(format!("{label}: {node_count_text} so far"));
        std::thread::sleep(POLL_PERIOD);
        ensure!(!os::is_stop_requested(), "interrupted");
        Ok(())
    }

    /// Waits until discovery is complete or the timeout expires. Returns whether it is complete.
    pub fn wait_for_discovery(&mut self) -> Result<bool> {
        let (deadline, mut progress) = (Instant::now() + self.timeout, Progress::default());
        let (is_complete, now) = loop {
            // Read before the refresh, so that a slow refresh does not count as idle time.
            let now = Instant::now();
            if self.refresh_observation()? || self.is_current()? {
                let is_complete = self.tracker.is_complete(now);
                if is_complete || now >= deadline {
                    break (is_complete, now);
                }
            }
            self.sleep_with_progress(&mut progress, "Waiting for discovery")?;
        };
        let observation = &mut self.observation;
        observation.time = Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string());
        let cause = self.tracker.find_timeout_cause(now).filter(|_| !is_complete);
        observation.incomplete_reason = cause.map(|cause| {
            let description = match cause {
                TimeoutCause::MissingData(gid, status) => {
                    describe_missing_data(&observation.graph, gid, status)
                }
                TimeoutCause::Unfinished => "discovery had not finished".to_owned(),
            };
            format!("after {:?}, {description} (see --timeout)", self.timeout)
        });
        if observation.incomplete_reason.is_none() {
            remove_stale_claims(&mut observation.graph);
        }
        if observation.count_nodes() == 0 {
            observation.location = format_location(&self.node)
                + &local_domains::describe_other_domains(self.node.domain);
        }
        Ok(is_complete)
    }

    /// Waits until the graph changes. Returns `false` if `deadline` passes first.
    pub fn wait_for_change(&mut self, deadline: Instant) -> Result<bool> {
        let mut progress = Progress::default();
        while Instant::now() < deadline {
            if !self.is_current()? {
                return Ok(true);
            }
            self.sleep_with_progress(&mut progress, "Waiting for the robot to match the baseline")?;
        }
        Ok(false)
    }

    /// Whether discovery is complete, as of the last refresh.
    pub fn is_complete(&self) -> bool {
        self.tracker.is_complete(Instant::now())
    }

    /// Returns the next queued event of any participant, including the tool's own.
    pub fn take_event(&mut self) -> Result<Option<Event<'_>>> {
        self.node.take_event()
    }
}
