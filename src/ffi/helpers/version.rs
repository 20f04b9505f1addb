//! The version of the library, and the symbol that identifies its GID size.

/// The version of this header.
pub const RDC_VERSION_MAJOR: u32 = 0;
pub const RDC_VERSION_MINOR: u32 = 3;
pub const RDC_VERSION_PATCH: u32 = 0;
/// Major, minor and patch as one number that increases with each release: 1.2.3 is 10203.
pub const RDC_VERSION: u32 =
    RDC_VERSION_MAJOR * 10000 + RDC_VERSION_MINOR * 100 + RDC_VERSION_PATCH;

/// Returns the version of the loaded library. It may be newer or older than this header.
///
/// \return Its version, in the form of RDC_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn rdc_version() -> u32 {
    RDC_VERSION
}

/// Every program that includes the header refers to the symbol for its own size of GID, so the
/// linker and the loader reject a library that was built for the other size.
/// cbindgen:ignore
#[cfg_attr(since_jazzy, unsafe(export_name = "rdc_library_for_16_byte_gids"))]
#[cfg_attr(not(since_jazzy), unsafe(export_name = "rdc_library_for_24_byte_gids"))]
static GID_SIZE: u8 = crate::ffi::sys::N as u8;

#[cfg(test)]
#[test]
fn header_version_equals_crate_version() {
    let header_version = format!("{RDC_VERSION_MAJOR}.{RDC_VERSION_MINOR}.{RDC_VERSION_PATCH}");
    assert_eq!(header_version, env!("CARGO_PKG_VERSION"));
}
