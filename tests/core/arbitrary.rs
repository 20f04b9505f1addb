//! Proptest strategies. Values come from small pools, so that calls refer to the same entities.

use crate::model::{Call, Endpoint, Outcome, PublishOutcome, UpdateError};
use crate::support::{make_gid, make_type_hash};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use rmw_dds_common_rs::context::{Context, Entity, Transport, Update};
use rmw_dds_common_rs::gid::Gid;
use rmw_dds_common_rs::graph::{
    Action, EndpointAttributes, EndpointKind, Graph, NodeName, NodeRecord,
};
use rmw_dds_common_rs::qos::{Durability, Liveliness, Qos, Reliability};
use rmw_dds_common_rs::time::Duration;
use rmw_dds_common_rs::{Error, Result};
use std::sync::{Arc, Mutex};

pub const PARTICIPANT_COUNT: usize = 3;
/// The first two differ only in the boundary between namespace and name.
pub const NODE_NAMES: [NodeName<'static>; 3] = [
    NodeName { namespace: b"/", name: b"ab" },
    NodeName { namespace: b"/a", name: b"b" },
    NodeName { namespace: b"/", name: b"\xff" },
];

/// Runs `test` on values of `strategy` with a fixed seed, and shrinks a failing value.
pub fn check_property<S: Strategy>(strategy: S, test: impl Fn(S::Value)) {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let result = TestRunner::new(config).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

pub fn generate_kind() -> impl Strategy<Value = EndpointKind> {
    select(&EndpointKind::ALL[..])
}

pub fn generate_gid<const N: usize>(upper_bound: usize) -> impl Strategy<Value = Gid<N>> {
    (0..upper_bound).prop_map(make_gid)
}

/// Generates one of `pool_size` topic names. Every fifth has over 70 bytes.
pub fn generate_topic(pool_size: usize) -> impl Strategy<Value = Vec<u8>> {
    (0..pool_size).prop_map(|index| {
        let stem = (index / 4).to_string().repeat(1 + index % 5 / 4 * 70);
        let (prefix, suffix) =
            [("rt/", ""), ("rq/", "Request"), ("rr/", "Reply"), ("", "")][index % 4];
        format!("{prefix}{stem}{suffix}").into()
    })
}

pub fn generate_endpoint<const N: usize>(pool_size: usize) -> impl Strategy<Value = Endpoint<N>> {
    let types = &["p::msg::dds_::A_", "p::srv::dds_::S_Request_", "p::srv::dds_::S_Response_", ""];
    let attributes =
        (0..2usize, 0..2u8, 0..5u8).prop_map(|(depth, hash_byte, service_hash_byte)| {
            EndpointAttributes {
                qos: Qos { depth, ..Qos::default() },
                type_hash: make_type_hash(hash_byte),
                service_hash: (service_hash_byte < 2).then(|| make_type_hash(service_hash_byte)),
            }
        });
    (generate_gid(PARTICIPANT_COUNT), generate_topic(pool_size), select(&types[..]), attributes)
        .prop_map(|(participant, topic, name, attributes)| Endpoint {
            participant,
            topic,
            type_name: name.into(),
            attributes,
        })
}

pub fn generate_nodes<const N: usize>(
    pool_size: usize,
) -> impl Strategy<Value = Vec<NodeRecord<N>>> {
    let generate_claims = move || vec(generate_gid(pool_size), 0..3 + pool_size / 16);
    let empty_name =
        select(vec![&b""[..], b"\0a"]).prop_map(|name| NodeName { namespace: b"/", name });
    let name = prop_oneof![12 => select(&NODE_NAMES[..]), 1 => empty_name];
    let node = (name, [generate_claims(), generate_claims()]).prop_map(|(node, gids)| NodeRecord {
        namespace: node.namespace.into(),
        name: node.name.into(),
        gids,
    });
    vec(node, 0..5 + pool_size / 8)
}

pub fn generate_enclave() -> impl Strategy<Value = Vec<u8>> {
    select(&["", "/", "/robot"][..]).prop_map(Vec::from)
}

/// Generates a discovery call from `pool_size` GIDs and `pool_size` topics.
pub fn generate_call<const N: usize>(pool_size: usize) -> impl Strategy<Value = Call<N>> {
    let generate_participant = || generate_gid(PARTICIPANT_COUNT);
    prop_oneof![
        8 => (generate_kind(), generate_gid(pool_size), generate_endpoint(pool_size))
            .prop_map(|(kind, gid, endpoint)| Call::AddEndpoint(kind, gid, endpoint.into())),
        6 => (generate_kind(), generate_gid(pool_size))
            .prop_map(|(kind, gid)| Call::RemoveEndpoint(kind, gid)),
        1 => (generate_participant(), generate_enclave())
            .prop_map(|(gid, name)| Call::AddParticipant(gid, name)),
        1 => generate_participant().prop_map(Call::RemoveParticipant),
        2 => (generate_participant(), generate_nodes(pool_size))
            .prop_map(|(gid, nodes)| Call::Announce(gid, nodes)),
    ]
}

/// A local change, and how the transport responds to it.
#[derive(Clone, Copy, Debug)]
pub struct LocalUpdate<const N: usize> {
    pub participant: Gid<N>,
    pub update: Update<'static, N>,
    pub publish_outcome: PublishOutcome,
}

pub fn generate_update<const N: usize>(pool_size: usize) -> impl Strategy<Value = LocalUpdate<N>> {
    use {Entity::*, PublishOutcome::*};
    let entity = (generate_gid(pool_size), generate_gid(pool_size), 0..6usize).prop_map(
        |(writer, reader, index)| {
            let service_entities = [Client { writer, reader }, Service { reader, writer }];
            [
                Node,
                Node,
                Publisher { writer },
                Subscription { reader },
                service_entities[0],
                service_entities[1],
            ][index]
        },
    );
    let failure = select(&[PublishFails, InterruptedAtChange, InterruptedAtPublish][..]);
    let publish_outcome = prop_oneof![2 => Just(Published), 1 => failure];
    let action = select(&[Action::Add, Action::Remove][..]);
    (generate_gid(PARTICIPANT_COUNT), action, select(&NODE_NAMES[..]), entity, publish_outcome)
        .prop_map(|(participant, action, node, entity, publish_outcome)| LocalUpdate {
            participant,
            update: Update { action, node, entity },
            publish_outcome,
        })
}

/// The configured response to the update in progress, and what the transport has recorded of it.
#[derive(Clone)]
struct MockTransport<const N: usize>(Arc<Mutex<(PublishOutcome, Outcome<N>)>>);

impl<const N: usize> Transport<N> for MockTransport<N> {
    fn notify_change(&self) -> Result<()> {
        let (publish_outcome, outcome) = &mut *self.0.lock().unwrap();
        outcome.change_count += 1;
        match publish_outcome {
            PublishOutcome::InterruptedAtChange => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }

    fn publish(&self, nodes: &[NodeRecord<N>]) -> Result<()> {
        let (publish_outcome, outcome) = &mut *self.0.lock().unwrap();
        assert_eq!(outcome.announcement.replace(nodes.into()), None);
        match publish_outcome {
            PublishOutcome::Published => Ok(()),
            PublishOutcome::PublishFails => Err(Error::PublishFailed),
            _ => Err(Error::Interrupted),
        }
    }

    fn publish_deferred(&self, _: &[NodeRecord<N>]) -> Result<(), String> {
        unreachable!("these contexts do not pace")
    }
}

/// A context for each participant. Each announcement overwrites the previous one.
pub struct ContextSet<const N: usize> {
    transport: MockTransport<N>,
    contexts: [Context<N, MockTransport<N>>; PARTICIPANT_COUNT],
}

impl<const N: usize> ContextSet<N> {
    pub fn new(graph: &Arc<Graph<N>>) -> Self {
        let transport =
            MockTransport(Arc::new(Mutex::new((PublishOutcome::Published, Outcome::default()))));
        let make_context =
            |index| Context::new(Arc::clone(graph), make_gid(index), transport.clone());
        Self { contexts: std::array::from_fn(make_context), transport }
    }

    pub fn run_update(&self, local_update: &LocalUpdate<N>) -> Outcome<N> {
        self.transport.0.lock().unwrap().0 = local_update.publish_outcome;
        let index =
            (0..PARTICIPANT_COUNT).find(|&id| make_gid(id) == local_update.participant).unwrap();
        let error =
            self.contexts[index].update(&local_update.update).err().map(|error| match error {
                Error::UnknownParticipant(_) => UpdateError::UnknownParticipant,
                Error::UnknownNode(_) => UpdateError::UnknownNode,
                Error::PublishFailed => UpdateError::PublishFailed,
                Error::Interrupted => UpdateError::Interrupted,
                error => panic!("{error}"),
            });
        Outcome { error, ..std::mem::take(&mut self.transport.0.lock().unwrap().1) }
    }
}

/// Generates a QoS profile. Special durations have several representations.
pub fn generate_qos() -> impl Strategy<Value = Qos> {
    const DURATIONS: &[Duration] = &[
        Duration::UNSPECIFIED,
        Duration::INFINITE,
        Duration::BEST_AVAILABLE,
        Duration::new(0, i64::MAX as u64 - 1),
        Duration::new(0, 1),
        Duration::new(1, 0),
        Duration::new(0, 2_000_000_000),
        Duration::new(2, 0),
        Duration::new(u64::MAX, u64::MAX),
    ];
    let generate_duration = || prop_oneof![Just(Duration::UNSPECIFIED), select(DURATIONS)];
    (0..6u32, 0..6u32, 0..7u32, generate_duration(), generate_duration()).prop_map(
        |(reliability, durability, liveliness, deadline, lease)| Qos {
            reliability: Reliability(reliability),
            durability: Durability(durability),
            liveliness: Liveliness(liveliness),
            deadline,
            lease,
            ..Qos::default()
        },
    )
}
