//! A context with its timer thread. `pacing.rs` tests the send times, and `against_model.rs` the
//! effect of an update on the graph.

mod fixture;

use crate::model::Call;
use crate::support::*;
use fixture::{ContextFixture, TransportRecorder};
use rmw_dds_common_rs::Error;
use rmw_dds_common_rs::context::Entity;
use rmw_dds_common_rs::context::pacing::{MAX_SEND_INTERVAL, PacingRequest};
use rmw_dds_common_rs::graph::{Action, EndpointKind};
use std::sync::{Arc, mpsc};
use std::thread;

/// Asserts that the timer sends nothing during several send intervals.
#[track_caller]
fn assert_no_further_send(recorder: &TransportRecorder) {
    let count_attempts = || {
        let state = recorder.lock_state();
        assert!(!state.is_in_deferred_send && !state.has_overlapped);
        state.announcements.len() + state.deferred_failure_count
    };
    let initial_count = count_attempts();
    thread::sleep(4 * MAX_SEND_INTERVAL);
    assert_eq!(count_attempts(), initial_count);
}

/// Asserts that `call` blocks until the deferred send in progress returns.
fn assert_waits_for_deferred_send(fixture: &ContextFixture, call: impl FnOnce() + Send) {
    fixture.block_deferred_send();
    thread::scope(|scope| {
        let caller_thread = scope.spawn(call);
        thread::sleep(MAX_SEND_INTERVAL);
        let has_returned = caller_thread.is_finished();
        fixture.recorder.update_state(|state| state.blocks_deferred_send = false);
        assert!(!has_returned);
    });
    assert_no_further_send(&fixture.recorder);
}

#[test]
fn a_small_participant_and_an_unpaced_rmw_send_each_change_and_start_no_thread() {
    for (request, publisher_count) in
        [(PacingRequest::Explicit, 256), (PacingRequest::Rmw(b"other"), 300)]
    {
        let fixture = ContextFixture::new(request, publisher_count);
        let state = fixture.recorder.lock_state();
        assert!(
            state
                .announcements
                .iter()
                .map(|nodes| nodes[0].gids[EndpointKind::Writer as usize].len())
                .eq(0..=publisher_count)
        );
        assert_eq!(state.timer_count, 0);
    }
}

#[test]
fn if_thread_creation_fails_each_change_is_sent_immediately() {
    let fixture = ContextFixture::at_pacing_threshold();
    fixture.recorder.update_state(|state| state.rejects_timers = true);
    let try_request_timer = |_| {
        fixture.add_publisher().unwrap();
        assert_eq!(
            fixture.recorder.lock_state().announcements.last(),
            Some(&fixture.get_local_nodes())
        );
        fixture.recorder.lock_state().timer_count != 0
    };
    assert!((0..1000).any(try_request_timer));
}

#[test]
fn a_slow_send_does_not_end_the_burst() {
    let fixture = ContextFixture::at_pacing_threshold();
    let hook = |callback_name: &str| {
        if callback_name == "publish" {
            thread::sleep(2 * MAX_SEND_INTERVAL);
        }
    };
    fixture.recorder.update_state(|state| state.hook = Some(Arc::new(hook)));
    thread::sleep(2 * MAX_SEND_INTERVAL);
    run_with_timeout(move || fixture.defer_change());
}

#[test]
fn a_deferred_change_is_applied_locally_before_it_is_published() {
    let fixture = ContextFixture::at_pacing_threshold();
    fixture.block_deferred_send();
    assert_ne!(
        fixture.recorder.lock_state().announcements.last(),
        Some(&fixture.get_local_nodes())
    );
    fixture.recorder.update_state(|state| state.blocks_deferred_send = false);
    fixture.wait_until_published();
    assert_no_further_send(&fixture.recorder);
}

#[test]
fn the_timer_exits_when_idle_and_restarts_for_the_next_burst() {
    let fixture = ContextFixture::at_pacing_threshold();
    let (sender, receiver) = mpsc::channel();
    let hook = move |callback_name: &str| {
        if callback_name == "publish_deferred" {
            let task_path = std::fs::read_link("/proc/thread-self").unwrap();
            sender.send(std::path::Path::new("/proc").join(task_path)).unwrap();
        }
    };
    fixture.recorder.update_state(|state| state.hook = Some(Arc::new(hook)));
    for timer_count in 1..=2 {
        fixture.defer_change();
        let task_path = receiver.recv_timeout(TEST_TIMEOUT).unwrap();
        run_with_timeout(move || {
            while task_path.exists() {
                thread::sleep(MAX_SEND_INTERVAL / 10);
            }
        });
        assert_eq!(fixture.recorder.lock_state().timer_count, timer_count);
    }
}

#[test]
fn announcements_of_several_threads_never_overlap_or_reorder() {
    let fixture = ContextFixture::at_pacing_threshold();
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                for iteration in 0..300 {
                    fixture.add_publisher().unwrap();
                    thread::sleep(MAX_SEND_INTERVAL / 100 * (iteration % 2));
                }
            });
        }
    });
    fixture.wait_until_published();
    let state = fixture.recorder.lock_state();
    let writer_counts = Vec::from_iter(
        state.announcements.iter().map(|nodes| nodes[0].gids[EndpointKind::Writer as usize].len()),
    );
    assert!(writer_counts.windows(2).all(|pair| pair[0] < pair[1]), "{writer_counts:?}");
    assert_eq!((writer_counts.last(), state.has_overlapped), (Some(&(256 + 900)), false));
}

#[test]
fn removing_the_last_node_is_sent_immediately_and_is_the_last_send() {
    let fixture = ContextFixture::at_pacing_threshold();
    fixture.defer_change();
    fixture.apply_update(Action::Remove, Entity::Node).unwrap();
    assert_eq!(fixture.recorder.lock_state().announcements.last(), Some(&Vec::new()));
    assert_no_further_send(&fixture.recorder);
}

#[test]
fn no_send_follows_a_failed_removal_of_the_last_node() {
    let fixture = ContextFixture::at_pacing_threshold();
    fixture.defer_change();
    fixture.recorder.update_state(|state| state.fails_all_sends = true);
    assert!(matches!(
        fixture.apply_update(Action::Remove, Entity::Node),
        Err(Error::PublishFailed)
    ));
    assert_no_further_send(&fixture.recorder);
}

#[test]
fn removing_the_last_node_waits_for_a_send_in_progress() {
    let fixture = ContextFixture::at_pacing_threshold();
    assert_waits_for_deferred_send(&fixture, || {
        fixture.apply_update(Action::Remove, Entity::Node).unwrap()
    });
    assert_eq!(fixture.recorder.lock_state().announcements.last(), Some(&Vec::new()));
}

#[test]
fn closing_waits_for_a_send_in_progress() {
    let fixture = ContextFixture::at_pacing_threshold();
    assert_waits_for_deferred_send(&fixture, || fixture.context.close().unwrap());
}

#[test]
fn a_dropped_context_discards_deferred_changes() {
    let fixture = ContextFixture::at_pacing_threshold();
    fixture.recorder.update_state(|state| state.fails_deferred_sends = true);
    fixture.defer_change();
    drop(fixture.context);
    assert_no_further_send(&fixture.recorder);
}

#[test]
fn the_timer_stops_for_a_removed_participant() {
    let fixture = ContextFixture::at_pacing_threshold();
    fixture.recorder.update_state(|state| state.fails_deferred_sends = true);
    fixture.block_deferred_send();
    apply_call(&fixture.graph, &Call::RemoveParticipant(make_gid(0)));
    fixture.recorder.update_state(|state| state.blocks_deferred_send = false);
    fixture.recorder.wait_until(|state| state.deferred_failure_count == 1);
    assert_no_further_send(&fixture.recorder);
}

#[test]
fn a_failed_deferred_send_is_retried_without_rollback() {
    let fixture = ContextFixture::at_pacing_threshold();
    fixture.recorder.update_state(|state| state.fails_deferred_sends = true);
    fixture.defer_change();
    let nodes = fixture.get_local_nodes();
    fixture.recorder.wait_until(|state| state.deferred_failure_count >= 2);
    assert_eq!(fixture.get_local_nodes(), nodes);
    fixture.recorder.update_state(|state| state.fails_deferred_sends = false);
    fixture.wait_until_published();
}

#[test]
fn an_addition_fails_and_rolls_back_during_send_failures() {
    let fixture = ContextFixture::at_pacing_threshold();
    fixture.recorder.update_state(|state| state.fails_deferred_sends = true);
    fixture.defer_change();
    fixture.recorder.wait_until(|state| state.deferred_failure_count >= 2);
    fixture.recorder.update_state(|state| state.fails_all_sends = true);
    let nodes = fixture.get_local_nodes();
    assert!(matches!(fixture.add_publisher(), Err(Error::PublishFailed)));
    assert_eq!(fixture.get_local_nodes(), nodes);
    fixture
        .recorder
        .update_state(|state| (state.fails_all_sends, state.fails_deferred_sends) = (false, false));
    fixture.wait_until_published();
}

#[test]
fn each_callback_may_query_the_graph_but_not_use_the_context() {
    let (fixture, (sender, receiver)) =
        (Arc::new(ContextFixture::at_pacing_threshold()), mpsc::channel());
    let hook_fixture = Arc::clone(&fixture);
    let hook = move |callback_name: &str| {
        let results =
            [hook_fixture.apply_update(Action::Remove, Entity::Node), hook_fixture.context.close()];
        let is_rejected = results.iter().all(|result| matches!(result, Err(Error::Reentered)));
        sender
            .send((callback_name.to_owned(), is_rejected, hook_fixture.get_local_nodes().len()))
            .unwrap();
    };
    fixture.recorder.update_state(|state| state.hook = Some(Arc::new(hook)));
    run_with_timeout(move || {
        fixture.defer_change();
        fixture.wait_until_published();
        fixture.apply_update(Action::Remove, Entity::Node).unwrap();
        fixture.recorder.update_state(|state| state.hook = None);
    });
    let callback_records = Vec::from_iter(receiver);
    assert!(callback_records.iter().all(|(_, is_rejected, _)| *is_rejected));
    for (callback_name, node_count) in
        [("notify_change", 1), ("publish_deferred", 1), ("publish", 0)]
    {
        assert!(
            callback_records.contains(&(callback_name.into(), true, node_count)),
            "{callback_name}"
        );
    }
}
