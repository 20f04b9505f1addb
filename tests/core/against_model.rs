//! After any call sequence, every query returns the same result as the reference model.

use crate::arbitrary::{
    self, ContextSet, LocalUpdate, NODE_NAMES, PARTICIPANT_COUNT, check_property, generate_gid,
    generate_kind, generate_topic,
};
use crate::model::{Call, Model, PublishOutcome};
use crate::support::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use rmw_dds_common_rs::context::{Entity, Update};
use rmw_dds_common_rs::gid::Gid;
use rmw_dds_common_rs::graph::{Action, EndpointKind, Graph, NodeName, NodeRecord};
use rmw_dds_common_rs::inspect;
use rmw_dds_common_rs::names::{Channel, demangle_service_type, parse_service_name};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Clone, Debug)]
enum Step<const N: usize> {
    Discover(Call<N>),
    /// Announces a participant's nodes again, with the node at the index replaced by new nodes.
    ReplaceNode(Gid<N>, Index, Vec<NodeRecord<N>>),
    /// Announces a participant's nodes again, with new GID lists for the node at the index.
    ReplaceClaims(Gid<N>, Index, [Vec<Gid<N>>; 2]),
    LocalUpdate(LocalUpdate<N>),
    QueryNodes,
    QueryEndpoints(EndpointKind, Vec<u8>, TestDemangler),
    QueryListing(Option<(EndpointKind, NodeName<'static>)>, TestDemangler, TestDemangler),
    QuerySnapshot,
    /// Replaces the graph with its deserialized copy.
    ReloadGraph,
}

/// One of `demangler_count` demanglers, memoized or not. Some merge names, and one fails on some.
fn generate_demangler(demangler_count: usize) -> impl Strategy<Value = TestDemangler> {
    (0..demangler_count, prop::bool::weighted(0.8)).prop_map(|(index, is_pure)| TestDemangler {
        identity: is_pure.then_some(index),
        transform: match index % 6 {
            0 => RAW_DEMANGLER.transform,
            1 => |name| Some(parse_service_name(name).unwrap_or_default().into()),
            2 => |name| Some(demangle_service_type(name)),
            3 => |name| Some(Channel::Topic.demangle(name).unwrap_or_default().into()),
            4 => |name| Some(name.iter().rev().take(1).copied().collect()),
            _ => |name| (name.len() % 2 == 0).then(|| name.to_ascii_uppercase()),
        },
    })
}

/// `discovery_weight` is the relative frequency of discovery calls, which invalidate caches.
fn generate_step<const N: usize>(
    pool_size: usize,
    demangler_count: usize,
    discovery_weight: u32,
) -> impl Strategy<Value = Step<N>> {
    let scope = prop::option::of((generate_kind(), select(&NODE_NAMES[..])));
    let generate_participant = || generate_gid(PARTICIPANT_COUNT);
    let generate_claims = || vec(generate_gid(pool_size), 0..3);
    prop_oneof![
        discovery_weight => arbitrary::generate_call(pool_size).prop_map(Step::Discover),
        1 => (generate_participant(), any::<Index>(), arbitrary::generate_nodes(pool_size))
            .prop_map(|(gid, index, nodes)| Step::ReplaceNode(gid, index, nodes)),
        2 => (generate_participant(), any::<Index>(), [generate_claims(), generate_claims()])
            .prop_map(|(gid, index, gids)| Step::ReplaceClaims(gid, index, gids)),
        4 => Just(Step::QueryNodes),
        8 => arbitrary::generate_update(pool_size).prop_map(Step::LocalUpdate),
        4 => (generate_kind(), generate_topic(pool_size), generate_demangler(demangler_count))
            .prop_map(|(kind, topic, demangler)| Step::QueryEndpoints(kind, topic, demangler)),
        4 => (scope, generate_demangler(demangler_count), generate_demangler(demangler_count))
            .prop_map(|(scope, topic_demangler, type_demangler)| {
                Step::QueryListing(scope, topic_demangler, type_demangler)
            }),
        1 => select(vec![Step::QuerySnapshot, Step::ReloadGraph]),
    ]
}

struct ModelFixture<const N: usize> {
    graph: Arc<Graph<N>>,
    contexts: ContextSet<N>,
    model: Model<N>,
    callback_count: Arc<AtomicUsize>,
}

impl<const N: usize> ModelFixture<N> {
    fn new(graph: Graph<N>, model: Model<N>) -> Self {
        let (graph, callback_count) = (Arc::new(graph), Arc::<AtomicUsize>::default());
        let counter = Arc::clone(&callback_count);
        graph.set_callback(Some(Box::new(move || _ = counter.fetch_add(1, Relaxed)))).unwrap();
        Self { contexts: ContextSet::new(&graph), graph, model, callback_count }
    }

    /// Returns the expected number of callback calls.
    fn run_step(&mut self, step: Step<N>) -> usize {
        let (graph, expected) = (&self.graph, &self.model.state);
        match step {
            Step::Discover(call) => {
                let (initial_state, generation) = (expected.clone(), graph.generation().unwrap());
                let effect = self.model.apply_call(&call);
                assert_eq!(apply_call(graph, &call), effect);
                assert_eq!(
                    graph.generation().unwrap() - generation,
                    u64::from(initial_state != self.model.state)
                );
                return effect.notified.into();
            }
            Step::ReplaceNode(gid, index, new_nodes) => {
                let mut nodes = expected.participants.get(&gid).cloned().unwrap_or_default().nodes;
                let node_index = index.index(nodes.len() + 1);
                nodes.splice(
                    node_index..nodes.len().min(node_index + 1),
                    new_nodes.into_iter().take(2),
                );
                return self.run_step(Step::Discover(Call::Announce(gid, nodes)));
            }
            Step::ReplaceClaims(gid, index, gids) => {
                let mut nodes = expected.participants.get(&gid).cloned().unwrap_or_default().nodes;
                let node_index = index.index(nodes.len().max(1));
                if let Some(node) = nodes.get_mut(node_index) {
                    node.gids = gids;
                }
                return self.run_step(Step::Discover(Call::Announce(gid, nodes)));
            }
            Step::QueryNodes => {
                assert_eq!(get_node_names(graph), expected.get_node_names());
                assert_eq!(graph.node_count().unwrap(), expected.get_node_names().len());
            }
            Step::LocalUpdate(local_update) => {
                let expected_outcome = self.model.apply_update(
                    &local_update.participant,
                    &local_update.update,
                    local_update.publish_outcome,
                );
                assert_eq!(self.contexts.run_update(&local_update), expected_outcome);
                return expected_outcome.change_count;
            }
            Step::QueryEndpoints(kind, topic, type_demangler) => {
                let expected = expected.get_endpoints_on_topic(kind, &topic, &|name| {
                    type_demangler.demangle_type(name)
                });
                assert_eq!(graph.count_endpoints(kind, &topic).unwrap(), expected.len());
                // The second query uses what the first one memoized.
                for _ in 0..2 {
                    assert_eq!(get_endpoint_infos(graph, kind, &topic, &type_demangler), expected);
                }
            }
            Step::QueryListing(scope, topic_demangler, type_demangler) => {
                let expected =
                    get_expected_listing(expected, scope, topic_demangler, type_demangler);
                for _ in 0..2 {
                    assert_eq!(
                        try_get_listing(graph, scope, &topic_demangler, &type_demangler).ok(),
                        expected
                    );
                }
            }
            Step::ReloadGraph => {
                let graph_copy = Graph::deserialize(&graph.serialize().unwrap()).unwrap();
                assert_eq!(graph_copy.generation().unwrap(), graph.generation().unwrap());
                *self = Self::new(graph_copy, std::mem::take(&mut self.model));
            }
            Step::QuerySnapshot => {
                assert_eq!(&get_visible_state(graph), expected);
                assert_eq!(
                    inspect::format_dump(&graph.take_snapshot().unwrap()),
                    expected.format_dump()
                );
            }
        }
        0
    }
}

fn check_against_model<const N: usize>(
    step: impl Strategy<Value = Step<N>>,
    max_step_count: usize,
) {
    check_property(vec(step, 0..max_step_count), |steps| {
        let mut fixture = ModelFixture::new(Graph::default(), Model::default());
        let final_steps = [
            Step::QueryListing(None, RAW_DEMANGLER, RAW_DEMANGLER),
            Step::QueryNodes,
            Step::QuerySnapshot,
        ];
        for step in steps.into_iter().chain(final_steps) {
            assert_eq!(fixture.run_step(step), fixture.callback_count.swap(0, Relaxed));
        }
    });
}

#[test]
fn a_dense_graph_with_16_byte_gids_matches_the_model() {
    check_against_model::<16>(generate_step(4, 6, 16), 300);
}

#[test]
fn a_dense_graph_with_24_byte_gids_matches_the_model() {
    check_against_model::<24>(generate_step(6, 2, 16), 300);
}

#[test]
fn a_rarely_queried_graph_matches_the_model() {
    check_against_model::<16>(generate_step(12, 2, 400), 800);
}

#[test]
fn a_large_graph_with_demangler_eviction_matches_the_model() {
    check_against_model::<24>(generate_step(80, 12, 40), 600);
}

/// The graph also stores a list of over 1,024 claims deduplicated, and both copies must match.
#[test]
fn a_node_with_over_1024_claims_matches_the_model() {
    let make_announce_step = |claims: &[usize]| Step::Discover(make_announce_call(0, "n", claims));
    let make_local_step = |action, id| {
        let entity = Entity::Publisher { writer: make_gid(id) };
        let update = Update { action, node: make_node_name("n"), entity };
        Step::LocalUpdate(LocalUpdate {
            participant: make_gid(0),
            update,
            publish_outcome: PublishOutcome::Published,
        })
    };
    let mut fixture = ModelFixture::<16>::new(Graph::default(), Model::default());
    let add_calls =
        (0..4).map(|id| make_add_call(EndpointKind::Writer, id, make_endpoint(0, [id as u8])));
    for step in add_calls.map(Step::Discover).chain([
        make_announce_step(&[1, 0].repeat(600)),
        make_announce_step(&[1, 2].repeat(600)),
        make_local_step(Action::Add, 3),
        make_announce_step(&[0, 0].repeat(600)),
        make_local_step(Action::Remove, 0),
        make_announce_step(&[3, 2].repeat(600)),
        make_announce_step(&[1]),
    ]) {
        fixture.run_step(step);
        fixture.run_step(Step::QueryListing(
            Some((EndpointKind::Writer, make_node_name("n"))),
            RAW_DEMANGLER,
            RAW_DEMANGLER,
        ));
        fixture.run_step(Step::QuerySnapshot);
        for topic in 0..4 {
            fixture.run_step(Step::QueryEndpoints(
                EndpointKind::Writer,
                vec![topic],
                RAW_DEMANGLER,
            ));
        }
    }
}
