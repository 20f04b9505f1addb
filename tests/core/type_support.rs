//! Selection of the introspection backend, and DDS type names.

use rmw_dds_common_rs::type_support::Backend::{C, Cpp};
use rmw_dds_common_rs::type_support::{format_type_name, resolve_backend, resolve_service};

#[test]
fn cpp_backend_takes_precedence_over_c() {
    assert_eq!(resolve_backend(Some), Some((Cpp, Cpp)));
    assert_eq!(resolve_backend(|backend| (backend == C).then_some(1)), Some((C, 1)));
    assert_eq!(resolve_backend(|_| None::<u8>), None);
}

#[test]
fn service_resolves_only_with_both_request_and_response() {
    assert_eq!(resolve_service(|_| Some([Some(1), Some(2)])), Some((Cpp, [1, 2])));
    for messages in [Some([None, Some(2)]), Some([Some(1), None]), None] {
        assert_eq!(resolve_service(|_| messages), None);
    }
}

#[test]
fn type_name_replaces_double_underscores_only_in_the_namespace() {
    let name = format_type_name(Some(b"my_pkg__srv"), Some(b"A__B_Request"));
    assert_eq!(name, b"my_pkg::srv::dds_::A__B_Request_");
    assert_eq!(format_type_name(Some(b""), Some(b"A")), b"dds_::A_");
}

#[test]
fn type_without_namespace_or_name_has_the_placeholder_name() {
    assert_eq!(format_type_name(None, Some(b"A")), b"_TYPE_NAME_UNKNOWN_");
    assert_eq!(format_type_name(Some(b"p"), None), b"_TYPE_NAME_UNKNOWN_");
}
