# Programs whose instructions test_cost.py counts.
cmake_minimum_required(VERSION 3.16)
project(rmw_dds_common_cost C CXX)

find_package(rmw_dds_common REQUIRED)
include(../support/programs.cmake)

add_executable(repeated_gid repeated_gid.cpp)
target_link_libraries(repeated_gid rmw_dds_common::rmw_dds_common_library)
