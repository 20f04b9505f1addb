//! A demangler, the change callback and the reader of a result may all use the graph.

use crate::model::Call;
use crate::support::*;
use rmw_dds_common_rs::Error;
use rmw_dds_common_rs::graph::{Demangler, EndpointKind, Filter, Graph};
use std::sync::{Arc, mpsc};

fn build_single_reader_graph() -> Graph<16> {
    build_graph([make_reader_call(1, "t"), make_announce_call(0, "n", &[1])])
}

fn clear_graph(graph: &Graph<16>) {
    apply_call(graph, &Call::RemoveEndpoint(EndpointKind::Reader, make_gid(1)));
    apply_call(graph, &Call::RemoveParticipant(make_gid(0)));
    assert_eq!((get_listing(graph, &RAW_DEMANGLER), get_node_names(graph)), (vec![], vec![]));
}

#[test]
fn a_result_is_unaffected_by_changes_to_the_graph() {
    run_with_timeout(|| {
        let (graph, filter) =
            (build_single_reader_graph(), Filter { topics: &RAW_DEMANGLER, types: &RAW_DEMANGLER });
        // The second result of each query is built from what the first one cached.
        let results = [(); 2].map(|()| {
            let node_listing = graph.get_names_and_types_by_node(
                EndpointKind::Reader,
                make_node_name("n"),
                filter,
            );
            let listings =
                [node_listing.unwrap().into(), graph.get_names_and_types(filter).unwrap()];
            (
                listings,
                graph.get_endpoints(EndpointKind::Reader, b"t", &RAW_DEMANGLER).unwrap(),
                graph.get_nodes(),
            )
        });
        clear_graph(&graph);
        for (listings, endpoints, nodes) in results {
            for listing in listings {
                assert_eq!(collect_rows(&listing), [("t".into(), vec!["T".into()])]);
            }
            assert!(
                endpoints.iter().map(|info| [info.node.name, info.type_name]).eq([[b"n", b"T"]])
            );
            assert!(
                nodes.unwrap().iter().map(|(node, _)| node.as_name()).eq([make_node_name("n")])
            );
        }
    });
}

#[test]
fn a_demangler_may_change_the_graph() {
    type Query = fn(&Graph<16>, &dyn Demangler) -> Vec<u8>;
    let type_name_queries: [Query; 3] = [
        |graph, demangler| {
            get_endpoint_infos(graph, EndpointKind::Reader, b"t", demangler)[0].names[2].clone()
        },
        |graph, demangler| {
            try_get_listing(graph, None, &RAW_DEMANGLER, demangler).unwrap()[0].1.concat()
        },
        |graph, demangler| {
            let scope = Some((EndpointKind::Reader, make_node_name("n")));
            try_get_listing(graph, scope, &RAW_DEMANGLER, demangler).unwrap()[0].1.concat()
        },
    ];
    run_with_timeout(move || {
        for get_type_name in type_name_queries {
            let [cold_graph, warm_graph] = [(); 2].map(|()| build_single_reader_graph());
            get_type_name(&warm_graph, &RAW_DEMANGLER);
            for graph in [cold_graph, warm_graph] {
                let demangler = SideEffectDemangler(|| clear_graph(&graph));
                assert_eq!(get_type_name(&graph, &demangler), b"T");
                assert_eq!(get_listing(&graph, &RAW_DEMANGLER), []);
            }
        }
    });
}

#[test]
fn the_callback_may_query_and_change_the_graph_but_not_replace_itself() {
    run_with_timeout(|| {
        let (graph, (sender, receiver)) = (Arc::new(Graph::<16>::default()), mpsc::channel());
        let weak_graph = Arc::downgrade(&graph);
        let callback = move || {
            let graph = weak_graph.upgrade().unwrap();
            assert!(matches!(graph.set_callback(None), Err(Error::Reentered)));
            assert!(matches!(graph.close(), Err(Error::Reentered)));
            let topic_count = get_listing(&graph, &RAW_DEMANGLER).len();
            if topic_count == 1 {
                (2..4).for_each(|id| add_reader(&graph, id, [id as u8]));
            }
            sender.send(topic_count).unwrap();
        };
        graph.set_callback(Some(Box::new(callback))).unwrap();
        add_reader(&graph, 1, "t");
        apply_call(&graph, &Call::RemoveEndpoint(EndpointKind::Reader, make_gid(1)));
        graph.set_callback(None).unwrap();
        add_reader(&graph, 1, "t");
        assert_eq!(Vec::from_iter(receiver), [1, 3, 3, 2]);
    });
}
