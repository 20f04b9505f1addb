# shellcheck shell=bash
# Python environments created from the pinned lists in requirements/.

RDC_REQUIREMENTS=$RDC_ROOT/scripts/lib/requirements

# ensure_venv <directory> <list name> [<hook>]: creates a venv with only those packages, then runs
# the hook on it. A stamp file is written last, so an incomplete or outdated venv is recreated.
ensure_venv() { run_with_lock "$1.lock" _refresh_venv "$@"; }

_refresh_venv() {
  local venv=$1 requirements=$RDC_REQUIREMENTS/$2.txt hook=${3:-} included_lists stamp
  mapfile -t included_lists < <(sed -n "s|^-r |$RDC_REQUIREMENTS/|p" "$requirements")
  # The path is hashed too, because a venv is not relocatable.
  stamp=$(cat - "$requirements" "${included_lists[@]}" ${hook:+"$hook"} <<<"$venv" | sha256sum)
  if [[ -x $venv/bin/python3 ]] && grep -qsxF "$stamp" "$venv/.complete"; then
    return
  fi

  log_info "Setting up ${venv#"$RDC_ROOT"/} from pinned Python packages (first run only)"
  rm -rf "$venv"
  hash -r
  # pip would treat a sourced ROS's Python packages as installed.
  unset PYTHONPATH
  python3 -c 'import ensurepip' 2>/dev/null || ensure_packages python3-venv
  python3 -m venv "$venv" || exit_with_error "could not create $venv"
  # Progress is one dot for each package.
  "$venv/bin/pip" install --no-deps --disable-pip-version-check --requirement "$requirements" |
    while read -r first_word _; do [[ $first_word != Collecting ]] || printf . >&2; done
  ((PIPESTATUS[0] == 0)) || exit_with_error "could not install $requirements"
  echo >&2
  [[ -z $hook ]] || "$hook" "$venv" || exit_with_error "$hook failed on $venv"
  echo "$stamp" >"$venv/.complete"
}
