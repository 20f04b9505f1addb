# Makes the calls to rmw_dds_common that rmw_connextdds makes, without DDS.
cmake_minimum_required(VERSION 3.16)
project(connext_like LANGUAGES C CXX)

find_package(ament_cmake REQUIRED)
find_package(Threads REQUIRED)
# No other ROS package is found here, because RMWs have transitive dependencies through this one.
find_package(rmw_dds_common REQUIRED)

set(CMAKE_CXX_STANDARD 17)
if(rmw_VERSION VERSION_LESS 7)
  set(CMAKE_CXX_STANDARD 14)
endif()
add_compile_options(-O0 -Wall -Wextra -Wpedantic -Werror)

# As in Connext's RMW, the code is in a shared library that must have no undefined symbol.
foreach(link_style modern_target ament_dependency variables)
  add_library(rmw_${link_style} SHARED src/graph.cpp src/free_functions.cpp)
  set_target_properties(rmw_${link_style} PROPERTIES UNITY_BUILD ON)
  target_link_options(rmw_${link_style} PRIVATE LINKER:--no-undefined)
  target_link_libraries(rmw_${link_style} Threads::Threads)
  add_executable(${link_style} src/main.cpp)
  target_link_libraries(${link_style} rmw_${link_style})
  target_link_options(${link_style} PRIVATE "LINKER:-rpath,${PROJECT_BINARY_DIR}")
endforeach()

# As Cyclone links it, and Fast DDS since Jazzy.
target_link_libraries(rmw_modern_target rmw_dds_common::rmw_dds_common_library)

# As Connext links it. Lyrical has removed this function, which linked the package's _TARGETS.
if(COMMAND ament_target_dependencies)
  ament_target_dependencies(rmw_ament_dependency rmw_dds_common)
else()
  target_link_libraries(rmw_ament_dependency ${rmw_dds_common_TARGETS})
endif()

# With the legacy CMake variables. Humble's Fast DDS reads the variable for its type support.
target_include_directories(rmw_variables SYSTEM PRIVATE ${rmw_dds_common_INCLUDE_DIRS})
target_link_libraries(rmw_variables ${rmw_dds_common_LIBRARIES})
if(TARGET rmw_dds_common::rmw_dds_common__rosidl_typesupport_fastrtps_cpp)
  if(NOT rmw_dds_common_LIBRARIES__rosidl_typesupport_fastrtps_cpp)
    message(FATAL_ERROR "rmw_dds_common_LIBRARIES__rosidl_typesupport_fastrtps_cpp is not set")
  endif()
  target_link_libraries(rmw_variables ${rmw_dds_common_LIBRARIES__rosidl_typesupport_fastrtps_cpp})
endif()
