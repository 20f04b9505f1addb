# The C++ interface where it differs from stock. tests/compat tests where it must be identical.
find_package(GTest REQUIRED)
find_package(Threads REQUIRED)

file(GLOB cpp_test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_cpp ${cpp_test_sources})
target_include_directories(test_cpp PRIVATE ..)
target_link_libraries(test_cpp
  rmw_dds_common_library rs GTest::gtest_main Threads::Threads ${CMAKE_DL_LIBS})
target_compile_features(test_cpp PRIVATE cxx_std_17)
# One unoptimized translation unit, because compile time exceeds run time.
target_compile_options(test_cpp PRIVATE -O0 ${RDC_WARNINGS} -Wno-deprecated-declarations)
set_target_properties(test_cpp PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# An RPATH, unlike a RUNPATH, takes precedence over stock's library in LD_LIBRARY_PATH.
target_link_options(test_cpp PRIVATE LINKER:--disable-new-dtags)

# "threadsafe" re-executes each child, which resets the rate limit of warnings.
add_test(NAME cpp COMMAND test_cpp --gtest_death_test_style=threadsafe)
set_tests_properties(cpp PROPERTIES TIMEOUT 300)
