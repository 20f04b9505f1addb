//! A panic during a change poisons the graph.

use crate::model::Call;
use crate::support::*;
use rmw_dds_common_rs::graph::{Action, EditTarget, EndpointKind, Graph, Registry, Watch};
use rmw_dds_common_rs::{Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

fn build_single_node_graph() -> Arc<Graph<16>> {
    let graph =
        build_graph([Call::AddParticipant(make_gid(0), "/".into()), make_reader_call(1, "t")]);
    graph.edit_node(&make_gid(0), make_node_name("n"), Action::Add, &EditTarget::Node).unwrap();
    Arc::new(graph)
}

fn force_panic(graph: &Graph<16>) {
    let call = make_reader_call(2, "forced panic");
    assert!(catch_unwind(AssertUnwindSafe(|| try_apply_call(graph, &call))).is_err());
}

#[track_caller]
fn assert_corrupted_error<T>(result: Result<T>) {
    assert!(matches!(result, Err(Error::Corrupted)));
}

#[test]
fn a_poisoned_graph_rejects_every_change_and_query() {
    let graph = build_single_node_graph();
    assert_eq!(get_listing(&graph, &RAW_DEMANGLER).len(), 1);
    force_panic(&graph);
    for call in [
        make_add_call(EndpointKind::Writer, 3, make_endpoint(0, "t")),
        Call::RemoveEndpoint(EndpointKind::Reader, make_gid(1)),
        Call::AddParticipant(make_gid(1), "/".into()),
        Call::RemoveParticipant(make_gid(0)),
        Call::Announce(make_gid(1), Vec::new()),
    ] {
        assert_corrupted_error(try_apply_call(&graph, &call));
    }
    assert_corrupted_error(graph.edit_node(
        &make_gid(0),
        make_node_name("n"),
        Action::Remove,
        &EditTarget::Node,
    ));
    assert_corrupted_error(graph.count_endpoints(EndpointKind::Reader, b"t"));
    assert_corrupted_error(graph.node_count());
    assert_corrupted_error(graph.get_nodes());
    assert_corrupted_error(graph.get_endpoints(EndpointKind::Reader, b"t", &RAW_DEMANGLER));
    assert_corrupted_error(try_get_listing(&graph, None, &RAW_DEMANGLER, &RAW_DEMANGLER));
    assert_corrupted_error(try_get_listing(
        &graph,
        Some((EndpointKind::Reader, make_node_name("n"))),
        &RAW_DEMANGLER,
        &RAW_DEMANGLER,
    ));
    assert_corrupted_error(graph.pair_service_endpoints(&[], &[]));
    assert_corrupted_error(graph.take_snapshot());
    assert_corrupted_error(graph.serialize());
    assert_corrupted_error(graph.generation());
    assert_corrupted_error(Watch::new(Arc::clone(&graph)));
    graph.close().unwrap();
}

#[test]
fn a_watch_does_not_report_the_partial_change() {
    let graph = build_single_node_graph();
    let watch = Watch::new(Arc::clone(&graph)).unwrap();
    force_panic(&graph);
    assert_corrupted_error(watch.next(Duration::ZERO));
}

#[test]
fn a_panic_wakes_a_waiting_thread() {
    run_with_timeout(|| {
        for _ in 0..20 {
            let graph = build_single_node_graph();
            let (generation, stop_flag) = (graph.generation().unwrap(), AtomicBool::new(false));
            thread::scope(|scope| {
                scope.spawn(|| {
                    assert_corrupted_error(graph.wait_for_change(
                        generation,
                        Duration::MAX,
                        &stop_flag,
                    ))
                });
                thread::yield_now();
                force_panic(&graph);
            });
        }
    });
}

#[test]
fn other_graphs_are_unaffected() {
    let (registry, graphs) = (Registry::new(), [(); 2].map(|()| build_single_node_graph()));
    graphs.iter().for_each(|graph| registry.add(graph));
    force_panic(&graphs[0]);
    assert!(Arc::ptr_eq(&registry.find(make_node_name("n")).unwrap(), &graphs[1]));
    assert!(apply_call(&graphs[1], &make_reader_call(2, "t")).applied);
}
