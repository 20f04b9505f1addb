//! The functions that read a cache.

use crate::c::*;
use crate::memory::{self, as_slice, copy_bytes, copy_strings, take_text, truncate_at_nul};
use crate::mock_rmw::{NodeRecords, copy_nodes};
use crate::{Fixture, Input, assert_ok};
use rmw_dds_common_rs::graph::EndpointKind;
use rmw_dds_common_rs::names::{self, Channel};
use std::ffi::c_void;

type DemangleFunction = fn(&[u8]) -> Vec<u8>;

/// Outputs the first half of `name`, so that names collide. Fails if `name.size` is odd.
unsafe extern "C" fn demangle_to_first_half(
    _: *mut c_void,
    name: rdc_string_t,
    output: *mut rdc_buffer_t,
) -> rmw_ret_t {
    match rdc_buffer_append(output, rdc_string_t { size: name.size / 2, ..name }) {
        RMW_RET_OK if name.size % 2 == 1 => RMW_RET_ERROR,
        code => code,
    }
}

fn get_first_half(name: &[u8]) -> Option<&[u8]> {
    name.len().is_multiple_of(2).then(|| &name[..name.len() / 2])
}

/// Returns a filter, and reference implementations of its topic and type demanglers.
unsafe fn pick_filter(input: &mut Input<'_>) -> (rdc_filter_t, DemangleFunction, DemangleFunction) {
    static IDENTITY_STORAGE: [u8; 24] = [0; 24];
    match input.pick_index(4) {
        0 => (*rdc_filter_raw(), <[u8]>::to_vec, <[u8]>::to_vec),
        1 => (
            *rdc_filter_topics(),
            |name| to_vec_or_empty(Channel::Topic.demangle(name)),
            names::demangle_type,
        ),
        2 => (
            *rdc_filter_services(),
            |name| to_vec_or_empty(names::parse_service_name(name)),
            names::demangle_service_type,
        ),
        _ => {
            let demanglers = [0, 12].map(|offset| {
                let identity = IDENTITY_STORAGE[offset..offset + 12].get(input.pick_index(16));
                let identity = identity.map_or(std::ptr::null(), |byte| (byte as *const u8).cast());
                rdc_demangler_t {
                    function: Some(demangle_to_first_half),
                    identity,
                    ..Default::default()
                }
            });
            (
                rdc_filter_t { topics: demanglers[0], types: demanglers[1] },
                |name| to_vec_or_empty(get_first_half(name)),
                |name| get_first_half(name).unwrap_or(name).into(),
            )
        }
    }
}

fn to_vec_or_empty(name: Option<&[u8]>) -> Vec<u8> {
    name.unwrap_or_default().into()
}

unsafe fn assert_strings_equal<'a>(
    actual: &rcutils_string_array_t,
    expected: impl IntoIterator<Item = &'a Vec<u8>>,
) {
    let expected = Vec::from_iter(expected.into_iter().map(|name| truncate_at_nul(name)));
    assert_eq!(copy_strings(actual), expected);
}

pub unsafe fn dump_cache(cache: &rdc_graph_cache_t) -> Vec<u8> {
    let mut text = rdc_text_t::default();
    assert_ok(rdc_graph_cache_dump(cache, &memory::make_allocator(1), &mut text));
    take_text(text)
}

unsafe extern "C" fn store_nodes(
    state: *mut c_void,
    announcement: *const rdc_announcement_t,
) -> rmw_ret_t {
    *state.cast() = Some(copy_nodes(&*announcement));
    RMW_RET_OK
}

impl Fixture {
    pub unsafe fn check_endpoints_info(&self, input: &mut Input<'_>) {
        let (kind, topic, (filter, _, demangle_type)) =
            (input.pick_element(&EndpointKind::ALL), input.pick_name(), pick_filter(input));
        let expected = self.model.state.get_endpoints_on_topic(kind, topic, &demangle_type);
        let (kind, topic, mut allocator) =
            (input.fuzz_kind(kind), input.fuzz_string(topic), input.fuzz_allocator());
        let (mut result, mut endpoint_count) = (rmw_topic_endpoint_info_array_t::default(), 0);
        let (demangler, output) =
            (input.fuzz_pointer(&filter.types), input.fuzz_output(&mut result));
        let code = rdc_graph_cache_get_endpoints_info(
            &self.cache,
            kind,
            topic,
            demangler,
            &allocator,
            output,
        );
        if !input.check_allocation(code) {
            return assert!(result.info_array.is_null() && result.size == 0);
        }
        assert_ok(rdc_graph_cache_count_endpoints(&self.cache, kind, topic, &mut endpoint_count));
        assert_eq!([result.size, endpoint_count], [expected.len(); 2]);
        for (info, expected) in as_slice(result.info_array, result.size).iter().zip(expected) {
            let names =
                [info.node_namespace, info.node_name, info.topic_type].map(|name| copy_bytes(name));
            assert_eq!(names, expected.names.map(|name| truncate_at_nul(&name)));
            assert_eq!((info.endpoint_gid, info.endpoint_type), (expected.gid, kind));
        }
        assert_ok(rmw_topic_endpoint_info_array_fini(&mut result, &mut allocator));
    }

    pub unsafe fn check_names_and_types(&self, input: &mut Input<'_>) {
        let ((filter, demangle_topic, demangle_type), allocator) =
            (pick_filter(input), input.fuzz_allocator());
        let (mut result, graph_state) = (rmw_names_and_types_t::default(), &self.model.state);
        let (cache, filter, output) =
            (&self.cache, input.fuzz_pointer(&filter), input.fuzz_output(&mut result));
        let (code, expected) = if input.pick_index(3) == 0 {
            let code = rdc_graph_cache_get_names_and_types(cache, filter, &allocator, output);
            (code, Some(graph_state.get_names_and_types(&demangle_topic, &demangle_type)))
        } else {
            let (kind, node) = (input.pick_element(&EndpointKind::ALL), input.pick_node_name());
            let [name, namespace] = [node.name, node.namespace].map(|name| input.fuzz_string(name));
            let (get_node_listing, c_kind) =
                (rdc_graph_cache_get_names_and_types_by_node, input.fuzz_kind(kind));
            let code = get_node_listing(cache, c_kind, name, namespace, filter, &allocator, output);
            (
                code,
                graph_state.get_names_and_types_by_node(
                    kind,
                    node,
                    &demangle_topic,
                    &demangle_type,
                ),
            )
        };
        let Some(expected) = expected else {
            let code = input.check_validation(code);
            return assert!(matches!(code, None | Some(RMW_RET_NODE_NAME_NON_EXISTENT)));
        };
        if !input.check_allocation(code) {
            return assert!(result.names.data.is_null() && result.types.is_null());
        }
        assert_strings_equal(&result.names, expected.iter().map(|row| &row.0));
        for (types, (_, expected)) in as_slice(result.types, expected.len()).iter().zip(&expected) {
            assert_strings_equal(types, expected);
        }
        assert_ok(rmw_names_and_types_fini(&mut result));
    }

    pub unsafe fn check_node_names(&self, input: &mut Input<'_>) {
        let (allocator, mut columns) =
            (input.fuzz_allocator(), [rcutils_string_array_t::default(); 3]);
        let [namespaces, names, enclaves] = &mut columns;
        let (names, namespaces) = (input.fuzz_output(names), input.fuzz_output(namespaces));
        let code =
            rdc_graph_cache_get_node_names(&self.cache, &allocator, names, namespaces, enclaves);
        if !input.check_allocation(code) {
            return assert!(columns.iter().all(|array| array.data.is_null() && array.size == 0));
        }
        let expected = self.model.state.get_node_names();
        for (index, column) in columns.iter_mut().enumerate() {
            assert_strings_equal(column, expected.iter().map(|row| &row[index]));
            assert_ok(rcutils_string_array_fini(column));
        }
    }

    pub unsafe fn check_announcement(&self, input: &mut Input<'_>) {
        let (gid, mut nodes) = (input.pick_gid(), None::<NodeRecords>);
        let (cache, state) = (input.fuzz_pointer(&self.cache), (&raw mut nodes).cast());
        let callback = (!input.should_invalidate()).then_some(store_nodes as _);
        let code =
            rdc_graph_cache_get_announcement(cache, input.fuzz_pointer(&gid), callback, state);
        match (input.check_validation(code), self.model.state.participants.get(&gid.data)) {
            (Some(RMW_RET_OK), Some(expected)) => assert_eq!(nodes.as_ref(), Some(&expected.nodes)),
            (Some(RDC_RET_UNKNOWN_PARTICIPANT), None) | (None, _) => assert_eq!(nodes, None),
            unexpected => panic!("{unexpected:?}"),
        }
    }

    pub unsafe fn check_export(&self, input: &mut Input<'_>) {
        let (allocator, mut text) = (input.fuzz_allocator(), rdc_text_t::default());
        let is_json = input.pick_bool();
        let export_graph = if is_json { rdc_graph_cache_to_json } else { rdc_graph_cache_to_dot };
        let code = export_graph(input.fuzz_pointer(&self.cache), &allocator, &mut text);
        if !input.check_allocation(code) {
            assert!(text.data.is_null());
        } else if is_json {
            let json: serde_json::Value = check_printable(take_text(text)).parse().unwrap();
            let participants = json["participants"].as_array().unwrap();
            assert_eq!(participants.len(), self.model.state.participants.len());
        } else {
            let dot = check_printable(take_text(text)).replace("\\\\", "").replace("\\\"", "");
            assert!(dot.lines().all(|line| line.matches('"').count() % 2 == 0), "{dot}");
        }
    }

    pub unsafe fn check_diagnosis(&self, input: &mut Input<'_>) {
        let (allocator, mut diagnosis) = (input.fuzz_allocator(), rdc_diagnosis_t::default());
        let code =
            rdc_graph_cache_diagnose(input.fuzz_pointer(&self.cache), &allocator, &mut diagnosis);
        assert!(input.check_allocation(code) || diagnosis.size == 0);
        for finding in as_slice(diagnosis.findings, diagnosis.size) {
            assert!(!check_printable(copy_bytes(finding.message.data)).contains('\n'));
            assert!(!copy_strings(&finding.nodes).is_empty());
        }
        assert_ok(rdc_diagnosis_fini(&mut diagnosis));
    }
}

fn check_printable(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes).unwrap();
    assert!(text.split('\n').all(|line| !line.contains(char::is_control)), "{text:?}");
    text
}
