//! The state that a graph's lock guards, and the changes that affect several parts of it.

use super::endpoints::{Endpoint, Endpoints};
use super::events::{Change, Journal, Subject};
use super::participants::Participants;
use super::query::ListingCache;
use super::store::EndpointId;
use super::types::{DiscoveredEndpoint, Effect, EndpointAttributes, EndpointKind};
use crate::gid::Gid;
use crate::{Result, limits};

#[derive(Default)]
pub struct State<const N: usize> {
    pub endpoints: Endpoints<N>,
    pub participants: Participants<N>,
    pub listings: ListingCache,
    pub journal: Journal<N>,
}

impl<const N: usize> State<N> {
    /// The participant GID that discovery reported for an endpoint, and the subject of its events.
    pub fn describe_endpoint(
        &self,
        kind: EndpointKind,
        endpoint: &Endpoint<N>,
    ) -> (Gid<N>, Subject<N>) {
        let Self { endpoints, participants, .. } = self;
        let subject = Subject::Endpoint {
            kind,
            gid: endpoint.gid,
            topic: endpoints.topics()[endpoint.topic_id].name.bytes().clone(),
            type_name: endpoints.get_type_name(endpoints.get_type_id(endpoint)).bytes().clone(),
            attributes: Box::new(*endpoints.get_attributes(endpoint)),
        };
        (participants.get_reported_gid(endpoint.membership), subject)
    }

    /// A repeated add changes only a missing service hash, but still makes the endpoint fresh.
    /// `is_fresh` is false only for an endpoint that is deserialized.
    pub fn add_endpoint(
        &mut self,
        endpoint: &DiscoveredEndpoint<'_, N>,
        is_fresh: bool,
    ) -> Result<Effect> {
        self.participants.check_participant_capacity(endpoint)?;
        let lookup_result = self.endpoints.find_id(endpoint.kind, endpoint.gid);
        let id = match lookup_result {
            Ok(id) => {
                self.set_missing_service_hash(id, endpoint);
                id
            }
            Err(hash) => {
                limits::ENDPOINTS.check(self.endpoints.len() + 1)?;
                let membership = self.participants.add_endpoint(endpoint);
                let (id, changed_topic_id) = self.endpoints.insert(hash, endpoint, membership);
                self.record_endpoint(Change::Added, endpoint.kind, id);
                #[cfg(feature = "forced-panic")]
                assert!(endpoint.topic != b"forced panic", "forced panic");
                if let Some(topic_id) = changed_topic_id {
                    self.listings.invalidate_topic(topic_id);
                }
                id
            }
        };
        let membership = self.endpoints.get_membership_mut(endpoint.kind, id);
        let is_restored =
            is_fresh && self.participants.refresh_endpoint(endpoint, membership, &mut self.journal);
        Ok(Effect {
            applied: lookup_result.is_err(),
            notified: lookup_result.is_err() || is_restored,
        })
    }

    fn set_missing_service_hash(&mut self, id: EndpointId, endpoint: &DiscoveredEndpoint<'_, N>) {
        let attributes = *self.endpoints.get_attributes(self.endpoints.get(endpoint.kind, id));
        let service_hash = endpoint.attributes.service_hash;
        if attributes.service_hash.is_none() && service_hash.is_some() {
            let attributes = EndpointAttributes { service_hash, ..attributes };
            self.endpoints.set_attributes(endpoint.kind, id, &attributes);
            self.record_endpoint(Change::Updated, endpoint.kind, id);
        }
    }

    /// Returns whether the endpoint existed.
    pub fn remove_endpoint(&mut self, kind: EndpointKind, gid: &Gid<N>) -> bool {
        let Ok(id) = self.endpoints.find_id(kind, gid) else {
            return false;
        };
        self.record_endpoint(Change::Removed, kind, id);
        let membership = self.endpoints.get(kind, id).membership;
        if let Some(topic_id) = self.endpoints.remove(kind, id) {
            self.listings.invalidate_topic(topic_id);
        }
        self.participants.remove_endpoint((kind, *gid), membership, &mut self.journal);
        true
    }

    fn record_endpoint(&mut self, change: Change, kind: EndpointKind, id: EndpointId) {
        if self.journal.is_watched() {
            let (participant, subject) = self.describe_endpoint(kind, self.endpoints.get(kind, id));
            self.journal.record_change(change, &participant, || subject.clone());
        }
        self.journal.mark_changed();
    }
}
