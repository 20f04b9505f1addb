//! Local changes, made on the cache itself or through a context that publishes them.

use crate::c::*;
use crate::mock_rmw::{self, MockRmw};
use crate::model::{Outcome, PublishOutcome, UpdateError};
use crate::{Fixture, GID_SIZE, Input, assert_ok};
use rmw_dds_common_rs::context::{Entity, Update};
use rmw_dds_common_rs::gid::Gid;
use rmw_dds_common_rs::graph::Action;

/// Passes a random update to `call`. Returns the code and the core's update, or `None` if invalid.
pub unsafe fn call_with_update<'a>(
    input: &mut Input<'a>,
    call: impl FnOnce(&mut Input<'a>, &rdc_update_t) -> rmw_ret_t,
) -> Option<(rmw_ret_t, Update<'a, GID_SIZE>)> {
    use Entity::*;
    let (node, c_writer, c_reader) = (input.pick_node_name(), input.pick_gid(), input.pick_gid());
    let (writer, reader) = (c_writer.data, c_reader.data);
    let (c_action, action) =
        input.pick_element(&[(RDC_ADD, Action::Add), (RDC_REMOVE, Action::Remove)]);
    let (c_entity, entity) = input.pick_element(&[
        (RDC_ENTITY_NODE, Node),
        (RDC_ENTITY_PUBLISHER, Publisher { writer }),
        (RDC_ENTITY_SUBSCRIPTION, Subscription { reader }),
        (RDC_ENTITY_CLIENT, Client { writer, reader }),
        (RDC_ENTITY_SERVICE, Service { reader, writer }),
    ]);
    let update = rdc_update_t {
        action: if input.should_invalidate() { 0 } else { c_action as _ },
        entity: if input.should_invalidate() { 6 } else { c_entity as _ },
        node_name: input.fuzz_string(node.name),
        node_namespace: input.fuzz_string(node.namespace),
        writer: &c_writer,
        reader: &c_reader,
    };
    let code = call(input, &update);
    Some((input.check_validation(code)?, Update { action, node, entity }))
}

impl Fixture {
    /// Applies `update` to the model, and compares the results.
    pub unsafe fn check_update(
        &mut self,
        input: &mut Input<'_>,
        participant: &Gid<GID_SIZE>,
        (code, update): (rmw_ret_t, Update<'_, GID_SIZE>),
        publish_outcome: PublishOutcome,
    ) -> Outcome<GID_SIZE> {
        let expected = self.model.apply_update(participant, &update, publish_outcome);
        let expected_code = match expected.error {
            None => RMW_RET_OK,
            Some(UpdateError::UnknownNode) => RMW_RET_NODE_NAME_NON_EXISTENT,
            Some(UpdateError::Interrupted) => RDC_RET_INTERRUPTED,
            Some(UpdateError::UnknownParticipant) => RDC_RET_UNKNOWN_PARTICIPANT,
            Some(UpdateError::PublishFailed) => RMW_RET_ERROR,
        };
        assert_eq!((code, self.change_count.take()), (expected_code, expected.change_count));
        if code == RMW_RET_OK && update.action == Action::Add && input.pick_index(8) == 7 {
            self.check_read_only_handle(input, update.node, true);
        }
        expected
    }

    pub unsafe fn apply_update(&mut self, input: &mut Input<'_>) {
        let gid = input.pick_gid();
        if input.pick_bool() {
            return self.update_through_context(input, &gid);
        }
        let call_result = call_with_update(input, |input, update| {
            let cache = input.fuzz_pointer(&self.cache);
            rdc_graph_cache_update(cache, input.fuzz_pointer(&gid), input.fuzz_pointer(update))
        });
        if let Some(call_result) = call_result {
            self.check_update(input, &gid.data, call_result, PublishOutcome::Published);
        }
    }

    /// Updates participant `gid` through a temporary context, like the C++ `Context` but unpaced.
    unsafe fn update_through_context(&mut self, input: &mut Input<'_>, gid: &rmw_gid_t) {
        use PublishOutcome::*;
        let publish_outcome = input.pick_element(&[
            Published,
            PublishFails,
            InterruptedAtChange,
            InterruptedAtPublish,
        ]);
        let (rmw, mut context) = (MockRmw::new(publish_outcome), rdc_context_t::default());
        let options = rdc_context_options_t {
            struct_size: size_of::<rdc_context_options_t>()
                - usize::from(input.should_invalidate()),
            participant: input.fuzz_pointer(gid),
            publish: (!input.should_invalidate()).then_some(mock_rmw::on_publish as _),
            changed: Some(mock_rmw::on_changed),
            state: rmw.as_state(),
            ..Default::default()
        };
        let cache = input.fuzz_pointer(&self.cache);
        let code = rdc_context_init_with_cache(&mut context, cache, input.fuzz_pointer(&options));
        if input.check_validation(code).is_none() {
            return assert!(context.impl_.is_null());
        }
        let call_result = call_with_update(input, |_, update| rdc_context_update(&context, update));
        assert_ok(rdc_context_fini(&mut context));
        let expected = call_result.and_then(|call_result| {
            self.check_update(input, &gid.data, call_result, publish_outcome).announcement
        });
        assert_eq!(rmw.published_nodes.take(), expected);
    }
}
