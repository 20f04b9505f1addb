//! The queries of a graph. Each collects its data under the read lock, and then demangles.

use super::cache::Graph;
use super::endpoints::{Endpoints, Name};
use super::participants::{Node, NodeList};
use super::query::{self, Demangler, EndpointList, Filter, Listing, NameTable, TopicsAndTypes};
use super::query::{Pairing, ServiceEndpoint};
use super::store::Id;
use super::types::{EndpointKind, NodeName};
use crate::gid::Gid;
use crate::{Result, limits};
use std::sync::Arc;

impl<const N: usize> Graph<N> {
    /// Counts the endpoints of `kind` on `topic`.
    pub fn count_endpoints(&self, kind: EndpointKind, topic: &[u8]) -> Result<usize> {
        limits::NAME.check(topic.len())?;
        let endpoints = &self.read_state()?.endpoints;
        Ok(endpoints.find_topic(topic).map_or(0, |id| endpoints.topics()[id].count_endpoints(kind)))
    }

    /// The number of nodes.
    pub fn node_count(&self) -> Result<usize> {
        Ok(self.read_state()?.participants.node_count())
    }

    /// Lists every node.
    pub fn get_nodes(&self) -> Result<Arc<NodeList>> {
        Ok(self.read_state()?.participants.get_node_list())
    }

    /// Lists the endpoints of `kind` on `topic`, with their types demangled by `type_demangler`.
    pub fn get_endpoints(
        &self,
        kind: EndpointKind,
        topic: &[u8],
        type_demangler: &dyn Demangler,
    ) -> Result<EndpointList<N>> {
        limits::NAME.check(topic.len())?;
        let (identity, state) = (type_demangler.identity(), self.read_state()?);
        let endpoints = &state.endpoints;
        let mut endpoint_list = endpoints.find_topic(topic).map_or(EndpointList::default(), |id| {
            let topic = &endpoints.topics()[id];
            EndpointList::new((endpoints, &state.participants), (topic, kind), identity)
        });
        let type_ids = endpoint_list.get_mangled_types();
        if !type_ids.is_empty() {
            let mut names = NameTable::new(type_ids, None, |id| endpoints.get_type_name(id));
            drop(state);
            endpoint_list.demangle_types(&mut names, type_demangler)?;
            self.memoize_results(identity, &names, Endpoints::find_type_name)?;
        }
        Ok(endpoint_list)
    }

    /// Lists the topics on which the nodes named `node` have endpoints of `kind`.
    pub fn get_names_and_types_by_node(
        &self,
        kind: EndpointKind,
        node: NodeName<'_>,
        filter: Filter<'_>,
    ) -> Result<Listing> {
        node.check_length()?;
        let identities = [filter.topics.identity(), filter.types.identity()];
        let state = self.read_state()?;
        let endpoints = &state.endpoints;
        let mut pairs = None;
        for gids in
            state.participants.find_nodes_by_name(node).map(|(_, node)| node.get_claims(kind))
        {
            let matches = gids.iter().filter_map(|gid| endpoints.find(kind, gid));
            let pairs = pairs.get_or_insert_with(|| Vec::with_capacity(gids.len()));
            pairs.extend(
                matches.map(|endpoint| (endpoint.topic_id, endpoints.get_type_id(endpoint))),
            );
        }
        let mut pairs = pairs.ok_or_else(|| node.make_not_found_error())?;
        // Duplicates are removed by id, since comparing names may be slow.
        pairs.sort_unstable();
        pairs.dedup();
        if let Some(rows) = query::get_memoized_rows(endpoints, &pairs, identities) {
            return Ok(Listing::new(rows));
        }
        let mut names = TopicsAndTypes::new(endpoints, pairs, identities);
        drop(state);
        let listing = Listing::new(names.demangle_rows(filter)?);
        self.memoize_results(identities[0], &names.topics, Endpoints::find_topic_name)?;
        self.memoize_results(identities[1], &names.types, Endpoints::find_type_name)?;
        Ok(listing)
    }

    /// Lists every topic with its types.
    pub fn get_names_and_types(&self, filter: Filter<'_>) -> Result<Arc<Listing>> {
        let identities = [filter.topics.identity(), filter.types.identity()];
        let cache_key = identities[0].zip(identities[1]);
        let state = self.read_state()?;
        let (endpoints, version) = (&state.endpoints, state.listings.change_count());
        let (cached_listing, mut changed_topics) =
            match cache_key.and_then(|key| state.listings.get(key)) {
                Some((listing, changed_topics)) if changed_topics.is_empty() => return Ok(listing),
                Some(entry) => entry,
                None => (Arc::default(), endpoints.topics().iter().map(|(id, _)| id).collect()),
            };
        changed_topics.sort_unstable();
        changed_topics.dedup();
        let pairs = changed_topics.iter().flat_map(|&id| endpoints.iter_topic_types(id));
        let mut names = TopicsAndTypes::new(endpoints, pairs.collect(), identities);
        drop(state);
        let listing =
            Arc::new(cached_listing.replace_topics(&changed_topics, names.demangle_rows(filter)?));
        if let Some(key) = cache_key {
            self.write_state()?.listings.insert(key, Arc::clone(&listing), version);
        }
        Ok(listing)
    }

    /// Pairs each reader of a service with a writer of the same node, participant and type.
    pub fn pair_service_endpoints<'a>(
        &self,
        readers: &[ServiceEndpoint<'a, N>],
        writers: &[ServiceEndpoint<'a, N>],
    ) -> Result<Vec<Pairing>> {
        Ok(query::pair_service_endpoints(&self.read_state()?.endpoints, readers, writers))
    }

    /// Passes a participant's nodes to `copy_nodes`, which runs under the lock.
    pub(crate) fn copy_announcement<T>(
        &self,
        participant: &Gid<N>,
        copy_nodes: impl FnOnce(&[Node<N>]) -> T,
    ) -> Result<T> {
        let participants = &self.read_state()?.participants;
        Ok(copy_nodes(&participants.get(participants.find_visible(participant)?).nodes))
    }

    /// Memoizes the new results of a pure demangler, for the names that are still in the graph.
    fn memoize_results(
        &self,
        identity: Option<usize>,
        names: &NameTable<impl Id>,
        find_name: impl for<'a> Fn(&'a mut Endpoints<N>, &[u8]) -> Option<&'a mut Name>,
    ) -> Result<()> {
        if let (Some(identity), Some(_)) = (identity, names.iter_new_results().next()) {
            let endpoints = &mut self.write_state()?.endpoints;
            for (mangled_name, demangled_name) in names.iter_new_results() {
                if let Some(name) = find_name(endpoints, mangled_name) {
                    name.memoize_result(identity, demangled_name);
                }
            }
        }
        Ok(())
    }
}
