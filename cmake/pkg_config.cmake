# Installs rmw_dds_common_rs.pc. ROS packages have no such files, so it also lists their paths.

# A package in the same workspace is relocated with this one, so its prefix is relative.
function(get_pkg_config_prefix result package)
  rdc_get_package_prefix(prefix ${package})
  file(RELATIVE_PATH relative_path "${CMAKE_INSTALL_PREFIX}" "${prefix}")
  if(relative_path STREQUAL "" OR relative_path STREQUAL "../${package}")
    set(prefix "\${prefix}/${relative_path}")
  else()
    # pkg-config prepends PKG_CONFIG_SYSROOT_DIR.
    rdc_strip_sysroot(prefix "${prefix}")
  endif()
  string(REPLACE " " "\\ " prefix "${prefix}")
  set(${result} "${prefix}" PARENT_SCOPE)
endfunction()

set(pc_prefixes "")
set(pc_cflags "")
set(pc_library_directories "")
# The packages that the C header includes. Not every distro has the last two.
foreach(package rmw rcutils rosidl_runtime_c rosidl_typesupport_interface
  rosidl_dynamic_typesupport rosidl_buffer)
  if(${package}_FOUND)
    get_pkg_config_prefix(prefix ${package})
    string(APPEND pc_prefixes "${package}_prefix=${prefix}\n")
    string(APPEND pc_cflags " -I\${${package}_prefix}/include/${package}")
    string(APPEND pc_library_directories " -L\${${package}_prefix}/lib")
  endif()
endforeach()
configure_file(cmake/rmw_dds_common_rs.pc.in rmw_dds_common_rs.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/rmw_dds_common_rs.pc" DESTINATION lib/pkgconfig)

# colcon adds lib/pkgconfig to the path only for a file that is named after the package.
set(AMENT_CMAKE_ENVIRONMENT_HOOKS_DESC_pkg_config_path
  "prepend-non-duplicate;PKG_CONFIG_PATH;lib/pkgconfig")
ament_environment_hooks("${CMAKE_CURRENT_LIST_DIR}/pkg_config_path.sh")
