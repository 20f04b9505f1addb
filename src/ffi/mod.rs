//! The C ABI. It checks pointers, converts to and from rmw's types, and catches panics; all
//! logic is in the core. Comments on public items are the text of the C header.
//!
//! A pointer to one value is received as an `Option` of a reference, so that using it needs no
//! `unsafe`. The header requires the caller to pass null or a valid pointer.
#![allow(non_camel_case_types)]
#![allow(clippy::missing_safety_doc, reason = "the header's preamble states the contract")]
#![deny(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]

// Each module imports only from those before it.
/// cbindgen:ignore
mod sys;

mod support;

mod helpers;

mod graph;

mod context;
