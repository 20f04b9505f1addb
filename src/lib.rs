//! The layer that every DDS-based ROS 2 middleware shares: the graph cache, the announcements of
//! a participant, and helpers for QoS, names, user data, time and security.
//!
//! All logic and state are here, in safe Rust that needs no ROS. The `ffi` feature adds the
//! C ABI, which is the supported interface. Names are bytes, not UTF-8.
#![deny(unsafe_code)]

pub mod context;
mod error;
#[cfg(feature = "ffi")]
#[allow(unsafe_code)]
mod ffi;
pub mod gid;
pub mod graph;
pub mod inspect;
pub mod limits;
pub mod names;
#[cfg_attr(not(feature = "ffi"), allow(dead_code))]
mod process;
pub mod qos;
pub mod security;
mod sync;
pub mod text;
pub mod time;
pub mod type_support;
pub mod user_data;
mod warning;

pub use error::{Error, Result};
