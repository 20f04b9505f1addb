# rmw_dds_common::rs, for C users. It stays out of rmw_dds_common_TARGETS, which is stock's list.
include("${rmw_dds_common_DIR}/rsExport.cmake")
