//! Shared by every function of the C ABI: the panic guard, argument checks and conversions.

pub mod allocator;
pub mod arguments;
pub mod convert;
pub mod error_state;
pub mod guard;
pub mod handle;
/// cbindgen:ignore
pub mod process;
pub mod text;
