//! A paced context on a transport that records its sends, and can fail or block them.

use crate::model::Call;
use crate::support::*;
use rmw_dds_common_rs::context::pacing::{MAX_UNPACED_ENDPOINTS, PacingRequest, ThreadScheduling};
use rmw_dds_common_rs::context::{Context, Entity, Transport, Update};
use rmw_dds_common_rs::graph::{Action, Graph, NodeRecord};
use rmw_dds_common_rs::{Error, Result};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

type Nodes = Vec<NodeRecord<16>>;
type Hook = dyn Fn(&str) + Send + Sync;

#[derive(Default)]
pub struct TransportState {
    /// The announcements that were sent. The timer sent `deferred_send_count` of them.
    pub announcements: Vec<Nodes>,
    pub deferred_send_count: usize,
    pub deferred_failure_count: usize,
    pub timer_count: usize,
    pub is_in_deferred_send: bool,
    /// Whether a send started while another was in progress.
    pub has_overlapped: bool,
    pub rejects_timers: bool,
    pub fails_all_sends: bool,
    pub fails_deferred_sends: bool,
    /// While set, a deferred send does not return.
    pub blocks_deferred_send: bool,
    /// Runs in each callback of the transport, with the callback's name.
    pub hook: Option<Arc<Hook>>,
}

#[derive(Default)]
pub struct TransportRecorder {
    state: Mutex<TransportState>,
    state_changed: Condvar,
}

impl TransportRecorder {
    pub fn lock_state(&self) -> MutexGuard<'_, TransportState> {
        self.state.lock().unwrap()
    }

    pub fn update_state(&self, modify_state: impl FnOnce(&mut TransportState)) {
        modify_state(&mut self.lock_state());
        self.state_changed.notify_all();
    }

    #[track_caller]
    pub fn wait_until(&self, condition: impl Fn(&TransportState) -> bool) {
        let wait_result =
            self.state_changed
                .wait_timeout_while(self.lock_state(), TEST_TIMEOUT, |state| !condition(state));
        let has_timed_out = wait_result.unwrap().1.timed_out();
        assert!(!has_timed_out);
    }

    fn run_hook(&self, callback_name: &str) {
        let hook = self.lock_state().hook.clone();
        hook.into_iter().for_each(|hook| hook(callback_name));
    }
}

pub struct MockTransport(Arc<TransportRecorder>);

impl Transport<16> for MockTransport {
    fn notify_change(&self) -> Result<()> {
        self.0.run_hook("notify_change");
        Ok(())
    }

    fn publish(&self, nodes: &[NodeRecord<16>]) -> Result<()> {
        self.0.run_hook("publish");
        let mut has_failed = false;
        self.0.update_state(|state| {
            state.has_overlapped |= state.is_in_deferred_send;
            has_failed = state.fails_all_sends;
            state.announcements.extend((!has_failed).then(|| nodes.to_vec()));
        });
        (!has_failed).then_some(()).ok_or(Error::PublishFailed)
    }

    fn publish_deferred(&self, nodes: &[NodeRecord<16>]) -> Result<(), String> {
        self.0.update_state(|state| {
            state.has_overlapped |= std::mem::replace(&mut state.is_in_deferred_send, true)
        });
        self.0.run_hook("publish_deferred");
        self.0.wait_until(|state| !state.blocks_deferred_send);
        let mut has_failed = false;
        self.0.update_state(|state| {
            (has_failed, state.is_in_deferred_send) =
                (state.fails_all_sends || state.fails_deferred_sends, false);
            state.announcements.extend((!has_failed).then(|| nodes.to_vec()));
            *(if has_failed {
                &mut state.deferred_failure_count
            } else {
                &mut state.deferred_send_count
            }) += 1;
        });
        (!has_failed).then_some(()).ok_or_else(|| "injected failure".into())
    }

    fn get_caller_scheduling(&self) -> ThreadScheduling {
        ThreadScheduling { policy: libc::SCHED_OTHER, cpu_count: 2 }
    }

    fn prepare_timer(&self) -> Option<usize> {
        self.0.update_state(|state| state.timer_count += 1);
        (!self.0.lock_state().rejects_timers).then_some(0)
    }
}

pub struct ContextFixture {
    pub graph: Arc<Graph<16>>,
    pub recorder: Arc<TransportRecorder>,
    pub context: Context<16, MockTransport>,
    publisher_count: AtomicUsize,
}

impl ContextFixture {
    /// A context with node `n`, which has `publisher_count` publishers.
    pub fn new(request: PacingRequest<'_>, publisher_count: usize) -> Self {
        let graph = Arc::new(build_graph([Call::AddParticipant(make_gid(0), "/".into())]));
        let recorder = Arc::<TransportRecorder>::default();
        let context =
            Context::new(Arc::clone(&graph), make_gid(0), MockTransport(Arc::clone(&recorder)));
        with_pacing_variable(None, || context.request_pacing(request)).unwrap();
        let fixture = Self { graph, recorder, context, publisher_count: AtomicUsize::new(0) };
        fixture.apply_update(Action::Add, Entity::Node).unwrap();
        (0..publisher_count).for_each(|_| fixture.add_publisher().unwrap());
        fixture
    }

    /// A paced context with `MAX_UNPACED_ENDPOINTS` publishers.
    pub fn at_pacing_threshold() -> Self {
        Self::new(PacingRequest::Explicit, MAX_UNPACED_ENDPOINTS)
    }

    pub fn apply_update(&self, action: Action, entity: Entity<16>) -> Result<()> {
        self.context.update(&Update { action, node: make_node_name("n"), entity })
    }

    pub fn add_publisher(&self) -> Result<()> {
        let writer = make_gid(self.publisher_count.fetch_add(1, Relaxed));
        self.apply_update(Action::Add, Entity::Publisher { writer })
    }

    /// Adds publishers until one is deferred. Under CPU load the first may be sent immediately.
    pub fn defer_change(&self) {
        let count_immediate_sends = || {
            let state = self.recorder.lock_state();
            state.announcements.len() - state.deferred_send_count
        };
        let try_defer_change = |_| {
            let initial_count = count_immediate_sends();
            self.add_publisher().unwrap();
            count_immediate_sends() == initial_count
        };
        assert!((0..1000).any(try_defer_change), "no change was deferred");
    }

    /// Returns once the timer is in a send, which blocks until `blocks_deferred_send` is cleared.
    pub fn block_deferred_send(&self) {
        self.recorder.update_state(|state| state.blocks_deferred_send = true);
        self.defer_change();
        self.recorder.wait_until(|state| state.is_in_deferred_send);
    }

    /// Returns the nodes of participant 0 in the local graph.
    pub fn get_local_nodes(&self) -> Nodes {
        get_visible_state(&self.graph).participants.remove(&make_gid(0)).unwrap().nodes
    }

    #[track_caller]
    pub fn wait_until_published(&self) {
        let nodes = self.get_local_nodes();
        self.recorder.wait_until(|state| state.announcements.last() == Some(&nodes));
    }
}
