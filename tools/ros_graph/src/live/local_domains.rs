//! Finds the DDS domains of local processes from their UDP ports. Unlike ROS_DOMAIN_ID in
//! /proc/<pid>/environ, the ports also reflect a domain that a program sets itself.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;

/// RTPS assigns `DOMAIN_GAIN` ports to each domain, starting at `PORT_BASE`.
const PORT_BASE: u16 = 7400;
const DOMAIN_GAIN: u16 = 250;

pub fn list_process_ids() -> std::io::Result<BTreeSet<u32>> {
    let entries = fs::read_dir("/proc")?.flatten();
    Ok(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect())
}

/// Returns the local port and the inode in a line of /proc/<pid>/net/udp.
fn parse_socket(line: &str) -> Option<(u16, &str)> {
    let mut columns = line.split_whitespace();
    let (_, port) = columns.nth(1)?.split_once(':')?;
    Some((u16::from_str_radix(port, 16).ok()?, columns.nth(7)?))
}

/// Returns the domains of `pid`. A participant binds an even port for discovery, and the next for
/// data, which distinguishes its ports from ephemeral ones.
pub fn find_domains(pid: u32) -> BTreeSet<usize> {
    let descriptors = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    let link_targets: HashSet<_> =
        descriptors.flat_map(|entry| fs::read_link(entry.path())).collect();
    let socket_tables =
        ["udp", "udp6"].map(|name| fs::read_to_string(format!("/proc/{pid}/net/{name}")));
    let ports: BTreeSet<_> = (socket_tables.iter().flatten().flat_map(|table| table.lines()))
        .filter_map(parse_socket)
        .filter(|(_, inode)| {
            link_targets.contains(std::path::Path::new(&format!("socket:[{inode}]")))
        })
        .filter_map(|(port, _)| port.checked_sub(PORT_BASE))
        .collect();
    let discovery_ports = ports.iter().filter(|&port| port % 2 == 0 && ports.contains(&(port + 1)));
    discovery_ports.map(|port| usize::from(port / DOMAIN_GAIN)).collect()
}

/// Returns a clause for each domain other than `current_domain` that has processes in this network
/// namespace, such as `; 2 processes here are on domain 37`.
pub fn describe_other_domains(current_domain: usize) -> String {
    let get_namespace = |pid| fs::read_link(format!("/proc/{pid}/ns/net")).ok();
    let current_namespace = get_namespace(std::process::id());
    let mut process_counts = BTreeMap::<_, usize>::new();
    for pid in list_process_ids().unwrap_or_default() {
        if get_namespace(pid) == current_namespace {
            for domain in find_domains(pid).into_iter().filter(|&domain| domain != current_domain) {
                *process_counts.entry(domain).or_default() += 1;
            }
        }
    }
    let format_clause = |(domain, process_count)| match process_count {
        1 => format!("; 1 process here is on domain {domain}"),
        _ => format!("; {process_count} processes here are on domain {domain}"),
    };
    process_counts.into_iter().map(format_clause).collect()
}
