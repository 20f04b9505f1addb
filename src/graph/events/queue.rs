//! The events pending for one watch.

use super::event::Event;
use std::collections::VecDeque;

/// If the backlog exceeds this size, a watch restarts from the entire graph.
const MAX_BACKLOG_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct EventQueue<const N: usize> {
    events: VecDeque<Event<N>>,
    /// How many events at the front describe the graph as it was when the watch began. They are
    /// proportional to the graph, and are excluded from `backlog_bytes`.
    initial_event_count: usize,
    backlog_bytes: usize,
}

impl<const N: usize> EventQueue<N> {
    pub fn new(events: Vec<Event<N>>) -> Self {
        Self { initial_event_count: events.len(), events: events.into(), backlog_bytes: 0 }
    }

    /// Whether it has dropped its events, and accepts no more.
    pub fn has_overflowed(&self) -> bool {
        self.backlog_bytes > MAX_BACKLOG_BYTES
    }

    pub fn push(&mut self, event: Event<N>) {
        self.backlog_bytes = self.backlog_bytes.saturating_add(event.subject.estimate_size());
        match self.has_overflowed() {
            true => self.events = VecDeque::new(),
            false => self.events.push_back(event),
        }
    }

    pub fn pop(&mut self) -> Option<Event<N>> {
        let event = self.events.pop_front()?;
        match self.initial_event_count {
            0 => self.backlog_bytes -= event.subject.estimate_size(),
            _ => self.initial_event_count -= 1,
        }
        if self.events.is_empty() {
            self.events.shrink_to(64);
        }
        Some(event)
    }
}
