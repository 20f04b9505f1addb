//! The local participant's part of the graph: local updates, their rollback, and sending the
//! announcement, immediately or paced. It implements both the C and the C++ context.

mod outgoing;
pub mod pacing;
pub mod startup;
mod state;
mod timer;
mod update;

pub use outgoing::Transport;
pub use update::{Entity, Update};

use crate::Result;
use crate::gid::Gid;
use crate::graph::Graph;
use crate::process::{self, ForkGeneration};
use crate::sync::{CallbackGuard, CallbackMutex};
use pacing::{ChangeKind, PacingRequest};
use state::{SendState, SharedState};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::Instant;

/// Updates from several threads are serialized. A call from inside one of its callbacks fails.
///
/// Once it is closed or dropped, no deferred send is in progress and none starts.
pub struct Context<const N: usize, T: Transport<N>>(Arc<SharedState<N, T>>);

impl<const N: usize, T: Transport<N>> Context<N, T> {
    /// Creates a context for a participant of `graph`. It sends each change immediately.
    pub fn new(graph: Arc<Graph<N>>, participant: Gid<N>, transport: T) -> Self {
        Self(Arc::new(SharedState {
            graph,
            participant,
            transport,
            fork_generation: ForkGeneration::current(),
            send_state: CallbackMutex::default(),
            deferred_send_mutex: CallbackMutex::default(),
            is_timer_cancelled: false.into(),
        }))
    }

    /// Enables pacing, if `request` and `RMW_DDS_COMMON_PACING` allow it.
    pub fn request_pacing(&self, request: PacingRequest<'_>) -> Result<()> {
        self.lock_send_state()?.is_paced |= request.is_granted();
        Ok(())
    }

    /// Applies a change, and publishes it immediately or as [`pacing`] decides.
    pub fn update(&self, update: &Update<'_, N>) -> Result<()> {
        let SharedState { graph, participant, transport, .. } = &*self.0;
        let mut state = self.lock_send_state()?;
        let publish_change = |endpoint_count| {
            let change_kind = match update.entity {
                Entity::Node => ChangeKind::Node,
                _ => ChangeKind::Endpoint { endpoint_count },
            };
            if self.try_defer_change(&mut state, change_kind) {
                Ok(())
            } else {
                self.send_announcement(&mut state)
            }
        };
        let notify_change = || transport.notify_change();
        let result = update.apply_and_publish(graph, participant, notify_change, publish_change);
        // The RMW destroys its publisher after its last node, even if removing that node failed.
        let has_nodes = || graph.copy_announcement(participant, |nodes| !nodes.is_empty());
        if result.is_err() && !has_nodes().unwrap_or(false) {
            state.pacer.cancel_pending();
            self.wait_for_deferred_send()?;
        }
        result
    }

    /// Discards deferred changes, and joins the timer thread. It fails inside a callback.
    pub fn close(&self) -> Result<()> {
        let mut state = self.lock_send_state()?;
        state.pacer.cancel_pending();
        self.0.is_timer_cancelled.store(true, Relaxed);
        let timer = state.timer_thread.take();
        drop(state);
        match timer {
            Some(timer) if self.0.fork_generation.is_current() => {
                timer.thread().unpark();
                drop(timer.join());
            }
            // The handle refers to a thread of the parent process.
            inherited_timer => std::mem::forget(inherited_timer),
        }
        Ok(())
    }

    fn lock_send_state(&self) -> Result<CallbackGuard<'_, SendState<N>>> {
        if self.0.fork_generation.is_current() {
            self.0.deferred_send_mutex.check_not_held()?;
        }
        self.0.send_state.lock()
    }

    /// Defers a change to the timer if pacing allows it. Returns whether it was deferred.
    fn try_defer_change(&self, state: &mut SendState<N>, change_kind: ChangeKind) -> bool {
        let is_deferrable = state.is_paced
            && state.pacer.record_change(Instant::now(), change_kind)
            && self.0.fork_generation.is_current()
            && !self.0.is_timer_cancelled.load(Relaxed)
            && process::can_run_timers()
            && self.0.transport.get_caller_scheduling().allows_deferral();
        if !is_deferrable {
            return false;
        }
        match state
            .timer_thread
            .as_ref()
            .filter(|timer| state.is_timer_running && !timer.is_finished())
        {
            // The timer may be parked until the retry of a send that has since succeeded.
            Some(timer) if state.pacer.get_deadline().is_none() => timer.thread().unpark(),
            Some(_) => {}
            None => {
                drop(state.timer_thread.take().map(JoinHandle::join));
                state.timer_thread = timer::spawn_timer(&self.0);
                state.is_timer_running = state.timer_thread.is_some();
            }
        }
        if state.is_timer_running {
            state.pacer.defer_change();
        }
        state.is_timer_running
    }

    fn send_announcement(&self, state: &mut SendState<N>) -> Result<()> {
        self.wait_for_deferred_send()?;
        let sequence_number = state.pacer.begin_send(Instant::now());
        state.announcement.copy_from(&self.0.graph, &self.0.participant)?;
        self.0.transport.publish(state.announcement.nodes())?;
        state.pacer.record_success(sequence_number);
        state.pacer.exclude_publish_time(Instant::now());
        Ok(())
    }

    /// The timer starts no further send while the caller holds `send_state`.
    fn wait_for_deferred_send(&self) -> Result<()> {
        match self.0.fork_generation.is_current() {
            true => self.0.deferred_send_mutex.lock().map(drop),
            false => Ok(()),
        }
    }
}

impl<const N: usize, T: Transport<N>> Drop for Context<N, T> {
    fn drop(&mut self) {
        // `close` fails inside a callback. The timer thread then exits without being joined.
        let _ = self.close();
    }
}
