//! The interface of rcl/hidden_node.c. cbindgen generates rcl/hidden_node.h from this file.

use std::ffi::c_char;
use std::marker::PhantomData;

/// A byte string that the C library owns. It is valid for `'a`.
#[repr(C)]
pub struct Bytes<'a> {
    data: *const c_char,
    size: usize,
    lifetime: PhantomData<&'a [u8]>,
}

impl<'a> Bytes<'a> {
    pub fn as_slice(&self) -> &'a [u8] {
        match self.size {
            0 => &[],
            // SAFETY: only the C library constructs `Bytes`, and `data` has `size` bytes.
            size => unsafe { std::slice::from_raw_parts(self.data.cast(), size) },
        }
    }
}

#[repr(C)]
pub struct NodeInfo {
    pub rmw: *const c_char,
    pub domain: usize,
    /// Whether the RMW stores its graph in this package's library.
    pub has_graph: bool,
}

#[repr(C)]
#[expect(dead_code, reason = "the C library constructs the variants")]
pub enum Subject {
    /// The event queue overflowed. The following events add the entire graph again.
    Graph,
    Participant,
    Node,
    Endpoint,
    Claim,
}

/// A graph change, in a layout that is the same on every distro. Unused fields are empty.
#[repr(C)]
pub struct Event<'a> {
    /// `+` for added, `-` for removed, `~` for updated.
    pub sign: u8,
    pub subject: Subject,
    pub is_writer: bool,
    pub participant: [u8; 16],
    pub gid: [u8; 16],
    pub enclave: Bytes<'a>,
    pub node_namespace: Bytes<'a>,
    pub node_name: Bytes<'a>,
    pub topic: Bytes<'a>,
    pub type_name: Bytes<'a>,
}

/// The type of the symbol `ros_graph_api`. Each function returns null on success, or else an error
/// message. Outputs are valid until the next call.
#[repr(C)]
pub struct Api {
    /// If `domain` is `usize::MAX`, rcl reads the domain from the environment.
    pub create_node: unsafe extern "C" fn(
        name: *const c_char,
        domain: usize,
        info: *mut NodeInfo,
    ) -> *const c_char,
    pub get_generation: unsafe extern "C" fn(generation: *mut u64) -> *const c_char,
    pub get_json: unsafe extern "C" fn(text: *mut Bytes) -> *const c_char,
    /// The first events add the current graph.
    pub take_event: unsafe extern "C" fn(event: *mut Event, is_taken: *mut bool) -> *const c_char,
    pub destroy_node: unsafe extern "C" fn() -> *const c_char,
}
