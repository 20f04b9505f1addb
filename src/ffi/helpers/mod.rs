//! The functions that need no graph.

mod gid_and_time;
pub mod init_options;
mod names;
mod qos;
mod report;
pub mod security;
mod type_support;
mod user_data;
mod version;
