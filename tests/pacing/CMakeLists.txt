# The pacing scenarios and the mock RMWs that they load. test_pacing.py builds and runs them.
# If rmw_dds_common_DIR selects stock's headers, only the C++ mock is built.
cmake_minimum_required(VERSION 3.16)
project(rmw_dds_common_pacing C CXX)

find_package(rmw_dds_common REQUIRED)
include(../support/programs.cmake)

add_library(cpp_rmw MODULE mock_cpp_rmw.cpp)
target_link_libraries(cpp_rmw rmw_dds_common::rmw_dds_common_library)
# If librmw_dds_common.so bound a template's symbol to this library, it would never be unloaded.
file(WRITE "${PROJECT_BINARY_DIR}/exports.map" "{global: mock_rmw; local: *;};")
target_link_options(cpp_rmw PRIVATE "LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map")

if(TARGET rmw_dds_common::rs)
  add_library(c_rmw MODULE mock_c_rmw.c)
  target_link_libraries(c_rmw rmw_dds_common::rs)

  add_executable(pacing fork.cpp main.cpp policy.cpp teardown.cpp)
  target_link_libraries(pacing rmw::rmw rcutils::rcutils ${CMAKE_DL_LIBS})
  set_target_properties(pacing PROPERTIES UNITY_BUILD ON)
endif()
