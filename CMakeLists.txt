cmake_minimum_required(VERSION 3.20)
project(rmw_dds_common LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
option(BUILD_SHARED_LIBS "Build the message libraries as shared libraries" ON)
option(RDC_WARNINGS_AS_ERRORS "Fail on a compiler warning in this package's code" OFF)
set(RDC_WARNINGS -Wall -Wextra -Wpedantic $<$<BOOL:${RDC_WARNINGS_AS_ERRORS}>:-Werror>)

find_package(ament_cmake REQUIRED)
set(dependencies
  rcpputils rcutils rmw rosidl_runtime_c rosidl_runtime_cpp
  rosidl_typesupport_introspection_c rosidl_typesupport_introspection_cpp)
foreach(package IN LISTS dependencies)
  find_package(${package} REQUIRED)
endforeach()

ament_package_xml()
include(cmake/probe.cmake)
include(cmake/platform.cmake)

# The messages. Only the size of a GID depends on the distro.
set(interfaces_dir "${PROJECT_BINARY_DIR}/interfaces")
set(message_files msg/Gid.msg msg/NodeEntitiesInfo.msg msg/ParticipantEntitiesInfo.msg)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${message_files})
foreach(message IN LISTS message_files)
  file(READ ${message} text)
  string(REPLACE "[16] data" "[${RDC_GID_SIZE}] data" text "${text}")
  file(CONFIGURE OUTPUT "${interfaces_dir}/${message}" CONTENT "${text}")
endforeach()

include(cmake/stock.cmake)
include(cmake/upgrade_guard.cmake)
include(cmake/rust.cmake)
include(cmake/pkg_config.cmake)

# Log calls and assertions contain source paths, which must be independent of the build machine.
add_compile_options(
  "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=" "-fmacro-prefix-map=${PROJECT_BINARY_DIR}/=")

find_package(rosidl_default_generators REQUIRED)
list(TRANSFORM message_files PREPEND "${interfaces_dir}:")
rosidl_generate_interfaces(${PROJECT_NAME} ${message_files})
rosidl_get_typesupport_target(cpp_typesupport ${PROJECT_NAME} rosidl_typesupport_cpp)

# The C++ shim, with stock's target and library names.
file(GLOB shim_sources CONFIGURE_DEPENDS shim/*.cpp)
add_library(rmw_dds_common_library SHARED ${shim_sources})
set_target_properties(rmw_dds_common_library PROPERTIES
  OUTPUT_NAME ${PROJECT_NAME}
  CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
  INSTALL_RPATH "$ORIGIN")
target_compile_features(rmw_dds_common_library PRIVATE cxx_std_17)
target_compile_options(rmw_dds_common_library PRIVATE
  ${RDC_WARNINGS} -fno-plt -fno-semantic-interposition)
# A timer thread may call this library after the RMW has been unloaded.
target_link_options(rmw_dds_common_library PRIVATE LINKER:-z,nodelete)
target_include_directories(rmw_dds_common_library PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:include/${PROJECT_NAME}>")
find_package(Threads REQUIRED)
target_link_libraries(rmw_dds_common_library
  PUBLIC
    ${cpp_typesupport} rcutils::rcutils rmw::rmw
    rosidl_typesupport_introspection_c::rosidl_typesupport_introspection_c
    rosidl_typesupport_introspection_cpp::rosidl_typesupport_introspection_cpp
  PRIVATE rs Threads::Threads)
add_dependencies(rmw_dds_common_library ${PROJECT_NAME})

# From Kilted on, rmw_security_common is a transitive dependency of RMWs, through stock.
if(rmw_VERSION VERSION_GREATER_EQUAL 7.8)
  find_package(rmw_security_common REQUIRED)
  list(APPEND dependencies rmw_security_common)
  target_link_libraries(rmw_dds_common_library PUBLIC
    rmw_security_common::rmw_security_common_library)
endif()

install(TARGETS rmw_dds_common_library EXPORT rmw_dds_common_library LIBRARY DESTINATION lib)
install(DIRECTORY include/ DESTINATION include/${PROJECT_NAME})

ament_export_dependencies(ament_cmake_core ${dependencies})
ament_export_include_directories(include/${PROJECT_NAME})
ament_export_libraries(rmw_dds_common_library)
ament_export_targets(rmw_dds_common_library)

include(cmake/ros_graph.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(ffi_tests)
  find_package(GTest QUIET)
  if(GTest_FOUND)
    add_subdirectory(tests/cpp)
  else()
    # The build continues, but a test run must not pass without these tests.
    add_test(NAME cpp COMMAND ${CMAKE_COMMAND} -E echo
      "GoogleTest was not found. Install libgtest-dev, then build with --cmake-force-configure.")
    set_tests_properties(cpp PROPERTIES WILL_FAIL ON)
  endif()
endif()

ament_package(CONFIG_EXTRAS_POST cmake/rs-extras.cmake)
