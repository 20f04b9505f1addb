//! Discovery calls, read-only handles and watches.

use crate::c::*;
use crate::model::{Call, Endpoint};
use crate::queries::dump_cache;
use crate::{Fixture, GID_SIZE, Input, assert_ok, check_error};
use rmw_dds_common_rs::graph::{EndpointKind, NodeName, NodeRecord};
use std::ptr::null;

fn pick_node(input: &mut Input<'_>) -> NodeRecord<GID_SIZE> {
    let gids = EndpointKind::ALL
        .map(|_| (0..input.pick_index(4)).map(|_| input.pick_gid().data).collect());
    NodeRecord { namespace: input.pick_name().into(), name: input.pick_name().into(), gids }
}

fn to_node_entities(input: &mut Input<'_>, node: &NodeRecord<GID_SIZE>) -> rdc_node_entities_t {
    rdc_node_entities_t {
        node_name: input.fuzz_string(&node.name),
        node_namespace: input.fuzz_string(&node.namespace),
        reader_gids: node.gids[0].as_ptr().cast(),
        reader_count: node.gids[0].len(),
        writer_gids: node.gids[1].as_ptr().cast(),
        writer_count: node.gids[1].len(),
    }
}

impl Fixture {
    pub unsafe fn apply_discovery_call(&mut self, input: &mut Input<'_>) {
        let (cache, gid, kind) = (
            input.fuzz_pointer(&self.cache),
            input.pick_gid(),
            input.pick_element(&EndpointKind::ALL),
        );
        let mut effect = rdc_effect_t::default();
        let (code, call) = match input.pick_index(8) {
            0..=2 => {
                let (owner, qos) = (input.pick_gid(), input.pick_qos());
                let (topic, type_name) = (input.pick_name().to_vec(), input.pick_name().to_vec());
                let endpoint = rdc_endpoint_t {
                    kind: input.fuzz_kind(kind),
                    gid: input.fuzz_pointer(&gid),
                    participant: input.fuzz_pointer(&owner),
                    topic: input.fuzz_string(&topic),
                    type_name: input.fuzz_string(&type_name),
                    qos: input.fuzz_pointer(&qos),
                    type_hash: null(),
                    service_type_hash: null(),
                };
                let code = rdc_graph_cache_add_endpoint(cache, &endpoint, &mut effect);
                let (participant, attributes) = (owner.data, Default::default());
                let endpoint = Endpoint { participant, topic, type_name, attributes };
                (code, Call::AddEndpoint(kind, gid.data, endpoint.into()))
            }
            3 => (
                rdc_graph_cache_remove_endpoint(cache, input.fuzz_kind(kind), &gid, &mut effect),
                Call::RemoveEndpoint(kind, gid.data),
            ),
            4 => {
                let enclave = input.pick_name();
                let c_enclave = input.fuzz_string(enclave);
                let code = rdc_graph_cache_add_participant(cache, &gid, c_enclave, &mut effect);
                (code, Call::AddParticipant(gid.data, enclave.into()))
            }
            5 => (
                rdc_graph_cache_remove_participant(cache, input.fuzz_pointer(&gid), &mut effect),
                Call::RemoveParticipant(gid.data),
            ),
            _ => {
                let records: Vec<_> = (0..input.pick_index(5)).map(|_| pick_node(input)).collect();
                let c_nodes: Vec<_> =
                    records.iter().map(|node| to_node_entities(input, node)).collect();
                let (nodes, node_count) = (c_nodes.as_ptr(), c_nodes.len());
                let announcement = rdc_announcement_t { participant: gid, nodes, node_count };
                let code = rdc_graph_cache_announce(cache, &announcement, &mut effect);
                (code, Call::Announce(gid.data, records))
            }
        };
        if let Some(code) = input.check_validation(code) {
            let expected = self.model.apply_call(&call);
            assert_eq!(code, RMW_RET_OK);
            assert_eq!(effect.applied, expected.applied, "{call:?}");
            assert_eq!(effect.notified, expected.notified, "{call:?}");
            assert_eq!(self.change_count.take(), usize::from(expected.notified));
        }
    }

    /// A read-only handle has the same graph as the cache.
    pub unsafe fn check_read_only_handle(
        &mut self,
        input: &mut Input<'_>,
        node: NodeName<'_>,
        is_local: bool,
    ) {
        assert_ok(rdc_graph_cache_fini(&mut self.read_only_cache));
        let [name, namespace] = [node.name, node.namespace].map(|name| input.fuzz_string(name));
        let code = rdc_graph_cache_init_from_node(
            input.fuzz_output(&mut self.read_only_cache),
            name,
            namespace,
        );
        let mut nodes =
            self.model.state.participants.values().flat_map(|participant| &participant.nodes);
        match input.check_validation(code) {
            Some(RMW_RET_OK) => assert!(nodes.any(|record| record.view().name == node)),
            Some(code) => return assert!(code == RMW_RET_NODE_NAME_NON_EXISTENT && !is_local),
            None => return assert!(self.read_only_cache.impl_.is_null()),
        }
        assert_eq!(dump_cache(&self.read_only_cache), self.model.state.format_dump());
    }

    pub unsafe fn check_watch(&mut self, input: &mut Input<'_>) {
        if self.watch.impl_.is_null() || input.pick_index(8) == 7 {
            assert_ok(rdc_watch_fini(&mut self.watch));
            assert_ok(rdc_watch_init(&mut self.watch, &self.cache));
            self.net_event_count = 0;
        }
        let (timeout, mut event) = (rmw_time_t::default(), rdc_event_t::default());
        while check_error(rdc_watch_take(&mut self.watch, &timeout, &mut event)) == RMW_RET_OK {
            self.net_event_count += isize::from(event.change == RDC_CHANGE_ADDED);
            self.net_event_count -= isize::from(event.change == RDC_CHANGE_REMOVED);
        }
        let (participants, endpoints) =
            (&self.model.state.participants, &self.model.state.endpoints);
        let nodes = participants.values().flat_map(|participant| &participant.nodes);
        let node_event_count: usize =
            nodes.map(|node| 1 + node.gids[0].len() + node.gids[1].len()).sum();
        let expected_count = participants.len() + endpoints.len() + node_event_count;
        assert_eq!(self.net_event_count as usize, expected_count);
    }
}
