//! Encodes and decodes the participants, including removed participants.

use super::participant::{LastAnnouncement, Presence};
use super::{NodeEditor, Participants, RetainedNodes};
use crate::graph::codec::Codec;
use crate::graph::events::Journal;
use crate::graph::types::NodeRecord;

impl<const N: usize> Participants<N> {
    pub fn encode(&self, output: &mut Vec<u8>) {
        self.removed_participants.iter().count().encode(output);
        for (gid, nodes) in self.removed_participants.iter() {
            gid.encode(output);
            nodes.encode(output);
        }
        self.visible_ids.len().encode(output);
        for participant in self.iter_visible() {
            let (tag, announced_nodes) = match &participant.announcement {
                LastAnnouncement::Missing => (0u8, &Vec::new()),
                LastAnnouncement::Current => (1, &Vec::new()),
                LastAnnouncement::Superseded(nodes) => (2, nodes),
                LastAnnouncement::Retained(retained_nodes) => (3, &retained_nodes.nodes),
            };
            participant.gid.encode(output);
            participant.enclave.to_vec().encode(output);
            participant.is_local.encode(output);
            (participant.presence == Presence::Reconnected).encode(output);
            tag.encode(output);
            announced_nodes.encode(output);
            participant.nodes.to_records().encode(output);
        }
    }

    /// The result has no endpoint yet.
    pub fn decode(input: &mut &[u8]) -> Option<Self> {
        let (mut participants, journal) = (Self::default(), &mut Journal::default());
        for _ in 0..usize::decode(input)? {
            participants.removed_participants.insert(&Codec::decode(input)?, Codec::decode(input)?);
        }
        for _ in 0..usize::decode(input)? {
            let gid = Codec::decode(input)?;
            participants.add(&gid, &Vec::decode(input)?, journal).ok()?;
            let id = participants.find(&gid).ok()?;
            let participant = &mut participants.table[id];
            participant.is_local = bool::decode(input)?;
            if bool::decode(input)? {
                participant.presence = Presence::Reconnected;
            }
            participant.announcement = match (u8::decode(input)?, Vec::decode(input)?) {
                (0, _) => LastAnnouncement::Missing,
                (1, _) => LastAnnouncement::Current,
                (2, nodes) => LastAnnouncement::Superseded(nodes),
                (_, nodes) => LastAnnouncement::Retained(Box::new(RetainedNodes::new(nodes))),
            };
            let nodes = Vec::<NodeRecord<N>>::decode(input)?;
            NodeEditor::new(id, participant, &mut participants.name_index, journal)
                .replace_nodes(&Vec::from_iter(nodes.iter().map(NodeRecord::view)));
        }
        Some(participants)
    }
}
