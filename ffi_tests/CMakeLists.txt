# The C ABI, from C. Each source file of this directory is one program.
find_package(Threads REQUIRED)

file(GLOB ffi_support_sources CONFIGURE_DEPENDS support/*.c)
add_library(ffi_support OBJECT ${ffi_support_sources})
target_link_libraries(ffi_support PUBLIC rs Threads::Threads)
target_compile_definitions(ffi_support PUBLIC _GNU_SOURCE)
# Unoptimized, because compile time exceeds run time.
target_compile_options(ffi_support PUBLIC ${RDC_WARNINGS} -std=c11 -O0)
# An RPATH, unlike a RUNPATH, takes precedence over the libraries in LD_LIBRARY_PATH.
target_link_options(ffi_support PUBLIC LINKER:--disable-new-dtags)

file(GLOB harness_sources CONFIGURE_DEPENDS *.c)
if(NOT RDC_API_LEVEL STREQUAL "lyrical")
  list(FILTER harness_sources EXCLUDE REGEX "/services\\.c$")
endif()
foreach(source IN LISTS harness_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(ffi_${name} "${source}")
  target_link_libraries(ffi_${name} ffi_support)
  add_test(NAME ffi_${name} COMMAND ffi_${name})
  set_tests_properties(ffi_${name} PROPERTIES TIMEOUT 300)
endforeach()

foreach(backend c cpp introspection_c introspection_cpp)
  rosidl_get_typesupport_target(type_support ${PROJECT_NAME} rosidl_typesupport_${backend})
  target_link_libraries(ffi_type_support ${type_support})
endforeach()
# Too slow for Valgrind, so tests/sanitizers runs it with AddressSanitizer's allocator.
set_tests_properties(ffi_fork PROPERTIES LABELS large)
