//! A reference model of the graph: stock's maps and scans, with the documented differences.
//!
//! It has no index, no limits, and evicts no departure. The fuzzer of the C ABI uses it too.

mod queries;

pub use queries::{EndpointRow, Listing};

use rmw_dds_common_rs::context::{Entity, Update};
use rmw_dds_common_rs::gid::Gid;
use rmw_dds_common_rs::graph::{Action, Effect, EndpointAttributes, EndpointKind, NodeRecord};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint<const N: usize> {
    pub participant: Gid<N>,
    pub topic: Vec<u8>,
    pub type_name: Vec<u8>,
    pub attributes: EndpointAttributes,
}

impl<const N: usize> Endpoint<N> {
    /// Returns `self.participant`, or if that is zero the participant GUID derived from `gid`.
    fn derive_participant(&self, gid: &Gid<N>) -> Gid<N> {
        let mut derived_gid = *gid;
        derived_gid[12..16].copy_from_slice(&[0, 0, 1, 0xc1]);
        if self.participant == [0; N] && gid[0] == 1 { derived_gid } else { self.participant }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Participant<const N: usize> {
    pub enclave: Vec<u8>,
    pub nodes: Vec<NodeRecord<N>>,
}

/// The state that queries return.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VisibleState<const N: usize> {
    pub endpoints: BTreeMap<(EndpointKind, Gid<N>), Endpoint<N>>,
    pub participants: BTreeMap<Gid<N>, Participant<N>>,
}

/// A discovery call with its arguments.
#[derive(Clone, Debug)]
pub enum Call<const N: usize> {
    AddEndpoint(EndpointKind, Gid<N>, Box<Endpoint<N>>),
    RemoveEndpoint(EndpointKind, Gid<N>),
    AddParticipant(Gid<N>, Vec<u8>),
    RemoveParticipant(Gid<N>),
    Announce(Gid<N>, Vec<NodeRecord<N>>),
}

/// How the transport responds to an update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PublishOutcome {
    Published,
    PublishFails,
    InterruptedAtChange,
    InterruptedAtPublish,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UpdateError {
    UnknownParticipant,
    UnknownNode,
    PublishFailed,
    Interrupted,
}

/// The result of an update, and the transport calls that it made.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome<const N: usize> {
    pub error: Option<UpdateError>,
    pub change_count: usize,
    pub announcement: Option<Vec<NodeRecord<N>>>,
}

/// The state of a removed participant.
#[derive(Default)]
struct Departure {
    was_added_again: bool,
    /// Whether an announcement or a local call has set its nodes since it was restored.
    has_current_nodes: bool,
}

#[derive(Default)]
pub struct Model<const N: usize> {
    pub state: VisibleState<N>,
    /// One entry for each participant that was ever removed.
    departures: BTreeMap<Gid<N>, Departure>,
    last_announcements: BTreeMap<Gid<N>, Vec<NodeRecord<N>>>,
    /// The participant of each endpoint that was added after that participant's last removal.
    current_endpoints: BTreeMap<(EndpointKind, Gid<N>), Gid<N>>,
}

impl<const N: usize> Model<N> {
    pub fn apply_call(&mut self, call: &Call<N>) -> Effect {
        let VisibleState { endpoints, participants } = &mut self.state;
        let (applied, is_notification_forced) = match call {
            Call::AddEndpoint(kind, gid, new_endpoint) => {
                let is_new = !endpoints.contains_key(&(*kind, *gid));
                let stored_endpoint =
                    endpoints.entry((*kind, *gid)).or_insert_with(|| (**new_endpoint).clone());
                stored_endpoint.attributes.service_hash = stored_endpoint
                    .attributes
                    .service_hash
                    .or(new_endpoint.attributes.service_hash);
                let participant = new_endpoint.derive_participant(gid);
                if stored_endpoint.derive_participant(gid) == participant {
                    self.current_endpoints.insert((*kind, *gid), participant);
                }
                (is_new, self.update_visibility(&participant))
            }
            Call::RemoveEndpoint(kind, gid) => {
                let was_present = endpoints.remove(&(*kind, *gid)).is_some();
                if let Some(participant) = self.current_endpoints.remove(&(*kind, *gid)) {
                    self.update_visibility(&participant);
                }
                (was_present, false)
            }
            Call::AddParticipant(gid, enclave) => {
                let is_new = !participants.contains_key(gid);
                participants.entry(*gid).or_default().enclave.clone_from(enclave);
                self.departures.entry(*gid).and_modify(|state| state.was_added_again = true);
                (is_new, true)
            }
            Call::RemoveParticipant(gid) => {
                self.departures.insert(*gid, Departure::default());
                self.current_endpoints.retain(|_, participant| participant != gid);
                (participants.remove(gid).is_some(), false)
            }
            Call::Announce(gid, nodes) => {
                // Omits a node whose name is empty or starts with NUL.
                let mut nodes = nodes.clone();
                nodes.retain(|node| node.name.first().is_some_and(|&byte| byte != 0));
                self.last_announcements.insert(*gid, nodes.clone());
                participants.entry(*gid).or_default().nodes = nodes;
                self.departures.entry(*gid).and_modify(|state| state.has_current_nodes = true);
                self.update_visibility(gid);
                (self.state.participants.contains_key(gid), true)
            }
        };
        Effect { applied, notified: applied || is_notification_forced }
    }

    /// Recomputes the visible state of `gid` if it was removed. Returns whether that changed.
    fn update_visibility(&mut self, gid: &Gid<N>) -> bool {
        let Some(departure) = self.departures.get_mut(gid) else {
            return false;
        };
        let participants = &mut self.state.participants;
        let (previous_state, announced_nodes) =
            (participants.get(gid).cloned(), self.last_announcements.get(gid));
        let has_current_endpoint = self.current_endpoints.values().any(|owner| owner == gid);
        let claims_current_endpoint = |node: &&NodeRecord<N>| {
            self.current_endpoints.iter().any(|((kind, endpoint), owner)| {
                owner == gid && node.gids[*kind as usize].contains(endpoint)
            })
        };
        if !(departure.was_added_again || has_current_endpoint && announced_nodes.is_some()) {
            participants.remove(gid);
            departure.has_current_nodes = false;
        } else if !departure.has_current_nodes {
            let nodes = announced_nodes.into_iter().flatten().filter(claims_current_endpoint);
            participants.entry(*gid).or_default().nodes = nodes.cloned().collect();
        }
        participants.get(gid) != previous_state.as_ref()
    }

    pub fn apply_update(
        &mut self,
        gid: &Gid<N>,
        update: &Update<'_, N>,
        publish_outcome: PublishOutcome,
    ) -> Outcome<N> {
        let mut has_changed = false;
        let outcome = self.edit_and_publish_nodes(gid, update, publish_outcome, &mut has_changed);
        self.departures.entry(*gid).and_modify(|state| state.has_current_nodes |= has_changed);
        outcome
    }

    fn edit_and_publish_nodes(
        &mut self,
        gid: &Gid<N>,
        update: &Update<'_, N>,
        publish_outcome: PublishOutcome,
        has_changed: &mut bool,
    ) -> Outcome<N> {
        let make_failure = |error| Outcome { error: Some(error), ..Outcome::default() };
        let Some(Participant { nodes, .. }) = self.state.participants.get_mut(gid) else {
            return make_failure(UpdateError::UnknownParticipant);
        };
        let (make_reader_claim, make_writer_claim) =
            (|gid| Some((EndpointKind::Reader, gid)), |gid| Some((EndpointKind::Writer, gid)));
        let claims = match update.entity {
            Entity::Node => vec![None],
            Entity::Publisher { writer } if should_remove_reader(nodes, update, &writer) => {
                vec![make_reader_claim(writer)]
            }
            Entity::Publisher { writer } => vec![make_writer_claim(writer)],
            Entity::Subscription { reader } => vec![make_reader_claim(reader)],
            Entity::Client { writer, reader } => {
                vec![make_writer_claim(writer), make_reader_claim(reader)]
            }
            Entity::Service { reader, writer } => {
                vec![make_reader_claim(reader), make_writer_claim(writer)]
            }
        };
        for &claim in &claims {
            let previous_nodes = nodes.clone();
            if apply_edit(nodes, update, claim).is_none() {
                return make_failure(UpdateError::UnknownNode);
            }
            *has_changed |= *nodes != previous_nodes;
            if publish_outcome == PublishOutcome::InterruptedAtChange {
                return Outcome { change_count: 1, ..make_failure(UpdateError::Interrupted) };
            }
        }
        let (mut change_count, announcement) = (claims.len(), Some(nodes.clone()));
        if publish_outcome == PublishOutcome::PublishFails && update.action == Action::Add {
            for &claim in &claims {
                apply_edit(nodes, &Update { action: Action::Remove, ..*update }, claim);
                change_count += 1;
            }
        }
        let error = match publish_outcome {
            PublishOutcome::Published => None,
            PublishOutcome::PublishFails => Some(UpdateError::PublishFailed),
            _ => Some(UpdateError::Interrupted),
        };
        Outcome { error, change_count, announcement }
    }
}

/// Removing a publisher that the node does not have removes a reader of that GID.
fn should_remove_reader<const N: usize>(
    nodes: &[NodeRecord<N>],
    update: &Update<'_, N>,
    gid: &Gid<N>,
) -> bool {
    let node = nodes.iter().find(|record| record.view().name == update.node);
    let has_writer =
        node.is_some_and(|node| node.gids[EndpointKind::Writer as usize].contains(gid));
    update.action == Action::Remove && !has_writer
}

/// Adds or removes `node`, or its `claim`. Returns `None` if that requires a missing node.
fn apply_edit<const N: usize>(
    nodes: &mut Vec<NodeRecord<N>>,
    &Update { action, node, .. }: &Update<'_, N>,
    claim: Option<(EndpointKind, Gid<N>)>,
) -> Option<()> {
    let find_node_index =
        |nodes: &[NodeRecord<N>]| nodes.iter().position(|record| record.view().name == node);
    let index = find_node_index(nodes);
    match (action, claim) {
        (Action::Add, None) => {
            let (namespace, name) = (node.namespace.into(), node.name.into());
            nodes.push(NodeRecord { namespace, name, gids: Default::default() });
        }
        (Action::Remove, None) => {
            let removed_node = nodes.remove(index?);
            if let Some(next_index) = find_node_index(nodes) {
                for (gids, moved_gids) in nodes[next_index].gids.iter_mut().zip(removed_node.gids) {
                    *gids = [moved_gids, gids.clone()].concat();
                }
            }
        }
        (Action::Add, Some((kind, gid))) => nodes[index?].gids[kind as usize].push(gid),
        (Action::Remove, Some((kind, gid))) => {
            let gids = &mut nodes[index?].gids[kind as usize];
            gids.iter().position(|claim| *claim == gid).map(|index| gids.remove(index));
        }
    }
    Some(())
}
