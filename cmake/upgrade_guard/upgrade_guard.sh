# shellcheck shell=sh
# An ament environment hook, for sh, bash and zsh. Prebuilt RMWs have stock's class layout compiled
# in. If the sourced stock is not one that this overlay was checked against, the shell uses stock.

# Sets _rdc_stock_dir to the first sourced prefix that contains stock, or fails.
_rdc_find_stock() {
  _rdc_path_list=${AMENT_PREFIX_PATH:-}:
  while [ -n "$_rdc_path_list" ]; do
    _rdc_stock_dir=${_rdc_path_list%%:*}
    _rdc_path_list=${_rdc_path_list#*:}
    if [ -e "$_rdc_stock_dir/lib/librmw_dds_common.so" ] &&
      [ ! -e "$_rdc_stock_dir/lib/librmw_dds_common_rs.so" ]; then
      return 0
    fi
  done
  return 1
}

# Removes the directory $1 from LD_LIBRARY_PATH.
_rdc_remove_library_directory() {
  _rdc_path_list=:${LD_LIBRARY_PATH:-}:
  case $_rdc_path_list in
    *:"$1":*)
      _rdc_path_list=${_rdc_path_list%%:"$1":*}:${_rdc_path_list#*:"$1":}
      _rdc_path_list=${_rdc_path_list#:}
      LD_LIBRARY_PATH=${_rdc_path_list%:}
      ;;
  esac
}

# $1 is the directory that upgrade_guard.cmake installs.
_rdc_check_stock() {
  # An earlier sourcing may have fallen back to stock, before a rebuild.
  _rdc_remove_library_directory "$1/stock"
  _rdc_find_stock || return 0
  _rdc_digest=$(command sh "$1/stock_digest.sh" "$_rdc_stock_dir") || _rdc_digest=
  while read -r _rdc_checked_digest; do
    [ "$_rdc_checked_digest" != "$_rdc_digest" ] || return 0
  done <"$1/checked"

  # The directory links only to stock's libraries, so the workspace's other packages keep their
  # precedence. The links are invalid if stock has moved since the build.
  _rdc_lib_dir=$1/stock
  # shellcheck disable=SC3013 # dash, bash and zsh all have -ef.
  if [ ! "$_rdc_lib_dir/librmw_dds_common.so" -ef "$_rdc_stock_dir/lib/librmw_dds_common.so" ]; then
    _rdc_lib_dir=$_rdc_stock_dir/lib
    _rdc_remove_library_directory "$_rdc_lib_dir"
  fi
  export LD_LIBRARY_PATH="$_rdc_lib_dir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
  printf '%s %s %s\n' "rmw_dds_common: stock in $_rdc_stock_dir has changed since the overlay in" \
    "$_rdc_prefix was built, so this shell uses stock." \
    "Rebuild the overlay with --cmake-force-configure." >&2
}

# colcon's setup files set the first, and ament's the second. Either may name another prefix.
for _rdc_prefix in "${COLCON_CURRENT_PREFIX:-}" "${AMENT_CURRENT_PREFIX:-}"; do
  if [ -d "$_rdc_prefix/share/rmw_dds_common/upgrade_guard" ]; then
    _rdc_check_stock "$_rdc_prefix/share/rmw_dds_common/upgrade_guard"
    break
  fi
done
unset -f _rdc_find_stock _rdc_remove_library_directory _rdc_check_stock
unset _rdc_checked_digest _rdc_digest _rdc_lib_dir _rdc_prefix _rdc_path_list _rdc_stock_dir
