//! One participant. Only the participant table modifies it.

use super::participant_nodes::ParticipantNodes;
use super::retained_nodes::RetainedNodes;
use crate::gid::Gid;
use crate::graph::types::NodeRecord;

/// Whether a participant is visible to queries, and for how long.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    /// Not visible: it was removed, or is known only from its endpoints.
    Absent,
    /// Visible until it is removed.
    Present,
    /// Removed, but visible while it has a fresh endpoint. Fast DDS and Cyclone never add a peer
    /// that has no enclave, so such a peer reconnects in this state.
    Reconnected,
}

/// A participant's last announcement, and how its visible nodes relate to it.
#[derive(Default)]
pub(super) enum LastAnnouncement<const N: usize> {
    #[default]
    Missing,
    /// The visible nodes equal the announcement.
    Current,
    /// Local calls have changed the visible nodes since.
    Superseded(Vec<NodeRecord<N>>),
    /// It was received before the participant reconnected, so only some nodes may be visible.
    Retained(Box<RetainedNodes<N>>),
}

pub struct Participant<const N: usize> {
    pub gid: Gid<N>,
    pub(super) presence: Presence,
    pub enclave: Box<[u8]>,
    pub nodes: ParticipantNodes<N>,
    pub(super) announcement: LastAnnouncement<N>,
    /// Whether a local call has changed it, which means that it belongs to this process.
    pub is_local: bool,
    pub(super) endpoint_count: u32,
    /// Incremented on each removal.
    pub(super) epoch: u32,
    /// How many of its endpoints were reported in this epoch.
    pub(super) fresh_endpoint_count: u32,
}

impl<const N: usize> Participant<N> {
    pub(super) fn new(gid: Gid<N>) -> Self {
        Self {
            gid,
            presence: Presence::Absent,
            enclave: Box::default(),
            nodes: ParticipantNodes::default(),
            announcement: LastAnnouncement::Missing,
            is_local: false,
            endpoint_count: 0,
            epoch: 0,
            fresh_endpoint_count: 0,
        }
    }

    pub fn is_visible(&self) -> bool {
        self.presence != Presence::Absent
    }

    /// Whether its nodes are known, from an announcement or from local calls.
    pub fn has_announced(&self) -> bool {
        match self.announcement {
            LastAnnouncement::Missing => self.is_local,
            LastAnnouncement::Retained(_) => self.fresh_endpoint_count != 0,
            LastAnnouncement::Current | LastAnnouncement::Superseded(_) => true,
        }
    }

    /// Removes and returns the nodes of the last announcement.
    pub(super) fn take_announcement(&mut self) -> Option<Vec<NodeRecord<N>>> {
        match std::mem::take(&mut self.announcement) {
            LastAnnouncement::Missing => None,
            LastAnnouncement::Current => Some(self.nodes.to_records()),
            LastAnnouncement::Superseded(nodes) => Some(nodes),
            LastAnnouncement::Retained(retained_nodes) => Some(retained_nodes.nodes),
        }
    }
}
