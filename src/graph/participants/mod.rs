//! The participants that are visible or have an endpoint, with their nodes.

mod node;
mod nodes_by_name;
mod participant;
mod participant_nodes;
mod removed_participants;
mod retained_nodes;
mod serialization;

pub use node::{Node, SharedNodeName};
pub use nodes_by_name::{NodeList, NodeListEntry};

use super::events::{Change, Journal, Subject};
use super::store::{KeyHash, ParticipantId, Table};
use super::types::{Action, DiscoveredEndpoint, EditTarget, EndpointKind, Membership};
use super::types::{NodeName, NodeView};
use crate::gid::{Gid, GidDisplay};
use crate::{Error, Result, limits};
use nodes_by_name::NodesByName;
use participant::{LastAnnouncement, Participant, Presence};
use participant_nodes::NodeEditor;
use removed_participants::RemovedParticipants;
use retained_nodes::RetainedNodes;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A participant is stored exactly while it is visible or has an endpoint.
#[derive(Default)]
pub struct Participants<const N: usize> {
    table: Table<ParticipantId, Participant<N>>,
    /// The visible participants, in the order in which queries list them.
    visible_ids: BTreeMap<Gid<N>, ParticipantId>,
    name_index: NodesByName,
    /// Participants that were removed and are not visible.
    removed_participants: RemovedParticipants<N>,
}

impl<const N: usize> Participants<N> {
    pub fn get(&self, id: ParticipantId) -> &Participant<N> {
        &self.table[id]
    }

    pub fn iter_visible(&self) -> impl Iterator<Item = &Participant<N>> {
        self.visible_ids.values().map(|&id| &self.table[id])
    }

    pub fn find_visible(&self, gid: &Gid<N>) -> Result<ParticipantId> {
        let id = self.find(gid).ok().filter(|&id| self.table[id].is_visible());
        id.ok_or_else(|| Error::UnknownParticipant(GidDisplay(gid).to_string()))
    }

    /// The participant that discovery reported for an endpoint, if it is visible.
    pub fn find_reported(&self, membership: Membership) -> Option<&Participant<N>> {
        let id = match membership.is_participant_derived {
            true => *self.visible_ids.get(&[0; N])?,
            false => membership.participant_id,
        };
        Some(&self.table[id]).filter(|participant| participant.is_visible())
    }

    /// The participant GID that discovery reported for an endpoint.
    pub fn get_reported_gid(&self, membership: Membership) -> Gid<N> {
        if membership.is_participant_derived {
            [0; N]
        } else {
            self.table[membership.participant_id].gid
        }
    }

    /// Whether discovery has reported an endpoint since its participant was last removed.
    pub fn is_fresh(&self, membership: Membership) -> bool {
        self.table[membership.participant_id].epoch == membership.participant_epoch
    }

    pub fn node_count(&self) -> usize {
        self.name_index.len()
    }

    /// The nodes named `name`, in any participant and in unspecified order.
    pub fn find_nodes_by_name<'a>(
        &'a self,
        name: NodeName<'a>,
    ) -> impl Iterator<Item = (&'a Participant<N>, &'a Node<N>)> {
        self.name_index.find_participants(name).flat_map(move |(id, node_count)| {
            let nodes = self.table[id].nodes.iter().filter(move |node| node.name() == name);
            nodes.take(node_count as usize).map(move |node| (&self.table[id], node))
        })
    }

    pub fn get_node_list(&self) -> Arc<NodeList> {
        Arc::clone(self.name_index.cached_list.get_or_init(|| {
            let mut node_list = NodeList::default();
            for participant in self.iter_visible() {
                let enclave = Arc::from(&*participant.enclave);
                let names = participant.nodes.iter().map(|node| node.shared_name.clone());
                node_list.extend(names.map(|name| (name, Arc::clone(&enclave))));
            }
            Arc::new(node_list)
        }))
    }

    /// Adds a participant or sets its enclave. Returns whether it became visible.
    pub fn add(&mut self, gid: &Gid<N>, enclave: &[u8], journal: &mut Journal<N>) -> Result<bool> {
        let was_visible = self.visible_ids.contains_key(gid);
        limits::PARTICIPANTS.check(self.visible_ids.len() + usize::from(!was_visible))?;
        let id = self.find_or_insert(gid);
        let old_enclave = std::mem::replace(&mut self.table[id].enclave, enclave.into());
        if !was_visible {
            self.make_visible(id, journal);
        } else if *old_enclave != *enclave {
            self.name_index.cached_list.take();
            journal.record_change(Change::Updated, gid, || Subject::for_participant(enclave));
        }
        self.table[id].presence = Presence::Present;
        Ok(!was_visible)
    }

    /// Records that a participant was removed. Returns whether it was visible.
    pub fn remove(&mut self, gid: &Gid<N>, journal: &mut Journal<N>) -> bool {
        let id = self.find_or_insert(gid);
        let participant = &mut self.table[id];
        participant.epoch = participant.epoch.wrapping_add(1);
        participant.fresh_endpoint_count = 0;
        let was_visible = participant.is_visible();
        if was_visible {
            self.make_absent(id, journal);
        } else if !self.removed_participants.contains(gid) {
            self.removed_participants.insert(gid, None);
        }
        self.free_if_unused(id);
        was_visible
    }

    /// Applies an announcement and returns true, or only stores it if its participant was removed.
    pub fn apply_announcement(
        &mut self,
        gid: &Gid<N>,
        nodes: &[NodeView<'_, N>],
        journal: &mut Journal<N>,
    ) -> Result<bool> {
        let id = match self.find(gid).ok() {
            Some(id) if self.table[id].is_visible() => id,
            id => {
                let was_removed = self.removed_participants.contains(gid);
                if was_removed && id.is_none_or(|id| self.table[id].fresh_endpoint_count == 0) {
                    let records = nodes.iter().map(|&node| node.into()).collect();
                    self.removed_participants.insert(gid, Some(records));
                    return Ok(false);
                }
                limits::PARTICIPANTS.check(self.visible_ids.len() + 1)?;
                let id = self.find_or_insert(gid);
                self.table[id].presence =
                    if was_removed { Presence::Reconnected } else { Presence::Present };
                self.make_visible(id, journal);
                id
            }
        };
        let participant = &mut self.table[id];
        participant.announcement = LastAnnouncement::Current;
        NodeEditor::new(id, participant, &mut self.name_index, journal).replace_nodes(nodes);
        Ok(true)
    }

    /// Makes a local change to one node of a participant. Returns how many GIDs its nodes claim.
    pub fn edit_node(
        &mut self,
        gid: &Gid<N>,
        (node, action, edit_target): (NodeName<'_>, Action, &EditTarget<N>),
        journal: &mut Journal<N>,
    ) -> Result<usize> {
        let id = self.find_visible(gid)?;
        let participant = &mut self.table[id];
        let announced_nodes = matches!(participant.announcement, LastAnnouncement::Current)
            .then(|| participant.nodes.to_records());
        let mut editor = NodeEditor::new(id, participant, &mut self.name_index, journal);
        if editor.apply_edit(node, action, edit_target)? {
            participant.is_local = true;
            if let Some(nodes) = announced_nodes.or_else(|| participant.take_announcement()) {
                participant.announcement = LastAnnouncement::Superseded(nodes);
            }
        }
        Ok(participant.nodes.gid_count)
    }

    /// Fails if an endpoint would make its participant visible beyond the participant limit.
    pub fn check_participant_capacity(&self, endpoint: &DiscoveredEndpoint<'_, N>) -> Result<()> {
        match limits::PARTICIPANTS.check(self.visible_ids.len() + 1) {
            Err(error)
                if self.removed_participants.has_announcement(&endpoint.derive_participant()) =>
            {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    /// Counts a new endpoint. It is not fresh until [`Self::refresh_endpoint`] is called.
    pub fn add_endpoint(&mut self, endpoint: &DiscoveredEndpoint<'_, N>) -> Membership {
        let gid = endpoint.derive_participant();
        let id = self.find_or_insert(&gid);
        self.table[id].endpoint_count += 1;
        let participant_epoch = self.table[id].epoch.wrapping_sub(1);
        Membership {
            participant_id: id,
            participant_epoch,
            is_participant_derived: gid != *endpoint.participant,
        }
    }

    /// Marks an endpoint as fresh. Returns whether its participant or a node became visible.
    pub fn refresh_endpoint(
        &mut self,
        endpoint: &DiscoveredEndpoint<'_, N>,
        membership: &mut Membership,
        journal: &mut Journal<N>,
    ) -> bool {
        let (id, gid) = (membership.participant_id, endpoint.derive_participant());
        let participant = &mut self.table[id];
        if participant.gid != gid || participant.epoch == membership.participant_epoch {
            return false;
        }
        membership.participant_epoch = participant.epoch;
        participant.fresh_endpoint_count += 1;
        let has_reconnected =
            !participant.is_visible() && self.removed_participants.has_announcement(&gid);
        if has_reconnected {
            participant.presence = Presence::Reconnected;
            self.make_visible(id, journal);
        }
        self.update_retained_nodes(id, Action::Add, (endpoint.kind, *endpoint.gid), journal)
            || has_reconnected
    }

    pub fn remove_endpoint(
        &mut self,
        endpoint: (EndpointKind, Gid<N>),
        membership: Membership,
        journal: &mut Journal<N>,
    ) {
        let id = membership.participant_id;
        let participant = &mut self.table[id];
        participant.endpoint_count -= 1;
        if participant.epoch == membership.participant_epoch {
            participant.fresh_endpoint_count -= 1;
            if participant.presence == Presence::Reconnected
                && participant.fresh_endpoint_count == 0
            {
                self.make_absent(id, journal);
            }
            self.update_retained_nodes(id, Action::Remove, endpoint, journal);
        }
        self.free_if_unused(id);
    }

    /// Shows or hides the retained nodes that claim `endpoint`. Returns whether any changed.
    fn update_retained_nodes(
        &mut self,
        id: ParticipantId,
        action: Action,
        endpoint: (EndpointKind, Gid<N>),
        journal: &mut Journal<N>,
    ) -> bool {
        let Participant { gid, nodes, announcement, .. } = &mut self.table[id];
        if let LastAnnouncement::Retained(retained_nodes) = announcement
            && let Some(visible_nodes) = retained_nodes.count_fresh_endpoint(action, endpoint)
        {
            let name_index = &mut self.name_index;
            NodeEditor { id, gid, nodes, name_index, journal }.replace_nodes(&visible_nodes);
            return true;
        }
        false
    }

    /// Lists a participant, with no node yet. The caller sets its presence.
    fn make_visible(&mut self, id: ParticipantId, journal: &mut Journal<N>) {
        let Participant { gid, enclave, announcement, .. } = &mut self.table[id];
        self.visible_ids.insert(*gid, id);
        journal.record_change(Change::Added, gid, || Subject::for_participant(enclave));
        if let Some(nodes) = self.removed_participants.take(gid) {
            *announcement = LastAnnouncement::Retained(Box::new(RetainedNodes::new(nodes)));
        }
    }

    /// Hides a visible participant and its nodes, and retains its last announcement.
    fn make_absent(&mut self, id: ParticipantId, journal: &mut Journal<N>) {
        let participant = &mut self.table[id];
        let gid = participant.gid;
        self.removed_participants.insert(&gid, participant.take_announcement());
        NodeEditor::new(id, participant, &mut self.name_index, journal).replace_nodes(&[]);
        (participant.presence, participant.is_local) = (Presence::Absent, false);
        self.visible_ids.remove(&gid);
        let enclave = std::mem::take(&mut participant.enclave);
        journal.record_change(Change::Removed, &gid, || Subject::for_participant(&enclave));
    }

    fn free_if_unused(&mut self, id: ParticipantId) {
        if !self.table[id].is_visible() && self.table[id].endpoint_count == 0 {
            self.table.remove(id);
        }
    }

    fn find(&self, gid: &Gid<N>) -> Result<ParticipantId, KeyHash> {
        self.table.find_bytes(gid, |participant| &participant.gid)
    }

    fn find_or_insert(&mut self, gid: &Gid<N>) -> ParticipantId {
        self.find(gid).unwrap_or_else(|hash| self.table.insert(hash, Participant::new(*gid)))
    }
}
