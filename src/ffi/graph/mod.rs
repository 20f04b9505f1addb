//! The calls on a graph cache.

pub mod announcement;
pub mod cache;
mod demanglers;
mod discovery;
mod inspect;
pub mod local;
mod queries;
mod results;
#[cfg(since_lyrical)]
mod services;
mod watch;
