// Identifies the librmw_dds_common.so that this process has loaded.

#ifndef LOADED_LIBRARY_HPP_
#define LOADED_LIBRARY_HPP_

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <stdexcept>
#include <string>

namespace bench
{

/// Returns the dlopen handle of the library that the dynamic loader selected.
inline void * get_loaded_library()
{
  void * library = dlopen("librmw_dds_common.so", RTLD_LAZY | RTLD_NOLOAD);
  if (!library) {
    throw std::runtime_error("librmw_dds_common.so is not loaded");
  }
  return library;
}

inline void check_loaded_library(const std::string & expected_path)
{
  link_map * library_info = nullptr;
  if (dlinfo(get_loaded_library(), RTLD_DI_LINKMAP, &library_info) != 0) {
    throw std::runtime_error(dlerror());
  }
  if (!std::filesystem::equivalent(library_info->l_name, expected_path)) {
    throw std::runtime_error(
      std::string("loaded ") + library_info->l_name + "; expected " + expected_path);
  }
}

}  // namespace bench

#endif  // LOADED_LIBRARY_HPP_
