//! Arguments from the fuzzer's bytes. Small value pools make calls share entities.

use crate::c::*;
use crate::{GID_SIZE, check_error, memory};
use rmw_dds_common_rs::graph::{EndpointKind, NodeName};
use std::ffi::CString;

const NAMES: [&str; 10] = [
    "",
    "/",
    "a",
    "rt",
    "rt/a",
    "rt/b",
    "rq/aRequest",
    "rr/aReply",
    "p::msg::dds_::T_",
    "p::srv::dds_::S_Request_",
];

pub struct Input<'a> {
    unread_bytes: &'a [u8],
    /// Whether the call being built has an invalid argument.
    has_invalid_argument: bool,
}

impl<'a> Input<'a> {
    pub fn new(unread_bytes: &'a [u8]) -> Self {
        Self { unread_bytes, has_invalid_argument: false }
    }

    pub fn is_empty(&self) -> bool {
        self.unread_bytes.is_empty()
    }

    fn take_bytes(&mut self, max_count: usize) -> &'a [u8] {
        self.unread_bytes.split_off(..max_count.min(self.unread_bytes.len())).unwrap()
    }

    pub fn pick_index(&mut self, upper_bound: usize) -> usize {
        self.take_bytes(1).first().map_or(0, |&byte| usize::from(byte) % upper_bound)
    }

    pub fn pick_bool(&mut self) -> bool {
        self.pick_index(2) == 1
    }

    pub fn pick_element<T: Copy>(&mut self, pool: &[T]) -> T {
        pool[self.pick_index(pool.len())]
    }

    pub fn pick_name(&mut self) -> &'a [u8] {
        match self.pick_index(256) {
            choice @ ..=159 => NAMES[choice % NAMES.len()].as_bytes(),
            choice => self.take_bytes(choice - 160),
        }
    }

    pub fn pick_c_name(&mut self) -> CString {
        CString::new(memory::truncate_at_nul(self.pick_name())).unwrap()
    }

    pub fn pick_node_name(&mut self) -> NodeName<'a> {
        NodeName { namespace: self.pick_name(), name: self.pick_name() }
    }

    pub fn pick_gid(&mut self) -> rmw_gid_t {
        let (mut data, choice) = ([1; GID_SIZE], self.pick_index(256) as u8);
        data[GID_SIZE - 1] = if choice < 192 { choice % 4 } else { choice };
        rmw_gid_t { data, ..Default::default() }
    }

    pub fn pick_qos(&mut self) -> rmw_qos_profile_t {
        let duration_components =
            [0, 1, 2_000_000_000, 9_223_372_036, 854_775_806, 854_775_807, u64::MAX];
        let mut pick_duration = || rmw_time_t {
            sec: self.pick_element(&duration_components),
            nsec: self.pick_element(&duration_components),
        };
        rmw_qos_profile_t {
            deadline: pick_duration(),
            liveliness_lease_duration: pick_duration(),
            reliability: self.pick_index(7) as _,
            durability: self.pick_index(7) as _,
            liveliness: self.pick_index(7) as _,
            ..Default::default()
        }
    }

    /// Decides whether the next argument is invalid, and records that for `check_validation`.
    pub fn should_invalidate(&mut self) -> bool {
        let is_invalid = self.pick_index(64) == 63;
        self.has_invalid_argument |= is_invalid;
        is_invalid
    }

    pub fn fuzz_kind(&mut self, kind: EndpointKind) -> rmw_endpoint_type_t {
        match kind {
            _ if self.should_invalidate() => self.pick_element(&[RMW_ENDPOINT_INVALID, u32::MAX]),
            EndpointKind::Reader => RMW_ENDPOINT_SUBSCRIPTION,
            EndpointKind::Writer => RMW_ENDPOINT_PUBLISHER,
        }
    }

    pub fn fuzz_pointer<T>(&mut self, value: *const T) -> *const T {
        match self.should_invalidate() {
            true => std::ptr::null(),
            false => value,
        }
    }

    pub fn fuzz_output<T>(&mut self, value: *mut T) -> *mut T {
        self.fuzz_pointer(value).cast_mut()
    }

    pub fn fuzz_string(&mut self, name: &[u8]) -> rdc_string_t {
        let data = match name {
            [] => self.pick_element(&[name.as_ptr(), std::ptr::null()]),
            _ => self.fuzz_pointer(name.as_ptr()),
        };
        rdc_string_t { data: data.cast(), size: name.len() }
    }

    pub unsafe fn fuzz_allocator(&mut self) -> rcutils_allocator_t {
        let max_allocations =
            self.pick_index(256).checked_sub(208).map_or(isize::MAX, |limit| limit as isize);
        let allocator = memory::make_allocator(max_allocations);
        let reallocate = allocator.reallocate.filter(|_| !self.should_invalidate());
        rcutils_allocator_t { reallocate, ..allocator }
    }

    /// Asserts that a call is rejected exactly if an argument is invalid, and then returns `None`.
    pub fn check_validation(&mut self, code: rmw_ret_t) -> Option<rmw_ret_t> {
        let has_invalid_argument = std::mem::take(&mut self.has_invalid_argument);
        assert_eq!(
            check_error(code) == RMW_RET_INVALID_ARGUMENT,
            has_invalid_argument,
            "code {code}"
        );
        (!has_invalid_argument).then_some(code)
    }

    /// Asserts that a valid call fails only if its allocator failed. Returns whether it succeeded.
    pub fn check_allocation(&mut self, code: rmw_ret_t) -> bool {
        let expected = if memory::has_allocation_failed() { RMW_RET_BAD_ALLOC } else { RMW_RET_OK };
        assert_eq!(self.check_validation(code).unwrap_or(expected), expected);
        code == RMW_RET_OK
    }
}
