//! A graph with its lock, the calls that change it, and its change callback.

use super::events::ChangeSignal;
use super::state::State;
use super::types::{
    Action, DiscoveredEndpoint, EditTarget, Effect, EndpointKind, NodeName, NodeView,
};
use crate::gid::{Gid, GidDisplay};
use crate::sync::CallbackMutex;
use crate::{Error, Result, limits, warning};
use std::mem::DropGuard;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};
use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

/// Called when the graph may have changed. It may query the graph.
pub type Callback = Box<dyn Fn() + Send>;

/// A ROS graph with GIDs of `N` bytes. Any thread may call any method.
///
/// No callback or demangler runs under its lock, so they may use the graph. After a panic under
/// the lock, which may leave a change incomplete, every call returns [`Error::Corrupted`].
#[derive(Default)]
pub struct Graph<const N: usize> {
    state: RwLock<State<N>>,
    /// Held while the callback runs, so that calls never overlap and replacing it waits.
    callback: CallbackMutex<Option<Callback>>,
    has_callback: AtomicBool,
    /// How many changes the running callback has made itself. It is called again for each.
    nested_change_count: AtomicUsize,
    is_closed: AtomicBool,
    signal: ChangeSignal,
}

impl<const N: usize> Graph<N> {
    /// Replaces or clears the change callback. On return, the old callback is not running.
    pub fn set_callback(&self, callback: Option<Callback>) -> Result<()> {
        let mut stored_callback = self.callback.lock()?;
        self.has_callback.store(callback.is_some(), Relaxed);
        *stored_callback = callback;
        Ok(())
    }

    /// Fails inside the change callback.
    pub fn check_not_in_callback(&self) -> Result<()> {
        self.callback.check_not_held()
    }

    /// Marks the graph as closed, which wakes the threads that wait for a change.
    /// It fails inside the change callback.
    pub fn close(&self) -> Result<()> {
        self.set_callback(None)?;
        self.is_closed.store(true, Release);
        self.signal.notify_all();
        Ok(())
    }

    /// Adds an endpoint, unless an endpoint has the same kind and GID.
    pub fn add_endpoint(&self, endpoint: &DiscoveredEndpoint<'_, N>) -> Result<Effect> {
        limits::NAME.check(endpoint.topic.len().max(endpoint.type_name.len()))?;
        self.apply_discovery(|state| state.add_endpoint(endpoint, true))
    }

    /// Removes an endpoint, if it exists.
    pub fn remove_endpoint(&self, kind: EndpointKind, gid: &Gid<N>) -> Result<Effect> {
        self.apply_discovery(|state| Ok(Effect::new(state.remove_endpoint(kind, gid))))
    }

    /// Adds a participant, or sets its enclave.
    pub fn add_participant(&self, gid: &Gid<N>, enclave: &[u8]) -> Result<Effect> {
        limits::NAME.check(enclave.len())?;
        self.apply_discovery(|state| {
            let is_new = state.participants.add(gid, enclave, &mut state.journal)?;
            Ok(Effect { applied: is_new, notified: true })
        })
    }

    /// Hides a participant and its nodes, and keeps later announcements of it hidden too.
    pub fn remove_participant(&self, gid: &Gid<N>) -> Result<Effect> {
        self.apply_discovery(|state| {
            Ok(Effect::new(state.participants.remove(gid, &mut state.journal)))
        })
    }

    /// Applies a participant's announcement, which replaces its nodes.
    ///
    /// A node with no name is omitted, because rcl rejects an entire list of nodes that has one.
    pub fn apply_announcement(&self, gid: &Gid<N>, nodes: &[NodeView<'_, N>]) -> Result<Effect> {
        limits::ANNOUNCED_NODES.check(nodes.len())?;
        nodes.iter().try_for_each(|node| node.name.check_length())?;
        limits::ANNOUNCED_GIDS.check(nodes.iter().map(NodeView::gid_count).sum())?;
        // In C, a name that starts with a NUL is empty too.
        let is_named = |node: &NodeView<'_, N>| !matches!(node.name.name, [] | [0, ..]);
        if !nodes.iter().all(is_named) {
            warning::log_warning(&format!(
                "participant {} announces a node with an empty name; that node is omitted",
                GidDisplay(gid)
            ));
            return self
                .apply_announcement(gid, &Vec::from_iter(nodes.iter().copied().filter(is_named)));
        }
        self.apply_discovery(|state| {
            let is_visible =
                state.participants.apply_announcement(gid, nodes, &mut state.journal)?;
            Ok(Effect { applied: is_visible, notified: true })
        })
    }

    /// Makes a local change to one node of a participant. The callback runs on success.
    /// Returns how many GIDs the participant's nodes then claim.
    pub fn edit_node(
        &self,
        gid: &Gid<N>,
        node: NodeName<'_>,
        action: Action,
        edit_target: &EditTarget<N>,
    ) -> Result<usize> {
        node.check_length()?;
        let gid_count = self.apply_change(|state| {
            state.participants.edit_node(gid, (node, action, edit_target), &mut state.journal)
        })?;
        self.run_callback();
        Ok(gid_count)
    }

    pub(super) fn from_state(state: State<N>) -> Self {
        Self { state: RwLock::new(state), ..Self::default() }
    }

    pub(super) fn read_state(&self) -> Result<RwLockReadGuard<'_, State<N>>> {
        self.state.read().map_err(|_| Error::Corrupted)
    }

    pub(super) fn write_state(&self) -> Result<RwLockWriteGuard<'_, State<N>>> {
        self.state.write().map_err(|_| Error::Corrupted)
    }

    pub(super) fn signal(&self) -> &ChangeSignal {
        &self.signal
    }

    /// Fails if the graph is closed or corrupted.
    pub(super) fn check_open(&self) -> Result<()> {
        match (self.state.is_poisoned(), self.is_closed.load(Acquire)) {
            (true, _) => Err(Error::Corrupted),
            (_, true) => Err(Error::Closed),
            _ => Ok(()),
        }
    }

    fn apply_discovery(
        &self,
        mutate_state: impl FnOnce(&mut State<N>) -> Result<Effect>,
    ) -> Result<Effect> {
        let effect = self.apply_change(mutate_state)?;
        if effect.notified {
            self.run_callback();
        }
        Ok(effect)
    }

    fn apply_change<T>(&self, mutate_state: impl FnOnce(&mut State<N>) -> Result<T>) -> Result<T> {
        // Declared first, so that waiters are woken after the lock is released, even on a panic.
        let _notify_guard = DropGuard::new(&self.signal, ChangeSignal::notify_if_waiting);
        let mut state = self.write_state()?;
        // A call that fails has changed nothing.
        let value = mutate_state(&mut state)?;
        state.journal.end_call();
        Ok(value)
    }

    fn run_callback(&self) {
        if !self.has_callback.load(Relaxed) {
            return;
        }
        let Ok(callback) = self.callback.lock() else {
            self.nested_change_count.fetch_add(1, Relaxed);
            return;
        };
        while let Some(callback) = &*callback {
            callback();
            if self
                .nested_change_count
                .try_update(Relaxed, Relaxed, |count| count.checked_sub(1))
                .is_err()
            {
                break;
            }
        }
    }
}
