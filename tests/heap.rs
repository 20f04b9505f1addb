//! The graph's heap usage, measured by a counting allocator. `--nocapture` prints the measurements.

#[path = "core/model/mod.rs"]
#[allow(dead_code, unused_imports)]
mod model;
#[path = "core/support/mod.rs"]
#[allow(dead_code, unused_imports)]
mod support;

use model::{Call, Endpoint};
use rmw_dds_common_rs::graph::{EndpointKind, Graph, Watch};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;
use support::*;

const MILLION: usize = 1_000_000;
const MIB: isize = 1 << 20;

thread_local! {
    /// The current and peak bytes that this thread has allocated. Each test has its own thread.
    static HEAP_USAGE: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct CountingAllocator;

fn record_allocation(size_delta: isize) {
    let (current_bytes, peak_bytes) = HEAP_USAGE.get();
    HEAP_USAGE.set((current_bytes + size_delta, peak_bytes.max(current_bytes + size_delta)));
}

// SAFETY: every call is forwarded to the system allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record_allocation(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record_allocation(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Returns the heap growth in bytes after `operation`, and at its peak.
fn measure_heap_usage(operation: impl FnOnce()) -> (isize, isize) {
    HEAP_USAGE.set((0, 0));
    operation();
    HEAP_USAGE.get()
}

/// Adds participant `id` with a unique node, topic, type and QoS profile.
fn add_participant(graph: &Graph<16>, id: usize) {
    let mut endpoint = make_endpoint(id, format!("rt/{id}"));
    (endpoint.type_name, endpoint.attributes.qos.depth) = (format!("T{id}").into(), id);
    apply_call(graph, &Call::AddParticipant(make_gid(id), "/".into()));
    apply_call(graph, &make_announce_call(id, id.to_string(), &[id]));
    apply_call(graph, &make_add_call(EndpointKind::ALL[id % 2], id, endpoint));
}

fn remove_participant(graph: &Graph<16>, id: usize) {
    apply_call(graph, &Call::RemoveEndpoint(EndpointKind::ALL[id % 2], make_gid(id)));
    apply_call(graph, &Call::RemoveParticipant(make_gid(id)));
}

/// Makes the graph memoize names and index the endpoint owners of participant `id`.
fn query_participant(graph: &Graph<16>, id: usize) {
    let (kind, name) = (EndpointKind::ALL[id % 2], id.to_string());
    assert_eq!(
        get_endpoint_infos(graph, kind, format!("rt/{id}").as_bytes(), &RAW_DEMANGLER).len(),
        1
    );
    assert_eq!(
        try_get_listing(graph, Some((kind, make_node_name(&name))), &RAW_DEMANGLER, &RAW_DEMANGLER)
            .unwrap()
            .len(),
        1
    );
}

fn assert_heap_is_freed(
    scenario: &str,
    operation: impl FnOnce(&Arc<Graph<16>>) -> Option<Watch<16>>,
) {
    let (graph, mut watch) = (Arc::default(), None);
    let (current_bytes, peak_bytes) = measure_heap_usage(|| watch = operation(&graph));
    println!(
        "{scenario}: {} KiB allocated at the end, {} KiB at the peak",
        current_bytes >> 10,
        peak_bytes >> 10
    );
    assert!(current_bytes < 8 * MIB);
    drop((graph, watch));
    assert!(HEAP_USAGE.get().0 < 4096, "{} bytes outlive the graph", HEAP_USAGE.get().0);
}

#[test]
fn a_million_sequential_participants_retain_under_8_mib() {
    assert_heap_is_freed("sequential participants", |graph| {
        let watch = Watch::new(Arc::clone(graph)).unwrap();
        for id in 0..MILLION {
            add_participant(graph, id);
            if id % 100 == 0 {
                query_participant(graph, id);
                assert_eq!(get_listing(graph, &RAW_DEMANGLER).len(), 1);
                while watch.next(Duration::ZERO).unwrap().is_some() {}
            }
            remove_participant(graph, id);
        }
        Some(watch)
    });
}

#[test]
fn a_million_simultaneous_participants_retain_under_8_mib() {
    assert_heap_is_freed("simultaneous participants", |graph| {
        // `watch` is never read, so its queue overflows.
        let watch = Watch::new(Arc::clone(graph)).unwrap();
        (0..MILLION).for_each(|id| add_participant(graph, id));
        (0..MILLION).step_by(100).for_each(|id| query_participant(graph, id));
        assert_eq!(get_listing(graph, &RAW_DEMANGLER).len(), MILLION);
        let persistent_ids = MILLION..MILLION + 10;
        persistent_ids.clone().for_each(|id| add_participant(graph, id));
        // The removal order differs from the insertion order, and 10 participants are skipped.
        let removal_order = (0..MILLION).map(|index| index % 1000 * 1000 + index / 1000);
        removal_order.filter(|id| id % 100_000 != 1).for_each(|id| remove_participant(graph, id));
        persistent_ids.for_each(|id| query_participant(graph, id));
        assert_eq!(graph.node_count().unwrap(), 20);
        Some(watch)
    });
}

#[test]
fn a_million_removed_nodes_retain_under_8_mib() {
    assert_heap_is_freed("nodes of 16 participants", |graph| {
        for node_count in [65_536, 1] {
            for participant in 0..16 {
                let nodes = (0..node_count).map(|id| make_node("duplicate", &[id])).collect();
                apply_call(graph, &Call::Announce(make_gid(participant), nodes));
                apply_call(
                    graph,
                    &make_add_call(
                        EndpointKind::Reader,
                        participant,
                        make_endpoint(participant, "t"),
                    ),
                );
            }
            assert_eq!(
                get_endpoint_infos(graph, EndpointKind::Reader, b"t", &RAW_DEMANGLER).len(),
                16
            );
        }
        None
    });
}

#[test]
fn an_unread_watch_created_at_peak_usage_retains_under_8_mib() {
    assert_heap_is_freed("an unread watch", |graph| {
        (0..50_000).for_each(|id| add_participant(graph, id));
        let watch = Watch::new(Arc::clone(graph)).unwrap();
        (0..50_000).for_each(|id| remove_participant(graph, id));
        Some(watch)
    });
}

#[test]
fn long_names_are_not_copied_for_each_claim() {
    let (graph, long_name) = (Arc::<Graph<16>>::default(), "n".repeat(60_000));
    let watch = Watch::new(Arc::clone(&graph)).unwrap();
    let (_, peak_bytes) = measure_heap_usage(|| {
        apply_call(&graph, &make_add_call(EndpointKind::Writer, 1, make_endpoint(0, &long_name)));
        apply_call(&graph, &make_announce_call(0, &long_name, &[1; 10_000]));
        let node_listing = try_get_listing(
            &graph,
            Some((EndpointKind::Writer, make_node_name(&long_name))),
            &RAW_DEMANGLER,
            &RAW_DEMANGLER,
        );
        assert_eq!(node_listing.unwrap().len(), 1);
        assert!(std::iter::from_fn(|| watch.next(Duration::ZERO).unwrap()).count() > 20_000);
    });
    assert!(peak_bytes < 16 * MIB, "{peak_bytes} bytes");
}

#[test]
fn a_long_type_name_is_not_copied_for_each_qos_profile() {
    let graph = Arc::new(build_graph::<16>((0..1000).map(|id| {
        let mut endpoint = Endpoint { type_name: vec![b'T'; 60_000], ..make_endpoint(0, "t") };
        endpoint.attributes.qos.depth = id;
        make_add_call(EndpointKind::Reader, id, endpoint)
    })));
    let (_, peak_bytes) = measure_heap_usage(|| {
        graph.get_endpoints(EndpointKind::Reader, b"t", &RAW_DEMANGLER).unwrap();
        drop((graph.take_snapshot().unwrap(), Watch::new(Arc::clone(&graph)).unwrap()));
    });
    assert!(peak_bytes < 2 * MIB, "{peak_bytes} bytes");
}

/// The first query memoizes the demangled names, which must not raise the second one's peak.
#[test]
fn a_repeated_node_query_with_duplicate_gids_does_not_raise_peak_usage() {
    let graph = build_graph::<16>([
        make_add_call(EndpointKind::Writer, 1, make_endpoint(0, "t".repeat(60_000))),
        make_announce_call(0, "n", &[1; 10_000]),
    ]);
    let run_query = || {
        let node_listing = try_get_listing(
            &graph,
            Some((EndpointKind::Writer, make_node_name("n"))),
            &RAW_DEMANGLER,
            &RAW_DEMANGLER,
        );
        assert_eq!(node_listing.unwrap().len(), 1);
    };
    let (first_peak_bytes, second_peak_bytes) =
        (measure_heap_usage(run_query).1, measure_heap_usage(run_query).1);
    assert!(
        second_peak_bytes <= first_peak_bytes && first_peak_bytes < MIB,
        "peaks of {first_peak_bytes} and {second_peak_bytes} bytes"
    );
}
