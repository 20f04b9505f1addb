# Built by scripts/bench. The program is compiled against stock's C++ headers, as a prebuilt RMW is,
# so LD_LIBRARY_PATH alone selects which librmw_dds_common.so it measures.
cmake_minimum_required(VERSION 3.20)
project(rdc_bench C CXX)

set(RDC_INSTALL "" CACHE PATH "The install prefix of this project that provides the C library")

find_package(rmw_dds_common REQUIRED)
find_package(Threads REQUIRED)

add_executable(calls src/main.cpp src/scenario.cpp)
target_include_directories(calls PRIVATE ../test_support/include)
target_compile_features(calls PRIVATE cxx_std_17)
target_compile_options(calls PRIVATE -O2 -g1 -Wall -Wextra -Werror)
# This project has stock's package name, so find_package cannot provide both. Its include directory
# is searched last, so that it provides only the C header.
target_compile_options(calls PRIVATE "-idirafter${RDC_INSTALL}/include/rmw_dds_common")
target_link_libraries(calls
  rmw_dds_common::rmw_dds_common_library
  "${RDC_INSTALL}/lib/librmw_dds_common_rs.so"
  Threads::Threads
  ${CMAKE_DL_LIBS})
