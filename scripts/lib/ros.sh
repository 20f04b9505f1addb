# shellcheck shell=bash
# Sourced by every script. Selects the ROS underlay, and sources the other libraries.

RDC_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
export RDC_ROOT

source "$(dirname "${BASH_SOURCE[0]}")/system.sh"
source "$(dirname "${BASH_SOURCE[0]}")/venv.sh"
source "$(dirname "${BASH_SOURCE[0]}")/isolate.sh"

# Prints the first sourced prefix that contains the package $1, if there is one.
find_package_prefix() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${AMENT_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}"; do
    if [[ -e $prefix/share/ament_index/resource_index/packages/$1 ]]; then
      echo "$prefix"
      return
    fi
  done
}

# Removes every entry under the directory $1 from the search paths.
_remove_from_search_paths() {
  local variable entry entries new_value
  for variable in {AMENT,CMAKE,COLCON}_PREFIX_PATH {LD_LIBRARY_,LIBRARY_,PKG_CONFIG_,PYTHON,}PATH; do
    IFS=: read -ra entries <<<"${!variable:-}"
    new_value=
    for entry in "${entries[@]}"; do
      [[ $entry/ == "${1%/}"/* ]] || new_value+=:$entry
    done
    if [[ -n $new_value ]]; then export "$variable=${new_value#:}"; else unset "$variable"; fi
  done
}

# Stock is the baseline of every comparison, so no install of this package may shadow it.
_remove_overlays() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${AMENT_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}"; do
    # A prefix that also contains rmw is the underlay itself.
    if [[ -e $prefix/lib/librmw_dds_common_rs.so && ! -d $prefix/share/rmw ]]; then
      _remove_from_search_paths "$prefix"
    fi
  done
  _remove_from_search_paths "$RDC_ROOT/install"
}

_use_pinned_underlay() {
  local other_underlay underlay=$RDC_ROOT/.ros/${ROS_DISTRO:=jazzy}
  grep -qs ^ros-rmw== "$RDC_REQUIREMENTS/$ROS_DISTRO.txt" ||
    exit_with_error "only jazzy and kilted are pinned: source your own ROS 2 $ROS_DISTRO first"
  for other_underlay in "$RDC_ROOT"/.ros/*/; do
    [[ $other_underlay == "$underlay/" ]] || _remove_from_search_paths "$other_underlay"
  done
  ensure_venv "$underlay" "$ROS_DISTRO" "$RDC_ROOT/scripts/lib/configure-underlay.sh" || exit
  # shellcheck source=/dev/null
  source "$underlay/local_setup.sh"
  # The messages' Python bindings need Python.h.
  [[ -e $(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] ||
    ensure_packages python3-dev
  # Fast DDS's CMake files require OpenSSL.
  ensure_packages libssl-dev
}

_use_sourced_ros() {
  [[ -n ${ROS_DISTRO:-} ]] || exit_with_error "a ROS underlay is sourced, but ROS_DISTRO is not set"
  if ! has_command colcon; then
    ensure_venv "$RDC_ROOT/.tools/colcon" colcon || exit
    # Appended, so that python3 remains the one that this ROS was built for.
    PATH=$PATH:$RDC_ROOT/.tools/colcon/bin
  fi
  python3 -c 'import pytest' 2>/dev/null || ensure_packages python3-pytest
}

# Selects the sourced ROS, or else the pinned underlay of ROS_DISTRO (jazzy by default), and removes
# every install of this package from the environment. Exports ROS_DISTRO and:
#   RDC_BUILD, RDC_INSTALL  the build and install directories of scripts/build
#   RDC_UNDERLAY            the prefix that contains rmw
#   RDC_STOCK_PREFIX        the prefix that contains stock rmw_dds_common, or empty if none does
use_ros() {
  _remove_overlays
  ensure_build_tools
  case $(find_package_prefix rmw) in
    "" | "$RDC_ROOT"/.ros/*) _use_pinned_underlay ;;
    *) _use_sourced_ros ;;
  esac
  RDC_UNDERLAY=$(find_package_prefix rmw)
  RDC_STOCK_PREFIX=$(find_package_prefix rmw_dds_common)
  # This package has replaced stock in the underlay, by a source build or the Debian package.
  [[ ! -e $RDC_STOCK_PREFIX/lib/librmw_dds_common_rs.so.0 ]] || RDC_STOCK_PREFIX=
  export ROS_DISTRO RDC_UNDERLAY RDC_STOCK_PREFIX
  export RDC_BUILD=$RDC_ROOT/build/$ROS_DISTRO RDC_INSTALL=$RDC_ROOT/install/$ROS_DISTRO
}
