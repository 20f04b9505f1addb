//! Tests of the diagnosis, the JSON and DOT exports, and snapshot loading. They need no ROS.

mod diagnosis;
mod dot;
mod exports;
mod fixtures;
mod pairwise;
mod resources;
mod snapshots;
