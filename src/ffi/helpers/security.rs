//! The files of a security enclave.

use crate::ffi::support::allocator::{Allocator, impl_array_owner};
use crate::ffi::support::arguments::require_zeroed;
use crate::ffi::support::guard::{finalize_output, run_guarded};
use crate::ffi::support::text::{rdc_string_t, rdc_text_t};
use crate::ffi::sys::*;
use crate::security::{self, LookupOptions, SecurityFile};
use crate::{Error, Result};
use std::ffi::{c_char, c_int};
use std::mem::MaybeUninit;

/// One value for a DDS security plugin.
#[repr(C)]
pub struct rdc_security_file_t {
    /// A static string: IDENTITY_CA, CERTIFICATE, PRIVATE_KEY, PERMISSIONS_CA, GOVERNANCE,
    /// PERMISSIONS or CRL.
    attribute: *const c_char,
    /// The prefixed path, or a PKCS#11 URI.
    uri: rdc_text_t,
}

/// The files of an enclave. The caller owns them until rdc_security_files_fini.
#[repr(C)]
pub struct rdc_security_files_t {
    files: *mut rdc_security_file_t,
    size: usize,
    allocator: rcutils_allocator_t,
}

impl_array_owner!(rdc_security_files_t.files: rdc_security_file_t);

impl rdc_security_files_t {
    pub(crate) fn new(allocator: Allocator<'_>, files: &[SecurityFile]) -> Result<Self> {
        let copy_file = |file: &SecurityFile| {
            let uri = rdc_text_t::new(allocator, &file.uri)?;
            Ok(rdc_security_file_t { attribute: file.attribute.as_ptr(), uri })
        };
        Self::collect(allocator, files.iter().map(copy_file))
    }
}

/// Finds the files of a security enclave. An error's message names the file and the cause.
///
/// \param root The enclave's directory.
/// \param supports_pkcs11 Whether the URI in a `.p11` file replaces the `.pem`.
/// \param[out] files One for each attribute; CRL only if it exists. Free with
///   rdc_security_files_fini.
/// \param[out] os_error Set to an errno value for a file that cannot be used. It may be null.
/// \retval RDC_RET_FILE_ABSENT A required file is absent, and none is unusable.
/// \retval RMW_RET_ERROR A file exists but cannot be used. The caller must not use plaintext.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_security_files_find(
    root: rdc_string_t<'_>,
    prefix: rdc_string_t<'_>,
    supports_pkcs11: bool,
    allocator: Option<&rcutils_allocator_t>,
    files: Option<&mut rdc_security_files_t>,
    os_error: Option<&mut MaybeUninit<c_int>>,
) -> rmw_ret_t {
    run_guarded(|| {
        let (allocator, output) = (Allocator::new(allocator)?, require_zeroed(files, "files")?);
        let lookup_options = LookupOptions { supports_pkcs11, prefix: prefix.to_bytes("prefix")? };
        let result = security::find_files(lookup_options, root.to_bytes("root")?);
        if let (Err(Error::FileUnusable { cause, .. }), Some(os_error)) = (&result, os_error) {
            os_error.write(cause.raw_os_error().unwrap_or(libc::EINVAL));
        }
        *output = rdc_security_files_t::new(allocator, &result?)?;
        Ok(())
    })
}

/// Like rdc_security_files_find, for a caller that can only report "no files", which means
/// plaintext. Any lookup error but an absent file yields rdc_security_files_make_unusable's files.
///
/// \param root,prefix,supports_pkcs11 As for rdc_security_files_find.
/// \param[out] files The enclave's files, or the unusable ones. Free with rdc_security_files_fini.
/// \param[out] reason The lookup error, or zero if there is none. Free with rdc_text_fini.
/// \retval RDC_RET_FILE_ABSENT A required file is absent, and none is unusable.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_security_files_find_or_make_unusable(
    root: rdc_string_t<'_>,
    prefix: rdc_string_t<'_>,
    supports_pkcs11: bool,
    allocator: Option<&rcutils_allocator_t>,
    files: Option<&mut rdc_security_files_t>,
    reason: Option<&mut rdc_text_t>,
) -> rmw_ret_t {
    run_guarded(|| {
        let (allocator, output) = (Allocator::new(allocator)?, require_zeroed(files, "files")?);
        let reason = require_zeroed(reason, "reason")?;
        let lookup_options = LookupOptions { supports_pkcs11, prefix: prefix.to_bytes("prefix")? };
        let result =
            root.to_bytes("root").and_then(|root| security::find_files(lookup_options, root));
        let (files, error) =
            security::replace_error_with_unusable_files(result, lookup_options.prefix)?;
        let files = rdc_security_files_t::new(allocator, &files)?;
        if let Some(error) = error {
            *reason = rdc_text_t::new(allocator, error.to_string().as_bytes())?;
        }
        *output = files;
        Ok(())
    })
}

/// Returns files with which DDS fails to start, for a caller that has an unusable enclave and
/// cannot report an error.
///
/// \param[out] files A path that cannot exist for every attribute. Free with
///   rdc_security_files_fini.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_security_files_make_unusable(
    prefix: rdc_string_t<'_>,
    allocator: Option<&rcutils_allocator_t>,
    files: Option<&mut rdc_security_files_t>,
) -> rmw_ret_t {
    run_guarded(|| {
        let (allocator, output) = (Allocator::new(allocator)?, require_zeroed(files, "files")?);
        let unusable_files = security::make_unusable_files(prefix.to_bytes("prefix")?);
        *output = rdc_security_files_t::new(allocator, &unusable_files)?;
        Ok(())
    })
}

/// Frees the files of an enclave, with their URIs.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_security_files_fini(files: Option<&mut rdc_security_files_t>) -> rmw_ret_t {
    finalize_output(files, "files")
}
