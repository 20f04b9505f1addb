# Installs the upgrade guard: a hook that falls back to stock if stock has changed since this build.
#
# It reads share/rmw_dds_common/upgrade_guard/, which contains
#   checked          a line of checksums for each stock that stock.cmake has verified
#   stock_digest.sh  the script that prints such a line
#   stock/           a link to each library of the first such stock

# With a stock that differs, every RMW is built against this package, so a fallback is unsafe.
if(has_stock_mismatch)
  return()
endif()

set(digest_script "${CMAKE_CURRENT_LIST_DIR}/upgrade_guard/stock_digest.sh")
set(guard_dir "${PROJECT_BINARY_DIR}/upgrade_guard")
file(REMOVE_RECURSE "${guard_dir}")
file(MAKE_DIRECTORY "${guard_dir}/stock")

file(TOUCH "${guard_dir}/checked")
foreach(prefix IN LISTS stock_prefixes)
  execute_process(COMMAND sh "${digest_script}" "${prefix}"
    OUTPUT_VARIABLE digest COMMAND_ERROR_IS_FATAL ANY)
  file(APPEND "${guard_dir}/checked" "${digest}")
endforeach()

if(stock_prefixes)
  list(GET stock_prefixes 0 prefix)
  file(GLOB libraries RELATIVE "${prefix}/lib" "${prefix}/lib/librmw_dds_common*.so")
  rdc_strip_sysroot(prefix "${prefix}")
  foreach(library IN LISTS libraries)
    file(CREATE_LINK "${prefix}/lib/${library}" "${guard_dir}/stock/${library}" SYMBOLIC)
  endforeach()
endif()

install(DIRECTORY "${guard_dir}" DESTINATION share/${PROJECT_NAME})
install(FILES "${digest_script}" DESTINATION share/${PROJECT_NAME}/upgrade_guard)
# Hooks run in the order of their names, so this one runs after library_path.
ament_environment_hooks("${CMAKE_CURRENT_LIST_DIR}/upgrade_guard/upgrade_guard.sh")
