# Detects the distro from rmw. Rejects an unsupported distro, and a standard library with
# which the shim cannot have stock's layout.
# Sets RDC_DISTRO, RDC_API_LEVEL, RDC_GID_SIZE and platform_entries.

# rmw's version has a constant minor number in each distro except Rolling. Each row has
# the distro, the API level that rmw_dds_common_rs_distro.h must detect, and the GID size.
set(rmw_6.1 humble humble 24)
set(rmw_7.3 jazzy jazzy 16)
set(rmw_7.8 kilted jazzy 16)
set(rmw_7.10 lyrical lyrical 16)
set(rmw_7.11 rolling lyrical 16)

string(REGEX MATCH "^[0-9]+\\.[0-9]+" rmw_release "${rmw_VERSION}")
set(distro_row ${rmw_${rmw_release}})
if(NOT distro_row)
  message(FATAL_ERROR
    "rmw ${rmw_VERSION} in ${rmw_DIR} is from an unsupported ROS 2 distro, whose RMWs may have "
    "another class layout. Use Humble, Jazzy, Kilted, Lyrical, or Rolling with rmw 7.11.")
endif()
list(POP_FRONT distro_row RDC_DISTRO RDC_API_LEVEL RDC_GID_SIZE)

rdc_compile_probe(platform_entries platform.cpp "${PROJECT_SOURCE_DIR}/include")
if(platform_entries_ERRORS)
  message(FATAL_ERROR "The headers in ${rmw_DIR} do not compile:\n${platform_entries_ERRORS}")
endif()

rdc_get_probe_value(api_level "API level" ${platform_entries})
rdc_get_probe_value(gid_size "GID size" ${platform_entries})
if(NOT api_level STREQUAL RDC_API_LEVEL OR NOT gid_size EQUAL RDC_GID_SIZE)
  message(FATAL_ERROR
    "The version and the headers of rmw in ${rmw_DIR} disagree. Version ${rmw_VERSION} means "
    "${RDC_DISTRO}, which has API level ${RDC_API_LEVEL} and ${RDC_GID_SIZE}-byte GIDs. "
    "The headers have API level ${api_level} and ${gid_size}-byte GIDs. Source one ROS 2 distro "
    "only, and build in an empty build directory.")
endif()

rdc_get_probe_value(unsupported_library "unsupported library" ${platform_entries})
if(unsupported_library)
  message(FATAL_ERROR
    "This build uses ${unsupported_library}. The package needs libstdc++ with the C++11 ABI and "
    "without debug mode, like ROS 2's binaries, because it relies on the layout of std::map.")
endif()
