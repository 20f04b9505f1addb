//! Tests of the core. They need no ROS. `PROPTEST_CASES` makes the property tests run longer.

mod arbitrary;
mod model;
mod support;

mod against_model;
mod context;
mod departures;
mod events;
#[cfg(feature = "forced-panic")]
mod forced_panic;
mod limits;
mod listings;
mod names;
mod pacing;
mod qos;
mod reentry;
mod registry;
mod security;
mod services;
mod time;
mod type_support;
mod user_data;
