//! Selects the rosidl introspection backend of a type. `T` is a backend's data for that type.

use crate::names;
use std::ffi::CStr;

/// The DDS type name of an invalid type support.
pub const UNKNOWN_TYPE_NAME: &[u8] = b"_TYPE_NAME_UNKNOWN_";

/// A rosidl introspection type support.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Backend {
    Cpp,
    C,
}

impl Backend {
    /// The identifier that a rosidl handle takes to return this backend's data.
    pub fn get_identifier(self) -> &'static CStr {
        match self {
            Self::Cpp => c"rosidl_typesupport_introspection_cpp",
            Self::C => c"rosidl_typesupport_introspection_c",
        }
    }
}

/// Returns the first backend for which `get_data` returns data, trying C++ and then C.
pub fn resolve_backend<T>(get_data: impl Fn(Backend) -> Option<T>) -> Option<(Backend, T)> {
    [Backend::Cpp, Backend::C].into_iter().find_map(|backend| Some((backend, get_data(backend)?)))
}

/// Returns the request and the response of a service, or `None` if its backend lacks either.
pub fn resolve_service<T>(
    get_messages: impl Fn(Backend) -> Option<[Option<T>; 2]>,
) -> Option<(Backend, [T; 2])> {
    let (backend, [request, response]) = resolve_backend(get_messages)?;
    Some((backend, [request?, response?]))
}

/// Returns the DDS name of a message type, or [`UNKNOWN_TYPE_NAME`] if either argument is `None`.
pub fn format_type_name(namespace: Option<&[u8]>, name: Option<&[u8]>) -> Vec<u8> {
    match namespace.zip(name) {
        Some((namespace, name)) => names::mangle_type(namespace, name),
        None => UNKNOWN_TYPE_NAME.to_vec(),
    }
}
