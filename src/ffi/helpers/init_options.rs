//! The implementations of an RMW's rmw_init_options_init, _copy and _fini.

use crate::Result;
use crate::context::startup;
use crate::ffi::support::allocator::{Allocator, free_memory};
use crate::ffi::support::arguments::{Output, borrow_c_string, require_non_null, require_zeroed};
use crate::ffi::support::guard::run_guarded;
use crate::ffi::sys::*;
#[cfg(since_jazzy)]
use crate::{
    ffi::support::allocator::append_element, ffi::support::arguments::borrow_array, limits,
};
use std::ffi::c_char;
use std::ptr;

impl Output for rmw_init_options_t {
    fn is_zero(&self) -> bool {
        self.implementation_identifier.is_null()
    }
}

/// Checks that options were initialised by this RMW, and returns their allocator.
///
/// # Safety
/// Unless it is null, `identifier` ends in NUL.
pub(crate) unsafe fn check_options(
    identifier: *const c_char,
    options: &rmw_init_options_t,
) -> Result<Allocator<'_>> {
    // SAFETY: each identifier is null, or a NUL-terminated string that outlives this call.
    let (expected, actual) = unsafe {
        (borrow_c_string(identifier), borrow_c_string(options.implementation_identifier))
    };
    startup::check_implementation(require_non_null(expected, "identifier")?, actual)?;
    Allocator::new(Some(&options.allocator))
}

/// Frees the members of the initialised `options`, and zeroes it.
fn free_options(options: &mut rmw_init_options_t) {
    // SAFETY: the options own these, each null or from their allocator.
    unsafe {
        free_memory(&options.allocator, options.enclave);
        free_memory(&options.allocator, options.security_options.security_root_path);
        #[cfg(since_jazzy)]
        rmw_discovery_options_fini(&mut options.discovery_options);
        *options = rmw_get_zero_initialized_init_options();
    }
}

/// Implements an RMW's rmw_init_options_init.
///
/// \param identifier The RMW's implementation identifier. The options keep the pointer, so the
///   string must outlive them.
/// \param[out] options The default options. Free with rdc_init_options_fini.
/// \param allocator The options store it, and allocate all of their members with it.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_init_options_init(
    identifier: *const c_char,
    options: Option<&mut rmw_init_options_t>,
    allocator: rcutils_allocator_t,
) -> rmw_ret_t {
    run_guarded(|| {
        let options = require_zeroed(options, "options")?;
        Allocator::new(Some(&allocator))?;
        require_non_null((!identifier.is_null()).then_some(()), "identifier")?;
        *options = rmw_init_options_t {
            implementation_identifier: identifier,
            allocator,
            domain_id: startup::DEFAULT_DOMAIN_ID,
            #[cfg(since_jazzy)]
            discovery_options: rmw_discovery_options_t {
                automatic_discovery_range: startup::DEFAULT_DISCOVERY_RANGE,
                ..Default::default()
            },
            ..Default::default()
        };
        Ok(())
    })
}

/// Implements an RMW's rmw_init_options_copy.
///
/// \param source Initialised options.
/// \param[out] destination A deep copy, from the allocator of `source`. Only `impl` and the
///   identifier are copied as pointers. Free with rdc_init_options_fini.
/// \retval RMW_RET_INCORRECT_RMW_IMPLEMENTATION `source` belongs to another RMW.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_init_options_copy(
    identifier: *const c_char,
    source: *const rmw_init_options_t,
    destination: *mut rmw_init_options_t,
) -> rmw_ret_t {
    run_guarded(|| {
        // SAFETY: each pointer is null or valid. They may alias, so the source is copied first.
        let (source, destination) = unsafe { (source.as_ref().copied(), destination.as_mut()) };
        let (source, destination) =
            (require_non_null(source, "source")?, require_non_null(destination, "destination")?);
        // SAFETY: `identifier` is null or a NUL-terminated string.
        let allocator = unsafe { check_options(identifier, &source) }?;
        let destination = require_zeroed(Some(destination), "destination")?;
        let mut new_options = source;
        (new_options.enclave, new_options.security_options.security_root_path) =
            (ptr::null_mut(), ptr::null_mut());
        #[cfg(since_jazzy)]
        {
            new_options.discovery_options.static_peers = ptr::null_mut();
            new_options.discovery_options.static_peers_count = 0;
        }
        let result = copy_owned_members(allocator, &source, &mut new_options);
        match result {
            Ok(()) => *destination = new_options,
            Err(_) => free_options(&mut new_options),
        }
        result
    })
}

fn copy_owned_members(
    allocator: Allocator<'_>,
    source: &rmw_init_options_t,
    new_options: &mut rmw_init_options_t,
) -> Result<()> {
    let copy_string = |string| {
        // SAFETY: the strings of initialised options are null or end in NUL.
        unsafe { borrow_c_string(string) }
            .map_or(Ok(ptr::null_mut()), |bytes| allocator.copy_string(bytes))
    };
    new_options.enclave = copy_string(source.enclave)?;
    new_options.security_options.security_root_path =
        copy_string(source.security_options.security_root_path)?;
    #[cfg(since_jazzy)]
    {
        let rmw_discovery_options_t { static_peers, static_peers_count, .. } =
            source.discovery_options;
        // SAFETY: `source` owns `static_peers_count` peers.
        let peers = unsafe {
            borrow_array(static_peers, static_peers_count, limits::PARTICIPANTS, "static_peers")
        }?;
        let discovery_options = &mut new_options.discovery_options;
        discovery_options.static_peers = allocator.allocate_array(peers.len())?;
        discovery_options.allocator = *allocator.c_allocator;
        for &peer in peers {
            // SAFETY: the array has capacity for `peers.len()` elements.
            unsafe {
                append_element(
                    discovery_options.static_peers,
                    &mut discovery_options.static_peers_count,
                    peer,
                )
            };
        }
    }
    Ok(())
}

/// Implements an RMW's rmw_init_options_fini. It frees every member of `options` except `impl`.
///
/// \retval RMW_RET_INVALID_ARGUMENT The options are already zero, as rmw documents.
/// \retval RMW_RET_INCORRECT_RMW_IMPLEMENTATION They belong to another RMW.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_init_options_fini(
    identifier: *const c_char,
    options: Option<&mut rmw_init_options_t>,
) -> rmw_ret_t {
    run_guarded(|| {
        let options = require_non_null(options, "options")?;
        // SAFETY: `identifier` is null or a NUL-terminated string.
        unsafe { check_options(identifier, options) }?;
        free_options(options);
        Ok(())
    })
}
