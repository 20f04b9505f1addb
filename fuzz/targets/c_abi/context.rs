//! The lifecycle of an RMW: init options, a context, and its updates.

use crate::c::*;
use crate::local::call_with_update;
use crate::memory::{self, as_slice, copy_bytes};
use crate::mock_rmw::{self, MockRmw};
use crate::model::{Call, PublishOutcome};
use crate::{Fixture, GID_SIZE, Input, assert_ok, check_error};
use rmw_dds_common_rs::gid::Gid;
use std::ffi::{CStr, c_char};

const RMW_IDENTIFIER: *const c_char = c"rmw_fuzz".as_ptr();

/// Creates init options that own their strings, by copying options that borrow `enclave`.
unsafe fn create_init_options(input: &mut Input<'_>, enclave: &CStr) -> Option<rmw_init_options_t> {
    let (mut source_options, allocator) = (rmw_init_options_t::default(), input.fuzz_allocator());
    let (identifier, output) =
        (input.fuzz_pointer(RMW_IDENTIFIER), input.fuzz_output(&mut source_options));
    let code = rdc_init_options_init(identifier, output, allocator);
    assert_eq!(input.check_validation(code)?, RMW_RET_OK);
    source_options.enclave = enclave.as_ptr().cast_mut();
    source_options.security_options.enforce_security = input.pick_index(2) as _;
    #[cfg(since_jazzy)]
    let mut peers = vec![rmw_peer_address_t::default(); input.pick_index(3)];
    #[cfg(since_jazzy)]
    {
        source_options.discovery_options.static_peers = peers.as_mut_ptr();
        source_options.discovery_options.static_peers_count = peers.len();
    }
    let mut options_copy = rmw_init_options_t::default();
    let output = input.fuzz_output(&mut options_copy);
    let code = rdc_init_options_copy(RMW_IDENTIFIER, input.fuzz_pointer(&source_options), output);
    if !input.check_allocation(code) {
        assert!(options_copy.implementation_identifier.is_null());
        return None;
    }
    assert_eq!(copy_bytes(options_copy.enclave), enclave.to_bytes());
    Some(options_copy)
}

/// Creates a context with no security root, which must fail if its options enforce security.
unsafe fn create_context(input: &mut Input<'_>) -> Option<(rdc_context_t, Vec<u8>)> {
    let enclave = input.pick_c_name();
    let mut options = create_init_options(input, &enclave)?;
    let is_security_enforced =
        options.security_options.enforce_security == RMW_SECURITY_ENFORCEMENT_ENFORCE;
    let (mut context, supports_pkcs11) = (rdc_context_t::default(), input.pick_bool());
    let expected_code = match is_security_enforced {
        _ if enclave.to_bytes().contains(&b';') => RMW_RET_INVALID_ARGUMENT,
        true => RMW_RET_ERROR,
        false => RMW_RET_OK,
    };
    let prefix = rdc_string_t::default();
    let code = check_error(rdc_context_init(
        &mut context,
        RMW_IDENTIFIER,
        &options,
        prefix,
        supports_pkcs11,
    ));
    assert_ok(rdc_init_options_fini(RMW_IDENTIFIER, &mut options));
    assert_eq!(
        code,
        if memory::has_allocation_failed() { RMW_RET_BAD_ALLOC } else { expected_code }
    );
    if code != RMW_RET_OK {
        assert!(context.impl_.is_null() && context.graph_cache.impl_.is_null());
        return None;
    }
    assert_eq!(context.security_files.size, 0);
    let user_data = as_slice(context.user_data.data.cast::<u8>(), context.user_data.size);
    assert!(user_data.starts_with(&[b"enclave=", enclave.to_bytes(), b";"].concat()));
    Some((context, enclave.into_bytes()))
}

/// A context that owns the fixture's cache.
pub struct StartedContext {
    context: rdc_context_t,
    participant: Gid<GID_SIZE>,
    /// Freed with the context, so that AddressSanitizer detects a later publish.
    rmw: Box<MockRmw>,
}

impl StartedContext {
    pub unsafe fn new(input: &mut Input<'_>, fixture: &mut Fixture) -> Option<Self> {
        let (mut context, enclave) = create_context(input)?;
        let (gid, rmw) = (input.pick_gid(), Box::new(MockRmw::new(PublishOutcome::Published)));
        let publish_function = (!input.should_invalidate()).then_some(mock_rmw::on_publish as _);
        let code =
            rdc_context_start(&context, input.fuzz_pointer(&gid), publish_function, rmw.as_state());
        if input.check_validation(code).is_none() {
            assert_ok(rdc_context_fini(&mut context));
            return None;
        }
        fixture.cache = context.graph_cache;
        fixture.model.apply_call(&Call::AddParticipant(gid.data, enclave));
        // No input has enough endpoints for pacing to defer an announcement.
        if input.pick_bool() {
            assert_ok(rdc_context_enable_pacing(&context));
        }
        Some(Self { context, participant: gid.data, rmw })
    }

    pub unsafe fn apply_update(&mut self, input: &mut Input<'_>, fixture: &mut Fixture) {
        use PublishOutcome::*;
        let outcome =
            input.pick_element(&[Published, Published, PublishFails, InterruptedAtPublish]);
        self.rmw.outcome.set(outcome);
        let call_result = call_with_update(input, |input, update| {
            rdc_context_update(input.fuzz_pointer(&self.context), input.fuzz_pointer(update))
        });
        let expected = call_result.and_then(|call_result| {
            fixture.check_update(input, &self.participant, call_result, outcome).announcement
        });
        assert_eq!(self.rmw.published_nodes.take(), expected);
    }

    pub unsafe fn finalize_context(mut self) {
        assert_ok(rdc_context_fini(&mut self.context));
    }
}
