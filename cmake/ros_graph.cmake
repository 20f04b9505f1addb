# Builds ros_graph, and the small library through which it joins a live graph, if rcl exists.
#
# rcl depends on this package, so package.xml cannot name it, and find_package(rcl) would define
# stock's targets. Its files are looked up directly.

option(RDC_ROS_GRAPH "Build the ros_graph command, if the underlay has rcl" ON)
if(NOT RDC_ROS_GRAPH)
  return()
endif()

cmake_path(CONVERT "$ENV{AMENT_PREFIX_PATH}" TO_CMAKE_PATH_LIST ament_prefixes)
find_library(RDC_RCL_LIBRARY rcl HINTS ${ament_prefixes} PATH_SUFFIXES lib)
# The packages whose headers rcl/init.h and rcl/node.h include. Humble's include only the first two.
set(rcl_include_dirs "")
foreach(package rcl rcl_yaml_param_parser builtin_interfaces service_msgs type_description_interfaces)
  find_path(RDC_${package}_HEADERS ${package}/${package} HINTS ${ament_prefixes} PATH_SUFFIXES include)
  if(RDC_${package}_HEADERS)
    list(APPEND rcl_include_dirs "${RDC_${package}_HEADERS}/${package}")
  endif()
endforeach()
if(NOT RDC_RCL_LIBRARY OR NOT RDC_rcl_HEADERS)
  message(STATUS "Not building ros_graph, because the underlay has no rcl")
  return()
endif()

add_library(ros_graph_rcl MODULE tools/ros_graph/rcl/hidden_node.c)
target_compile_features(ros_graph_rcl PRIVATE c_std_11)
target_compile_options(ros_graph_rcl PRIVATE ${RDC_WARNINGS})
target_include_directories(ros_graph_rcl SYSTEM PRIVATE ${rcl_include_dirs})
target_link_libraries(ros_graph_rcl PRIVATE rs "${RDC_RCL_LIBRARY}")
set_target_properties(ros_graph_rcl PROPERTIES INSTALL_RPATH "$ORIGIN")

# An rcl that was built for Python wheels loads the messages' Python bindings, which expect the
# process to have Python's symbols.
file(STRINGS "${RDC_RCL_LIBRARY}" python_binding_name REGEX "__rosidl_generator_py" LIMIT_COUNT 1)
if(python_binding_name)
  find_package(Python3 QUIET COMPONENTS Interpreter Development.Embed)
  if(TARGET Python3::Python)
    target_link_options(ros_graph_rcl PRIVATE LINKER:--no-as-needed)
    target_link_libraries(ros_graph_rcl PRIVATE Python3::Python)
    set_property(TARGET ros_graph_rcl APPEND PROPERTY INSTALL_RPATH ${Python3_LIBRARY_DIRS})
  endif()
endif()

# ros_graph shares cargo_dir with rs_cargo, so it depends on that target. Link-time optimization
# would only increase the build time.
add_custom_target(ros_graph ALL
  COMMAND ${cargo_environment}
    CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=4
    CARGO_PROFILE_RELEASE_OPT_LEVEL=2
    "${cargo_program}" rustc --locked --release --package ros_graph --bin ros_graph
    --target-dir "${cargo_dir}" --quiet ${cargo_args} -- ${rustc_args}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building ros_graph"
  VERBATIM)
add_dependencies(ros_graph rs_cargo)

install(PROGRAMS "${cargo_dir}/${rust_target}/release/ros_graph" DESTINATION bin)
install(TARGETS ros_graph_rcl LIBRARY DESTINATION lib)
