//! `processes`: lists the local ROS processes, and the rmw_dds_common that each has loaded.
//!
//! It reads the memory maps in /proc, so it needs no DDS and no sourced ROS.

use crate::live::local_domains::{find_domains, list_process_ids};
use crate::near_miss::get_base_name;
use crate::os;
use crate::output::{self, Output};
use anyhow::{Context, Result};
use rmw_dds_common_rs::text::{escape_text, format_excerpt};
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;

/// The C++ library, which is stock's or this package's shim.
const CPP_LIBRARY_NAME: &[u8] = b"librmw_dds_common.so";
/// The Rust library, which stock does not have.
const CORE_LIBRARY_NAME: &[u8] = b"librmw_dds_common_rs.so";
/// The kernel appends this to the path of a file that was removed or replaced.
const DELETED_SUFFIX: &[u8] = b" (deleted)";

/// Returns the paths in the content of /proc/<pid>/maps.
fn parse_mapped_paths(maps: &[u8]) -> BTreeSet<&[u8]> {
    let lines = maps.split(|&byte| byte == b'\n');
    lines.filter_map(|line| Some(&line[memchr::memchr(b'/', line)?..])).collect()
}

/// Returns `rmw_fastrtps_cpp` for `librmw_fastrtps_cpp.so`, and `None` for support libraries.
fn parse_rmw_name(path: &[u8]) -> Option<&str> {
    let (stem, _) = std::str::from_utf8(get_base_name(path)).ok()?.split_once(".so")?;
    let name = stem.strip_prefix("lib").filter(|name| name.starts_with("rmw_"))?;
    let support_markers = ["__", "_common", "_shared", "_implementation", "_test_fixture"];
    (!support_markers.iter().any(|marker| name.contains(marker))).then_some(name)
}

/// A C program may load the core alongside an RMW that runs on stock, so the C++ library decides.
fn is_linked_to_core(pid: u32, cpp_path: &[u8]) -> bool {
    let path = [format!("/proc/{pid}/root").as_bytes(), cpp_path].concat();
    // A replaced file cannot be read. It is then assumed to have loaded the core.
    fs::read(OsStr::from_bytes(&path))
        .map_or(true, |bytes| memchr::memmem::find(&bytes, CORE_LIBRARY_NAME).is_some())
}

/// Returns the RMW and LIBRARY columns, if `pid` is a ROS process.
fn classify_process(pid: u32, maps: &[u8]) -> Option<[String; 2]> {
    let mapped_paths = parse_mapped_paths(maps);
    let find_library =
        |name| mapped_paths.iter().copied().find(|path| get_base_name(path).starts_with(name));
    let rmw_names: BTreeSet<_> =
        mapped_paths.iter().filter_map(|path| parse_rmw_name(path)).collect();
    let (implementation, path) =
        match (find_library(CPP_LIBRARY_NAME), find_library(CORE_LIBRARY_NAME)) {
            (Some(cpp_path), Some(core_path)) if is_linked_to_core(pid, cpp_path) => {
                ("ours", core_path)
            }
            (Some(cpp_path), _) => ("stock", cpp_path),
            (None, Some(core_path)) => ("ours", core_path),
            (None, None) if rmw_names.is_empty() => return None,
            (None, None) => ("none", &[][..]),
        };
    let rmw_names = Vec::from_iter(rmw_names).join(",");
    let rmw_names =
        if rmw_names.is_empty() { "-".to_owned() } else { escape_text(rmw_names.as_bytes()) };
    Some([
        rmw_names,
        format!(
            "{implementation}{}",
            if path.ends_with(DELETED_SUFFIX) { " (replaced)" } else { "" }
        ),
    ])
}

fn read_command_line(pid: u32) -> String {
    let mut arguments = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    arguments.iter_mut().filter(|byte| **byte == 0).for_each(|byte| *byte = b' ');
    format_excerpt(&arguments).trim_end().to_owned()
}

fn format_domains(pid: u32) -> String {
    let domains = Vec::from_iter(find_domains(pid).iter().map(usize::to_string));
    if domains.is_empty() { "-".to_owned() } else { domains.join(",") }
}

pub fn list_processes(output: &mut Output) -> Result<()> {
    let mut rows = vec![["PID", "RMW", "LIBRARY", "DOMAIN", "COMMAND"].map(String::from)];
    let mut unreadable_count = 0;
    for pid in list_process_ids().context("cannot read /proc")? {
        match fs::read(format!("/proc/{pid}/maps")) {
            Ok(maps) => rows.extend(classify_process(pid, &maps).map(|[rmw, implementation]| {
                [pid.to_string(), rmw, implementation, format_domains(pid), read_command_line(pid)]
            })),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => unreadable_count += 1,
            // The process has exited.
            Err(_) => {}
        }
    }
    let [pid_width, rmw_width, library_width, domain_width] =
        [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for [pid, rmw, library, domain, command] in rows {
        output.write_line(format!(
            "{pid:pid_width$}  {rmw:rmw_width$}  {library:library_width$}  {domain:domain_width$}  {command}"
        ));
    }
    if unreadable_count > 0 {
        let reason = match os::is_root() {
            true => "this root user lacks CAP_SYS_PTRACE for them, as in a container",
            false => "only root can read those of other users, and those with file capabilities",
        };
        output::print_warning(&format!(
            "could not examine {unreadable_count} of the processes: {reason}"
        ));
    }
    Ok(())
}
