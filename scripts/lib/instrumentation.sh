# shellcheck shell=bash
# Builds the Rust library with sanitizer or coverage instrumentation.

# ThreadSanitizer needs the rustup component rust-src, and coverage needs llvm-tools. Where they
# cannot be installed, those builds use this compiler from conda-forge. It is not otherwise supported.
FALLBACK_RUST_VERSION=1.96.0
# The feature gates of the std APIs that this package uses and that are unstable in that version.
FALLBACK_RUST_FEATURES=(drop_guard)

# Options that each cargo build needs for the selected compiler.
toolchain_options=()

_install_fallback_rust() {
  local prefix=$1
  [[ ! -e $prefix/.complete ]] || return 0
  has_command micromamba || exit_with_error "install rustup's component $2, or micromamba"
  log_info "Installing Rust $FALLBACK_RUST_VERSION into $prefix"
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    {rust,rust-src}="$FALLBACK_RUST_VERSION" >&2 && touch "$prefix/.complete"
}

# select_rust_with_component <rustup component> <a path that it installs>: keeps the current
# compiler if the component is installed or can be, and otherwise selects the fallback compiler.
select_rust_with_component() {
  local feature_list prefix=$RDC_ROOT/.tools/rust-$FALLBACK_RUST_VERSION
  local flags_key=profile.dev.package.rmw_dds_common_rs.rustflags
  [[ -e $2 ]] || ! has_command rustup || rustup component add "$1" >&2 ||
    log_info "rustup could not install $1"
  [[ ! -e $2 ]] || return 0

  log_info "The current Rust has no $1; using Rust $FALLBACK_RUST_VERSION"
  run_with_lock "$prefix.lock" _install_fallback_rust "$prefix" "$1" || exit
  export PATH=$prefix/bin:$PATH RUSTC_BOOTSTRAP=1
  feature_list=$(IFS=, && echo "${FALLBACK_RUST_FEATURES[*]}")
  toolchain_options=(--ignore-rust-version -Zprofile-rustflags
    --config "$flags_key=['-Zcrate-attr=feature($feature_list)', '-Aunused-features']")
}

# build_instrumented_library <output directory> <rustc flags> [<cargo option>...]
build_instrumented_library() {
  local host_tuple target_directory=$RDC_ROOT/build/instrumented soname=librmw_dds_common_rs.so.0
  host_tuple=$(rustc --print host-tuple)
  # RUSTC_BOOTSTRAP enables the unstable sanitizer options on a stable compiler. With --target,
  # RUSTFLAGS does not apply to build scripts.
  RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Copt-level=1 -Cforce-frame-pointers $2" \
    CARGO_PROFILE_DEV_DEBUG=false \
    cargo rustc --manifest-path "$RDC_ROOT/Cargo.toml" --locked --quiet --lib --crate-type cdylib \
    --package rmw_dds_common_rs --features ffi --target "$host_tuple" \
    --target-dir "$target_directory" "${toolchain_options[@]}" "${@:3}" \
    -- "-Clink-arg=-Wl,-soname,$soname,-z,nodelete" || exit
  install -D "$target_directory/$host_tuple/debug/${soname%.0}" "$1/$soname"
}

# After use_ros: writes $RDC_BUILD/sanitized/{thread,address}/librmw_dds_common_rs.so.0.
build_sanitized_libraries() (
  log_info "Building the Rust library for the sanitizers"
  build_instrumented_library "$RDC_BUILD/sanitized/address" -Zsanitizer=address
  # ThreadSanitizer must observe the standard library's locks, so std is rebuilt too. The C++
  # compiler's sanitizer runtime is used, and it lacks LLVM's entry points for memcpy.
  select_rust_with_component rust-src "$(rustc --print sysroot)/lib/rustlib/src/rust/library"
  build_instrumented_library "$RDC_BUILD/sanitized/thread" \
    "-Zsanitizer=thread -Cllvm-args=-tsan-instrument-memintrinsics=0" -Zbuild-std
)
