# One process of a robot, for the benchmark, the demo and the live tests. It is built against
# stock's headers, so LD_LIBRARY_PATH alone selects the librmw_dds_common.so that it loads.
cmake_minimum_required(VERSION 3.20)
project(rdc_robot_process C CXX)

# The variable selects the RMW of a run, not of the build.
unset(ENV{RMW_IMPLEMENTATION})
foreach(package rmw_dds_common rmw_implementation rcl_interfaces std_msgs std_srvs Threads)
  find_package(${package} REQUIRED)
endforeach()

add_executable(robot_process
  announcement_counter.cpp graph.cpp load_service.cpp main.cpp node.cpp publish_filter.cpp)
target_compile_features(robot_process PRIVATE cxx_std_17)
target_compile_options(robot_process PRIVATE -O2 -g1 -Wall -Wextra -Werror)
target_include_directories(robot_process PRIVATE ../include)
# The RMW must resolve the Context method that publish_filter.cpp defines.
set_target_properties(robot_process PROPERTIES ENABLE_EXPORTS ON UNITY_BUILD ON)
# An RMW's CMake target can bring in Python bindings, which do not load outside Python.
target_link_options(robot_process PRIVATE LINKER:--as-needed)
target_link_libraries(robot_process
  rcl_interfaces::rcl_interfaces__rosidl_typesupport_cpp
  rmw_dds_common::rmw_dds_common_library
  rmw_implementation::rmw_implementation
  std_msgs::std_msgs__rosidl_typesupport_cpp
  std_srvs::std_srvs__rosidl_typesupport_cpp
  Threads::Threads
  ${CMAKE_DL_LIBS})
