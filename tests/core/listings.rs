//! Cached listings stay correct when changes follow a query or overlap it.

use crate::arbitrary::{self, check_property};
use crate::model::{Call, Endpoint, Listing, Model};
use crate::support::*;
use proptest::collection::vec;
use rmw_dds_common_rs::graph::{EndpointKind, Graph};
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

/// A graph and a model that receive the same calls.
#[derive(Default)]
struct GraphFixture {
    graph: Graph<16>,
    model: RefCell<Model<16>>,
}

impl GraphFixture {
    fn with_100_topics() -> Self {
        let fixture = Self::default();
        fixture.apply_calls((0..100).map(|index| make_reader_call(index, format!("fixed{index}"))));
        fixture
    }

    fn apply_calls(&self, calls: impl IntoIterator<Item = Call<16>>) {
        for call in calls {
            assert_eq!(apply_call(&self.graph, &call), self.model.borrow_mut().apply_call(&call));
        }
    }

    /// Each index adds or removes one topic. Later topics reuse the ids of earlier ones.
    fn change_topics(&self, indexes: std::ops::Range<usize>) {
        self.apply_calls(indexes.map(|index| match index % 3 {
            2 => Call::RemoveEndpoint(EndpointKind::Writer, make_gid(index - 2)),
            _ => make_writer_call(index, 0, &format!("transient{index}")),
        }));
    }

    fn compute_expected_listing(&self) -> Listing {
        get_expected_listing(&self.model.borrow().state, None, UPPERCASE_DEMANGLER, RAW_DEMANGLER)
            .unwrap()
    }

    #[track_caller]
    fn assert_listing_is_current(&self) {
        assert_eq!(get_listing(&self.graph, &UPPERCASE_DEMANGLER), self.compute_expected_listing());
    }
}

/// Adds a writer whose topic and type are both `name`.
fn make_writer_call(id: usize, participant: usize, name: &str) -> Call<16> {
    let endpoint = Endpoint { type_name: name.into(), ..make_endpoint(participant, name) };
    make_add_call(EndpointKind::Writer, id, endpoint)
}

#[test]
fn a_listing_is_correct_after_any_number_of_changes_during_and_after_a_query() {
    for change_count in [1, 1023, 1024, 1025, 1026, 2500] {
        let (fixture, pending_indexes) =
            (GraphFixture::with_100_topics(), Cell::new(0..change_count));
        let demangler = SideEffectDemangler(|| fixture.change_topics(pending_indexes.take()));
        assert_eq!(fixture.compute_expected_listing(), get_listing(&fixture.graph, &demangler));
        fixture.assert_listing_is_current();
        fixture.change_topics(change_count..2 * change_count);
        fixture.assert_listing_is_current();
    }
}

#[test]
fn a_listing_is_rebuilt_after_more_than_1024_changes() {
    for (change_count, reused_topic_count) in [(1024, 100), (1025, 0)] {
        let (fixture, call_count) = (GraphFixture::with_100_topics(), Cell::new(0));
        fixture.assert_listing_is_current();
        fixture.change_topics(0..change_count);
        let demangler = SideEffectDemangler(|| call_count.update(|value| value + 1));
        let topic_count = get_listing(&fixture.graph, &demangler).len();
        assert_eq!(call_count.get(), topic_count - reused_topic_count);
    }
}

/// The demangler makes the concurrent changes, so that a failure is repeatable and can be shrunk.
#[test]
fn a_listing_reflects_the_graph_at_the_start_of_its_query() {
    let batch = (vec(arbitrary::generate_call::<16>(8), 0..8), proptest::bool::ANY);
    check_property(vec(batch, 0..30), |batches| {
        let (fixture, batches) = (GraphFixture::default(), RefCell::new(batches));
        let apply_batch = || {
            let (calls, should_query) = batches.borrow_mut().pop().unwrap_or_default();
            fixture.apply_calls(calls);
            if should_query {
                fixture.assert_listing_is_current();
            }
        };
        while !batches.borrow().is_empty() {
            apply_batch();
            let demangler = SideEffectDemangler(apply_batch);
            assert_eq!(fixture.compute_expected_listing(), get_listing(&fixture.graph, &demangler));
        }
        fixture.assert_listing_is_current();
    });
}

/// Returns calls that repeatedly replace the 50 writers of `participant`.
fn make_participant_calls(participant: usize) -> impl Iterator<Item = Call<16>> {
    (0..4000).flat_map(move |iteration: usize| {
        let id = participant * 50 + iteration % 50;
        [
            Call::RemoveEndpoint(EndpointKind::Writer, make_gid(id)),
            make_writer_call(id, participant, &format!("t{}", iteration * 7 % 300)),
            make_announce_call(participant, "n", &[id]),
        ]
    })
}

#[test]
fn listings_that_race_with_changes_are_consistent_and_converge_to_the_model() {
    let (graph, is_done) =
        (&build_graph([make_announce_call(0, "n", &[])]), &AtomicBool::new(false));
    let scopes = [None, Some((EndpointKind::Writer, make_node_name("n")))];
    let demanglers = [
        RAW_DEMANGLER,
        UPPERCASE_DEMANGLER,
        UPPERCASE_DEMANGLER,
        TestDemangler { identity: None, ..RAW_DEMANGLER },
    ];
    thread::scope(|thread_scope| {
        for demangler in demanglers {
            thread_scope.spawn(move || {
                let expected_type = demangler.demangle_type(b"t7");
                for scope in scopes.into_iter().cycle().take_while(|_| !is_done.load(Relaxed)) {
                    let rows = try_get_listing(graph, scope, &demangler, &demangler).unwrap();
                    assert!(rows.is_sorted_by(|left, right| left.0 < right.0));
                    assert!(rows.iter().all(|(topic, types)| *types == [&topic[..]]));
                    let infos = get_endpoint_infos(graph, EndpointKind::Writer, b"t7", &demangler);
                    assert!(infos.iter().all(|info| info.names[2] == expected_type));
                }
            });
        }
        let writer_threads = [0, 1, 2].map(make_participant_calls).map(|calls| {
            thread_scope.spawn(move || calls.for_each(|call| _ = apply_call(graph, &call)))
        });
        let results = writer_threads.map(|handle| handle.join());
        is_done.store(true, Relaxed);
        assert!(results.iter().all(Result::is_ok));
    });

    let mut model = Model::default();
    (0..3).flat_map(make_participant_calls).for_each(|call| _ = model.apply_call(&call));
    assert_eq!(get_visible_state(graph), model.state);
    for demangler in demanglers {
        let expected = get_expected_listing(&model.state, None, demangler, demangler);
        assert_eq!(try_get_listing(graph, None, &demangler, &demangler).ok(), expected);
    }
}
