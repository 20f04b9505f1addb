# Finds Rust, and configures it and bindgen for CMake's target platform.
# Sets cargo_environment, cargo_program, and the lists cargo_args, rustc_args and clang_args.

set(CARGO "" CACHE FILEPATH "The cargo to build with. The default is the first supported version.")
set(RUSTC "" CACHE FILEPATH "The rustc to build with. The default is in cargo's directory.")
set(RDC_RUST_TARGET "" CACHE STRING "Rust's target. When cross-compiling, the default is derived.")
set(RDC_RUST_LINKER "" CACHE STRING "The linker for that target. The default is the C compiler.")

# run_find_rust(<result> <error hint> [<argument of find_rust.sh>...])
function(run_find_rust result error_hint)
  execute_process(COMMAND sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/find_rust.sh" ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE error
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${error}${error_hint}")
  endif()
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

set(cargo_program "${CARGO}")
set(rustc_program "${RUSTC}")
if(NOT cargo_program)
  run_find_rust(rust_bin_directory "For a toolchain in another location, set CARGO.")
  set(cargo_program "${rust_bin_directory}/cargo")
endif()
if(NOT rustc_program)
  cmake_path(REPLACE_FILENAME cargo_program rustc OUTPUT_VARIABLE rustc_program)
endif()
run_find_rust(unused_output "To clear cached paths, configure with -UCARGO -URUSTC."
  --check "${cargo_program}" "${rustc_program}")
message(STATUS "Building with ${cargo_program} and ${rustc_program}")

# make advertises its jobserver in MAKEFLAGS and MFLAGS, but closes its file descriptors.
set(cargo_environment ${CMAKE_COMMAND} -E env --unset=MAKEFLAGS --unset=MFLAGS
  --unset=CARGO_BUILD_TARGET "RUSTC=${rustc_program}")

# bindgen reads the same standard headers as the C++ compiler, except for the compiler's built-ins.
set(clang_args "")
foreach(directory IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  if(directory MATCHES "/c\\+\\+/" OR
    (CMAKE_CROSSCOMPILING AND NOT EXISTS "${directory}/stdarg.h"))
    list(APPEND clang_args "-isystem '${directory}'")
  endif()
endforeach()
if(CMAKE_SYSROOT)
  list(APPEND clang_args "--sysroot='${CMAKE_SYSROOT}'")
endif()

set(rust_target "${RDC_RUST_TARGET}")
if(CMAKE_CROSSCOMPILING AND NOT rust_target)
  rdc_get_probe_value(rust_target "Rust target" ${platform_entries})
  if(NOT rust_target)
    message(FATAL_ERROR
      "No Rust target is known for ${CMAKE_CXX_COMPILER}. Set RDC_RUST_TARGET to one of those that "
      "`rustc --print target-list` shows.")
  endif()
endif()

set(cargo_args "")
set(rustc_args "")
if(rust_target)
  execute_process(COMMAND "${rustc_program}" --print target-libdir --target "${rust_target}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE rust_library_directory OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT IS_DIRECTORY "${rust_library_directory}")
    message(FATAL_ERROR
      "${rustc_program} has no standard library for the target ${rust_target}. Run "
      "`rustup target add ${rust_target}`, or set RDC_RUST_TARGET to another target.")
  endif()
  message(STATUS "Building the Rust library for ${rust_target}")
  list(APPEND cargo_args --target "${rust_target}")

  set(linker "${RDC_RUST_LINKER}")
  if(NOT linker)
    set(linker "${CMAKE_C_COMPILER}")
    # Toolchain files select the processor and the float ABI in these flags.
    separate_arguments(rustc_args UNIX_COMMAND
      "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS} ${CMAKE_SHARED_LINKER_FLAGS}")
    foreach(setting TARGET EXTERNAL_TOOLCHAIN)
      set(option "${CMAKE_C_COMPILE_OPTIONS_${setting}}")
      if(option AND CMAKE_C_COMPILER_${setting})
        list(APPEND rustc_args "${option}${CMAKE_C_COMPILER_${setting}}")
      endif()
    endforeach()
    if(CMAKE_SYSROOT)
      list(APPEND rustc_args "--sysroot=${CMAKE_SYSROOT}")
    endif()
    list(TRANSFORM rustc_args PREPEND "-Clink-arg=")
  endif()
  list(APPEND rustc_args "-Clinker=${linker}")
endif()
