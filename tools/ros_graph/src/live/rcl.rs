//! A safe wrapper for the hidden rcl node.

use super::abi::{Api, Event};
use crate::output;
use anyhow::{Context, Result, anyhow, bail, ensure};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};
use rmw_dds_common_rs::text::escape_text;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::sync::mpsc;
use std::time::Duration;

/// Fast DDS can hang during shutdown, which must not block a boot.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(5);

/// Calls a function of [`Api`], and returns its output.
///
/// # Safety
/// `function` must initialize its argument and return null, or else return a C string.
unsafe fn call_api<T>(function: impl FnOnce(*mut T) -> *const c_char) -> Result<T> {
    let mut output = MaybeUninit::uninit();
    let error = function(output.as_mut_ptr());
    // SAFETY: guaranteed by the caller.
    unsafe {
        ensure!(error.is_null(), escape_text(CStr::from_ptr(error).to_bytes()));
        Ok(output.assume_init())
    }
}

fn load_api() -> Result<&'static Api, libloading::Error> {
    // SAFETY: the symbol has the type that cbindgen generates from `Api`, and is never unloaded.
    unsafe {
        let library = Library::open(Some("libros_graph_rcl.so"), RTLD_LAZY | RTLD_GLOBAL)?;
        Ok(&**Box::leak(Box::new(library)).get::<*const Api>(b"ros_graph_api")?)
    }
}

/// The C library stores its state in statics, so at most one may exist.
pub struct HiddenNode {
    api: &'static Api,
    /// The RMW's implementation identifier.
    pub rmw: String,
    pub domain: usize,
}

impl HiddenNode {
    /// If `domain` is `None`, rcl reads it from the environment.
    pub fn new(name: &str, domain: Option<u8>) -> Result<Self> {
        let api = load_api().map_err(|error| {
            let error = escape_text(error.to_string().as_bytes());
            anyhow!(
                "cannot load ROS ({error}): source the setup file of this package's install, \
                 or read a saved graph with --from FILE"
            )
        })?;
        let (name, domain) = (CString::new(name)?, domain.map_or(usize::MAX, usize::from));
        // SAFETY: `name` is a C string, and on success so is `info.rmw`.
        let (info, rmw) = unsafe {
            let info = call_api(|info| (api.create_node)(name.as_ptr(), domain, info))
                .context("cannot create a node")?;
            let rmw = escape_text(CStr::from_ptr(info.rmw).to_bytes());
            (info, rmw)
        };
        let node = Self { api, rmw, domain: info.domain };
        if !info.has_graph {
            bail!(
                "{} keeps no DDS graph in this package's library: either it is not built on DDS, \
                 or this shell loads stock rmw_dds_common",
                node.rmw
            );
        }
        Ok(node)
    }

    /// Returns the number of calls that have changed the graph.
    pub fn get_generation(&self) -> Result<u64> {
        // SAFETY: the function follows the contract of `Api`.
        unsafe { call_api(|generation| (self.api.get_generation)(generation)) }
    }

    pub fn get_json(&mut self) -> Result<&[u8]> {
        // SAFETY: the text is valid until the next call, which the borrow of `self` prevents.
        Ok(unsafe { call_api(|text| (self.api.get_json)(text)) }?.as_slice())
    }

    /// Returns the next queued change, if any. The first events add the current graph.
    pub fn take_event(&mut self) -> Result<Option<Event<'_>>> {
        let mut event = MaybeUninit::uninit();
        // SAFETY: `event` is initialized if `is_taken`, and is valid until the next call.
        unsafe {
            let is_taken =
                call_api(|is_taken| (self.api.take_event)(event.as_mut_ptr(), is_taken))?;
            Ok(is_taken.then(|| event.assume_init()))
        }
    }
}

impl Drop for HiddenNode {
    fn drop(&mut self) {
        let (destroy_node, (sender, receiver)) = (self.api.destroy_node, mpsc::channel());
        // SAFETY: this is the last call into the library.
        std::thread::spawn(move || sender.send(unsafe { call_api::<()>(|_| destroy_node()) }));
        match receiver.recv_timeout(SHUTDOWN_TIMEOUT) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => output::print_warning(&format!("cannot destroy the node: {error}")),
            Err(_) => output::print_warning("the middleware's shutdown timed out"),
        }
    }
}
