# shellcheck shell=bash
# Logging, file locks, and installation of missing build dependencies.

log_info() { printf '==> %s\n' "$*" >&2; }

exit_with_error() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has_command() { command -v "$1" >/dev/null; }

# run_with_lock <lock file> <command...>: runs the command while holding an exclusive lock.
run_with_lock() {
  local lock_file=$1
  shift
  mkdir -p "$(dirname "$lock_file")"
  (
    flock --nonblock 9 || {
      log_info "Waiting for the lock $lock_file"
      flock 9
    }
    # A child that outlives the command, such as a compiler cache, must not inherit the lock.
    "$@" 9>&-
  ) 9>"$lock_file"
}

_run_apt_get() {
  local sudo_prefix=()
  ((EUID == 0)) || sudo_prefix=(sudo)
  "${sudo_prefix[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get --quiet --yes -o DPkg::Lock::Timeout=600 "$@" >&2
}

# ensure_packages <Debian package...>: installs those that are missing.
ensure_packages() {
  local package missing_packages=()
  if ! has_command apt-get; then
    log_info "apt-get was not found; assuming that these packages are installed: $*"
    return
  fi
  for package; do
    [[ $(dpkg-query --show -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing_packages+=("$package")
  done
  ((${#missing_packages[@]})) || return 0
  log_info "Installing ${missing_packages[*]}"
  _run_apt_get update || log_info "apt-get update failed; using the cached package lists"
  _run_apt_get install --no-install-recommends "${missing_packages[@]}" ||
    exit_with_error "could not install ${missing_packages[*]}"
}

# ensure_command <command> <Debian package...>: installs the packages unless the command is on PATH.
ensure_command() { has_command "$1" || ensure_packages "${@:2}"; }

# Puts a supported Rust toolchain first on PATH. If there is none, installs one with rustup.
ensure_rust() {
  local bin_directory version find_script=$RDC_ROOT/cmake/find_rust.sh
  has_command rustup || PATH=$PATH:${CARGO_HOME:-${HOME:-}/.cargo}/bin
  if ! "$find_script" &>/dev/null && has_command rustup; then
    version=$("$find_script" --minimum-version)
    log_info "Installing Rust $version with rustup"
    rustup toolchain install "$version" --profile minimal --no-self-update >&2 ||
      log_info "rustup could not install Rust $version"
  fi
  bin_directory=$("$find_script") || exit
  [[ $(command -v cargo) -ef $bin_directory/cargo ]] || PATH=$bin_directory:$PATH
  # rustup's proxies and `rustup component add` must select the same toolchain.
  if [[ $bin_directory =~ /toolchains/([^/]+)/bin$ ]]; then
    export RUSTUP_TOOLCHAIN=${BASH_REMATCH[1]}
  fi
}

ensure_build_tools() {
  ensure_command c++ g++
  ensure_command make make
  ensure_command cmake cmake
  ensure_command python3 python3
  ensure_rust
  # bindgen loads libclang.
  [[ -n ${LIBCLANG_PATH:-} ]] || ensure_packages libclang-dev
}
