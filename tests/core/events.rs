//! A watch's events rebuild the graph, and changes wake waiters.

use crate::arbitrary::{self, ContextSet, LocalUpdate, check_property};
use crate::model::{Call, Endpoint, VisibleState};
use crate::support::*;
use proptest::collection::vec;
use proptest::prelude::*;
use rmw_dds_common_rs::Error;
use rmw_dds_common_rs::gid::Gid;
use rmw_dds_common_rs::graph::{Change, EndpointKind, Event, Graph, NodeRecord, Subject, Watch};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

/// The stop flag of waits that are never interrupted.
static UNSET_STOP_FLAG: AtomicBool = AtomicBool::new(false);

/// The count of each subject in each participant. Events do not order nodes or claims.
type SubjectCounts<const N: usize> = HashMap<(Gid<N>, Subject<N>), usize>;

fn count_subjects<const N: usize>(graph: VisibleState<N>) -> SubjectCounts<N> {
    let mut counts = SubjectCounts::new();
    let mut count_subject =
        |participant, subject| *counts.entry((participant, subject)).or_default() += 1;
    for ((kind, gid), Endpoint { participant, topic, type_name, attributes }) in graph.endpoints {
        let (topic, type_name, attributes) = (topic.into(), type_name.into(), attributes.into());
        count_subject(participant, Subject::Endpoint { kind, gid, topic, type_name, attributes });
    }
    for (participant, state) in graph.participants {
        count_subject(participant, Subject::Participant { enclave: state.enclave });
        for NodeRecord { namespace, name, gids } in state.nodes {
            let (namespace, name) = (Arc::<[u8]>::from(namespace), Arc::<[u8]>::from(name));
            for kind in EndpointKind::ALL {
                for &gid in &gids[kind as usize] {
                    let (namespace, name) = (namespace.clone(), name.clone());
                    count_subject(participant, Subject::Claim { namespace, name, kind, gid });
                }
            }
            count_subject(participant, Subject::Node { namespace, name });
        }
    }
    counts
}

/// A client that reconstructs the graph from its events.
struct Replica<const N: usize> {
    watch: Watch<N>,
    counts: SubjectCounts<N>,
    generation: u64,
    restart_count: usize,
}

impl<const N: usize> Replica<N> {
    fn new(graph: &Arc<Graph<N>>) -> Self {
        let (watch, generation) =
            (Watch::new(Arc::clone(graph)).unwrap(), graph.generation().unwrap());
        Self { watch, counts: SubjectCounts::new(), generation, restart_count: 0 }
    }

    fn apply_event(&mut self, Event { generation, change, participant, subject }: Event<N>) {
        use Subject::*;
        assert!(std::mem::replace(&mut self.generation, generation) <= generation);
        let find_key = |predicate: &dyn Fn(&Subject<N>) -> bool| {
            self.counts.keys().find(|key| key.0 == participant && predicate(&key.1)).cloned()
        };
        // A subject's parent is added before it and removed after it.
        match subject.clone() {
            Node { .. } => {
                assert!(
                    find_key(&|stored_subject| matches!(stored_subject, Participant { .. }))
                        .is_some()
                )
            }
            Claim { namespace, name, .. } => {
                assert!(self.counts.contains_key(&(participant, Node { namespace, name })));
            }
            _ => {}
        }
        if change == Change::Updated {
            let previous_key = find_key(&|stored_subject| match (stored_subject, &subject) {
                (Endpoint { kind, gid, .. }, Endpoint { kind: new_kind, gid: new_gid, .. }) => {
                    (kind, gid) == (new_kind, new_gid)
                }
                pair => matches!(pair, (Participant { .. }, Participant { .. })),
            });
            self.counts.remove(&previous_key.unwrap());
        }
        match (change, (participant, subject)) {
            (Change::Removed, (_, Graph)) => {
                self.counts.clear();
                self.restart_count += 1;
            }
            (Change::Removed, key) => {
                let remaining_count =
                    self.counts.remove(&key).expect("the removed subject exists") - 1;
                self.counts.extend((remaining_count > 0).then_some((key, remaining_count)));
            }
            (_, key) => *self.counts.entry(key).or_default() += 1,
        }
    }

    fn drain_events(&mut self, graph: &Graph<N>) {
        while let Some(event) = self.watch.next(Duration::ZERO).unwrap() {
            self.apply_event(event);
        }
        assert_eq!(self.counts, count_subjects(get_visible_state(graph)));
        assert_eq!(self.generation, graph.generation().unwrap());
    }
}

#[derive(Clone, Debug)]
enum Step<const N: usize> {
    Discover(Call<N>),
    LocalUpdate(LocalUpdate<N>),
    DrainEvents(usize),
    RestartWatch(usize),
}

fn check_event_replay<const N: usize>() {
    let step = prop_oneof![
        12 => arbitrary::generate_call::<N>(5).prop_map(Step::Discover),
        8 => arbitrary::generate_update(5).prop_map(Step::LocalUpdate),
        3 => (0..3usize).prop_map(Step::DrainEvents),
        1 => (1..3usize).prop_map(Step::RestartWatch),
    ];
    check_property(vec(step, 0..150), |steps| {
        let graph = Arc::default();
        let contexts = ContextSet::new(&graph);
        let mut replicas = [(); 3].map(|()| Replica::new(&graph));
        for step in steps.into_iter().chain((0..3).map(Step::DrainEvents)) {
            match step {
                Step::Discover(call) => _ = apply_call(&graph, &call),
                Step::LocalUpdate(local_update) => _ = contexts.run_update(&local_update),
                Step::DrainEvents(index) => replicas[index].drain_events(&graph),
                Step::RestartWatch(index) => replicas[index] = Replica::new(&graph),
            }
        }
    });
}

#[test]
fn event_replay_rebuilds_the_graph_from_any_start_generation() {
    check_event_replay::<16>();
    check_event_replay::<24>();
}

#[test]
fn only_a_watch_with_a_backlog_of_over_16_mib_restarts() {
    let graph = Arc::new(build_graph::<16>([make_announce_call(0, "a", &[1])]));
    let [mut slow_replica, mut fast_replica] = [(); 2].map(|()| Replica::new(&graph));
    for (ids, restart_count) in [(0..200, 0), (200..500, 1), (500..501, 1)] {
        for id in ids {
            apply_call(&graph, &make_reader_call(id, [b't'; 1 << 16]));
            fast_replica.apply_event(fast_replica.watch.next(Duration::ZERO).unwrap().unwrap());
        }
        slow_replica.drain_events(&graph);
        assert_eq!(slow_replica.restart_count, restart_count);
    }
    // The initial events do not count toward the backlog.
    let mut late_replica = Replica::new(&graph);
    apply_call(&graph, &Call::RemoveParticipant(make_gid(0)));
    for replica in [&mut fast_replica, &mut late_replica] {
        replica.drain_events(&graph);
        assert_eq!(replica.restart_count, 0);
    }
}

#[test]
fn a_wait_with_no_change_times_out() {
    let graph = Arc::new(Graph::<16>::default());
    apply_call(&graph, &Call::RemoveEndpoint(EndpointKind::Reader, make_gid(0)));
    for timeout in [Duration::ZERO, Duration::from_millis(2)] {
        assert_eq!(graph.wait_for_change(0, timeout, &UNSET_STOP_FLAG).unwrap(), None);
        assert_eq!(Watch::new(Arc::clone(&graph)).unwrap().next(timeout).unwrap(), None);
        assert_eq!(graph.wait_for_change(7, timeout, &UNSET_STOP_FLAG).unwrap(), Some(0));
    }
}

/// Each thread continues only when the other's change wakes it, so one lost wake-up hangs the test.
#[test]
fn a_waiter_is_notified_of_every_change() {
    let graph = Arc::new(Graph::<16>::default());
    let watch = Watch::new(Arc::clone(&graph)).unwrap();
    let change_graph = |id| add_reader(&graph, id as usize, "t");
    thread::scope(|scope| {
        scope.spawn(|| {
            for generation in (1..1000).step_by(2) {
                assert_eq!(watch.next(Duration::MAX).unwrap().unwrap().generation, generation);
                change_graph(generation + 1);
                assert_eq!(watch.next(Duration::MAX).unwrap().unwrap().generation, generation + 1);
            }
        });
        for generation in (1..1000).step_by(2) {
            change_graph(generation);
            assert_eq!(
                graph.wait_for_change(generation, TEST_TIMEOUT, &UNSET_STOP_FLAG).unwrap(),
                Some(generation + 1)
            );
        }
    });
}

#[test]
fn a_closed_graph_returns_pending_changes_before_an_error() {
    let graph = Arc::new(build_graph::<16>([make_reader_call(1, "t")]));
    let watch = Watch::new(Arc::clone(&graph)).unwrap();
    graph.close().unwrap();
    assert_eq!(watch.next(TEST_TIMEOUT).unwrap().unwrap().generation, 1);
    assert!(matches!(watch.next(TEST_TIMEOUT), Err(Error::Closed)));
    assert_eq!(graph.wait_for_change(0, TEST_TIMEOUT, &UNSET_STOP_FLAG).unwrap(), Some(1));
    assert!(matches!(
        graph.wait_for_change(1, TEST_TIMEOUT, &UNSET_STOP_FLAG),
        Err(Error::Finalized)
    ));
}

/// `delay` varies whether the waiters have blocked before the interruption.
#[test]
fn an_interruption_wakes_only_the_targeted_waiters() {
    run_with_timeout(|| {
        for delay in (0..200).map(Duration::from_micros) {
            let (graph, stop_flag) = (Arc::new(Graph::<16>::default()), AtomicBool::new(false));
            let watch = Watch::new(Arc::clone(&graph)).unwrap();
            thread::scope(|scope| {
                let watch_waiter = scope.spawn(|| watch.next(Duration::MAX));
                let waiter = scope.spawn(|| graph.wait_for_change(0, Duration::MAX, &stop_flag));
                let other_waiter =
                    scope.spawn(|| graph.wait_for_change(0, Duration::MAX, &UNSET_STOP_FLAG));
                thread::sleep(delay);
                watch.interrupt();
                assert!(matches!(watch_waiter.join().unwrap(), Err(Error::Finalized)));
                graph.interrupt(&stop_flag);
                assert!(matches!(waiter.join().unwrap(), Err(Error::Finalized)));
                add_reader(&graph, 1, "t");
                assert_eq!(other_waiter.join().unwrap().unwrap(), Some(1));
            });
        }
    });
}
