//! The common part of an RMW's context: its identity, its graph and its announcements.

use super::graph::announcement::{rdc_announcement_t, rdc_publish_function_t};
use super::graph::cache::{rdc_graph_cache_t, register_graph};
use super::graph::local::{self, rdc_update_t};
use super::helpers::init_options;
use super::helpers::security::rdc_security_files_t;
use super::support::arguments::{
    Output, UserState, borrow_c_string, make_argument_error, require_non_null, require_zeroed,
};
use super::support::guard::{RDC_RET_INTERRUPTED, run_guarded};
use super::support::text::{rdc_string_t, rdc_text_t};
use super::support::{error_state, process};
use super::sys::*;
use crate::context::pacing::{PacingRequest, ThreadScheduling};
use crate::context::startup::{Identity, Options};
use crate::context::{Context, Transport};
use crate::gid::Gid;
use crate::graph::NodeRecord;
use crate::security::LookupOptions;
use crate::{Error, Result};
use std::ffi::{c_char, c_void};
use std::sync::{Arc, OnceLock};

/// The RMW's callbacks.
struct Callbacks {
    participant: Gid<N>,
    identifier: UserState,
    on_change: Option<extern "C" fn(*mut c_void) -> rmw_ret_t>,
    publish: rdc_publish_function_t,
    publish_deferred: rdc_publish_function_t,
    state: UserState,
}

impl Callbacks {
    fn new(participant: &rmw_gid_t, publish: rdc_publish_function_t, state: *mut c_void) -> Self {
        Self {
            participant: participant.data,
            identifier: UserState::new(participant.implementation_identifier.cast_mut().cast()),
            on_change: None,
            publish,
            publish_deferred: publish,
            state: UserState::new(state),
        }
    }

    fn call_publish(
        &self,
        publish_function: rdc_publish_function_t,
        nodes: &[NodeRecord<N>],
    ) -> rmw_ret_t {
        let implementation_identifier = self.identifier.as_ptr().cast();
        let participant = rmw_gid_t { implementation_identifier, data: self.participant };
        rdc_announcement_t::call_with_nodes(
            participant,
            nodes.iter().map(NodeRecord::view),
            |announcement| {
                publish_function.map_or(RMW_RET_ERROR, |publish_function| {
                    publish_function(self.state.as_ptr(), announcement)
                })
            },
        )
    }
}

impl Transport<N> for Callbacks {
    fn notify_change(&self) -> Result<()> {
        match self.on_change.map(|on_change| on_change(self.state.as_ptr())) {
            Some(RDC_RET_INTERRUPTED) => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }

    fn publish(&self, nodes: &[NodeRecord<N>]) -> Result<()> {
        match self.call_publish(self.publish, nodes) {
            RMW_RET_OK => Ok(()),
            RDC_RET_INTERRUPTED => Err(Error::Interrupted),
            _ => Err(Error::PublishFailed),
        }
    }

    fn publish_deferred(&self, nodes: &[NodeRecord<N>]) -> Result<(), String> {
        match (self.call_publish(self.publish_deferred, nodes), error_state::take_message()) {
            (RMW_RET_OK, _) => Ok(()),
            (code, message) => Err(message.unwrap_or_else(|| format!("error {code}"))),
        }
    }

    fn get_caller_scheduling(&self) -> ThreadScheduling {
        process::get_thread_scheduling()
    }

    fn prepare_timer(&self) -> Option<usize> {
        process::register_exit_handler();
        Some(process::get_stack_overhead())
    }
}

/// The private part of a context.
#[derive(Default)]
pub struct rdc_context_impl_t(OnceLock<Context<N, Callbacks>>);

/// The state of an RMW for one rmw_context_t. Its fields are read-only; the context owns them.
#[repr(C)]
#[derive(Default)]
pub struct rdc_context_t {
    /// The RMW reports discovery events to it, and queries it.
    graph_cache: rdc_graph_cache_t,
    enclave: rdc_text_t,
    /// For the DDS participant's user data, which identifies it to peers as a ROS participant.
    user_data: rdc_text_t,
    /// For the DDS participant's security plugins. None if it is to run in plaintext.
    security_files: rdc_security_files_t,
    r#impl: Option<Box<rdc_context_impl_t>>,
}

impl Output for rdc_context_t {
    fn is_zero(&self) -> bool {
        self.enclave.is_zero()
            && self.user_data.is_zero()
            && self.graph_cache.is_zero()
            && self.security_files.is_zero()
            && self.r#impl.is_none()
    }
}

impl rdc_context_t {
    fn get_core_cell(&self) -> Result<&OnceLock<Context<N, Callbacks>>> {
        self.r#impl
            .as_ref()
            .map(|context_impl| &context_impl.0)
            .ok_or_else(|| make_argument_error("context", "is not initialised"))
    }
}

fn get_started_context(context: Option<&rdc_context_t>) -> Result<&Context<N, Callbacks>> {
    require_non_null(context, "context")?
        .get_core_cell()?
        .get()
        .ok_or_else(|| make_argument_error("context", "is not started"))
}

/// Initializes a context from the options of rmw_init, before the DDS participant exists.
///
/// If the options have a security root, its files are found as by rdc_security_files_find. Unless
/// security is enforced, an absent file results in a warning and plaintext.
///
/// \param[out] context Its fields come from the options' allocator. Free with rdc_context_fini.
/// \param options They need an enclave, with no `;` in it. The context keeps no pointer to them.
/// \param file_prefix The prefix that DDS expects for a security file's path, such as `file://`.
/// \param supports_pkcs11 Whether DDS accepts PKCS#11 URIs.
/// \retval RMW_RET_INCORRECT_RMW_IMPLEMENTATION The options belong to another RMW.
/// \retval RDC_RET_FILE_ABSENT Security is enforced, and a required file is absent.
/// \retval RMW_RET_ERROR A file is unusable, or security is enforced with no root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_context_init(
    context: Option<&mut rdc_context_t>,
    identifier: *const c_char,
    options: Option<&rmw_init_options_t>,
    file_prefix: rdc_string_t<'_>,
    supports_pkcs11: bool,
) -> rmw_ret_t {
    run_guarded(|| {
        let (output, options) =
            (require_zeroed(context, "context")?, require_non_null(options, "options")?);
        // SAFETY: the identifier is null or NUL-terminated, and outlives the call.
        let allocator = unsafe { init_options::check_options(identifier, options) }?;
        let security_options = &options.security_options;
        // SAFETY: the strings of initialised options are null or end in NUL.
        let (enclave, security_root) = unsafe {
            (borrow_c_string(options.enclave), borrow_c_string(security_options.security_root_path))
        };
        let enforce_security =
            security_options.enforce_security != RMW_SECURITY_ENFORCEMENT_PERMISSIVE;
        let identity = Identity::new(
            Options {
                enclave: require_non_null(enclave, "the options' enclave")?,
                security_root,
                enforce_security,
            },
            LookupOptions { supports_pkcs11, prefix: file_prefix.to_bytes("file_prefix")? },
        )?;
        *output = rdc_context_t {
            enclave: rdc_text_t::new(allocator, &identity.enclave)?,
            user_data: rdc_text_t::new(allocator, &identity.user_data)?,
            security_files: rdc_security_files_t::new(allocator, &identity.security_files)?,
            // Created last, since an early return would leak it.
            graph_cache: rdc_graph_cache_t::new(),
            r#impl: Some(Box::default()),
        };
        Ok(())
    })
}

/// Sets the DDS participant of a context, and adds that to the graph. It publishes nothing yet.
///
/// Thread safety: it must not overlap another rdc_context_start of the context.
///
/// \param context From rdc_context_init, and not started yet.
/// \param participant The participant's GID. It is copied, and its identifier is returned as the
///   same pointer in each announcement.
/// \param publish Sends an announcement, on the thread that made the change.
/// \param state Passed to `publish`. The caller owns it. It must live until rdc_context_fini,
///   and may be null.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_context_start(
    context: Option<&rdc_context_t>,
    participant: Option<&rmw_gid_t>,
    publish: rdc_publish_function_t,
    state: *mut c_void,
) -> rmw_ret_t {
    run_guarded(|| {
        let context = require_non_null(context, "context")?;
        let participant = require_non_null(participant, "participant")?;
        require_non_null(publish, "publish")?;
        let core_cell = context.get_core_cell()?;
        let callbacks = Callbacks::new(participant, publish, state);
        let make_started_error = || make_argument_error("context", "is already started");
        if core_cell.get().is_some() {
            return Err(make_started_error());
        }
        let graph = register_graph(Some(&context.graph_cache))?;
        graph
            .add_participant(&participant.data, context.enclave.as_string().to_bytes("enclave")?)?;
        core_cell
            .set(Context::new(Arc::clone(graph), participant.data, callbacks))
            .map_err(|_| make_started_error())
    })
}

/// For rdc_context_init_with_cache. It may gain members at its end.
#[repr(C)]
pub struct rdc_context_options_t<'a> {
    /// `sizeof(rdc_context_options_t)`.
    struct_size: usize,
    /// The caller adds it to the cache.
    participant: Option<&'a rmw_gid_t>,
    /// Sends an announcement on the thread that made the change.
    publish: rdc_publish_function_t,
    /// Null for no pacing. Otherwise it sends an announcement from the timer thread, and the
    /// context paces if the RMW is Fast DDS's or Cyclone's, or if RMW_DDS_COMMON_PACING is `on`.
    publish_deferred: rdc_publish_function_t,
    /// The RMW's implementation identifier. It may be null.
    rmw_identifier: *const c_char,
    /// Null, or called in an update whenever the change callback would run, for a caller with a
    /// callback of its own. It and `publish` may return RDC_RET_INTERRUPTED, which aborts the update
    /// with that code and nothing rolled back.
    changed: Option<extern "C" fn(state: *mut c_void) -> rmw_ret_t>,
    /// Passed to the three functions. It may be null.
    state: *mut c_void,
}

/// Initializes a started context on the caller's cache, for an RMW that does its own start-up.
///
/// \param[out] context Its `graph_cache` is a read-only share of `cache`, and its other fields are
///   empty. Free with rdc_context_fini.
/// \param cache The cache that updates change, not a read-only share. The caller frees it.
/// \param options They are copied. Their `state` must live until rdc_context_fini.
/// \retval RMW_RET_INVALID_ARGUMENT `struct_size` is not that of a known version.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_context_init_with_cache(
    context: Option<&mut rdc_context_t>,
    cache: Option<&rdc_graph_cache_t>,
    options: *const rdc_context_options_t<'_>,
) -> rmw_ret_t {
    run_guarded(|| {
        let (output, graph) = (require_zeroed(context, "context")?, register_graph(cache)?);
        // SAFETY: `options` is null or valid, and every version of the struct starts with its size.
        let struct_size = require_non_null(unsafe { options.cast::<usize>().as_ref() }, "options")?;
        let expected_size = size_of::<rdc_context_options_t<'_>>();
        if *struct_size != expected_size {
            return Err(make_argument_error(
                "options.struct_size",
                &format!("is {struct_size}; expected {expected_size}"),
            ));
        }
        // SAFETY: the struct has the expected size, and its identifier is null or ends in NUL.
        let (options, identifier) =
            unsafe { (&*options, borrow_c_string((*options).rmw_identifier)) };
        let participant = require_non_null(options.participant, "participant")?;
        require_non_null(options.publish, "publish")?;
        let callbacks = Callbacks {
            on_change: options.changed,
            publish_deferred: options.publish_deferred.or(options.publish),
            ..Callbacks::new(participant, options.publish, options.state)
        };
        let core_context = Context::new(Arc::clone(graph), participant.data, callbacks);
        if options.publish_deferred.is_some() {
            core_context.request_pacing(PacingRequest::Rmw(identifier.unwrap_or_default()))?;
        }
        output.graph_cache = rdc_graph_cache_t::new_read_only(Arc::clone(graph));
        output.r#impl = Some(Box::new(rdc_context_impl_t(core_context.into())));
        Ok(())
    })
}

/// Lets a context merge the announcements of a long burst of endpoint changes, unless
/// RMW_DDS_COMMON_PACING is `off`.
///
/// Its publish function is then also called from a timer thread, but never twice at once. Once the
/// last node is removed, or rdc_context_fini has returned, no such call is running or pending.
///
/// \param context A started context.
/// \retval RMW_RET_ERROR It was called inside a callback of the context.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_context_enable_pacing(context: Option<&rdc_context_t>) -> rmw_ret_t {
    run_guarded(|| get_started_context(context)?.request_pacing(PacingRequest::Explicit))
}

/// Adds or removes a node or one of its entities, as rdc_graph_cache_update does, and publishes the
/// new announcement.
///
/// With pacing, a change of an endpoint may return first. It is then published within 100 ms, and
/// if that fails it is retried, not rolled back.
///
/// Thread safety: updates from several threads are serialized. Do not call it from the change callback
/// or the publish function.
///
/// \param context A started context.
/// \param update The change. It is copied.
/// \retval RMW_RET_ERROR Publishing failed. An addition is rolled back; a removal is not.
/// \retval RMW_RET_NODE_NAME_NON_EXISTENT The participant has no such node.
/// \retval RDC_RET_UNKNOWN_PARTICIPANT The cache does not list the context's participant.
/// \retval RDC_RET_INTERRUPTED A callback returned that. Nothing is rolled back, and no message is
///   set.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_context_update(
    context: Option<&rdc_context_t>,
    update: Option<&rdc_update_t<'_>>,
) -> rmw_ret_t {
    run_guarded(|| {
        let update = local::convert_update(update)?;
        get_started_context(context)?.update(&update)
    })
}

/// Frees a context with its fields, `graph_cache` as by rdc_graph_cache_fini. It publishes nothing:
/// it discards deferred changes, and waits for a send in progress.
///
/// Thread safety: it may overlap rdc_graph_cache_wait on `graph_cache`, whose thread is released.
///
/// \retval RMW_RET_ERROR It was called inside a callback of the context or of its cache, or a
///   demangler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_context_fini(context: *mut rdc_context_t) -> rmw_ret_t {
    run_guarded(|| {
        // SAFETY: `context` is null or valid. The reference is shared, since a waiter or the
        // timer's publish callback may be using `graph_cache`.
        let context_ref = require_non_null(unsafe { context.as_ref() }, "context")?;
        context_ref.graph_cache.check_not_in_callback()?;
        if let Some(core_context) = context_ref.get_core_cell().ok().and_then(OnceLock::get) {
            core_context.close()?;
        }
        // This zeroes `graph_cache` atomically.
        context_ref.graph_cache.close()?;
        // SAFETY: the timer thread has exited, and a waiter accesses none of these fields.
        unsafe {
            (*context).r#impl = None;
            (*context).enclave = Default::default();
            (*context).user_data = Default::default();
            (*context).security_files = Default::default();
        }
        Ok(())
    })
}
