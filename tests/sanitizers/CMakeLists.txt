# The shim and the C harnesses that use threads, instrumented. `get_sanitized_env` prepends this
# librmw_dds_common.so, and the instrumented Rust library, to LD_LIBRARY_PATH.
cmake_minimum_required(VERSION 3.16)
project(rmw_dds_common_sanitizers C CXX)

find_package(rmw_dds_common REQUIRED)
include(../support/programs.cmake)
link_libraries(rmw_dds_common::rs)

file(GLOB shim_sources CONFIGURE_DEPENDS ../../shim/*.cpp)
add_library(rmw_dds_common SHARED ${shim_sources})
target_include_directories(rmw_dds_common PRIVATE
  $<TARGET_PROPERTY:rmw_dds_common::rmw_dds_common_library,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_options(rmw_dds_common PRIVATE LINKER:-z,nodelete)
set_target_properties(rmw_dds_common PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

set(harness_dir "${PROJECT_SOURCE_DIR}/../../ffi_tests")
file(GLOB support_sources CONFIGURE_DEPENDS "${harness_dir}/support/*.c")
add_library(support OBJECT ${support_sources})
target_compile_definitions(support PUBLIC _GNU_SOURCE)
foreach(name context lifetime sharing watch)
  add_executable(ffi_${name} "${harness_dir}/${name}.c")
  target_link_libraries(ffi_${name} support)
endforeach()

add_executable(misuse misuse.c)
