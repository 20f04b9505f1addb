//! Resolves a rosidl handle to the introspection data of its type, in C or C++.

use crate::ffi::support::arguments::{borrow_c_string, make_argument_error, require_non_null};
use crate::ffi::support::error_state;
use crate::ffi::support::guard::run_guarded;
use crate::ffi::support::text::{rdc_text_t, write_text_result};
use crate::ffi::sys::*;
use crate::type_support::{Backend, format_type_name, resolve_backend, resolve_service};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;

use rosidl_typesupport_introspection_c__MessageMembers as CMessageMembers;
use rosidl_typesupport_introspection_c__ServiceMembers as CServiceMembers;
use rosidl_typesupport_introspection_cpp_MessageMembers as CppMessageMembers;
use rosidl_typesupport_introspection_cpp_ServiceMembers as CppServiceMembers;

/// One of RDC_TYPE_SUPPORT_*.
pub type rdc_type_support_kind_t = u32;
/// Neither introspection backend has the type.
pub const RDC_TYPE_SUPPORT_INVALID: rdc_type_support_kind_t = 0;
/// `members` is a rosidl_typesupport_introspection_c__MessageMembers.
pub const RDC_TYPE_SUPPORT_C: rdc_type_support_kind_t = 1;
/// `members` is a rosidl_typesupport_introspection_cpp::MessageMembers.
pub const RDC_TYPE_SUPPORT_CPP: rdc_type_support_kind_t = 2;

/// The introspection data of a message type. It is static, and is not freed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rdc_type_support_t {
    kind: rdc_type_support_kind_t,
    members: *const c_void,
}

impl rdc_type_support_t {
    fn new(backend_data: Option<(Backend, *const c_void)>) -> Self {
        match backend_data {
            Some((Backend::Cpp, members)) => Self { kind: RDC_TYPE_SUPPORT_CPP, members },
            Some((Backend::C, members)) => Self { kind: RDC_TYPE_SUPPORT_C, members },
            None => Self { kind: RDC_TYPE_SUPPORT_INVALID, members: ptr::null() },
        }
    }
}

fn filter_non_null(pointer: *const c_void) -> Option<*const c_void> {
    (!pointer.is_null()).then_some(pointer)
}

/// Finds a message type's introspection data, trying C++ and then C. A missing backend leaves the
/// error state unchanged.
///
/// \param[out] type_support The data, which belongs to the type's library. If neither language has
///   it, the call succeeds and its kind is RDC_TYPE_SUPPORT_INVALID.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_get_type_support(
    handle: Option<&rosidl_message_type_support_t>,
    type_support: Option<&mut MaybeUninit<rdc_type_support_t>>,
) -> rmw_ret_t {
    run_guarded(|| {
        let (handle, output) =
            (require_non_null(handle, "handle")?, require_non_null(type_support, "type_support")?);
        let get_members = |backend: Backend| {
            // SAFETY: `func` belongs to `handle`, and returns null or a static handle.
            let get_handle =
                || unsafe { handle.func?(handle, backend.get_identifier().as_ptr()).as_ref() };
            filter_non_null(error_state::run_preserving_error(get_handle)?.data)
        };
        output.write(rdc_type_support_t::new(resolve_backend(get_members)));
        Ok(())
    })
}

/// # Safety
/// `data` points to the ServiceMembers of `backend`.
unsafe fn get_service_messages(backend: Backend, data: *const c_void) -> [*const c_void; 2] {
    if backend == Backend::Cpp {
        // SAFETY: this function's precondition.
        let service = unsafe { &*data.cast::<CppServiceMembers>() };
        return [service.request_members_.cast(), service.response_members_.cast()];
    }
    // SAFETY: this function's precondition.
    let service = unsafe { &*data.cast::<CServiceMembers>() };
    [service.request_members_.cast(), service.response_members_.cast()]
}

/// Like rdc_get_type_support, for a service type.
///
/// \param[out] request,response The data of its messages. If either is missing, both are invalid.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_get_service_type_support(
    handle: Option<&rosidl_service_type_support_t>,
    request: Option<&mut MaybeUninit<rdc_type_support_t>>,
    response: Option<&mut MaybeUninit<rdc_type_support_t>>,
) -> rmw_ret_t {
    run_guarded(|| {
        let handle = require_non_null(handle, "handle")?;
        let (request, response) =
            (require_non_null(request, "request")?, require_non_null(response, "response")?);
        let backend_data = resolve_service(|backend| {
            // SAFETY: `func` belongs to `handle`, and returns null or a static handle.
            let get_handle =
                || unsafe { handle.func?(handle, backend.get_identifier().as_ptr()).as_ref() };
            let data = filter_non_null(error_state::run_preserving_error(get_handle)?.data)?;
            // SAFETY: `data` points to the ServiceMembers of `backend`.
            Some(unsafe { get_service_messages(backend, data) }.map(filter_non_null))
        });
        for (index, output) in [request, response].into_iter().enumerate() {
            let message = backend_data.map(|(backend, messages)| (backend, messages[index]));
            output.write(rdc_type_support_t::new(message));
        }
        Ok(())
    })
}

/// Returns a message type's DDS name, such as `std_msgs::msg::dds_::String_`.
///
/// \param type_support From rdc_get_type_support or rdc_get_service_type_support. An invalid one
///   yields `_TYPE_NAME_UNKNOWN_`.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_dds_type_name(
    type_support: Option<&rdc_type_support_t>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || {
        let &rdc_type_support_t { kind, members } = require_non_null(type_support, "type_support")?;
        // SAFETY: `kind` identifies the type of `members`, whose strings are static.
        let [namespace, name] = unsafe {
            let strings = match kind {
                RDC_TYPE_SUPPORT_CPP => (members.cast::<CppMessageMembers>().as_ref())
                    .map(|message| [message.message_namespace_, message.message_name_]),
                RDC_TYPE_SUPPORT_C => (members.cast::<CMessageMembers>().as_ref())
                    .map(|message| [message.message_namespace_, message.message_name_]),
                RDC_TYPE_SUPPORT_INVALID => None,
                _ => {
                    return Err(make_argument_error(
                        "kind",
                        &format!("is {kind}, not an RDC_TYPE_SUPPORT_*"),
                    ));
                }
            };
            strings.map_or([None; 2], |strings| strings.map(|string| borrow_c_string(string)))
        };
        Ok(format_type_name(namespace, name))
    })
}
