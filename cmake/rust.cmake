# Builds the Rust library with cargo, and defines the target `rs`.

include("${CMAKE_CURRENT_LIST_DIR}/rust_toolchain.cmake")

set(rs_soname librmw_dds_common_rs.so.0)
set(rs_library "${PROJECT_BINARY_DIR}/${rs_soname}")
set(cargo_dir "${PROJECT_BINARY_DIR}/cargo")

# The Rust build reads the same ROS headers as the C++ build.
set(ros_prefixes "")
foreach(package IN LISTS dependencies ITEMS rosidl_typesupport_interface rosidl_dynamic_typesupport)
  if(${package}_DIR)
    rdc_get_package_prefix(prefix ${package})
    list(APPEND ros_prefixes "${prefix}")
  endif()
endforeach()
list(REMOVE_DUPLICATES ros_prefixes)
list(JOIN ros_prefixes ":" ros_prefixes)
list(JOIN clang_args " " clang_args)

# Panic messages contain source paths, which must be independent of the build machine.
set(cargo_home "$ENV{CARGO_HOME}")
if(NOT cargo_home)
  set(cargo_home "$ENV{HOME}/.cargo")
endif()
foreach(directory "${cargo_home}" "${PROJECT_SOURCE_DIR}" "${cargo_dir}")
  list(APPEND cargo_args --config "build.rustflags=[\"--remap-path-prefix=${directory}=.\"]")
endforeach()

# The library is never unloaded, because its timer thread and its fork and exit handlers may outlive
# the RMW that loaded it.
add_custom_target(rs_cargo ALL
  COMMAND ${cargo_environment}
    "AMENT_PREFIX_PATH=${ros_prefixes}"
    "BINDGEN_EXTRA_CLANG_ARGS=$ENV{BINDGEN_EXTRA_CLANG_ARGS} ${clang_args}"
    "${cargo_program}" rustc --locked --release --package rmw_dds_common_rs --lib
    --crate-type cdylib --features ffi --target-dir "${cargo_dir}" --quiet ${cargo_args}
    -- "-Clink-arg=-Wl,-soname,${rs_soname},-z,nodelete" ${rustc_args}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different
    "${cargo_dir}/${rust_target}/release/librmw_dds_common_rs.so" "${rs_library}"
  BYPRODUCTS "${rs_library}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building the Rust library"
  VERBATIM)

add_library(rs INTERFACE)
add_dependencies(rs rs_cargo)
target_include_directories(rs INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:include/${PROJECT_NAME}>")
target_link_libraries(rs INTERFACE
  "$<BUILD_INTERFACE:${rs_library}>"
  "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/lib/librmw_dds_common_rs.so>"
  rmw::rmw rcutils::rcutils rosidl_runtime_c::rosidl_runtime_c)

file(CREATE_LINK ${rs_soname} "${PROJECT_BINARY_DIR}/librmw_dds_common_rs.so" SYMBOLIC)
install(FILES "${rs_library}" "${PROJECT_BINARY_DIR}/librmw_dds_common_rs.so" DESTINATION lib)
install(TARGETS rs EXPORT rs)
install(EXPORT rs NAMESPACE ${PROJECT_NAME}:: FILE rsExport.cmake
  DESTINATION share/${PROJECT_NAME}/cmake)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(rmw_dds_common_rsConfigVersion.cmake
  VERSION ${rmw_dds_common_VERSION} COMPATIBILITY SameMajorVersion)
install(
  FILES cmake/rmw_dds_common_rsConfig.cmake
    "${PROJECT_BINARY_DIR}/rmw_dds_common_rsConfigVersion.cmake"
  DESTINATION share/rmw_dds_common_rs/cmake)
