//! Recognizes the node names that change at each start, such as `/launch_ros_4242`.

use super::normalized::EndpointOwner;
use rmw_dds_common_rs::inspect::GuidInfo;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// Where 64-bit Linux maps heaps and stacks: on x86-64, and the two areas of arm64.
const ADDRESS_RANGES: [Range<u64>; 3] = [
    0x5500_0000_0000..0x8000_0000_0000,
    0xaaaa_0000_0000..0xaaac_0000_0000,
    0xff00_0000_0000..0x1_0000_0000_0000,
];

/// Linux's PID_MAX_LIMIT.
const MAX_PROCESS_ID: u64 = 1 << 22;

/// launch generates 63 random bits, so one name in 90,000 has a smaller number.
const MIN_ANONYMOUS_NUMBER: u64 = 100_000_000_000_000;

/// The last segment of `name`.
pub fn get_base_name(name: &str) -> &str {
    name.rsplit_once('/').map_or(name, |(_, base_name)| base_name)
}

fn parse_decimal(token: &str) -> Option<u64> {
    token.parse().ok().filter(|_| !token.starts_with(['0', '+']))
}

fn is_address(token: &str) -> bool {
    // Twelve decimal digits are more likely a serial number than a hexadecimal address.
    let value = match token.bytes().all(|byte| byte.is_ascii_digit()) {
        true => parse_decimal(token),
        false => u64::from_str_radix(token.trim_start_matches("0x"), 16).ok(),
    };
    value.is_some_and(|value| {
        value.is_multiple_of(8) && ADDRESS_RANGES.iter().any(|range| range.contains(&value))
    })
}

fn may_be_serial_number(token: &str) -> bool {
    let digit_count = token.bytes().filter(u8::is_ascii_digit).count();
    digit_count > 0 && (digit_count == token.len() || token.len() >= 6 && digit_count >= 3)
}

/// Splits launch's `$(anon x)`, which is `x_HOST_PID_RANDOM`, into `x_HOST` and `PID`.
fn split_anonymous_name(base_name: &str) -> Option<(&str, u64)> {
    let (prefix, random_number) = base_name.rsplit_once('_')?;
    let (stem, process_id) = prefix.rsplit_once('_')?;
    let process_id = parse_decimal(process_id).filter(|&id| id <= MAX_PROCESS_ID)?;
    (parse_decimal(random_number)? >= MIN_ANONYMOUS_NUMBER && stem.contains('_'))
        .then_some((stem, process_id))
}

/// The `_HOST` that ends each `x_HOST` of one launch process. A host name may contain underscores,
/// so it is this machine's name, or else the longest common suffix, or else the last token.
fn find_host_suffix<'a>(stems: &BTreeSet<&'a str>, local_suffix: &str) -> &'a str {
    let first_stem = stems.first().copied().unwrap_or_default();
    let is_common_suffix = |suffix: &&str| {
        stems.iter().all(|stem| stem.len() > suffix.len() && stem.ends_with(suffix))
    };
    let suffixes = first_stem.match_indices('_').map(|(index, _)| &first_stem[index..]);
    let suffixes: Vec<_> = suffixes.filter(is_common_suffix).collect();
    let local_match = suffixes.iter().find(|&&suffix| suffix == local_suffix);
    let inferred_suffix = if stems.len() > 1 { suffixes.first() } else { suffixes.last() };
    local_match.or(inferred_suffix).copied().unwrap_or_default()
}

/// `base_name` with `*` for a library's generated suffix, an address or the process's own id.
fn replace_generated_tokens(base_name: &str, process_id: Option<u16>) -> String {
    if let Some((stem, suffix)) = base_name.rsplit_once('_')
        && (matches!(stem, "launch_ros" | "transform_listener_impl")
            || stem == "static_transform_publisher" && suffix.len() == 16)
    {
        return format!("{stem}_*");
    }
    // A GID holds only the low 16 bits of the process id.
    let is_process_id = |token| {
        parse_decimal(token).is_some_and(|id| id <= MAX_PROCESS_ID && Some(id as u16) == process_id)
    };
    let tokens = base_name.split('_');
    let tokens =
        tokens.map(|token| if is_address(token) || is_process_id(token) { "*" } else { token });
    tokens.collect::<Vec<_>>().join("_")
}

/// The result of examining the names of a graph's nodes.
#[derive(Default)]
pub struct GeneratedNames<'a> {
    /// The pattern for each generated base name.
    pub patterns: HashMap<&'a str, String>,
    /// The nodes whose names contain a number, which may or may not be stable.
    pub numbered_nodes: BTreeSet<String>,
}

impl<'a> GeneratedNames<'a> {
    pub fn new(owners: &'a [EndpointOwner<'_>]) -> Self {
        let iter_nodes = || owners.iter().filter(|owner| owner.is_node);
        let mut stems = HashMap::<_, BTreeSet<_>>::new();
        for node in iter_nodes() {
            if let Some((stem, process_id)) = split_anonymous_name(get_base_name(&node.name)) {
                stems.entry(process_id).or_default().insert(stem);
            }
        }
        let hostname = std::fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
        let local_suffix = format!("_{}", hostname.trim().replace(['.', '-'], "_"));
        let host_suffixes: HashMap<_, _> =
            stems.iter().map(|(id, stems)| (id, find_host_suffix(stems, &local_suffix))).collect();

        let mut names = Self::default();
        for node in iter_nodes() {
            let base_name = get_base_name(&node.name);
            let pattern = match split_anonymous_name(base_name) {
                Some((stem, id)) => format!("{}_*", &stem[..stem.len() - host_suffixes[&id].len()]),
                None => replace_generated_tokens(
                    base_name,
                    GuidInfo(&node.participant).get_process_id(),
                ),
            };
            if pattern.split('_').any(may_be_serial_number) {
                names.numbered_nodes.insert(node.name.clone());
            }
            if pattern != base_name {
                names.patterns.insert(base_name, pattern);
            }
        }
        names
    }
}
