//! Enclaves and type hashes in the user data of DDS entities.

use crate::ffi::support::arguments::{borrow_array, require_non_null};
use crate::ffi::support::guard::run_guarded_with_code;
use crate::ffi::support::text::rdc_string_t;
use crate::ffi::sys::*;
use crate::{limits, user_data};
use std::mem::MaybeUninit;
#[cfg(since_jazzy)]
use {
    crate::Error,
    crate::ffi::support::convert,
    crate::ffi::support::text::{rdc_text_t, write_text_result},
    crate::user_data::HashField,
};

/// Finds the enclave in a participant's user data, ignoring other content.
///
/// \param[out] enclave Points into `user_data`, and is valid for as long as that is.
/// \retval RMW_RET_UNSUPPORTED There is none, so it is not a ROS participant. No message is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_parse_enclave_from_user_data(
    user_data: *const u8,
    size: usize,
    enclave: Option<&mut MaybeUninit<rdc_string_t<'static>>>,
) -> rmw_ret_t {
    run_guarded_with_code(|| {
        let output = require_non_null(enclave, "enclave")?;
        // SAFETY: `user_data` has `size` bytes, which `enclave` borrows as documented.
        let user_data = unsafe { borrow_array(user_data, size, limits::USER_DATA, "user_data") }?;
        let Some(enclave) = user_data::parse_enclave(user_data)? else {
            return Ok(RMW_RET_UNSUPPORTED);
        };
        output.write(rdc_string_t::new(enclave));
        Ok(RMW_RET_OK)
    })
}

/// # Safety
/// Unless it is null, `user_data` points to `size` bytes.
#[cfg(since_jazzy)]
#[track_caller]
unsafe fn parse_hash(
    field: HashField,
    user_data: *const u8,
    size: usize,
    output: Option<&mut MaybeUninit<rosidl_type_hash_t>>,
    absent_code: rmw_ret_t,
) -> rmw_ret_t {
    run_guarded_with_code(|| {
        let output = require_non_null(output, "type_hash")?;
        // SAFETY: this function's precondition.
        let hash =
            field.parse(unsafe { borrow_array(user_data, size, limits::USER_DATA, "user_data") }?);
        if let Err(Error::MalformedHash(_)) = hash {
            output.write(Default::default());
        }
        let hash = hash?;
        output.write(convert::to_rosidl_hash(&hash.unwrap_or_default()));
        Ok(hash.map_or(absent_code, |_| RMW_RET_OK))
    })
}

/// Finds the type hash in an endpoint's user data, ignoring other content.
///
/// \param[out] type_hash The hash. If there is none it is zero, and the call succeeds.
/// \retval RMW_RET_ERROR The hash is malformed. `type_hash` is zeroed.
#[cfg(since_jazzy)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_parse_type_hash_from_user_data(
    user_data: *const u8,
    size: usize,
    type_hash: Option<&mut MaybeUninit<rosidl_type_hash_t>>,
) -> rmw_ret_t {
    // SAFETY: `user_data` is null or has `size` bytes.
    unsafe { parse_hash(HashField::Message, user_data, size, type_hash, RMW_RET_OK) }
}

/// Finds the hash of the service type in an endpoint's user data, ignoring other content.
///
/// \param[out] type_hash The hash.
/// \retval RMW_RET_UNSUPPORTED There is none. `type_hash` is zeroed, and no message is set.
/// \retval RMW_RET_ERROR The hash is malformed. `type_hash` is zeroed.
#[cfg(since_jazzy)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rdc_parse_service_type_hash_from_user_data(
    user_data: *const u8,
    size: usize,
    type_hash: Option<&mut MaybeUninit<rosidl_type_hash_t>>,
) -> rmw_ret_t {
    // SAFETY: `user_data` is null or has `size` bytes.
    unsafe { parse_hash(HashField::Service, user_data, size, type_hash, RMW_RET_UNSUPPORTED) }
}

/// Returns the field `typehash=RIHS01_...;` for an endpoint's user data.
///
/// \param type_hash The hash of the message type. An unset one yields an empty text.
#[cfg(since_jazzy)]
#[unsafe(no_mangle)]
pub extern "C" fn rdc_encode_type_hash_for_user_data(
    type_hash: Option<&rosidl_type_hash_t>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || {
        Ok(HashField::Message
            .encode(&convert::to_type_hash(require_non_null(type_hash, "type_hash")?)))
    })
}

/// Returns the field `sertypehash=RIHS01_...;` for an endpoint's user data.
///
/// \param type_hash The hash of the service type. An unset one yields an empty text.
#[cfg(since_jazzy)]
#[unsafe(no_mangle)]
pub extern "C" fn rdc_encode_service_type_hash_for_user_data(
    type_hash: Option<&rosidl_type_hash_t>,
    allocator: Option<&rcutils_allocator_t>,
    text: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    write_text_result(allocator, text, || {
        Ok(HashField::Service
            .encode(&convert::to_type_hash(require_non_null(type_hash, "type_hash")?)))
    })
}
