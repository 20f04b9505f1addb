//! `watch`: prints each change to the graph.

use crate::findings::collect_findings;
use crate::formatting::format_typed_name;
use crate::live::{Event, LiveGraph, POLL_PERIOD, Subject};
use crate::observation::TOOL_NODE_PREFIX;
use crate::output::Output;
use crate::{GID_SIZE, Gid, NodeFilter, cli, os};
use anyhow::Result;
use rmw_dds_common_rs::gid::GidDisplay;
use rmw_dds_common_rs::graph::{NodeName, TopicView};
use rmw_dds_common_rs::inspect::ResourceTopic;
use rmw_dds_common_rs::names::{Channel, DISCOVERY_TOPIC};
use rmw_dds_common_rs::text::escape_text;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant, SystemTime};

/// Bounds the delay of the output and of signal handling during a burst of events.
const MAX_BATCH_SIZE: usize = 1000;

/// The events of a participant that stays unidentified are printed after this many settle times.
const MAX_DELAY_FACTOR: u32 = 8;

fn format_endpoint(event: &Event<'_>) -> String {
    let dds_topic = TopicView { name: event.topic.as_slice(), readers: &[], writers: &[] };
    let topic = ResourceTopic::<GID_SIZE>::new(dds_topic);
    let kind_names = match topic.channel {
        Some(Channel::Topic) => ["subscription", "publisher"],
        Some(Channel::Request) => ["request-reader", "request-writer"],
        Some(Channel::Reply) => ["reply-reader", "reply-writer"],
        None => ["reader", "writer"],
    };
    let name = format_typed_name(topic.ros_name, [topic.get_ros_type(event.type_name.as_slice())]);
    format!("{} {name}", kind_names[usize::from(event.is_writer)])
}

fn format_event(event: &Event<'_>) -> String {
    let sign = char::from(event.sign);
    let [participant, gid] = [&event.participant, &event.gid].map(|gid| GidDisplay(gid));
    let [namespace, name] = [event.node_namespace.as_slice(), event.node_name.as_slice()];
    let node = escape_text(&NodeName { namespace, name }.to_qualified_name());
    match event.subject {
        Subject::Graph => format!("{sign} everything"),
        Subject::Participant => {
            format!("{sign} participant [{}] {participant}", escape_text(event.enclave.as_slice()))
        }
        Subject::Node => format!("{sign} node {node} {participant}"),
        Subject::Endpoint => format!("{sign} {} {gid}", format_endpoint(event)),
        Subject::Claim => format!("{sign} claim {node} {gid}"),
    }
}

/// Removes the events of every `ros_graph` process. Only its node name identifies one, so a
/// participant's first events are delayed until it has a node or an application endpoint.
#[derive(Default)]
struct ToolEventFilter {
    /// Whether each identified participant is a `ros_graph` process.
    is_tool_by_gid: BTreeMap<Gid, bool>,
    /// The time of the first event and the delayed lines of each unidentified participant.
    delayed_lines: BTreeMap<Gid, (Instant, Vec<String>)>,
    lines: Vec<String>,
}

impl ToolEventFilter {
    fn add_event(&mut self, event: &Event<'_>, line: Option<String>) {
        let gid = event.participant;
        let is_tool = self.is_tool_by_gid.get(&gid).copied().or(match event.subject {
            Subject::Node | Subject::Claim => {
                Some(event.node_name.as_slice().starts_with(TOOL_NODE_PREFIX.as_bytes()))
            }
            Subject::Endpoint if event.topic.as_slice() != DISCOVERY_TOPIC => Some(false),
            Subject::Endpoint | Subject::Participant => None,
            Subject::Graph => {
                self.delayed_lines.clear();
                return self.lines.extend(line);
            }
        });
        let (_, lines) =
            self.delayed_lines.entry(gid).or_insert_with(|| (Instant::now(), Vec::new()));
        lines.extend(line);
        if let Some(is_tool) = is_tool {
            self.is_tool_by_gid.insert(gid, is_tool);
            let entry = self.delayed_lines.remove(&gid).filter(|_| !is_tool);
            self.lines.extend(entry.into_iter().flat_map(|(_, lines)| lines));
        }
    }

    /// Returns the lines to print, including those that have been delayed for `max_delay`.
    fn take_lines(&mut self, max_delay: Duration) -> Vec<String> {
        let expired_entries = self
            .delayed_lines
            .extract_if(.., |_, (start_time, _)| start_time.elapsed() >= max_delay);
        for (gid, (_, lines)) in expired_entries {
            self.is_tool_by_gid.insert(gid, false);
            self.lines.extend(lines);
        }
        std::mem::take(&mut self.lines)
    }
}

/// Debounces findings, because a process that starts or exits causes transient ones.
#[derive(Default)]
struct FindingTracker {
    /// The time at which each current finding first appeared.
    start_times: BTreeMap<String, Instant>,
    printed_lines: BTreeSet<String>,
}

impl FindingTracker {
    fn update_findings(&mut self, live_graph: &LiveGraph, output: &Output) {
        let (previous_times, now) = (std::mem::take(&mut self.start_times), Instant::now());
        for finding in collect_findings(&live_graph.observation) {
            let line = output.format_message(finding.get_level(), &finding.diagnosis.message);
            let start_time = previous_times.get(&line).copied().unwrap_or(now);
            self.start_times.insert(line, start_time);
        }
    }

    fn take_changes(&mut self, min_age: Duration) -> Vec<String> {
        let removed_lines =
            self.printed_lines.extract_if(.., |line| !self.start_times.contains_key(line));
        let mut changes: Vec<_> = removed_lines.map(|line| format!("- {line}")).collect();
        for (line, start_time) in &self.start_times {
            if start_time.elapsed() >= min_age && !self.printed_lines.contains(line) {
                self.printed_lines.insert(line.clone());
                changes.push(format!("+ {line}"));
            }
        }
        changes
    }
}

pub fn run_watch(
    source_options: &cli::SourceOptions,
    options: &cli::WatchOptions,
    output: &mut Output,
) -> Result<()> {
    let mut live_graph = LiveGraph::join_domain(source_options, NodeFilter::All)?;
    let mut filter = ToolEventFilter::default();
    let mut tracker = FindingTracker::default();
    tracker.update_findings(&live_graph, output);
    let format_selected_event = |event: &Event<'_>| {
        let is_selected = match event.subject {
            Subject::Graph | Subject::Node => options.nodes || !options.findings,
            _ => !options.nodes && !options.findings,
        };
        is_selected.then(|| format_event(event))
    };
    while !os::is_stop_requested() && !output.is_closed() {
        let mut event_count = 0;
        while event_count < MAX_BATCH_SIZE
            && let Some(event) = live_graph.take_event()?
        {
            filter.add_event(&event, format_selected_event(&event));
            event_count += 1;
        }
        let mut lines = filter.take_lines(MAX_DELAY_FACTOR * source_options.settle_time);
        if options.findings {
            if live_graph.refresh_observation()? {
                tracker.update_findings(&live_graph, output);
            }
            let min_age = if live_graph.is_complete() {
                source_options.settle_time
            } else {
                live_graph.timeout
            };
            lines.extend(tracker.take_changes(min_age));
        }
        let timestamp = humantime::format_rfc3339_millis(SystemTime::now());
        for line in lines {
            output.write_line(if options.show_timestamps {
                format!("{timestamp} {line}")
            } else {
                line
            });
        }
        output.flush()?;
        if event_count < MAX_BATCH_SIZE {
            std::thread::sleep(POLL_PERIOD);
        }
    }
    Ok(())
}
