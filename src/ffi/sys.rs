//! ROS 2's types and functions, generated from the installed headers.
#![allow(warnings, clippy::all, clippy::undocumented_unsafe_blocks)]

include!(concat!(env!("OUT_DIR"), "/ros.rs"));

/// The size of a GID on this distro.
pub const N: usize = RMW_GID_STORAGE_SIZE as usize;
