//! Watches a graph's events, or waits for it to change.

use super::cache::Graph;
use super::events::{Change, Event, EventQueue, Subject, diff_nodes};
use super::participants::Node;
use super::state::State;
use super::types::EndpointKind;
use crate::sync::lock_mutex;
use crate::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

impl<const N: usize> Graph<N> {
    /// The number of calls that have changed the visible graph.
    pub fn generation(&self) -> Result<u64> {
        Ok(self.read_state()?.journal.generation())
    }

    /// Waits for a generation other than `last_generation`, and returns it, or `None` on timeout.
    /// Closing the graph, or [`Self::interrupt`] with the same flag, returns [`Error::Finalized`].
    pub fn wait_for_change(
        &self,
        last_generation: u64,
        timeout: Duration,
        stop_flag: &AtomicBool,
    ) -> Result<Option<u64>> {
        let poll_generation = || {
            let is_stopped = stop_flag.load(Relaxed) || self.check_open().is_err();
            match self.generation() {
                Ok(generation) if generation == last_generation => {
                    is_stopped.then_some(Err(Error::Finalized))
                }
                result => Some(result),
            }
        };
        self.signal().wait_until(timeout, poll_generation).transpose()
    }

    /// Sets `stop_flag`, and wakes the threads that wait with it.
    pub fn interrupt(&self, stop_flag: &AtomicBool) {
        stop_flag.store(true, Relaxed);
        self.signal().notify_all();
    }
}

/// The changes to a graph, in order, starting with the additions that build its current state.
pub struct Watch<const N: usize> {
    graph: Arc<Graph<N>>,
    /// It has a lock of its own, so that taking events does not block queries.
    queue: Arc<Mutex<EventQueue<N>>>,
    stop_flag: AtomicBool,
}

impl<const N: usize> Watch<N> {
    /// Starts to watch.
    pub fn new(graph: Arc<Graph<N>>) -> Result<Self> {
        let mut state = graph.write_state()?;
        let queue = Arc::new(Mutex::new(EventQueue::new(make_initial_events(&state))));
        state.journal.add_queue(Arc::clone(&queue));
        drop(state);
        Ok(Self { graph, queue, stop_flag: AtomicBool::new(false) })
    }

    /// The next event, or `None` on timeout. After a closed graph's last event it returns
    /// [`Error::Closed`].
    pub fn next(&self, timeout: Duration) -> Result<Option<Event<N>>> {
        self.graph.signal().wait_until(timeout, || self.pop_event().transpose()).transpose()
    }

    /// Makes [`Self::next`] return [`Error::Finalized`], also on a thread that waits in it.
    pub fn interrupt(&self) {
        self.graph.interrupt(&self.stop_flag);
    }

    fn pop_event(&self) -> Result<Option<Event<N>>> {
        if self.stop_flag.load(Relaxed) {
            return Err(Error::Finalized);
        }
        // Checked first, so that no event is lost between an empty queue and a closed graph.
        let open_status = self.graph.check_open();
        if let Err(error @ Error::Corrupted) = open_status {
            return Err(error);
        }
        let mut queue = lock_mutex(&self.queue);
        if !queue.has_overflowed() {
            return queue.pop().map_or(open_status.map(|()| None), |event| Ok(Some(event)));
        }
        drop(queue);
        let state = self.graph.read_state()?;
        *lock_mutex(&self.queue) = EventQueue::new(make_initial_events(&state));
        let (generation, change) = (state.journal.generation(), Change::Removed);
        Ok(Some(Event { generation, change, participant: [0; N], subject: Subject::Graph }))
    }
}

impl<const N: usize> Drop for Watch<N> {
    fn drop(&mut self) {
        if let Ok(mut state) = self.graph.write_state() {
            state.journal.remove_queue(&self.queue);
        }
    }
}

/// The events that build a graph from an empty one.
fn make_initial_events<const N: usize>(state: &State<N>) -> Vec<Event<N>> {
    let (mut events, generation) = (Vec::new(), state.journal.generation());
    let mut add_event = |&participant: &_, subject| {
        events.push(Event { generation, change: Change::Added, participant, subject });
    };
    for participant in state.participants.iter_visible() {
        add_event(&participant.gid, Subject::for_participant(&participant.enclave));
        let nodes: Vec<_> = participant.nodes.iter().map(Node::view).collect();
        diff_nodes(&[], &nodes, |_, subject| add_event(&participant.gid, subject));
    }
    for (_, topic) in state.endpoints.topics().iter() {
        for kind in EndpointKind::ALL {
            for endpoint in state.endpoints.iter_topic(topic, kind) {
                let (participant, subject) = state.describe_endpoint(kind, endpoint);
                add_event(&participant, subject);
            }
        }
    }
    events
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_from_an_empty_queue_does_not_lock_the_graph() {
        let graph = Arc::new(Graph::<16>::default());
        let (watch, _write_guard) =
            (Watch::new(Arc::clone(&graph)).unwrap(), graph.write_state().unwrap());
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(watch.next(Duration::from_millis(1)).unwrap()));
        assert_eq!(receiver.recv_timeout(Duration::from_secs(60)), Ok(None));
    }
}
