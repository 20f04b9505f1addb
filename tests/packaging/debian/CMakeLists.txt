# One program, linked for each method of locating ROS's libraries.
cmake_minimum_required(VERSION 3.16)
project(print_library LANGUAGES C CXX)

find_package(rcpputils REQUIRED)
find_package(rmw_dds_common REQUIRED)
add_library(program_object OBJECT print_library.cpp)
target_compile_features(program_object PRIVATE cxx_std_17)
target_compile_options(program_object PRIVATE -Wall -Wextra -Werror)
target_link_libraries(program_object PUBLIC rmw_dds_common::rmw_dds_common_library ${CMAKE_DL_LIBS})

foreach(program no_path rpath runpath)
  add_executable(${program})
  target_link_libraries(${program} program_object)
endforeach()
target_link_options(rpath PRIVATE "LINKER:--disable-new-dtags,-rpath,${ROS_PREFIX}/lib")
# A RUNPATH applies only to direct dependencies, so the program links all of them directly.
target_link_libraries(runpath rcpputils::rcpputils
  rosidl_typesupport_c::rosidl_typesupport_c rosidl_typesupport_cpp::rosidl_typesupport_cpp)
target_link_options(runpath PRIVATE
  "LINKER:--no-as-needed,--enable-new-dtags,-rpath,${ROS_PREFIX}/lib")
