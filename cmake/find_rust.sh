#!/bin/sh
# Finds a Rust toolchain that satisfies rust-version in Cargo.toml, for CMake and for scripts/.
#
#   find_rust.sh                      Prints the directory that contains its cargo and rustc.
#   find_rust.sh --check PROGRAM...   Fails unless each cargo or rustc satisfies rust-version.
#   find_rust.sh --minimum-version    Prints rust-version.
set -eu

# rustup selects a toolchain by working directory, and builds run in the source directory.
cd "$(dirname "$0")/.."
minimum_version=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)

# A version query must not make rustup download a toolchain.
get_version() { RUSTUP_AUTO_INSTALL=0 "$1" --version 2>/dev/null </dev/null | cut -d ' ' -f 2; }

has_supported_version() {
  printf '%s\n' "$minimum_version" "$(get_version "$1")" | sort --version-sort --check=quiet
}

# In order of preference. Numbered and stable rustup toolchains precede beta and nightly.
list_candidate_directories() {
  toolchain_dir=${RUSTUP_HOME:-${HOME:-}/.rustup}/toolchains
  echo "$PATH" | tr : '\n'
  printf '%s\n' "${CARGO_HOME:-${HOME:-}/.cargo}/bin" "$toolchain_dir"/stable-*/bin \
    "$toolchain_dir"/*/bin
}

exit_with_instructions() {
  cat >&2 <<MESSAGE
This package needs Rust $minimum_version or later, but $1.
Install rustup (https://rustup.rs), then run: rustup toolchain install $minimum_version
MESSAGE
  exit 1
}

case ${1:-} in
  --minimum-version) echo "$minimum_version" ;;
  --check)
    shift
    for program; do
      has_supported_version "$program" ||
        exit_with_instructions "$program reports version '$(get_version "$program")'"
    done
    ;;
  *)
    list_candidate_directories | while read -r directory; do
      if [ -x "$directory/cargo" ] && has_supported_version "$directory/cargo" &&
        has_supported_version "$directory/rustc"; then
        echo "$directory"
        break
      fi
    done | grep . || exit_with_instructions "no such toolchain is on PATH or installed by rustup"
    ;;
esac
