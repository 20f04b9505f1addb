//! The graphs of this process, so that a node can find the graph that its RMW updates.

use super::cache::Graph;
use super::types::NodeName;
use crate::process::ForkGeneration;
use crate::sync::lock_mutex;
use crate::{Error, Result, text};
use once_cell::race::OnceBox;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

/// A list of graphs. A forked child does not find those of its parent.
#[derive(Default)]
pub struct Registry<const N: usize> {
    graphs: Mutex<Vec<Weak<Graph<N>>>>,
    /// The registry of a forked child, which may have inherited `graphs` in the locked state.
    child_registry: OnceBox<Self>,
}

impl<const N: usize> Registry<N> {
    /// Creates an empty registry.
    pub const fn new() -> Self {
        Self { graphs: Mutex::new(Vec::new()), child_registry: OnceBox::new() }
    }

    /// Registers a graph.
    pub fn add(&self, graph: &Arc<Graph<N>>) {
        self.lock_graphs().push(Arc::downgrade(graph));
    }

    /// Unregisters a graph.
    pub fn remove(&self, graph: &Arc<Graph<N>>) {
        let mut graphs = self.lock_graphs();
        graphs.retain(|entry| entry.as_ptr() != Arc::as_ptr(graph));
        graphs.shrink_to_fit();
    }

    /// Finds the graph in which a local call added `node`.
    pub fn find(&self, node: NodeName<'_>) -> Result<Arc<Graph<N>>> {
        let graphs = self.lock_graphs().clone();
        let mut matches =
            graphs.iter().filter_map(Weak::upgrade).filter(|graph| has_local_node(graph, node));
        match (matches.next(), matches.next()) {
            (Some(graph), None) => Ok(graph),
            (None, _) => Err(node.make_not_found_error()),
            _ => Err(Error::AmbiguousNode(text::format_excerpt(&node.to_qualified_name()))),
        }
    }

    fn lock_graphs(&self) -> MutexGuard<'_, Vec<Weak<Graph<N>>>> {
        let mut registry = self;
        for _ in 0..ForkGeneration::current().depth() {
            registry = registry.child_registry.get_or_init(Box::default);
        }
        lock_mutex(&registry.graphs)
    }
}

fn has_local_node<const N: usize>(graph: &Graph<N>, node: NodeName<'_>) -> bool {
    graph.read_state().is_ok_and(|state| {
        state.participants.find_nodes_by_name(node).any(|(participant, _)| participant.is_local)
    })
}
