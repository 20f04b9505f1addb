# Defines only rmw_dds_common::rs. A project without C++ cannot find the package rmw_dds_common,
# because the CMake files of its messages need that language.
include(CMakeFindDependencyMacro)
find_dependency(rmw)
include("${CMAKE_CURRENT_LIST_DIR}/../../rmw_dds_common/cmake/rsExport.cmake")
