# shellcheck shell=sh
# An ament environment hook: lets pkg-config find rmw_dds_common_rs.
ament_prepend_unique_value PKG_CONFIG_PATH "$AMENT_CURRENT_PREFIX/lib/pkgconfig"
