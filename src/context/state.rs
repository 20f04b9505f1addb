//! The state that the callers of a context share with its timer thread.

use super::outgoing::{OutgoingAnnouncement, Transport};
use super::pacing::Pacer;
use crate::gid::Gid;
use crate::graph::Graph;
use crate::process::ForkGeneration;
use crate::sync::CallbackMutex;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread::JoinHandle;

pub struct SharedState<const N: usize, T: Transport<N>> {
    pub graph: Arc<Graph<N>>,
    pub participant: Gid<N>,
    pub transport: T,
    /// A forked child has no timer thread, so its copy of a context sends every change immediately.
    pub fork_generation: ForkGeneration,
    /// Held for an entire update, so that announcements are sent in the order of their changes. The
    /// timer holds it only to copy the announcement.
    pub send_state: CallbackMutex<SendState<N>>,
    /// Held by the timer while it publishes. It is acquired under `send_state`.
    pub deferred_send_mutex: CallbackMutex<()>,
    /// Set when the context is closed. No timer starts afterwards.
    pub is_timer_cancelled: AtomicBool,
}

#[derive(Default)]
pub struct SendState<const N: usize> {
    pub announcement: OutgoingAnnouncement<N>,
    pub is_paced: bool,
    pub pacer: Pacer,
    /// Whether the timer will read the pacer again. True whenever a change is pending.
    pub is_timer_running: bool,
    /// The last timer thread, until it is joined.
    pub timer_thread: Option<JoinHandle<()>>,
}
