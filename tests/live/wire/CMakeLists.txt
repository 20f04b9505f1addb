# Programs that use real type supports, which test_wire_names.py builds and runs.
cmake_minimum_required(VERSION 3.18)
project(rmw_dds_common_wire C CXX)

foreach(package rmw_dds_common std_msgs std_srvs)
  find_package(${package} REQUIRED)
endforeach()

set(CMAKE_CXX_STANDARD 17)
include_directories(../..)
add_compile_options(-O0 -Wall -Wextra -Werror)
# Message packages also list their Python bindings, which only Python can load.
add_link_options(LINKER:--as-needed)
link_libraries(
  rmw_dds_common::rmw_dds_common_library rmw_dds_common::rs ${std_msgs_TARGETS} ${std_srvs_TARGETS})

add_executable(headers headers.cpp)
find_library(FAST_DDS_RMW rmw_fastrtps_cpp REQUIRED)
add_executable(predict predict.cpp)
target_link_libraries(predict ${FAST_DDS_RMW})
