//! Counts a graph's changes, and queues them as events for each watch.

use super::difference::diff_nodes;
use super::event::{Change, Event, Subject};
use super::queue::EventQueue;
use crate::gid::Gid;
use crate::graph::types::NodeView;
use crate::sync::lock_mutex;
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Journal<const N: usize> {
    generation: u64,
    /// Whether the call in progress has changed the visible graph.
    has_changed: bool,
    queues: Vec<Arc<Mutex<EventQueue<N>>>>,
}

impl<const N: usize> Journal<N> {
    pub fn new(generation: u64) -> Self {
        Self { generation, ..Self::default() }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn is_watched(&self) -> bool {
        !self.queues.is_empty()
    }

    pub fn add_queue(&mut self, queue: Arc<Mutex<EventQueue<N>>>) {
        self.queues.push(queue);
    }

    pub fn remove_queue(&mut self, queue: &Arc<Mutex<EventQueue<N>>>) {
        self.queues.retain(|candidate| !Arc::ptr_eq(candidate, queue));
    }

    /// Records that the call in progress changes the visible graph.
    pub fn mark_changed(&mut self) {
        self.has_changed = true;
    }

    /// Records one change. `make_subject` is called only if there is a watch.
    pub fn record_change(
        &mut self,
        change: Change,
        participant: &Gid<N>,
        make_subject: impl Fn() -> Subject<N>,
    ) {
        self.mark_changed();
        for queue in &self.queues {
            let (generation, participant) = (self.generation + 1, *participant);
            lock_mutex(queue).push(Event {
                generation,
                change,
                participant,
                subject: make_subject(),
            });
        }
    }

    /// Records that a participant's list of nodes changed, even if only in its order.
    pub fn record_nodes(
        &mut self,
        gid: &Gid<N>,
        old_nodes: &[NodeView<'_, N>],
        new_nodes: &[NodeView<'_, N>],
    ) {
        self.mark_changed();
        if self.is_watched() {
            diff_nodes(old_nodes, new_nodes, |change, subject| {
                self.record_change(change, gid, || subject.clone())
            });
        }
    }

    /// Ends a call. All of its changes form one generation.
    pub fn end_call(&mut self) {
        self.generation += u64::from(std::mem::take(&mut self.has_changed));
    }
}
