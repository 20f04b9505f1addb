# Programs that build against the headers that rmw_dds_common_DIR selects.
# test_compat.py and tests/sanitizers/test_sanitizers.py build and run them.
cmake_minimum_required(VERSION 3.16)
project(rmw_dds_common_compat C CXX)

find_package(rmw_dds_common REQUIRED)
include(../support/programs.cmake)

# The deprecated overloads are part of the API.
add_compile_options(-Wno-deprecated-declarations)
# As C++20, GCC 12 falsely reports an overlap in `"text" + std::string`.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

function(add_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} rmw_dds_common::rmw_dds_common_library)
endfunction()

add_program(stress stress.cpp)
if(NOT SANITIZER STREQUAL "thread")
  add_program(lifecycle lifecycle.cpp)
endif()

if(NOT SANITIZER)
  add_program(layout layout.cpp)
  target_compile_options(layout PRIVATE -Wno-invalid-offsetof)

  # One translation unit at -O1, because compile time exceeds run time.
  file(GLOB compare_sources CONFIGURE_DEPENDS compare/*.cpp)
  add_program(compare ${compare_sources})
  target_compile_options(compare PRIVATE -O1)
  set_target_properties(compare PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
