# Extracts compile-time constants without running a program, so it works when cross-compiling.

# rdc_compile_probe(<result> <source in probes/> [<include directory>...])
# Sets <result> to the list of "name = value" that the source records, and <result>_ERRORS to the
# compiler's output if the source does not compile.
function(rdc_compile_probe result source)
  set(probe_dir "${PROJECT_BINARY_DIR}/probes")
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(CMAKE_TRY_COMPILE_CONFIGURATION "${CMAKE_BUILD_TYPE}")
  # Lyrical's targets require a C standard, which is an error in a project without C.
  file(WRITE "${probe_dir}/empty.c" "")
  try_compile(rdc_probe_compiled "${probe_dir}"
    SOURCES "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/probes/${source}" "${probe_dir}/empty.c"
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${ARGN}"
    COMPILE_DEFINITIONS -w -fno-access-control -fno-lto -DAPI_LEVEL_${RDC_API_LEVEL}
    LINK_LIBRARIES rmw::rmw rosidl_runtime_cpp::rosidl_runtime_cpp
    CXX_STANDARD 17
    OUTPUT_VARIABLE errors
    COPY_FILE "${probe_dir}/probe.a")
  set(entries "")
  if(rdc_probe_compiled)
    set(errors "")
    file(STRINGS "${probe_dir}/probe.a" entries REGEX "@probe ")
    list(TRANSFORM entries REPLACE "^.*@probe " "")
  endif()
  unset(rdc_probe_compiled CACHE)
  set(${result} "${entries}" PARENT_SCOPE)
  set(${result}_ERRORS "${errors}" PARENT_SCOPE)
endfunction()

# rdc_get_probe_value(<result> <name> <entry>...): the value with that name, or an empty string.
function(rdc_get_probe_value result name)
  list(FILTER ARGN INCLUDE REGEX "^${name} = ")
  string(REPLACE "${name} = " "" value "${ARGN}")
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

# rdc_get_package_prefix(<result> <package>): the install prefix of a found ament package.
function(rdc_get_package_prefix result package)
  get_filename_component(prefix "${${package}_DIR}/../../.." ABSOLUTE)
  set(${result} "${prefix}" PARENT_SCOPE)
endfunction()

# rdc_strip_sysroot(<result> <path>): the path without the sysroot of a cross-compiling build.
function(rdc_strip_sysroot result path)
  if(CMAKE_SYSROOT)
    string(REPLACE "${CMAKE_SYSROOT}/" "/" path "${path}")
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()
