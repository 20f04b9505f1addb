//! Readers and writers, indexed by GID and by topic.

mod attributes;
mod name;

pub use name::Name;

use super::store::{
    AttributesId, EndpointId, Id, KeyHash, Table, TopicId, TypeId, decrement_count,
};
use super::types::{DiscoveredEndpoint, EndpointAttributes, EndpointKind, Membership};
use crate::gid::Gid;
use attributes::AttributeInterner;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct Endpoint<const N: usize> {
    pub gid: Gid<N>,
    pub topic_id: TopicId,
    /// Endpoints with the same id have the same type and attributes.
    pub attributes_id: AttributesId,
    pub membership: Membership,
    /// A topic's endpoints of one kind form a linked list, so adding one allocates nothing.
    previous_id: Option<EndpointId>,
    next_id: Option<EndpointId>,
}

pub struct Topic {
    pub name: Name,
    /// By [`EndpointKind`], the head and the length of its list of endpoints.
    head_ids: [Option<EndpointId>; 2],
    endpoint_counts: [u32; 2],
}

impl Topic {
    pub fn count_endpoints(&self, kind: EndpointKind) -> usize {
        self.endpoint_counts[kind as usize] as usize
    }
}

/// A topic and interned attributes exist exactly while an endpoint has them.
#[derive(Default)]
pub struct Endpoints<const N: usize> {
    tables: [Table<EndpointId, Endpoint<N>>; 2],
    topics: Table<TopicId, Topic>,
    /// The number of endpoints of each type on each topic.
    type_counts: BTreeMap<(TopicId, TypeId), u32>,
    interner: AttributeInterner,
}

impl<const N: usize> Endpoints<N> {
    pub fn len(&self) -> usize {
        self.tables[0].len() + self.tables[1].len()
    }

    /// The id of an endpoint, or else the hash to insert it with.
    pub fn find_id(&self, kind: EndpointKind, gid: &Gid<N>) -> Result<EndpointId, KeyHash> {
        self.tables[kind as usize].find_bytes(gid, |endpoint| &endpoint.gid)
    }

    pub fn get(&self, kind: EndpointKind, id: EndpointId) -> &Endpoint<N> {
        &self.tables[kind as usize][id]
    }

    pub fn find(&self, kind: EndpointKind, gid: &Gid<N>) -> Option<&Endpoint<N>> {
        self.find_id(kind, gid).ok().map(|id| self.get(kind, id))
    }

    pub fn topics(&self) -> &Table<TopicId, Topic> {
        &self.topics
    }

    pub fn find_topic(&self, name: &[u8]) -> Result<TopicId, KeyHash> {
        self.topics.find_bytes(name, |topic| topic.name.bytes())
    }

    /// A topic's endpoints of one kind, newest first.
    pub fn iter_topic(
        &self,
        topic: &Topic,
        kind: EndpointKind,
    ) -> impl Iterator<Item = &Endpoint<N>> {
        let get_endpoint = move |id| self.get(kind, id);
        std::iter::successors(topic.head_ids[kind as usize].map(get_endpoint), move |endpoint| {
            endpoint.next_id.map(get_endpoint)
        })
    }

    /// A topic paired with each of its types. The topic may have been removed.
    pub fn iter_topic_types(&self, topic_id: TopicId) -> impl Iterator<Item = (TopicId, TypeId)> {
        let pairs =
            self.type_counts.range((topic_id, TypeId::from_index(0))..).map(|(&pair, _)| pair);
        pairs.take_while(move |pair| pair.0 == topic_id)
    }

    pub fn get_attributes(&self, endpoint: &Endpoint<N>) -> &EndpointAttributes {
        &self.interner.get(endpoint.attributes_id).attributes
    }

    pub fn get_type_id(&self, endpoint: &Endpoint<N>) -> TypeId {
        self.interner.get(endpoint.attributes_id).type_id
    }

    pub fn get_type_name(&self, id: TypeId) -> &Name {
        self.interner.get_type_name(id)
    }

    /// The stored name of a topic, in which to memoize a demangler's result.
    pub fn find_topic_name(&mut self, name: &[u8]) -> Option<&mut Name> {
        self.find_topic(name).ok().map(|id| &mut self.topics[id].name)
    }

    /// The stored name of a type.
    pub fn find_type_name(&mut self, name: &[u8]) -> Option<&mut Name> {
        self.interner.find_type_name(name)
    }

    /// Inserts a new endpoint. Also returns its topic, if that is new or has gained a type.
    pub fn insert(
        &mut self,
        hash: KeyHash,
        discovered_endpoint: &DiscoveredEndpoint<'_, N>,
        membership: Membership,
    ) -> (EndpointId, Option<TopicId>) {
        let attributes_id =
            self.interner.acquire(discovered_endpoint.type_name, discovered_endpoint.attributes);
        let type_id = self.interner.get(attributes_id).type_id;
        let make_topic = || Topic {
            name: Name::new(discovered_endpoint.topic),
            head_ids: [None; 2],
            endpoint_counts: [0; 2],
        };
        let topic_id = self
            .find_topic(discovered_endpoint.topic)
            .unwrap_or_else(|hash| self.topics.insert(hash, make_topic()));
        let (table, stored_topic) =
            (&mut self.tables[discovered_endpoint.kind as usize], &mut self.topics[topic_id]);
        let next_id = stored_topic.head_ids[discovered_endpoint.kind as usize];
        let endpoint = Endpoint {
            gid: *discovered_endpoint.gid,
            topic_id,
            attributes_id,
            membership,
            previous_id: None,
            next_id,
        };
        let id = table.insert(hash, endpoint);
        stored_topic.head_ids[discovered_endpoint.kind as usize] = Some(id);
        if let Some(next_id) = next_id {
            table[next_id].previous_id = Some(id);
        }
        stored_topic.endpoint_counts[discovered_endpoint.kind as usize] += 1;
        let type_count = self.type_counts.entry((topic_id, type_id)).or_default();
        *type_count += 1;
        (id, (*type_count == 1).then_some(topic_id))
    }

    /// Removes an endpoint. Returns its topic if that was removed or has lost a type.
    pub fn remove(&mut self, kind: EndpointKind, id: EndpointId) -> Option<TopicId> {
        let table = &mut self.tables[kind as usize];
        let Endpoint { topic_id, attributes_id, previous_id, next_id, .. } = table.remove(id);
        let stored_topic = &mut self.topics[topic_id];
        match previous_id {
            None => stored_topic.head_ids[kind as usize] = next_id,
            Some(previous_id) => table[previous_id].next_id = next_id,
        }
        if let Some(next_id) = next_id {
            table[next_id].previous_id = previous_id;
        }
        stored_topic.endpoint_counts[kind as usize] -= 1;
        if stored_topic.endpoint_counts == [0; 2] {
            self.topics.remove(topic_id);
        }
        let type_id = self.interner.get(attributes_id).type_id;
        self.interner.release(attributes_id);
        decrement_count(&mut self.type_counts, (topic_id, type_id)).then_some(topic_id)
    }

    pub fn set_attributes(
        &mut self,
        kind: EndpointKind,
        id: EndpointId,
        attributes: &EndpointAttributes,
    ) {
        let old_endpoint = *self.get(kind, id);
        let type_name = self.get_type_name(self.get_type_id(&old_endpoint)).bytes().clone();
        self.tables[kind as usize][id].attributes_id =
            self.interner.acquire(&type_name, attributes);
        self.interner.release(old_endpoint.attributes_id);
    }

    pub fn get_membership_mut(&mut self, kind: EndpointKind, id: EndpointId) -> &mut Membership {
        &mut self.tables[kind as usize][id].membership
    }
}
